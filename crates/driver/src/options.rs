//! The flags of the tools, and what they ask for.

use std::ffi::OsString;
use std::path::PathBuf;

use terrace_bytecode::{VERSION, WriteOptions};
use terrace_source::{DEFAULT_SPLIT_MARKER, Result, Severity, Unexpected, ensure};
use terrace_text::PrintOptions;

use crate::arguments::Action::{OptionalText, Path, Switch, Text};
use crate::arguments::{self, Flag, Other, choice, flag, number, set, unknown_flag};
use crate::passes::PassOptions;
use crate::timing::{TimingFormat, TimingOptions};

/// A question about the tool itself, which is answered in place of a run.
#[derive(Clone, Debug)]
pub enum Query {
    Help,
    PassHelp(String),
    Version,
    Dialects,
    List,
}

#[derive(Default)]
pub struct Options {
    pub query: Option<Query>,
    pub input: Option<PathBuf>,
    pub output: Option<PathBuf>,
    pub irdl_files: Vec<PathBuf>,
    pub allows_unregistered: Option<bool>,
    pub uses_threads: Option<bool>,
    pub no_implicit_module: bool,
    /// Empty if the input is one piece.
    pub input_marker: String,
    pub output_marker: Option<String>,
    pub verify_diagnostics: Option<Unexpected>,
    pub verify_roundtrip: bool,
    pub hidden_severities: &'static [Severity],
    pub hides_notes: bool,
    pub has_colour: Option<bool>,
    pub print: PrintOptions,
    pub emits_bytecode: bool,
    pub bytecode: WriteOptions,
    pub passes: PassOptions,
    pub translation: Option<&'static str>,
    pub timing: TimingOptions,
}

impl Options {
    /// A flag that is one of `names`, those of the tool's passes or translations, goes to `choose` with its value.
    pub fn parse(
        arguments: &[OsString],
        sections: Sections,
        names: &[&'static str],
        choose: impl Fn(&mut Options, &'static str, Option<&str>) -> Result,
    ) -> Result<Options> {
        let flags: Vec<_> = sections.iter().flat_map(|(_, groups)| *groups).copied().flatten().collect();
        let mut options = Options::default();
        arguments::parse(arguments, &flags, &mut options, |options, other| match other {
            Other::Positional(path) => arguments::only_input(&mut options.input, path),
            Other::Flag(name, value) => match names.iter().find(|&&known| known == name) {
                Some(name) => choose(options, name, value),
                None => unknown_flag(name, flags.iter().map(|flag| flag.name).chain(names.iter().copied())),
            },
        })?;
        Ok(options)
    }

    fn ask(&mut self, is_asked: bool, query: Query) {
        if is_asked {
            self.query = Some(query);
        }
    }
}

fn add_names(names: &mut Vec<String>, list: &str) -> Result {
    names.extend(list.split(',').map(str::to_owned));
    Ok(())
}

/// Every flag of a tool, in groups under the headings of its help.
pub type Sections = &'static [(&'static str, &'static [&'static [Flag<Options>]])];

pub(crate) const OPT_SECTIONS: Sections = &[
    ("Input and output", &[FILES]),
    ("Checks and diagnostics", &[CHECKS]),
    ("Printing", &[PRINTING]),
    ("Bytecode", &[BYTECODE]),
    ("Running passes", &[PIPELINE, REPRODUCERS]),
    ("Timing", &[TIMING]),
    ("Accepted for mlir-opt's sake, without effect", &[WITHOUT_EFFECT]),
    ("About this tool", &[PASS_QUERIES, QUERIES]),
];

pub(crate) const TRANSLATE_SECTIONS: Sections = &[
    ("Input and output", &[FILES]),
    ("Checks and diagnostics", &[CHECKS, TRANSLATION_CHECKS]),
    ("Printing what was imported", &[PRINTING]),
    ("Timing", &[TIMING]),
    ("Accepted for mlir-translate's sake, without effect", &[WITHOUT_EFFECT]),
    ("About this tool", &[TRANSLATION_QUERIES, QUERIES]),
];

const FILES: &[Flag<Options>] = &[
    flag(
        "o",
        Path(|o, path| o.output = Some(path.into())),
        "Write to this file, which a failed run leaves as it was",
    ),
    flag(
        "allow-unregistered-dialect",
        Switch(|o, on| o.allows_unregistered = Some(on)),
        "Accept ops, types and attributes of unknown dialects",
    ),
    flag(
        "irdl-file",
        Path(|o, path| o.irdl_files.push(path.into())),
        "Load the dialects that this file defines; may be repeated",
    ),
    flag(
        "no-implicit-module",
        Switch(|o, on| o.no_implicit_module = on),
        "Take the input's only op as the root, with no module around it",
    ),
    flag(
        "split-input-file",
        OptionalText("MARKER", |o, marker| {
            let marker = marker.filter(|marker| !marker.is_empty()).unwrap_or(DEFAULT_SPLIT_MARKER);
            set(&mut o.input_marker, marker.to_owned())
        }),
        "Treat the text between markers ('// -----') as separate inputs",
    ),
    flag(
        "output-split-marker",
        Text("MARKER", |o, marker| set(&mut o.output_marker, Some(marker.to_owned()))),
        "Put this line between the outputs of a split input",
    ),
    flag(
        "mlir-disable-threading",
        Switch(|o, on| o.uses_threads = Some(!on)),
        "Use one core; the output is the same",
    ),
];

