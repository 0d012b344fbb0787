irdl.dialect @units {
  irdl.type @seconds
  irdl.attribute @hertz {
    %count = irdl.base "#builtin.integer"
    irdl.parameters(count: %count)
  }
  irdl.operation @duration {
    %wave = irdl.base "!signal.wave"
    %seconds = irdl.parametric @units::@seconds<>
    irdl.operands(of: %wave)
    irdl.results(length: %seconds)
  }
}
