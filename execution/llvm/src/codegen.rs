//! From the text of LLVM IR to an optimised object file for the host.

use std::ffi::c_int;
use std::ptr::null_mut;

use terrace_api::prelude::FxHashSet;

use crate::api::{Api, Owned, Ref, c_string, on_diagnostic, text};

const EXTERNAL: c_int = 0;
const AVAILABLE_EXTERNALLY: c_int = 1;
const WEAK: c_int = 5;
const INTERNAL: c_int = 8;
const PRIVATE: c_int = 9;
const EXTERNAL_WEAK: c_int = 12;
const COMMON: c_int = 14;
const RETURN_STATUS: c_int = 2;
const POSITION_INDEPENDENT: c_int = 2;
const DEFAULT_CODE_MODEL: c_int = 0;
const OBJECT_FILE: c_int = 1;

/// Where an object file is going.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Into this process, whose caller runs the global constructors and destructors.
    Jit,
    /// To the system's linker.
    File,
}

pub struct Object {
    pub bytes: Vec<u8>,
    /// The functions that it exports.
    pub functions: Vec<String>,
    /// The symbols that may stay undefined.
    pub weak_imports: FxHashSet<String>,
}

pub fn generate(api: &Api, source: &[u8], level: u8, purpose: Purpose) -> Result<Object, String> {
    // SAFETY: every reference comes from LLVM and is used while its owner lives. The context owns the
    // module, and the parser takes over its buffer.
    unsafe {
        let triple = c_string(&api.take_message((api.GetDefaultTargetTriple)()))?;
        let machine = host_machine(api, &triple, level)?;
        let target_data = Owned::new((api.CreateTargetDataLayout)(machine.0), api.DisposeTargetData);
        let layout = api.take_message((api.CopyStringRepOfTargetData)(target_data.0));

        // The parser fills in missing alignments, so it needs the layout already.
        let source = [format!("target datalayout = \"{layout}\" ").as_bytes(), source].concat();
        let context = Owned::new((api.ContextCreate)(), api.ContextDispose);
        (api.ContextSetDiagnosticHandler)(context.0, on_diagnostic, null_mut());
        let mut module = null_mut();
        api.attempt(|message| {
            (api.ParseIRInContext)(context.0, api.buffer(&source), &raw mut module, message)
        })?;
        (api.SetTarget)(module, triple.as_ptr());
        (api.SetDataLayout)(module, c_string(&layout)?.as_ptr());
        api.attempt(|message| (api.VerifyModule)(module, RETURN_STATUS, message))?;
        if purpose == Purpose::Jit {
            export_startup_functions(api, module);
            place_common_globals(api, module);
            abort_on_traps(api, module);
        }

        let options = Owned::new((api.CreatePassBuilderOptions)(), api.DisposePassBuilderOptions);
        let matrices = if source.windows(13).any(|word| word == b"@llvm.matrix.") {
            "function(lower-matrix-intrinsics),"
        } else {
            ""
        };
        let pipeline = c_string(&format!("{matrices}default<O{level}>"))?;
        api.check((api.RunPasses)(module, pipeline.as_ptr(), machine.0, options.0))?;

        let name = |value| text((api.GetValueName2)(value, &mut 0));
        let functions = || list((api.GetFirstFunction)(module), api.GetNextFunction);
        let weak_imports = (functions().chain(list((api.GetFirstGlobal)(module), api.GetNextGlobal)))
            .filter(|&value| (api.GetLinkage)(value) == EXTERNAL_WEAK)
            .map(name)
            .collect();
        let functions = functions()
            .filter(|&function| (api.IsDeclaration)(function) == 0)
            .filter(|&function| {
                !matches!((api.GetLinkage)(function), AVAILABLE_EXTERNALLY | INTERNAL | PRIVATE)
            })
            .map(name)
            .collect();

        let mut buffer = null_mut();
        api.attempt(|message| {
            (api.TargetMachineEmitToMemoryBuffer)(machine.0, module, OBJECT_FILE, message, &raw mut buffer)
        })?;
        let buffer = Owned::new(buffer, api.DisposeMemoryBuffer);
        let bytes = std::slice::from_raw_parts((api.GetBufferStart)(buffer.0), (api.GetBufferSize)(buffer.0));
        Ok(Object { bytes: bytes.to_vec(), functions, weak_imports })
    }
}

