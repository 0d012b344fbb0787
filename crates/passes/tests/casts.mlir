// RUN: --reconcile-unrealized-casts --strip-debuginfo --mlir-print-debuginfo --mlir-print-local-scope

func.func @chains(%a: i64 loc("a")) -> (i64, i16) {
  %0 = builtin.unrealized_conversion_cast %a : i64 to i16
  %1:2 = builtin.unrealized_conversion_cast %0 : i16 to i8, i8
  %2 = builtin.unrealized_conversion_cast %1#0, %1#1 : i8, i8 to i64
  return %2, %0 : i64, i16
}

%x = builtin.unrealized_conversion_cast %y : i1 to i2
%y = builtin.unrealized_conversion_cast %x : i2 to i1

func.func @there_and_back_twice(%a: i64) -> (i16, i16, i64) {
  %0 = builtin.unrealized_conversion_cast %a : i64 to i16
  %1 = builtin.unrealized_conversion_cast %0 : i16 to i64
  %2 = builtin.unrealized_conversion_cast %1 : i64 to i16
  %3 = builtin.unrealized_conversion_cast %2 : i16 to i64
  return %0, %2, %3 : i16, i16, i64
}
