//! Compiles small programs, calls them, and checks what they return.
#![allow(unsafe_code)]

mod vectors;

use std::ffi::{c_char, c_int, c_void};

use terrace_api::prelude::*;

unsafe extern "C" {
    fn malloc(size: usize) -> *mut c_void;
    fn free(block: *mut c_void);
    fn snprintf(buffer: *mut c_char, size: usize, format: *const c_char, ...) -> c_int;
}

fn resolve(name: &str) -> Option<usize> {
    let address = match name {
        "malloc" => malloc as *const (),
        "free" => free as _,
        "snprintf" => snprintf as _,
        _ => return None,
    };
    Some(address.expose_provenance())
}

fn compile(text: &str, opt_level: u8) -> Result<terrace_cranelift::Compiled> {
    let context = Context::new().with_dialect(&terrace_builtin::DIALECT).with_dialect(&terrace_llvm::DIALECT);
    let ir = parse(&context, &Source::from_text("test.mlir", text), &ParseOptions::default())?;
    ir.root().verify(&ir)?;
    terrace_cranelift::compile(&ir, ir.root(), opt_level, &resolve)
}

/// Checks `body`, which computes `%r` from `%x`, on pairs of an argument and a result.
fn check(symbols: &str, body: &str, cases: &[(i64, i64)]) {
    let text = format!("{symbols}\nllvm.func @f(%x: i64) -> i64 {{\n{body}\nllvm.return %r : i64\n}}");
    for opt_level in [0, 2] {
        let code = compile(&text, opt_level).unwrap_or_else(|error| panic!("{}", error.message()));
        for &initializer in code.initializers() {
            let start = std::ptr::with_exposed_provenance::<()>(initializer);
            // SAFETY: an initializer has this signature.
            unsafe { std::mem::transmute::<*const (), extern "C" fn()>(start)() }
        }
        let start = std::ptr::with_exposed_provenance::<()>(code.address("f").unwrap());
        // SAFETY: `f` has this signature, and `code` outlives the calls.
        let function = unsafe { std::mem::transmute::<*const (), extern "C" fn(i64) -> i64>(start) };
        for &(argument, result) in cases {
            assert_eq!(function(argument), result, "for {argument} at -O{opt_level}");
        }
    }
}

#[test]
fn odd_widths_wrap_and_keep_their_sign() {
    let body = "%a = llvm.trunc %x : i64 to i5
        %c = llvm.mlir.constant(3 : i5) : i5
        %s = llvm.add %a, %c : i5
        %q = llvm.sdiv %s, %c : i5
        %r = llvm.sext %q : i5 to i64";
    check("", body, &[(3, 2), (14, -5), (-9, -2)]);
}

#[test]
fn a_loop_keeps_the_used_ones_among_the_values_that_it_carries() {
    let body = "%zero = llvm.mlir.constant(0 : i64) : i64
        %one = llvm.mlir.constant(1 : i64) : i64
        llvm.br ^head(%x, %x, %zero, %x, %one : i64, i64, i64, i64, i64)
      ^head(%unused: i64, %left: i64, %a: i64, %spare: i64, %b: i64):
        %sum = llvm.add %a, %b : i64
        llvm.br ^rest(%sum, %unused : i64, i64)
      ^rest(%c: i64, %passed: i64):
        %fewer = llvm.sub %left, %one : i64
        %goes_on = llvm.icmp \"sgt\" %fewer, %zero : i64
        llvm.cond_br %goes_on, ^head(%spare, %fewer, %b, %passed, %c : i64, i64, i64, i64, i64), ^end(%c, %b : i64, i64)
      ^end(%next: i64, %r: i64):";
    check("", body, &[(1, 1), (10, 55)]);
}

#[test]
fn wide_integers_divide() {
    let body = "%a = llvm.sext %x : i64 to i128
        %s = llvm.mul %a, %a : i128
        %q = llvm.sdiv %s, %a : i128
        %r = llvm.trunc %q : i128 to i64";
    check("", body, &[(i64::MAX, i64::MAX), (-7, -7)]);
}

#[test]
fn sums_saturate() {
    let body = "%r = llvm.intr.sadd.sat(%x, %x) : (i64, i64) -> i64";
    check("", body, &[(4, 8), (i64::MAX - 1, i64::MAX), (i64::MIN + 1, i64::MIN)]);
}

#[test]
fn halves_round() {
    let body = "%h = llvm.sitofp %x : i64 to f16
        %s = llvm.fadd %h, %h : f16
        %r = llvm.fptosi %s : f16 to i64";
    check("", body, &[(3, 6), (2049, 4096), (-2051, -4104)]);
}

#[test]
fn boolean_vectors_are_packed_in_memory() {
    let body = "%one = llvm.mlir.constant(1 : i64) : i64
        %p = llvm.alloca %one x i16 : (i64) -> !llvm.ptr
        %a = llvm.trunc %x : i64 to i16
        %v = llvm.bitcast %a : i16 to vector<16xi1>
        %w = llvm.shufflevector %v, %v [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 0] : vector<16xi1>
        llvm.store %w, %p : vector<16xi1>, !llvm.ptr
        %b = llvm.load %p : !llvm.ptr -> i16
        %r = llvm.zext %b : i16 to i64";
    check("", body, &[(0x1235, 0x891a), (2, 1)]);
}

