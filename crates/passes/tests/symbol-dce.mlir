// RUN: --split-input-file --allow-unregistered-dialect --symbol-dce

func.func @root() {
  call @reached() : () -> ()
  return
}
func.func private @reached() {
  "other.op"() {deep = [{name = @named}]} : () -> ()
  return
}
func.func private @named()
func.func private @cycle_a() {
  call @cycle_b() : () -> ()
  return
}
func.func private @cycle_b() {
  call @cycle_a() : () -> ()
  return
}
func.func nested @unused()

// -----

module {
  "other.op"() {name = @kept::@member} : () -> ()
  module @kept attributes {sym_visibility = "private"} {
    func.func nested @member()
    func.func nested @unused()
  }
  module @dropped attributes {sym_visibility = "private"} {
    func.func @member() {
      return
    }
  }
}

// -----

// An unregistered op might be a symbol table or not, so what it names stays.
func.func private @named()
func.func private @unused()
"other.region"() ({
  "other.op"() {name = @named} : () -> ()
}) : () -> ()

// -----

// A type may name a symbol, in a signature or on a result.
func.func private @in_signature()
func.func private @in_result()
func.func private @unused()
func.func @typed(%t: tensor<4xf32, @in_signature>) {
  %r = "other.op"() : () -> tuple<tensor<4xf32, [@in_result]>>
  return
}
