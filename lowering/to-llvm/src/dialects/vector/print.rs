//! `vector.print` as calls of the functions that MLIR's runner provides.

use terrace_api::prelude::*;
use terrace_conversion::Converter;
use terrace_llvm as llvm;
use terrace_vector::{PrintOp, PrintPunctuation};

use super::rows::{Rows, extract_lane};
use crate::build::{emit, resize};
use crate::{c_string, call_library};

pub fn print(op: PrintOp, c: &mut Converter<'_>) -> Option<Values> {
    if let Some(text) = op.attr_of(c, PrintOp::STRING_LITERAL).and_then(Attr::as_bytes) {
        let text = c_string(c, text);
        call_library(c, "printString", &[text], None);
        return Some(smallvec![]);
    }
    if let Some(source) = op.source(c) {
        let ty = source.ty(c);
        let printer = Printer::of(ty.element_or_self())?;
        if ty.is_vector() {
            let mut rows = (!ty.is_scalable()).then(|| Rows::of(c, source))?;
            if rows.sizes.is_empty() {
                rows.sizes.push(1);
            }
            printer.print_part(c, &rows, &[]);
        } else {
            let scalar = c.value(source);
            printer.print_scalar(c, scalar);
        }
    }
    punctuate(c, op.punctuation(c));
    Some(smallvec![])
}

fn punctuate(c: &mut Converter<'_>, mark: PrintPunctuation) {
    let name = match mark {
        PrintPunctuation::NoPunctuation => return,
        PrintPunctuation::Newline => "printNewline",
        PrintPunctuation::Comma => "printComma",
        PrintPunctuation::Open => "printOpen",
        PrintPunctuation::Close => "printClose",
    };
    call_library(c, name, &[], None);
}

/// The function that prints one type of number.
#[derive(Clone, Copy)]
struct Printer {
    name: &'static str,
    argument: Type,
    is_signed: bool,
}

impl Printer {
    fn of(ty: Type) -> Option<Self> {
        let (name, argument) = match ty.float_format() {
            Some(FloatFormat::F32) => ("printF32", ty),
            Some(FloatFormat::F64) => ("printF64", ty),
            Some(FloatFormat::F16) => ("printF16", Type::I16),
            Some(FloatFormat::BF16) => ("printBF16", Type::I16),
            None if ty.is_index() => ("printU64", Type::I64),
            None if ty.bit_width()? <= 64 => {
                (if ty.is_unsigned_integer() { "printU64" } else { "printI64" }, Type::I64)
            }
            _ => return None,
        };
        Some(Self { name, argument, is_signed: name == "printI64" && ty.bit_width() != Some(1) })
    }

    fn print_scalar(self, c: &mut Converter<'_>, scalar: Value) {
        let argument = if scalar.ty(c).is_float() && self.argument.is_integer() {
            emit(c, llvm::BitcastOp::def(), &[scalar], self.argument)
        } else {
            resize(
                c,
                scalar,
                self.argument,
                if self.is_signed { llvm::SExtOp::def() } else { llvm::ZExtOp::def() },
            )
        };
        call_library(c, self.name, &[argument], None);
    }

    fn print_part(self, c: &mut Converter<'_>, vector: &Rows, position: &[i64]) {
        let Some(&size) = vector.sizes.get(position.len()) else {
            let scalar = extract_lane(c, vector.lane(position));
            return self.print_scalar(c, scalar);
        };
        punctuate(c, PrintPunctuation::Open);
        for index in 0..size {
            if index > 0 {
                punctuate(c, PrintPunctuation::Comma);
            }
            self.print_part(c, vector, &[position, &[index]].concat());
        }
        punctuate(c, PrintPunctuation::Close);
    }
}
