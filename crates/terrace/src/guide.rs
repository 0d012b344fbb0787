//! Examples of the library's main jobs. This module has no items.
//!
//! # Building
//!
//! Each op has a `build` function, which works out what types it can.
//!
//! ```
//! use terrace::dialects::{arith, builtin::ModuleOp, func};
//! use terrace::prelude::*;
//!
//! let mut ir = Ir::new(&terrace::context());
//! let b = &mut ir.builder();
//! let module = ModuleOp::build_with_block(b);
//! b.point = InsertPoint::End(module.block(b));
//! let square = func::FuncOp::build(b, Name::new("square"), Type::function(&[Type::F32], &[Type::F32]));
//! b.fill_block(square.body(b), &[Type::F32], |b, arguments| {
//!     let product = arith::MulFOp::build(b, arguments[0], arguments[0]).result(b);
//!     func::ReturnOp::build(b, &[product]);
//! });
//!
//! module.verify(&ir)?;
//! assert!(terrace::to_text(&ir).contains("%0 = arith.mulf %arg0, %arg0 : f32"));
//! # Ok::<(), Diagnostic>(())
//! ```
//!
//! # Walking and asking
//!
//! Handles are `Copy`, and their methods take the IR. `cast` gives an op's typed view, and `interface` what it has in
//! common with ops of other dialects.
//!
//! ```
//! use terrace::dialects::func::CallOp;
//! use terrace::prelude::*;
//!
//! let ir = terrace::parse_str(
//!     "func.func private @tick(index)
//!      func.func @main() {
//!        affine.for %i = 0 to 8 { func.call @tick(%i) : (index) -> () }
//!        return
//!      }",
//! )?;
//! let call = ir.root().pre_order(&ir).find_map(|op| op.cast::<CallOp>(&ir)).unwrap();
//!
//! let callee = call.lookup_symbol(&ir, call.callee(&ir)).unwrap();
//! assert_eq!(callee.visibility(&ir), Visibility::Private);
//!
//! let around = call.parent_op(&ir).unwrap();
//! assert!(around.implements::<dyn LoopLike>(&ir) && !is_memory_effect_free(&ir, around));
//! assert!(Dominance::new().properly_dominates(&ir, around, *call));
//! # Ok::<(), Diagnostic>(())
//! ```
//!
//! # Changing functions in parallel
//!
//! ```
//! use terrace::dialects::{arith, func::FuncOp};
//! use terrace::prelude::*;
//!
//! /// `x * 2` is `x + x`.
//! fn double_by_adding(op: arith::MulIOp, b: &mut Builder<'_>) -> Option<()> {
//!     (b.constant_i64(op.rhs(b))? == 2).then(|| {
//!         let sum = arith::AddIOp::build(b, op.lhs(b), op.lhs(b));
//!         b.replace_op_with(op, sum);
//!     })
//! }
//!
//! let mut ir = terrace::parse_str(
//!     "func.func @twice(%x: i32) -> i32 {
//!        %two = arith.constant 2 : i32
//!        %y = arith.muli %x, %two : i32
//!        return %y : i32
//!      }",
//! )?;
//! let functions: Vec<Op> = ir.root().children(&ir).filter(|op| op.is::<FuncOp>(&ir)).collect();
//! ir.for_each_isolated(&functions, |ir, function| {
//!     for op in function.find_all::<arith::MulIOp>(ir) {
//!         double_by_adding(op, &mut Builder::before(ir, op));
//!     }
//! });
//! assert!(terrace::to_text(&ir).contains("arith.addi %arg0, %arg0"));
//! # Ok::<(), Diagnostic>(())
//! ```
//!
//! # Declaring a dialect
//!
//! ```
//! use terrace::prelude::*;
//!
//! ops! { dialect "signal";
//!     /// Limits a sample to the range from `-limit` to `limit`.
//!     ClipOp = "clip" {
//!         operands(sample: ANY_FLOAT) attributes(limit: F32Attr) results(result: ANY_FLOAT)
//!         same_type(sample, result) traits(Pure)
//!         format(sample "to" limit attr_dict ":" type(result))
//!     }
//! }
//! static SIGNAL: Dialect = Dialect { ops: &[&OPS], ..Dialect::new("signal", "Sound.") };
//!
//! let text = "func.func @f(%x: f32) { %y = signal.clip %x to 0.5 : f32  return }";
//! let ir = terrace::parse_source(&terrace::context().with_dialect(&SIGNAL), &Source::from_text("f.mlir", text))?;
//! assert_eq!(ir.root().find_all::<ClipOp>(&ir)[0].limit(&ir), 0.5);
//! # Ok::<(), Diagnostic>(())
//! ```
//!
//! A mistake in a declaration does not compile. Here nothing gives the type of `sample`:
//!
//! ```compile_fail
//! use terrace::prelude::*;
//!
//! ops! { dialect "signal";
//!     /// Plays a sample.
//!     PlayOp = "play" { operands(sample: ANY_FLOAT) format(sample attr_dict) }
//! }
//! ```
//!
//! # Loading a dialect from IRDL
//!
//! ```
//! use terrace::prelude::*;
//!
//! let description = "irdl.dialect @pair {
//!   irdl.operation @same {
//!     %t = irdl.any
//!     irdl.operands(left: %t, right: %t)
//!   }
//! }";
//! let context = terrace::dialects::irdl::load(terrace::context(), &[Source::from_text("pair.mlir", description)])?;
//!
//! let text = r#"func.func @f(%a: i32, %b: f32) { "pair.same"(%a, %b) : (i32, f32) -> ()  return }"#;
//! let error = terrace::parse_source(&context, &Source::from_text("f.mlir", text)).err().unwrap();
//! assert_eq!(error.message(), "pair.same: operand 'right' must be i32 to agree with operand 'left', but is f32");
//! # Ok::<(), Diagnostic>(())
//! ```