const CHECKS: &[Flag<Options>] = &[
    flag(
        "verify-diagnostics",
        OptionalText("all|only-expected", |o, level| {
            let levels = [("all", Unexpected::Fail), ("only-expected", Unexpected::Ignore)];
            let level = level.filter(|level| !level.is_empty()).unwrap_or("all");
            set(&mut o.verify_diagnostics, Some(choice(level, &levels)?))
        }),
        "Succeed if diagnostics match the input's 'expected-*' comments",
    ),
    flag(
        "verify-roundtrip",
        Switch(|o, on| o.verify_roundtrip = on),
        "Check that the input survives being written and read, as text and as bytecode",
    ),
    flag(
        "mlir-diagnostic-verbosity-level",
        Text("errors|warnings|remarks", |o, level| {
            let levels: [(_, &[_]); 3] = [
                ("errors", &[Severity::Warning, Severity::Remark]),
                ("warnings", &[Severity::Remark]),
                ("remarks", &[]),
            ];
            set(&mut o.hidden_severities, choice(level, &levels)?)
        }),
        "Show nothing less serious than this",
    ),
    flag(
        "mlir-disable-diagnostic-notes",
        Switch(|o, on| o.hides_notes = on),
        "Show diagnostics without their notes",
    ),
    flag(
        "color",
        Switch(|o, on| o.has_colour = Some(on)),
        "Colour diagnostics even off a terminal, or never with '=false'",
    ),
];

const TRANSLATION_CHECKS: &[Flag<Options>] = &[flag(
    "error-diagnostics-only",
    Switch(|o, on| o.hidden_severities = if on { &[Severity::Warning, Severity::Remark] } else { &[] }),
    "Show no warnings or remarks",
)];

const BYTECODE: &[Flag<Options>] = &[
    flag("emit-bytecode", Switch(|o, on| o.emits_bytecode = on), "Write bytecode in place of text"),
    flag(
        "emit-bytecode-version",
        Text("6", |_, version| {
            ensure!(version.parse() == Ok(VERSION), "Terrace writes only version {VERSION} of the bytecode");
            Ok(())
        }),
        "The version to write, of which there is one",
    ),
    flag(
        "elide-resource-data-from-bytecode",
        Switch(|o, on| o.bytecode.elide_blobs = on),
        "Leave the contents of blobs out of the bytecode",
    ),
];

const PRINTING: &[Flag<Options>] = &[
    flag("mlir-print-op-generic", Switch(|o, on| o.print.generic = on), "Print every op in the generic form"),
    flag("mlir-print-debuginfo", Switch(|o, on| o.print.debug_info = on), "Print locations"),
    flag(
        "mlir-pretty-debuginfo",
        Switch(|o, on| o.print.attributes.pretty_locations = on),
        "Print locations in a shorter form that cannot be parsed",
    ),
    flag(
        "mlir-print-local-scope",
        Switch(|o, on| o.print.local_scope = on),
        "Print without aliases or resources",
    ),
    flag(
        "mlir-print-skip-regions",
        Switch(|o, on| o.print.skip_regions = on),
        "Print '{...}' for every region",
    ),
    flag(
        "mlir-print-unique-ssa-ids",
        Switch(|o, on| o.print.unique_ids = on),
        "Give no two values the same name",
    ),
    flag(
        "mlir-print-value-users",
        Switch(|o, on| o.print.value_users = on),
        "List each value's users in a comment",
    ),
    flag(
        "mlir-use-nameloc-as-prefix",
        Switch(|o, on| o.print.name_locations_as_prefix = on),
        "Name values after their named locations",
    ),
    flag(
        "mlir-print-elementsattrs-with-hex-if-larger",
        Text("N", |o, limit| {
            set(&mut o.print.attributes.hex_elements_above, u64::try_from(number::<i64>(limit)?).ok())
        }),
        "Print constants of over N elements in hexadecimal (100; -1 for never)",
    ),
    flag(
        "mlir-elide-elementsattrs-if-larger",
        Text("N", |o, limit| set(&mut o.print.attributes.elide_elements_above, Some(number(limit)?))),
        "Leave out constants of over N elements",
    ),
    flag(
        "mlir-elide-resource-strings-if-larger",
        Text("N", |o, limit| set(&mut o.print.elide_resources_above, Some(number(limit)?))),
        "Leave out resources of over N characters",
    ),
];

