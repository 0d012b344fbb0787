//! What the passes took and counted.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use super::pipeline::{Scheduled, Step};
use super::{PassManager, Pipeline, Statistic};

/// The time of one pass, or of a nested pipeline.
#[derive(Clone, Debug)]
pub struct Timing {
    /// The name of the pass, or a title for the pipeline.
    pub name: String,
    /// How many pipelines enclose it, besides the outermost.
    pub depth: usize,
    /// The sum of its runs. Those of a nested pass overlap, so this may exceed the time that passed.
    pub time: Duration,
}

impl PassManager {
    /// The time of each pass so far, in pipeline order, and then that of verifying between them.
    pub fn timings(&self) -> Vec<Timing> {
        let mut rows = Vec::new();
        self.pipeline.outline(0, &mut |depth, entry| {
            rows.push(Timing { name: entry.title(), depth, time: entry.time() });
        });
        if self.verify_each && !rows.is_empty() {
            rows.push(Timing { name: "verifier".into(), depth: 0, time: read(&self.verifier_nanoseconds) });
        }
        rows
    }

    /// A table of what each pass has counted so far.
    pub fn statistics_report(&self) -> String {
        let mut report = String::from("Pass statistics\n");
        self.pipeline.outline(1, &mut |depth, entry| {
            let indent = "  ".repeat(depth);
            _ = writeln!(report, "{indent}{}", entry.title());
            if let Entry::Pass(pass) = entry {
                write_counts(&mut report, &indent, pass.totals());
            }
        });
        report
    }

    /// The same with one entry for each pass that counts, in order of name, wherever in the pipeline it ran.
    pub fn statistics_list(&self) -> String {
        let mut passes = BTreeMap::<_, Vec<_>>::new();
        self.pipeline.outline(0, &mut |_, entry| {
            if let Entry::Pass(pass) = entry {
                let add = |sums: &mut Vec<(Statistic, u64)>| {
                    sums.iter_mut().zip(pass.totals()).for_each(|(sum, (_, total))| sum.1 += total);
                };
                passes.entry(pass.name).and_modify(add).or_insert_with(|| pass.totals().collect());
            }
        });
        let mut report = String::from("Pass statistics\n");
        for (name, sums) in passes.into_iter().filter(|(_, sums)| !sums.is_empty()) {
            _ = writeln!(report, "  {name}");
            write_counts(&mut report, "  ", sums);
        }
        report
    }
}

impl Scheduled {
    fn totals(&self) -> impl Iterator<Item = (Statistic, u64)> {
        self.counts.iter().map(|(statistic, total)| (*statistic, total.load(Ordering::Relaxed)))
    }
}

fn write_counts(report: &mut String, indent: &str, totals: impl IntoIterator<Item = (Statistic, u64)>) {
    for (statistic, total) in totals {
        _ = writeln!(report, "{indent}  {total:>8} {} - {}", statistic.name, statistic.doc);
    }
}

#[derive(Clone, Copy)]
enum Entry<'a> {
    Pass(&'a Scheduled),
    Nested(&'a Pipeline),
}

impl Entry<'_> {
    fn title(self) -> String {
        match self {
            Self::Pass(pass) => pass.name.into(),
            Self::Nested(nested) => format!("'{}' pipeline", nested.anchor()),
        }
    }

    fn time(self) -> Duration {
        match self {
            Self::Pass(pass) => read(&pass.nanoseconds),
            Self::Nested(nested) => nested.entries().into_iter().map(Entry::time).sum(),
        }
    }
}

impl Pipeline {
    fn entries(&self) -> Vec<Entry<'_>> {
        let entries = self.steps.iter().flat_map(|step| match step {
            Step::Pass(pass) => vec![Entry::Pass(pass)],
            Step::Nested(group) => group.iter().map(Entry::Nested).collect(),
        });
        entries.collect()
    }

    fn outline(&self, depth: usize, visit: &mut dyn FnMut(usize, Entry<'_>)) {
        for entry in self.entries() {
            visit(depth, entry);
            if let Entry::Nested(nested) = entry {
                nested.outline(depth + 1, visit);
            }
        }
    }
}

fn read(nanoseconds: &AtomicU64) -> Duration {
    Duration::from_nanos(nanoseconds.load(Ordering::Relaxed))
}
