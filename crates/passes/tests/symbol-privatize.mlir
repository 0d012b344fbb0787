// RUN: --symbol-privatize
// RUN: --symbol-privatize=exclude=main,inner

func.func @main() {
  return
}
func.func @helper() {
  return
}
module @inner {
  func.func @untouched() {
    return
  }
}
