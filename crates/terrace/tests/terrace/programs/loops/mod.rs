//! Loop nests with aliasing, calls, empty loops, conditions, carried values and vectors.
//!
//! A module holds [`PROGRAMS`] functions, each a program of its own, and prints a digest of memory after each.

mod indices;
mod nests;

use fastrand::Rng;

use super::Family;
use super::writer::Writer;

const PROGRAMS: usize = 50;

/// The rows and the columns of a buffer.
pub const SIDE: i64 = 72;

#[test]
fn loop_nests_keep_their_meaning() {
    let pipelines = &[
        "--affine-scalrep",
        "--affine-loop-invariant-code-motion",
        "--affine-loop-tile=tile-sizes=3,2,5",
        "--affine-loop-tile=separate --affine-loop-unroll=unroll-factor=3",
        "--affine-loop-unroll-jam=unroll-jam-factor=2",
        "--affine-loop-normalize=promote-single-iter",
        "--affine-loop-coalescing",
        "--affine-loop-fusion=maximal",
        "--affine-simplify-structures",
        "--optimize-loops=stress=3 runtime vector-bits=64",
        "--affine-super-vectorize=virtual-vector-size=4",
        // Parallel loops run in order here, so this shows a wrong reduction but not a race.
        "--affine-parallelize=parallel-reductions",
        "--pass-pipeline=builtin.module(func.func(affine-loop-fusion,affine-loop-tile{tile-size=4},\
         affine-loop-normalize,affine-loop-invariant-code-motion,affine-scalrep,affine-simplify-structures))",
    ];
    Family { name: "loops", generate, pipelines, quick_seeds: 2 }.check();
}

fn generate(rng: Rng) -> String {
    module(rng, PROGRAMS, nests::write_program)
}

/// A module of so many `programs`. `write` writes one for an element type, and gives the values of its symbols.
pub fn module(mut rng: Rng, programs: usize, write: fn(&mut Writer, usize, &str) -> [i64; 2]) -> String {
    let element = if rng.bool() { "i32" } else { "f32" };
    let buffer = format!("memref<{SIDE}x{SIDE}x{element}>");
    let mut w = Writer::new(rng);
    w.line(support(element, &buffer));
    let signature = format!("({buffer}, {buffer}, {buffer}, index, index) -> ()");
    let mut calls = String::new();
    for number in 0..programs {
        let [n, m] = write(&mut w, number, element);
        let passed = match w.rng.u8(..12) {
            0 => "%a, %a, %c",
            1 => "%a, %b, %b",
            2 => "%a, %b, %global",
            _ => "%a, %b, %c",
        };
        calls += &format!(
            "  %n{number} = arith.constant {n} : index
  %m{number} = arith.constant {m} : index
  call @program{number}({passed}, %n{number}, %m{number}) : {signature}
  call @digest(%a, %b, %c) : ({buffer}, {buffer}, {buffer}) -> ()\n"
        );
    }
    w.line(format_args!(
        "func.func @main() {{
  %a = memref.alloc() : {buffer}
  %b = memref.alloc() : {buffer}
  %c = memref.alloc() : {buffer}
  %global = memref.get_global @global : {buffer}
  call @refill(%a, %b, %c) : ({buffer}, {buffer}, {buffer}) -> ()
{calls}  return
}}"
    ));
    w.text
}

/// The global, the functions that programs call, and those that fill and digest the buffers.
fn support(element: &str, buffer: &str) -> String {
    let (from_bits, to_bits, subtract) = match element {
        "f32" => ("arith.sitofp %small : i32 to f32", "arith.bitcast %value : f32 to i32", "subf"),
        _ => ("arith.addi %small, %next : i32", "arith.addi %value, %old : i32", "subi"),
    };
    let each = |body: &str| {
        format!(
            "%zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %side = arith.constant {SIDE} : index
  %factor = arith.constant 1000003 : i32
  %last = scf.for %i = %zero to %side step %one iter_args(%start = %seed) -> i32 {{
    %end = scf.for %j = %zero to %side step %one iter_args(%old = %start) -> i32 {{
    %scaled = arith.muli %old, %factor : i32
    {body}
    scf.yield %next : i32
    }}
    scf.yield %end : i32
  }}
  return %last : i32"
        )
    };
    let fill = each(&format!(
        "%next = arith.addi %scaled, %factor : i32
    %shift = arith.constant 24 : i32
    %small = arith.shrsi %next, %shift : i32
    %value = {from_bits}
    memref.store %value, %x[%i, %j] : {buffer}"
    ));
    let hash = each(&format!(
        "%value = memref.load %x[%i, %j] : {buffer}
    %bits = {to_bits}
    %half = arith.constant 15 : i32
    %high = arith.shrui %old, %half : i32
    %mixed = arith.xori %scaled, %high : i32
    %next = arith.addi %mixed, %bits : i32"
    ));
    let on_all = |function: &str| {
        let call =
            |(at, name)| format!("%s{} = call @{function}(%{name}, %s{at}) : ({buffer}, i32) -> i32", at + 1);
        let calls: Vec<_> = ["a", "b", "c", "global"].into_iter().enumerate().map(call).collect();
        format!(
            "%global = memref.get_global @global : {buffer}\n  %s0 = arith.constant 7 : i32\n  {}",
            calls.join("\n  ")
        )
    };
    let (fill_all, hash_all) = (on_all("fill"), on_all("hash"));
    format!(
        "memref.global \"private\" @global : {buffer} = uninitialized
func.func private @fill(%x: {buffer}, %seed: i32) -> i32 {{
  {fill}
}}
func.func private @hash(%x: {buffer}, %seed: i32) -> i32 {{
  {hash}
}}
func.func private @refill(%a: {buffer}, %b: {buffer}, %c: {buffer}) attributes {{no_inline}} {{
  {fill_all}
  return
}}
func.func private @digest(%a: {buffer}, %b: {buffer}, %c: {buffer}) attributes {{no_inline}} {{
  {hash_all}
  vector.print %s4 : i32
  call @refill(%a, %b, %c) : ({buffer}, {buffer}, {buffer}) -> ()
  return
}}
func.func private @exchange(%x: {buffer}, %i: index, %j: index, %new: {element}) -> {element} {{
  %old = memref.load %x[%i, %j] : {buffer}
  %difference = arith.{subtract} %new, %old : {element}
  memref.store %difference, %x[%i, %j] : {buffer}
  return %old : {element}
}}"
    )
}
