// RUN: --affine-loop-invariant-code-motion=remarks --mlir-print-local-scope --verify-diagnostics

func.func @scale(%a: memref<8xi32>, %s: memref<i32>, %x: i32, %n: index) {
  affine.for %i = 0 to 8 {
    %v = affine.load %s[] : memref<i32>
    %q = arith.divsi %x, %v : i32
    affine.store %q, %a[%i] : memref<8xi32>
  }
  affine.for %i = 0 to %n {
    %square = arith.muli %x, %x : i32
    // expected-remark @+1 {{not hoisted: the loop may have no iterations}}
    %share = affine.apply affine_map<()[s] -> (8 floordiv s)>()[%n]
    // expected-remark @+1 {{not hoisted: the loop may have no iterations}}
    affine.store %square, %s[] : memref<i32>
  }
  affine.for %i = 0 to 8 {
    // expected-remark @+2 {{not hoisted: that would break a flow dependence}}
    // expected-note @+1 {{after it}}
    %v = affine.load %a[0] : memref<8xi32>
    // expected-note @+1 {{runs first}}
    memref.store %v, %a[%i] : memref<8xi32>
  }
  return
}

func.func private @anything()

// Ops keep their order however far each goes.
func.func @far(%a: memref<8xi32>, %s: memref<i32>, %x: i32) {
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 8 {
      affine.for %k = 0 to 8 {
        %loaded = affine.load %s[] : memref<i32>
        %square = arith.muli %x, %x : i32
        %row = arith.index_cast %i : index to i32
        %sum = arith.addi %loaded, %square : i32
        %all = arith.addi %sum, %row : i32
        affine.store %all, %a[%k] : memref<8xi32>
      }
    }
  }
  return
}

func.func @after_a_call(%x: i32, %test: i1) {
  affine.for %i = 0 to 8 {
    func.call @anything() : () -> ()
    affine.for %j = 0 to 8 {
      // expected-remark @+1 {{an op before it may end the program first}}
      %quotient = arith.divsi %x, %x : i32
      %ends = scf.execute_region -> i32 {
        cf.br ^next
      ^next:
        scf.yield %x : i32
      }
      // expected-remark @+1 {{an op before it may end the program first}}
      scf.execute_region {
        cf.br ^again
      ^again:
        cf.cond_br %test, ^again, ^end
      ^end:
        scf.yield
      }
      %row = arith.addi %i, %j : index
    }
  }
  return
}
