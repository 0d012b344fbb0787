// RUN:
// RUN: --mlir-print-op-generic

irdl.dialect @shapes attributes {demo.version = 2} {
  irdl.attribute @"#marker"
  irdl.type @box {
    %any = irdl.any
    irdl.parameters(content: %any)
  }
  irdl.operation @everything {
    %one = irdl.is 1 : i8
    %named = irdl.base "!builtin.index"
    %referred = irdl.base @shapes::@box
    %boxed = irdl.parametric @shapes::@box<%named>
    %either = irdl.any_of(%named, %boxed)
    %both = irdl.all_of(%referred, %either)
    %native = irdl.c_pred "isSmall($_self)"
    %free = irdl.region
    %bare = irdl.region()
    %sized = irdl.region(%named, %both) with size 3
    irdl.operands(a: %either, b: optional %both, c: variadic %native)
    irdl.results(d: single %named)
    irdl.attributes {"count" = %one}
    irdl.regions(e: %free, f: %bare, g: %sized)
  }
}
