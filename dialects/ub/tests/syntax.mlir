// RUN:

func.func @ops() {
  %0 = ub.poison : i32
  %1 = ub.poison <#ub.poison> : vector<4xf32>
  ub.unreachable
}
