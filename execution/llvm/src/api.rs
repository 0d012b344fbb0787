//! The part of LLVM's C API that the back end uses, found in the shared library at run time.

use std::ffi::{CStr, OsStr, c_char, c_int, c_uint, c_void};
use std::sync::OnceLock;

use libloading::Library;

use crate::failure;

/// Any of LLVM's opaque references.
pub type Ref = *mut c_void;
type Text = *const c_char;
type Message = *mut c_char;

/// `LLVMOrcCSymbolMapPair`.
#[repr(C)]
pub struct Definition {
    pub name: Ref,
    pub address: u64,
    pub generic_flags: u8,
    pub target_flags: u8,
}

const LIBRARY_VARIABLE: &str = "TERRACE_LIBLLVM";
const LIBRARY_NAMES: [&str; 3] = ["libLLVM.so.22.1", "libLLVM-22.so", "libLLVM-22.dylib"];

/// Deeper trees shuffle into one vector the chains that the loop optimiser has jammed to run side by side, so that
/// they wait for each other. LLVM has this setting only for the whole process.
const SHALLOW_VECTOR_TREES: &CStr = c"-slp-recursion-max-depth=6";

macro_rules! api {
    ($(fn $name:ident($($parameter:ty),*) $(-> $result:ty)?;)*) => {
        /// LLVM's functions, each under its C name less the `LLVM` prefix.
        #[allow(non_snake_case)]
        pub struct Api {
            $(pub $name: unsafe extern "C" fn($($parameter),*) $(-> $result)?,)*
            library: Library,
        }

        impl Api {
            fn bind(library: Library) -> Result<Self, libloading::Error> {
                // SAFETY: the signatures are those of LLVM 22's headers, and `library` is kept with them.
                unsafe {
                    Ok(Self { $($name: *library.get(concat!("LLVM", stringify!($name)).as_bytes())?,)* library })
                }
            }
        }
    };
}

