//! Random programs print the same with and without each pass, at each level of optimisation and on each back end.
//!
//! A [`Family`] is a generator with the passes to try on its programs. To add one, write a module with a test that
//! calls [`Family::check`]; [`writer::Writer`] helps with the text.
//!
//! By default the variants are dealt out over a few seeds. `TERRACE_SEEDS=100..200` tries every variant on each of
//! those seeds. A failure leaves its program in a file.

mod dense;
mod kernels;
mod linalg;
mod loops;
mod writer;

use std::collections::HashSet;

use fastrand::Rng;
use terrace::execution::Backend;

use crate::command::{feed, terrace, text};

/// LLVM takes longer than all other variants together, so it gets only the first seeds of each period.
const LLVM_SEEDS: u64 = 100;
const LLVM_PERIOD: u64 = 1000;

/// One kind of random program.
pub struct Family {
    pub name: &'static str,
    /// Gives a module whose `main` takes nothing, prints what it computes, and has no undefined behaviour.
    pub generate: fn(Rng) -> String,
    /// Flags for `terrace opt`, whose output is then run.
    pub pipelines: &'static [&'static str],
    /// How many programs the quick test makes.
    pub quick_seeds: u64,
}

impl Family {
    pub fn check(&self) {
        let chosen = std::env::var("TERRACE_SEEDS").ok().map(|range| {
            let (start, end) = range.split_once("..").expect("TERRACE_SEEDS is a range, such as 0..100");
            start.parse().unwrap()..end.parse().unwrap()
        });
        let shares = if chosen.is_some() { 1 } else { self.quick_seeds as usize };
        let failures: Vec<_> = (chosen.unwrap_or(0..self.quick_seeds))
            .filter_map(|seed| {
                let program = (self.generate)(Rng::with_seed(seed));
                let pipelines = self.pipelines.iter().copied().skip(seed as usize % shares).step_by(shares);
                let complaint = compare(&program, pipelines, seed % LLVM_PERIOD < LLVM_SEEDS).err()?;
                let path = format!("{}/{}-{seed}.mlir", env!("CARGO_TARGET_TMPDIR"), self.name);
                std::fs::write(&path, program).unwrap();
                Some(format!("{path}: {complaint}"))
            })
            .collect();
        assert!(failures.is_empty(), "{}", failures.join("\n"));
    }
}

fn compare<'a>(program: &str, pipelines: impl Iterator<Item = &'a str>, on_llvm: bool) -> Result<(), String> {
    let expected = output_of("run -O0", program)?;
    if expected.is_empty() {
        return Err("it prints nothing".to_owned());
    }
    let expect = |command: &str, program: &str| match output_of(command, program)? {
        found if found == expected => Ok(()),
        found => {
            let difference =
                expected.lines().zip(found.lines()).enumerate().find(|(_, (one, other))| one != other);
            Err(format!("'{command}' prints something else: {difference:?}"))
        }
    };
    expect("run", program)?;
    expect("run --checked", program)?;
    if on_llvm && Backend::Llvm.is_available() {
        expect("run --backend=llvm", program)?;
    }
    let mut tried = HashSet::from([output_of("opt", program)?]);
    for flags in pipelines {
        let changed = output_of(&format!("opt {flags}"), program)?;
        if tried.insert(changed.clone()) {
            expect("run -O0", &changed).map_err(|complaint| format!("after 'opt {flags}', {complaint}"))?;
        }
    }
    Ok(())
}

/// The words of `command`. Only a space before a flag separates two, so that a pass may have several options.
fn arguments(command: &str) -> Vec<String> {
    command.replace(" -", "\n-").lines().map(str::to_owned).collect()
}

fn output_of(command: &str, input: &str) -> Result<String, String> {
    let output = feed(terrace(&[]).args(arguments(command)), input);
    match output.status.success() {
        true => Ok(text(&output.stdout).to_owned()),
        false => Err(format!("'{command}' fails with {}: {}", output.status, text(&output.stderr))),
    }
}
