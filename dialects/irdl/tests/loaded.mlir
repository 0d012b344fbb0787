// RUN: --allow-unregistered-dialect --irdl-file=%S/inputs/signal.mlir --irdl-file=%S/inputs/units.mlir
// RUN: --allow-unregistered-dialect --irdl-file=%S/inputs/units.mlir --irdl-file=%S/inputs/signal.mlir

!audio = !signal.wave<f32, #units.hertz<44100>>

func.func @f(%a: !audio, %b: !audio) {
  %sum = "signal.mix"(%a, %b, %b) {gain = 0.5, note} : (!audio, !audio, !audio) -> !audio
  %end = "units.duration"(%sum) : (!audio) -> !units.seconds
  "signal.map"(%sum, %end) ({
  ^bb0(%sample: f32):
    "demo.done"() : () -> ()
  }) {operandSegmentSizes = array<i32: 1, 0, 1>} : (!audio, !units.seconds) -> ()
  return
}
