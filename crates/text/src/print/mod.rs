//! Writes ops as text.
//!
//! Three passes: one names the values, one runs the printers without output to learn which aliases
//! are needed, and one writes. The last two divide any large block among threads.

mod batches;
mod metadata;
mod names;
mod operation;
mod printer;
mod regions;
mod users;

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use terrace_ir::{AliasTable, AttrPrintOptions, AttrPrinter, Ir, Mentions, Op, Traits};
use terrace_support::threads::{join, with_deep_stack};

use self::batches::Sink;
pub use self::names::Namer;
use self::names::Names;
use self::printer::Job;
pub use self::printer::OpPrinter;
pub use self::regions::RegionStyle;

/// Below this, naming values takes less time than handing the job to another thread.
const OPS_WORTH_A_THREAD: usize = 20_000;

/// Choices about writing. Each matches one of the `--mlir-print-*` or `--mlir-elide-*` flags.
#[derive(Clone, Copy, Debug, Default)]
pub struct PrintOptions {
    /// Writes every op in the generic form, which is safe for IR that does not verify.
    pub generic: bool,
    /// Writes locations.
    pub debug_info: bool,
    /// Writes the op alone, without aliases or resources.
    pub local_scope: bool,
    /// Gives no two values the same name, even in different regions.
    pub unique_ids: bool,
    /// Writes `{...}` for every region.
    pub skip_regions: bool,
    /// Adds comments that list the users of each value.
    pub value_users: bool,
    /// Names values after their named locations.
    pub name_locations_as_prefix: bool,
    /// Leaves out resources whose text is longer than this.
    pub elide_resources_above: Option<u64>,
    /// Choices about attributes.
    pub attributes: AttrPrintOptions,
}

/// Writes `op` and a newline. The root op comes with its aliases and resources.
///
/// Unless the options ask for the generic form, the op must be valid.
pub fn print(ir: &Ir, op: Op, options: &PrintOptions, out: &mut (dyn Write + Send)) -> io::Result<()> {
    with_deep_stack(|| {
        let is_whole_file = op.parent_op(ir).is_none() && !options.local_scope;
        let scope = op.ancestors(ir).find(|op| op.has(ir, Traits::IsolatedFromAbove));
        let named = scope.or_else(|| op.ancestors(ir).last()).unwrap_or(op);
        let is_large = ir.context().uses_threads()
            && op.children(ir).map(|op| op.size_estimate(ir)).sum::<usize>() > OPS_WORTH_A_THREAD;
        let (no_names, missed_mention) = (Names::default(), AtomicBool::new(false));
        let job = Job {
            ir,
            options,
            names: &no_names,
            aliases: None,
            follows_text: false,
            missed_mention: &missed_mention,
        };
        let (names, aliases) =
            join(is_large, || Names::new(ir, named, options), || aliases(job, op, is_whole_file));

        let attr_printer = || AttrPrinter::new(options.attributes, Some(&aliases));
        let mut printer = OpPrinter::new(
            Job { names: &names, aliases: Some(&aliases), follows_text: true, ..job },
            attr_printer(),
        );
        printer.sink = Some(Sink::Text(out, Ok(())));
        aliases.write_definitions(&mut printer, false);
        let trailing_aliases = || {
            let mut printer = attr_printer();
            aliases.write_definitions(&mut printer, true);
            printer.out
        };
        let (trailing_aliases, ()) =
            join(is_large && options.debug_info, trailing_aliases, || printer.line(op));
        printer.flush_with(&trailing_aliases);
        if is_whole_file {
            printer.metadata(aliases.resources());
        }
        match printer.into_sink() {
            Sink::Text(_, outcome) => outcome,
            Sink::Mentions(_) => unreachable!("the sink keeps its kind"),
        }
    })
}

/// [`print()`] into a string.
pub fn to_string(ir: &Ir, op: Op, options: &PrintOptions) -> String {
    let mut text = Vec::new();
    print(ir, op, options, &mut text).expect("writing to memory cannot fail");
    String::from_utf8(text).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

fn aliases(job: Job<'_>, op: Op, use_aliases: bool) -> AliasTable {
    let mut aliases = AliasTable::new(job.options.attributes, mentions(job, op), use_aliases);
    if aliases.needs_numbering() || job.missed_mention.load(Ordering::Relaxed) {
        aliases.renumber(mentions(Job { follows_text: true, ..job }, op));
    }
    aliases
}

fn mentions(job: Job<'_>, op: Op) -> Vec<Mentions> {
    let mut printer = OpPrinter::new(job, AttrPrinter::collecting(job.options.attributes));
    printer.sink = Some(Sink::Mentions(Vec::new()));
    printer.line(op);
    match printer.into_sink() {
        Sink::Mentions(mentions) => mentions,
        Sink::Text(..) => unreachable!("the sink keeps its kind"),
    }
}
