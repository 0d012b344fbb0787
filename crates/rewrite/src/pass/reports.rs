//! What the passes took and counted.

use std::fmt::Write;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use super::pipeline::{Scheduled, Step};
use super::{PassManager, Pipeline};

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
                for (statistic, total) in &pass.counts {
                    let total = total.load(Ordering::Relaxed);
                    _ = writeln!(report, "{indent}  {total:>8} {} - {}", statistic.name, statistic.doc);
                }
            }
        });
        report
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
