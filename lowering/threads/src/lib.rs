//! Hands the loops that are marked [`THREADED`] to the threads of the runtime.
//!
//! The body of such a loop becomes a function of two arguments: the address of a record that holds the values
//! which the body uses, and the number of an iteration. The loop becomes a call of [`RUN_TASKS`].

use terrace_api::prelude::*;
use terrace_arith::{AddIOp, CeilDivSIOp, ConstantOp, MulIOp, SubIOp};
use terrace_builtin::UnrealizedConversionCastOp;
use terrace_func::{self as func, FuncOp};
use terrace_llvm::{self as llvm, LLVMStructType};
use terrace_rewrite::{Anchor, Pass, PassContext, PassRegistry};
use terrace_scf::ParallelOp;
use terrace_target::THREADED;
use terrace_to_llvm::{Conversion, ConvertAllToLlvm};

/// The runtime's `void (void (*task)(void *, intptr_t), void *record, intptr_t count)`.
pub const RUN_TASKS: &str = "terrace_run_tasks";

/// Adds [`OutlineThreadedLoops`] to `registry`.
pub fn register(registry: &mut PassRegistry) {
    registry.register::<OutlineThreadedLoops>();
}

/// Turns each outermost threaded loop into a call of the runtime. It runs after `--lower-affine`.
#[derive(Default)]
pub struct OutlineThreadedLoops;

impl Pass for OutlineThreadedLoops {
    const NAME: &str = "outline-threaded-loops";
    const DOC: &str =
        "Runs each scf.parallel that has 'terrace.threaded' on the threads of Terrace's runtime";
    const ANCHOR: Anchor = Anchor::Op("builtin.module");

    fn run(&self, ir: &mut Ir, module: Op, _: &mut PassContext) -> Result {
        let functions = module.children(ir).filter_map(|op| op.cast::<FuncOp>(ir));
        let found: Vec<_> = functions.map(|function| (function, threaded_loops(ir, function))).collect();
        if found.iter().all(|(_, loops)| loops.is_empty()) {
            return Ok(());
        }
        let conversion = ConvertAllToLlvm::default().conversion(ir.context())?;
        declare_runner(ir, module)?;
        for (function, loops) in found {
            for (number, op) in loops.into_iter().enumerate() {
                let name = module.unused_symbol_name(ir, &format!("{}.task{number}", function.sym_name(ir)));
                if let Some(captures) = Captures::of(ir, op, &conversion) {
                    define_task(ir, function, name, op, &captures);
                    launch(&mut Builder::before(ir, op), function, name, op, &captures);
                }
            }
        }
        Ok(())
    }
}

/// A loop inside another stays a loop, since the threads are busy already.
fn threaded_loops(ir: &Ir, function: FuncOp) -> Vec<ParallelOp> {
    let threaded = |op: Op| {
        let op = op.cast::<ParallelOp>(ir).filter(|op| op.attr(ir, THREADED).is_some())?;
        (op.block(ir).argument_count(ir) == 1 && op.result_count(ir) == 0).then_some(op)
    };
    let is_open =
        |op: Op| op == *function || threaded(op).is_none() && !op.has(ir, Traits::IsolatedFromAbove);
    function.pre_order_where(ir, is_open).filter_map(threaded).collect()
}

fn task_inputs() -> [Type; 2] {
    [llvm::pointer_type(), Type::INDEX]
}

fn task_type() -> Type {
    Type::function(&task_inputs(), &[])
}

fn declare_runner(ir: &mut Ir, module: Op) -> Result {
    let (name, ty) =
        (Name::new(RUN_TASKS), Type::function(&[task_type(), llvm::pointer_type(), Type::INDEX], &[]));
    match module.symbol_named(ir, name) {
        Some(op) if op.cast::<FuncOp>(ir).is_some_and(|op| op.function_type(ir) == ty) => {}
        Some(op) => return Err(op.error(ir, format_args!("has the name '{name}', which the runtime needs"))),
        None => {
            let start = InsertPoint::start(ir, module.region(ir, 0).entry(ir).expect("a module has a block"));
            private_function(&mut Builder::new(ir, start), name, ty);
        }
    }
    Ok(())
}

fn private_function(b: &mut Builder<'_>, name: Name, ty: Type) -> FuncOp {
    let function = FuncOp::build(b, name, ty);
    b.set_visibility(function, Visibility::Private);
    function
}

