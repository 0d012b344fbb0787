//! What ids stand for.

use super::words::Binary;
use crate::prelude::*;

/// A table by id, whose size follows the binary's length and not the bound that its header claims.
pub struct IdMap<T> {
    /// Where in `entries` an id is. That is only so if the entry agrees, which makes clearing free.
    dense: Vec<u32>,
    sparse: FxHashMap<u32, u32>,
    entries: Vec<(u32, T)>,
}

impl<T: Copy> IdMap<T> {
    pub fn new(binary: &Binary) -> Self {
        let dense = vec![0; binary.words.len().min(binary.bound as usize)];
        Self { dense, sparse: FxHashMap::default(), entries: Vec::new() }
    }

    #[inline]
    pub fn get(&self, id: u32) -> Option<T> {
        let position = self.dense.get(id as usize).or_else(|| self.sparse.get(&id))?;
        self.entries.get(*position as usize).filter(|entry| entry.0 == id).map(|entry| entry.1)
    }

    #[inline]
    pub fn define(&mut self, id: u32, meaning: T) -> Result {
        ensure!(self.get(id).is_none(), "%{id} is defined twice");
        let position = self.entries.len() as u32;
        match self.dense.get_mut(id as usize) {
            Some(slot) => *slot = position,
            None => _ = self.sparse.insert(id, position),
        }
        self.entries.push((id, meaning));
        Ok(())
    }

    pub fn clear(&mut self) {
        self.sparse.clear();
        self.entries.clear();
    }
}

/// What an id outside all functions stands for. A function gets a new op for each use of one.
#[derive(Clone, Copy)]
pub enum Global {
    Type(Type),
    /// What a `spirv.Constant` can hold.
    Constant(Attr, Type),
    /// What a `spirv.EXT.ConstantCompositeReplicate` can hold.
    Replicated(Attr, Type),
    Undef(Type),
    /// A `spirv.SpecConstantOperation` on the instruction at `offset`, which takes `size` ops with its operands.
    Operation {
        offset: u32,
        ty: Type,
        size: u32,
    },
    /// A `spirv.SpecConstant`.
    SpecScalar(Name, Type),
    /// Any other symbol that has a value.
    Symbol(Name, Type),
    Variable(Name, Type),
    GraphConstant(u32, Type),
    Text(Name),
    /// An imported instruction set. One that has no dedicated ops is known only by its name.
    Set(Name, Option<InstructionSet>),
}

/// Hands out names that differ from all earlier ones.
#[derive(Default)]
pub struct UniqueNames(FxHashMap<Name, u32>);

impl UniqueNames {
    pub fn take(&mut self, wanted: Name) -> Name {
        let mut name = wanted;
        while self.0.contains_key(&name) {
            let tries = self.0.entry(wanted).or_default();
            *tries += 1;
            name = Name::new([wanted.bytes(), format!("_{tries}").as_bytes()].concat());
        }
        self.0.insert(name, 0);
        name
    }
}
