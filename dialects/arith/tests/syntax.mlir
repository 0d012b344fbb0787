// RUN:

func.func @ops(%i: i32, %f: f32, %h: vector<2xf16>, %m: memref<?xi32>, %c: i1, %mask: vector<2xi1>) {
  %0 = arith.constant true
  %1 = arith.constant -3 : index
  %2 = arith.constant 255 : i8
  %3 = arith.constant 36893488147419103232 : i128
  %4 = arith.constant 0.1 : f32
  %5 = arith.constant dense<1> : vector<[4]xi32>
  %6 = arith.addi %i, %i overflow<nuw, nsw> : i32
  %7 = arith.subi %i, %i overflow<none> : i32
  %8 = arith.divsi %i, %i exact : i32
  %9 = arith.remui %i, %i {note} : i32
  %sum:2 = arith.addui_extended %i, %i : i32, i1
  %product:2 = arith.mulsi_extended %i, %i : i32
  %12 = arith.negf %f fastmath<ninf, nnan> : f32
  %13 = arith.mulf %h, %h fastmath<reassoc,nnan,ninf,nsz,arcp,contract,afn> : vector<2xf16>
  %14 = arith.extsi %i : i32 to i64
  %15 = arith.trunci %i overflow<nsw> : i32 to i8
  %16 = arith.extf %h fastmath<contract> : vector<2xf16> to vector<2xf32>
  %17 = arith.truncf %f toward_zero : f32 to bf16
  %18 = arith.scaling_extf %h, %f : vector<2xf16>, f32 to vector<2xf32>
  %19 = arith.scaling_truncf %f, %f upward : f32, f32 to f4E2M1FN
  %20 = arith.uitofp %i : i32 to f64
  %21 = arith.fptosi %h : vector<2xf16> to vector<2xi8>
  %22 = arith.index_cast %m : memref<?xi32> to memref<?xindex>
  %23 = arith.bitcast %f : f32 to i32
  %24 = arith.cmpi "ult", %i, %i : i32
  %25 = arith.cmpf true, %h, %h : vector<2xf16>
  %26 = arith.select %c, %m, %m : memref<?xi32>
  %27 = arith.select %mask, %h, %h : vector<2xi1>, vector<2xf16>
  return
}
