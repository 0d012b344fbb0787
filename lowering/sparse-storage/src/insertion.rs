//! Insertions. They append to a log of entries, which is packed into levels where the tensor is next read.
//!
//! So they may come in any order and go into any format, and take constant time each on average.

use terrace_api::prelude::*;
use terrace_arith::CmpIPredicate::Ugt;
use terrace_bufferization::{AllocTensorOp, DeallocTensorOp};
use terrace_shaped::Slice;
use terrace_sparse_tensor::{CompressOp, ExpandOp, LevelSizeOp, SparseFormat};
use terrace_tensor::{DimOp, EmptyOp, InsertOp, InsertSliceOp};

use crate::entries::{Entries, Supply};
use crate::flatten::{join, split};
use crate::helpers::Helpers;
use crate::pack::Repeats;
use crate::{Emit, Scalars, Storage};

/// A sparse tensor that is being inserted into. Its type is a tuple of the tensor's.
#[derive(Clone)]
struct Log {
    /// Has no arrays.
    shape: Storage,
    /// The fields of [`Entries`], with level coordinates and with tensors for the buffers.
    count: Value,
    coordinates: Value,
    values: Value,
}

/// The sparse tensor of which `ty` is the log.
fn logged_type(ty: Type) -> Option<Type> {
    let &[tensor] = ty.as_tuple()? else { return None };
    SparseFormat::describes(tensor).then_some(tensor)
}

/// The types of the fields of `ty`, if it is a log.
pub fn field_types(ty: Type) -> Option<Types> {
    let tensor = logged_type(ty)?;
    let lists = [Type::INDEX, tensor.element_or_self()].map(|element| Type::tensor(&[DYNAMIC], element));
    Some(lists.into_iter().chain(std::iter::repeat_n(Type::INDEX, 1 + tensor.rank()?)).collect())
}

/// The storage of a sparse tensor or of a log, which may lack its arrays.
pub fn shape_of(b: &mut Builder<'_>, tensor: Value) -> Storage {
    Log::of(b, tensor).map_or_else(|| Storage::of(b, tensor), |log| log.shape)
}

impl Log {
    fn of(b: &mut Builder<'_>, value: Value) -> Option<Self> {
        let (ty, fields) = (logged_type(value.ty(b))?, split(b, value));
        let shape = Storage::unfilled(b, ty, &fields[3..]);
        Some(Self { shape, coordinates: fields[0], values: fields[1], count: fields[2] })
    }

    fn value(&self, b: &mut Builder<'_>) -> Value {
        let fields = [&[self.coordinates, self.values, self.count], &self.shape.sizes[..]].concat();
        join(b, Type::tuple(&[self.shape.ty]), &fields)
    }

    /// A log of the entries that `tensor` has.
    fn open(b: &mut Builder<'_>, tensor: Value) -> Self {
        let (ty, sizes) = (tensor.ty(b), empty_sizes(b, tensor));
        let is_empty = sizes.is_some();
        let sizes = sizes.unwrap_or_else(|| Storage::of(b, tensor).sizes);
        let shape = Storage::unfilled(b, ty, &sizes);
        let supplies = &[Supply::whole(tensor)][usize::from(is_empty)..];
        let kind = (shape.format.levels.len(), ty.element_or_self());
        let entries = Entries::collect(b, supplies, kind, |b, dims| shape.locate(b, dims));
        let [coordinates, values] = [entries.coordinates, entries.values].map(|buffer| b.freeze(buffer));
        Self { shape, count: entries.count, coordinates, values }
    }

    fn close(&self, b: &mut Builder<'_>, helpers: &mut Helpers) -> Value {
        let buffers = [self.coordinates, self.values].map(|list| b.view(list));
        let entries = Entries::in_buffers(b, self.shape.format.levels.len(), self.count, buffers);
        self.shape.pack(b, helpers, entries, Repeats::Overwrite)
    }

    /// Makes room for `more` entries.
    fn reserve(&mut self, b: &mut Builder<'_>, more: Value) {
        let first = b.index(0);
        let length = |b: &mut Builder<'_>, list| DimOp::build(b, list, first).result(b);
        let (needed, capacity) = (b.add(self.count, more), length(b, self.values));
        let (is_full, lists) = (b.compare(Ugt, needed, capacity), [self.coordinates, self.values]);
        let grown = b.update_if(is_full, &lists, |b| {
            let grow = |(list, width): (Value, usize)| {
                let (room, element) = (b.mul(needed, 2 * width as i64), list.ty(b).element_or_self());
                let larger =
                    AllocTensorOp::build(b, Type::tensor(&[DYNAMIC], element), &[room], None, None).result(b);
                let slice = Slice {
                    offsets: smallvec![Attr::index(0).into()],
                    sizes: smallvec![length(b, list).into()],
                    strides: smallvec![Attr::index(1).into()],
                };
                InsertSliceOp::of_slice(b, list, larger, &slice).result(b)
            };
            lists.into_iter().zip([self.shape.format.levels.len(), 1]).map(grow).collect()
        });
        (self.coordinates, self.values) = (grown[0], grown[1]);
    }

    /// Adds an entry, for which there is room.
    fn append(&mut self, b: &mut Builder<'_>, coordinates: &[Value], value: Value) {
        for (offset, &coordinate) in (0..).zip(coordinates) {
            let at = b.mul_add(self.count, coordinates.len() as i64, offset);
            self.coordinates = InsertOp::build(b, coordinate, self.coordinates, &[at]).result(b);
        }
        self.values = InsertOp::build(b, value, self.values, &[self.count]).result(b);
        self.count = b.add(self.count, 1);
    }
}

