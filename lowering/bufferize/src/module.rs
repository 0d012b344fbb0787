//! The order in which a module's functions are bufferized, and the globals that they share.

use terrace_api::prelude::*;
use terrace_func::{CallOp, ConstantOp, FuncOp};
use terrace_memref::GlobalOp;

use crate::functions::{self, Summary, has_tensors_in_signature};
use crate::{Environment, Layout, OneShotBufferize};

/// Whether an operand or a result of `op` is a tensor.
pub fn has_tensors(ir: &Ir, op: Op) -> bool {
    op.iter_operands(ir).chain(op.iter_results(ir)).any(|value| value.ty(ir).is_tensor())
}

/// A function or another isolated op, with what it needs from the rest of the module.
struct Unit {
    op: Op,
    /// Its name, if it is a function whose signature is to change.
    name: Option<Name>,
    has_tensors: bool,
    callees: Vec<Name>,
    constants: Vec<Attr>,
}

impl Unit {
    fn new(ir: &Ir, op: Op, options: &OneShotBufferize) -> Result<Self> {
        let changes_signatures = !options.excludes(FuncOp::def());
        let changes = |ty: Type| changes_signatures && has_tensors_in_signature(ty);
        let function = op.cast::<FuncOp>(ir).filter(|function| changes(function.function_type(ir)));
        let name = function.and_then(|_| op.symbol_name(ir));
        let mut unit =
            Self { op, name, has_tensors: name.is_some(), callees: Vec::new(), constants: Vec::new() };
        for op in op.pre_order_in_body(ir).skip(1) {
            if has_tensors(ir, op) {
                unit.has_tensors = true;
                unit.callees.extend(op.cast::<CallOp>(ir).map(|call| call.callee(ir)));
                unit.constants.extend(options.model(ir, op).and_then(|model| model.constant_elements(ir)));
            } else if op.is::<ConstantOp>(ir) && changes(op.result(ir, 0).ty(ir)) {
                return Err(
                    op.error(ir, "a function on tensors cannot be bufferized if it is used as a value")
                );
            }
        }
        Ok(unit)
    }
}

/// Bufferizes everything in the symbol table `module`.
pub fn bufferize(ir: &mut Ir, module: Op, options: &OneShotBufferize) -> Result {
    let (tables, mut ops): (Vec<_>, Vec<_>) =
        module.isolated_ops_inside(ir).partition(|op| op.has(ir, Traits::SymbolTable));
    tables.into_iter().try_for_each(|table| bufferize(ir, table, options))?;
    ops.push(module);
    let mut units =
        ir.map_ops(ops, |op| Unit::new(ir, op, options)).into_iter().collect::<Result<Vec<_>>>()?;
    units.retain(|unit| unit.has_tensors);
    let globals = add_globals(ir, module, &units, options);
    let top_level = units.pop_if(|unit| unit.op == module);

    let (waves, recursive) = schedule(&units);
    let mut summaries = FxHashMap::default();
    for unit in recursive {
        summaries
            .extend(unit.name.map(|name| (name, Summary::assumed(ir, FuncOp::assume(unit.op), options))));
    }
    for wave in waves {
        let environment = Environment { options, summaries: &summaries, globals: &globals };
        let ops: Vec<_> = wave.iter().map(|unit| unit.op).collect();
        let found = ir.for_each_isolated(&ops, |ir, op| functions::bufferize(ir, op, environment));
        for (unit, summary) in wave.into_iter().zip(found) {
            summaries.extend(unit.name.zip(summary?));
        }
    }
    if top_level.is_some() {
        functions::bufferize(ir, module, Environment { options, summaries: &summaries, globals: &globals })?;
    }
    Ok(())
}

