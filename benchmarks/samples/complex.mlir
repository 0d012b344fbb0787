func.func @butterfly(%a: complex<f32>, %b: complex<f32>, %cos: f32, %sin: f32) -> (complex<f32>, complex<f32>, f32) {
  %twiddle = complex.create %cos, %sin : complex<f32>
  %turned = complex.mul %b, %twiddle : complex<f32>
  %sum = complex.add %a, %turned : complex<f32>
  %difference = complex.sub %a, %turned : complex<f32>
  %scale = complex.constant [0.5 : f32, 0.0 : f32] : complex<f32>
  %scaled = complex.mul %sum, %scale : complex<f32>
  %real = complex.re %difference : complex<f32>
  %size = complex.abs %scaled : complex<f32>
  %ratio = arith.divf %real, %size : f32
  return %scaled, %difference, %ratio : complex<f32>, complex<f32>, f32
}
