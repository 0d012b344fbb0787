// RUN: --convert-to-llvm

func.func @both(%buffer: memref<4xf32, strided<[1], offset: ?>>, %n: index) -> index {
  user.publish %buffer : memref<4xf32, strided<[1], offset: ?>>
  %twice = user.twice %n
  return %twice : index
}
