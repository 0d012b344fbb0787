// Loops over iteration spaces.
#COO = #sparse_tensor.encoding<{ map = (i, j) -> (i : compressed(nonunique), j : singleton(soa)) }>
#List = #sparse_tensor.encoding<{ map = (i) -> (i : compressed) }>
!Rows = !sparse_tensor.iter_space<#COO, lvls = 0>
!Row = !sparse_tensor.iterator<#COO, lvls = 0>
!Space = !sparse_tensor.iter_space<#List, lvls = 0>

func.func @main() {
  %zero = arith.constant 0 : i32
  %a = arith.constant dense<[[1, 0, 2], [0, 0, 0], [0, 4, 8]]> : tensor<3x3xi32, #COO>
  %rows = sparse_tensor.extract_iteration_space %a lvls = 0 : tensor<3x3xi32, #COO> -> !Rows
  sparse_tensor.iterate %row in %rows at(%i) : !Rows {
    %columns = sparse_tensor.extract_iteration_space %a at %row lvls = 1 : tensor<3x3xi32, #COO>, !Row -> !sparse_tensor.iter_space<#COO, lvls = 1>
    %sum = sparse_tensor.iterate %entry in %columns iter_args(%sofar = %zero) : !sparse_tensor.iter_space<#COO, lvls = 1> -> i32 {
      %value = sparse_tensor.extract_value %a at %entry : tensor<3x3xi32, #COO>, !sparse_tensor.iterator<#COO, lvls = 1>
      %next = arith.addi %sofar, %value : i32
      sparse_tensor.yield %next : i32
    }
    vector.print %i : index punctuation <comma>
    vector.print %sum : i32
  }
  %all = sparse_tensor.extract_iteration_space %a lvls = 0 to 2 : tensor<3x3xi32, #COO> -> !sparse_tensor.iter_space<#COO, lvls = 0 to 2>
  sparse_tensor.iterate %entry in %all at(_, %j) : !sparse_tensor.iter_space<#COO, lvls = 0 to 2> {
    vector.print %j : index
  }

  // The entries of x, times those of y where it has one.
  %x = arith.constant dense<[1, 0, 2, 0, 3]> : tensor<5xi32, #List>
  %y = arith.constant dense<[0, 7, 10, 0, 0]> : tensor<5xi32, #List>
  %xs = sparse_tensor.extract_iteration_space %x lvls = 0 : tensor<5xi32, #List> -> !Space
  %ys = sparse_tensor.extract_iteration_space %y lvls = 0 : tensor<5xi32, #List> -> !Space
  %total = sparse_tensor.coiterate (%xs, %ys) at(%i) iter_args(%sofar = %zero) : (!Space, !Space) -> i32
  case %at_x, _ {
    %value = sparse_tensor.extract_value %x at %at_x : tensor<5xi32, #List>, !sparse_tensor.iterator<#List, lvls = 0>
    %next = arith.addi %sofar, %value : i32
    sparse_tensor.yield %next : i32
  }
  case %at_x, %at_y {
    %value = sparse_tensor.extract_value %x at %at_x : tensor<5xi32, #List>, !sparse_tensor.iterator<#List, lvls = 0>
    %factor = sparse_tensor.extract_value %y at %at_y : tensor<5xi32, #List>, !sparse_tensor.iterator<#List, lvls = 0>
    %product = arith.muli %value, %factor : i32
    %next = arith.addi %sofar, %product : i32
    sparse_tensor.yield %next : i32
  }
  vector.print %total : i32
  return
}
