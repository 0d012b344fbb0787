//! The report of `--mlir-timing`.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use terrace_rewrite::Timing;

#[derive(Clone, Copy, Default)]
pub enum TimingFormat {
    #[default]
    Text,
    Json,
}

#[derive(Default)]
pub struct TimingOptions {
    pub is_shown: bool,
    pub is_sorted: bool,
    pub format: TimingFormat,
}

/// The phases and passes in order of running, each nested pipeline followed by its passes.
#[derive(Default)]
pub struct Timings(Vec<Timing>);

impl Timings {
    pub fn measure<R>(&mut self, phase: &'static str, work: impl FnOnce() -> R) -> R {
        terrace_support::progress::report(phase);
        let start = Instant::now();
        let result = work();
        self.push(phase, start.elapsed());
        result
    }

    fn push(&mut self, phase: &str, time: Duration) {
        self.0.push(Timing { name: phase.to_owned(), depth: 0, time });
    }

    pub fn extend(&mut self, rows: Vec<Timing>) {
        self.0.extend(rows);
    }

    /// Adds the times of another piece of the input. Either may have stopped early.
    pub fn merge(&mut self, other: Timings) {
        for (index, row) in other.0.into_iter().enumerate() {
            match self.0.iter_mut().skip(index).find(|own| (&own.name, own.depth) == (&row.name, row.depth)) {
                Some(own) => own.time += row.time,
                None => self.0.push(row),
            }
        }
    }

    /// One row for each name, longest first, without the pipelines that only sum others up.
    fn sorted(&self) -> Timings {
        let mut sums = BTreeMap::<_, Duration>::new();
        for (index, row) in self.0.iter().enumerate() {
            if self.0.get(index + 1).is_none_or(|next| next.depth <= row.depth) {
                *sums.entry(&row.name).or_default() += row.time;
            }
        }
        let mut list = Timings::default();
        sums.into_iter().for_each(|(name, time)| list.push(name, time));
        list.0.sort_by_key(|row| Reverse(row.time));
        list
    }

    /// Phases that ran on several threads at once may add up to more than `total`.
    pub fn report(mut self, total: Duration, options: &TimingOptions) -> String {
        if options.is_sorted {
            self = self.sorted();
        }
        let measured = self.0.iter().filter(|row| row.depth == 0).map(|row| row.time).sum();
        self.push("Rest", total.saturating_sub(measured));
        self.push("Total", total);
        let whole = total.as_secs_f64().max(f64::MIN_POSITIVE);
        let rows =
            self.0.iter().map(|row| (row, row.time.as_secs_f64(), 100.0 * row.time.as_secs_f64() / whole));
        match options.format {
            TimingFormat::Text => {
                let rows = rows.map(|(row, seconds, share)| {
                    format!("{seconds:10.4} ({share:5.1}%)  {}{}\n", "  ".repeat(row.depth), row.name)
                });
                format!("   Seconds    Share  Phase\n{}", rows.collect::<String>())
            }
            TimingFormat::Json => {
                let rows = rows.map(|(row, seconds, share)| {
                    let name = row.name.replace('\\', r"\\").replace('"', "\\\"");
                    format!(r#"{{"wall": {{"duration": {seconds:.4}, "percentage": {share:.1}}}, "name": "{name}"}}"#)
                });
                format!("[\n{}\n]\n", rows.collect::<Vec<_>>().join(",\n"))
            }
        }
    }
}
