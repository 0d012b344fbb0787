use terrace_api::prelude::*;
use terrace_func::{CallOp, FuncOp, ReturnOp};

use super::attach_to;
use crate::functions::{Summary, argument_type, is_writable};
use crate::{Access, Bufferizable, Environment, Relation, Rewriter, Storage};

pub fn attach() {
    attach_to!(CallOp, FuncOp, ReturnOp);
}

impl Bufferizable for FuncOp {
    fn storage(&self, ir: &Ir, environment: &Environment<'_>, value: Value) -> Storage {
        let index = value.position(ir);
        let ty = argument_type(ir, *self, index, environment.options);
        Storage { is_writable: is_writable(ir, *self, index), ..Storage::of_type(ty) }
    }
}

impl Bufferizable for ReturnOp {
    fn access(&self, ir: &Ir, environment: &Environment<'_>, _: usize) -> Access {
        // The callers of a recursive function assume that they may write to each result by itself.
        let name = self.parent_op(ir).and_then(|function| function.symbol_name(ir));
        Access {
            writes: name.is_some_and(|name| environment.summaries.contains_key(&name)),
            ..Access::read()
        }
    }
}

fn summary<'a>(ir: &Ir, call: CallOp, environment: &Environment<'a>) -> Option<&'a Summary> {
    environment.summaries.get(&call.callee(ir))
}

impl Bufferizable for CallOp {
    fn access(&self, ir: &Ir, environment: &Environment<'_>, index: usize) -> Access {
        let Some(summary) = summary(ir, *self, environment) else { return Access::read() };
        let argument = &summary.arguments[index];
        Access {
            reads: argument.is_read,
            writes: argument.is_written,
            aliases: argument.aliases.iter().map(|&result| self.result(ir, result)).collect(),
            relation: if argument.is_returned_as_is { Relation::Same } else { Relation::Possible },
            ..Access::default()
        }
    }

    fn storage(&self, ir: &Ir, environment: &Environment<'_>, value: Value) -> Storage {
        let Some(summary) = summary(ir, *self, environment) else { return Storage::NEW };
        let (index, result) = (value.position(ir), &summary.results[value.position(ir)]);
        let is_operand =
            summary.arguments.iter().any(|given| given.is_returned_as_is && given.aliases.contains(&index));
        Storage {
            is_writable: !result.is_read_only,
            overlaps: result.overlaps.map(|other| self.result(ir, other)),
            ..if is_operand { Storage::NEW } else { Storage::of_type(result.ty) }
        }
    }

    fn rewrite(&self, b: &mut Builder<'_>, rewriter: &mut Rewriter<'_>) -> Result {
        let Some(summary) = summary(b, *self, &rewriter.environment) else {
            bail!("calls a function that is not bufferized along with it")
        };
        let results = self.results(b);
        results.iter().zip(&summary.results).for_each(|(&value, result)| b.set_type(value, result.ty));
        for (index, argument) in summary.arguments.iter().enumerate() {
            let given = self.operand(b, index);
            let converted = rewriter.convert(b, given, argument.ty)?;
            b.set_operand(*self, index, converted);
            if argument.is_returned_as_is {
                // The operand's type says more of the layout than the signature does.
                let is_passed = converted == given || terrace_memref::can_cast(given.ty(b), argument.ty);
                let buffer = if is_passed { given } else { converted };
                argument.aliases.iter().for_each(|&result| b.replace_uses(results[result], buffer));
            }
        }
        Ok(())
    }
}
