use terrace_api::prelude::*;

use crate::patterns::{conditional, for_loop, grid, lanes, regions, shared_tensors, while_loop};
use crate::{DeviceMappingAttr, syntax, verify};

ops! { dialect "scf";
    /// Runs a region once. Unlike the other regions here, it may have several blocks.
    ExecuteRegionOp = "execute_region" {
        attributes(no_inline: UnitAttr) results(outputs: variadic ANY_TYPE) regions(body: AtLeastOne)
        traits(RecursiveMemoryEffects, NoRegionArguments) implements(RegionBranch)
        syntax(syntax::parse_execute_region, syntax::print_execute_region)
        patterns(
            regions::inline_one_block, regions::inline_blocks,
            lanes::forward_only_values, lanes::merge_duplicates, lanes::remove_unused
        )
    }
    /// Runs one of two regions. Without results, the second may be empty.
    IfOp = "if" {
        operands(condition: exactly(Type::I1)) results(outputs: variadic ANY_TYPE)
        regions(then_region: One, else_region: AtMostOne) terminator(YieldOp)
        traits(RecursiveMemoryEffects, RecursivelySpeculatable, NoRegionArguments) implements(RegionBranch)
        syntax(syntax::parse_if, syntax::print_if) verify(verify::if_has_else) fold(conditional::swap_negated)
        patterns(
            conditional::join_with_previous, conditional::join_with_nested, conditional::propagate_condition,
            conditional::select_outer_values, conditional::remove_empty_else, regions::inline_constant_if,
            conditional::forward_condition,
            lanes::forward_only_values, lanes::merge_duplicates, lanes::remove_unused
        )
    }
    /// Runs the region of the case that equals an index, or else a default region.
    IndexSwitchOp = "index_switch" {
        operands(selector: exactly(Type::INDEX)) attributes(cases: I64Array) results(outputs: variadic ANY_TYPE)
        regions(default_region: One, case_regions: variadic One) terminator(YieldOp)
        traits(RecursiveMemoryEffects) implements(RegionBranch) verify(verify::index_switch)
        patterns(
            regions::inline_constant_case,
            lanes::forward_only_values, lanes::merge_duplicates, lanes::remove_unused
        )
        format(
            selector attr_dict ("->" type(outputs)^)? custom(syntax::SWITCH_CASES, cases, case_regions)
            "\n" "" "default" default_region
        )
    }
    /// Counts up to an exclusive bound by a positive step, carrying values from one iteration to the next.
    ForOp = "for" {
        operands(
            lower_bound: SIGNLESS_INTEGER_OR_INDEX, upper_bound: SIGNLESS_INTEGER_OR_INDEX,
            step: SIGNLESS_INTEGER_OR_INDEX, inits: variadic ANY_TYPE
        )
        attributes(unsignedCmp: UnitAttr) results(outputs: variadic ANY_TYPE) same_type(lower_bound, upper_bound, step)
        regions(body: One) terminator(YieldOp) traits(RecursiveMemoryEffects, AutomaticAllocationScope)
        implements(RegionBranch, LoopLike, ConditionallySpeculatable)
        syntax(syntax::parse_for, syntax::print_for) verify(verify::for_counter)
        patterns(
            for_loop::remove_trivial_loop, for_loop::carry_cast_source,
            lanes::forward_only_values, lanes::merge_duplicates, lanes::remove_unused
        )
    }
    /// Alternates between two regions, until the condition that ends the first is false.
    WhileOp = "while" {
        operands(inits: variadic ANY_TYPE) results(outputs: variadic ANY_TYPE) regions(before: One, after: One)
        traits(RecursiveMemoryEffects, SingleBlock) implements(RegionBranch, LoopLike)
        syntax(syntax::parse_while, syntax::print_while) verify(verify::while_terminators)
        patterns(
            while_loop::propagate_true_condition, while_loop::decide_repeated_comparison,
            while_loop::align_passed_values, while_loop::sink_guarded_work,
            lanes::forward_only_values, lanes::merge_duplicates, lanes::remove_unused
        )
    }
    /// Passes values to the second region of a `while` if a condition holds, and to its results if not.
    ConditionOp = "condition" {
        operands(condition: exactly(Type::I1), values: variadic ANY_TYPE)
        traits(Terminator, Pure) parent(WhileOp) implements(RegionBranchTerminator)
        format("(" condition ")" attr_dict (values^ ":" type(values))?)
    }
    /// Ends a region, and hands values to the op that holds it.
    YieldOp = "yield" {
        operands(values: variadic ANY_TYPE) traits(Terminator, ReturnLike, Pure)
        parent(ExecuteRegionOp, ForOp, IfOp, IndexSwitchOp, WhileOp)
        format(attr_dict (values^ ":" type(values))?)
    }
    /// Visits the points of a grid in any order, and reduces the values that they give.
    ParallelOp = "parallel" {
        operands(
            lower_bounds: variadic exactly(Type::INDEX), upper_bounds: variadic exactly(Type::INDEX),
            steps: variadic exactly(Type::INDEX), inits: variadic ANY_TYPE
        )
        results(outputs: variadic ANY_TYPE) regions(body: One) terminator(ReduceOp)
        traits(RecursiveMemoryEffects, AutomaticAllocationScope) implements(RegionBranch, LoopLike, LimitedOperands)
        syntax(syntax::parse_parallel, syntax::print_parallel) verify(verify::parallel)
        patterns(
            grid::drop_parallel_dimensions, grid::merge_nested_parallel
        )
    }
    /// Ends an iteration of a `parallel`. Each operand has a region that combines two such values.
    ReduceOp = "reduce" {
        operands(values: variadic ANY_TYPE) regions(reductions: variadic One)
        traits(Terminator, RecursiveMemoryEffects) parent(ParallelOp) implements(RegionBranchTerminator)
        format(("(" values^ ":" type(values) ")")? reductions attr_dict) verify(verify::reduce)
    }
    /// Gives the combination of two values.
    ReduceReturnOp = "reduce.return" {
        operands(value: ANY_TYPE) traits(Terminator, Pure) parent(ReduceOp)
        format(value attr_dict ":" type(value)) verify(verify::reduce_return)
    }
    /// Visits the points of a grid in any order. Each may write its own part of some shared tensors.
    ForallOp = "forall" {
        operands(
            lower_bounds: variadic exactly(Type::INDEX), upper_bounds: variadic exactly(Type::INDEX),
            steps: variadic exactly(Type::INDEX), inits: variadic RANKED_TENSOR
        )
        attributes(
            staticLowerBound: I64Array, staticUpperBound: I64Array, staticStep: I64Array,
            mapping: optional ArrayOf<DeviceMappingAttr>
        )
        results(outputs: variadic ANY_TYPE) regions(body: One) terminator(InParallelOp)
        traits(RecursiveMemoryEffects, AutomaticAllocationScope) implements(RegionBranch, LoopLike, DestinationStyle)
        syntax(syntax::parse_forall, syntax::print_forall) verify(verify::forall)
        patterns(
            shared_tensors::share_cast_sources, grid::fold_constant_ranges, shared_tensors::remove_unwritten,
            grid::drop_forall_dimensions, grid::replace_single_counters
        )
    }
    /// Ends an iteration of a `forall`, and holds its writes to the shared tensors.
    InParallelOp = "forall.in_parallel" {
        regions(body: One) traits(Terminator, Pure, NoTerminator, GraphRegions, NoRegionArguments) parent(ForallOp)
        implements(InParallel, RegionBranchTerminator)
        syntax(syntax::parse_in_parallel, syntax::print_in_parallel) verify(verify::in_parallel)
    }
}

