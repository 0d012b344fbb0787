//! The regions of globals and aliases, which LLVM needs as one constant each.

use terrace_api::prelude::*;
use terrace_llvm::*;

use crate::constants::{Constant, Members, check_size, constant_of, element_bytes, is_constant, resize};
use crate::instructions::{address_flags, address_indices, flags};
use crate::writer::{Emit, With, Writer};

/// An expression repeats the text of its operands, so a short region could otherwise ask for any amount.
const MAX_EXPRESSION_BYTES: usize = 1 << 16;

/// What is known of a value.
#[derive(Clone)]
enum Known {
    Attr(Attr),
    /// The text of a constant expression, which the linker evaluates.
    Expression(Vec<u8>),
    Members(Vec<Known>),
}

impl Known {
    fn write(&self, w: &mut Writer<'_>, ty: Type) -> Result {
        match self {
            Self::Attr(attr) => emit!(w, Constant(ty, *attr)),
            Self::Expression(text) => emit!(w, &text[..]),
            Self::Members(known) => members(ty)?.write(w, |w, index, ty| known[index].write(w, ty)),
        }
        Ok(())
    }

    fn typed(&self, ty: Type) -> impl Emit {
        (ty, " ", With(move |w| self.write(w, ty)))
    }

    /// The member at `position`. The aggregates on the way are taken apart.
    fn member(&mut self, ir: &Ir, ty: Type, position: &[i64]) -> Result<&mut Known> {
        let Some((&index, rest)) = position.split_first() else { return Ok(self) };
        if let Self::Attr(attr) = *self {
            *self = Self::Members(take_apart(ir, ty, attr)?.into_iter().map(Self::Attr).collect());
        }
        let Self::Members(known) = self else { bail!("LLVM cannot take a constant expression apart") };
        let member = usize::try_from(index).ok().and_then(|index| known.get_mut(index));
        let member = member.ok_or_else(|| error!("{ty} has no member at position {index}"))?;
        member.member(ir, members(ty)?.ty(index as usize), rest)
    }

    /// The number of type `ty` that this is.
    fn number(&self, ty: Type) -> Option<Attr> {
        let Self::Attr(attr) = *self else { return None };
        let attr = if ZeroAttr::cast(attr).is_some() { Attr::zero(ty)? } else { attr.splat_value_or_self() };
        match attr.as_apint() {
            Some(value) => Some(Attr::from_apint(ty, &resize(&value, attr.ty()?, ty)?)),
            None => (ty.is_float() && attr.ty() == Some(ty)).then_some(attr),
        }
    }
}

fn members(ty: Type) -> Result<Members> {
    Members::of(ty).ok_or_else(|| error!("{ty} has no fixed number of members"))
}

fn take_apart(ir: &Ir, ty: Type, attr: Attr) -> Result<Vec<Attr>> {
    check_size(ty)?;
    let count = members(ty)?.count;
    let parts = match (*attr.kind(), attr.ty()) {
        (AttrKind::Array(items), _) => items.to_vec(),
        (AttrKind::String { bytes, .. }, _) => {
            bytes.iter().map(|&byte| Attr::integer(Type::I8, (byte as i8).into())).collect()
        }
        (_, Some(shaped)) if attr.is_elements() => {
            let (bytes, mut element) = (element_bytes(ir, attr)?, shaped.element_or_self());
            if LLVMStructType::cast(ty).is_some() {
                element = element.as_complex().unwrap_or(element);
            }
            let size = element.storage_bytes().unwrap_or(1).max(1);
            match bytes.len() / size / count.max(1) {
                _ if bytes.len() == size => vec![attr; count],
                0 => Vec::new(),
                each => {
                    let part = Type::tensor(&[each as i64], element);
                    bytes.chunks_exact(each * size).map(|chunk| Attr::dense(part, chunk)).collect()
                }
            }
        }
        _ => vec![attr; count],
    };
    ensure!(parts.len() == count, "{} values do not make a {ty}", parts.len());
    Ok(parts)
}

