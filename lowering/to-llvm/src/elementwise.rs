//! Ops that treat each element alike. LLVM's vectors have one dimension, so larger ones go row by row.

use terrace_api::prelude::*;
use terrace_arith as arith;
use terrace_conversion::{Conversion, Converter};
use terrace_llvm::{self as llvm, FastmathFlags};

use crate::build::{aggregate, member};
use crate::lowered_type;

/// The most rows or lanes of a vector that get ops of their own.
pub(crate) const MOST_PIECES: i64 = 1 << 16;

/// Replaces `op` by what `build` makes of its operands, given the types of the results, for each row.
///
/// It does not apply if LLVM lacks one of the types, or cannot compute with one of the floats.
pub fn lower_elementwise<R: IntoIterator<Item = Value>>(
    op: impl Into<Op>,
    c: &mut Converter<'_>,
    build: impl Fn(&mut Converter<'_>, &[Value], &[Type]) -> R,
) -> Option<()> {
    let op = op.into();
    let is_foreign = |element: Type| element.is_float() && !llvm::is_compatible_float(element);
    let mut types = op.iter_operands(c).chain(op.iter_results(c)).map(|value| value.ty(c));
    if types.any(|ty| ty.is_memref() || is_foreign(ty.as_complex().unwrap_or(ty).element_or_self())) {
        return None;
    }
    drop(types);
    lower_rows(op, c, build)
}

/// [`lower_elementwise`] for an op that only moves bits, and so takes any float.
pub(crate) fn lower_rows<R: IntoIterator<Item = Value>>(
    op: Op,
    c: &mut Converter<'_>,
    build: impl Fn(&mut Converter<'_>, &[Value], &[Type]) -> R,
) -> Option<()> {
    op.operand_types(c).into_iter().try_for_each(|ty| lowered_type(c, ty).map(drop))?;
    let types: Types = op.result_types(c).into_iter().map(|ty| lowered_type(c, ty)).collect::<Option<_>>()?;
    let shape = op.iter_results(c).next()?.ty(c).shape().unwrap_or_default();
    let outer = &shape[..shape.len().saturating_sub(1)];
    let row_count = element_count(outer).filter(|&count| count <= MOST_PIECES)?;
    let operands = c.operands(op);
    let results: Values = if outer.is_empty() {
        build(c, &operands, &types).into_iter().collect()
    } else {
        let strides = row_major_strides(outer);
        let position = |row: i64| -> Vec<_> {
            strides.iter().zip(outer).map(|(step, size)| row / step % size).collect()
        };
        let row_types: Types =
            types.iter().map(|&ty| llvm::type_at(ty, &position(0)).ok()).collect::<Option<_>>()?;
        let mut rows = vec![Vec::new(); types.len()];
        for position in (0..row_count).map(position) {
            let pieces: Values = operands.iter().map(|&operand| member(c, operand, &position)).collect();
            for (rows, row) in rows.iter_mut().zip(build(c, &pieces, &row_types)) {
                rows.push((position.clone(), row));
            }
        }
        types.iter().zip(rows).map(|(&ty, rows)| aggregate(c, ty, rows)).collect()
    };
    c.replace(op, &results);
    Some(())
}

/// Adds a pattern that replaces an elementwise op by an op of `to`, with its flags and its predicate.
pub fn rename_elementwise(conversion: &mut Conversion, from: &'static OpDef, to: &'static OpDef) {
    let carried: Vec<_> = CARRIED_ATTRIBUTES
        .iter()
        .filter_map(|&(old, new, convert)| {
            let old = from.signature.attribute_named(old.as_bytes())?;
            Some((
                old,
                from.signature.default_of(old),
                to.signature.attribute_named(new.as_bytes())?,
                convert,
            ))
        })
        .collect();
    conversion.pattern(from, move |op: Op, c| {
        lower_elementwise(op, c, |c, operands, types| {
            let mut spec = OpSpec::new(to);
            spec.operands.extend_from_slice(operands);
            spec.result_types.extend_from_slice(types);
            spec.discardable = op.discardable_dictionary(c);
            for &(old, default, new, convert) in &carried {
                if let Some(value) =
                    op.attr_of(c, old).filter(|&value| Some(value) != default).and_then(convert)
                {
                    spec.set_attr_of(new, value);
                }
            }
            c.create(&spec).results(c)
        })
    });
}

/// Adds [`rename_elementwise`] for each `Old => New`, where `New` is of the llvm dialect.
macro_rules! renames {
    ($conversion:expr, $dialect:ident: $($from:ident => $to:ident),* $(,)?) => {
        for (from, to) in [$(($dialect::$from::def(), terrace_llvm::$to::def())),*] {
            $crate::rename_elementwise($conversion, from, to);
        }
    };
}
pub(crate) use renames;

type Translation = fn(Attr) -> Option<Attr>;

/// The old name, the new name and the translation of each attribute that carries over.
const CARRIED_ATTRIBUTES: [(&str, &str, Translation); 5] = [
    ("fastmath", "fastmathFlags", fast_math),
    ("overflowFlags", "overflowFlags", |flags| {
        Some(Attr::i32(arith::IntegerOverflowFlags::from_attr(flags)?.value() as i32))
    }),
    ("isExact", "isExact", Some),
    ("predicate", "predicate", Some),
    ("pred", "predicate", |pred| {
        Some(Attr::i64(terrace_index::CmpPredicate::from_attr(pred)?.value() as i64))
    }),
];

pub(crate) fn fast_math(flags: Attr) -> Option<Attr> {
    use arith::FastMathFlags as Old;
    let old = Old::from_attr(flags)?;
    let pairs = [
        (Old::REASSOC, FastmathFlags::REASSOC),
        (Old::NNAN, FastmathFlags::NNAN),
        (Old::NINF, FastmathFlags::NINF),
        (Old::NSZ, FastmathFlags::NSZ),
        (Old::ARCP, FastmathFlags::ARCP),
        (Old::CONTRACT, FastmathFlags::CONTRACT),
        (Old::AFN, FastmathFlags::AFN),
    ];
    let set = pairs.into_iter().filter(|&(flag, _)| old.contains(flag));
    Some(set.fold(FastmathFlags::NONE, |all, (_, flag)| all | flag).attr())
}

/// Builds float ops with the fast-math flags of the op that they stand for.
#[derive(Clone, Copy)]
pub(crate) struct FloatOps(Option<Attr>);

impl FloatOps {
    pub fn like(ir: &Ir, op: Op) -> Self {
        Self(op.attr(ir, "fastmath").and_then(fast_math))
    }

    /// Creates an op whose result has the type of its first operand.
    pub fn apply(self, c: &mut Converter<'_>, def: &'static OpDef, operands: &[Value]) -> Value {
        let flags =
            self.0.and_then(|flags| Some((def.signature.attribute_named(b"fastmathFlags")?, Some(flags))));
        crate::build::emit_with(c, def, operands, operands[0].ty(c), flags.as_slice())
    }
}