api! {
    fn InstallFatalErrorHandler(unsafe extern "C" fn(Text));
    fn ParseCommandLineOptions(c_int, *const Text, Text);
    fn DisposeMessage(Message);
    fn GetErrorMessage(Ref) -> Message;
    fn DisposeErrorMessage(Message);
    fn CreateMemoryBufferWithMemoryRangeCopy(*const u8, usize, Text) -> Ref;
    fn GetBufferStart(Ref) -> *const u8;
    fn GetBufferSize(Ref) -> usize;
    fn DisposeMemoryBuffer(Ref);

    fn ContextCreate() -> Ref;
    fn ContextDispose(Ref);
    fn ContextSetDiagnosticHandler(Ref, unsafe extern "C" fn(Ref, Ref), Ref);
    fn GetDiagInfoSeverity(Ref) -> c_int;
    fn GetDiagInfoDescription(Ref) -> Message;
    fn ParseIRInContext(Ref, Ref, *mut Ref, *mut Message) -> c_int;
    fn VerifyModule(Ref, c_int, *mut Message) -> c_int;
    fn SetTarget(Ref, Text);
    fn SetDataLayout(Ref, Text);
    fn GetNamedGlobal(Ref, Text) -> Ref;
    fn DeleteGlobal(Ref);
    fn GetInitializer(Ref) -> Ref;
    fn GetAggregateElement(Ref, c_uint) -> Ref;
    fn GetNamedFunction(Ref, Text) -> Ref;
    fn AddFunction(Ref, Text, Ref) -> Ref;
    fn GlobalGetValueType(Ref) -> Ref;
    fn ReplaceAllUsesWith(Ref, Ref);
    fn IsAFunction(Ref) -> Ref;
    fn GetFirstFunction(Ref) -> Ref;
    fn GetNextFunction(Ref) -> Ref;
    fn GetFirstGlobal(Ref) -> Ref;
    fn GetNextGlobal(Ref) -> Ref;
    fn IsDeclaration(Ref) -> c_int;
    fn GetLinkage(Ref) -> c_int;
    fn SetLinkage(Ref, c_int);
    fn GetValueName2(Ref, *mut usize) -> Text;

    fn GetDefaultTargetTriple() -> Message;
    fn GetHostCPUName() -> Message;
    fn GetHostCPUFeatures() -> Message;
    fn GetTargetFromTriple(Text, *mut Ref, *mut Message) -> c_int;
    fn CreateTargetMachine(Ref, Text, Text, Text, c_int, c_int, c_int) -> Ref;
    fn DisposeTargetMachine(Ref);
    fn CreateTargetDataLayout(Ref) -> Ref;
    fn CopyStringRepOfTargetData(Ref) -> Message;
    fn DisposeTargetData(Ref);
    fn TargetMachineEmitToMemoryBuffer(Ref, Ref, c_int, *mut Message, *mut Ref) -> c_int;
    fn CreatePassBuilderOptions() -> Ref;
    fn DisposePassBuilderOptions(Ref);
    fn RunPasses(Ref, Text, Ref, Ref) -> Ref;

    fn CreateBinary(Ref, Ref, *mut Message) -> Ref;
    fn DisposeBinary(Ref);
    fn ObjectFileCopySymbolIterator(Ref) -> Ref;
    fn ObjectFileIsSymbolIteratorAtEnd(Ref, Ref) -> c_int;
    fn MoveToNextSymbol(Ref);
    fn GetSymbolName(Ref) -> Text;
    fn DisposeSymbolIterator(Ref);
    fn ObjectFileCopySectionIterator(Ref) -> Ref;
    fn ObjectFileIsSectionIteratorAtEnd(Ref, Ref) -> c_int;
    fn MoveToContainingSection(Ref, Ref);
    fn DisposeSectionIterator(Ref);

    fn OrcCreateLLJIT(*mut Ref, Ref) -> Ref;
    fn OrcDisposeLLJIT(Ref) -> Ref;
    fn OrcLLJITGetMainJITDylib(Ref) -> Ref;
    fn OrcLLJITGetGlobalPrefix(Ref) -> u8;
    fn OrcLLJITMangleAndIntern(Ref, Text) -> Ref;
    fn OrcAbsoluteSymbols(*mut Definition, usize) -> Ref;
    fn OrcJITDylibDefine(Ref, Ref) -> Ref;
    fn OrcLLJITAddObjectFile(Ref, Ref, Ref) -> Ref;
    fn OrcLLJITLookup(Ref, *mut u64, Text) -> Ref;
}

