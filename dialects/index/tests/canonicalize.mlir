// RUN: --canonicalize

func.func @constants(%x: index) -> (index, index, index, index) {
  %two = index.constant 2
  %minus_seven = index.constant -7
  %0 = index.floordivs %minus_seven, %two
  %1 = index.ceildivs %minus_seven, %two
  %2 = index.add %two, %x
  %3 = index.add %2, %minus_seven
  %byte = arith.constant -1 : i8
  %4 = index.castu %byte : i8 to index
  return %0, %1, %3, %4 : index, index, index, index
}

func.func @depends_on_width(%x: index) -> (index, index, i1, index) {
  %two = index.constant 2
  %big = index.constant 4294967296
  %forty = index.constant 40
  %0 = index.divu %big, %two
  %1 = index.shl %two, %forty
  %2 = index.cmp ult(%two, %big)
  %3 = index.maxs %x, %big
  %4 = index.maxs %3, %two
  return %0, %1, %2, %4 : index, index, i1, index
}

func.func @ranges(%x: index) -> (i1, i1, i1, i1) {
  %zero = index.constant 0
  %four = index.constant 4
  %at_least_four = index.maxs %x, %four
  %0 = index.cmp ugt(%at_least_four, %zero)
  %1 = index.cmp eq(%at_least_four, %zero)
  %2 = index.cmp sgt(%at_least_four, %four)
  %3 = index.cmp sle(%x, %x)
  return %0, %1, %2, %3 : i1, i1, i1, i1
}

// A difference may wrap, so only equality carries over to its operands.
func.func @differences(%x: index, %y: index) -> (i1, i1) {
  %zero = index.constant 0
  %difference = index.sub %x, %y
  %0 = index.cmp ne(%difference, %zero)
  %1 = index.cmp ugt(%difference, %zero)
  return %0, %1 : i1, i1
}
