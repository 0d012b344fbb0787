//! What the survey's inputs are made of: samples that are repeated, and shapes that are written out.

use std::fs;
use std::path::Path;

use regex_lite::Regex;

use crate::{FOLDER, Result, inputs};

#[derive(Clone, Copy)]
pub enum Material {
    /// One of the main workloads.
    Generated(inputs::Input),
    /// The same, and then this text.
    EndingIn(inputs::Input, &'static str),
    /// A file of `benchmarks/samples`, repeated.
    Sample(&'static str),
    /// A dialect's file of the first release, repeated. These never change.
    Released(&'static str),
    /// A file of `examples`, repeated.
    Example(&'static str),
    /// What a function writes for a number of ops.
    Text(fn(usize) -> String),
    /// The same, for a format that is not text.
    Bytes(fn(usize) -> Vec<u8>),
}

impl Material {
    /// An input of about `ops` ops.
    pub fn make(self, ops: usize, seed: u64) -> Result<Vec<u8>> {
        let repeat = |folder: &str, name: &str| {
            let path = Path::new(FOLDER).join(folder).join(format!("{name}.mlir"));
            Ok(repeated(&fs::read_to_string(path)?, ops)?.into_bytes())
        };
        match self {
            Self::Generated(kind) => Self::EndingIn(kind, "").make(ops, seed),
            Self::EndingIn(kind, end) => {
                let mut text = Vec::new();
                inputs::write(kind, ops, seed, &mut text)?;
                text.extend(end.bytes());
                Ok(text)
            }
            Self::Sample(name) => repeat("samples", name),
            Self::Released(name) => repeat("../crates/terrace/tests/inputs/released/0.1.0", name),
            Self::Example(name) => repeat("../examples", name),
            Self::Text(write) => Ok(write(ops).into_bytes()),
            Self::Bytes(write) => Ok(write(ops)),
        }
    }
}

/// Repeats what is in the outermost module of `text`, or else all of it, under fresh symbols up to `lines` lines.
fn repeated(text: &str, lines: usize) -> Result<String> {
    let module = Regex::new(r"(?ms)^(?:spirv\.)?module[^\n]*\n(.*?)^\}")?.captures(text);
    let body = module.and_then(|module| module.get(1)).map_or(0..text.len(), |body| body.range());
    let first = &text[body.clone()];
    // No sample holds this character, so it can mark where a copy's number goes.
    let marked = Regex::new(r#"@"?[\w#]+"#)?.replace_all(first, "${0}_\0");
    let copies = joined(lines / first.lines().count(), |copy| marked.replace('\0', &copy.to_string()));
    Ok([&text[..body.end], &copies, &text[body.end..]].concat())
}

fn joined(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}

fn listed(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(", ")
}

/// Functions of 50 nested affine loops, each with an op that can leave them all.
pub fn deep_nests(ops: usize) -> String {
    const DEPTH: usize = 50;
    let loops = joined(DEPTH, |level| {
        let next = level + 1;
        format!("affine.for %i{level} = 0 to 8 {{\n%x{next} = arith.addf %x{level}, %x0 : f32\n")
    });
    let nest = format!("{loops}affine.store %x{DEPTH}, %a[%i0] : memref<8xf32>\n{}", "}\n".repeat(DEPTH));
    joined(ops.div_ceil(3 * DEPTH), |index| {
        format!("func.func @nest{index}(%a: memref<8xf32>, %x0: f32) {{\n{nest}return\n}}\n")
    })
}

/// One function that is a chain of branches, every other one on a constant.
pub fn many_blocks(ops: usize) -> String {
    let count = ops / 4;
    let blocks = joined(count, |index| {
        let (next, condition) = (index + 1, ["%test", "%true"][index % 2]);
        format!(
            "^test{index}(%x{index}: i32):\n%y{index} = arith.muli %x{index}, %x : i32\n\
             cf.cond_br {condition}, ^test{next}(%y{index} : i32), ^other{index}\n\
             ^other{index}:\n%z{index} = arith.subi %y{index}, %x : i32\ncf.br ^test{next}(%z{index} : i32)\n"
        )
    });
    format!(
        "func.func @chain(%x: i32, %test: i1) -> i32 {{\n%true = arith.constant true\ncf.br ^test0(%x : i32)\n\
         {blocks}^test{count}(%result: i32):\nreturn %result : i32\n}}\n"
    )
}

/// Globals with an accessor each, and functions that call every other accessor.
pub fn many_symbols(ops: usize) -> String {
    joined(ops / 8, |index| {
        let used = index & !1;
        format!(
            "memref.global \"private\" @cell{index} : memref<i32> = dense<{index}>\n\
             func.func private @address{index}() -> memref<i32> {{\n\
             %cell = memref.get_global @cell{index} : memref<i32>\nreturn %cell : memref<i32>\n}}\n\
             func.func @read{index}() -> i32 {{\n%cell = call @address{used}() : () -> memref<i32>\n\
             %value = memref.load %cell[] : memref<i32>\nreturn %value : i32\n}}\n"
        )
    })
}

const DOUBLING: &str = "func.func @double(%x: i32) -> i32 {\n%sum = arith.addi %x, %x : i32\n\
                        %unused = arith.addi %x, %x : i32\nreturn %sum : i32\n}\n";

pub fn tiny_modules(ops: usize) -> String {
    joined(ops / 5, |index| format!("module @part{index} {{\n{DOUBLING}}}\n"))
}

/// A signature and a tuple in which no two types are the same.
pub fn huge_types(ops: usize) -> String {
    let inputs = listed(ops, |index| format!("memref<{index}x?xf32>"));
    let members = listed(ops, |index| format!("tensor<{index}xvector<4xi{}>>", index % 64 + 1));
    format!("func.func private @wide({inputs}) -> tuple<{members}>\n")
}

/// A dictionary in which no two values are the same.
pub fn huge_attributes(ops: usize) -> String {
    let entries = listed(ops, |index| format!("key{index} = [{index}, \"name {index}\", {index}.5 : f32]"));
    format!("module attributes {{survey.table = {{{entries}}}}} {{}}\n")
}

pub fn chunks(ops: usize) -> String {
    vec![DOUBLING; ops / 20].join("// -----\n")
}

pub fn invalid_chunks(ops: usize) -> String {
    chunks(ops).replace("i32", "f32")
}

pub fn chunks_expecting_errors(ops: usize) -> String {
    invalid_chunks(ops).replace("%sum =", "// expected-error @+1 {{arith.addi}}\n%sum =")
}

/// Functions that each have an error.
pub fn invalid_functions(ops: usize) -> String {
    let body = "(%x: i32) -> f32 {\nreturn %x : i32\n}\n";
    joined(ops / 10, |index| format!("func.func @wrong{index}{body}"))
}

const ENTRIES_PER_ROW: usize = 8;

pub fn matrix_market(rows: usize) -> String {
    let count = rows * ENTRIES_PER_ROW;
    format!("%%MatrixMarket matrix coordinate real general\n{rows} {rows} {count}\n{}", entries(rows))
}

pub fn frostt(rows: usize) -> String {
    format!("2 {}\n{rows} {rows}\n{}", rows * ENTRIES_PER_ROW, entries(rows))
}

/// The lines of a square matrix, column by column and with no place twice.
fn entries(size: usize) -> String {
    joined(size * ENTRIES_PER_ROW, |index| {
        let (column, nth) = (index / ENTRIES_PER_ROW, index % ENTRIES_PER_ROW);
        let row = (column * 7 + nth * (size / ENTRIES_PER_ROW)) % size;
        format!("{} {} {}\n", row + 1, column + 1, 0.5 + (index as f64).sin())
    })
}

/// A NumPy file of one dimension.
pub fn npy(ops: usize) -> Vec<u8> {
    let count = ops * 20;
    let header = format!("{{'descr': '<f8', 'fortran_order': False, 'shape': ({count},), }}");
    let start = [b"\x93NUMPY\x01\x00\x76\x00", format!("{header:<117}\n").as_bytes()].concat();
    start.into_iter().chain((0..count).flat_map(|index| (index as f64).to_le_bytes())).collect()
}
