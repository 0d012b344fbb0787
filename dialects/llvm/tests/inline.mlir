// RUN: --split-input-file --inline

llvm.func @use(!llvm.ptr)
llvm.func @allocates(%n: i32, %c: i1) -> i32 {
  %four = llvm.mlir.constant(4 : i32) : i32
  %fixed = llvm.alloca %four x i8 : (i32) -> !llvm.ptr
  %sized = llvm.alloca %n x i8 : (i32) -> !llvm.ptr
  llvm.call @use(%fixed) : (!llvm.ptr) -> ()
  llvm.cond_br %c, ^early, ^late
^early:
  llvm.return %n : i32
^late:
  llvm.call @use(%sized) : (!llvm.ptr) -> ()
  llvm.return %four : i32
}
llvm.func @loops(%n: i32, %c: i1) {
  llvm.br ^loop(%n : i32)
^loop(%i: i32):
  %next = llvm.call @allocates(%i, %c) : (i32, i1) -> i32
  llvm.br ^loop(%next : i32)
}

// -----

llvm.func @use(!llvm.ptr)
llvm.func @by_value(%p: !llvm.ptr {llvm.byval = !llvm.struct<(i32, i64)>}) {
  llvm.call tail @use(%p) : (!llvm.ptr) -> ()
  llvm.return
}
llvm.func @copies(%p: !llvm.ptr) {
  llvm.call @by_value(%p) : (!llvm.ptr) -> ()
  llvm.return
}

// -----

#scope = #llvm.alias_scope<id = distinct[0]<>, domain = <id = distinct[1]<>>>
llvm.func @moves(%to: !llvm.ptr {llvm.noalias}, %from: !llvm.ptr) {
  %0 = llvm.load %from {alias_scopes = [#scope]} : !llvm.ptr -> i8
  %next = llvm.getelementptr %to[1] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.store %0, %next : i8, !llvm.ptr
  llvm.return
}
llvm.func @twice(%a: !llvm.ptr, %b: !llvm.ptr) {
  llvm.call @moves(%a, %b) : (!llvm.ptr, !llvm.ptr) -> ()
  llvm.call @moves(%b, %a) {access_groups = [#llvm.access_group<id = distinct[2]<>>]} : (!llvm.ptr, !llvm.ptr) -> ()
  llvm.return
}

// -----

llvm.func weak @replaceable() {
  llvm.return
}
llvm.func @marked() attributes {no_inline} {
  llvm.return
}
llvm.func @strict() attributes {passthrough = ["strictfp"]} {
  llvm.return
}
llvm.func @keeps_its_calls() {
  llvm.call @replaceable() : () -> ()
  llvm.call @marked() : () -> ()
  llvm.call @strict() : () -> ()
  llvm.return
}

// -----

// The second call may write through the pointer that the first was given.
llvm.func @keep(!llvm.ptr)
llvm.func @other()
llvm.func @leaks(%leaked: !llvm.ptr {llvm.noalias}, %private: !llvm.ptr {llvm.noalias}) {
  llvm.call @keep(%leaked) : (!llvm.ptr) -> ()
  llvm.call @other() : () -> ()
  %0 = llvm.load %leaked : !llvm.ptr -> i8
  llvm.store %0, %private : i8, !llvm.ptr
  llvm.return
}
llvm.func @caller(%a: !llvm.ptr, %b: !llvm.ptr) {
  llvm.call @leaks(%a, %b) : (!llvm.ptr, !llvm.ptr) -> ()
  llvm.return
}