/// What a task needs from around its loop.
struct Captures {
    /// Ops without operands, such as constants, of which the task has copies.
    copied: Vec<Op>,
    passed: Values,
    /// A field for each passed value, with the type that the value is lowered to.
    record: LLVMStructType,
}

impl Captures {
    /// Gives `None` if the loop uses a value that cannot be stored.
    fn of(ir: &Ir, op: ParallelOp, conversion: &Conversion) -> Option<Self> {
        let mut values = op.body(ir).captured_values(ir);
        for bound in [op.lower_bounds(ir)[0], op.steps(ir)[0]] {
            if !values.contains(&bound) {
                values.push(bound);
            }
        }
        let (mut copied, mut passed) = (Vec::new(), Values::new());
        for value in values {
            let is_leaf =
                |op: &Op| op.operand_count(ir) + op.region_count(ir) == 0 && op.result_count(ir) == 1;
            match value.defining_op(ir).filter(|op| is_leaf(op) && is_pure(ir, *op)) {
                Some(leaf) => copied.push(leaf),
                None => passed.push(value),
            }
        }
        let fields = conversion.convert_types(&types_of(ir, &passed));
        let can_be_stored = fields.iter().all(|&ty| llvm::is_loadable(ty) && !ty.is_scalable());
        can_be_stored.then(|| Self { copied, passed, record: LLVMStructType::literal(&fields) })
    }

    fn field_address(&self, b: &mut Builder<'_>, record: Value, field: usize) -> Value {
        let indices = [0, field as i32].map(llvm::GEPIndex::Constant);
        llvm::GEPOp::with_indices(b, llvm::pointer_type(), *self.record, record, &indices, Default::default())
            .result(b)
    }
}

fn cast(b: &mut Builder<'_>, value: Value, ty: Type) -> Value {
    match value.ty(b) == ty {
        true => value,
        false => UnrealizedConversionCastOp::build(b, &[ty], &[value]).outputs(b)[0],
    }
}

fn define_task(ir: &mut Ir, owner: FuncOp, name: Name, op: ParallelOp, captures: &Captures) {
    let b = &mut Builder::before(ir, owner);
    let task = private_function(b, name, task_type());
    b.fill_block(task.body(b), &task_inputs(), |b, arguments| {
        let mapping = &mut Mapping::new();
        captures.copied.iter().for_each(|&leaf| _ = b.clone_op(leaf, mapping));
        for (field, (&value, &ty)) in captures.passed.iter().zip(captures.record.fields()).enumerate() {
            let address = captures.field_address(b, arguments[0], field);
            let stored = llvm::LoadOp::build(b, ty, address).result(b);
            mapping.map(value, cast(b, stored, value.ty(b)));
        }
        let [lower, step] = [op.lower_bounds(b)[0], op.steps(b)[0]].map(|bound| mapping.value(bound));
        let distance = MulIOp::build(b, arguments[1], step);
        let distance = b.folded(distance);
        let counter = AddIOp::build(b, distance, lower);
        mapping.map(op.block(b).argument(b, 0), b.folded(counter));
        for inner in op.block(b).ops_without_terminator(b).collect::<Vec<_>>() {
            b.clone_op(inner, mapping);
        }
        func::ReturnOp::build(b, &[]);
    });
}

fn launch(b: &mut Builder<'_>, owner: FuncOp, task: Name, op: ParallelOp, captures: &Captures) {
    // At the start of the function, the record takes its stack space once, whatever loops surround this one.
    let entry = owner.body(b).entry(b).expect("the function holds the loop");
    let record = b.at(InsertPoint::start(b, entry), |b| {
        let one = ConstantOp::build(b, Attr::i64(1)).result(b);
        llvm::AllocaOp::build(b, llvm::pointer_type(), one, *captures.record).result(b)
    });
    for (field, (&value, &ty)) in captures.passed.iter().zip(captures.record.fields()).enumerate() {
        let (stored, address) = (cast(b, value, ty), captures.field_address(b, record, field));
        llvm::StoreOp::build(b, stored, address);
    }
    let [lower, upper, step] = ParallelOp::RANGES.map(|field| op.values_of(b, field)[0]);
    let length = SubIOp::build(b, upper, lower);
    let length = b.folded(length);
    let count = CeilDivSIOp::build(b, length, step);
    let count = b.folded(count);
    let task = func::ConstantOp::build(b, task_type(), task).result(b);
    func::CallOp::build(b, &[], &[task, record, count], Name::new(RUN_TASKS));
    b.erase_op(op);
}
