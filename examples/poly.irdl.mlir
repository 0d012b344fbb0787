// Polynomials over f32 or f64, of a bounded degree.
irdl.dialect @poly {
  irdl.type @polynomial {
    %f32 = irdl.is f32
    %f64 = irdl.is f64
    %scalar = irdl.any_of(%f32, %f64)
    %bound = irdl.base "#builtin.integer"
    irdl.parameters(scalar: %scalar, bound: %bound)
  }

  // %scalar stands for one type, so the point and the value have the type of the coefficients.
  irdl.operation @evaluate {
    %scalar = irdl.any
    %bound = irdl.any
    %polynomial = irdl.parametric @poly::@polynomial<%scalar, %bound>
    irdl.operands(polynomial: %polynomial, point: %scalar)
    irdl.results(value: %scalar)
  }
}
