use terrace_attributes::{Attr, Type, Types};

use crate::storage::{ARGUMENT, NONE};
use crate::{Block, Ir, Location, Op, OpKind, Region, Use, Value};

/// Where a value comes from.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Definition {
    /// The result of an op, at a position.
    Result(Op, usize),
    /// The argument of a block, at a position.
    Argument(Block, usize),
}

/// The type of each value.
pub fn types_of(ir: &Ir, values: &[Value]) -> Types {
    values.iter().map(|value| value.ty(ir)).collect()
}

impl Value {
    /// The type.
    #[inline(always)]
    pub fn ty(self, ir: &Ir) -> Type {
        ir.value(self).1.ty
    }

    /// Whether the value was erased: the one question that a stale handle may be asked.
    pub fn is_erased(self, ir: &Ir) -> bool {
        ir.body(self.body).values.get(self.number()).is_none_or(|data| data.owner == NONE)
    }

    /// The op or block that defines the value.
    #[inline]
    pub fn definition(self, ir: &Ir) -> Definition {
        let (body, data) = ir.value(self);
        if data.owner & ARGUMENT == 0 {
            let position = self.index - body.ops[data.owner as usize].first_result;
            return Definition::Result(Op { body: self.body, index: data.owner }, position as usize);
        }
        let argument = &body.arguments[(data.owner & !ARGUMENT) as usize];
        Definition::Argument(Block { body: self.body, index: argument.block }, argument.position as usize)
    }

    /// The position among the results of its op, or among the arguments of its block.
    pub fn position(self, ir: &Ir) -> usize {
        let (Definition::Result(_, position) | Definition::Argument(_, position)) = self.definition(ir);
        position
    }

    /// The op whose result this is.
    #[inline]
    pub fn defining_op(self, ir: &Ir) -> Option<Op> {
        let owner = ir.value(self).1.owner;
        (owner & ARGUMENT == 0).then_some(Op { body: self.body, index: owner })
    }

    /// The `T` whose result this is.
    #[inline]
    pub fn defined_by<T: OpKind>(self, ir: &Ir) -> Option<T> {
        self.defining_op(ir)?.cast(ir)
    }

    /// The block whose argument this is.
    #[inline]
    pub fn argument_of(self, ir: &Ir) -> Option<Block> {
        match self.definition(ir) {
            Definition::Argument(block, _) => Some(block),
            Definition::Result(..) => None,
        }
    }

    /// The constant that the defining op yields. In a fold, ask [`Builder::constant`](crate::Builder::constant).
    #[inline]
    pub fn constant(self, ir: &Ir) -> Option<Attr> {
        self.in_own_type(ir, self.defining_op(ir)?.constant_value(ir)?)
    }

    /// `constant` as a value of this one's builtin type, so that folds can rely on the two agreeing.
    ///
    /// An op may spell its value in another type, as `llvm.mlir.constant(1 : index) : i64` does.
    #[inline]
    pub(crate) fn in_own_type(self, ir: &Ir, constant: Attr) -> Option<Attr> {
        let ty = self.ty(ir);
        match constant.ty() {
            Some(written) if written != ty && ty.def().is_none() => resize_integer(constant, written, ty),
            _ => Some(constant),
        }
    }

    /// The block in which the value is defined.
    #[inline]
    pub fn parent_block(self, ir: &Ir) -> Block {
        match self.definition(ir) {
            Definition::Result(op, _) => op.parent_block(ir),
            Definition::Argument(block, _) => block,
        }
    }

    /// The region in which the value is defined.
    #[inline]
    pub fn parent_region(self, ir: &Ir) -> Option<Region> {
        self.parent_block(ir).parent_region(ir)
    }

    /// Whether the value is defined in one of the regions of `op`, at any depth.
    pub fn is_defined_inside(self, ir: &Ir, op: impl Into<Op>) -> bool {
        self.parent_block(ir).parent_op(ir).is_some_and(|parent| op.into().contains(ir, parent))
    }

    /// The location of the argument, or of the defining op.
    pub fn location(self, ir: &Ir) -> Location {
        let (body, data) = ir.value(self);
        match data.owner & ARGUMENT {
            0 => body.ops[data.owner as usize].location,
            _ => body.arguments[(data.owner & !ARGUMENT) as usize].location,
        }
    }

    /// The uses, newest first.
    #[inline]
    pub fn uses(self, ir: &Ir) -> impl Iterator<Item = Use> + Clone {
        let (body, data) = ir.value(self);
        body.uses.list(data.first_use).map(move |link| {
            let op = body.uses[link].op;
            let index = (link - body.ops[op as usize].first_operand) as usize;
            Use { op: Op { body: self.body, index: op }, index }
        })
    }

    /// The user of each use. An op that uses the value twice comes twice.
    #[inline]
    pub fn users(self, ir: &Ir) -> impl Iterator<Item = Op> + Clone {
        let (body, data) = ir.value(self);
        body.uses.list(data.first_use).map(move |link| Op { body: self.body, index: body.uses[link].op })
    }

    /// Whether there is no use.
    #[inline]
    pub fn is_unused(self, ir: &Ir) -> bool {
        ir.value(self).1.first_use == NONE
    }

    /// Whether there is exactly one use.
    #[inline]
    pub fn has_one_use(self, ir: &Ir) -> bool {
        self.users(ir).take(2).count() == 1
    }

    /// The uses by `ops`, which are exactly the ops that `is_among` accepts.
    ///
    /// This takes time for the fewer of the uses and the ops, so many small parts of a function can each
    /// ask about one much-used value.
    pub fn uses_among(
        self,
        ir: &Ir,
        mut ops: impl Iterator<Item = Op>,
        is_among: impl Fn(Op) -> bool,
    ) -> Vec<Use> {
        /// Most values have fewer uses than this, and then the ops are not visited at all.
        const HEAD_START: usize = 16;
        let (mut from_uses, mut from_ops) = (Vec::new(), Vec::new());
        for (seen, one) in self.uses(ir).enumerate() {
            if is_among(one.op) {
                from_uses.push(one);
            }
            if seen >= HEAD_START {
                let Some(op) = ops.next() else {
                    from_ops.reverse();
                    return from_ops;
                };
                let operands = op.iter_operands(ir).enumerate().filter(|&(_, operand)| operand == self);
                from_ops.extend(operands.map(|(index, _)| Use { op, index }));
            }
        }
        from_uses
    }
}

impl Use {
    /// The value of this operand.
    #[inline]
    pub fn value(self, ir: &Ir) -> Value {
        self.op.operand(ir, self.index)
    }
}

fn resize_integer(constant: Attr, written: Type, ty: Type) -> Option<Attr> {
    let (integer, width) = (constant.as_apint()?, ty.bit_width().filter(|_| ty.is_integer())?);
    let is_unsigned = written == Type::I1 || written.is_unsigned_integer();
    let resized = if is_unsigned { integer.zext_or_trunc(width) } else { integer.sext_or_trunc(width) };
    Some(Attr::from_apint(ty, &resized))
}
