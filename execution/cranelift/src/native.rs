//! Owns executable memory, and enters it.
#![allow(unsafe_code)]

use cranelift_jit::JITModule;
use cranelift_module::FuncId;

/// Machine code that is unmapped when dropped.
pub struct Code(Option<JITModule>);

impl Code {
    pub fn new(module: JITModule) -> Self {
        Self(Some(module))
    }

    pub fn module(&mut self) -> &mut JITModule {
        self.0.as_mut().expect("only dropping takes the module")
    }

    pub fn address(&mut self, id: FuncId) -> usize {
        self.module().get_finalized_function(id).expose_provenance()
    }

    /// Runs the function that was made from the initializer of a global.
    pub fn run_initializer(&mut self, id: FuncId) {
        let start = self.module().get_finalized_function(id);
        // SAFETY: an initializer has this signature. Its ops were verified to have no side effects, and it
        // stores their result in the memory that was set aside for the global.
        unsafe { std::mem::transmute::<*const u8, extern "C" fn()>(start)() }
    }
}

impl Drop for Code {
    fn drop(&mut self) {
        if let Some(module) = self.0.take() {
            // SAFETY: the addresses that were handed out are valid only until now, as their users are told.
            unsafe { module.free_memory() }
        }
    }
}
