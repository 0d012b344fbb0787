//! Calls from Rust.

use terrace::execution::{Array, Element, Program, Settings};

use super::ADD;
use super::failures::{ENDLESS_RECURSION, WILD_STORE};

#[test]
fn takes_and_gives_slices() {
    let mut add = terrace::compile(ADD, "main").unwrap();
    let row = Array::from_slice(&[1, 3], &[1f32, 2., 3.]).unwrap();
    let sum = add.call(&[row.clone(), row.clone()]).unwrap().results.remove(0);
    assert_eq!((sum.shape(), sum.to_vec::<f32>().unwrap()), (&[1, 3][..], vec![2., 4., 6.]));
    assert_eq!(sum.to_vec::<f64>().unwrap_err().message(), "an array of 1x3xf32 cannot be read as f64");
    assert!(Array::from_slice(&[2, 3], &[0f32; 5]).is_err());
    let error = add.call(&[row, Array::scalar(1f32)]).unwrap_err();
    assert_eq!(error.message(), "'main' needs tensor<?x3xf32> for argument 1, but got a scalar of f32");
}

#[cfg(feature = "ndarray")]
#[test]
fn takes_and_gives_ndarray_arrays() {
    let (rows, columns) =
        (ndarray::array![[1f32, 2., 3.], [4., 5., 6.]], ndarray::array![[1f32, 2.], [3., 4.], [5., 6.]]);
    let arguments = [Array::from_ndarray(&rows), Array::from_ndarray(&columns.t())];
    let sum = terrace::compile(ADD, "main").unwrap().call(&arguments).unwrap().results.remove(0);
    assert_eq!(sum.to_ndarray::<f32, ndarray::Ix2>().unwrap(), &rows + &columns.t());
    assert!(sum.to_ndarray::<f32, ndarray::Ix1>().is_err());
}

#[test]
fn globals_last_until_a_failure() {
    let text = "memref.global @count : memref<i32> = dense<0>
    func.func @next(%holds: i1, %copy: memref<i32>) {
      cf.assert %holds, \"too bad\"
      %count = memref.get_global @count : memref<i32>
      %one = arith.constant 1 : i32
      %old = memref.atomic_rmw addi %one, %count[] : (i32, memref<i32>) -> i32
      memref.store %old, %copy[] : memref<i32>
      return
    }";
    let mut program = terrace::compile(text, "next").unwrap();
    let mut next = |holds: bool| {
        let outcome = program.call(&[Array::scalar(holds), Array::scalar(-1)]);
        outcome.map(|outcome| outcome.memrefs[0].to_vec::<i32>().unwrap()[0])
    };
    assert_eq!([next(true).unwrap(), next(true).unwrap()], [0, 1]);
    let error = next(false).unwrap_err();
    assert_eq!(
        (error.place().position(), error.message()),
        (Some(("<string>", 3, 7)), "assertion failed: too bad")
    );
    assert_eq!(next(true).unwrap(), 0);
}

#[test]
fn survives_crashes() {
    for text in [&WILD_STORE.replace("vector.print", "//"), ENDLESS_RECURSION] {
        let error = terrace::compile(text, "main").unwrap().call(&[Array::scalar(1usize << 58)]).unwrap_err();
        assert!(error.message().starts_with("'main' crashed: "), "{error}");
    }
}

#[test]
fn survives_a_crash_in_the_region_of_a_global() {
    let text = "llvm.mlir.global internal @quotient() : i32 {
      %zero = llvm.mlir.constant(0 : i32) : i32
      %quotient = llvm.udiv %zero, %zero : i32
      llvm.return %quotient : i32
    }
    func.func @main() { return }";
    let settings = Settings { opt_level: 0, ..Settings::default() };
    let program = Program::compile(
        &mut terrace::parse_str(text).unwrap(),
        "main",
        &terrace::pass_registry(),
        &settings,
    );
    let error = program.unwrap().call(&[]).unwrap_err();
    assert!(error.message().starts_with("'main' crashed: "), "{error}");
}

#[test]
fn refuses_elements_that_no_array_holds() {
    let sparse = Array::from_slice(&[2], &[0i64, 7]).unwrap().to_sparse().unwrap();
    assert_eq!(sparse.to_dense(Element::Signed(16)).unwrap_err().message(), "no array holds Signed(16)");
}

#[test]
fn a_program_cannot_write_to_its_caller() {
    let text = "llvm.func @poke(%address: i64) {
      %pointer = llvm.inttoptr %address : i64 to !llvm.ptr
      llvm.store %address, %pointer : i64, !llvm.ptr
      llvm.return
    }";
    let target = Box::new(7u64);
    terrace::compile(text, "poke")
        .unwrap()
        .call(&[Array::scalar((&raw const *target).expose_provenance())])
        .unwrap();
    assert_eq!(**std::hint::black_box(&target), 7);
}

#[test]
fn refuses_to_load_libraries() {
    let settings = Settings { shared_libraries: vec!["libm.so.6".into()], ..Settings::default() };
    let outcome =
        Program::compile(&mut terrace::parse_str(ADD).unwrap(), "main", &terrace::pass_registry(), &settings);
    assert!(outcome.is_err_and(|error| error.message().contains("TrustedProgram")));
}
