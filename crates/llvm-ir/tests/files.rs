//! Runs the `.mlir` files beside this one.

use terrace_testing::{Context, Translate, Translation};

fn main() -> std::process::ExitCode {
    let others = terrace_testing::trials![threads_do_not_change_the_text];
    terrace_testing::run_with(translate(), others)
}

fn translate() -> Translate {
    let context = Context::new().with_dialect(&terrace_builtin::DIALECT).with_dialect(&terrace_llvm::DIALECT);
    Translate::new(
        context,
        &[Translation { name: "mlir-to-llvmir", doc: "", export: terrace_llvm_ir::export }],
    )
}

/// Each function adds a struct, a declaration and a metadata node to what the module shares.
fn threads_do_not_change_the_text() {
    let function = |n: usize| {
        format!(
            "llvm.func @f{n}(%p: !llvm.ptr, %s: !llvm.struct<\"s{n}\", (i8)>) {{
               %0 = llvm.load %p {{access_groups = [#llvm.access_group<id = distinct[{n}]<>>]}} : !llvm.ptr -> i{n}
               %1 = llvm.intr.ctpop(%0) : (i{n}) -> i{n}
               llvm.return
             }}\n"
        )
    };
    let input: String = (1..=3000).map(function).collect();
    let parallel = translate().capture(["--mlir-to-llvmir"], &input);
    let serial = translate().capture(["--mlir-to-llvmir", "--mlir-disable-threading"], &input);
    assert!(parallel.succeeded, "{}", parallel.messages);
    assert!(parallel.output.ends_with(b"!2999 = distinct !{}\n"));
    assert!(parallel.output == serial.output);
}
