//! Narrow floats and complex numbers.

use std::fs;

use terrace::execution::{Array, Backend, Element, Program, Settings};
use terrace::prelude::{Float, FloatFormat, Type};

use super::{backends, printed, run};

#[test]
fn passes_and_prints_halves_and_complex_numbers() {
    let program = "func.func @main(%h: f16, %b: bf16, %c: complex<f32>, %d: complex<f64>) -> (f16, bf16, complex<f32>, complex<f64>) {
      %hh = arith.mulf %h, %h : f16
      %bb = arith.addf %b, %b : bf16
      %cc = complex.mul %c, %c : complex<f32>
      %dd = complex.conj %d : complex<f64>
      return %hh, %bb, %cc, %dd : f16, bf16, complex<f32>, complex<f64>
    }";
    for backend in backends() {
        assert_eq!(
            printed(&format!("{backend} --input=1.5 --input=1e-39 --input=(1,2) --input=3,-4"), program),
            "2.250000e+00\n2.020381e-39\n(-3.000000e+00,4.000000e+00)\n(3.000000e+00,4.000000e+00)\n"
        );
    }
}

#[test]
fn arrays_of_bf16_go_through_files() {
    let program = "func.func @main(%x: tensor<?xbf16>) -> tensor<?xbf16> {
      %y = arith.negf %x : tensor<?xbf16>
      return %y : tensor<?xbf16>
    }";
    let folder = tempfile::tempdir().unwrap();
    let input = Array::from_slice(&[2], &[1.5f32, 257.]).unwrap().to_floats(Element::BFloat).unwrap();
    input.write_npy(fs::File::create(folder.path().join("x.npy")).unwrap()).unwrap();
    assert_eq!(run(folder.path(), "--input x.npy --output y.npy", program).0, 0);
    let output = Array::from_npy(&fs::read(folder.path().join("y.npy")).unwrap()).unwrap();
    assert_eq!(output.to_floats(Element::Float(8)).unwrap().to_vec::<f64>().unwrap(), [-1.5, -256.]);
}

/// Tries each number of each format, the ties between neighbours, and numbers just beside those.
#[test]
fn small_floats_convert_and_multiply_as_their_folds_do() {
    let is_small = |format: &FloatFormat| format.width() <= 8 && *format != FloatFormat::F8E8M0FNU;
    for format in FloatFormat::ALL.into_iter().filter(is_small) {
        let small = Type::float(format);
        let text = format!(
            "func.func @main(%x: tensor<?xf64>) -> (tensor<?xf64>, tensor<?xf64>) {{
               %a = arith.truncf %x : tensor<?xf64> to tensor<?x{small}>
               %b = arith.mulf %a, %a : tensor<?x{small}>
               %c = arith.extf %a : tensor<?x{small}> to tensor<?xf64>
               %d = arith.extf %b : tensor<?x{small}> to tensor<?xf64>
               return %c, %d : tensor<?xf64>, tensor<?xf64>
             }}"
        );
        let numbers: Vec<_> =
            (0..1 << format.width()).map(|bits| Float::from_bits(format, bits).to_f64()).collect();
        let around = |pair: &[f64]| {
            let tie = pair[0].midpoint(pair[1]);
            [pair[0], pair[0] * 1.2, tie, tie.next_up(), tie.next_down()]
        };
        let inputs: Vec<_> = numbers.windows(2).flat_map(around).chain([1e300, -1e-300]).collect();
        let round = |number: f64| Float::from_f64(format, number).to_f64();
        for backend in
            [Backend::Cranelift, Backend::Llvm].into_iter().filter(|backend| backend.is_available())
        {
            let (mut ir, settings) =
                (terrace::parse_str(&text).unwrap(), Settings { backend, ..Settings::default() });
            let mut program =
                Program::compile(&mut ir, "main", &terrace::pass_registry(), &settings).unwrap();
            let results =
                program.call(&[Array::from_slice(&[inputs.len()], &inputs).unwrap()]).unwrap().results;
            let [rounded, squares] = [0, 1].map(|index| results[index].to_vec::<f64>().unwrap());
            for (index, &input) in inputs.iter().enumerate() {
                let (found, expected) =
                    ([rounded[index], squares[index]], [round(input), round(round(input).powi(2))]);
                assert_eq!(
                    format!("{found:?}"),
                    format!("{expected:?}"),
                    "{input} as {small} on {backend:?}"
                );
            }
        }
    }
}

#[test]
fn a_fused_sum_of_halves_is_rounded_once() {
    let program = "func.func @main(%a: f16, %b: f16, %c: f16) -> f16 {
      %sum = math.fma %a, %b, %c : f16
      return %sum : f16
    }";
    for backend in backends() {
        assert_eq!(
            printed(&format!("{backend} --input=3 --input=683 --input=6e-8"), program),
            "2.050000e+03\n"
        );
    }
}
