//! The `llvm.intr` ops, as calls. One table says how each is named and what it is passed.

use std::sync::LazyLock;

use terrace_api::prelude::*;
use terrace_llvm::*;

use self::Extra::*;
use self::Overload::*;
use crate::attributes::{Parameter, parameter_attrs};
use crate::calls::{bundles, return_type};
use crate::constants::Constant;
use crate::instructions::align;
use crate::metadata::Node;
use crate::writer::{Commas, With, Word, Writer, global};

/// A type that is part of the name of an intrinsic.
#[derive(Clone, Copy)]
enum Overload {
    Returned,
    /// A field of the struct that is returned.
    ReturnedField(i64),
    /// An argument, counted with the extra ones.
    Arg(usize),
}

/// What a call has besides the operands of the op. The strings name attributes.
#[derive(Clone, Copy)]
enum Extra {
    /// An argument at the end.
    Last(&'static str),
    /// An argument at a position.
    At(usize, &'static str),
    /// The `alignment` of the pointer at a position.
    Aligned(usize),
    /// Poison for the lanes that are not read, unless an operand gives them.
    PassThrough,
    RoundingArg,
    ExceptionsArg,
    ScopeArg,
}

/// The names of ops without `llvm.intr.`, each with `=` and LLVM's name if that differs.
type Row = (&'static str, &'static [Overload], &'static [Extra]);

#[rustfmt::skip]
const TABLE: &[Row] = &[
    ("fabs sqrt exp exp2 exp10 log log2 log10 ceil floor trunc round roundeven rint nearbyint", &[Returned], &[]),
    ("sin cos tan asin acos atan sinh cosh tanh atan2", &[Returned], &[]),
    ("copysign pow maxnum minnum maximum minimum fma fmuladd", &[Returned], &[]),
    ("powi ldexp", &[Returned, Arg(1)], &[]),
    ("frexp", &[ReturnedField(0), ReturnedField(1)], &[]),
    ("sincos", &[Arg(0)], &[]),
    ("lround llround lrint llrint scmp ucmp", &[Returned, Arg(0)], &[]),
    ("is.fpclass", &[Arg(0)], &[Last("bit")]),
    ("experimental.constrained.uitofp experimental.constrained.sitofp experimental.constrained.fptrunc",
        &[Returned, Arg(0)], &[RoundingArg, ExceptionsArg]),
    ("experimental.constrained.fpext", &[Returned, Arg(0)], &[ExceptionsArg]),

    ("bitreverse bswap ctpop smax smin umax umin fshl fshr", &[Returned], &[]),
    ("sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat", &[Returned], &[]),
    ("ctlz cttz", &[Returned], &[Last("is_zero_poison")]),
    ("abs", &[Returned], &[Last("is_int_min_poison")]),
    ("sadd.with.overflow ssub.with.overflow smul.with.overflow", &[Arg(0)], &[]),
    ("uadd.with.overflow usub.with.overflow umul.with.overflow", &[Arg(0)], &[]),

    ("memcpy memmove", &[Arg(0), Arg(1), Arg(2)], &[Last("isVolatile")]),
    ("memcpy.inline", &[Arg(0), Arg(1), Arg(2)], &[Last("len"), Last("isVolatile")]),
    ("memset", &[Arg(0), Arg(2)], &[Last("isVolatile")]),
    ("memset.inline", &[Arg(0), Arg(2)], &[Last("len"), Last("isVolatile")]),
    ("prefetch", &[Arg(0)], &[Last("rw"), Last("hint"), Last("cache")]),
    ("ptrmask", &[Returned, Arg(1)], &[]),
    ("threadlocal.address stacksave launder.invariant.group strip.invariant.group", &[Returned], &[]),
    ("lifetime.start lifetime.end stackrestore vastart=va_start vaend=va_end vacopy=va_copy", &[Arg(0)], &[]),
    ("invariant.start", &[Arg(1)], &[At(0, "size")]),
    ("invariant.end", &[Arg(2)], &[At(1, "size")]),
    ("experimental.noalias.scope.decl", &[], &[ScopeArg]),

    ("assume trap debugtrap", &[], &[]),
    ("ubsantrap", &[], &[Last("failureKind")]),
    ("expect ssa.copy", &[Returned], &[]),
    ("expect.with.probability", &[Returned], &[Last("prob")]),
    ("is.constant eh.typeid.for", &[Arg(0)], &[]),
    ("annotation ptr.annotation var.annotation", &[Arg(0), Arg(1)], &[]),
    ("coro.id coro.begin coro.save coro.suspend coro.end coro.free coro.resume coro.promise", &[], &[]),
    ("coro.size coro.align", &[Returned], &[]),

    ("vector.reduce.add vector.reduce.mul vector.reduce.and vector.reduce.or vector.reduce.xor", &[Arg(0)], &[]),
    ("vector.reduce.smax vector.reduce.smin vector.reduce.umax vector.reduce.umin", &[Arg(0)], &[]),
    ("vector.reduce.fmax vector.reduce.fmin vector.reduce.fmaximum vector.reduce.fminimum", &[Arg(0)], &[]),
    ("vector.reduce.fadd vector.reduce.fmul", &[Arg(1)], &[]),
    ("masked.load masked.gather", &[Returned, Arg(0)], &[Aligned(0), PassThrough]),
    ("masked.store masked.scatter", &[Arg(0), Arg(1)], &[Aligned(1)]),
    ("masked.expandload vscale stepvector vector.interleave2", &[Returned], &[]),
    ("masked.compressstore vector.deinterleave2", &[Arg(0)], &[]),
    ("get.active.lane.mask", &[Returned, Arg(0)], &[]),
    ("vector.insert", &[Returned, Arg(1)], &[Last("pos")]),
    ("vector.extract", &[Returned, Arg(0)], &[Last("pos")]),
    ("matrix.column.major.load", &[Returned, Arg(1)], &[Last("isVolatile"), Last("rows"), Last("columns")]),
    ("matrix.column.major.store", &[Arg(0), Arg(2)], &[Last("isVolatile"), Last("rows"), Last("columns")]),
    ("matrix.multiply", &[Returned, Arg(0), Arg(1)], &[Last("lhs_rows"), Last("lhs_columns"), Last("rhs_columns")]),
    ("matrix.transpose", &[Returned], &[Last("rows"), Last("columns")]),

    ("vp.add vp.sub vp.mul vp.sdiv vp.udiv vp.srem vp.urem vp.ashr vp.lshr vp.shl vp.or vp.and vp.xor", &[Returned], &[]),
    ("vp.smax vp.smin vp.umax vp.umin vp.select vp.merge", &[Returned], &[]),
    ("vp.fadd vp.fsub vp.fmul vp.fdiv vp.frem vp.fneg vp.fma vp.fmuladd", &[Returned], &[]),
    ("vp.reduce.add vp.reduce.mul vp.reduce.and vp.reduce.or vp.reduce.xor", &[Arg(1)], &[]),
    ("vp.reduce.smax vp.reduce.smin vp.reduce.umax vp.reduce.umin", &[Arg(1)], &[]),
    ("vp.reduce.fadd vp.reduce.fmul vp.reduce.fmax vp.reduce.fmin", &[Arg(1)], &[]),
    ("vp.trunc vp.zext vp.sext vp.fptrunc vp.fpext vp.fptoui vp.fptosi vp.uitofp vp.sitofp", &[Returned, Arg(0)], &[]),
    ("vp.ptrtoint vp.inttoptr vp.load", &[Returned, Arg(0)], &[]),
    ("vp.store", &[Arg(0), Arg(1)], &[]),
    ("experimental.vp.strided.load", &[Returned, Arg(0), Arg(1)], &[]),
    ("experimental.vp.strided.store", &[Arg(0), Arg(1), Arg(2)], &[]),
];

/// LLVM's name and the row of each op.
static BY_OP: LazyLock<FxHashMap<&str, (&str, &Row)>> = LazyLock::new(|| {
    let entries = TABLE.iter().flat_map(|row| row.0.split(' ').map(move |entry| (entry, row)));
    let entries = entries.map(|(entry, row)| {
        let (op, name) = entry.split_once('=').unwrap_or((entry, entry));
        (op, (name, row))
    });
    entries.collect()
});

#[derive(Clone, Copy)]
enum Argument {
    Operand(Value),
    Immediate(Attr),
    Rounding(RoundingMode),
    Exceptions(FPExceptionBehavior),
    Scope(Attr),
}

impl Argument {
    fn write(self, w: &mut Writer<'_>, ty: Type) -> Result {
        match self {
            Self::Operand(value) => emit!(w, value),
            Self::Immediate(attr) => emit!(w, Constant(ty, attr)),
            Self::Rounding(mode) => emit!(w, "!\"round.", Word(mode), "\""),
            Self::Exceptions(behavior) => emit!(w, "!\"fpexcept.", Word(behavior), "\""),
            Self::Scope(scope) => emit!(w, "!{", Node(scope), "}"),
        }
        Ok(())
    }
}

fn arguments(ir: &Ir, op: Op, extras: &[Extra]) -> Result<Vec<(Type, Argument)>> {
    let count = if op.is::<AssumeOp>(ir) { 1 } else { op.operand_count(ir) };
    let operands = op.iter_operands(ir).take(count);
    let mut arguments: Vec<_> = operands.map(|value| (value.ty(ir), Argument::Operand(value))).collect();
    let attr = |name| op.attr(ir, name).ok_or_else(|| error!("needs the attribute '{name}'"));
    let immediate = |name| attr(name).map(|attr| (attr.ty().unwrap_or(Type::I1), Argument::Immediate(attr)));
    let metadata = |argument| (*LLVMMetadataType::new(), argument);
    for &extra in extras {
        match extra {
            Last(name) => arguments.push(immediate(name)?),
            At(position, name) => arguments.insert(position, immediate(name)?),
            PassThrough if count == 2 => {
                arguments.push((return_type(ir, op), Argument::Immediate(*PoisonAttr::new())));
            }
            RoundingArg => {
                arguments.push(metadata(Argument::Rounding(RoundingMode::read(attr("roundingmode")?))))
            }
            ExceptionsArg => {
                let behavior = FPExceptionBehavior::read(attr("fpExceptionBehavior")?);
                arguments.push(metadata(Argument::Exceptions(behavior)));
            }
            ScopeArg => arguments.push(metadata(Argument::Scope(attr("scope")?))),
            Aligned(_) | PassThrough => {}
        }
    }
    Ok(arguments)
}

impl Writer<'_> {
    /// `name` is that of the op, without `llvm.intr.`.
    pub fn intrinsic(&mut self, op: Op, name: &str) -> Result {
        let ir = self.ir;
        let &(name, &(_, overloads, extras)) =
            BY_OP.get(name).ok_or_else(|| error!("LLVM has no such intrinsic"))?;
        let (result, arguments) = (return_type(ir, op), arguments(ir, op, extras)?);
        let start = self.piece.text.len();
        emit!(self, "llvm.", name);
        for &overload in overloads {
            let ty = match overload {
                Returned => Some(result),
                ReturnedField(index) => member_type(result, index),
                Arg(index) => arguments.get(index).map(|&(ty, _)| ty),
            };
            emit!(self, ".");
            self.mangle(ty.ok_or_else(|| error!("its types do not fit LLVM's intrinsic"))?)?;
        }
        let mangled = self.piece.text.split_off(start);
        let name = Name::new(&mangled);
        if !self.piece.intrinsics.contains_key(&mangled) {
            let inputs = Commas(arguments.iter().map(|&(ty, _)| ty));
            let declaration = self.capture((("declare ", result, " "), global(name), ("(", inputs, ")\n")));
            self.piece.intrinsics.insert(mangled, declaration);
        }
        let arguments = arguments.iter().enumerate().map(|(index, &(ty, argument))| {
            let is_aligned =
                extras.iter().any(|extra| matches!(extra, Aligned(position) if *position == index));
            let bytes = op.attr(ir, "alignment").filter(|_| is_aligned).and_then(Attr::as_i64);
            let attrs = (
                bytes.map(|bytes| (" ", align(bytes.max(1)))),
                Parameter(parameter_attrs(ir, op, "arg_attrs", index)),
            );
            (ty, attrs, (" ", With(move |w| argument.write(w, ty))))
        });
        self.intrinsic_callee(op, result, name);
        emit!(self, "(", Commas(arguments), ")");
        emit!(self, op.is::<AssumeOp>(ir).then_some(bundles(op, AssumeOp::OP_BUNDLE_OPERANDS)));
        emit!(self, extras.iter().any(|extra| matches!(extra, ExceptionsArg)).then_some(" strictfp"));
        Ok(())
    }
}
