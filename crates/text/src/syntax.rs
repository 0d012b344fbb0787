//! What an op's definition says about its text.

use terrace_ir::{Ir, Op, OpDef};
use terrace_source::Result;

use crate::{Format, Namer, OpParser, OpPrinter};

/// Suggests names for values.
pub type NameHook = fn(Op, &Ir, &mut Namer<'_>);

/// How an op is written after its name.
#[derive(Clone, Copy)]
pub enum CustomForm {
    /// As a declared format says.
    Format(&'static Format),
    /// By hand-written functions.
    Functions {
        /// Reads the op into the parser's draft. An error without a place is shown at the op's name.
        parse: fn(&mut OpParser<'_>) -> Result,
        /// Writes the op, which has been verified.
        print: fn(Op, &Ir, &mut OpPrinter<'_>),
    },
}

/// The contents of [`OpDef::syntax`].
pub struct OpSyntax {
    /// The custom form. Without one, the op is always written in the generic form.
    pub form: Option<CustomForm>,
    /// Names the op's results.
    pub result_names: Option<NameHook>,
    /// Names the arguments of the blocks of [`Namer::region`].
    pub argument_names: Option<NameHook>,
    /// The dialect whose prefix the ops directly in this op's regions may leave out.
    pub default_dialect: &'static str,
}

impl OpSyntax {
    /// The syntax of ops of this definition.
    #[inline]
    pub fn of(def: &OpDef) -> &'static Self {
        static GENERIC: OpSyntax =
            OpSyntax { form: None, result_names: None, argument_names: None, default_dialect: "" };
        def.syntax.and_then(|syntax| syntax.downcast_ref()).unwrap_or(&GENERIC)
    }
}
