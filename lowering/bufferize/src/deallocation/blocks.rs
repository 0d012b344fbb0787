//! Making the memrefs that flow between blocks explicit, so that flags can flow with them.

use terrace_api::prelude::*;

/// The memrefs among `values`.
pub fn memrefs(ir: &Ir, values: impl IntoIterator<Item = Value>) -> Values {
    values.into_iter().filter(|value| value.ty(ir).is_memref()).collect()
}

/// `terminator` as a branch that does nothing but pass operands on.
pub fn as_branch(ir: &Ir, terminator: Op) -> Result<Box<dyn Branch>> {
    let only_forwards = |branch: &dyn Branch| {
        (0..terminator.successor_count(ir))
            .map(|index| branch.successor_operands(ir, index))
            .all(|operands| operands.produced == 0 && operands.group.is_some())
    };
    let branch = terminator.interface::<dyn Branch>(ir).filter(|branch| only_forwards(&**branch));
    branch.ok_or_else(|| terminator.error(ir, "cannot pass on who owns a buffer"))
}

/// Passes each memref that a block other than the entry defines, and another uses, as an argument.
pub fn pass_memrefs_as_arguments(b: &mut Builder<'_>, region: Region) -> Result {
    let defined = |block: Block| {
        memrefs(b, block.iter_arguments(b).chain(block.ops(b).flat_map(|op| op.iter_results(b))))
    };
    for value in region.blocks(b).skip(1).flat_map(defined).collect::<Vec<_>>() {
        let home = value.parent_block(b);
        let block_of = |user: Use| Some((user, region.ancestor_of(b, user.op)?.parent_block(b)));
        let uses: Vec<_> = value.uses(b).filter_map(block_of).filter(|&(_, block)| block != home).collect();
        let (mut names, mut reached) = (FxHashMap::from_iter([(home, value)]), Vec::new());
        let mut pending: Vec<_> = uses.iter().map(|&(_, block)| block).collect();
        while let Some(block) = pending.pop() {
            names.entry(block).or_insert_with(|| {
                pending.extend(block.predecessors(b));
                reached.push(block);
                b.add_argument(block, value.ty(b))
            });
        }
        uses.into_iter().for_each(|(user, block)| b.set_operand(user.op, user.index, names[&block]));
        for edge in reached.into_iter().flat_map(|block| block.uses(b)).collect::<Vec<_>>() {
            let passed = names[&edge.op.parent_block(b)];
            as_branch(b, edge.op)?.append_forwarded(b, edge.index, &[passed]);
        }
    }
    Ok(())
}
