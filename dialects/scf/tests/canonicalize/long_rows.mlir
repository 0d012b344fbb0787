// RUN: --split-input-file --allow-unregistered-dialect --canonicalize

// Rows this long are rewritten all at once.
func.func @ifs(%c: i1, %v0: i32) -> i32 {
  %v1 = scf.if %c -> i32 { %x = arith.muli %v0, %v0 : i32  scf.yield %x : i32 } else { scf.yield %v0 : i32 }
  %v2 = scf.if %c -> i32 { %x = arith.muli %v1, %v0 : i32  scf.yield %x : i32 } else { scf.yield %v1 : i32 }
  %v3 = scf.if %c -> i32 { %x = arith.muli %v2, %v0 : i32  scf.yield %x : i32 } else { scf.yield %v2 : i32 }
  %v4 = scf.if %c -> i32 { %x = arith.muli %v3, %v0 : i32  scf.yield %x : i32 } else { scf.yield %v3 : i32 }
  %v5 = scf.if %c -> i32 { %x = arith.muli %v4, %v0 : i32  scf.yield %x : i32 } else { scf.yield %v4 : i32 }
  %v6 = scf.if %c -> i32 { %x = arith.muli %v5, %v0 : i32  scf.yield %x : i32 } else { scf.yield %v5 : i32 }
  %v7 = scf.if %c -> i32 { %x = arith.muli %v6, %v0 : i32  scf.yield %x : i32 } else { scf.yield %v6 : i32 }
  %v8 = scf.if %c -> i32 { %x = arith.muli %v7, %v0 : i32  scf.yield %x : i32 } else { scf.yield %v7 : i32 }
  %v9 = scf.if %c -> i32 { %x = arith.muli %v8, %v0 : i32  scf.yield %x : i32 } else { scf.yield %v8 : i32 }
  %v10 = scf.if %c -> i32 { %x = arith.muli %v9, %v0 : i32  scf.yield %x : i32 } else { scf.yield %v9 : i32 }
  %v11 = scf.if %c -> i32 { %x = arith.muli %v10, %v0 : i32  scf.yield %x : i32 } else { scf.yield %v10 : i32 }
  %v12 = scf.if %c -> i32 { %x = arith.muli %v11, %v0 : i32  scf.yield %x : i32 } else { scf.yield %v11 : i32 }
  %v13 = scf.if %c -> i32 { %x = arith.muli %v12, %v0 : i32  scf.yield %x : i32 } else { scf.yield %v12 : i32 }
  %v14 = scf.if %c -> i32 { %x = arith.muli %v13, %v0 : i32  scf.yield %x : i32 } else { scf.yield %v13 : i32 }
  %v15 = scf.if %c -> i32 { %x = arith.muli %v14, %v0 : i32  scf.yield %x : i32 } else { scf.yield %v14 : i32 }
  %v16 = scf.if %c -> i32 { %x = arith.muli %v15, %v0 : i32  scf.yield %x : i32 } else { scf.yield %v15 : i32 }
  %v17 = scf.if %c -> i32 { %x = arith.muli %v16, %v0 : i32  scf.yield %x : i32 } else { scf.yield %v16 : i32 }
  %v18 = scf.if %c -> i32 { %x = arith.muli %v17, %v0 : i32  scf.yield %x : i32 } else { scf.yield %v17 : i32 }
  %v19 = scf.if %c -> i32 { %x = arith.muli %v18, %v0 : i32  scf.yield %x : i32 } else { scf.yield %v18 : i32 }
  %v20 = scf.if %c -> i32 { %x = arith.muli %v19, %v0 : i32  scf.yield %x : i32 } else { scf.yield %v19 : i32 }
  %v21 = scf.if %c -> i32 { %x = arith.muli %v20, %v0 : i32  scf.yield %x : i32 } else { scf.yield %v20 : i32 }
  %v22 = scf.if %c -> i32 { %x = arith.muli %v21, %v0 : i32  scf.yield %x : i32 } else { scf.yield %v21 : i32 }
  %v23 = scf.if %c -> i32 { %x = arith.muli %v22, %v0 : i32  scf.yield %x : i32 } else { scf.yield %v22 : i32 }
  %v24 = scf.if %c -> i32 { %x = arith.muli %v23, %v0 : i32  scf.yield %x : i32 } else { scf.yield %v23 : i32 }
  %v25 = scf.if %c -> i32 { %x = arith.muli %v24, %v0 : i32  scf.yield %x : i32 } else { scf.yield %v24 : i32 }
  %v26 = scf.if %c -> i32 { %x = arith.muli %v25, %v0 : i32  scf.yield %x : i32 } else { scf.yield %v25 : i32 }
  %v27 = scf.if %c -> i32 { %x = arith.muli %v26, %v0 : i32  scf.yield %x : i32 } else { scf.yield %v26 : i32 }
  %v28 = scf.if %c -> i32 { %x = arith.muli %v27, %v0 : i32  scf.yield %x : i32 } else { scf.yield %v27 : i32 }
  %v29 = scf.if %c -> i32 { %x = arith.muli %v28, %v0 : i32  scf.yield %x : i32 } else { scf.yield %v28 : i32 }
  %v30 = scf.if %c -> i32 { %x = arith.muli %v29, %v0 : i32  scf.yield %x : i32 } else { scf.yield %v29 : i32 }
  %v31 = scf.if %c -> i32 { %x = arith.muli %v30, %v0 : i32  scf.yield %x : i32 } else { scf.yield %v30 : i32 }
  %v32 = scf.if %c -> i32 { %x = arith.muli %v31, %v0 : i32  scf.yield %x : i32 } else { scf.yield %v31 : i32 }
  %v33 = scf.if %c -> i32 { %x = arith.muli %v32, %v0 : i32  scf.yield %x : i32 } else { scf.yield %v32 : i32 }
  return %v33 : i32
}

