//! Why a transformation is refused.

use std::fmt;

use terrace_api::prelude::*;

use crate::{Dependence, MemoryAccess};

/// Whether a transformation may be made, or what it gave.
pub type Verdict<T = ()> = Result<T, Obstacle>;

/// What stands in the way of a transformation.
#[derive(Clone, Debug)]
pub enum Obstacle {
    /// It would reverse this dependence.
    Dependence(Box<Dependence>),
    /// This loop passes values from one iteration to the next, or to a loop that would run beside it.
    CarriedValue(Op),
    /// The code does not have the form that the transformation needs. The text is a clause that says why.
    Shape(&'static str),
    /// The analysis or the new code would be too large.
    TooLarge,
}

impl Obstacle {
    /// That `target` must stay after `source`, in whichever iterations they run.
    pub fn conflict(source: &MemoryAccess, target: &MemoryAccess) -> Self {
        Self::Dependence(Box::new(Dependence::new([source, target], Vec::new(), &[], Default::default())))
    }

    /// A remark at `op`, such as "not tiled: ...", where `undone` is "tiled". Notes point at the accesses.
    pub fn remark(&self, ir: &Ir, op: impl Into<Op>, undone: &str) -> Diagnostic {
        let op = op.into();
        let remark = Diagnostic::new(Severity::Remark, op.place(ir), format!("not {undone}: {self}"));
        match self {
            Self::Dependence(dependence) => remark
                .with_note(dependence.source.place(ir), "this runs first")
                .with_note(dependence.target.place(ir), "and this must run after it"),
            Self::CarriedValue(carrier) if *carrier != op => {
                remark.with_note(carrier.place(ir), "this is the loop")
            }
            _ => remark,
        }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dependence(dependence) => write!(f, "that would break {dependence}"),
            Self::CarriedValue(_) => f.write_str("a loop carries a value from one iteration to the next"),
            Self::Shape(reason) => f.write_str(reason),
            Self::TooLarge => f.write_str("the loop is too large"),
        }
    }
}
