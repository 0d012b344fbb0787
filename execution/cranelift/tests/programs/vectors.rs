//! Compares what packs compute with what lanes do: 16 elements fill registers exactly, and 17 do not.

use crate::compile;

const INTEGERS: [&str; 4] = ["i8", "i16", "i32", "i64"];
const FLOATS: [&str; 2] = ["f32", "f64"];
const SPECIAL: [f64; 8] = [0.0, -0.0, 1.0, -2.5, 0.5, 100.25, f64::NEG_INFINITY, f64::NAN];

type Buffer = [u64; 17];

fn width(element: &str) -> usize {
    element[1..].parse().unwrap()
}

/// Runs `body`, which computes `%r` from `%a` and `%b`. In it, `T` stands for their type, `R` for that of `%r`,
/// and `M` for that of a mask. Gives the bits of the first 16 elements for each pair of inputs.
fn run(
    body: &str,
    [from, to]: [&str; 2],
    length: usize,
    opt_level: u8,
    inputs: &[[Buffer; 2]],
) -> Vec<Vec<u8>> {
    let text = format!(
        "llvm.func @f(%pa: !llvm.ptr, %pb: !llvm.ptr, %pr: !llvm.ptr) {{
          %a = llvm.load %pa : !llvm.ptr -> T
          %b = llvm.load %pb : !llvm.ptr -> T
          {body}
          llvm.store %r, %pr : R, !llvm.ptr
          llvm.return
        }}"
    );
    let types = [("T", from), ("R", to), ("M", "i1")];
    let text = types
        .iter()
        .fold(text, |text, (name, element)| text.replace(name, &format!("vector<{length}x{element}>")));
    let code = compile(&text, opt_level).unwrap_or_else(|error| panic!("{text}\n{}", error.message()));
    let start = std::ptr::with_exposed_provenance::<()>(code.address("f").unwrap());
    // SAFETY: `f` has this signature, and `code` outlives the calls.
    let function =
        unsafe { std::mem::transmute::<*const (), extern "C" fn(&Buffer, &Buffer, &mut Buffer)>(start) };
    let call = |[a, b]: &[Buffer; 2]| {
        let mut result = Buffer::default();
        function(a, b, &mut result);
        result.iter().flat_map(|word| word.to_le_bytes()).take(2 * width(to)).collect()
    };
    inputs.iter().map(call).collect()
}

fn buffer(element: &str, bits: impl Iterator<Item = u64>) -> Buffer {
    let bytes: Vec<_> =
        bits.flat_map(|bits| bits.to_le_bytes().into_iter().take(width(element) / 8)).take(17 * 8).collect();
    std::array::from_fn(|word| u64::from_le_bytes(bytes.as_chunks().0[word]))
}

fn compare_on(body: &str, types: [&str; 2], floats: &[f64]) {
    let mut random = fastrand::Rng::with_seed(7);
    let mut draw = || match types[0] {
        "f32" => (floats[random.usize(..floats.len())] as f32).to_bits().into(),
        "f64" => floats[random.usize(..floats.len())].to_bits(),
        _ => [0, 1, u64::MAX, random.u64(..)][random.usize(..4)],
    };
    let inputs: Vec<_> =
        (0..30).map(|_| [(); 2].map(|()| buffer(types[0], std::iter::repeat_with(&mut draw)))).collect();
    let expected = run(body, types, 17, 0, &inputs);
    for opt_level in [0, 2] {
        assert_eq!(
            run(body, types, 16, opt_level, &inputs),
            expected,
            "{body} on {types:?} at -O{opt_level}"
        );
    }
}

fn compare(body: &str, types: [&str; 2]) {
    compare_on(body, types, &SPECIAL);
}

#[test]
fn integer_arithmetic() {
    for element in INTEGERS {
        for op in ["add", "sub", "mul", "and", "or", "xor"] {
            compare(&format!("%r = llvm.{op} %a, %b : T"), [element; 2]);
        }
        for op in ["smax", "smin", "umax", "umin", "sadd.sat", "usub.sat"] {
            compare(&format!("%r = llvm.intr.{op}(%a, %b) : (T, T) -> T"), [element; 2]);
        }
        for op in ["shl", "lshr", "ashr"] {
            compare(
                &format!("%c = llvm.mlir.constant(dense<3> : T) : T\n%r = llvm.{op} %a, %c : T"),
                [element; 2],
            );
        }
    }
}

#[test]
fn float_arithmetic() {
    for element in FLOATS {
        for op in ["fadd", "fsub", "fmul", "fdiv"] {
            compare_on(&format!("%r = llvm.{op} %a, %b : T"), [element; 2], &SPECIAL[2..6]);
        }
        for op in ["fabs", "sqrt", "ceil", "floor", "trunc", "roundeven"] {
            compare(&format!("%r = llvm.intr.{op}(%a) : (T) -> T"), [element; 2]);
        }
        compare("%r = llvm.intr.copysign(%a, %b) : (T, T) -> T", [element; 2]);
        compare_on("%r = llvm.intr.fma(%a, %b, %a) : (T, T, T) -> T", [element; 2], &SPECIAL[..6]);
    }
}

