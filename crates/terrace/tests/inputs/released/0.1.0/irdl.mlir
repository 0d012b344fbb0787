module {
  irdl.dialect @shapes attributes {demo.version = 2 : i64} {
    irdl.attribute @"#marker" 
    irdl.type @box {
      %0 = irdl.any
      irdl.parameters(content: %0)
    }
    irdl.operation @everything {
      %0 = irdl.is 1 : i8 
      %1 = irdl.base "!builtin.index" 
      %2 = irdl.base @shapes::@box 
      %3 = irdl.parametric @shapes::@box<%1> 
      %4 = irdl.any_of(%1, %3) 
      %5 = irdl.all_of(%2, %4) 
      %6 = irdl.c_pred "isSmall($_self)" 
      %7 = irdl.region
      %8 = irdl.region()
      %9 = irdl.region(%1, %5) with size 3
      irdl.operands(a: %4, b: optional %5, c: variadic %6)
      irdl.results(d: %1)
      irdl.attributes {"count" = %0}
      irdl.regions(e: %7, f: %8, g: %9)
    }
  }
}

