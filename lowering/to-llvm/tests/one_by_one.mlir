// RUN: --convert-math-to-llvm=approximate-log1p=false --convert-math-to-libm --convert-cf-to-llvm=index-bitwidth=32 --finalize-memref-to-llvm='index-bitwidth=32 use-aligned-alloc' --convert-arith-to-llvm=index-bitwidth=32 --convert-func-to-llvm=index-bitwidth=32 --reconcile-unrealized-casts

func.func private @log1pf(f32) -> f32

func.func @fill(%n: index, %x: f32) -> memref<?xf32> {
  %buffer = memref.alloc(%n) : memref<?xf32>
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  cf.br ^step(%zero : index)
^step(%i: index):
  %log = math.log1p %x : f32
  memref.store %log, %buffer[%i] : memref<?xf32>
  %next = arith.addi %i, %one : index
  %goes_on = arith.cmpi slt, %next, %n : index
  cf.cond_br %goes_on, ^step(%next : index), ^done(%buffer : memref<?xf32>)
^done(%result: memref<?xf32>):
  return %result : memref<?xf32>
}
