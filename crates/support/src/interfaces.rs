//! Slots through which ops, types, attributes and dialects offer behaviour to code that does not know them.

use std::any::Any;
use std::mem::ManuallyDrop;
use std::sync::OnceLock;

/// One entry of [`Interfaces`]: a `&'static I`, type-erased, where `I` is usually a trait object.
///
/// Write it as `&(&MyOp as &'static dyn MyInterface)`.
pub type Implementation = &'static (dyn Any + Send + Sync);

/// The interfaces that one definition implements.
pub struct Interfaces {
    declared: &'static [Implementation],
    /// Never dropped, so that a `static` definition may use struct update syntax.
    attached: ManuallyDrop<OnceLock<Box<boxcar::Vec<Implementation>>>>,
}

impl Interfaces {
    /// The interfaces that a declaration lists.
    pub const fn new(declared: &'static [Implementation]) -> Self {
        Self { declared, attached: ManuallyDrop::new(OnceLock::new()) }
    }

    /// The implementation of `I`, if there is one.
    #[inline]
    pub fn get<I: ?Sized + 'static>(&self) -> Option<&'static I> {
        let as_wanted = |entry: &Implementation| entry.downcast_ref::<&'static I>().copied();
        let attached = || self.attached.get()?.iter().find_map(|(_, entry)| as_wanted(entry));
        self.declared.iter().find_map(as_wanted).or_else(attached)
    }

    /// Fills the slot for `I` from outside the defining crate. A slot that is filled stays as it is.
    pub fn attach<I: ?Sized + Sync + 'static>(&self, implementation: &'static I) {
        if self.get::<I>().is_none() {
            self.attached.get_or_init(Box::default).push(Box::leak(Box::new(implementation)));
        }
    }
}
