//! Matrices of `i32` as tensors, memrefs and vectors. Integers keep results exact in any order of evaluation.

use super::scalars::{self, TOTAL_OPS, below, binary};
use crate::programs::writer::{Value, Writer};

type Shape = [usize; 2];

const MAPS: [&str; 2] = ["affine_map<(i, j) -> (i, j)>", "affine_map<(i, j) -> (j, i)>"];
const ANY_LAYOUT: &str = "strided<[?, ?], offset: ?>";

fn any_shape(w: &mut Writer) -> Shape {
    [(); 2].map(|()| w.choose(&[2, 3, 3, 4, 1]))
}

fn shape_of(array: &Value) -> Shape {
    [array.shape[0], array.shape[1]]
}

fn static_type(kind: &str, [rows, columns]: Shape) -> String {
    format!("{kind}<{rows}x{columns}xi32>")
}

fn is(array: &Value, kind: &str) -> bool {
    array.ty.starts_with(kind)
}

pub fn parameter(w: &mut Writer) -> Value {
    let shape = any_shape(w);
    let ty = match w.rng.u8(..6) {
        0 => static_type("vector", shape),
        1 => format!("memref<?x?xi32, {ANY_LAYOUT}>"),
        2 => "tensor<?x?xi32>".to_owned(),
        _ => static_type("tensor", shape),
    };
    w.fresh(&ty, &shape)
}

/// An array of the type and shape of `model`.
pub fn like(w: &mut Writer, model: &Value) -> Value {
    let array = any(w, &model.ty[..6], shape_of(model));
    cast(w, &array, &model.ty)
}

fn cast(w: &mut Writer, array: &Value, ty: &str) -> Value {
    match array.ty == ty {
        true => array.clone(),
        false => w.define(ty, &array.shape, format_args!("{}.cast {array} : {} to {ty}", &ty[..6], array.ty)),
    }
}

/// A tensor, memref or vector of `shape`: mostly one in scope.
fn any(w: &mut Writer, kind: &str, shape: Shape) -> Value {
    if let Some(array) = w.find(|array| is(array, kind) && array.shape == shape).filter(|_| w.rng.u8(..6) > 0)
    {
        return array;
    }
    let ty = static_type(kind, shape);
    if kind == "memref" {
        let (op, contents) = (w.choose(&["alloc", "alloc", "alloca"]), any(w, "vector", shape));
        // Only the outermost block of `main` outlives all that could be given a buffer on the stack.
        let op = if w.depth == 1 && w.text.contains("@main") { op } else { "alloc" };
        let (zero, buffer) =
            (w.constant("index", 0), w.define(&ty, &shape, format_args!("memref.{op}() : {ty}")));
        w.line(format_args!(
            "vector.transfer_write {contents}, {buffer}[{zero}, {zero}] : {}, {ty}",
            contents.ty
        ));
        return buffer;
    }
    let scalar = scalars::any(w, "i32");
    match (w.rng.u8(..4), kind) {
        (0, "vector") => w.define(&ty, &shape, format_args!("vector.broadcast {scalar} : i32 to {ty}")),
        (0, _) => {
            let empty = w.fresh(&ty, &shape);
            w.line(format_args!("{empty} = tensor.empty() : {ty}"));
            w.define(
                &ty,
                &shape,
                format_args!("linalg.fill ins({scalar} : i32) outs({empty} : {ty}) -> {ty}"),
            )
        }
        (1, "tensor") => with_body(w, &ty, shape, "tensor.generate", &format!(": {ty}")),
        _ => {
            let mut row = |_| (0..shape[1]).map(|_| w.rng.i32(-9..10)).collect::<Vec<_>>();
            let rows: Vec<_> = (0..shape[0]).map(&mut row).collect();
            w.define(&ty, &shape, format_args!("arith.constant dense<{rows:?}> : {ty}"))
        }
    }
}

/// An op whose region computes an element from its position.
fn with_body(w: &mut Writer, ty: &str, shape: Shape, head: &str, tail: &str) -> Value {
    let (result, [row, column]) = (w.fresh(ty, &shape), [(); 2].map(|()| w.fresh("index", &[])));
    w.region(format_args!("{result} = {head} {{ ^body({row}: index, {column}: index):"), &[], |w| {
        let position = binary(w, "subi", &row, &column);
        let position = w.scalar("i32", format_args!("arith.index_cast {position} : index to i32"));
        let element = combine(w, &position);
        w.line(format_args!("tensor.yield {element} : i32"));
    });
    w.line(format_args!("}} {tail}"));
    w.scope.push(result.clone());
    result
}

fn combine(w: &mut Writer, element: &Value) -> Value {
    let (op, other) = (w.choose(&TOTAL_OPS), scalars::any(w, "i32"));
    binary(w, op, element, &other)
}

