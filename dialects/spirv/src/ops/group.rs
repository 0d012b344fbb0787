//! What the invocations of a group compute together.

use terrace_api::prelude::*;

use crate::constraints::*;
use crate::enums::{GroupOperation, Scope};
use crate::verify::group as verify;

attr_spec! {
    pub GroupScope: Scope = "the scope Workgroup or Subgroup", |scope| matches!(scope, Scope::Workgroup | Scope::Subgroup);
    pub SubgroupScope: Scope = "the scope Subgroup", |scope| scope == Scope::Subgroup;
}

ops! { dialect "spirv" as GROUP_OPS;
    /// Reduces or scans floats over a whole group.
    GroupFloatReductionOp {
        attributes(execution_scope: GroupScope, group_operation: GroupOperation) operands(x: FLOATS)
        results(result: FLOATS) same_type(x, result) effects(read)
        format(execution_scope group_operation x attr_dict ":" type(x))
    }
    /// The sum.
    GroupFAddOp = "GroupFAdd" { family(GroupFloatReductionOp) }
    /// The smallest.
    GroupFMinOp = "GroupFMin" { family(GroupFloatReductionOp) }
    /// The largest.
    GroupFMaxOp = "GroupFMax" { family(GroupFloatReductionOp) }
    /// The product.
    KHRGroupFMulOp = "KHR.GroupFMul" { family(GroupFloatReductionOp) }

    /// Reduces or scans integers over a whole group.
    GroupIntegerReductionOp {
        attributes(execution_scope: GroupScope, group_operation: GroupOperation) operands(x: INTEGERS)
        results(result: INTEGERS) same_type(x, result) effects(read)
        format(execution_scope group_operation x attr_dict ":" type(x))
    }
    /// The sum.
    GroupIAddOp = "GroupIAdd" { family(GroupIntegerReductionOp) }
    /// The smallest, signed.
    GroupSMinOp = "GroupSMin" { family(GroupIntegerReductionOp) }
    /// The largest, signed.
    GroupSMaxOp = "GroupSMax" { family(GroupIntegerReductionOp) }
    /// The smallest, unsigned.
    GroupUMinOp = "GroupUMin" { family(GroupIntegerReductionOp) }
    /// The largest, unsigned.
    GroupUMaxOp = "GroupUMax" { family(GroupIntegerReductionOp) }
    /// The product.
    KHRGroupIMulOp = "KHR.GroupIMul" { family(GroupIntegerReductionOp) }

    /// The value that one invocation of a group has.
    GroupBroadcastOp = "GroupBroadcast" {
        attributes(execution_scope: GroupScope) operands(value: SPIRV_TYPE, localid: INTEGERS)
        results(result: SPIRV_TYPE) same_type(value, result) effects(read) verify(verify::broadcast)
        format(execution_scope value "," localid attr_dict ":" type(value) "," type(localid))
    }

    /// Reduces or scans floats over the active invocations.
    ActiveFloatReductionOp {
        attributes(execution_scope: GroupScope, group_operation: GroupOperation)
        operands(value: FLOATS, cluster_size: optional INTEGER) results(result: FLOATS) verify(verify::reduction)
        format(
            execution_scope group_operation value ("cluster_size" "(" cluster_size^ ")")? attr_dict
            ":" type(value) ("," type(cluster_size)^)? "->" type(result)
        )
    }
    /// The sum.
    GroupNonUniformFAddOp = "GroupNonUniformFAdd" { family(ActiveFloatReductionOp) }
    /// The product.
    GroupNonUniformFMulOp = "GroupNonUniformFMul" { family(ActiveFloatReductionOp) }
    /// The smallest.
    GroupNonUniformFMinOp = "GroupNonUniformFMin" { family(ActiveFloatReductionOp) }
    /// The largest.
    GroupNonUniformFMaxOp = "GroupNonUniformFMax" { family(ActiveFloatReductionOp) }

    /// Reduces or scans integers over the active invocations.
    ActiveIntegerReductionOp {
        attributes(execution_scope: GroupScope, group_operation: GroupOperation)
        operands(value: INTEGERS, cluster_size: optional INTEGER) results(result: INTEGERS) verify(verify::reduction)
        format(
            execution_scope group_operation value ("cluster_size" "(" cluster_size^ ")")? attr_dict
            ":" type(value) ("," type(cluster_size)^)? "->" type(result)
        )
    }
    /// The sum.
    GroupNonUniformIAddOp = "GroupNonUniformIAdd" { family(ActiveIntegerReductionOp) }
    /// The smallest, signed.
    GroupNonUniformSMinOp = "GroupNonUniformSMin" { family(ActiveIntegerReductionOp) }
    /// The largest, signed.
    GroupNonUniformSMaxOp = "GroupNonUniformSMax" { family(ActiveIntegerReductionOp) }
    /// The smallest, unsigned.
    GroupNonUniformUMinOp = "GroupNonUniformUMin" { family(ActiveIntegerReductionOp) }
    /// The largest, unsigned.
    GroupNonUniformUMaxOp = "GroupNonUniformUMax" { family(ActiveIntegerReductionOp) }
    /// The product.
    GroupNonUniformIMulOp = "GroupNonUniformIMul" { family(ActiveIntegerReductionOp) }
    /// The bits that are set in all.
    GroupNonUniformBitwiseAndOp = "GroupNonUniformBitwiseAnd" { family(ActiveIntegerReductionOp) }
    /// The bits that are set in any.
    GroupNonUniformBitwiseOrOp = "GroupNonUniformBitwiseOr" { family(ActiveIntegerReductionOp) }
    /// The bits that are set in an odd number.
    GroupNonUniformBitwiseXorOp = "GroupNonUniformBitwiseXor" { family(ActiveIntegerReductionOp) }

    /// Reduces or scans booleans over the active invocations.
    ActiveLogicalReductionOp {
        attributes(execution_scope: GroupScope, group_operation: GroupOperation)
        operands(value: BOOLS, cluster_size: optional INTEGER) results(result: BOOLS) verify(verify::reduction)
        format(
            execution_scope group_operation value ("cluster_size" "(" cluster_size^ ")")? attr_dict
            ":" type(value) ("," type(cluster_size)^)? "->" type(result)
        )
    }
    /// Whether all hold.
    GroupNonUniformLogicalAndOp = "GroupNonUniformLogicalAnd" { family(ActiveLogicalReductionOp) }
    /// Whether any holds.
    GroupNonUniformLogicalOrOp = "GroupNonUniformLogicalOr" { family(ActiveLogicalReductionOp) }
    /// Whether an odd number hold.
    GroupNonUniformLogicalXorOp = "GroupNonUniformLogicalXor" { family(ActiveLogicalReductionOp) }

    /// The value that another invocation has.
    GroupShuffleOp {
        attributes(execution_scope: GroupScope) operands(value: SCALARS, other: UNSIGNED) results(result: SCALARS)
        same_type(value, result) effects(read)
        format(execution_scope value "," other attr_dict ":" type(value) "," type(other))
    }
    /// The value of the invocation with this id.
    GroupNonUniformShuffleOp = "GroupNonUniformShuffle" { family(GroupShuffleOp) }
    /// The value of the invocation whose id differs in these bits.
    GroupNonUniformShuffleXorOp = "GroupNonUniformShuffleXor" { family(GroupShuffleOp) }
    /// The value of the invocation whose id is so much lower.
    GroupNonUniformShuffleUpOp = "GroupNonUniformShuffleUp" { family(GroupShuffleOp) }
    /// The value of the invocation whose id is so much higher.
    GroupNonUniformShuffleDownOp = "GroupNonUniformShuffleDown" { family(GroupShuffleOp) }

    /// The value of one invocation, whose id all agree on.
    GroupNonUniformBroadcastOp = "GroupNonUniformBroadcast" {
        attributes(execution_scope: GroupScope) operands(value: SPIRV_TYPE, id: INTEGER) results(result: SPIRV_TYPE)
        same_type(value, result) effects(read) verify(verify::active_broadcast)
        format(execution_scope value "," id attr_dict ":" type(value) "," type(id))
    }
    /// The value of the invocation whose id is so much higher, wrapping around.
    GroupNonUniformRotateKHROp = "GroupNonUniformRotateKHR" {
        attributes(execution_scope: GroupScope) results(result: NUMBERS_OR_BOOLS)
        operands(value: NUMBERS_OR_BOOLS, delta: UNSIGNED, cluster_size: optional UNSIGNED)
        same_type(value, result) effects(read) verify(verify::rotation)
        format(
            execution_scope value "," delta ("," "cluster_size" "(" cluster_size^ ")")? attr_dict
            ":" type(value) "," type(delta) ("," type(cluster_size)^)? "->" type(result)
        )
    }
    /// The value of a neighbour in a quad: across, down or diagonal.
    GroupNonUniformQuadSwapOp = "GroupNonUniformQuadSwap" {
        attributes(execution_scope: SubgroupScope) operands(value: NUMBERS_OR_BOOLS, direction: UNSIGNED)
        results(result: NUMBERS_OR_BOOLS) same_type(value, result)
        format(execution_scope value direction attr_dict ":" type(value) "," type(direction))
    }
    /// Whether this is the active invocation with the lowest id.
    GroupNonUniformElectOp = "GroupNonUniformElect" {
        attributes(execution_scope: GroupScope) results(result: I1) format(execution_scope attr_dict ":" type(result))
    }

    /// Asks all active invocations.
    GroupVoteOp {
        attributes(execution_scope: SubgroupScope) operands(predicate: exactly(Type::I1)) results(result: I1)
        format(execution_scope predicate attr_dict ":" type(result))
    }
    /// Whether a condition holds for all.
    GroupNonUniformAllOp = "GroupNonUniformAll" { family(GroupVoteOp) }
    /// Whether a condition holds for any.
    GroupNonUniformAnyOp = "GroupNonUniformAny" { family(GroupVoteOp) }
    /// Whether all active invocations have the same value.
    GroupNonUniformAllEqualOp = "GroupNonUniformAllEqual" {
        attributes(execution_scope: SubgroupScope) operands(value: NUMBERS_OR_BOOLS) results(result: I1)
        format(execution_scope value attr_dict ":" type(value) "," type(result))
    }

    /// A bit for each invocation, set where a condition holds.
    GroupNonUniformBallotOp = "GroupNonUniformBallot" {
        attributes(execution_scope: GroupScope) operands(predicate: exactly(Type::I1)) results(result: FOUR_UNSIGNED)
        format(execution_scope predicate attr_dict ":" type(result))
    }
    /// A bit for each invocation of the subgroup, set where a condition holds.
    KHRSubgroupBallotOp = "KHR.SubgroupBallot" {
        operands(predicate: exactly(Type::I1)) results(result: FOUR_WORDS) format(predicate attr_dict ":" type(result))
    }
    /// Counts the bits that are set in a ballot.
    GroupNonUniformBallotBitCountOp = "GroupNonUniformBallotBitCount" {
        attributes(execution_scope: SubgroupScope, group_operation: GroupOperation)
        operands(value: FOUR_UNSIGNED_WORDS) results(result: UNSIGNED)
        format(execution_scope group_operation value attr_dict ":" type(value) "->" type(result))
    }

    /// Finds a bit that is set in a ballot.
    BallotFindOp {
        attributes(execution_scope: GroupScope) operands(value: FOUR_UNSIGNED) results(result: UNSIGNED)
        format(execution_scope value attr_dict ":" type(value) "," type(result))
    }
    /// The lowest.
    GroupNonUniformBallotFindLSBOp = "GroupNonUniformBallotFindLSB" { family(BallotFindOp) }
    /// The highest.
    GroupNonUniformBallotFindMSBOp = "GroupNonUniformBallotFindMSB" { family(BallotFindOp) }
}