/// The entry block of a region that the signature says has one.
#[inline]
fn entry(ir: &Ir, region: Region) -> Block {
    region.entry(ir).expect("the region has no block")
}

/// The last op of a region that the verifier says has one.
#[inline]
fn exit<T: OpKind>(ir: &Ir, region: Region) -> T {
    T::assume(entry(ir, region).last_op(ir).expect("the block has no terminator"))
}

impl IfOp {
    /// The block that runs if the condition holds.
    pub fn then_block(self, ir: &Ir) -> Block {
        entry(ir, self.then_region(ir))
    }

    /// The block that runs if it does not.
    pub fn else_block(self, ir: &Ir) -> Option<Block> {
        self.else_region(ir).entry(ir)
    }

    /// What the results are if the condition holds.
    pub fn then_values(self, ir: &Ir) -> Values {
        exit::<YieldOp>(ir, self.then_region(ir)).values(ir)
    }

    /// What the results are if it does not.
    pub fn else_values(self, ir: &Ir) -> Values {
        self.else_block(ir).and_then(|block| Some(block.last_op(ir)?.operands(ir))).unwrap_or_default()
    }
}

impl IndexSwitchOp {
    /// The position of the region that runs when the selector is `index`.
    pub fn region_for(self, ir: &Ir, index: i64) -> usize {
        self.cases(ir).iter().position(|&case| case == index).map_or(0, |case| case + 1)
    }
}