fn position(w: &mut Writer, [rows, columns]: Shape) -> String {
    format!("[{}, {}]", below(w, rows), below(w, columns))
}

/// The offsets, sizes and strides of a part of an array of `shape`, and the shape of that part.
fn window(w: &mut Writer, shape: Shape) -> (String, Shape) {
    let [(row, rows, down), (column, columns, across)] = shape.map(|whole| {
        let stride = w.rng.usize(1..3);
        let size = w.rng.usize(1..=whole.div_ceil(stride));
        (below(w, whole - (size - 1) * stride), size, stride)
    });
    (format!("[{row}, {column}] [{rows}, {columns}] [{down}, {across}]"), [rows, columns])
}

fn read(w: &mut Writer, array: &Value, start: &str, shape: Shape) -> Value {
    let (ty, padding) = (static_type("vector", shape), scalars::any(w, "i32"));
    w.define(&ty, &shape, format_args!("vector.transfer_read {array}{start}, {padding} : {}, {ty}", array.ty))
}

pub fn print(w: &mut Writer, array: &Value) {
    let zero = w.constant("index", 0);
    let vector = match is(array, "vector") {
        true => array.clone(),
        false => read(w, array, &format!("[{zero}, {zero}]"), shape_of(array)),
    };
    w.line(format_args!("vector.print {vector} : {}", vector.ty));
}

pub fn compute(w: &mut Writer) {
    let (kind, shape) = (w.choose(&["tensor", "tensor", "tensor", "memref", "vector"]), any_shape(w));
    let array = w.find(|array| is(array, kind)).unwrap_or_else(|| any(w, kind, shape));
    match kind {
        "tensor" if w.rng.bool() => on_tensor(w, &array),
        "tensor" => structured(w, &array),
        "memref" => on_memref(w, &array),
        _ => on_vector(w, &array),
    }
}

fn on_tensor(w: &mut Writer, tensor: &Value) {
    let (ty, shape @ [rows, columns]) = (&tensor.ty, shape_of(tensor));
    let (at, (part, part_shape)) = (position(w, shape), window(w, shape));
    let part_type = static_type("tensor", part_shape);
    match w.rng.u8(..10) {
        0 => w.scalar("i32", format_args!("tensor.extract {tensor}{at} : {ty}")),
        1 => {
            let element = scalars::any(w, "i32");
            w.define(ty, &shape, format_args!("tensor.insert {element} into {tensor}{at} : {ty}"))
        }
        2 => w.define(
            &part_type,
            &part_shape,
            format_args!("tensor.extract_slice {tensor}{part} : {ty} to {part_type}"),
        ),
        3 | 4 => {
            let mut source = any(w, "tensor", part_shape);
            if w.rng.bool() {
                let op = format!("tensor.extract_slice {tensor}{part} : {ty} to {part_type}");
                let slice = w.define(&part_type, &part_shape, op);
                source = generic(w, &slice);
            }
            let source = cast(w, &source, &part_type);
            w.define(
                ty,
                &shape,
                format_args!("tensor.insert_slice {source} into {tensor}{part} : {part_type} into {ty}"),
            )
        }
        5 => {
            let whole = cast(w, tensor, &static_type("tensor", shape));
            let (flat, turned) = (w.fresh(&format!("tensor<{}xi32>", rows * columns), &[]), [columns, rows]);
            w.line(format_args!(
                "{flat} = tensor.collapse_shape {whole} [[0, 1]] : {} into {}",
                whole.ty, flat.ty
            ));
            let to = static_type("tensor", turned);
            let op = format!(
                "tensor.expand_shape {flat} [[0, 1]] output_shape {turned:?} : {} into {to}",
                flat.ty
            );
            w.define(&to, &turned, op)
        }
        6 if rows < 4 && columns < 4 => {
            let (whole, padded) = (cast(w, tensor, &static_type("tensor", shape)), [rows + 1, columns + 1]);
            let to = static_type("tensor", padded);
            let head = format!("tensor.pad {whole} low[1, 0] high[0, 1]");
            with_body(w, &to, padded, &head, &format!(": {} to {to}", whole.ty))
        }
        7 => read(w, tensor, &at, part_shape),
        8 => {
            let vector = any(w, "vector", part_shape);
            w.define(
                ty,
                &shape,
                format_args!("vector.transfer_write {vector}, {tensor}{at} : {}, {ty}", vector.ty),
            )
        }
        _ => {
            let (op, other) = (w.choose(&TOTAL_OPS), like(w, tensor));
            binary(w, op, tensor, &other)
        }
    };
}

