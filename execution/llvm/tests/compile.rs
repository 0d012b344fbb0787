//! Compiles and runs small modules. Without LLVM, each test checks the advice to install it instead.
#![allow(unsafe_code, reason = "runs generated code")]

use terrace_api::prelude::*;
use terrace_llvm_jit::{Compiled, compile, is_available};

extern "C" fn triple(number: i64) -> i64 {
    3 * number
}

fn compiled(text: &str, level: u8) -> Option<Result<Compiled>> {
    let context = Context::new().with_dialect(&terrace_builtin::DIALECT).with_dialect(&terrace_llvm::DIALECT);
    let ir = parse(&context, &Source::from_text("test.mlir", text), &ParseOptions::default()).unwrap();
    let result =
        compile(&ir, ir.root(), level, &|name| (name == "triple").then_some(triple as *const () as usize));
    if !is_available() {
        assert!(result.err().unwrap().message().contains("libllvm22"));
        return None;
    }
    Some(result)
}

fn call(code: &Compiled, function: &str, argument: i64) -> i64 {
    // SAFETY: every function that the tests call takes and returns an i64.
    unsafe {
        std::mem::transmute::<usize, extern "C" fn(i64) -> i64>(code.address(function).unwrap())(argument)
    }
}

#[test]
fn every_level_calls_out_and_reads_globals() {
    let text = "llvm.mlir.global internal @bias(5 : i64) : i64
        llvm.func @triple(i64) -> i64
        llvm.func @never_called()
        llvm.func @f(%x: i64) -> i64 {
          %p = llvm.mlir.addressof @bias : !llvm.ptr
          %bias = llvm.load %p : !llvm.ptr -> i64
          %y = llvm.call @triple(%x) : (i64) -> i64
          %sum = llvm.add %y, %bias : i64
          llvm.return %sum : i64
        }";
    for code in (0..=3).filter_map(|level| compiled(text, level)).map(Result::unwrap) {
        assert_eq!(call(&code, "f", 4), 17);
        assert_eq!(code.address("g"), None);
    }
}

#[test]
fn a_missing_symbol_is_named() {
    let text = "llvm.func @absent()
        llvm.func @f() {
          llvm.call @absent() : () -> ()
          llvm.return
        }";
    if let Some(result) = compiled(text, 2) {
        assert!(result.err().unwrap().message().contains("nothing defines `absent`"));
    }
}

#[test]
fn constructors_are_left_to_the_caller() {
    let text = "llvm.mlir.global internal @count(0 : i64) : i64
        llvm.mlir.global_ctors ctors = [@start], priorities = [0 : i32], data = [#llvm.zero]
        llvm.func internal @start() {
          %p = llvm.mlir.addressof @count : !llvm.ptr
          %one = llvm.mlir.constant(1 : i64) : i64
          llvm.store %one, %p : i64, !llvm.ptr
          llvm.return
        }
        llvm.func @f(%x: i64) -> i64 {
          %p = llvm.mlir.addressof @count : !llvm.ptr
          %count = llvm.load %p : !llvm.ptr -> i64
          llvm.return %count : i64
        }";
    if let Some(code) = compiled(text, 3).map(Result::unwrap) {
        assert_eq!(call(&code, "f", 0), 0);
        assert!(code.address("start").is_some());
    }
}

#[test]
fn an_empty_module_has_no_functions() {
    if let Some(code) = compiled("module {}", 0) {
        assert_eq!(code.unwrap().address("f"), None);
    }
}

#[test]
fn a_common_global_is_zero_and_a_thread_local_one_is_refused() {
    let text = |kind| {
        format!(
            "llvm.mlir.global {kind} @cell(0 : i64) : i64
             llvm.func @f(%x: i64) -> i64 {{
               %p = llvm.mlir.addressof @cell : !llvm.ptr
               %value = llvm.load %p : !llvm.ptr -> i64
               llvm.return %value : i64
             }}"
        )
    };
    if let Some(code) = compiled(&text("common"), 2) {
        assert_eq!(call(&code.unwrap(), "f", 1), 0);
        let refused = compiled(&text("external thread_local"), 2).unwrap();
        assert!(refused.err().unwrap().message().contains("thread-local"));
    }
}

#[test]
fn a_trap_calls_abort() {
    let text = "llvm.func @abort()
        llvm.func @f() {
          llvm.intr.trap
          llvm.return
        }";
    if let Some(result) = compiled(text, 2) {
        assert!(result.err().unwrap().message().contains("nothing defines `abort`"));
    }
}
