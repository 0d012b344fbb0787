// RUN: --mlir-to-llvmir

llvm.mlir.global @declared() : i32
llvm.mlir.global internal thread_local @undefined() {addr_space = 1 : i32, alignment = 16} : i32
llvm.mlir.global private unnamed_addr constant @"a \22name\22\0A"("quote \22, slash \\, \FF\00") {section = "a\22b"}
llvm.mlir.global @"0"(true) : i32
llvm.mlir.global @wide(-1 : i128) : i128

llvm.mlir.global @half(1.5 : f16) : f16
llvm.mlir.global @brain(1.5 : bf16) : bf16
llvm.mlir.global @tenth(0.1 : f32) : f32
llvm.mlir.global @signalling(0xFF800001 : f32) : f32
llvm.mlir.global @extended(1.5 : f80) : f80
llvm.mlir.global @quad(1.5 : f128) : f128

llvm.mlir.global @matrix(dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>) : !llvm.array<2 x array<2 x i32>>
llvm.mlir.global @bytes(dense<[0, 65, -1]> : tensor<3xi8>) : !llvm.array<3 x i8>
llvm.mlir.global @splat(dense<2.0> : vector<2x4xf64>) : !llvm.array<2 x vector<4xf64>>
llvm.mlir.global @zeros(dense<0.0> : tensor<4000000000xf32>) : !llvm.array<4000000000 x f32>
llvm.mlir.global @complex(dense<[(1, 2), (3, 4)]> : tensor<2xcomplex<i16>>) : !llvm.array<2 x struct<(i16, i16)>>
llvm.mlir.global @sparse(sparse<[[2]], [7]> : tensor<4xi32>) : !llvm.array<4 x i32>
llvm.mlir.global @blob(dense_resource<blob> : tensor<2xi16>) : !llvm.array<2 x i16>

!node = !llvm.struct<"a node", (i64, array<2 x i32>, ptr, struct<"inner", packed (i8)>)>
llvm.mlir.global @computed() : !node {
  %empty = llvm.mlir.zero : !node
  %six = llvm.mlir.constant(6 : i32) : i32
  %product = llvm.mul %six, %six : i32
  %pair = llvm.mlir.constant(dense<[8, 9]> : tensor<2xi32>) : !llvm.array<2 x i32>
  %matrix = llvm.mlir.addressof @matrix : !llvm.ptr
  %cell = llvm.getelementptr inbounds %matrix[%six] : (!llvm.ptr, i32) -> !llvm.ptr, i8
  %address = llvm.ptrtoint %cell : !llvm.ptr to i64
  %0 = llvm.insertvalue %address, %empty[0] : !node
  %1 = llvm.insertvalue %pair, %0[1] : !node
  %2 = llvm.insertvalue %product, %1[1, 0] : !node
  llvm.return %2 : !node
}

llvm.mlir.alias external @whole : i32 {
  %0 = llvm.mlir.addressof @matrix : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
llvm.mlir.alias external @part : i32 {
  %0 = llvm.mlir.addressof @matrix : !llvm.ptr
  %1 = llvm.getelementptr %0[1] : (!llvm.ptr) -> !llvm.ptr, i32
  llvm.return %1 : !llvm.ptr
}

{-# dialect_resources: { builtin: { blob: "0x0200000001000201" } } #-}
