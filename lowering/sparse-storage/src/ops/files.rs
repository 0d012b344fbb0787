//! `new` and `out`, as calls of the readers and writers that MLIR's runtime library has, and Terrace's too.

use terrace_api::prelude::*;
use terrace_arith::CmpIPredicate::Eq;
use terrace_arith::ConstantOp;
use terrace_llvm::{self as llvm, GEPIndex};
use terrace_memref::AllocOp;
use terrace_sparse_tensor::{NewOp, OutOp};

use crate::entries::{Entries, Supply};
use crate::helpers::{Helpers, call_external};
use crate::lists::{check_integers, listed_element};
use crate::pack::Repeats;
use crate::storage::level_parts;
use crate::walk::sizes_of;
use crate::{Emit, Storage};

/// The type in which elements travel to and from a file, with its name and its number in the library.
fn file_element(element: Type) -> (Type, &'static str, i64) {
    let listed = listed_element(element);
    match (listed.is_complex(), listed.as_complex().unwrap_or(listed)) {
        (false, Type::F64) => (listed, "F64", 1),
        (false, Type::F32) => (listed, "F32", 2),
        (false, _) => (listed, "I64", 5),
        (true, Type::F64) => (listed, "C64", 9),
        (true, _) => (listed, "C32", 10),
    }
}

fn library_name(helpers: &Helpers, name: &str) -> String {
    format!("{}{name}", if helpers.has_runtime { "terrace_" } else { "" })
}

fn call(b: &mut Builder<'_>, helpers: &Helpers, name: &str, arguments: &[Value], result: Option<Type>) -> Op {
    *call_external(b, &library_name(helpers, name), arguments, result.as_slice())
}

/// The sizes in a reader's file. Their memref is the reader's own, so it is read here without becoming a value
/// that would be freed.
fn stated_sizes(b: &mut Builder<'_>, helpers: &Helpers, reader: Value, rank: usize) -> Values {
    const DESCRIPTOR_WORDS: i64 = 5;
    const ALIGNED_POINTER: i32 = 1;
    let (pointer, words) = (llvm::pointer_type(), ConstantOp::integer(b, Type::I64, DESCRIPTOR_WORDS));
    let descriptor = llvm::AllocaOp::build(b, pointer, words, Type::I64).result(b);
    let name = format!("_mlir_ciface_{}", library_name(helpers, "getSparseTensorReaderDimSizes"));
    call_external(b, &name, &[descriptor, reader], &[]);
    let word = |b: &mut Builder<'_>, ty, base, index| {
        let at = [GEPIndex::Constant(index)];
        let address =
            llvm::GEPOp::with_indices(b, pointer, Type::I64, base, &at, Default::default()).result(b);
        llvm::LoadOp::build(b, ty, address).result(b)
    };
    let sizes = word(b, pointer, descriptor, ALIGNED_POINTER);
    let size = |dim| {
        let size = word(b, Type::I64, sizes, dim as i32);
        b.cast_index(size, Type::INDEX)
    };
    (0..rank).map(size).collect()
}

fn constant_buffer(b: &mut Builder<'_>, numbers: impl Iterator<Item = i64>) -> Value {
    let numbers: Values = numbers.map(|number| b.index(number)).collect();
    b.buffer_of(&numbers)
}

fn require_name(ir: &Ir, file: Value) -> Result {
    let ty = file.ty(ir);
    ensure!(ty == llvm::pointer_type(), "needs the name of a file as an !llvm.ptr, but has {ty}");
    Ok(())
}

pub fn read(b: &mut Builder<'_>, helpers: &mut Helpers, op: NewOp) -> Result<Value> {
    let (file, ty) = (op.source(b), op.result(b).ty(b));
    require_name(b, file)?;
    let read = |b: &mut Builder<'_>, helpers: &mut Helpers, file: &[Value]| {
        smallvec![read_file(b, helpers, file[0], ty)]
    };
    Ok(helpers.call(b, "sparse_read", ty, &[file], read)[0])
}

