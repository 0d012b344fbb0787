// terrace opt --irdl-file=examples/poly.irdl.mlir examples/poly.mlir
func.func @at(%p: !poly.polynomial<f32, 3>, %x: f32) -> f32 {
  %y = "poly.evaluate"(%p, %x) : (!poly.polynomial<f32, 3>, f32) -> f32
  return %y : f32
}
