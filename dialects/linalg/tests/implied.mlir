// RUN: --mlir-print-op-generic --mlir-print-local-scope

// The generic form shows the bodies and maps that names imply.

func.func @conversions(%b: memref<?xi8>, %i: memref<?xi32>, %h: memref<?xf16>, %f: memref<?xf32>, %x: memref<?xindex>, %z: memref<?xcomplex<f32>>, %w: memref<?xcomplex<f64>>) {
  linalg.copy ins(%b : memref<?xi8>) outs(%i : memref<?xi32>)
  linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%b : memref<?xi8>) outs(%i : memref<?xi32>)
  linalg.copy ins(%i : memref<?xi32>) outs(%b : memref<?xi8>)
  linalg.copy ins(%h : memref<?xf16>) outs(%f : memref<?xf32>)
  linalg.copy ins(%f : memref<?xf32>) outs(%h : memref<?xf16>)
  linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%i : memref<?xi32>) outs(%f : memref<?xf32>)
  linalg.copy ins(%f : memref<?xf32>) outs(%i : memref<?xi32>)
  linalg.copy ins(%x : memref<?xindex>) outs(%i : memref<?xi32>)
  linalg.copy ins(%b : memref<?xi8>) outs(%z : memref<?xcomplex<f32>>)
  linalg.copy ins(%w : memref<?xcomplex<f64>>) outs(%z : memref<?xcomplex<f32>>)
  return
}

func.func @functions(%f: memref<?xf32>, %c: memref<?xi1>, %z: memref<?xcomplex<f32>>, %i: memref<?xi32>) {
  linalg.reciprocal ins(%f : memref<?xf32>) outs(%f : memref<?xf32>)
  linalg.square ins(%f : memref<?xf32>) outs(%f : memref<?xf32>)
  linalg.abs ins(%f : memref<?xf32>) outs(%f : memref<?xf32>)
  linalg.add ins(%c, %c : memref<?xi1>, memref<?xi1>) outs(%c : memref<?xi1>)
  linalg.div ins(%z, %z : memref<?xcomplex<f32>>, memref<?xcomplex<f32>>) outs(%z : memref<?xcomplex<f32>>)
  linalg.div_unsigned ins(%i, %i : memref<?xi32>, memref<?xi32>) outs(%i : memref<?xi32>)
  linalg.max ins(%f, %f : memref<?xf32>, memref<?xf32>) outs(%f : memref<?xf32>)
  linalg.min ins(%i, %i : memref<?xi32>, memref<?xi32>) outs(%i : memref<?xi32>)
  linalg.select ins(%c, %f, %f : memref<?xi1>, memref<?xf32>, memref<?xf32>) outs(%f : memref<?xf32>)
  return
}

func.func @loops(%m: memref<?x?xf16>, %t: memref<?x?x?xf32>, %o: memref<?x?xf32>, %q: memref<?x?x?x?xi8>, %zero: i32, %r: memref<?x?x?x?xi32>, %bound: f64) {
  linalg.batch_vecmat ins(%m, %t : memref<?x?xf16>, memref<?x?x?xf32>) outs(%o : memref<?x?xf32>)
  linalg.conv_2d_nchw_fchw_q {strides = dense<[2, 3]> : vector<2xi64>, dilations = dense<[1, 4]> : vector<2xi64>} ins(%q, %q, %zero, %zero : memref<?x?x?x?xi8>, memref<?x?x?x?xi8>, i32, i32) outs(%r : memref<?x?x?x?xi32>)
  linalg.depthwise_conv_1d_ncw_cw ins(%t, %o : memref<?x?x?xf32>, memref<?x?xf32>) outs(%t : memref<?x?x?xf32>)
  linalg.pooling_nhwc_min_unsigned ins(%q, %m : memref<?x?x?x?xi8>, memref<?x?xf16>) outs(%r : memref<?x?x?x?xi32>)
  linalg.fill_rng_2d ins(%bound, %bound, %zero : f64, f64, i32) outs(%o : memref<?x?xf32>)
  return
}
