module {
  func.func @ops(%arg0: i32, %arg1: f32, %arg2: vector<2xf16>, %arg3: memref<?xi32>, %arg4: i1, %arg5: vector<2xi1>) {
    %true = arith.constant true
    %c-3 = arith.constant -3 : index
    %c-1_i8 = arith.constant -1 : i8
    %c36893488147419103232_i128 = arith.constant 36893488147419103232 : i128
    %cst = arith.constant 1.000000e-01 : f32
    %cst_0 = arith.constant dense<1> : vector<[4]xi32>
    %0 = arith.addi %arg0, %arg0 overflow<nsw, nuw> : i32
    %1 = arith.subi %arg0, %arg0 : i32
    %2 = arith.divsi %arg0, %arg0 exact : i32
    %3 = arith.remui %arg0, %arg0 {note} : i32
    %sum, %overflow = arith.addui_extended %arg0, %arg0 : i32, i1
    %low, %high = arith.mulsi_extended %arg0, %arg0 : i32
    %4 = arith.negf %arg1 fastmath<nnan,ninf> : f32
    %5 = arith.mulf %arg2, %arg2 fastmath<fast> : vector<2xf16>
    %6 = arith.extsi %arg0 : i32 to i64
    %7 = arith.trunci %arg0 overflow<nsw> : i32 to i8
    %8 = arith.extf %arg2 fastmath<contract> : vector<2xf16> to vector<2xf32>
    %9 = arith.truncf %arg1 toward_zero : f32 to bf16
    %10 = arith.scaling_extf %arg2, %arg1 : vector<2xf16>, f32 to vector<2xf32>
    %11 = arith.scaling_truncf %arg1, %arg1 upward : f32, f32 to f4E2M1FN
    %12 = arith.uitofp %arg0 : i32 to f64
    %13 = arith.fptosi %arg2 : vector<2xf16> to vector<2xi8>
    %14 = arith.index_cast %arg3 : memref<?xi32> to memref<?xindex>
    %15 = arith.bitcast %arg1 : f32 to i32
    %16 = arith.cmpi ult, %arg0, %arg0 : i32
    %17 = arith.cmpf true, %arg2, %arg2 : vector<2xf16>
    %18 = arith.select %arg4, %arg3, %arg3 : memref<?xi32>
    %19 = arith.select %arg5, %arg2, %arg2 : vector<2xi1>, vector<2xf16>
    return
  }
}

