//! `sparse_tensor.print`.

use terrace_api::prelude::*;
use terrace_arith::CmpIPredicate::Ne;
use terrace_sparse_tensor::StorageArray;
use terrace_vector::PrintOp;
use terrace_vector::PrintPunctuation::{self, Close, Comma, Newline, NoPunctuation, Open};

use super::arrays::{Shown, shown};
use crate::helpers::Helpers;
use crate::{Emit, Scalars, Storage};

pub fn print(b: &mut Builder<'_>, helpers: &mut Helpers, op: terrace_sparse_tensor::PrintOp) -> Values {
    let tensor = op.tensor(b);
    helpers.call(b, "sparse_print", tensor.ty(b), &[tensor], |b, helpers, arguments| {
        let storage = Storage::of(b, arguments[0]);
        let arrays: Vec<_> = (0..storage.arrays.len()).map(|index| shown(b, &storage, index)).collect();
        text(b, "---- Sparse Tensor ----\nnse = ");
        mark(b, arrays.last().map(|values| values.width), Newline);
        for (title, sizes) in [("dim = ", storage.sizes.clone()), ("lvl = ", storage.level_sizes(b))] {
            text(b, title);
            tuple(b, &sizes);
            mark(b, None, Newline);
        }
        for (kind, array) in storage.format.arrays().map(Some).chain([None]).zip(arrays) {
            match kind {
                Some(StorageArray::Positions(level)) => text(b, &format!("pos[{level}] : ")),
                Some(StorageArray::Coordinates(level)) => text(b, &format!("crd[{level}] : ")),
                None => text(b, "values : "),
            }
            let first = b.index(0);
            batches(b, helpers, &array, (0, first), kind.is_some());
            mark(b, None, Newline);
        }
        text(b, "----\n");
        Values::new()
    })
}

/// Prints the arrays under the position `parent` above the batch level `level`.
fn batches(
    b: &mut Builder<'_>,
    helpers: &mut Helpers,
    array: &Shown,
    (level, parent): (usize, Value),
    is_unsigned: bool,
) {
    let Some(&size) = array.batch_sizes.get(level) else {
        let start = b.mul(parent, array.width);
        let end = b.add(start, array.width);
        return list(b, helpers, [array.buffer, start, end], is_unsigned);
    };
    mark(b, None, Open);
    b.for_each(0, size, |b, coordinate| {
        let position = b.mul_add(parent, size, coordinate);
        batches(b, helpers, array, (level + 1, position), is_unsigned);
    });
    mark(b, None, Close);
}

/// Prints the elements of a buffer from a start up to an end.
fn list(b: &mut Builder<'_>, helpers: &mut Helpers, arguments: [Value; 3], is_unsigned: bool) {
    let ty = arguments[0].ty(b);
    helpers.call(b, "sparse_print_array", format!("{ty} {is_unsigned}"), &arguments, |b, _, arguments| {
        let [buffer, start, end] = std::array::from_fn(|index| arguments[index]);
        mark(b, None, Open);
        b.for_each(start, end, |b, at| {
            let is_later = b.compare(Ne, at, start);
            b.when(is_later, |b| mark(b, None, Comma));
            let element = if is_unsigned { b.load_index(buffer, at) } else { b.load(buffer, at) };
            match b.parts(element)[..] {
                [number] => mark(b, Some(number), NoPunctuation),
                ref parts => tuple(b, parts),
            }
        });
        mark(b, None, Close);
        Values::new()
    });
}

fn tuple(b: &mut Builder<'_>, numbers: &[Value]) {
    mark(b, None, Open);
    for (index, &number) in numbers.iter().enumerate() {
        mark(b, Some(number), if index + 1 < numbers.len() { Comma } else { Close });
    }
}

fn mark(b: &mut Builder<'_>, number: Option<Value>, punctuation: PrintPunctuation) {
    PrintOp::build(b, number).set_punctuation(b, punctuation);
}

fn text(b: &mut Builder<'_>, text: &str) {
    let op = PrintOp::build(b, None);
    b.set_attr_of(op, PrintOp::STRING_LITERAL, Attr::string(text));
}