impl Writer<'_> {
    /// Writes the constant that `region` returns: as a global of type `ty` needs it, or else as an alias does.
    pub fn initializer(&mut self, region: Region, ty: Option<Type>) -> Result {
        let ir = self.ir;
        let mut values = FxHashMap::<Value, Known>::default();
        for op in region.ops(ir) {
            // Taking a value at its only use keeps a chain of insertions linear.
            let operands = op.iter_operands(ir).map(|value| {
                let known =
                    if value.has_one_use(ir) { values.remove(&value) } else { values.get(&value).cloned() };
                known.ok_or_else(|| op.error(ir, "uses a value that is no constant"))
            });
            let operands = operands.collect::<Result<Vec<_>>>()?;
            if let (true, [known]) = (op.is::<ReturnOp>(ir), &operands[..]) {
                let given = op.operand(ir, 0).ty(ir);
                return self.at(op, |w| {
                    ensure!(ty.is_none_or(|ty| ty == given), "gives {given}, which the global does not hold");
                    emit!(w, ty.is_none().then_some(With(|w| w.aliasee_type(known, given))));
                    known.write(w, given)
                });
            }
            let known = self.at(op, |w| w.evaluate(op, operands))?;
            values.insert(op.result(ir, 0), known);
        }
        bail!("its region returns no value")
    }

    /// LLVM reads the target of an alias without its type if it starts with one of these words.
    fn aliasee_type(&mut self, known: &Known, ty: Type) -> Result {
        let words = ["getelementptr", "bitcast", "addrspacecast", "inttoptr"].map(str::as_bytes);
        if !matches!(known, Known::Expression(text) if words.iter().any(|word| text.starts_with(word))) {
            emit!(self, ty, " ");
        }
        Ok(())
    }

    fn evaluate(&mut self, op: Op, mut operands: Vec<Known>) -> Result<Known> {
        let ir = self.ir;
        let refusal = || error!("LLVM cannot compute this in the initial value of a global");
        let name =
            op.name(ir).strip_prefix("llvm.").filter(|_| op.result_count(ir) == 1).ok_or_else(refusal)?;
        let (types, result) = (op.operand_types(ir), op.result(ir, 0).ty(ir));
        if is_constant(ir, op) {
            return Ok(Known::Attr(constant_of(ir, op)));
        }
        let numbers: Option<Vec<_>> =
            operands.iter().zip(&types).map(|(known, &ty)| known.number(ty)).collect();
        if let Some(folded) = numbers.and_then(|numbers| fold(ir, op, name, &numbers, result)) {
            return Ok(Known::Attr(folded));
        }
        let last = operands.last().zip(types.last()).and_then(|(known, &ty)| known.number(ty)?.as_i64());
        let position = match (op.attr(ir, "position").and_then(Attr::as_dense_array), last) {
            (Some(position), _) => position.to_vec(),
            (None, Some(lane)) if name.ends_with("element") && !types[0].is_scalable() => vec![lane],
            _ => Vec::new(),
        };
        let operand = |index: usize| operands[index].typed(types[index]);
        let text = match name {
            "insertvalue" | "insertelement" if name == "insertvalue" || !position.is_empty() => {
                let value = operands.swap_remove(1);
                *operands[0].member(ir, result, &position)? = value;
                return Ok(operands.swap_remove(0));
            }
            "extractvalue" | "extractelement" if name == "extractvalue" || !position.is_empty() => {
                return operands[0].member(ir, types[0], &position).cloned();
            }
            "shufflevector" if !result.is_scalable() => {
                let count = members(types[0])?.count as i64;
                let lanes = ShuffleVectorOp::assume(op).mask(ir).iter().map(|&lane| match lane {
                    ..0 => Ok(Known::Attr(*PoisonAttr::new())),
                    _ if lane < count => operands[0].member(ir, types[0], &[lane]).cloned(),
                    _ => operands[1].member(ir, types[0], &[lane - count]).cloned(),
                });
                return lanes.collect::<Result<_>>().map(Known::Members);
            }
            "select" => {
                let condition = operands[0].number(types[0]).and_then(Attr::as_apint).ok_or_else(refusal)?;
                return Ok(operands.swap_remove(if condition.is_zero() { 2 } else { 1 }));
            }
            "bitcast" | "addrspacecast" if types[0] == result => return Ok(operands.swap_remove(0)),
            "trunc" | "bitcast" | "addrspacecast" | "inttoptr" | "ptrtoint" => {
                self.capture((name, (" (", operand(0), " to "), (result, ")")))
            }
            "add" | "sub" | "xor" => {
                self.capture(((name, flags(op), " ("), (operand(0), ", ", operand(1)), ")"))
            }
            "getelementptr" => {
                let address = GEPOp::assume(op);
                let head =
                    (name, address_flags(address.no_wrap_flags(ir)), (" (", address.elem_type(ir), ", "));
                self.capture((head, (operand(0), address_indices(ir, address, operand)), ")"))
            }
            _ => return Err(refusal()),
        };
        ensure!(
            text.len() <= MAX_EXPRESSION_BYTES,
            "its expression passes the limit of {MAX_EXPRESSION_BYTES} bytes"
        );
        Ok(Known::Expression(text))
    }
}

