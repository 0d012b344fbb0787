// RUN: --expand-realloc --expand-strided-metadata

func.func @subview(%m: memref<?x8xf32>, %i: index) -> memref<3xf32, strided<[2], offset: ?>> {
  %s = memref.subview %m[%i, 1] [1, 3] [1, 2] : memref<?x8xf32> to memref<3xf32, strided<[2], offset: ?>>
  return %s : memref<3xf32, strided<[2], offset: ?>>
}

func.func @reshapes(%m: memref<?x6xf32>, %a: index, %b: index) -> (memref<?x2x6xf32>, memref<?x?x6xf32>, memref<?xf32>) {
  %one = memref.expand_shape %m [[0, 1], [2]] output_shape [%a, 2, 6] : memref<?x6xf32> into memref<?x2x6xf32>
  %two = memref.expand_shape %m [[0, 1], [2]] output_shape [%a, %b, 6] : memref<?x6xf32> into memref<?x?x6xf32>
  %flat = memref.collapse_shape %m [[0, 1]] : memref<?x6xf32> into memref<?xf32>
  return %one, %two, %flat : memref<?x2x6xf32>, memref<?x?x6xf32>, memref<?xf32>
}

func.func @allocation(%n: index) -> (memref<f32>, index) {
  %m = memref.alloc(%n) : memref<2x?x3xf32>
  %base, %offset, %sizes:3, %strides:3 = memref.extract_strided_metadata %m
    : memref<2x?x3xf32> -> memref<f32>, index, index, index, index, index, index, index
  return %base, %strides#0 : memref<f32>, index
}

// The pointer of a `memref.view` includes its shift.
func.func @pointers(%bytes: memref<64xi8>, %shift: index) -> index {
  %view = memref.view %bytes[%shift][] : memref<64xi8> to memref<4xf32>
  %part = memref.subview %view[1] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1], offset: 1>>
  %pointer = memref.extract_aligned_pointer_as_index %part : memref<2xf32, strided<[1], offset: 1>> -> index
  return %pointer : index
}

func.func @realloc(%m: memref<?xf32>, %n: index, %large: memref<8xf32>) -> (memref<?xf32>, memref<2xf32>) {
  %any = memref.realloc %m(%n) {alignment = 16} : memref<?xf32> to memref<?xf32>
  %small = memref.realloc %large : memref<8xf32> to memref<2xf32>
  return %any, %small : memref<?xf32>, memref<2xf32>
}

func.func @before_the_start(%m: memref<8xf32>) -> memref<2xf32, strided<[1], offset: ?>> {
  %back = arith.constant -1 : index
  %s = memref.subview %m[%back] [2] [1] : memref<8xf32> to memref<2xf32, strided<[1], offset: ?>>
  return %s : memref<2xf32, strided<[1], offset: ?>>
}

func.func @realloc_to_nothing(%m: memref<?xf32>) -> memref<0xf32> {
  %none = memref.realloc %m : memref<?xf32> to memref<0xf32>
  return %none : memref<0xf32>
}

func.func @size_as_bound(%m: memref<?xf32>, %n: index, %x: f32) {
  %zero = arith.constant 0 : index
  affine.for %i = 0 to 4 {
    %also_zero = arith.constant 0 : index
    %s = memref.subview %m[%i] [%n] [1] : memref<?xf32> to memref<?xf32, strided<[1], offset: ?>>
    %size = memref.dim %s, %also_zero : memref<?xf32, strided<[1], offset: ?>>
    affine.for %j = 0 to %size {
      memref.store %x, %s[%zero] : memref<?xf32, strided<[1], offset: ?>>
    }
  }
  return
}
