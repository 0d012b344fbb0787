//! The functions through which Rust calls into a lowered module. Each takes one address and gives nothing.

use terrace_api::prelude::*;
use terrace_llvm::{self as llvm, GEPIndex, GlobalCtorsOp, GlobalDtorsOp, LLVMFuncOp, LLVMFunctionType};

/// Adds the wrapper of the lowered function `entry`, and gives its name and how many words it uses.
///
/// It takes the address of some 64-bit words. The first ones hold the scalars of the lowered arguments, and it
/// stores the scalars of the results in those that follow.
pub fn add_wrapper(ir: &mut Ir, entry: &str) -> Result<(Name, usize)> {
    let function = function_named(ir, Name::new(entry));
    let function = function.ok_or_else(|| error!("the lowering left no function '{entry}'"))?;
    let (ty, mut count) = (function.function_type(ir), 0);
    let name = define(ir, "terrace_entry", |b, words| {
        let mut next_word = |b: &mut Builder<'_>| {
            count += 1;
            llvm::GEPOp::with_indices(
                b,
                llvm::pointer_type(),
                Type::I64,
                words,
                &[GEPIndex::Constant(count - 1)],
                Default::default(),
            )
            .result(b)
        };
        let arguments: Values = ty.inputs().iter().map(|&input| load(b, input, &mut next_word)).collect();
        let mut pending = Vec::from_iter(call(b, function, &arguments));
        while let Some(value) = pending.pop() {
            let ty = value.ty(b);
            if llvm::is_aggregate(ty) {
                let members = (0..).take_while(|&index| llvm::member_type(ty, index).is_some());
                let extract = |index| llvm::ExtractValueOp::build(b, value, &[index]).result(b);
                pending.extend(members.map(extract).collect::<Values>().into_iter().rev());
            } else {
                let address = next_word(b);
                llvm::StoreOp::build(b, value, address);
            }
        }
    });
    Ok((name, count as usize))
}

/// Reads a value of the type `ty`, with one word for each scalar in it.
fn load(b: &mut Builder<'_>, ty: Type, next_word: &mut impl FnMut(&mut Builder<'_>) -> Value) -> Value {
    if !llvm::is_aggregate(ty) {
        let address = next_word(b);
        return llvm::LoadOp::build(b, ty, address).result(b);
    }
    let members = (0..).map_while(|index| Some((index, llvm::member_type(ty, index)?)));
    members.fold(llvm::PoisonOp::build(b, ty).result(b), |whole, (index, member)| {
        let member = load(b, member, next_word);
        llvm::InsertValueOp::build(b, whole, member, &[index]).result(b)
    })
}

/// Adds a function that runs the global constructors and one that runs the destructors, and gives their names.
pub fn add_start_and_finish(ir: &mut Ir) -> Result<[Name; 2]> {
    let constructors = by_priority::<GlobalCtorsOp>(ir, "ctors")?;
    let mut destructors = by_priority::<GlobalDtorsOp>(ir, "dtors")?;
    destructors.reverse();
    Ok([("terrace_start", constructors), ("terrace_finish", destructors)].map(|(base, functions)| {
        define(ir, base, |b, _| functions.into_iter().for_each(|function| _ = call(b, function, &[])))
    }))
}

/// The functions in the attribute `list` of each `T`, lowest priority first.
fn by_priority<T: OpKind>(ir: &Ir, list: &str) -> Result<Vec<LLVMFuncOp>> {
    let mut functions = Vec::new();
    for op in ir.root().children(ir).filter(|op| op.is::<T>(ir)) {
        let array = |name| op.attr(ir, name).and_then(Attr::as_array).unwrap_or_default();
        for (symbol, priority) in array(list).iter().zip(array("priorities")) {
            let function = symbol.as_flat_symbol().and_then(|name| function_named(ir, name));
            match function.filter(|function| function.function_type(ir).inputs().is_empty()) {
                Some(function) => functions.push((priority.as_i64(), function)),
                None => {
                    return Err(op.error(ir, format_args!("{symbol} must be a function without arguments")));
                }
            }
        }
    }
    functions.sort_by_key(|&(priority, _)| priority);
    Ok(functions.into_iter().map(|(_, function)| function).collect())
}

fn function_named(ir: &Ir, name: Name) -> Option<LLVMFuncOp> {
    ir.root().symbol_named(ir, name)?.cast(ir)
}

/// Adds a function whose name starts with `base`. `fill` gets its argument.
fn define(ir: &mut Ir, base: &str, fill: impl FnOnce(&mut Builder<'_>, Value)) -> Name {
    let (module, inputs) = (ir.root(), [llvm::pointer_type()]);
    let name = module.unused_symbol_name(ir, base);
    let end = InsertPoint::End(module.region(ir, 0).only_block(ir).expect("a module has one block"));
    let b = &mut Builder::new(ir, end);
    let function = LLVMFuncOp::build(b, name, LLVMFunctionType::of(None, &inputs, false));
    b.fill_block(function.body(b), &inputs, |b, arguments| {
        fill(b, arguments[0]);
        llvm::ReturnOp::build(b, None);
    });
    name
}

fn call(b: &mut Builder<'_>, function: LLVMFuncOp, arguments: &[Value]) -> Option<Value> {
    let (ty, name, convention) = (function.function_type(b), function.sym_name(b), function.c_conv(b));
    let call = llvm::CallOp::direct(b, ty, name, arguments);
    call.set_c_conv(b, convention);
    call.result(b)
}
