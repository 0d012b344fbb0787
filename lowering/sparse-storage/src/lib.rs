//! Turns sparse tensors into the arrays that store them.
//!
//! A sparse tensor becomes its [`Storage`]: a dense tensor for each array of positions, coordinates or values,
//! and its sizes. Those arrays never change once they are filled, so bufferization shares and frees them as it
//! does any other tensor.
//!
//! Every op that makes a new pattern of entries works in one way: it lists the entries, sorts the list unless it
//! is in order, and packs it into levels. Insertions append to such a list, which is packed when it is first read.
//! Only the transposition of a matrix does without a list.
//!
//! While the pass works, unrealized casts stand between a sparse tensor and its storage. Another pass may use
//! [`Storage`] and [`Levels`] before this one runs, and leave such casts for it.

mod emit;
mod entries;
mod flatten;
mod helpers;
mod insertion;
mod levels;
mod lists;
mod ops;
mod pack;
mod scalars;
mod sort;
mod storage;
mod transpose;
mod walk;

pub use emit::{Emit, Index};
pub use helpers::call_external;
pub use levels::Levels;
pub use lists::{from_list, list_types, listed_element, to_list};
pub use ops::may_write_array;
pub use pack::{check_allocation, check_coordinate, check_positions, checked_product};
pub use scalars::{Scalars, is_number};
pub use storage::{Storage, Window};
use terrace_api::prelude::*;
use terrace_rewrite::{Anchor, Pass, PassContext, PassOption, PassRegistry};
use terrace_sparse_tensor::SparseFormat;

use crate::helpers::Helpers;

/// Replaces every sparse tensor by its arrays, and every op on one by code over those.
#[derive(Clone, Default, Debug)]
pub struct LowerSparseStorage {
    /// Whether files go through Terrace's runtime even if a loaded library has MLIR's readers and writers.
    pub has_runtime: bool,
}

impl Pass for LowerSparseStorage {
    const NAME: &str = "lower-sparse-storage";
    const DOC: &str = "Turns sparse tensors into the arrays that store them";
    const ANCHOR: Anchor = Anchor::Op("builtin.module");

    fn options(&mut self) -> Vec<PassOption<'_>> {
        vec![PassOption::new("runtime", "Read and write files with Terrace's runtime", &mut self.has_runtime)]
    }

    fn run(&self, ir: &mut Ir, module: Op, _: &mut PassContext) -> Result {
        let given = sparse_ops(ir, module);
        given.iter().try_for_each(|&op| require_storage(ir, op))?;
        let helpers = &mut Helpers::new(self.has_runtime, given.iter().any(|&op| may_write_array(ir, op)));
        // The loops go first, since insertions are followed through the values that they carry.
        for op in given {
            if !op.is_erased(ir) {
                let b = &mut Builder::before(ir, op);
                ops::lower_loop(b, helpers, op).map_err(|error| op.blame(b, error))?;
            }
        }
        insertion::introduce_logs(ir, helpers, module);
        // Users go first, so that what only they needed is seen to be dead.
        for op in sparse_ops(ir, module).into_iter().rev() {
            let b = &mut Builder::before(ir, op);
            ops::lower(b, helpers, op).map_err(|error| op.blame(b, error))?;
        }
        flatten::replace_by_fields(ir, module)
    }
}

/// Whether `op` belongs to the sparse_tensor dialect, or takes, gives or declares a sparse tensor.
pub fn is_sparse(ir: &Ir, op: Op) -> bool {
    op.def(ir).dialect == "sparse_tensor" || types_used(ir, op).any(flatten::changes)
}

fn types_used(ir: &Ir, op: Op) -> impl Iterator<Item = Type> {
    let signature = op.cast::<terrace_func::FuncOp>(ir).map(|function| function.function_type(ir));
    op.iter_operands(ir).chain(op.iter_results(ir)).map(|value| value.ty(ir)).chain(signature)
}

fn sparse_ops(ir: &Ir, module: Op) -> Vec<Op> {
    module.pre_order(ir).filter(|&op| is_sparse(ir, op)).collect()
}

fn require_storage(ir: &Ir, op: Op) -> Result {
    let has_symbols = |ty| SparseFormat::of(ty).is_some_and(|format| format.dim_to_level.symbols() > 0);
    match types_used(ir, op).any(has_symbols) {
        true => {
            Err(op.error(ir, "cannot store a tensor whose map has symbols, since nothing gives their values"))
        }
        false => Ok(()),
    }
}

/// Adds the pass of this crate to `registry`.
pub fn register(registry: &mut PassRegistry) {
    registry.register::<LowerSparseStorage>();
}
