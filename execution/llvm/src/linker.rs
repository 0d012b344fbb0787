//! Links an object file into this process, with LLVM's ORC.

use std::ptr::null_mut;

use crate::api::{Api, Definition, Owned, Ref, c_string, text};

const EXPORTED: u8 = 1;

/// Owns the memory of what it has linked.
pub struct Linker {
    api: &'static Api,
    jit: Ref,
}

// SAFETY: ORC locks its own state.
unsafe impl Send for Linker {}
// SAFETY: as above.
unsafe impl Sync for Linker {}

impl Linker {
    pub fn new(api: &'static Api) -> Result<Self, String> {
        let mut jit = null_mut();
        // SAFETY: a null builder asks for the host's defaults.
        unsafe { api.check((api.OrcCreateLLJIT)(&raw mut jit, null_mut()))? };
        Ok(Self { api, jit })
    }

    /// The symbols that lie in no section of `object`, under the names that a program knows them by.
    pub fn undefined_symbols(&self, object: &[u8]) -> Result<Vec<String>, String> {
        let api = self.api;
        // SAFETY: the iterators are dropped before the binary, and the binary before its buffer.
        unsafe {
            let buffer = Owned::new(api.buffer(object), api.DisposeMemoryBuffer);
            let mut binary = null_mut();
            api.attempt(|message| {
                binary = (api.CreateBinary)(buffer.0, null_mut(), message);
                binary.is_null().into()
            })?;
            let binary = Owned::new(binary, api.DisposeBinary);
            let symbol = Owned::new((api.ObjectFileCopySymbolIterator)(binary.0), api.DisposeSymbolIterator);
            let section =
                Owned::new((api.ObjectFileCopySectionIterator)(binary.0), api.DisposeSectionIterator);
            let prefix = char::from((api.OrcLLJITGetGlobalPrefix)(self.jit));
            let mut names = Vec::new();
            // LLVM gives no iterator over an empty list.
            while !symbol.0.is_null() && (api.ObjectFileIsSymbolIteratorAtEnd)(binary.0, symbol.0) == 0 {
                (api.MoveToContainingSection)(section.0, symbol.0);
                if (api.ObjectFileIsSectionIteratorAtEnd)(binary.0, section.0) != 0 {
                    let name = text((api.GetSymbolName)(symbol.0));
                    names.push(name.strip_prefix(prefix).unwrap_or(&name).to_owned());
                }
                (api.MoveToNextSymbol)(symbol.0);
            }
            Ok(names)
        }
    }

    pub fn define(&self, name: &str, address: usize) -> Result<(), String> {
        let api = self.api;
        // SAFETY: the unit takes over the interned name, and the library takes over the unit.
        unsafe {
            let name = (api.OrcLLJITMangleAndIntern)(self.jit, c_string(name)?.as_ptr());
            let mut definition =
                Definition { name, address: address as u64, generic_flags: EXPORTED, target_flags: 0 };
            let unit = (api.OrcAbsoluteSymbols)(&raw mut definition, 1);
            api.check((api.OrcJITDylibDefine)((api.OrcLLJITGetMainJITDylib)(self.jit), unit))
        }
    }

    /// Adds an object file, which the first lookup of one of its symbols links.
    pub fn add(&self, object: &[u8]) -> Result<(), String> {
        let api = self.api;
        // SAFETY: ORC takes over the buffer.
        unsafe {
            let library = (api.OrcLLJITGetMainJITDylib)(self.jit);
            api.check((api.OrcLLJITAddObjectFile)(self.jit, library, api.buffer(object)))
        }
    }

    pub fn lookup(&self, name: &str) -> Result<usize, String> {
        let mut address = 0;
        // SAFETY: the name and the result outlive the call.
        unsafe {
            self.api.check((self.api.OrcLLJITLookup)(self.jit, &raw mut address, c_string(name)?.as_ptr()))?
        };
        Ok(address as usize)
    }
}

impl Drop for Linker {
    fn drop(&mut self) {
        // SAFETY: this is the only owner. Nothing can be done about a failure to free memory.
        let _ = unsafe { self.api.check((self.api.OrcDisposeLLJIT)(self.jit)) };
    }
}
