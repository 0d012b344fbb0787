//! Random entries in random formats, moved in every way, against the same moves of dense tensors.

use fastrand::Rng;
use terrace::Source;
use terrace::execution::{Array, Element, Program, Settings, SparseFileFormat};

const ELEMENT: Element = Element::Float(8);
const SEEDS: u64 = 30;

/// An encoding in which any tensor of this rank can be stored, if it is small.
fn encoding(rng: &mut Rng, rank: usize) -> String {
    let mut levels: Vec<_> = (0..rank).map(|dim| format!("d{dim}")).collect();
    let dims = levels.join(", ");
    rng.shuffle(&mut levels);
    for outer in 0..rank {
        if rng.u8(..4) == 0 {
            let size = rng.usize(2..4);
            levels.push(format!("{} mod {size}", levels[outer]));
            levels[outer] += &format!(" floordiv {size}");
        }
    }
    let mut formats = vec!["batch".to_owned(); usize::from(rng.u8(..8) == 0)];
    while formats.len() < levels.len() {
        let (ranged, order) =
            (["compressed", "loose_compressed"][rng.usize(..2)], ["", ", nonordered"][rng.usize(..2)]);
        match (rng.u8(..4), rng.usize(..levels.len() - formats.len())) {
            (0, _) => formats.push("dense".to_owned()),
            (1, _) => formats.push(ranged.to_owned()),
            (_, singletons) => {
                let soa = ["", ", soa"][rng.usize(..2)];
                formats.push(format!("{ranged}(nonunique{order})"));
                for left in (0..singletons).rev() {
                    let properties = format!("{}{order}{soa}", if left > 0 { ", nonunique" } else { "" });
                    formats.push(
                        properties
                            .get(2..)
                            .map_or("singleton".to_owned(), |list| format!("singleton({list})")),
                    );
                }
            }
        }
    }
    let levels: Vec<_> =
        levels.iter().zip(formats).map(|(level, format)| format!("{level} : {format}")).collect();
    let (positions, coordinates) = ([0, 16, 32, 64][rng.usize(..4)], [0, 8, 16, 32, 64][rng.usize(..5)]);
    format!(
        ", #sparse_tensor.encoding<{{ map = ({dims}) -> ({}), posWidth = {positions}, crdWidth = {coordinates} }}>",
        levels.join(", ")
    )
}