fn host_machine(api: &Api, triple: &std::ffi::CStr, level: u8) -> Result<Owned, String> {
    // SAFETY: LLVM copies the strings, and the machine is ours to dispose of.
    unsafe {
        let mut target = null_mut();
        api.attempt(|message| (api.GetTargetFromTriple)(triple.as_ptr(), &raw mut target, message))?;
        let processor = c_string(&api.take_message((api.GetHostCPUName)()))?;
        let mut features = api.take_message((api.GetHostCPUFeatures)());
        // The instructions of these for rounding to bf16 flush subnormal numbers to zero.
        for flushing in ["avx512bf16", "avxneconvert"] {
            features = features.replace(&format!("+{flushing}"), &format!("-{flushing}"));
        }
        // LLVM thinks too well of x86's gathers, and puts them in the place of faster scalar loads.
        if features.contains("+avx2") {
            features += ",+prefer-no-gather,+prefer-no-scatter";
        }
        // On Intel's processors LLVM would otherwise leave half of each AVX-512 register unused.
        if features.contains("+avx512f") {
            features += ",-prefer-256-bit";
        }
        let features = c_string(&features)?;
        let machine = (api.CreateTargetMachine)(
            target,
            triple.as_ptr(),
            processor.as_ptr(),
            features.as_ptr(),
            level.into(),
            POSITION_INDEPENDENT,
            DEFAULT_CODE_MODEL,
        );
        Ok(Owned::new(machine, api.DisposeTargetMachine))
    }
}

/// Turns global constructors and destructors into plain exported functions. Left in their lists, the
/// optimiser could run them ahead of time, and the caller would run them again.
unsafe fn export_startup_functions(api: &Api, module: Ref) {
    for name in [c"llvm.global_ctors", c"llvm.global_dtors"] {
        // SAFETY: the module is verified, so a list holds (priority, function, data) entries.
        unsafe {
            let global = (api.GetNamedGlobal)(module, name.as_ptr());
            if global.is_null() || (api.IsDeclaration)(global) != 0 {
                continue;
            }
            let entries = (0..).map(|index| (api.GetAggregateElement)((api.GetInitializer)(global), index));
            for entry in entries.take_while(|entry| !entry.is_null()) {
                let function = (api.IsAFunction)((api.GetAggregateElement)(entry, 1));
                if !function.is_null() {
                    (api.SetLinkage)(function, EXTERNAL);
                }
            }
            (api.DeleteGlobal)(global);
        }
    }
}

/// A common symbol lies in no section, so it would pass for an undefined one.
unsafe fn place_common_globals(api: &Api, module: Ref) {
    // SAFETY: a change of linkage leaves the list as it is.
    unsafe {
        list((api.GetFirstGlobal)(module), api.GetNextGlobal)
            .filter(|&global| (api.GetLinkage)(global) == COMMON)
            .for_each(|global| (api.SetLinkage)(global, WEAK));
    }
}

/// A trap instruction would kill this process with the program's output still in its buffer.
unsafe fn abort_on_traps(api: &Api, module: Ref) {
    // SAFETY: both functions belong to `module`, and all functions are pointers of one type.
    unsafe {
        let trap = (api.GetNamedFunction)(module, c"llvm.trap".as_ptr());
        if trap.is_null() {
            return;
        }
        let mut abort = (api.GetNamedFunction)(module, c"abort".as_ptr());
        if abort.is_null() {
            abort = (api.AddFunction)(module, c"abort".as_ptr(), (api.GlobalGetValueType)(trap));
        }
        (api.ReplaceAllUsesWith)(trap, abort);
    }
}

/// The items of one of a module's lists, which must not change meanwhile.
unsafe fn list(first: Ref, next: unsafe extern "C" fn(Ref) -> Ref) -> impl Iterator<Item = Ref> {
    let present = |item: Ref| (!item.is_null()).then_some(item);
    // SAFETY: the caller passes the function that steps through the list of `first`.
    std::iter::successors(present(first), move |&item| present(unsafe { next(item) }))
}
