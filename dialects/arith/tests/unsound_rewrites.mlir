// RUN: --canonicalize

// The high bits are gone after the first cast.
func.func @narrow_round_trip(%x: index) -> index {
  %0 = arith.index_cast %x : index to i8
  %1 = arith.index_cast %0 : i8 to index
  return %1 : index
}

// For -100 the result is 100, while -100 + -56 overflows.
func.func @wrapped_signed_constant(%x: i8) -> i8 {
  %c100 = arith.constant 100 : i8
  %0 = arith.addi %x, %c100 overflow<nsw> : i8
  %1 = arith.addi %0, %c100 overflow<nsw> : i8
  return %1 : i8
}

// For 5 the result is 3, while 5 + 254 overflows.
func.func @wrapped_unsigned_constant(%x: i8) -> i8 {
  %c3 = arith.constant 3 : i8
  %c1 = arith.constant 1 : i8
  %0 = arith.subi %x, %c3 overflow<nuw> : i8
  %1 = arith.addi %0, %c1 overflow<nuw> : i8
  return %1 : i8
}

// Only the second truncation is known to drop zeros.
func.func @flag_of_outer_truncation(%x: i32) -> i8 {
  %0 = arith.trunci %x : i32 to i16
  %1 = arith.trunci %0 overflow<nuw> : i16 to i8
  return %1 : i8
}

func.func @double_rounding(%x: i64) -> bf16 {
  %0 = arith.sitofp %x : i64 to f32
  %1 = arith.truncf %0 : f32 to bf16
  return %1 : bf16
}

// A constant needs a static shape.
func.func @dynamic_shape(%x: tensor<?xi8>) -> (tensor<?xi8>, tensor<?xi1>) {
  %0 = arith.xori %x, %x : tensor<?xi8>
  %1 = arith.cmpi eq, %x, %x : tensor<?xi8>
  return %0, %1 : tensor<?xi8>, tensor<?xi1>
}
