//! Types, as written and as they appear in the names of intrinsics.

use terrace_api::prelude::*;
use terrace_llvm::*;

use crate::writer::{Commas, Emit, Identifier, Text, With, Writer};

/// The text and the mangled name of a type without parameters.
fn plain(ty: Type) -> Option<(&'static str, &'static str)> {
    Some(match *ty.kind() {
        TypeKind::Float(FloatFormat::F16) => ("half", "f16"),
        TypeKind::Float(FloatFormat::BF16) => ("bfloat", "bf16"),
        TypeKind::Float(FloatFormat::F32) => ("float", "f32"),
        TypeKind::Float(FloatFormat::F64) => ("double", "f64"),
        TypeKind::Float(FloatFormat::F80) => ("x86_fp80", "f80"),
        TypeKind::Float(FloatFormat::F128) => ("fp128", "f128"),
        _ if ty == pointer_type() => ("ptr", "p0"),
        _ if LLVMVoidType::cast(ty).is_some() => ("void", "isVoid"),
        _ if LLVMTokenType::cast(ty).is_some() => ("token", "token"),
        _ if LLVMLabelType::cast(ty).is_some() => ("label", "label"),
        _ if LLVMMetadataType::cast(ty).is_some() => ("metadata", "Metadata"),
        _ if LLVMX86AMXType::cast(ty).is_some() => ("x86_amx", "x86amx"),
        _ if LLVMPPCFP128Type::cast(ty).is_some() => ("ppc_fp128", "ppcf128"),
        _ => return None,
    })
}

/// The widest integer that LLVM has.
const MAX_INTEGER_WIDTH: u32 = 1 << 23;

impl Emit for Type {
    fn emit(self, w: &mut Writer<'_>) {
        if let TypeKind::Integer { width: width @ 1..=MAX_INTEGER_WIDTH, .. } = *self.kind() {
            emit!(w, "i", width);
        } else if let Some(text) = w.type_texts.get(&self) {
            w.piece.text.extend_from_slice(text);
        } else {
            let text = w.capture(With(|w| w.uncached_type(self)));
            w.piece.text.extend_from_slice(&text);
            w.type_texts.insert(self, text);
        }
    }
}

impl Writer<'_> {
    fn uncached_type(&mut self, ty: Type) -> Result {
        if let Some((text, _)) = plain(ty) {
            emit!(self, text);
        } else if LLVMPointerType::cast(ty).is_some() {
            emit!(self, "ptr", address_space(ty));
        } else if let TypeKind::Vector { shape: &[length], element, .. } = *ty.kind() {
            emit!(self, "<", ty.is_scalable().then_some("vscale x "), length, " x ", element, ">");
        } else if let Some(array) = LLVMArrayType::cast(ty) {
            emit!(self, "[", array.length(), " x ", array.element(), "]");
        } else if let Some(record) = LLVMStructType::cast(ty) {
            match record.name() {
                Some(name) => {
                    self.piece.structs.push(ty);
                    emit!(self, struct_name(name));
                }
                None => emit!(self, struct_body(record, record.fields().iter().copied())),
            }
        } else if let Some(function) = LLVMFunctionType::cast(ty) {
            emit!(self, function.return_type(), " ", parameters(function, function.inputs().iter().copied()));
        } else if let Some(target) = LLVMTargetExtType::cast(ty) {
            emit!(self, "target(", Text(target.name().bytes()));
            target.type_params().iter().for_each(|&ty| emit!(self, ", ", ty));
            target.int_params().iter().for_each(|&number| emit!(self, ", ", number));
            emit!(self, ")");
        } else {
            bail!("LLVM has no type like {ty}");
        }
        Ok(())
    }

    /// Writes how the name of an intrinsic spells `ty`.
    pub fn mangle(&mut self, ty: Type) -> Result {
        if let Some((_, name)) = plain(ty) {
            emit!(self, name);
        } else if ty.is_integer() {
            emit!(self, ty);
        } else if let Some(pointer) = LLVMPointerType::cast(ty) {
            emit!(self, "p", pointer.address_space());
        } else if let TypeKind::Vector { shape: &[length], element, .. } = *ty.kind() {
            emit!(self, ty.is_scalable().then_some("nx"), "v", length);
            self.mangle(element)?;
        } else if let Some(array) = LLVMArrayType::cast(ty) {
            emit!(self, "a", array.length());
            self.mangle(array.element())?;
        } else if let Some(record) = LLVMStructType::cast(ty) {
            match record.name() {
                Some(name) => emit!(self, "s_", name.bytes()),
                None => {
                    emit!(self, "sl_");
                    record.fields().iter().try_for_each(|&field| self.mangle(field))?;
                }
            }
            emit!(self, "s");
        } else {
            bail!("no intrinsic takes or gives {ty}");
        }
        Ok(())
    }
}

pub fn struct_name(name: Name) -> Identifier {
    Identifier("%", name)
}

/// The braces of a struct's type or constant, around `fields`.
pub fn struct_body(record: LLVMStructType, fields: impl Iterator<Item: Emit>) -> impl Emit {
    let (open, close) = if record.is_packed() { ("<{ ", " }>") } else { ("{ ", " }") };
    (open, Commas(fields), close)
}

/// The parentheses of a function's type or header, around `inputs`.
pub fn parameters(function: LLVMFunctionType, inputs: impl Iterator<Item: Emit>) -> impl Emit {
    let dots = if function.inputs().is_empty() { "..." } else { ", ..." };
    ("(", (Commas(inputs), function.is_var_arg().then_some(dots)), ")")
}

/// The address space of a pointer, after a space, unless it is the default one.
pub fn address_space(ty: Type) -> Option<impl Emit> {
    let space = LLVMPointerType::cast(ty)?.address_space();
    (space != 0).then_some((" addrspace(", space, ")"))
}
