//! How arguments and results cross a call.
//!
//! A memref is passed as the scalars of its descriptor, and returned whole. Several results make one struct.

use terrace_api::prelude::*;
use terrace_conversion::Converter;
use terrace_llvm::{self as llvm, LLVMFuncOp, LLVMFunctionType, LLVMStructType};

use crate::build::{member, record};
use crate::descriptor::{ALIGNED, field_positions, pack_fields};
use crate::types::pointer_into;
use crate::{Layout, Options, UnrankedMemRef, lowered_type};

#[derive(Clone, Copy)]
pub struct Convention {
    /// Whether a memref crosses as just its aligned pointer.
    pub has_bare_pointers: bool,
    is_variadic: bool,
}

impl Convention {
    /// The convention of a function, lowered or not, or of one that is only known by its address.
    pub fn of(ir: &Ir, function: Option<Op>, options: Options) -> Self {
        let attr = |name| function?.attr(ir, name);
        let lowered = function.and_then(|function| function.cast::<LLVMFuncOp>(ir));
        Self {
            has_bare_pointers: options.use_bare_pointers || attr("llvm.bareptr").is_some(),
            is_variadic: lowered.is_some_and(|function| function.function_type(ir).is_var_arg())
                || attr("func.varargs") == Some(Attr::bool(true)),
        }
    }

    /// What the type of a function becomes, if LLVM can express it. The other methods rely on that.
    pub fn function_type(
        self,
        c: &mut Converter<'_>,
        inputs: &[Type],
        results: &[Type],
    ) -> Option<LLVMFunctionType> {
        let mut scalars = Types::new();
        for &input in inputs {
            let whole = self.whole_type(c, input)?;
            if self.width(input) == 1 {
                scalars.push(whole);
            } else {
                scalars.extend(
                    field_positions(input).filter_map(|position| llvm::type_at(whole, &position).ok()),
                );
            }
        }
        let results: Types = results.iter().map(|&ty| self.whole_type(c, ty)).collect::<Option<_>>()?;
        let result = if results.len() > 1 {
            Some(*LLVMStructType::literal(&results))
        } else {
            results.first().copied()
        };
        // An identified struct keeps its fields, which LLVM may lack.
        let ty = LLVMFunctionType::of(result, &scalars, self.is_variadic);
        llvm::is_compatible(*ty).then_some(ty)
    }

    /// How many arguments stand for one of type `ty`.
    pub fn width(self, ty: Type) -> usize {
        if ty.is_memref() && !self.has_bare_pointers { field_positions(ty).count() } else { 1 }
    }

    /// Adds what stands for an argument of type `ty`, which became `value`.
    pub fn pass_argument(self, c: &mut Converter<'_>, ty: Type, value: Value, arguments: &mut Values) {
        if self.width(ty) == 1 {
            arguments.push(self.send_whole(c, ty, value));
        } else {
            arguments.extend(field_positions(ty).map(|position| member(c, value, &position)));
        }
    }

    /// One value for each of `inputs`, from the `arguments` of the lowered function.
    pub fn receive_arguments(
        self,
        c: &mut Converter<'_>,
        inputs: &[Type],
        mut arguments: &[Value],
    ) -> Values {
        let receive = |&ty: &Type| match arguments.split_off(..self.width(ty)).unwrap_or_default() {
            &[whole] => self.receive_whole(c, ty, whole),
            fields => pack_fields(c, ty, fields),
        };
        inputs.iter().map(receive).collect()
    }

    /// What a function returns for the unconverted `results`.
    pub fn pack_results(self, c: &mut Converter<'_>, results: &[Value]) -> Option<Value> {
        let send = |&result: &Value| {
            let (ty, value) = (result.ty(c), c.value(result));
            // The ranked descriptor of an unranked memref may be in the frame that is about to end.
            match ty.is_unranked().then(|| UnrankedMemRef::unpack(c, ty, value)).flatten() {
                Some(memref) => memref.moved_to_heap(c).pack(c),
                None => self.send_whole(c, ty, value),
            }
        };
        let values: Values = results.iter().map(send).collect();
        if values.len() > 1 { Some(record(c, &values)) } else { values.first().copied() }
    }

    /// One value for each of `results`, from what a call gave.
    pub fn unpack_results(self, c: &mut Converter<'_>, results: &[Type], packed: Value) -> Values {
        let receive = |(position, &ty): (i64, &Type)| {
            let value = if results.len() > 1 { member(c, packed, &[position]) } else { packed };
            match ty.is_unranked().then(|| UnrankedMemRef::unpack(c, ty, value)).flatten() {
                Some(memref) => memref.moved_to_stack(c).pack(c),
                None => self.receive_whole(c, ty, value),
            }
        };
        (0..).zip(results).map(receive).collect()
    }

    fn is_bare(self, ty: Type) -> bool {
        self.has_bare_pointers && ty.is_memref()
    }

    fn whole_type(self, c: &mut Converter<'_>, ty: Type) -> Option<Type> {
        let lowered = lowered_type(c, ty).filter(|&ty| llvm::LLVMVoidType::cast(ty).is_none())?;
        if self.is_bare(ty) { Layout::of_static_type(ty).and(pointer_into(ty)) } else { Some(lowered) }
    }

    fn send_whole(self, c: &mut Converter<'_>, ty: Type, value: Value) -> Value {
        if self.is_bare(ty) { member(c, value, &[ALIGNED]) } else { value }
    }

    fn receive_whole(self, c: &mut Converter<'_>, ty: Type, value: Value) -> Value {
        let layout = self.is_bare(ty).then(|| Layout::of_static_type(ty)).flatten();
        layout.map_or(value, |layout| layout.pack(c, ty, [value; 2]))
    }
}
