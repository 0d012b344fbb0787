//! Bytecode: every version reads, what is written reads back, and damage is an error.

use std::sync::Arc;

use terrace::prelude::*;

const SAMPLE: &[u8] = include_bytes!("../inputs/versions/sample.mlir");
const UNREGISTERED: &str = "--allow-unregistered-dialect";

fn opt(flags: &[&str], input: impl AsRef<[u8]>) -> Vec<u8> {
    let run = terrace::opt().capture([&[UNREGISTERED], flags].concat(), input);
    assert!(run.succeeded, "{}", run.messages);
    run.output
}

fn full_text(input: impl AsRef<[u8]>, flags: &[&str]) -> String {
    let flags = [&["--mlir-print-op-generic", "--mlir-print-debuginfo"], flags].concat();
    String::from_utf8(opt(&flags, input)).unwrap()
}

fn refusal(flags: &[&str], input: impl AsRef<[u8]>) -> String {
    let run = terrace::opt().capture(flags, input);
    assert!(!run.succeeded);
    run.messages
}

fn version(number: u32) -> Vec<u8> {
    std::fs::read(format!("tests/inputs/versions/{number}.mlirbc")).unwrap()
}

fn replaced(bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let start = bytes.windows(old.len()).position(|window| window == old).unwrap();
    [&bytes[..start], new, &bytes[start + old.len()..]].concat()
}

#[test]
fn every_version_reads_as_the_text_does() {
    for number in 0..=6 {
        // The order of uses is stored from version 3 on.
        let flags: &[_] = if number >= 3 { &["--mlir-print-value-users"] } else { &[] };
        assert_eq!(full_text(version(number), flags), full_text(SAMPLE, flags), "version {number}");
    }
}

#[test]
fn what_is_written_reads_back_with_its_order_of_uses() {
    let (written, flags) = (opt(&["--emit-bytecode"], SAMPLE), ["--mlir-print-value-users"]);
    assert_eq!(full_text(&written, &flags), full_text(SAMPLE, &flags));
    assert_eq!(opt(&["--emit-bytecode"], &written), written);
}

#[test]
fn a_distinct_attribute_is_one_across_the_texts_that_mention_it() {
    let scope = |id| format!("#llvm.alias_scope<id = distinct[{id}]<>, domain = <id = distinct[0]<>>>");
    let text = format!("module attributes {{demo.all = [distinct[0]<>, {}, {}]}} {{}}", scope(1), scope(2));
    assert_eq!(full_text(opt(&["--emit-bytecode"], &text), &[]), full_text(&text, &[]));
}

#[test]
fn any_name_or_string_of_a_resource_prints_so_that_it_reads_back() {
    let written = opt(&["--emit-bytecode"], r#"{-# external_resources: { tool: { key: "1x00" } } #-}"#);
    let text = opt(&[], replaced(&replaced(&written, b"tool", b"t\xFF l"), b"1x00", b"0x00"));
    assert!(String::from_utf8_lossy(&text).contains("\"t\\FF l\": {\n      key: \"\\30x00\""));
    assert_eq!(opt(&[], &text), text);
}

#[test]
fn a_null_in_an_unknown_attribute_and_a_dwarf_code_without_a_name_read_back() {
    let text = "module attributes {demo.null = #demo.text<\"a\0b\">, demo.steps = #llvm.di_expression<[4032(7)]>} {}";
    assert_eq!(full_text(opt(&["--emit-bytecode"], text), &[]), full_text(text, &[]));
}

#[test]
fn threads_do_not_change_the_file() {
    let body = "%y = arith.addi %x, %x : i32\n%z = arith.muli %y, %x : i32\nreturn %z : i32";
    let text: String =
        (0..4000).map(|n| format!("func.func @f{n}(%x: i32) -> i32 {{\n{body}\n}}\n")).collect();
    let written = opt(&["--emit-bytecode"], &text);
    assert!(written == opt(&["--emit-bytecode", "--mlir-disable-threading"], &text));
    assert!(full_text(written, &[]) == full_text(text, &[]));
}

#[test]
fn a_blob_stays_in_its_file_and_can_be_left_out() {
    let source = Source::from_bytes("sample.mlirbc", opt(&["--emit-bytecode"], SAMPLE)).unwrap();
    let ir =
        terrace::parse_source(&terrace::context().with_unregistered(true), &Arc::clone(&source)).unwrap();
    let blob = &ir.resources().blobs[&Name::new("weights")];
    assert!(source.bytes().as_ptr_range().contains(&blob.bytes().as_ptr()));
    assert_eq!((blob.bytes().as_ptr().addr() - source.bytes().as_ptr().addr()) % 16, 0);

    let text = full_text(opt(&["--emit-bytecode", "--elide-resource-data-from-bytecode"], SAMPLE), &[]);
    assert!(text.contains("dense_resource<weights>") && !text.contains("weights: "));
}

#[test]
fn what_only_the_producer_can_read_is_refused_with_its_name() {
    let newer = replaced(&version(6), b"R\x0D", b"R\x0F");
    assert!(refusal(&[], newer).contains("version 7 of MLIR's bytecode, written by 'MLIR22"));
    for (known, unknown, what) in
        [("llvm", "lllm", "an attribute of 'lllm'"), ("arith", "arity", "the properties of 'arity.addi'")]
    {
        let file =
            replaced(&version(6), format!("\0{known}\0").as_bytes(), format!("\0{unknown}\0").as_bytes());
        let message = refusal(&[UNREGISTERED], file);
        assert!(message.contains("'MLIR22") && message.contains(what), "{message}");
    }
}

#[test]
fn an_invalid_op_is_reported_at_its_original_place() {
    let message = refusal(&[UNREGISTERED], replaced(&version(6), b"\0addi\0", b"\0andi\0"));
    assert!(message.contains("error:"), "{message}");
    let written = opt(&["--emit-bytecode"], "%x = arith.constant 1 : i32\n%y = arith.andi %x, %x : i32");
    let message = refusal(&[], replaced(&written, b"\0andi\0", b"\0addf\0"));
    assert!(
        message.starts_with("<stdin>:2:6: error: arith.addf") && message.lines().count() == 1,
        "{message}"
    );
}

#[test]
fn damage_is_an_error_and_never_a_panic() {
    let (tool, mut random) = (terrace::opt(), fastrand::Rng::with_seed(9));
    for file in [version(0), version(6), opt(&["--emit-bytecode"], SAMPLE)] {
        for at in 4..file.len() {
            let mut flipped = file.clone();
            flipped[at] ^= 1 << random.u8(..8);
            for damaged in [&flipped[..], &file[..at]] {
                let run = tool.capture([UNREGISTERED], damaged);
                assert!(run.succeeded || run.messages.contains("error: "), "at byte {at}");
            }
        }
    }
}
