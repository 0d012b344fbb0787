//! `--affine-scalrep`.

mod table;

use table::{Key, Table};
use terrace_affine::{Access, AffineAccess, ForOp, IfOp, ParallelOp};
use terrace_api::prelude::*;
use terrace_dependence::{Aliasing, MemoryAccess, Obstacle, Space};
use terrace_rewrite::{Anchor, Pass, PassContext, PassOption, Survey};

use crate::function::{CALL_SITES, FUNCTIONS, aliasing, demote_varying_symbols, remarks_option};

/// Removes affine loads whose value is at hand, and affine stores that nothing reads.
#[derive(Clone, Default, Debug)]
pub struct ScalarReplacement {
    /// Whether to say which write keeps a load from taking an earlier value.
    pub remarks: bool,
}

impl Pass for ScalarReplacement {
    const NAME: &str = "affine-scalrep";
    const DOC: &str = "Removes affine loads whose value is at hand, and affine stores that nothing reads";
    const ANCHOR: Anchor = FUNCTIONS;
    const SURVEY: Option<Survey> = CALL_SITES;

    fn options(&mut self) -> Vec<PassOption<'_>> {
        vec![remarks_option(&mut self.remarks)]
    }

    fn run(&self, ir: &mut Ir, function: Op, context: &mut PassContext) -> Result {
        replace(ir, &aliasing(ir, function, context), function, self.remarks);
        Ok(())
    }
}

/// Within `root`, gives each affine load the value last stored to or loaded from its element, if nothing can
/// have changed it. Then removes the stores that are overwritten unread, and buffers that are only written.
pub fn replace_scalars(ir: &mut Ir, aliasing: &Aliasing, root: Op) {
    replace(ir, aliasing, root, false);
}

fn replace(ir: &mut Ir, aliasing: &Aliasing, root: Op, remarks: bool) {
    let mut forwarding = Forwarding {
        accesses: Accesses { ir, aliasing, space: Space::new(ir) },
        known: Table::new(ir, aliasing),
        replacements: Vec::new(),
        overwritten: remarks.then(FxHashMap::default),
        remarks: Vec::new(),
    };
    forwarding.regions(root);
    let Forwarding { mut accesses, replacements, remarks, .. } = forwarding;
    let replaced: FxHashSet<Op> = replacements.iter().map(|&(load, _)| load).collect();
    let holders = root.pre_order_in_body(ir).filter(|&op| op == root || op.inner_arena(ir).is_none());
    let blocks = holders.flat_map(|op| op.regions(ir)).flat_map(|region| region.blocks(ir));
    let dead: Vec<_> = blocks.flat_map(|block| accesses.dead_stores(block, &replaced)).collect();
    remarks.into_iter().for_each(|remark| ir.report(remark));
    let (mut buffers, mut replaced_an_index) = (Vec::new(), false);
    // The source's value is looked up only now, since it may itself have been replaced.
    for (load, source) in replacements {
        let Some((load_access, source)) = Access::of(ir, load).zip(Access::of(ir, source)) else { continue };
        ir.builder().replace_op(load, &[source.value]);
        replaced_an_index |= source.value.ty(ir) == Type::INDEX;
        buffers.push(load_access.memref);
    }
    dead.into_iter().for_each(|store| ir.builder().erase_op(store));
    let mut seen = FxHashSet::default();
    buffers.into_iter().filter(|&buffer| seen.insert(buffer)).for_each(|buffer| erase_if_unread(ir, buffer));
    if replaced_an_index {
        demote_varying_symbols(ir, root);
    }
}

fn erase_if_unread(ir: &mut Ir, buffer: Value) {
    let only = |op: Op, accept: fn(Effect) -> bool| {
        own_effects(ir, op)
            .is_some_and(|all| matches!(all[..], [one] if one.on == Some(buffer) && accept(one)))
    };
    let allocates = |op: &Op| op.result_count(ir) == 1 && only(*op, Effect::is_allocation);
    let Some(allocation) =
        (!buffer.is_erased(ir)).then(|| buffer.defining_op(ir)).flatten().filter(allocates)
    else {
        return;
    };
    let is_needless = |user: Op| {
        only(user, |effect| effect.kind == EffectKind::Free) && user.result_count(ir) == 0
            || only(user, |effect| effect.kind == EffectKind::Write)
                && user.implements::<dyn AffineAccess>(ir)
    };
    if buffer.users(ir).all(is_needless) {
        let ops: Vec<_> = buffer.users(ir).chain([allocation]).collect();
        ops.into_iter().for_each(|op| ir.builder().erase_op(op));
    }
}

