//! Owns executable memory.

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
}

impl Drop for Code {
    fn drop(&mut self) {
        if let Some(module) = self.0.take() {
            // SAFETY: the addresses that were handed out are valid only until now, as their users are told.
            unsafe { module.free_memory() }
        }
    }
}
