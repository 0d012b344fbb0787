//! Calling a function that takes or gives sparse tensors, through one that takes and gives lists of entries.

use std::time::Duration;

use terrace_api::prelude::*;
use terrace_arith::SubFOp;
use terrace_func::{CallOp, FuncOp, ReturnOp};
use terrace_sparse_storage::{from_list, list_types, to_list};
use terrace_tensor::SparseFormat;

use crate::element::word;
use crate::{Array, Element, Outcome, Signature};

fn listed_types(types: &[(Type, Element)]) -> Types {
    let listed = |&(ty, _): &(Type, Element)| -> Types {
        if SparseFormat::describes(ty) { list_types(ty).into_iter().collect() } else { smallvec![ty] }
    };
    types.iter().flat_map(listed).collect()
}

/// Adds the function that calls that of `signature` on lists, if that has any sparse tensors, and gives its name.
///
/// Its last result is the time of the call in seconds, without that of packing and listing.
pub fn add_listing_entry(ir: &mut Ir, signature: &Signature) -> Option<String> {
    signature.inputs.iter().chain(&signature.results).find(|(ty, _)| SparseFormat::describes(*ty))?;
    let (module, inputs, mut results) =
        (ir.root(), listed_types(&signature.inputs), listed_types(&signature.results));
    results.push(Type::F64);
    let (name, clock) =
        (module.unused_symbol_name(ir, "terrace_listing_entry"), Name::new(terrace_runtime::CLOCK));
    let b = &mut Builder::new(ir, InsertPoint::End(module.region(ir, 0).only_block(ir)?));
    b.location = module.symbol_named(b, Name::new(&signature.name))?.location(b);
    let declaration = FuncOp::build(b, clock, Type::function(&[], &[Type::F64]));
    b.set_visibility(declaration, Visibility::Private);
    let function = FuncOp::build(b, name, Type::function(&inputs, &results));
    b.fill_block(function.body(b), &inputs, |b, given| {
        let mut given = given.iter().copied();
        let argument = |&(ty, _): &(Type, Element)| match SparseFormat::describes(ty) {
            true => Some(from_list(b, ty, [given.next()?, given.next()?, given.next()?])),
            false => given.next(),
        };
        let arguments: Values = signature.inputs.iter().filter_map(argument).collect();
        let types: Types = signature.results.iter().map(|&(ty, _)| ty).collect();
        let now = |b: &mut Builder<'_>| CallOp::build(b, &[Type::F64], &[], clock).result(b, 0);
        let (start, call, end) =
            (now(b), CallOp::build(b, &types, &arguments, Name::new(&signature.name)), now(b));
        let mut results = Values::new();
        for result in call.results(b) {
            match SparseFormat::describes(result.ty(b)) {
                true => results.extend(to_list(b, result)),
                false => results.push(result),
            }
        }
        results.push(SubFOp::build(b, end, start).result(b));
        ReturnOp::build(b, &results);
    });
    Some(name.to_string())
}

/// A dense array, or one of the lists of a sparse one.
pub struct Argument<'a> {
    pub element: Element,
    pub shape: Vec<i64>,
    pub bytes: &'a [u8],
}

/// The arguments of the listing function, or of a function that needs none.
pub fn spread_arguments<'a>(arguments: &'a [Array]) -> Vec<Argument<'a>> {
    let list = |element: Element, bytes: &'a [u8]| Argument {
        element,
        shape: vec![(bytes.len() / element.size()) as i64],
        bytes,
    };
    let spread = |array: &'a Array| match &array.coordinates {
        Some(coordinates) => vec![
            list(Element::Signed(8), bytemuck::cast_slice(&array.shape)),
            list(Element::Signed(8), bytemuck::cast_slice(coordinates)),
            list(array.element, &array.bytes),
        ],
        None => vec![Argument { element: array.element, shape: array.shape.clone(), bytes: &array.bytes }],
    };
    arguments.iter().flat_map(spread).collect()
}

/// What the function of `signature` gave, from the results of the listing function.
pub fn gather_results(signature: &Signature, listed: Outcome) -> Option<Outcome> {
    let (memrefs, mut listed) = (listed.memrefs, listed.results.into_iter());
    let words =
        |array: Array| Vec::from_iter(array.bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes));
    let gather = |&(ty, _): &(Type, Element)| {
        if !SparseFormat::describes(ty) {
            return listed.next();
        }
        let shape = words(listed.next()?).into_iter().map(u64::cast_signed).collect();
        Some(Array { shape, coordinates: Some(words(listed.next()?)), ..listed.next()? })
    };
    let results = signature.results.iter().map(gather).collect::<Option<_>>()?;
    let seconds = f64::from_bits(word(&listed.next()?.bytes));
    Some(Outcome { results, memrefs, time: Duration::try_from_secs_f64(seconds).unwrap_or_default() })
}
