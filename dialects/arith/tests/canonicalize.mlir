// RUN: --canonicalize

func.func @identities(%x: i32, %y: i32) -> (i32, i32, i32, i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %0 = arith.addi %c0, %x : i32
  %1 = arith.muli %0, %c1 : i32
  %2 = arith.subi %1, %y : i32
  %3 = arith.addi %y, %2 : i32
  %4 = arith.xori %3, %y : i32
  %5 = arith.xori %y, %4 : i32
  %6 = arith.muli %5, %y overflow<nsw> : i32
  %7 = arith.divsi %6, %y : i32
  %8 = arith.divui %6, %y : i32
  %9 = arith.remsi %x, %c1 : i32
  %10 = arith.minui %x, %c0 : i32
  return %7, %8, %9, %10 : i32, i32, i32, i32
}

func.func @complements(%x: i8) -> (i8, i8) {
  %ones = arith.constant -1 : i8
  %not = arith.xori %x, %ones : i8
  %0 = arith.andi %not, %x : i8
  %1 = arith.ori %x, %not : i8
  return %0, %1 : i8, i8
}

func.func @chains(%x: i32, %y: i32) -> (i32, i32, i32) {
  %c3 = arith.constant 3 : i32
  %c10 = arith.constant 10 : i32
  %minus_one = arith.constant -1 : i32
  %0 = arith.subi %x, %c3 overflow<nsw> : i32
  %1 = arith.subi %c10, %0 overflow<nsw, nuw> : i32
  %2 = arith.muli %x, %c3 : i32
  %3 = arith.muli %2, %c10 : i32
  %4 = arith.muli %y, %minus_one : i32
  %5 = arith.addi %4, %x : i32
  %6 = arith.subi %5, %x : i32
  return %1, %3, %6 : i32, i32, i32
}

func.func @elements_and_poison(%x: i8) -> (vector<2xi8>, vector<2xi8>, i8) {
  %a = arith.constant dense<[6, -7]> : vector<2xi8>
  %b = arith.constant dense<[2, 0]> : vector<2xi8>
  %mask = arith.cmpi sgt, %a, %b : vector<2xi8>
  %0 = arith.select %mask, %a, %b : vector<2xi1>, vector<2xi8>
  %1 = arith.divsi %a, %b : vector<2xi8>
  %poison = ub.poison : i8
  %2 = arith.addi %x, %poison : i8
  return %0, %1, %2 : vector<2xi8>, vector<2xi8>, i8
}

func.func @extended(%x: i16, %y: i16) -> (i16, i16, i16) {
  %c1 = arith.constant 1 : i16
  %0:2 = arith.addui_extended %x, %y : i16, i1
  %1:2 = arith.mului_extended %x, %y : i16
  %2:2 = arith.mulsi_extended %x, %c1 : i16
  return %0#0, %1#0, %2#1 : i16, i16, i16
}

func.func @casts(%x: i8, %y: i8, %h: f16) -> (i32, i1, i8, f16, f32) {
  %0 = arith.extui %x : i8 to i16
  %1 = arith.extsi %0 : i16 to i64
  %2 = arith.trunci %1 : i64 to i32
  %3 = arith.extui %y : i8 to i32
  %4 = arith.andi %2, %3 : i32
  %5 = arith.cmpi eq, %2, %3 : i32
  %6 = arith.index_cast %x : i8 to index
  %7 = arith.index_cast %6 : index to i8
  %8 = arith.extf %h : f16 to f64
  %9 = arith.truncf %8 : f64 to f16
  %10 = arith.sitofp %x : i8 to f64
  %11 = arith.truncf %10 : f64 to f32
  return %4, %5, %7, %9, %11 : i32, i1, i8, f16, f32
}

func.func @floats(%x: f32, %y: f32) -> (f32, f32, f32, f32, f16) {
  %zero = arith.constant 0.0 : f32
  %minus_zero = arith.constant -0.0 : f32
  %tenth = arith.constant 0.1 : f32
  %0 = arith.addf %x, %zero : f32
  %1 = arith.addf %x, %minus_zero : f32
  %2 = arith.mulf %x, %zero fastmath<nnan,nsz> : f32
  %3 = arith.negf %x : f32
  %4 = arith.negf %y : f32
  %5 = arith.divf %3, %4 : f32
  %6 = arith.truncf %tenth : f32 to f16
  return %0, %1, %2, %5, %6 : f32, f32, f32, f32, f16
}

func.func @comparisons(%x: i32) -> (i1, i1, i1, i1) {
  %c4 = arith.constant 4 : i32
  %fraction = arith.constant -2.5 : f32
  %rounded = arith.constant 16777216.0 : f32
  %true = arith.constant true
  %0 = arith.cmpi slt, %c4, %x : i32
  %1 = arith.xori %0, %true : i1
  %f = arith.sitofp %x : i32 to f32
  %2 = arith.cmpf ole, %f, %fraction : f32
  %3 = arith.cmpf oeq, %f, %fraction : f32
  %4 = arith.cmpf oeq, %f, %rounded : f32
  return %1, %2, %3, %4 : i1, i1, i1, i1
}

func.func @selections(%c: i1, %x: i32, %y: i32) -> (i32, i32, i32) {
  %true = arith.constant true
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %not = arith.xori %c, %true : i1
  %0 = arith.select %not, %x, %y : i32
  %1 = arith.select %c, %0, %c1 : i32
  %2 = arith.select %c, %c0, %c1 : i32
  %equal = arith.cmpi eq, %x, %y : i32
  %3 = arith.select %equal, %x, %y : i32
  return %1, %2, %3 : i32, i32, i32
}
