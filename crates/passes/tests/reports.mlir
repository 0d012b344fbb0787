// RUN: --allow-unregistered-dialect --print-op-stats --print-op-stats=json --view-op-graph=print-control-flow-edges

func.func @f(%a: i32) -> i32 {
  %0:2 = "t.\"quoted\""(%a) {"\\N&lt;" = "a\"]; b", long = "more than twenty characters"} : (i32) -> (i32, i32)
  cf.br ^exit
^exit:
  return %0#1 : i32
}
