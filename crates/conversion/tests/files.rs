//! Runs the `.mlir` files beside this one through a small conversion, which turns `index` into `i64`.

use terrace_api::prelude::*;
use terrace_arith::{AddIOp, IndexCastOp, MaxSIOp, MinSIOp, MulIOp, RemSIOp, SubIOp};
use terrace_cf::BranchOp;
use terrace_conversion::{Conversion, Converter};
use terrace_func::{CallOp, FuncOp, ReturnOp};
use terrace_rewrite::{Pass, PassContext, PassOption};
use terrace_scf::ExecuteRegionOp;
use terrace_testing::{Opt, PassRegistry};

#[derive(Default)]
struct Fix {
    signatures: bool,
    index_casts: bool,
}

impl Pass for Fix {
    const NAME: &str = "fix";
    const DOC: &str = "Turns index into i64";

    fn options(&mut self) -> Vec<PassOption<'_>> {
        vec![
            PassOption::new("signatures", "Convert functions and branches too", &mut self.signatures),
            PassOption::new("index-casts", "Cast with arith.index_cast", &mut self.index_casts),
        ]
    }

    fn run(&self, ir: &mut Ir, op: Op, _: &mut PassContext) -> Result {
        let mut conversion = Conversion::new();
        conversion
            .type_rule(|ty, _| ty.is_index().then_some(Type::I64))
            .fold_where(|def| def == SubIOp::def())
            .pattern(RemSIOp::def(), call_remainder)
            .pattern(ExecuteRegionOp::def(), inline_region)
            .rename(MaxSIOp::def(), MinSIOp::def())
            .rename(MinSIOp::def(), MaxSIOp::def())
            .legal_if(MulIOp::def(), Conversion::has_converted_types);
        let mut retyped = vec![AddIOp::def()];
        if self.signatures {
            retyped.extend([ReturnOp::def(), BranchOp::def()]);
            conversion.pattern(FuncOp::def(), convert_signature);
        }
        for def in retyped {
            conversion.legal_if(def, Conversion::has_converted_types).rename(def, def);
        }
        if self.index_casts {
            conversion.materializer(|b, value, ty| Some(IndexCastOp::build(b, ty, value).result(b)));
        }
        conversion.apply(ir, op)
    }
}

fn convert_signature(op: FuncOp, c: &mut Converter<'_>) -> Option<()> {
    let (arguments, results) = op.callable_types(c);
    let [arguments, results] = [arguments, results].map(|types| c.conversion().convert_types(types));
    let (old, new) = (op.attr(c, "function_type")?, Attr::from_type(Type::function(&arguments, &results)));
    (old != new).then_some(())?;
    let op = c.recreate_as(op, FuncOp::def())?;
    c.set_attr(op, "function_type", new);
    Some(())
}

fn call_remainder(op: RemSIOp, c: &mut Converter<'_>) -> Option<()> {
    let (name, operands) = (Name::new("remainder"), c.operands(op));
    c.require_symbol(name, move |b| {
        let mut spec = OpSpec::new(FuncOp::def());
        let ty = Attr::from_type(Type::function(&[Type::I64; 2], &[Type::I64]));
        let attributes = [
            ("sym_name", name.into()),
            ("sym_visibility", Name::new("private").into()),
            ("function_type", ty),
        ];
        spec.set_attrs(attributes.map(|(name, value)| (Name::new(name), value)));
        b.create(&spec);
    });
    let call = CallOp::build(c, &[Type::I64], &operands, name);
    c.replace_with(op, call);
    Some(())
}

fn inline_region(op: ExecuteRegionOp, c: &mut Converter<'_>) -> Option<()> {
    let block = op.body(c).only_block(c)?;
    let end = block.last_op(c)?;
    let values = end.operands(c);
    c.erase_op(end);
    c.inline_block(block, InsertPoint::before(op), &[]);
    c.replace(op, &values);
    Some(())
}

/// Moving an op is no step of its conversion, however often that happens.
fn deep_nests_are_no_cycle() {
    let depth = 100;
    let (open, close) = ("scf.execute_region {\n".repeat(depth), "scf.yield }\n".repeat(depth));
    let run = opt().capture(["--fix"], format!("func.func @f() {{ {open} {close} return }}").as_str());
    assert_eq!(
        String::from_utf8_lossy(&run.output).trim(),
        "module {\n  func.func @f() {\n    return\n  }\n}"
    );
}

fn opt() -> Opt {
    let dialects = [&terrace_builtin::DIALECT, &terrace_func::DIALECT, &terrace_scf::DIALECT];
    let mut passes = PassRegistry::new();
    passes.register::<Fix>();
    Opt::new(dialects.into_iter().fold(Context::new(), Context::with_dialect), passes)
}

fn main() -> std::process::ExitCode {
    terrace_testing::run_with(opt(), terrace_testing::trials![deep_nests_are_no_cycle])
}
