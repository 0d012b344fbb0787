//! Every dialect, pass, translation and reader beside MLIR's, on a small and on a large input.

mod bench;
mod cases;
mod chart;
pub mod library;
mod material;
mod tables;
mod verdict;

use std::fs;
use std::path::Path;

use bench::{Bench, Times};

use crate::{FOLDER, Result, Settings};

const SMALL_OPS: usize = 500;

/// The four comparisons that are made of each case.
const COLUMNS: [&str; 4] = ["command, small", "command, large", "library, small", "library, large"];

/// The lines of docs/performance.md between which the summary stands.
const MARKERS: [&str; 2] = ["<!-- survey -->\n", "<!-- end of survey -->"];

/// A case in which the tools agreed.
struct Row {
    group: &'static str,
    name: &'static str,
    small: Times,
    large: Times,
}

impl Row {
    /// How many times as fast as MLIR each of [`COLUMNS`] is.
    fn speed_ups(&self) -> [Option<f64>; 4] {
        let command = |times: Times| Some(times.mlir?.div_duration_f64(times.command?));
        let library =
            |times: Times| Some(times.mlir?.checked_sub(times.mlir_start?)?.div_duration_f64(times.library?));
        [command(self.small), command(self.large), library(self.small), library(self.large)]
    }
}

pub fn report(settings: &Settings) -> Result {
    let bench = Bench::new(settings)?;
    if settings.updates_docs && !(settings.words.is_empty() && bench.has_mlir()) {
        return Err("--update-docs needs the whole survey, and MLIR to compare with".into());
    }
    let large_ops = settings.ops / 5;
    let method = format!(
        "{} on {} cores. A small input has about {SMALL_OPS} ops, and a large one up to {large_ops}.",
        if settings.is_busy { "Processor time" } else { "Wall-clock time" },
        std::thread::available_parallelism()?
    );
    println!("{method}\n\n{}", tables::HEADER);
    let (mut rows, mut failures) = (Vec::new(), 0);
    for &(group, cases) in cases::GROUPS {
        for case in cases {
            let label = format!("{group}: {}", case.name);
            if !settings.selects(&label) {
                continue;
            }
            let large_ops = (large_ops / case.input.divisor).max(SMALL_OPS);
            let row = bench.measure(case, &format!("{label} small"), SMALL_OPS, 2 * settings.runs).and_then(
                |small| {
                    let large = bench.measure(case, &label, large_ops, settings.runs)?;
                    Ok(Row { group, name: case.name, small, large })
                },
            );
            println!("{}", tables::line(&label, &row));
            failures += usize::from(row.is_err());
            rows.extend(row);
        }
    }
    if rows.is_empty() && failures == 0 {
        return Err("no case of the survey has such a name".into());
    }
    let summary = tables::summary(&rows);
    println!("\n{summary}");
    let root = Path::new(FOLDER).parent().ok_or("the benchmarks are in no workspace")?;
    let folder = root.join(if settings.updates_docs { "docs" } else { "target" });
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("survey.svg"), chart::draw(&rows))?;
    println!("The chart is {}.", folder.join("survey.svg").display());
    if settings.updates_docs {
        let gaps = if failures > 0 { format!(" {failures} cases gave no figure.") } else { String::new() };
        replace_summary(&folder.join("performance.md"), &format!("{method}{gaps}\n\n{summary}"))?;
    }
    if failures > 0 { Err(format!("{failures} cases gave no figure").into()) } else { Ok(()) }
}

fn replace_summary(page: &Path, summary: &str) -> Result {
    let text = fs::read_to_string(page)?;
    let [start, end] = MARKERS;
    let parts = text.split_once(start).and_then(|(before, rest)| Some((before, rest.split_once(end)?.1)));
    let (before, after) = parts.ok_or_else(|| format!("{} lacks the survey's markers", page.display()))?;
    Ok(fs::write(page, format!("{before}{start}{summary}\n{end}{after}"))?)
}
