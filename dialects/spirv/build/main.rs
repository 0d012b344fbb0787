//! Writes the dialect's enums, its instructions and what each requires, from the grammar in `rspirv`.
//!
//! Doing so here keeps the grammar, with its thousands of pointers, out of the program's start-up.

mod enums;
mod instructions;
mod requirements;
mod spelling;

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo names a folder for the output"));
    let enums = enums::all();
    fs::write(out.join("enums.rs"), enums::declarations(&enums, &requirements::extensions(&enums)))?;
    fs::write(out.join("instructions.rs"), instructions::tables(&enums))?;
    fs::write(out.join("requirements.rs"), requirements::tables(&enums))
}