#[test]
fn extrema_order_zeros_and_treat_nan_as_each_op_says() {
    let lhs = buffer("f64", SPECIAL.iter().cycle().map(|number| number.to_bits()));
    for op in ["maximum", "minimum", "maxnum", "minnum"] {
        for bound in SPECIAL {
            let expected =
                SPECIAL.iter().cycle().take(16).map(|&number| match (number.is_nan(), bound.is_nan()) {
                    (true, _) | (_, true) if op.ends_with("imum") => f64::NAN,
                    (true, _) => bound,
                    (_, true) => number,
                    _ if op.starts_with("max") => std::cmp::max_by(number, bound, f64::total_cmp),
                    _ => std::cmp::min_by(number, bound, f64::total_cmp),
                });
            let expected = [expected.flat_map(f64::to_le_bytes).collect::<Vec<_>>()];
            let constant = format!("%c = llvm.mlir.constant(dense<{:#018x}> : T) : T", bound.to_bits());
            for (operands, length) in
                ["%a, %b", "%c, %a"].into_iter().flat_map(|operands| [(operands, 16), (operands, 17)])
            {
                let body = format!("{constant}\n%r = llvm.intr.{op}({operands}) : (T, T) -> T");
                assert_eq!(
                    run(&body, ["f64"; 2], length, 2, &[[lhs, [bound.to_bits(); 17]]]),
                    expected,
                    "{body}"
                );
            }
        }
    }
}

#[test]
fn comparisons_select_at_any_width() {
    let select = "%one = llvm.mlir.constant(dense<1> : R) : R
        %zero = llvm.mlir.zero : R
        %r = llvm.select %m, %one, %zero : M, R";
    for (element, to) in INTEGERS.into_iter().zip(INTEGERS.into_iter().rev()) {
        for predicate in ["eq", "ne", "slt", "sge", "ugt", "ule"] {
            compare(&format!("%m = llvm.icmp \"{predicate}\" %a, %b : T\n{select}"), [element, to]);
        }
    }
    for element in FLOATS {
        for predicate in "oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno".split(' ') {
            let test = format!("%m = llvm.fcmp \"{predicate}\" %a, %b : T");
            compare(&format!("{test}\n%r = llvm.select %m, %a, %b : M, T"), [element; 2]);
        }
        let test = "%less = llvm.fcmp \"olt\" %a, %b : T
            %all = llvm.mlir.constant(dense<true> : M) : M
            %m = llvm.xor %less, %all : M";
        for (op, to) in [("zext", "i16"), ("sext", "i64"), ("uitofp", "f32"), ("sitofp", "f64")] {
            compare(&format!("{test}\n%r = llvm.{op} %m : M to R"), [element, to]);
        }
    }
}

#[test]
fn conversions() {
    let convert = |op: &str, types| compare_on(&format!("%r = llvm.{op} %a : T to R"), types, &SPECIAL[..6]);
    for integer in INTEGERS {
        for wider in INTEGERS.into_iter().filter(|other| width(other) > width(integer)) {
            convert("sext", [integer, wider]);
            convert("zext", [integer, wider]);
            convert("trunc", [wider, integer]);
        }
        for float in FLOATS {
            convert("sitofp", [integer, float]);
            convert("uitofp", [integer, float]);
            convert("fptosi", [float, integer]);
        }
    }
    convert("fpext", ["f32", "f64"]);
    convert("fptrunc", ["f64", "f32"]);
    convert("bitcast", ["f32", "i32"]);
}

#[test]
fn masked_accesses_and_branches() {
    for predicate in ["slt", "sle"] {
        let body = format!(
            "%big = llvm.intr.smax(%a, %b) : (T, T) -> T
            %m = llvm.icmp \"{predicate}\" %a, %big : T
            %x = llvm.intr.masked.load %pb, %m, %a {{alignment = 4 : i32}} : (!llvm.ptr, M, T) -> T
            llvm.br ^next(%x, %m : T, M)
          ^next(%y: T, %n: M):
            llvm.intr.masked.store %y, %pr, %n {{alignment = 4 : i32}} : T, M into !llvm.ptr
            %r = llvm.load %pr : !llvm.ptr -> T"
        );
        compare(&body, ["i32"; 2]);
    }
}

#[test]
fn shuffles_pick_the_lanes_that_they_name() {
    let mut random = fastrand::Rng::with_seed(7);
    for (element, spread) in INTEGERS.into_iter().flat_map(|element| [(element, 4), (element, 32)]) {
        let order: Vec<_> = (0..16).map(|lane| (lane + random.u64(..spread)) % 32).collect();
        let inputs = [[buffer(element, 0..), buffer(element, 16..)]];
        let result =
            run(&format!("%r = llvm.shufflevector %a, %b {order:?} : T"), [element; 2], 16, 2, &inputs);
        assert_eq!(
            result[0].iter().step_by(width(element) / 8).map(|&lane| lane.into()).collect::<Vec<u64>>(),
            order
        );
    }
}