#[test]
fn globals_point_to_each_other_and_large_results_return() {
    let symbols =
        "llvm.mlir.global internal @table(dense<[10, 20, 30]> : tensor<3xi64>) : !llvm.array<3 x i64>
        llvm.mlir.global internal @link() : !llvm.ptr {
          %p = llvm.mlir.addressof @table : !llvm.ptr
          llvm.return %p : !llvm.ptr
        }
        llvm.func @read(%i: i64) -> !llvm.array<3 x i64> {
          %l = llvm.mlir.addressof @link : !llvm.ptr
          %p = llvm.load %l : !llvm.ptr -> !llvm.ptr
          %a = llvm.load %p : !llvm.ptr -> !llvm.array<3 x i64>
          %e = llvm.getelementptr %p[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i64
          %v = llvm.load %e : !llvm.ptr -> i64
          %b = llvm.insertvalue %v, %a[2] : !llvm.array<3 x i64>
          llvm.return %b : !llvm.array<3 x i64>
        }";
    let body = "%a = llvm.call @read(%x) : (i64) -> !llvm.array<3 x i64>
        %r = llvm.extractvalue %a[2] : !llvm.array<3 x i64>";
    check(symbols, body, &[(0, 10), (1, 20)]);
}

#[test]
fn variadic_calls_pass_floats_into_dynamic_allocations() {
    let symbols = r#"llvm.mlir.global internal constant @format("%.1f\00")
        llvm.func @snprintf(!llvm.ptr, i64, !llvm.ptr, ...) -> i32"#;
    let body = "%saved = llvm.intr.stacksave : !llvm.ptr
        %p = llvm.alloca %x x i8 : (i64) -> !llvm.ptr
        %f = llvm.mlir.addressof @format : !llvm.ptr
        %d = llvm.sitofp %x : i64 to f64
        %n = llvm.call @snprintf(%p, %x, %f, %d) vararg(!llvm.func<i32 (ptr, i64, ptr, ...)>)
            : (!llvm.ptr, i64, !llvm.ptr, f64) -> i32
        %c = llvm.load %p : !llvm.ptr -> i8
        llvm.intr.stackrestore %saved : !llvm.ptr
        %r = llvm.zext %c : i8 to i64";
    check(symbols, body, &[(70, b'7'.into()), (300, b'3'.into())]);
}

#[test]
fn switches_pass_arguments() {
    let body = "%a = llvm.mlir.constant(7 : i64) : i64
        llvm.switch %x : i64, ^end(%x : i64) [-1: ^end(%a : i64), 2: ^end(%a : i64)]
        ^end(%r: i64):";
    check("", body, &[(-1, 7), (2, 7), (3, 3)]);
}

#[test]
fn what_cannot_be_compiled_is_an_error() {
    for (text, cause) in [
        ("llvm.func @g()\nllvm.func @f() { llvm.call @g() : () -> ()\nllvm.return }", "the symbol 'g'"),
        ("llvm.func @f(%x: f80) { llvm.return }", "--backend=llvm"),
    ] {
        let error = compile(text, 0).err().expect("it must fail");
        assert!(error.message().contains(cause), "{}", error.message());
    }
}

#[test]
fn wide_integers_have_a_maximum() {
    let body = "%a = llvm.sext %x : i64 to i128
        %c = llvm.mlir.constant(5 : i128) : i128
        %m = llvm.intr.smax(%a, %c) : (i128, i128) -> i128
        %r = llvm.trunc %m : i128 to i64";
    check("", body, &[(-7, 5), (9, 9)]);
}

#[test]
fn globals_read_resources() {
    let symbols = r#"llvm.mlir.global internal @w(dense_resource<w> : tensor<2xi8>) : !llvm.array<2 x i8>
        {-# dialect_resources: { builtin: { w: "0x010000000709" } } #-}"#;
    let body = "%p = llvm.mlir.addressof @w : !llvm.ptr
        %e = llvm.getelementptr %p[%x] : (!llvm.ptr, i64) -> !llvm.ptr, i8
        %v = llvm.load %e : !llvm.ptr -> i8
        %r = llvm.zext %v : i8 to i64";
    check(symbols, body, &[(0, 7), (1, 9)]);
}

#[test]
fn small_functions_and_far_addresses_work_in_loops() {
    let symbols = "llvm.mlir.global internal constant @table(dense<[1, 20, 300, 4000]> : tensor<4xi64>) : !llvm.array<4 x i64>
        llvm.func @twice(%x: i64) -> i64 {
          %sum = llvm.add %x, %x : i64
          llvm.return %sum : i64
        }";
    // The address is that of element `3 - i`, by way of a distance that no displacement holds.
    let body = "%table = llvm.mlir.addressof @table : !llvm.ptr
        %zero = llvm.mlir.constant(0 : i64) : i64
        %one = llvm.mlir.constant(1 : i64) : i64
        %far = llvm.mlir.constant(1099511627779 : i64) : i64
        %back = llvm.mlir.constant(-1099511627776 : i64) : i64
        llvm.br ^loop(%zero, %zero : i64, i64)
      ^loop(%i: i64, %total: i64):
        %position = llvm.sub %far, %i : i64
        %beyond = llvm.getelementptr %table[%position] : (!llvm.ptr, i64) -> !llvm.ptr, i64
        %address = llvm.getelementptr %beyond[%back] : (!llvm.ptr, i64) -> !llvm.ptr, i64
        %element = llvm.load %address : !llvm.ptr -> i64
        %double = llvm.call @twice(%element) : (i64) -> i64
        %r = llvm.add %total, %double : i64
        %next = llvm.add %i, %one : i64
        %goes_on = llvm.icmp \"slt\" %next, %x : i64
        llvm.cond_br %goes_on, ^loop(%next, %r : i64, i64), ^done
      ^done:";
    check(symbols, body, &[(1, 8000), (4, 8642)]);
}
