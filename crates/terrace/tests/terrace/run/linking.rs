//! Programs that call C, and C that calls them.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::{backends, first_error, run};
use crate::command::text;

const DESCRIPTOR: &str = "#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
typedef struct { float *allocated, *aligned; intptr_t offset, size, stride; } Row;
";

fn compile_c(folder: &Path, source: &str, flags: &str) {
    fs::write(folder.join("part.c"), [DESCRIPTOR, source].concat()).unwrap();
    let output =
        Command::new("cc").arg("part.c").args(flags.split(' ')).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{}", text(&output.stderr));
}

#[test]
fn calls_a_shared_library() {
    let source = r#"float _mlir_ciface_total(Row *row, double start) {
      for (intptr_t i = 0; i < row->size; i++) start += row->aligned[row->offset + i * row->stride];
      printf("in C\n");
      return start;
    }"#;
    let program = "func.func private @total(memref<?xf32, strided<[?], offset: ?>>, f64) -> f32 attributes {llvm.emit_c_interface}
    memref.global constant @numbers : memref<4xf32> = dense<[1.0, 2.0, 4.0, 8.0]>
    func.func @main(%start: f64, %count: index, %first: index, %step: index) -> f32 {
      %all = memref.get_global @numbers : memref<4xf32>
      %some = memref.subview %all[%first] [%count] [%step] : memref<4xf32> to memref<?xf32, strided<[?], offset: ?>>
      vector.print %count : index
      %total = call @total(%some, %start) : (memref<?xf32, strided<[?], offset: ?>>, f64) -> f32
      return %total : f32
    }";
    let folder = tempfile::tempdir().unwrap();
    compile_c(folder.path(), source, "-shared -fPIC -o libtotal.so");
    for backend in backends() {
        let flags = format!("{backend} --input=0.5 --input=2 --input=1 --input=2");
        let (status, output, messages) =
            run(folder.path(), &format!("{flags} --shared-libs=libtotal.so"), program);
        assert_eq!((status, &*output, &*messages), (0, "2\nin C\n1.050000e+01\n", ""));
        let error = first_error(folder.path(), &flags, program);
        assert!(error.starts_with("<stdin>:1:1: error: ") && error.contains("_mlir_ciface_total"), "{error}");
    }
}

#[test]
fn an_object_links_into_a_c_program() {
    let program = "func.func @scale(%x: tensor<?xf32>) -> tensor<?xf32> attributes {llvm.emit_c_interface} {
      %weights = arith.constant dense<[2.0, 3.0, 4.0]> : tensor<3xf32>
      %any = tensor.cast %weights : tensor<3xf32> to tensor<?xf32>
      %powers = math.powf %any, %x : tensor<?xf32>
      return %powers : tensor<?xf32>
    }";
    let source = r#"void _mlir_ciface_scale(Row *result, Row *x);
    int main(void) {
      float x[] = {3, 2, 1};
      Row result;
      _mlir_ciface_scale(&result, &(Row){x, x, 0, 3, 1});
      for (intptr_t i = 0; i < result.size; i++) printf("%g ", result.aligned[i]);
      free(result.allocated);
    }"#;
    let folder = tempfile::tempdir().unwrap();
    for backend in backends() {
        let (status, _, messages) = run(folder.path(), &format!("{backend} --emit-object=scale.o"), program);
        assert_eq!((status, &*messages), (0, ""));
        compile_c(folder.path(), source, "scale.o -lm -o main");
        assert_eq!(text(&Command::new(folder.path().join("main")).output().unwrap().stdout), "8 9 4 ");
    }
}

#[test]
fn an_object_has_its_initializers_constructors_and_imports() {
    let program = r#"llvm.func @printf(!llvm.ptr, ...) -> i32
    llvm.func extern_weak @absent()
    llvm.mlir.global internal constant @format("%g %p\00")
    llvm.mlir.global @number(1.0 : f64) : f64
    llvm.mlir.global internal constant @place() : !llvm.ptr {
      %number = llvm.mlir.addressof @number : !llvm.ptr
      llvm.return %number : !llvm.ptr
    }
    llvm.func @start() {
      %number = llvm.mlir.addressof @number : !llvm.ptr
      %value = llvm.mlir.constant(2.5 : f64) : f64
      llvm.store %value, %number : f64, !llvm.ptr
      llvm.return
    }
    llvm.mlir.global_ctors ctors = [@start], priorities = [200 : i32], data = [#llvm.zero]
    llvm.func @show() {
      %format = llvm.mlir.addressof @format : !llvm.ptr
      %place = llvm.mlir.addressof @place : !llvm.ptr
      %absent = llvm.mlir.addressof @absent : !llvm.ptr
      %number = llvm.load %place : !llvm.ptr -> !llvm.ptr
      %value = llvm.load %number : !llvm.ptr -> f64
      %count = llvm.call @printf(%format, %value, %absent) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, f64, !llvm.ptr) -> i32
      llvm.return
    }"#;
    let source = r#"extern double number;
    void show(void);
    int main(void) { number += 1; show(); printf("|3.5 %p", NULL); }"#;
    let folder = tempfile::tempdir().unwrap();
    for backend in backends() {
        let (status, _, messages) = run(folder.path(), &format!("{backend} --emit-object=show.o"), program);
        assert_eq!((status, &*messages), (0, ""));
        compile_c(folder.path(), source, "show.o -o main");
        let output = Command::new(folder.path().join("main")).output().unwrap();
        let (found, wanted) = text(&output.stdout).split_once('|').unwrap();
        assert_eq!(found, wanted);
    }
}