/// Computes an op on numbers, for most of which LLVM has no constant expression.
fn fold(ir: &Ir, op: Op, name: &str, operands: &[Attr], result: Type) -> Option<Attr> {
    let int = |index: usize| operands.get(index)?.as_apint();
    let float = |index: usize| operands.get(index)?.as_float();
    let nearest = Rounding::NearestEven;
    if let Some(format) = result.float_format() {
        return Some(Attr::float(match name {
            "fadd" => float(0)?.checked_add(float(1)?)?,
            "fsub" => float(0)?.checked_sub(float(1)?)?,
            "fmul" => float(0)?.checked_mul(float(1)?)?,
            "fdiv" => float(0)?.checked_div(float(1)?)?,
            "frem" => float(0)?.checked_rem(float(1)?)?,
            "fneg" => -float(0)?,
            "fpext" | "fptrunc" => float(0)?.convert(format, nearest)?.value,
            "sitofp" | "uitofp" => Float::from_int(format, &int(0)?, name == "sitofp", nearest)?.value,
            _ => return None,
        }));
    }
    let width = result.bit_width().filter(|_| result.is_integer())?;
    let value = match name {
        "add" => int(0)? + int(1)?,
        "sub" => int(0)? - int(1)?,
        "mul" => int(0)? * int(1)?,
        "and" => int(0)? & int(1)?,
        "or" => int(0)? | int(1)?,
        "xor" => int(0)? ^ int(1)?,
        "udiv" => int(0)?.udiv(&int(1)?)?,
        "sdiv" => int(0)?.sdiv(&int(1)?)?,
        "urem" => int(0)?.urem(&int(1)?)?,
        "srem" => int(0)?.srem(&int(1)?)?,
        "shl" => int(0)?.shl(int(1)?.to_shift_amount()?),
        "lshr" => int(0)?.lshr(int(1)?.to_shift_amount()?),
        "ashr" => int(0)?.ashr(int(1)?.to_shift_amount()?),
        "trunc" | "zext" => int(0)?.zext_or_trunc(width),
        "sext" => int(0)?.sext_or_trunc(width),
        "fptosi" | "fptoui" => float(0)?.to_int(width, name == "fptosi", Rounding::TowardZero)?.value,
        "icmp" => ApInt::from_bool(compare(op.cast::<ICmpOp>(ir)?.predicate(ir), &int(0)?, &int(1)?)),
        _ => return None,
    };
    Some(Attr::from_apint(result, &value))
}

fn compare(predicate: ICmpPredicate, left: &ApInt, right: &ApInt) -> bool {
    use ICmpPredicate::*;
    let is_signed = matches!(predicate, Slt | Sle | Sgt | Sge);
    let order = if is_signed { left.signed_cmp(right) } else { left.unsigned_cmp(right) };
    match predicate {
        Eq => order.is_eq(),
        Ne => order.is_ne(),
        Slt | Ult => order.is_lt(),
        Sle | Ule => order.is_le(),
        Sgt | Ugt => order.is_gt(),
        Sge | Uge => order.is_ge(),
    }
}