/// An elementwise op into `init`, with one input that may be transposed.
fn generic(w: &mut Writer, init: &Value) -> Value {
    let (ty, shape @ [rows, columns], turn) = (&init.ty, shape_of(init), w.rng.usize(..2));
    let (first, second) = (any(w, "tensor", shape), any(w, "tensor", [shape, [columns, rows]][turn]));
    let (result, elements @ [left, right, old]) =
        (w.fresh(ty, &shape), &[(); 3].map(|()| w.fresh("i32", &[])));
    let head = format!(
        r#"{result} = linalg.generic {{indexing_maps = [{same}, {}, {same}], iterator_types = ["parallel", "parallel"]}}
          ins({first}, {second} : {}, {}) outs({init} : {ty}) {{ ^body({left}: i32, {right}: i32, {old}: i32):"#,
        MAPS[turn],
        first.ty,
        second.ty,
        same = MAPS[0]
    );
    w.region(head, elements, |w| {
        if w.rng.u8(..4) == 0 {
            let row = w.scalar("index", "linalg.index 0 : index");
            w.scalar("i32", format_args!("arith.index_cast {row} : index to i32"));
        }
        let element = combine(w, left);
        let element = binary(w, "subi", &element, right);
        let element = combine(w, &element);
        w.line(format_args!("linalg.yield {element} : i32"));
    });
    w.line(format_args!("}} -> {ty}"));
    w.scope.push(result.clone());
    result
}

fn structured(w: &mut Writer, init: &Value) {
    let (ty, shape @ [rows, columns], inner) = (&init.ty, shape_of(init), w.rng.usize(1..4));
    let (op, shapes) = match w.rng.u8(..6) {
        0 => ("matmul", [[rows, inner], [inner, columns]]),
        1 => ("conv_2d", [[rows + 1, columns + inner - 1], [2, inner]]),
        2 => ("add", [shape; 2]),
        _ => return drop(generic(w, init)),
    };
    let [left, right] = shapes.map(|shape| any(w, "tensor", shape));
    let inputs = format!("{left}, {right} : {}, {}", left.ty, right.ty);
    w.define(ty, &shape, format_args!("linalg.{op} ins({inputs}) outs({init} : {ty}) -> {ty}"));
}

fn on_memref(w: &mut Writer, memref: &Value) {
    let (ty, shape) = (&memref.ty, shape_of(memref));
    let (at, (part, part_shape), element) = (position(w, shape), window(w, shape), scalars::any(w, "i32"));
    match w.rng.u8(..7) {
        0 | 1 => drop(w.scalar("i32", format_args!("memref.load {memref}{at} : {ty}"))),
        2 | 3 => w.line(format_args!("memref.store {element}, {memref}{at} : {ty}")),
        4 => {
            let whole = cast(w, memref, &format!("memref<?x?xi32, {ANY_LAYOUT}>"));
            let to = static_type("memref", part_shape).replace('>', &format!(", {ANY_LAYOUT}>"));
            w.define(&to, &part_shape, format_args!("memref.subview {whole}{part} : {} to {to}", whole.ty));
        }
        5 => w.line(format_args!("linalg.fill ins({element} : i32) outs({memref} : {ty})")),
        _ => {
            let vector = any(w, "vector", part_shape);
            w.line(format_args!("vector.transfer_write {vector}, {memref}{at} : {}, {ty}", vector.ty));
        }
    }
}

fn on_vector(w: &mut Writer, vector: &Value) {
    let (ty, shape @ [rows, columns]) = (&vector.ty, shape_of(vector));
    let (row, lane, turned) = (w.rng.usize(..rows), below(w, columns), [columns, rows]);
    let turned_type = static_type("vector", turned);
    match w.rng.u8(..7) {
        0 => w.scalar("i32", format_args!("vector.extract {vector}[{row}, {lane}] : i32 from {ty}")),
        1 => {
            let element = scalars::any(w, "i32");
            w.define(
                ty,
                &shape,
                format_args!("vector.insert {element}, {vector}[{row}, {lane}] : i32 into {ty}"),
            )
        }
        2 => w.define(
            &turned_type,
            &turned,
            format_args!("vector.transpose {vector}, [1, 0] : {ty} to {turned_type}"),
        ),
        3 => w.define(
            &turned_type,
            &turned,
            format_args!("vector.shape_cast {vector} : {ty} to {turned_type}"),
        ),
        4 => {
            let (kind, start) = (w.choose(&["add", "mul", "xor", "minsi", "maxui"]), scalars::any(w, "i32"));
            w.scalar(
                "i32",
                format_args!("vector.multi_reduction <{kind}>, {vector}, {start} [0, 1] : {ty} to i32"),
            )
        }
        5 => {
            let (other, mask) = (like(w, vector), Vec::from_iter((0..rows).map(|_| w.rng.usize(..2 * rows))));
            w.define(ty, &shape, format_args!("vector.shuffle {vector}, {other} {mask:?} : {ty}, {ty}"))
        }
        _ => {
            let (op, other) = (w.choose(&TOTAL_OPS), like(w, vector));
            binary(w, op, vector, &other)
        }
    };
}