fn listed<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// A function of one tensor, in which `encode` gives the encoding for each rank that it is asked for.
fn program(rng: &mut Rng, shape: &[i64], mut encode: impl FnMut(usize) -> String) -> String {
    let mut tensor = |shape: &[i64]| {
        let sizes: String =
            shape.iter().map(|&size| if size < 0 { "?x".to_owned() } else { format!("{size}x") }).collect();
        format!("tensor<{sizes}f64{}>", encode(shape.len()))
    };
    let (rank, from) = (shape.len(), tensor(shape));
    let (dims, zeros) = (listed((0..rank).map(|dim| format!("%i{dim}"))), listed(vec![0; rank]));
    let arguments = listed((0..rank).map(|dim| format!("%i{dim}: index")));
    let (to, body);
    match rng.u8(..7) {
        0 => {
            to = tensor(&vec![-1; rank]);
            body = format!("%b = sparse_tensor.convert %a : {from} to {to}");
        }
        1 => {
            to = tensor(&[shape.iter().product()]);
            body = format!("%b = tensor.collapse_shape %a [[{}]] : {from} into {to}", listed(0..rank));
        }
        2 => {
            let reversed: Vec<_> = shape.iter().rev().copied().collect();
            to = tensor(&reversed);
            body = format!(
                "%shape = arith.constant dense<[{}]> : tensor<{rank}xindex>
                 %b = tensor.reshape %a(%shape) : ({from}, tensor<{rank}xindex>) -> {to}",
                listed(reversed)
            );
        }
        3 => {
            let (dim, mut joined) = (rng.usize(..rank), shape.to_vec());
            joined[dim] *= 2;
            to = tensor(&joined);
            body = format!("%b = tensor.concat dim({dim}) %a, %a : ({from}, {from}) -> {to}");
        }
        4 => {
            to = tensor(&shape.iter().map(|size| size + 1).collect::<Vec<_>>());
            body = format!(
                "%fill = arith.constant {}.0 : f64
                 %b = tensor.pad %a low[{}] high[{zeros}] {{ ^bb0({arguments}): tensor.yield %fill : f64 }} : {from} to {to}",
                rng.u8(..3) / 2,
                listed(vec![1; rank])
            );
        }
        5 if !shape.contains(&0) => {
            let offsets: Vec<_> = shape.iter().map(|&size| rng.i64(0..size)).collect();
            let sizes: Vec<_> =
                shape.iter().zip(&offsets).map(|(size, offset)| (size - offset + 1) / 2).collect();
            to = tensor(&sizes);
            let [offsets, sizes, strides] = [offsets, sizes, vec![2; rank]].map(listed);
            body = format!("%b = tensor.extract_slice %a[{offsets}] [{sizes}] [{strides}] : {from} to {to}");
        }
        _ => {
            to = tensor(shape);
            body = format!(
                "%empty = arith.constant dense<0.0> : {to}
                 %b = sparse_tensor.foreach in %a init(%empty) : {from}, {to} -> {to} do {{
                 ^bb0({arguments}, %stored: f64, %sofar: {to}):
                   %found = tensor.extract %a[{dims}] : {from}
                   %value = arith.addf %stored, %found : f64
                   %more = tensor.insert %value into %sofar[{dims}] : {to}
                   sparse_tensor.yield %more : {to}
                 }}"
            );
        }
    }
    format!("func.func @main(%a: {from}) -> {to} {{\n{body}\nreturn %b : {to}\n}}")
}

fn call(program: &str, argument: Array) -> Array {
    let compile = |mut ir| Program::compile(&mut ir, "main", &terrace::pass_registry(), &Settings::default());
    let outcome =
        terrace::parse_str(program).and_then(compile).and_then(|mut program| program.call(&[argument]));
    outcome.unwrap_or_else(|error| panic!("{error}\n{program}")).results.remove(0)
}

fn through_file(rng: &mut Rng, array: &Array) -> Array {
    let is_market = array.shape().len() <= 2 && rng.bool();
    let mut file = Vec::new();
    let format = if is_market { SparseFileFormat::MatrixMarket } else { SparseFileFormat::Frostt };
    array.write_sparse_file(&mut file, format).unwrap();
    Array::from_sparse_file(&Source::from_text("file", file), ELEMENT, &vec![-1; array.shape().len()])
        .unwrap()
}

#[test]
fn every_format_holds_what_a_dense_tensor_does() {
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let shape: Vec<_> =
            (0..rng.usize(1..4)).map(|_| if rng.u8(..20) == 0 { 0 } else { rng.i64(1..8) }).collect();
        let count = rng.i64(0..=shape.iter().product()) as usize;
        let coordinates =
            shape.iter().cycle().take(count * shape.len()).map(|&size| rng.u64(..size as u64)).collect();
        let values = (0..count).flat_map(|_| (f64::from(rng.i32(-99..100)) / 7.0).to_le_bytes()).collect();
        let entries = Array::sparse(ELEMENT, &shape, coordinates, values).unwrap();
        assert_eq!(through_file(rng, &entries), entries, "seed {seed}");

        let dense =
            call(&program(&mut rng.clone(), &shape, |_| String::new()), entries.to_dense(ELEMENT).unwrap());
        let formats = &mut Rng::with_seed(!seed);
        let program = program(rng, &shape, |rank| encoding(formats, rank));
        let sparse = through_file(rng, &call(&program, entries));
        assert_eq!(sparse.to_dense(ELEMENT).unwrap(), dense, "seed {seed}\n{program}");
    }
}
