//! Programs and back ends that fail.

use std::path::Path;

use terrace::execution::Backend;

use super::{backends, first_error, run};
use crate::command::{feed, terrace, text};

pub const WILD_STORE: &str = "func.func @main(%i: index) -> index {
  %m = memref.get_global @cell : memref<1xindex>
  vector.print str \"before\\n\"
  memref.store %i, %m[%i] : memref<1xindex>
  return %i : index
}
memref.global @cell : memref<1xindex> = dense<0>";

pub const ENDLESS_RECURSION: &str = "func.func @main(%i: index) -> index {
  %deeper = call @main(%i) : (index) -> index
  vector.print %deeper : index
  return %i : index
}";

#[test]
fn a_crash_is_an_error_that_follows_earlier_output() {
    for backend in backends() {
        for (program, printed) in [(WILD_STORE, "before\n"), (ENDLESS_RECURSION, "")] {
            let flags = format!("{backend} -O0 --input={}", 1u64 << 58);
            let (status, output, messages) = run(Path::new("."), &flags, program);
            assert_eq!((status, &*output), (1, printed));
            assert!(
                messages.starts_with("<stdin>:1:1: error: 'main' crashed: it made an invalid"),
                "{messages}"
            );
            assert!(messages.contains("'--checked'"), "{messages}");
        }
    }
}

#[test]
fn says_what_to_install_without_llvm() {
    let mut command = terrace(&["run", "--backend=llvm"]);
    let output = feed(command.env("TERRACE_LIBLLVM", "/no/such/library"), "func.func @main() { return }");
    assert_eq!(output.status.code(), Some(1));
    assert!(text(&output.stderr).contains("install the package libllvm22"));
}

#[test]
fn blames_the_op_that_llvm_cannot_compile() {
    let ops = [
        r#"llvm.call_intrinsic "llvm.nvvm.membar.gl"() : () -> ()"#,
        r#"llvm.inline_asm has_side_effects "no_such_instruction", "" : () -> ()"#,
    ];
    for op in ops.into_iter().filter(|_| Backend::Llvm.is_available()) {
        let program = format!("llvm.func @main() {{\n  {op}\n  llvm.return\n}}");
        let error = first_error(Path::new("."), "--backend=llvm", &program);
        assert!(
            error.starts_with("<stdin>:2:3: error: ") && error.contains("LLVM cannot compile"),
            "{error}"
        );
    }
}