/// The sizes of `tensor`, if it is new and has no entries.
pub fn empty_sizes(b: &mut Builder<'_>, tensor: Value) -> Option<Values> {
    let dynamic = match tensor.defined_by::<EmptyOp>(b) {
        Some(empty) => empty.dynamic_sizes(b),
        None => tensor.defined_by::<AllocTensorOp>(b).filter(|op| op.copy(b).is_none())?.dynamic_sizes(b),
    };
    let sizes = join_mixed(tensor.ty(b).shape()?, &dynamic);
    Some(terrace_arith::materialize_indices(b, &sizes))
}

pub fn insert(b: &mut Builder<'_>, op: InsertOp) -> Option<Value> {
    let (mut log, one) = (Log::of(b, op.dest(b))?, b.index(1));
    let coordinates = log.shape.locate(b, &op.indices(b));
    log.reserve(b, one);
    log.append(b, &coordinates, op.scalar(b));
    Some(log.value(b))
}

pub fn compress(b: &mut Builder<'_>, op: CompressOp) -> Option<Value> {
    let (mut log, count) = (Log::of(b, op.tensor(b))?, op.count(b));
    let (values, filled, added) = (op.values(b), op.filled(b), op.added(b));
    log.reserve(b, count);
    let with = |log: &Log, state: &[Value]| Log {
        count: state[0],
        coordinates: state[1],
        values: state[2],
        ..log.clone()
    };
    let state = b.for_range(0, count, &[log.count, log.coordinates, log.values], |b, at, state| {
        let (mut log, last) = (with(&log, state), b.load(added, at));
        let value = b.load(values, last);
        log.append(b, &[&op.coordinates(b)[..], &[last]].concat(), value);
        for buffer in [values, filled] {
            let zero = b.zero(buffer.ty(b).element_or_self());
            b.store(zero, buffer, last);
        }
        smallvec![log.count, log.coordinates, log.values]
    });
    Some(with(&log, &state).value(b))
}

/// An operand, by its op and its number there.
type Operand = (Op, usize);

/// The operand that `op` inserts into.
fn inserted_operand(ir: &Ir, op: Op) -> Option<Operand> {
    let field = if op.is::<InsertOp>(ir) {
        InsertOp::DEST
    } else {
        op.cast::<CompressOp>(ir).map(|_| CompressOp::TENSOR)?
    };
    Some((op, op.range_of(ir, field).start))
}

/// The values that control flow turns an operand into.
fn successors(ir: &Ir, (op, index): Operand) -> Values {
    let pick = |range: std::ops::Range<usize>, inputs: Values| {
        range.contains(&index).then(|| inputs.get(inputs.len().checked_sub(range.end - index)?).copied())?
    };
    if let Some(branch) = op.interface::<dyn Branch>(ir) {
        let edges = op.successors(ir).enumerate();
        return edges
            .filter_map(|(edge, to)| pick(branch.forwarded_range(ir, edge), to.arguments(ir)))
            .collect();
    }
    if let Some(branch) = op.interface::<dyn RegionBranch>(ir) {
        let points = branch.region_successors(ir, RegionPoint::Parent).into_iter();
        return points
            .filter_map(|to| pick(branch.entry_operand_range(ir, to), branch.successor_inputs(ir, to)))
            .collect();
    }
    let parent = op.parent_op(ir).and_then(|parent| parent.interface::<dyn RegionBranch>(ir));
    let (Some(parent), Some(range)) = (parent, forwarded_operands(ir, op)) else { return Values::new() };
    let points = terminator_successors(ir, &*parent, op, &vec![None; op.operand_count(ir)]).into_iter();
    points.filter_map(|to| pick(range.clone(), parent.successor_inputs(ir, to))).collect()
}

/// Makes a log of the result of each insertion, and of all that control flow turns it into.
pub fn introduce_logs(ir: &mut Ir, helpers: &mut Helpers, module: Op) {
    let operands_of = |op: Op| (0..op.operand_count(ir)).map(move |index| (op, index));
    let is_sparse = |&(op, index): &Operand| SparseFormat::describes(op.operand(ir, index).ty(ir));
    let operands: Vec<Operand> = module.pre_order(ir).flat_map(operands_of).filter(is_sparse).collect();

    // The values that become logs if a value does. Those that one operand turns into must share a type.
    let mut followers = FxHashMap::<Value, Values>::default();
    let mut pending = Vec::new();
    for &operand @ (op, index) in &operands {
        let successors = successors(ir, operand);
        for &value in successors.iter().chain(&[op.operand(ir, index)]) {
            followers.entry(value).or_default().extend_from_slice(&successors);
        }
        pending.extend((inserted_operand(ir, op) == Some(operand)).then(|| op.result(ir, 0)));
    }
    let b = &mut Builder::before(ir, module);
    while let Some(value) = pending.pop() {
        if let ty = value.ty(b)
            && SparseFormat::describes(ty)
        {
            b.set_type(value, Type::tuple(&[ty]));
            pending.extend(followers.remove(&value).unwrap_or_default());
        }
    }

    for operand @ (op, index) in operands {
        let (value, is_log) =
            (op.operand(b, index), |ir: &Ir, value: Value| logged_type(value.ty(ir)).is_some());
        let needs_only_sizes = op.is::<DimOp>(b)
            || op.is::<LevelSizeOp>(b)
            || op.is::<ExpandOp>(b)
            || op.is::<DeallocTensorOp>(b);
        let takes_log = inserted_operand(b, op) == Some(operand)
            || successors(b, operand).into_iter().any(|successor| is_log(b, successor));
        if takes_log != is_log(b, value) && !needs_only_sizes {
            (b.point, b.location) = (InsertPoint::before(op), op.location(b));
            let new = match Log::of(b, value) {
                Some(log) => log.close(b, helpers),
                None => Log::open(b, value).value(b),
            };
            b.set_operand(op, index, new);
        }
    }
}
