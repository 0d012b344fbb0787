// RUN: --affine-scalrep=remarks --mlir-print-local-scope --verify-diagnostics

!m = memref<16xf32>
func.func private @opaque()

func.func @temporary(%x: f32, %y: f32) -> f32 {
  %t = memref.alloc() : !m
  affine.store %y, %t[1] : !m
  affine.store %x, %t[1] : !m
  call @opaque() : () -> ()
  %v = affine.load %t[1] : !m
  memref.dealloc %t : !m
  return %v : f32
}

func.func @past_a_loop(%a: !m, %x: f32, %y: f32) -> (f32, f32) {
  affine.store %x, %a[0] : !m
  affine.store %x, %a[9] : !m
  affine.for %i = 1 to 16 {
    // expected-note @+1 {{runs first}}
    affine.store %y, %a[%i] : !m
  }
  %kept = affine.load %a[0] : !m
  // expected-remark @+2 {{not replaced by an earlier value: that would break a flow dependence}}
  // expected-note @+1 {{after it}}
  %lost = affine.load %a[9] : !m
  return %kept, %lost : f32, f32
}

func.func @through_a_view(%a: !m, %x: f32, %y: f32) -> f32 {
  %view = memref.subview %a[4] [4] [2] : !m to memref<4xf32, strided<[2], offset: 4>>
  affine.store %x, %a[6] : !m
  affine.store %y, %view[1] : memref<4xf32, strided<[2], offset: 4>>
  %v = affine.load %a[6] : !m
  return %v : f32
}

func.func @broadcast_layout(%a: memref<4xf32, strided<[0]>>, %x: f32, %y: f32) -> f32 {
  affine.store %x, %a[0] : memref<4xf32, strided<[0]>>
  affine.store %y, %a[1] : memref<4xf32, strided<[0]>>
  %v = affine.load %a[0] : memref<4xf32, strided<[0]>>
  return %v : f32
}

func.func @other_regions(%a: !m, %x: f32) -> (f32, f32, f32) {
  affine.store %x, %a[0] : !m
  %first = affine.load %a[1] : !m
  %stored, %loaded = scf.execute_region -> (f32, f32) {
    %0 = affine.load %a[0] : !m
    %1 = affine.load %a[1] : !m
    scf.yield %0, %1 : f32, f32
  }
  %after = affine.load %a[0] : !m
  return %stored, %loaded, %after : f32, f32, f32
}
