//! The numbers that optimised linalg gives.

use terrace::execution::{Array, Program, Settings};

fn call(text: &str, threads: usize, arguments: &[Array]) -> Vec<f32> {
    let settings = Settings { threads: std::num::NonZeroUsize::new(threads), ..Settings::default() };
    let mut program =
        Program::compile(&mut terrace::parse_str(text).unwrap(), "f", &terrace::pass_registry(), &settings)
            .unwrap();
    program.call(arguments).unwrap().results[0].to_vec().unwrap()
}

fn random_array(shape: &[usize]) -> Array {
    let mut rng = fastrand::Rng::with_seed(shape[0] as u64);
    Array::from_slice(shape, &Vec::from_iter((0..shape.iter().product()).map(|_: usize| rng.f32() - 0.5)))
        .unwrap()
}

/// A series that has no cancellation.
fn erf(x: f64) -> f64 {
    if x.abs() > 6.0 {
        return x.signum();
    }
    let terms =
        (0..200).scan(x, |term, n| Some(std::mem::replace(term, *term * 2.0 * x * x / f64::from(2 * n + 3))));
    terms.sum::<f64>() * (-x * x).exp() * std::f64::consts::FRAC_2_SQRT_PI
}

#[test]
fn library_functions_keep_their_stated_accuracy() {
    let specials =
        [0.0, -0.0, 1.0, f32::INFINITY, f32::NEG_INFINITY, f32::NAN, f32::MAX, 88.72, 88.73, -103.9];
    let dense = (-20_000..20_000).map(|step| step as f32 / 1999.0);
    let inputs: Vec<_> =
        (0..=u32::MAX).step_by(40_009).map(f32::from_bits).chain(dense).chain(specials).collect();
    let argument = [Array::from_slice(&[inputs.len()], &inputs).unwrap()];
    type Case = (&'static str, fn(f64) -> f64, u32);
    let cases: [Case; 5] = [
        ("exp", f64::exp, 2),
        ("log", f64::ln, 2),
        ("rsqrt", |x| 1.0 / x.sqrt(), 2),
        ("tanh", f64::tanh, 6),
        ("erf", erf, 6),
    ];
    for (name, exact, most_steps) in cases {
        let text = format!(
            "func.func @f(%x: tensor<?xf32>) -> tensor<?xf32> {{\n%y = math.{name} %x : tensor<?xf32>\nreturn %y : tensor<?xf32>\n}}"
        );
        for (&input, found) in inputs.iter().zip(call(&text, 2, &argument)) {
            let wanted = exact(input.into()) as f32;
            let steps = if wanted.is_finite() && input.is_finite() && wanted != 0.0 { most_steps } else { 0 };
            let is_close =
                found.to_bits().abs_diff(wanted.to_bits()) <= steps || wanted.is_nan() && found.is_nan();
            assert!(is_close, "{name}({input:e}) gives {found:e}, and not {wanted:e}");
        }
    }
}

#[test]
fn a_product_and_its_softmax_do_not_depend_on_the_thread_count() {
    let text = "func.func @f(%a: tensor<70x9000xf32>, %b: tensor<9000x50xf32>) -> tensor<70x50xf32> {
      %zeros = arith.constant dense<0.0> : tensor<70x50xf32>
      %c = linalg.matmul ins(%a, %b : tensor<70x9000xf32>, tensor<9000x50xf32>) outs(%zeros : tensor<70x50xf32>) -> tensor<70x50xf32>
      %d = linalg.softmax dimension(1) ins(%c : tensor<70x50xf32>) outs(%zeros : tensor<70x50xf32>) -> tensor<70x50xf32>
      return %d : tensor<70x50xf32>
    }";
    let arguments = [random_array(&[70, 9000]), random_array(&[9000, 50])];
    let found = call(text, 1, &arguments);
    assert_eq!(call(text, 3, &arguments), found);

    let [a, b] = arguments.map(|array| array.to_vec::<f32>().unwrap());
    let power =
        |column: usize| (0..9000).map(|k| f64::from(a[k]) * f64::from(b[k * 50 + column])).sum::<f64>().exp();
    let total: f64 = (0..50).map(power).sum();
    assert!((0..50).all(|column| (f64::from(found[column]) * total / power(column) - 1.0).abs() < 1e-3));
}

#[test]
fn a_product_that_overwrites_a_factor_keeps_the_order_of_its_loops() {
    let text = |flags: &str| {
        format!(
            "func.func @f(%a: memref<20x20xf32>, %b: memref<20x20xf32>) -> memref<20x20xf32> {{
              linalg.generic {{
                indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>],
                iterator_types = [\"parallel\", \"parallel\", \"reduction\"]
              }} ins(%a, %b : memref<20x20xf32>, memref<20x20xf32>) outs(%a : memref<20x20xf32>) {{
              ^body(%x: f32, %y: f32, %total: f32):
                %product = arith.mulf %x, %y {flags} : f32
                %sum = arith.addf %total, %product {flags} : f32
                linalg.yield %sum : f32
              }}
              return %a : memref<20x20xf32>
            }}"
        )
    };
    let arguments = [random_array(&[20, 20]), random_array(&[20, 20])];
    assert_eq!(call(&text("fastmath<fast>"), 2, &arguments), call(&text(""), 2, &arguments));
}

#[test]
fn a_window_of_one_element_does_not_stretch_the_loop_to_its_input() {
    let program = "func.func @main(%n: index) -> tensor<4xi32> {
      %image = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
      %filter = arith.constant dense<10> : tensor<1xi32>
      %zero = arith.constant 0 : i32
      %whole = linalg.fill ins(%zero : i32) outs(%image : tensor<4xi32>) -> tensor<4xi32>
      %part = tensor.extract_slice %whole[0] [%n] [1] : tensor<4xi32> to tensor<?xi32>
      %new = linalg.conv_1d ins(%image, %filter : tensor<4xi32>, tensor<1xi32>) outs(%part : tensor<?xi32>) -> tensor<?xi32>
      %all = tensor.insert_slice %new into %whole[0] [%n] [1] : tensor<?xi32> into tensor<4xi32>
      return %all : tensor<4xi32>
    }";
    assert_eq!(super::printed("--input 2", program), "10 20 0 0\n");
}