impl ForOp {
    /// Creates a loop over a lower bound, an upper bound and a step, whose block has no ops yet.
    pub fn with_empty_body(b: &mut Builder<'_>, [lower, upper, step]: [Value; 3], inits: &[Value]) -> Self {
        let mut types = types_of(b, inits);
        let op = Self::build(b, &types, lower, upper, step, inits);
        types.insert(0, lower.ty(b));
        b.append_block(op.body(b), &types);
        op
    }

    /// The body. Its arguments are the induction variable and then the carried values.
    pub fn block(self, ir: &Ir) -> Block {
        entry(ir, self.body(ir))
    }

    /// The value that counts.
    pub fn induction_variable(self, ir: &Ir) -> Value {
        self.block(ir).argument(ir, 0)
    }

    /// The op that ends the body.
    pub fn yield_op(self, ir: &Ir) -> YieldOp {
        exit(ir, self.body(ir))
    }
}

impl WhileOp {
    /// The block that decides whether to go on.
    pub fn before_block(self, ir: &Ir) -> Block {
        entry(ir, self.before(ir))
    }

    /// The block that runs while the condition holds.
    pub fn after_block(self, ir: &Ir) -> Block {
        entry(ir, self.after(ir))
    }

    /// The op that ends the first region.
    pub fn condition_op(self, ir: &Ir) -> ConditionOp {
        exit(ir, self.before(ir))
    }

    /// The op that ends the second region.
    pub fn yield_op(self, ir: &Ir) -> YieldOp {
        exit(ir, self.after(ir))
    }
}

impl ParallelOp {
    /// The lower bounds, the upper bounds and the steps.
    pub const RANGES: [Field; 3] = [Self::LOWER_BOUNDS, Self::UPPER_BOUNDS, Self::STEPS];

    /// The body. Its arguments are the induction variables.
    pub fn block(self, ir: &Ir) -> Block {
        entry(ir, self.body(ir))
    }

    /// The op that ends the body.
    pub fn reduce_op(self, ir: &Ir) -> ReduceOp {
        exit(ir, self.body(ir))
    }
}

impl ForallOp {
    /// The lower bounds, the upper bounds and the steps.
    pub const RANGES: [MixedList; 3] = [
        MixedList::new(Self::STATIC_LOWER_BOUND, Self::LOWER_BOUNDS),
        MixedList::new(Self::STATIC_UPPER_BOUND, Self::UPPER_BOUNDS),
        MixedList::new(Self::STATIC_STEP, Self::STEPS),
    ];

    /// The body. Its arguments are the induction variables and then the shared tensors.
    pub fn block(self, ir: &Ir) -> Block {
        entry(ir, self.body(ir))
    }

    /// The number of induction variables.
    pub fn rank(self, ir: &Ir) -> usize {
        self.static_lower_bound(ir).len()
    }

    /// The op that ends the body.
    pub fn in_parallel_op(self, ir: &Ir) -> InParallelOp {
        exit(ir, self.body(ir))
    }

    /// Whether every dimension counts from zero in steps of one.
    pub fn is_normalized(self, ir: &Ir) -> bool {
        let [lower_bounds, _, steps] = Self::RANGES;
        lower_bounds.get(ir, self).into_iter().all(|bound| ir.is_zero(bound))
            && steps.get(ir, self).into_iter().all(|step| ir.is_one(step))
    }
}
