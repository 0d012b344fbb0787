// RUN:
// RUN: --mlir-print-op-generic

func.func @branches(%c: i1, %x: i32, %y: f32) {
  cf.assert %c, "a \"quoted\" reason" {demo.id = 1}
  cf.cond_br %c weights([9, 1]), ^pair(%x, %y : i32, f32), ^end {demo.hot}
^pair(%a: i32, %b: f32):
  cf.br ^pair(%a, %b : i32, f32)
^end:
  return
}

func.func @switches(%byte: i8, %word: i64, %wide: i200, %x: f32) {
  cf.switch %byte : i8, [default: ^word, -1: ^end(%x : f32), 7: ^wide] {demo.dense}
^word:
  cf.switch %word : i64, [default: ^wide, -1: ^plain]
^wide:
  cf.switch %wide : i200, [default: ^plain, -1: ^plain, 680564733841876926926749214863536422912: ^end(%x : f32)]
^plain:
  cf.switch %byte : i8, [default: ^end(%x : f32)]
^end(%y: f32):
  return
}
