module {
  func.func @ops(%arg0: index, %arg1: ui8) {
    %idx-7 = index.constant -7
    %false = index.bool.constant false
    %0 = index.sizeof
    %1 = index.add %arg0, %arg0
    %2 = index.floordivs %arg0, %arg0 {note = #index<cmp_predicate uge>}
    %3 = index.cmp ule(%arg0, %arg0)
    %4 = index.casts %arg0 : index to i32
    %5 = index.castu %arg1 : ui8 to index
    return
  }
}

