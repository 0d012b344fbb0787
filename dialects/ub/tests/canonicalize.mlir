// RUN: --canonicalize

func.func @shared_by_type() -> (i32, i32, f32) {
  %0 = ub.poison : i32
  %1 = ub.poison : i32
  %2 = ub.poison : f32
  %unused = ub.poison : i8
  return %0, %1, %2 : i32, i32, f32
}
