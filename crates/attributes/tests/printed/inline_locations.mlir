module {
  "t.op"() {a = 1} : () -> () loc("a.py":1:2)
  "t.op"() {a = loc("shared"("b.py":3:4))} : () -> () loc(callsite("f"("a.py":1:2) at "shared"("b.py":3:4)))
  "t.op"() {a = 2} : () -> () loc(fused<[affine_map<(i) -> (i + 1)>, unit]>["x", "a.py":5:6 to 7:8])
  "t.op"() {a = distinct[1]<>} : () -> () loc("late"("c.py":1:1))
  "t.op"() {a = loc("late"("c.py":1:1))} : () -> () loc(callsite("f" at "d.py":9:9))
  "t.op"() {a = 3} : () -> () loc(unknown)
} loc(unknown)
