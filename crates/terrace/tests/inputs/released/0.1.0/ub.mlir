module {
  func.func @ops() {
    %0 = ub.poison : i32
    %1 = ub.poison : vector<4xf32>
    ub.unreachable
  }
}