// -----

func.func @regions(%v0: i32) -> i32 {
  %v1 = scf.execute_region -> i32 { cf.br ^end  ^end: %x = arith.muli %v0, %v0 : i32  scf.yield %x : i32 }
  %v2 = scf.execute_region -> i32 { cf.br ^end  ^end: %x = arith.muli %v1, %v0 : i32  scf.yield %x : i32 }
  %v3 = scf.execute_region -> i32 { cf.br ^end  ^end: %x = arith.muli %v2, %v0 : i32  scf.yield %x : i32 }
  %v4 = scf.execute_region -> i32 { cf.br ^end  ^end: %x = arith.muli %v3, %v0 : i32  scf.yield %x : i32 }
  %v5 = scf.execute_region -> i32 { cf.br ^end  ^end: %x = arith.muli %v4, %v0 : i32  scf.yield %x : i32 }
  %v6 = scf.execute_region -> i32 { cf.br ^end  ^end: %x = arith.muli %v5, %v0 : i32  scf.yield %x : i32 }
  %v7 = scf.execute_region -> i32 { cf.br ^end  ^end: %x = arith.muli %v6, %v0 : i32  scf.yield %x : i32 }
  %v8 = scf.execute_region -> i32 { cf.br ^end  ^end: %x = arith.muli %v7, %v0 : i32  scf.yield %x : i32 }
  %v9 = scf.execute_region -> i32 { cf.br ^end  ^end: %x = arith.muli %v8, %v0 : i32  scf.yield %x : i32 }
  %v10 = scf.execute_region -> i32 { cf.br ^end  ^end: %x = arith.muli %v9, %v0 : i32  scf.yield %x : i32 }
  %v11 = scf.execute_region -> i32 { cf.br ^end  ^end: %x = arith.muli %v10, %v0 : i32  scf.yield %x : i32 }
  %v12 = scf.execute_region -> i32 { cf.br ^end  ^end: %x = arith.muli %v11, %v0 : i32  scf.yield %x : i32 }
  %v13 = scf.execute_region -> i32 { cf.br ^end  ^end: %x = arith.muli %v12, %v0 : i32  scf.yield %x : i32 }
  %v14 = scf.execute_region -> i32 { cf.br ^end  ^end: %x = arith.muli %v13, %v0 : i32  scf.yield %x : i32 }
  %v15 = scf.execute_region -> i32 { cf.br ^end  ^end: %x = arith.muli %v14, %v0 : i32  scf.yield %x : i32 }
  %v16 = scf.execute_region -> i32 { cf.br ^end  ^end: %x = arith.muli %v15, %v0 : i32  scf.yield %x : i32 }
  %v17 = scf.execute_region -> i32 { cf.br ^end  ^end: %x = arith.muli %v16, %v0 : i32  scf.yield %x : i32 }
  %v18 = scf.execute_region -> i32 { cf.br ^end  ^end: %x = arith.muli %v17, %v0 : i32  scf.yield %x : i32 }
  %v19 = scf.execute_region -> i32 { cf.br ^end  ^end: %x = arith.muli %v18, %v0 : i32  scf.yield %x : i32 }
  %v20 = scf.execute_region -> i32 { cf.br ^end  ^end: %x = arith.muli %v19, %v0 : i32  scf.yield %x : i32 }
  %v21 = scf.execute_region -> i32 { cf.br ^end  ^end: %x = arith.muli %v20, %v0 : i32  scf.yield %x : i32 }
  %v22 = scf.execute_region -> i32 { cf.br ^end  ^end: %x = arith.muli %v21, %v0 : i32  scf.yield %x : i32 }
  %v23 = scf.execute_region -> i32 { cf.br ^end  ^end: %x = arith.muli %v22, %v0 : i32  scf.yield %x : i32 }
  %v24 = scf.execute_region -> i32 { cf.br ^end  ^end: %x = arith.muli %v23, %v0 : i32  scf.yield %x : i32 }
  %v25 = scf.execute_region -> i32 { cf.br ^end  ^end: %x = arith.muli %v24, %v0 : i32  scf.yield %x : i32 }
  %v26 = scf.execute_region -> i32 { cf.br ^end  ^end: %x = arith.muli %v25, %v0 : i32  scf.yield %x : i32 }
  %v27 = scf.execute_region -> i32 { cf.br ^end  ^end: %x = arith.muli %v26, %v0 : i32  scf.yield %x : i32 }
  %v28 = scf.execute_region -> i32 { cf.br ^end  ^end: %x = arith.muli %v27, %v0 : i32  scf.yield %x : i32 }
  %v29 = scf.execute_region -> i32 { cf.br ^end  ^end: %x = arith.muli %v28, %v0 : i32  scf.yield %x : i32 }
  %v30 = scf.execute_region -> i32 { cf.br ^end  ^end: %x = arith.muli %v29, %v0 : i32  scf.yield %x : i32 }
  %v31 = scf.execute_region -> i32 { cf.br ^end  ^end: %x = arith.muli %v30, %v0 : i32  scf.yield %x : i32 }
  %v32 = scf.execute_region -> i32 { cf.br ^end  ^end: %x = arith.muli %v31, %v0 : i32  scf.yield %x : i32 }
  %v33 = scf.execute_region -> i32 { cf.br ^end  ^end: %x = arith.muli %v32, %v0 : i32  scf.yield %x : i32 }
  return %v33 : i32
}