const PIPELINE: &[Flag<Options>] = &[
    flag(
        "pass-pipeline",
        Text("PIPELINE", |o, text| set(&mut o.passes.pipeline, Some(text.to_owned()))),
        "Run a pipeline, such as 'builtin.module(func.func(cse),symbol-dce)'",
    ),
    flag(
        "p",
        Text("PIPELINE", |o, text| set(&mut o.passes.pipeline, Some(text.to_owned()))),
        "Short for --pass-pipeline",
    ),
    flag(
        "dump-pass-pipeline",
        Switch(|o, on| o.passes.shows_pipeline = on),
        "Show the pipeline before running it",
    ),
    flag(
        "verify-each",
        Switch(|o, on| o.passes.skips_verifier = !on),
        "Verify after each pass; on unless given '=false'",
    ),
    flag(
        "mlir-print-ir-before",
        Text("PASS,...", |o, list| add_names(&mut o.passes.print_before, list)),
        "Show the IR before these passes",
    ),
    flag(
        "mlir-print-ir-after",
        Text("PASS,...", |o, list| add_names(&mut o.passes.print_after, list)),
        "Show the IR after these passes",
    ),
    flag(
        "mlir-print-ir-before-all",
        Switch(|o, on| o.passes.prints_before_all = on),
        "Show the IR before every pass",
    ),
    flag(
        "mlir-print-ir-after-all",
        Switch(|o, on| o.passes.prints_after_all = on),
        "Show the IR after every pass",
    ),
    flag(
        "mlir-print-ir-after-change",
        Switch(|o, on| o.passes.prints_only_changes = on),
        "Show the IR after a pass only if it changed",
    ),
    flag(
        "mlir-print-ir-after-failure",
        Switch(|o, on| o.passes.prints_only_failures = on),
        "Show the IR after a pass only if it failed",
    ),
    flag(
        "mlir-print-ir-module-scope",
        Switch(|o, on| o.passes.prints_whole_module = on),
        "Show the whole module, not only the op that a pass ran on",
    ),
    flag(
        "mlir-print-ir-tree-dir",
        Path(|o, path| o.passes.dump_directory = Some(path.into())),
        "Write the IR that would be shown to files under this folder",
    ),
    flag(
        "mlir-pass-statistics",
        Switch(|o, on| o.passes.shows_statistics = on),
        "Show what each pass counted",
    ),
    flag(
        "mlir-pass-statistics-display",
        Text("pipeline|list", |o, order| {
            set(&mut o.passes.lists_statistics, choice(order, &[("pipeline", false), ("list", true)])?)
        }),
        "Show counts for each place in the pipeline, or summed for each pass",
    ),
];

const REPRODUCERS: &[Flag<Options>] = &[
    flag(
        "mlir-generate-reproducer",
        Path(|o, path| o.passes.reproducer = Some(path.into())),
        "Write the input and the pipeline to this file",
    ),
    flag(
        "mlir-pass-pipeline-crash-reproducer",
        Path(|o, path| o.passes.failure_reproducer = Some(path.into())),
        "Write them to this file if a pass fails",
    ),
    flag(
        "run-reproducer",
        Switch(|o, on| o.passes.runs_reproducer = on),
        "Run the pipeline that the input holds",
    ),
];

const TIMING: &[Flag<Options>] = &[
    flag(
        "mlir-timing",
        Switch(|o, on| o.timing.is_shown = on),
        "Show the time that each phase and pass took",
    ),
    flag(
        "mlir-timing-display",
        Text("tree|list", |o, order| {
            set(&mut o.timing.is_sorted, choice(order, &[("tree", false), ("list", true)])?)
        }),
        "Show times in order of running, or longest first",
    ),
    flag(
        "mlir-output-format",
        Text("text|json", |o, format| {
            set(
                &mut o.timing.format,
                choice(format, &[("text", TimingFormat::Text), ("json", TimingFormat::Json)])?,
            )
        }),
        "Show times as a table or as JSON",
    ),
];

const WITHOUT_EFFECT: &[Flag<Options>] = &[
    flag("mlir-print-assume-verified", Switch(|_, _| ()), "Printing never verifies valid IR a second time"),
    flag("mlir-print-op-on-diagnostic", Switch(|_, _| ()), "Diagnostics show the op's source line"),
    flag("mlir-print-stacktrace-on-diagnostic", Switch(|_, _| ()), "Diagnostics carry no stack trace"),
];

const PASS_QUERIES: &[Flag<Options>] = &[
    flag(
        "help",
        OptionalText("PASS", |o, pass| {
            set(&mut o.query, Some(pass.map_or(Query::Help, |pass| Query::PassHelp(pass.to_owned()))))
        }),
        "Show this help, or the options of a pass",
    ),
    flag("list-passes", Switch(|o, on| o.ask(on, Query::List)), "List the passes with their options"),
];

const TRANSLATION_QUERIES: &[Flag<Options>] = &[
    flag("help", Switch(|o, on| o.ask(on, Query::Help)), "Show this help"),
    flag("list-translations", Switch(|o, on| o.ask(on, Query::List)), "List the translations"),
];

const QUERIES: &[Flag<Options>] = &[
    flag("h", Switch(|o, on| o.ask(on, Query::Help)), "Short for --help"),
    flag("show-dialects", Switch(|o, on| o.ask(on, Query::Dialects)), "List the dialects"),
    flag("version", Switch(|o, on| o.ask(on, Query::Version)), "Show the version"),
];