fn read_file(b: &mut Builder<'_>, helpers: &mut Helpers, file: Value, ty: Type) -> Value {
    let (shape, element) = (ty.shape().unwrap_or_default(), ty.element_or_self());
    let (read_element, suffix, number) = file_element(element);
    let known = constant_buffer(b, shape.iter().map(|&size| size.max(0)));
    let arguments = [file, known, ConstantOp::integer(b, Type::I32, number)];
    let reader =
        call(b, helpers, "createCheckedSparseTensorReader", &arguments, Some(file.ty(b))).result(b, 0);
    let sizes = stated_sizes(b, helpers, reader, shape.len());
    let storage = Storage::unfilled(b, ty, &sizes);
    // To the reader, a size of 0 is one that is not known.
    for (&size, _) in sizes.iter().zip(shape).filter(|(_, known)| **known == 0) {
        let agrees = b.compare(Eq, size, 0);
        b.assert(agrees, "the file holds a tensor of another size");
    }

    // The reader only permutes. Its order is that in which the levels first name the dimensions.
    let mut order = Vec::new();
    level_parts(&storage.format).for_each(|(dim, _)| order.extend((!order.contains(&dim)).then_some(dim)));
    let place_of = |dim| order.iter().position(|&other| other == dim).unwrap_or(0);
    let forward = constant_buffer(b, order.iter().map(|&dim| dim as i64));
    let backward = constant_buffer(b, (0..order.len()).map(|dim| place_of(dim) as i64));
    let count = call(b, helpers, "getSparseTensorReaderNSE", &[reader], Some(Type::INDEX)).result(b, 0);
    let mut entries = Entries::allocate(b, order.len(), read_element, count);
    let arguments = [reader, forward, backward, entries.coordinates, entries.values];
    let name = format!("getSparseTensorReaderReadToBuffers0{suffix}");
    entries.is_sorted = call(b, helpers, &name, &arguments, Some(Type::I1)).result(b, 0);
    call(b, helpers, "delSparseTensorReader", &[reader], None);

    check_integers(b, entries.values, element);
    let rank = storage.format.levels.len();
    if element != read_element || rank != order.len() || !storage.windows.is_empty() {
        entries = entries.relocated(b, (rank, element), |b, read| {
            let dims: Values = (0..order.len()).map(|dim| read[place_of(dim)]).collect();
            storage.locate(b, &dims)
        });
    }
    storage.pack(b, helpers, entries, Repeats::Sum)
}

pub fn write(b: &mut Builder<'_>, helpers: &mut Helpers, op: OutOp) -> Result<Values> {
    let (tensor, file) = (op.tensor(b), op.destination(b));
    require_name(b, file)?;
    let (sizes, (element, suffix, _)) = (sizes_of(b, tensor), file_element(tensor.ty(b).element_or_self()));
    let entries =
        Entries::collect(b, &[Supply::whole(tensor)], (sizes.len(), element), |_, dims| dims.into());
    let (rank, numbers) = (b.index(sizes.len() as i64), b.buffer_of(&sizes));
    let cell = AllocOp::build(b, Type::memref(&[], element), &[], &[]).memref(b);
    let writer = call(b, helpers, "createSparseTensorWriter", &[file], Some(file.ty(b))).result(b, 0);
    call(b, helpers, "outSparseTensorWriterMetaData", &[writer, rank, entries.count, numbers], None);
    entries.visit(b, &[], &mut |b, dims, value, _| {
        (0..).zip(dims).for_each(|(at, &coordinate)| b.store(coordinate, numbers, at));
        terrace_memref::StoreOp::build(b, value, cell, &[]);
        call(b, helpers, &format!("outSparseTensorWriterNext{suffix}"), &[writer, rank, numbers, cell], None);
        Values::new()
    });
    call(b, helpers, "delSparseTensorWriter", &[writer], None);
    Ok(Values::new())
}
