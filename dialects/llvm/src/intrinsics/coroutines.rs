//! Coroutines, which LLVM splits at their suspension points.

use terrace_api::prelude::*;

use crate::constraints::*;
use crate::*;

ops! { dialect "llvm" as COROUTINE_INTRINSICS;
    /// Identifies the coroutine that this function is.
    CoroIdOp = "intr.coro.id" {
        operands(align: I32, promise: POINTER, address: POINTER, parts: POINTER) results(result: LLVM_TYPE)
        format(align "," promise "," address "," parts attr_dict ":" functional_type(operands, results))
    }
    /// A step in the life of a coroutine's frame.
    CoroFrameIntrinsic {
        operands(id: TOKEN, memory: POINTER) results(result: LLVM_TYPE)
        format(id "," memory attr_dict ":" functional_type(operands, results))
    }
    /// Sets up the frame in some memory, and gives the handle.
    CoroBeginOp = "intr.coro.begin" { family(CoroFrameIntrinsic) }
    /// The memory to free for a handle, or null.
    CoroFreeOp = "intr.coro.free" { family(CoroFrameIntrinsic) }
    /// A measure of a coroutine's frame.
    CoroMeasureIntrinsic { results(result: LLVM_TYPE) format(attr_dict ":" type(result)) }
    /// The size of the frame.
    CoroSizeOp = "intr.coro.size" { family(CoroMeasureIntrinsic) }
    /// The alignment of the frame.
    CoroAlignOp = "intr.coro.align" { family(CoroMeasureIntrinsic) }
    /// Readies a coroutine to be resumed.
    CoroSaveOp = "intr.coro.save" {
        operands(handle: POINTER) results(result: LLVM_TYPE)
        format(handle attr_dict ":" functional_type(operands, results))
    }
    /// Suspends the coroutine, and gives how it goes on.
    CoroSuspendOp = "intr.coro.suspend" {
        operands(save: exactly(LLVMTokenType::new()), is_final: exactly(Type::I1)) results(result: LLVM_TYPE)
        format(save "," is_final attr_dict ":" type(result))
    }
    /// Marks where control returns to whoever started or resumed the coroutine.
    CoroEndOp = "intr.coro.end" {
        operands(handle: POINTER, unwind: I1, values: TOKEN) results(result: LLVM_TYPE)
        format(handle "," unwind "," values attr_dict ":" functional_type(operands, results))
    }
    /// Resumes a coroutine.
    CoroResumeOp = "intr.coro.resume" { operands(handle: POINTER) format(handle attr_dict ":" type(handle)) }
    /// The promise of a handle, or the handle of a promise.
    CoroPromiseOp = "intr.coro.promise" {
        operands(handle: POINTER, align: I32, from_promise: I1) results(result: POINTER)
        format(handle "," align "," from_promise attr_dict ":" functional_type(operands, results))
    }
}
