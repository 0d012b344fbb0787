// Mentions the dialect of units.mlir by symbol, by name and by value.
irdl.dialect @signal {
  irdl.type @wave {
    %f32 = irdl.is f32
    %f64 = irdl.is f64
    %sample = irdl.any_of(%f32, %f64)
    %rate = irdl.base @units::@hertz
    irdl.parameters(sample: %sample, rate: %rate)
  }
  irdl.operation @mix {
    %wave = irdl.base @signal::@wave
    %gain = irdl.base "#builtin.float"
    irdl.operands(first: %wave, others: variadic %wave)
    irdl.results(sum: %wave)
    irdl.attributes {"gain" = %gain}
  }
  irdl.operation @map {
    %sample = irdl.any
    %rate = irdl.any
    %wave = irdl.parametric @signal::@wave<%sample, %rate>
    %time = irdl.is !units.seconds
    %body = irdl.region(%sample) with size 1
    irdl.operands(input: %wave, from: optional %time, to: optional %time)
    irdl.regions(body: %body)
  }
}
