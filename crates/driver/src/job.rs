//! The path of one input: parse, verify, do the tool's work, write.

use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;

use terrace_bytecode::parse;
use terrace_ir::{Context, Ir};
use terrace_source::{
    DEFAULT_SPLIT_MARKER, Diagnostic, Renderer, Severity, Source, split, verify_diagnostics,
};
use terrace_support::threads;
use terrace_text::{ParseOptions, print};

use crate::options::Options;
use crate::timing::Timings;
use crate::tool::Steps;
use crate::{passes, verify_roundtrip};

pub type Sink<'a> = &'a mut (dyn Write + Send);

/// What a tool's work leaves to be written.
pub enum Product {
    Ir,
    Bytes(Vec<u8>),
}

pub(crate) struct Job<'a> {
    pub options: &'a Options,
    pub context: Context,
    pub work: &'a dyn Steps,
    pub source: Arc<Source>,
    pub renderer: Renderer,
    /// The process ends after this job, which frees memory faster than destructors do.
    pub is_last: bool,
}

/// How the input, or a piece of it, fared. Its diagnostics have been shown.
#[derive(Default)]
pub(crate) struct Report {
    pub has_failed: bool,
    pub write_error: Option<io::Error>,
    pub timings: Timings,
}

impl Job<'_> {
    pub fn run(&self, output: Sink, messages: Sink) -> Report {
        let marker = if self.source.is_bytecode() { "" } else { &self.options.input_marker };
        let pieces = split(&self.source, marker);
        self.show(&pieces.warnings, messages);
        if let [whole] = &pieces.ranges[..] {
            let (report, ir) = self.run_piece(whole.clone(), output, messages);
            if self.is_last {
                std::mem::forget(ir);
            }
            return report;
        }
        let is_parallel = self.context.uses_threads() && !self.options.passes.writes_files();
        let finished = threads::map(is_parallel, pieces.ranges, |range| {
            let (mut text, mut log) = (Vec::new(), Vec::new());
            let (report, _) = self.run_piece(range, &mut text, &mut log);
            (report, text, log)
        });
        let marker = match self.options.output_marker.as_deref().unwrap_or(DEFAULT_SPLIT_MARKER) {
            "" => String::new(),
            marker => format!("{marker}\n"),
        };
        let mut total = Report::default();
        let last = finished.len() - 1;
        for (index, (report, mut text, log)) in finished.into_iter().enumerate() {
            total.has_failed |= report.has_failed;
            total.timings.merge(report.timings);
            _ = messages.write_all(&log);
            if index < last {
                text.extend(marker.bytes());
            }
            total.write_error = total.write_error.or_else(|| output.write_all(&text).err());
        }
        total
    }

    fn run_piece(&self, range: Range<usize>, output: Sink, messages: Sink) -> (Report, Option<Ir>) {
        let mut report = Report::default();
        let mut parsed = report.timings.measure("Parser", || self.read(range.clone()));
        let mut product = None;
        let mut diagnostics = match &mut parsed {
            Ok(ir) => {
                let outcome = self.transform(ir, &mut report.timings, messages);
                let errors = outcome.map(|made| product = Some(made)).err().unwrap_or_default();
                [ir.take_notices(), errors].concat()
            }
            Err(error) => vec![error.clone()],
        };
        let is_printable = !has_error(&diagnostics);
        if let Some(unexpected) = self.options.verify_diagnostics {
            diagnostics = verify_diagnostics(&self.source, range, &diagnostics, unexpected);
        }
        report.has_failed = has_error(&diagnostics);
        self.show(&diagnostics, messages);
        if is_printable && let (Ok(ir), Some(product)) = (&parsed, product) {
            let write = || match product {
                Product::Ir if self.options.emits_bytecode => {
                    terrace_bytecode::write(ir, ir.root(), &self.options.bytecode, output)
                }
                Product::Ir => self.print(ir, output),
                Product::Bytes(bytes) => output.write_all(&bytes),
            };
            report.write_error = report.timings.measure("Output", write).err();
        }
        (report, parsed.ok())
    }

    fn read(&self, range: Range<usize>) -> Result<Ir, Diagnostic> {
        if let Some(chosen) = self.work.import(self.options) {
            let imported = (chosen.import)(&self.context, &self.source.bytes()[range]);
            return imported.map_err(|error| error.prefixed(format_args!("{}: ", self.source.name())));
        }
        let options =
            ParseOptions { range: Some(range), no_implicit_module: self.options.no_implicit_module };
        parse(&self.context, &self.source, &options)
    }

    fn is_import(&self) -> bool {
        self.work.import(self.options).is_some()
    }

    fn transform(
        &self,
        ir: &mut Ir,
        timings: &mut Timings,
        messages: Sink,
    ) -> Result<Product, Vec<Diagnostic>> {
        if !self.is_import() {
            let errors = timings.measure("Verifier", || ir.root().verification_errors(ir));
            if !errors.is_empty() {
                return Err(errors);
            }
        }
        if self.options.verify_roundtrip {
            let outcome = timings.measure("Round trip", || verify_roundtrip(ir));
            outcome.map_err(|error| vec![error.or_at(|| ir.root().place(ir))])?;
        }
        self.work.apply(self.options, ir, timings, messages)
    }

    fn print(&self, ir: &Ir, output: Sink) -> io::Result<()> {
        let mut options = self.options.print;
        if self.options.passes.skips_verifier {
            options = passes::safe_for(ir, ir.root(), options);
        }
        print(ir, ir.root(), &options, output)?;
        // mlir-opt ends a whole file with a blank line, and an op in local scope without one, as
        // mlir-translate ends everything.
        if options.local_scope || self.is_import() { Ok(()) } else { output.write_all(b"\n") }
    }

    /// A failure to write a message is ignored, since there is nowhere left to report it.
    fn show(&self, diagnostics: &[Diagnostic], messages: Sink) {
        let shown =
            diagnostics.iter().filter(|one| !self.options.hidden_severities.contains(&one.severity()));
        for diagnostic in shown {
            let diagnostic = match self.options.hides_notes {
                true => {
                    Diagnostic::new(diagnostic.severity(), diagnostic.place().clone(), diagnostic.message())
                }
                false => diagnostic.clone(),
            };
            _ = messages.write_all(self.renderer.render(&diagnostic.in_source(&self.source)).as_bytes());
        }
    }
}

fn has_error(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(|diagnostic| diagnostic.severity() == Severity::Error)
}
