//! The survey as Markdown.

use std::time::Duration;

use super::{COLUMNS, Row};
use crate::Result;

pub const HEADER: &str = "\
    | case | small: MLIR, ms | command | library | large: MLIR, ms | command | library |\n\
    |---|--:|--:|--:|--:|--:|--:|";

/// The times of one case, each with its speed-up, or why it has none.
pub fn line(label: &str, row: &Result<Row>) -> String {
    let row = match row {
        Ok(row) => row,
        Err(cause) => {
            return format!("| {label} | **{}** | | | | | |", cause.to_string().replace('|', r"\|"));
        }
    };
    let cell = |time: Option<Duration>, speed_up: Option<f64>| {
        let time = time.map(|time| format!("{:.1}", time.as_secs_f64() * 1e3)).unwrap_or_default();
        time + &speed_up.map(|speed_up| format!(" ({})", times(speed_up))).unwrap_or_default()
    };
    let [command_small, command_large, library_small, library_large] = row.speed_ups();
    let cells = [
        cell(row.small.mlir, None),
        cell(row.small.command, command_small),
        cell(row.small.library, library_small),
        cell(row.large.mlir, None),
        cell(row.large.command, command_large),
        cell(row.large.library, library_large),
    ];
    format!("| {label} | {} |", cells.join(" | "))
}

/// The geometric mean and the least of the speed-ups, for each group and for all.
pub fn summary(rows: &[Row]) -> String {
    let mut table = format!("| group | cases | {} |\n|---|--:|--:|--:|--:|--:|\n", COLUMNS.join(" | "));
    let groups = rows.chunk_by(|left, right| left.group == right.group).map(|rows| (rows[0].group, rows));
    for (name, rows) in groups.chain([("**all**", rows)]) {
        table += &format!("| {name} | {} |", rows.len());
        for column in 0..COLUMNS.len() {
            let speed_ups: Vec<_> = rows.iter().filter_map(|row| row.speed_ups()[column]).collect();
            if let Some(least) = speed_ups.iter().copied().reduce(f64::min) {
                let mean = (speed_ups.iter().map(|one| one.ln()).sum::<f64>() / speed_ups.len() as f64).exp();
                table += &format!(" {} ({})", times(mean), times(least));
            }
            table += " |";
        }
        table.push('\n');
    }
    table
}

fn times(speed_up: f64) -> String {
    format!("{speed_up:.*}x", usize::from(speed_up < 9.95))
}