/// Whether the ops around `load`, up to the block of `store`, are all affine loops and conditions.
fn has_only_affine_between(ir: &Ir, store: Op, load: Op) -> bool {
    let holder = store.parent_op(ir);
    let around = std::iter::successors(load.parent_op(ir), |op| op.parent_op(ir));
    let mut between = around.take_while(|&op| Some(op) != holder);
    between.all(|op| op.is::<ForOp>(ir) || op.is::<IfOp>(ir) || op.is::<ParallelOp>(ir))
}

struct Accesses<'a> {
    ir: &'a Ir,
    aliasing: &'a Aliasing,
    space: Space<'a>,
}

impl Accesses<'_> {
    fn of(&mut self, op: Op) -> SmallVec<[MemoryAccess; 2]> {
        self.space.accesses(self.aliasing, op)
    }

    /// What `access` touches, if it is affine and its subscripts name one element each.
    fn key(&self, access: &MemoryAccess) -> Option<Key> {
        let (ir, place, affine) = (self.ir, access.place.as_ref()?, Access::of(self.ir, access.op)?);
        let vector = (!affine.is_single_element(ir)).then(|| (affine.value.ty(ir), affine.memref));
        let is_exact = Some(place.subscripts.len()) == place.buffer.ty(ir).rank();
        is_exact.then(|| Key { place: place.clone(), vector })
    }

    /// The affine stores of `block` that a later one of it overwrites before anything may read them.
    fn dead_stores(&mut self, block: Block, replaced: &FxHashSet<Op>) -> Vec<Op> {
        let (ir, mut overwritten, mut dead) = (self.ir, Table::new(self.ir, self.aliasing), Vec::new());
        for op in block.ops_reversed(ir) {
            for inner in op.pre_order_in_body(ir).filter(|inner| !replaced.contains(inner)) {
                if inner != op && overwritten.is_empty() {
                    break;
                }
                for access in self.of(inner) {
                    if !access.is_write || access.place.is_none() {
                        overwritten.invalidate(&self.space, &access, |_, ()| {});
                    } else if let Some(key) = self.key(&access).filter(|_| inner == op) {
                        match overwritten.get(&key) {
                            Some(()) => dead.push(op),
                            None => overwritten.insert(key, ()),
                        }
                    }
                }
            }
        }
        dead
    }
}

struct Forwarding<'a> {
    accesses: Accesses<'a>,
    /// The load or store that has the present value of each element.
    known: Table<'a, Op>,
    /// Each load that goes, with the access that has its value.
    replacements: Vec<(Op, Op)>,
    /// If remarks are wanted, the write that last made each element unknown.
    overwritten: Option<FxHashMap<Key, MemoryAccess>>,
    remarks: Vec<Diagnostic>,
}

impl Forwarding<'_> {
    fn regions(&mut self, op: Op) {
        let ir = self.accesses.ir;
        for block in op.regions(ir).flat_map(|region| region.blocks(ir)) {
            let mut learned = Vec::new();
            block.ops(ir).for_each(|inner| self.op(inner, &mut learned));
            learned.iter().for_each(|key| self.known.remove(key));
        }
    }

    fn op(&mut self, op: Op, learned: &mut Vec<Key>) {
        let ir = self.accesses.ir;
        for access in self.accesses.of(op) {
            self.note_write(&access);
            let Some(key) = self.accesses.key(&access) else { continue };
            if let Some(&source) = self.known.get(&key).filter(|_| !access.is_write) {
                // As in MLIR, only the value of a load goes into the regions of other dialects.
                if source.result_count(ir) > 0 || has_only_affine_between(ir, source, op) {
                    self.replacements.push((op, source));
                }
                continue;
            }
            if let Some(write) =
                self.overwritten.as_mut().and_then(|all| all.remove(&key)).filter(|_| !access.is_write)
            {
                self.remarks.push(Obstacle::conflict(&write, &access).remark(
                    ir,
                    op,
                    "replaced by an earlier value",
                ));
            }
            learned.push(key.clone());
            self.known.insert(key, op);
        }
        if op.region_count(ir) == 0 || op.inner_arena(ir).is_some() {
            return;
        }
        // The regions may run in any order and any number of times, so all their writes come first.
        for inner in op.pre_order_in_body(ir).skip(1) {
            if self.known.is_empty() {
                break;
            }
            self.accesses.of(inner).iter().for_each(|access| self.note_write(access));
        }
        self.regions(op);
    }

    fn note_write(&mut self, access: &MemoryAccess) {
        if access.is_write {
            self.known.invalidate(&self.accesses.space, access, |key, _| {
                self.overwritten.iter_mut().for_each(|all| _ = all.insert(key.clone(), access.clone()));
            });
        }
    }
}
