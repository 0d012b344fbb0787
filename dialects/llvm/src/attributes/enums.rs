use terrace_api::prelude::*;

enums! { dialect "llvm";
    /// How two integers or pointers are compared.
    ICmpPredicate { storage(i64) cases(eq, ne, slt, sle, sgt, sge, ult, ule, ugt, uge) }
    /// How two floats are compared.
    FCmpPredicate {
        storage(i64)
        cases("_false" as False, oeq, ogt, oge, olt, ole, one, ord, ueq, ugt, uge, ult, ule, une, uno, "_true" as True)
    }
    /// The kinds of wrapping that make a result poison.
    IntegerOverflowFlags = "overflow" { separator(", ") flags(none = 0, nsw, nuw) }
    /// Liberties that a float op may take.
    FastmathFlags = "fastmath" {
        separator(", ")
        flags(
            none = 0, nnan, ninf, nsz, arcp, contract, afn, reassoc,
            fast = nnan | ninf | nsz | arcp | contract | afn | reassoc
        )
    }
    /// What an address computation promises about its offsets.
    GEPNoWrapFlags { flags(none = 0, inbounds_flag, nusw, nuw, inbounds = inbounds_flag | nusw) }
    /// How an atomic op orders the accesses around it.
    AtomicOrdering { storage(i64) cases(not_atomic, unordered, monotonic, acquire = 4, release, acq_rel, seq_cst) }
    /// How an atomic update combines its operand with the value in memory.
    AtomicBinOp {
        storage(i64)
        cases(
            xchg, add, sub, "_and" as And, nand, "_or" as Or, "_xor" as Xor, max, min, umax, umin, fadd, fsub, fmax,
            fmin, uinc_wrap, udec_wrap, usub_cond, usub_sat, fmaximum, fminimum
        )
    }
    /// How the linker treats a symbol.
    Linkage = "linkage" {
        storage(i64)
        cases(
            external, available_externally, linkonce, linkonce_odr, weak, weak_odr, appending, internal, private,
            extern_weak, common
        )
    }
    /// Whether other shared objects see a symbol.
    LinkVisibility { storage(i64) cases("" as Default, hidden, protected) }
    /// Where the address of a symbol does not matter.
    UnnamedAddr { storage(i64) cases("" as None, "local_unnamed_addr" as Local, "unnamed_addr" as Global) }
    /// Which of several sections of one name the linker keeps.
    Comdat = "comdat" { storage(i64) format(value) cases(any, exactmatch, largest, nodeduplicate, samesize) }
    /// A calling convention.
    CConv = "cconv" {
        storage(i64)
        cases(
            "ccc" as C, "fastcc" as Fast = 8, "coldcc" as Cold, cc_10, cc_11, anyregcc = 13, preserve_mostcc,
            preserve_allcc, swiftcc, cxx_fast_tlscc, tailcc, cfguard_checkcc, swifttailcc, x86_stdcallcc = 64,
            x86_fastcallcc, arm_apcscc, arm_aapcscc, arm_aapcs_vfpcc, msp430_intrcc, x86_thiscallcc, ptx_kernelcc,
            ptx_devicecc, spir_funccc = 75, spir_kernelcc, intel_ocl_bicc, x86_64_sysvcc, win64cc, x86_vectorcallcc,
            hhvmcc, hhvm_ccc, x86_intrcc, avr_intrcc, avr_builtincc = 86, amdgpu_vscc, amdgpu_gscc, amdgpu_cscc = 90,
            amdgpu_kernelcc, x86_regcallcc, amdgpu_hscc, msp430_builtincc, amdgpu_lscc, amdgpu_escc,
            aarch64_vectorcallcc, aarch64_sve_vectorcallcc, wasm_emscripten_invokecc, amdgpu_gfxcc, m68k_intrcc
        )
    }
    /// Whether a call may, must or must not reuse its caller's frame.
    TailCallKind = "tailcallkind" { storage(i64) cases(none, tail, musttail, notail) }
    /// The syntax of inline assembly.
    AsmDialect { storage(i64) cases(att, intel) }
    /// How some memory is accessed.
    ModRefInfo { storage(i64) cases(none, read, write, readwrite) }
    /// Which functions keep a frame pointer.
    FramePointerKind = "framePointerKind" { storage(i64) cases(none, "non-leaf", all, reserved, "non-leaf-no-reserve") }
    /// Which unwind tables a function gets.
    UWTableKind = "uwtableKind" { storage(i64) cases(none, sync, "async") }
    /// How a constrained float op rounds.
    RoundingMode { storage(i64) cases(towardzero, tonearest, upward, downward, tonearestaway, dynamic = 7) }
    /// How faithfully a constrained float op raises exceptions.
    FPExceptionBehavior { storage(i64) cases(ignore, maytrap, strict) }
    /// How the linker merges module flags of one name.
    ModFlagBehavior { storage(i64) cases(error = 1, warning, require, "override", append, append_unique, max, min) }
    /// How a profile was gathered.
    ProfileSummaryFormatKind { storage(i64) cases(SampleProfile, InstrProf, CSInstrProf) }
}
