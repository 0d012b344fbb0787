// RUN: --allow-unregistered-dialect --irdl-file=%S/inputs/signal.mlir --irdl-file=%S/inputs/units.mlir --split-input-file --verify-diagnostics=only-expected

// expected-error @+1 {{parameter 'sample' must be f32 or f64, but is i8}}
func.func private @f(!signal.wave<i8, #units.hertz<1>>)

// -----

// expected-note @+1 {{operand 'first', which bound it}}
func.func @f(%a: !signal.wave<f32, #units.hertz<1>>,
             %b: !signal.wave<f64, #units.hertz<1>>) {
  // expected-error @+1 {{operand 'others' must be !signal.wave<f32, #units.hertz<1 : i64>> to agree with operand 'first'}}
  "signal.mix"(%a, %b) {gain = 1.0} : (!signal.wave<f32, #units.hertz<1>>, !signal.wave<f64, #units.hertz<1>>) -> i1
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @+1 {{attribute 'gain' is missing}}
  "signal.mix"(%a) : (i32) -> i32
  return
}

// -----

func.func @f(%a: !signal.wave<f32, #units.hertz<1>>) {
  // expected-error @+2 {{argument 0 of region 'body' must be f32 to agree with operand 'input', but is f64}}
  "signal.map"(%a) ({
  ^bb0(%sample: f64):
    "demo.done"() : () -> ()
  }) {operandSegmentSizes = array<i32: 1, 0, 0>} : (!signal.wave<f32, #units.hertz<1>>) -> ()
  return
}
