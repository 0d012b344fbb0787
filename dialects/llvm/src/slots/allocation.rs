//! Allocations, and the ops that only mention them.

use terrace_api::prelude::*;

use super::*;

/// Longer arrays stay whole.
const MAX_SPLIT_LENGTH: u64 = 16;
/// So do structs with more fields, since each access is looked up among all of them.
const MAX_SPLIT_FIELDS: usize = 256;

impl AllocaOp {
    fn slot(self, ir: &Ir) -> MemorySlot {
        MemorySlot { pointer: self.result(ir), element: self.elem_type(ir) }
    }
}

impl PromotableAllocation for AllocaOp {
    fn promotable_slots(&self, ir: &Ir) -> Vec<MemorySlot> {
        let is_promotable = self.parent_block(ir).is_entry(ir) && is_loadable(self.elem_type(ir));
        is_promotable.then(|| self.slot(ir)).into_iter().collect()
    }

    fn default_value(&self, b: &mut Builder<'_>, slot: MemorySlot) -> Value {
        UndefOp::build(b, slot.element).result(b)
    }

    fn on_block_argument(&self, b: &mut Builder<'_>, slot: MemorySlot, argument: Value) {
        let declarations: Vec<DbgDeclareOp> = slot.pointer.users(b).filter_map(|user| user.cast(b)).collect();
        declarations.into_iter().for_each(|declaration| declaration.describe(b, argument));
    }
}

impl DestructurableAllocation for AllocaOp {
    fn destructurable_slots(&self, ir: &Ir) -> Vec<DestructurableSlot> {
        let slot = self.slot(ir);
        let is_long =
            LLVMArrayType::cast(slot.element).is_some_and(|array| array.length() > MAX_SPLIT_LENGTH);
        let is_wide =
            LLVMStructType::cast(slot.element).is_some_and(|record| record.fields().len() > MAX_SPLIT_FIELDS);
        // A struct that contains itself has no layout, and could be split for ever.
        if is_long || is_wide || !is_aggregate(slot.element) || Layout::of(slot.element).is_none() {
            return Vec::new();
        }
        let parts =
            (0..).map_while(|index| Some((Attr::i32(index), member_type(slot.element, index.into())?)));
        vec![DestructurableSlot { slot, parts: parts.collect() }]
    }

    fn allocate_part(
        &self,
        b: &mut Builder<'_>,
        _: &DestructurableSlot,
        _: Attr,
        element: Type,
    ) -> MemorySlot {
        let part = Self::build(b, self.result(b).ty(b), self.array_size(b), element);
        let needed = assumed_alignment(b, self.result(b), element);
        part.set_alignment(b, needed.filter(|_| needed > natural_alignment(element)));
        part.slot(b)
    }
}

fn natural_alignment(ty: Type) -> Option<i64> {
    Layout::of(ty).map(|layout| layout.alignment as i64)
}

/// The greatest alignment that the accesses through `pointer` count on, of those that fit in a `part`.
fn assumed_alignment(ir: &Ir, pointer: Value, part: Type) -> Option<i64> {
    let size = |ty| Layout::of(ty).map(|layout| layout.size);
    let (mut pending, mut greatest) = (vec![pointer], None);
    while let Some(pointer) = pending.pop() {
        for user in pointer.users(ir) {
            pending.extend(user.cast::<GEPOp>(ir).map(|gep| gep.result(ir)));
            let load = user.cast::<LoadOp>(ir).map(|load| (load.result(ir).ty(ir), load.alignment(ir)));
            let store = user.cast::<StoreOp>(ir).map(|store| (store.value(ir).ty(ir), store.alignment(ir)));
            if let Some((ty, stated)) = load.or(store).filter(|&(ty, _)| size(ty) <= size(part)) {
                greatest = greatest.max(stated.or_else(|| natural_alignment(ty)));
            }
        }
    }
    greatest
}

macro_rules! dispensable {
    ($($op:ty),*) => { $(impl PromotableUser for $op {})* };
}

dispensable!(
    BitcastOp,
    AddrSpaceCastOp,
    LifetimeStartOp,
    LifetimeEndOp,
    InvariantStartOp,
    InvariantEndOp,
    LaunderInvariantGroupOp,
    StripInvariantGroupOp
);

impl DbgDeclareOp {
    /// Creates the statement that the variable is now `value`.
    fn describe(self, b: &mut Builder<'_>, value: Value) {
        let statement = DbgValueOp::build(b, value, self.var_info(b));
        statement.set_location_expr(b, self.location_expr(b));
        b.set_location(statement, self.location(b));
    }
}

impl PromotableUser for DbgDeclareOp {
    fn wants_stored_values(&self) -> bool {
        true
    }

    fn visit_stored_values(&self, b: &mut Builder<'_>, stores: &[(Op, Value)]) {
        for &(store, value) in stores {
            // A value that was converted for the slot is defined after the store.
            let is_later = |op: &Op| op.parent_block(b) == store.parent_block(b) && store.is_before(b, *op);
            let point = InsertPoint::after(b, value.defining_op(b).filter(is_later).unwrap_or(store));
            b.at(point, |b| self.describe(b, value));
        }
    }
}

impl PromotableUser for DbgValueOp {
    fn remove_uses(&self, b: &mut Builder<'_>, _: &[Use]) -> Disposal {
        let ty = self.value(b).ty(b);
        let unknown = b.at(InsertPoint::before(*self), |b| UndefOp::build(b, ty).result(b));
        self.set_value(b, unknown);
        Disposal::Keep
    }
}