/// Groups the units so that each comes after its callees, but for the functions that are also returned:
/// one of those lies on each cycle of calls.
fn schedule(units: &[Unit]) -> (Vec<Vec<&Unit>>, Vec<&Unit>) {
    #[derive(Clone, Copy)]
    enum State {
        Unseen,
        Open,
        InWave(usize),
    }
    let numbers: FxHashMap<Name, usize> =
        units.iter().zip(0..).filter_map(|(unit, n)| Some((unit.name?, n))).collect();
    let callees = |unit: usize| units[unit].callees.iter().filter_map(|name| numbers.get(name).copied());
    let (mut states, mut is_recursive) = (vec![State::Unseen; units.len()], vec![false; units.len()]);
    let mut waves = Vec::<Vec<_>>::new();
    let mut pending: Vec<_> = (0..units.len()).rev().map(|unit| (unit, false)).collect();
    while let Some((unit, is_leaving)) = pending.pop() {
        if is_leaving {
            let mut wave = 0;
            for callee in callees(unit) {
                match states[callee] {
                    State::InWave(earlier) => wave = wave.max(earlier + 1),
                    _ => is_recursive[callee] = true,
                }
            }
            states[unit] = State::InWave(wave);
            waves.resize_with(waves.len().max(wave + 1), Vec::new);
            waves[wave].push(&units[unit]);
        } else if matches!(states[unit], State::Unseen) {
            states[unit] = State::Open;
            pending.push((unit, true));
            pending.extend(callees(unit).map(|callee| (callee, false)));
        }
    }
    (
        waves,
        units
            .iter()
            .zip(is_recursive)
            .filter_map(|(unit, is_recursive)| is_recursive.then_some(unit))
            .collect(),
    )
}

/// Adds a constant global for each distinct constant, at the start of the module.
fn add_globals(
    ir: &mut Ir,
    module: Op,
    units: &[Unit],
    options: &OneShotBufferize,
) -> FxHashMap<Attr, (Name, Type)> {
    let mut globals = FxHashMap::default();
    let Some(first) = module.children(ir).next() else { return globals };
    let mut taken: FxHashSet<_> = module.children(ir).filter_map(|op| op.symbol_name(ir)).collect();
    let mut suffixes = FxHashMap::<String, std::ops::RangeFrom<usize>>::default();
    let b = &mut Builder::before(ir, first);
    for (elements, tensor) in
        units.iter().flat_map(|unit| &unit.constants).filter_map(|&attr| Some((attr, attr.ty()?)))
    {
        globals.entry(elements).or_insert_with(|| {
            let sizes: String =
                tensor.shape().unwrap_or_default().iter().map(|size| format!("{size}x")).collect();
            let stem = format!("__constant_{sizes}{}", tensor.element_or_self());
            let mut name = Name::new(&stem);
            let suffixes = suffixes.entry(stem.clone()).or_insert(0..);
            while !taken.insert(name) {
                name = Name::new(format!("{stem}_{}", suffixes.next().unwrap_or_default()));
            }
            let ty = Layout::Identity.buffer_type(tensor, options.memory_space(tensor));
            let plain = Type::tensor(tensor.shape().unwrap_or_default(), tensor.element_or_self());
            let contents = if tensor == plain {
                None
            } else {
                elements.as_elements().and_then(|all| all.reshape(plain))
            };
            let alignment = options.buffer_alignment as i64;
            let mut spec = OpSpec::new(GlobalOp::def());
            spec.set_attr_of(GlobalOp::SYM_NAME, name.attr());
            spec.set_attr_of(GlobalOp::SYM_VISIBILITY, Attr::string(Visibility::Private.keyword()));
            spec.set_attr_of(GlobalOp::TYPE, Attr::from_type(ty));
            spec.set_attr_of(GlobalOp::INITIAL_VALUE, contents.unwrap_or(elements));
            spec.set_attr_of(GlobalOp::CONSTANT, Attr::UNIT);
            spec.set_attr_of(GlobalOp::ALIGNMENT, (alignment > 0).then(|| Attr::i64(alignment)));
            b.create(&spec);
            (name, ty)
        });
    }
    globals
}
