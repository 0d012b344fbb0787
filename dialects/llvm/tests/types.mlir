// RUN:

!list = !llvm.struct<"list", (i32, array<0 x struct<"list">>)>
llvm.func @plain(!llvm.ptr, !llvm.ptr<3>, !llvm.token, !llvm.label, !llvm.metadata, !llvm.x86_amx, !llvm.ppc_fp128)
llvm.func @aggregates(!llvm.array<2 x array<3 x ptr<1>>>, !llvm.struct<()>, !llvm.struct<packed (i8, !llvm.ptr)>)
llvm.func @identified(!list, !llvm.struct<"hidden", opaque>, !llvm.struct<"a \"b\"", packed (vector<[2]x!llvm.ptr>)>)
llvm.func @mutual(!llvm.struct<"even", (struct<"odd", (struct<"even">)>)>, !llvm.struct<"odd", (struct<"even", (struct<"odd">)>)>)
llvm.func @targets(!llvm.target<"a">, !llvm.target<"b", i8, ptr, 0, 7>, !llvm.target<"c", 1>)
llvm.func @attributes() attributes {
  foreign = !llvm.struct<(struct<(index)>, ppc_fp128)>,
  functions = [!llvm.func<void ()>, !llvm.func<ptr (...)>, !llvm.func<i32 (ptr, f80, ...)>]
}
