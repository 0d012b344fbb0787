// RUN:

func.func @ops(%x: index, %u: ui8) {
  %0 = index.constant -7
  %1 = index.bool.constant false
  %2 = index.sizeof
  %3 = index.add %x, %x
  %4 = index.floordivs %x, %x {note = #index<cmp_predicate uge>}
  %5 = index.cmp ule(%x, %x)
  %6 = index.casts %x : index to i32
  %7 = index.castu %u : ui8 to index
  return
}
