use std::fmt::Write;

use rustc_hash::FxHashMap;
use terrace_ir::{Ir, Op};
use terrace_rewrite::{Pass, PassContext, PassOption};
use terrace_source::Result;

/// Logs how many ops there are of each name.
#[derive(Clone, Copy, Default, Debug)]
pub struct PrintOpStats {
    /// Whether to write a JSON object rather than a table.
    pub json: bool,
}

impl Pass for PrintOpStats {
    const NAME: &str = "print-op-stats";
    const DOC: &str = "Prints how many ops there are of each name";

    fn options(&mut self) -> Vec<PassOption<'_>> {
        vec![PassOption::new("json", "Print a JSON object", &mut self.json)]
    }

    fn run(&self, ir: &mut Ir, op: Op, context: &mut PassContext) -> Result {
        let mut counts = FxHashMap::<_, usize>::default();
        op.pre_order(ir).for_each(|op| *counts.entry(op.def(ir)).or_default() += 1);
        let mut counts: Vec<_> = counts.into_iter().map(|(def, count)| (def.name, count)).collect();
        counts.sort_unstable();
        context.log(&if self.json { json(&counts) } else { table(&counts) });
        Ok(())
    }
}

/// One line for each name, aligned at the dot.
fn table(counts: &[(&str, usize)]) -> String {
    let split = |name| str::split_at(name, str::find(name, '.').map_or(0, |dot| dot + 1));
    let dialect_width = counts.iter().map(|&(name, _)| split(name).0.len()).max().unwrap_or(0);
    let op_width = counts.iter().map(|&(name, _)| split(name).1.len()).max().unwrap_or(0);
    let mut text = String::from("Operations encountered:\n-----------------------\n");
    for &(name, count) in counts {
        let (dialect, op) = split(name);
        let (before, after) = (" ".repeat(dialect_width - dialect.len()), " ".repeat(op_width - op.len()));
        _ = writeln!(text, "  {before}{name}{after} , {count}");
    }
    text
}

fn json(counts: &[(&str, usize)]) -> String {
    let escape = |c: char| match c {
        '"' | '\\' | ..' ' => format!("\\u{:04x}", u32::from(c)),
        _ => c.into(),
    };
    let entry = |&(name, count): &(&str, usize)| {
        format!("  \"{}\" : {count}", name.chars().map(escape).collect::<String>())
    };
    format!("{{\n{}\n}}\n", counts.iter().map(entry).collect::<Vec<_>>().join(",\n"))
}
