//! The tool that writes MLIR in another language, or reads it from one.

use std::ffi::OsString;

use terrace_ir::{Context, Ir};
use terrace_source::{Diagnostic, Result, bail, ensure};

use crate::help::{flag_list, row, summaries};
use crate::job::{Product, Sink};
use crate::options::{Options, TRANSLATE_SECTIONS};
use crate::timing::Timings;
use crate::tool::Steps;
use crate::{Tool, Work};

/// A way to write IR in another language.
#[derive(Clone, Copy)]
pub struct Translation {
    /// Its flag, without dashes.
    pub name: &'static str,
    /// What it does, in a line.
    pub doc: &'static str,
    /// Gives the whole output for valid IR, as text or binary data.
    pub export: fn(&Ir) -> Result<Vec<u8>>,
}

/// A way to read IR from another language.
#[derive(Clone, Copy)]
pub struct Import {
    /// Its flag, without dashes.
    pub name: &'static str,
    /// What it does, in a line.
    pub doc: &'static str,
    /// Gives valid IR for the bytes of an input.
    pub import: fn(&Context, &[u8]) -> Result<Ir>,
}

/// The translations of a [`Translate`], in both directions.
#[derive(Clone)]
pub struct Translations {
    exports: Vec<Translation>,
    imports: Vec<Import>,
}

impl Translations {
    fn names_and_docs(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let exports = self.exports.iter().map(|export| (export.name, export.doc));
        exports.chain(self.imports.iter().map(|import| (import.name, import.doc)))
    }
}

/// A tool with mlir-translate's command line, over a choice of dialects and translations.
///
/// ```
/// use terrace_driver::{Translate, Translation};
///
/// let root = Translation { name: "root", doc: "Name the root", export: |ir| Ok(ir.root().name(ir).into()) };
/// let translate = Translate::new(terrace_ir::Context::new().with_unregistered(true), &[root]);
/// let run = translate.capture(["--root", "--no-implicit-module"], r#""toy.nop"() : () -> ()"#);
/// assert_eq!(run.output, b"toy.nop");
/// ```
pub type Translate = Tool<Translations>;

impl Translate {
    /// A tool that knows the dialects of `context`, and has a flag for each of `translations`.
    pub fn new(context: Context, translations: &[Translation]) -> Self {
        Self::with_work(
            "translate",
            context,
            Translations { exports: translations.to_vec(), imports: Vec::new() },
        )
    }

    /// Adds a flag for each of `imports`, which reads another language and prints MLIR.
    #[must_use]
    pub fn with_imports(mut self, imports: &[Import]) -> Self {
        self.work.imports.extend(imports);
        self
    }
}

impl Work for Translations {}

impl Steps for Translations {
    fn options(&self, arguments: &[OsString]) -> Result<Options> {
        let names: Vec<_> = self.names_and_docs().map(|(name, _)| name).collect();
        let mut options = Options::parse(arguments, TRANSLATE_SECTIONS, &names, |options, name, value| {
            ensure!(value.is_none(), "'--{name}' takes no value");
            match options.translation.replace(name) {
                Some(first) if first != name => {
                    bail!("only one translation can run, but got '--{first}' and '--{name}'")
                }
                _ => Ok(()),
            }
        })?;
        if self.import(&options).is_none() {
            // MLIR's marker is no comment in other languages.
            options.output_marker.get_or_insert_default();
        }
        Ok(options)
    }

    fn help(&self, name: &str, _: &[&str]) -> Result<String> {
        Ok(format!(
            "Writes MLIR in another language, or reads it from one.\n\n\
             Usage: {name} --TRANSLATION [FLAG]... [FILE]\n\n\
             Without a FILE, or with '-', it reads standard input. Flags take one dash or two.\n\n{}{}",
            self.list(),
            flag_list(TRANSLATE_SECTIONS)
        ))
    }

    fn flags(&self) -> Vec<(String, &'static str)> {
        summaries(TRANSLATE_SECTIONS, self.names_and_docs())
    }

    fn list(&self) -> String {
        let rows = self.names_and_docs().map(|(name, doc)| row(&format!("--{name}"), doc));
        format!("Translations:\n{}", rows.collect::<String>())
    }

    fn check(&self, options: &Options) -> Result {
        ensure!(options.translation.is_some(), "no translation was chosen; '--list-translations' lists them");
        Ok(())
    }

    fn import(&self, options: &Options) -> Option<&Import> {
        self.imports.iter().find(|import| Some(import.name) == options.translation)
    }

    fn apply(
        &self,
        options: &Options,
        ir: &mut Ir,
        timings: &mut Timings,
        _: Sink,
    ) -> Result<Product, Vec<Diagnostic>> {
        let Some(chosen) = self.exports.iter().find(|export| Some(export.name) == options.translation) else {
            return Ok(Product::Ir);
        };
        let bytes = timings.measure("Translation", || (chosen.export)(ir));
        bytes.map(Product::Bytes).map_err(|error| vec![error.or_at(|| ir.root().place(ir))])
    }
}
