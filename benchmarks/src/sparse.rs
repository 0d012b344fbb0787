//! Reading sparse matrices and computing with them, under `terrace run` and SciPy, each by its own clock.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Command;

use crate::{Result, Settings, process};

const PROGRAM: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/sparse.mlir");
const PEER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scipy_peer.py");

/// With the default number of ops, this makes a file of about 100 MB.
const ENTRIES_PER_OP: usize = 12;
const ENTRIES_PER_ROW: usize = 8;

/// The order of the entries in a file.
#[derive(Clone, Copy, PartialEq, Debug)]
enum Order {
    Rows,
    Columns,
    Random,
}

/// The name of each benchmark, its function in the program and in the peer, and its input.
const WORKLOADS: &[(&str, &str, Order)] = &[
    ("sparse: read, in random order", "read", Order::Random),
    ("sparse: read, column by column", "read", Order::Columns),
    ("sparse: read, row by row", "read", Order::Rows),
    ("sparse: matrix times vector", "spmv", Order::Rows),
    ("sparse: matrix times 32 vectors", "spmm", Order::Rows),
    ("sparse: sum of matrices", "add", Order::Rows),
    ("sparse: product of matrices", "spgemm", Order::Rows),
];

pub fn report(settings: &Settings) -> Result {
    let workloads: Vec<_> = WORKLOADS.iter().filter(|(name, ..)| settings.selects(name)).collect();
    if workloads.is_empty() {
        return Ok(());
    }
    let terrace = process::terrace(settings)?;
    let has_scipy = Command::new(&settings.python)
        .args(["-c", "import scipy"])
        .output()
        .is_ok_and(|end| end.status.success());
    let scratch = tempfile::tempdir()?;
    let folder = settings.kept_folder.as_deref().unwrap_or(scratch.path());
    fs::create_dir_all(folder)?;
    match has_scipy {
        true => println!("\n| Workload | Terrace | SciPy | Speed-up | Result |\n|---|--:|--:|--:|---|"),
        false => println!("\n| Workload | Terrace |\n|---|--:|"),
    }
    let mut written = None;
    for &(name, function, order) in workloads {
        let matrix = folder.join(format!("{order:?}.mtx").to_lowercase());
        if written.replace(order) != Some(order) {
            write_matrix(&matrix, settings, order)?;
        }
        let mut run = Command::new(&terrace);
        run.args(["run", PROGRAM, "-e", function]).env("TENSOR0", &matrix);
        let runs = (0..settings.runs).map(|_| seconds_and_sum(&mut run)).collect::<Result<Vec<_>>>()?;
        let (seconds, sum) = (runs.iter().fold(f64::INFINITY, |best, run| best.min(run.0)), runs[0].1);
        let mut row = format!("| {name} | {:.1} ms |", seconds * 1e3);
        if has_scipy {
            let mut peer = Command::new(&settings.python);
            let (theirs, their_sum) =
                seconds_and_sum(peer.args([PEER, function]).arg(&matrix).arg(settings.runs.to_string()))?;
            let verdict = if (sum - their_sum).abs() <= 1e-5 * their_sum.abs() { "same" } else { "differs" };
            row += &format!(" {:.1} ms | {:.1}x | {verdict} |", theirs * 1e3, theirs / seconds);
        }
        println!("{row}");
    }
    Ok(())
}

/// The two numbers that `command` prints.
fn seconds_and_sum(command: &mut Command) -> Result<(f64, f64)> {
    let output = command.output()?;
    let numbers: Vec<_> =
        String::from_utf8_lossy(&output.stdout).split_whitespace().flat_map(str::parse).collect();
    match numbers[..] {
        [seconds, sum] if output.status.success() => Ok((seconds, sum)),
        _ => Err(format!("{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr)).into()),
    }
}

/// Writes a square matrix with entries at random places, whose values have all their digits and either sign.
fn write_matrix(path: &Path, settings: &Settings, order: Order) -> Result {
    let (mut rng, count) = (fastrand::Rng::with_seed(settings.seed), settings.ops * ENTRIES_PER_OP);
    let size = count / ENTRIES_PER_ROW + 1;
    let mut entries: Vec<_> =
        (0..count).map(|_| (rng.usize(1..=size), rng.usize(1..=size), rng.f64() * 2.5 - 1.0)).collect();
    match order {
        Order::Rows => entries.sort_by_key(|&(row, column, _)| (row, column)),
        Order::Columns => entries.sort_by_key(|&(row, column, _)| (column, row)),
        Order::Random => {}
    }
    let mut file = BufWriter::new(File::create(path)?);
    writeln!(file, "%%MatrixMarket matrix coordinate real general\n{size} {size} {count}")?;
    entries.iter().try_for_each(|(row, column, value)| writeln!(file, "{row} {column} {value}"))?;
    Ok(file.flush()?)
}
