// RUN: --canonicalize

llvm.func @use(...)

llvm.func @integers(%p: !llvm.ptr, %v: vector<2xi8>) -> i32 {
  %two = llvm.mlir.constant(2 : index) : i32
  %byte = llvm.mlir.constant(-1 : i8) : i8
  %wide = llvm.zext %byte : i8 to i32
  %shifted = llvm.shl %wide, %two : i32
  %both = llvm.or %shifted, %two : i32
  %too_far = llvm.shl %two, %wide : i32
  %null = llvm.mlir.zero : !llvm.ptr
  %stack = llvm.alloca %two x i8 : (i32) -> !llvm.ptr
  %never = llvm.icmp "eq" %stack, %null : !llvm.ptr
  %always = llvm.icmp "eq" %v, %v : vector<2xi8>
  %unknown = llvm.icmp "ne" %p, %null : !llvm.ptr
  llvm.call @use(%too_far, %never, %always, %unknown) vararg(!llvm.func<void (...)>) : (i32, i1, vector<2xi1>, i1) -> ()
  llvm.return %both : i32
}

llvm.func @addresses(%p: !llvm.ptr, %i: i64) -> !llvm.ptr {
  %zero = llvm.mlir.constant(0) : i64
  %huge = llvm.mlir.constant(1073741824) : i64
  %far = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<1>
  %near = llvm.addrspacecast %far : !llvm.ptr<1> to !llvm.ptr
  %same = llvm.getelementptr %near[%zero] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %element = llvm.getelementptr %same[%huge, %zero, %i] : (!llvm.ptr, i64, i64, i64) -> !llvm.ptr, !llvm.array<1 x array<9 x i8>>
  llvm.return %element : !llvm.ptr
}

!pair = !llvm.struct<(i32, array<2 x i32>)>
llvm.func @aggregates(%s: !pair, %x: i32, %y: i32) {
  %first = llvm.insertvalue %x, %s[0] : !pair
  %second = llvm.insertvalue %y, %first[1, 0] : !pair
  %is_x = llvm.extractvalue %second[0] : !pair
  %changed = llvm.extractvalue %second[1] : !pair
  %from_s = llvm.extractvalue %changed[1] : !llvm.array<2 x i32>
  %table = llvm.mlir.constant(dense<[5, 6]> : tensor<2xi32>) : !llvm.array<2 x i32>
  %six = llvm.extractvalue %table[1] : !llvm.array<2 x i32>
  %poison = llvm.mlir.poison : !pair
  %still_poison = llvm.extractvalue %poison[1, 1] : !pair
  llvm.call @use(%is_x, %changed, %from_s, %six, %still_poison) vararg(!llvm.func<void (...)>)
    : (i32, !llvm.array<2 x i32>, i32, i32, i32) -> ()
  llvm.return
}

llvm.func @single_lane(%a: vector<1xi64>, %b: vector<1xi64>) -> f64 {
  %picked = llvm.shufflevector %a, %b [0] : vector<1xi64>
  %integer = llvm.bitcast %picked : vector<1xi64> to i64
  %float = llvm.bitcast %integer : i64 to f64
  llvm.return %float : f64
}

llvm.func @only_plain_reads_are_dead(%p: !llvm.ptr) {
  %0 = llvm.load %p : !llvm.ptr -> i8
  %1 = llvm.load volatile %p : !llvm.ptr -> i8
  %2 = llvm.load %p atomic acquire {alignment = 1} : !llvm.ptr -> i8
  %3 = llvm.inline_asm "dead", "=r" : () -> i8
  llvm.inline_asm "writes", "=*m" %p : (!llvm.ptr) -> ()
  llvm.return
}

llvm.func @flags_as_an_attribute(%x: i8) -> i8 {
  %0 = "llvm.sub"(%x, %x) <{overflowFlags = #llvm.overflow<nuw>}> : (i8, i8) -> i8
  llvm.return %0 : i8
}

// Other dialects see a constant in the type of its result.
llvm.func @spelled_in_another_type() -> i64 {
  %wide = llvm.mlir.constant(10 : index) : i64
  %narrow = llvm.mlir.constant(-2 : i8) : i64
  %eight = arith.addi %wide, %narrow : i64
  llvm.return %eight : i64
}

llvm.func @address_of_unreachable() -> !llvm.ptr {
  %address = llvm.blockaddress <function = @unreachable_tags, tag = <id = 0>> : !llvm.ptr
  llvm.return %address : !llvm.ptr
}

llvm.func @unreachable_tags(%x: i32) -> i32 {
  llvm.return %x : i32
^first(%y: i32):
  llvm.blocktag <id = 0>
  %sum = llvm.add %x, %y : i32
  llvm.br ^untagged
^untagged:
  %product = llvm.mul %sum, %sum : i32
  llvm.br ^second(%product : i32)
^second(%z: i32):
  llvm.blocktag <id = 1>
  llvm.br ^first(%sum : i32)
}