impl Api {
    /// The library, loaded once and never unloaded, or what to do about its absence.
    pub fn get() -> Result<&'static Self, String> {
        static API: OnceLock<Result<Api, String>> = OnceLock::new();
        API.get_or_init(Self::load).as_ref().map_err(String::clone)
    }

    fn load() -> Result<Self, String> {
        // SAFETY: LLVM's initialisers only set up its own state.
        let open = |name: &OsStr| unsafe { Library::new(name) }.ok();
        let library = match std::env::var_os(LIBRARY_VARIABLE) {
            Some(path) => open(&path),
            None => LIBRARY_NAMES.iter().find_map(|name| open(name.as_ref())),
        };
        let library = library.ok_or_else(|| {
            format!(
                "the LLVM back end cannot load LLVM 22's shared library, libLLVM.so.22.1; \
                 on Debian, install the package libllvm22, or give the library's path in {LIBRARY_VARIABLE}"
            )
        })?;
        let unusable = |error| format!("the installed LLVM 22 library cannot be used: {error}");
        let api = Self::bind(library).map_err(unusable)?;
        let target = match std::env::consts::ARCH {
            "x86_64" => "X86",
            "aarch64" => "AArch64",
            "riscv64" => "RISCV",
            other => return Err(format!("the LLVM back end does not support {other} processors")),
        };
        for part in ["TargetInfo", "Target", "TargetMC", "AsmPrinter", "AsmParser"] {
            let name = format!("LLVMInitialize{target}{part}");
            // SAFETY: each of these takes and returns nothing, and `get` runs them on one thread.
            unsafe { api.library.get::<unsafe extern "C" fn()>(name.as_bytes()).map_err(unusable)?() };
        }
        // SAFETY: the handler is a function, so it outlives the library.
        unsafe { (api.InstallFatalErrorHandler)(on_fatal_error) };
        let arguments = [c"terrace", SHALLOW_VECTOR_TREES].map(CStr::as_ptr);
        // SAFETY: the count is that of the strings, which are static.
        unsafe { (api.ParseCommandLineOptions)(arguments.len() as c_int, arguments.as_ptr(), c"".as_ptr()) };
        Ok(api)
    }

    /// Takes over a string that LLVM allocated, which may be null.
    pub unsafe fn take_message(&self, message: Message) -> String {
        // SAFETY: the caller owns `message`.
        unsafe {
            let copy = text(message);
            (self.DisposeMessage)(message);
            copy
        }
    }

    /// Takes over an `LLVMErrorRef`, which is null for success.
    pub unsafe fn check(&self, error: Ref) -> Result<(), String> {
        if error.is_null() {
            return Ok(());
        }
        // SAFETY: the caller owns `error`, which reading its message consumes.
        unsafe {
            let message = (self.GetErrorMessage)(error);
            let copy = text(message);
            (self.DisposeErrorMessage)(message);
            Err(copy)
        }
    }

    /// Makes a call that returns true on failure and leaves the reason in a message.
    pub unsafe fn attempt(&self, call: impl FnOnce(*mut Message) -> c_int) -> Result<(), String> {
        let mut message = std::ptr::null_mut();
        let failed = call(&raw mut message) != 0;
        // SAFETY: the caller promises that `call` stores nothing or a message to be taken over.
        let message = unsafe { self.take_message(message) };
        if failed { Err(message.trim_end().to_owned()) } else { Ok(()) }
    }

    /// A new memory buffer with a copy of `bytes`.
    pub fn buffer(&self, bytes: &[u8]) -> Ref {
        // SAFETY: the range is that of a slice.
        unsafe {
            (self.CreateMemoryBufferWithMemoryRangeCopy)(bytes.as_ptr(), bytes.len(), c"llvm-ir".as_ptr())
        }
    }
}

/// A reference together with the function that disposes of it.
pub struct Owned(pub Ref, unsafe extern "C" fn(Ref));

impl Owned {
    /// The caller owns `reference`, and `dispose` is the function for its kind.
    pub unsafe fn new(reference: Ref, dispose: unsafe extern "C" fn(Ref)) -> Self {
        Self(reference, dispose)
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        // SAFETY: promised to `new`.
        unsafe { self.1(self.0) }
    }
}

/// A copy of a C string, which may be null.
pub unsafe fn text(string: Text) -> String {
    if string.is_null() {
        return String::new();
    }
    // SAFETY: the caller passes a C string.
    unsafe { CStr::from_ptr(string) }.to_string_lossy().into_owned()
}

/// LLVM aborts the process if this returns, as it would for another processor's intrinsic.
unsafe extern "C" fn on_fatal_error(reason: Text) {
    // SAFETY: LLVM passes a C string.
    failure::abandon(unsafe { text(reason) })
}

/// Without a handler, LLVM exits at an error such as one in inline assembly.
pub unsafe extern "C" fn on_diagnostic(diagnostic: Ref, _: Ref) {
    const ERROR: c_int = 0;
    // SAFETY: the diagnostic lives during this call, and its description is ours.
    unsafe {
        if let Ok(api) = Api::get()
            && (api.GetDiagInfoSeverity)(diagnostic) == ERROR
        {
            failure::report(Err(api.take_message((api.GetDiagInfoDescription)(diagnostic))));
        }
    }
}

/// `name` as LLVM takes it.
pub fn c_string(name: &str) -> Result<std::ffi::CString, String> {
    std::ffi::CString::new(name).map_err(|_| format!("the name {name:?} holds a zero byte"))
}
