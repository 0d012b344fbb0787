// RUN: --canonicalize --allow-unregistered-dialect

// In a module, an op may use its own result. Rewriting must still end.
%c1 = arith.constant 1 : i32
%true = arith.constant true
%sum = arith.addi %sum, %c1 : i32
%bits = arith.bitcast %bits : i32 to i32
%not = arith.xori %not, %true : i1
%pick = arith.select %not, %pick, %c1 : i32
"test.use"(%sum, %bits, %pick) : (i32, i32, i32) -> ()
