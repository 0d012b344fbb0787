func.func @collatz(%start: i32, %limit: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %valid = arith.cmpi sgt, %start, %zero : i32
  cf.assert %valid, "the start must be positive"
  cf.br ^test(%start, %zero : i32, i32)
^test(%n: i32, %steps: i32):
  %done = arith.cmpi eq, %n, %one : i32
  cf.cond_br %done, ^exit(%steps : i32), ^choose
^choose:
  %parity = arith.andi %n, %one : i32
  cf.switch %parity : i32, [default: ^exit(%limit : i32), 0: ^even, 1: ^odd]
^even:
  %half = arith.shrui %n, %one : i32
  cf.br ^count(%half : i32)
^odd:
  %twice = arith.shli %n, %one : i32
  %thrice = arith.addi %twice, %n : i32
  %larger = arith.addi %thrice, %one : i32
  cf.br ^count(%larger : i32)
^count(%next: i32):
  %more = arith.addi %steps, %one : i32
  cf.br ^test(%next, %more : i32, i32)
^exit(%result: i32):
  return %result : i32
}
