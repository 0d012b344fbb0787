//! Computes an input of a generic op in its own body, element by element.

use terrace_affine::ApplyOp;
use terrace_api::prelude::*;
use terrace_linalg::{GenericOp, IndexOp, IteratorType, Structured, YieldOp};

use super::{FusionFilter, covers_loops, private_producer, tensor_body};

/// Each fusion moves both bodies, so without a bound on their ops and operands a chain would take quadratic time.
const LARGEST_FUSED_OP: usize = 512;

pub fn fuse_producer(consumer: GenericOp, b: &mut Builder<'_>, is_wanted: FusionFilter) -> Option<()> {
    let mut plans =
        consumer.range_of(b, GenericOp::INPUTS).filter_map(|position| Fusion::plan(b, consumer, position));
    plans.find(|plan| is_wanted(b, plan.producer, consumer, plan.position))?.apply(b)
}

struct Fusion {
    producer: GenericOp,
    consumer: GenericOp,
    /// Which operand of the consumer the producer gives.
    position: usize,
    /// The producer's loops, in terms of the consumer's.
    loops: AffineMap,
    /// The maps of the producer's operands, in terms of the consumer's loops.
    maps: Vec<AffineMap>,
    /// The operands of the producer that are inits, and that the body or the sizes of the loops depend on.
    kept_inits: Vec<usize>,
}

impl Fusion {
    fn plan(ir: &Ir, consumer: GenericOp, position: usize) -> Option<Self> {
        let value = consumer.operand(ir, position);
        let producer = private_producer(ir, value, consumer)?.cast::<GenericOp>(ir)?;
        let size = |op: GenericOp| op.operand_count(ir) + op.body(ir).ops(ir).take(LARGEST_FUSED_OP).count();
        tensor_body(ir, &producer).filter(|_| size(producer) + size(consumer) <= LARGEST_FUSED_OP)?;
        let is_parallel = producer.iterator_types(ir).all(|kind| kind == IteratorType::Parallel);
        (is_parallel && is_memory_effect_free(ir, producer)).then_some(())?;

        let (own_maps, mut others) = (producer.operand_maps(ir), consumer.operand_maps(ir));
        let inits = producer.dps_init_range(ir);
        let written = Some(own_maps[inits.start + value.position(ir)]).filter(|map| map.is_permutation())?;
        let loops = written.inverse_permutation()?.compose(others.remove(position));
        let maps: Vec<_> = own_maps.iter().map(|map| map.compose(loops)).collect();
        others.extend_from_slice(&maps[..inits.start]);

        let is_reducing = consumer.iterator_types(ir).any(|kind| kind != IteratorType::Parallel);
        let is_sized = covers_loops(others.iter().copied(), consumer.loop_count(ir));
        let is_read = |&init: &usize| producer.uses_elements_of(ir, init);
        let kept_inits: Vec<_> = inits.filter(|init| is_read(init) || !is_sized).collect();
        others.extend(kept_inits.iter().map(|&init| maps[init]));
        // An init that is visited twice would be read after it was overwritten.
        let is_visited_once =
            kept_inits.iter().copied().filter(is_read).all(|init| maps[init].is_permutation());
        (is_visited_once && (is_sized || !is_reducing) && covers_loops(others, consumer.loop_count(ir)))
            .then_some(Self { producer, consumer, position, loops, maps, kept_inits })
    }

    fn apply(self, b: &mut Builder<'_>) -> Option<()> {
        let Self { producer, consumer, position, .. } = self;
        let (first, second) = (producer.scalar_body(b)?, consumer.scalar_body(b)?);
        let (first_end, second_end) = (first.last_op(b)?, second.last_op(b)?);
        let (producer_inputs, consumer_inits) =
            (producer.dps_init_range(b).start, consumer.dps_init_range(b));

        let own_maps = consumer.operand_maps(b);
        let of_producer =
            |index: usize| (producer.operand(b, index), self.maps[index], first.argument(b, index));
        let of_consumer =
            |index: usize| (consumer.operand(b, index), own_maps[index], second.argument(b, index));
        let (operands, maps, arguments): (Values, Vec<_>, Values) = (0..position)
            .map(of_consumer)
            .chain((0..producer_inputs).map(of_producer))
            .chain((position + 1..consumer_inits.start).map(of_consumer))
            .chain(self.kept_inits.iter().copied().map(of_producer))
            .chain(consumer_inits.clone().map(of_consumer))
            .collect();
        let (inputs, inits) = operands.split_at(producer_inputs + consumer_inits.start - 1);
        let kinds = consumer.loop_kinds(b);
        let fused = GenericOp::with_empty_region(b, inputs, inits, &maps, &kinds);
        let body = b.append_block(fused.body(b), &types_of(b, &arguments));
        for (old, new) in arguments.into_iter().zip(body.arguments(b)) {
            b.replace_uses(old, new);
        }

        b.point = InsertPoint::End(body);
        self.translate_indices(b, first, kinds.len());
        let element = first_end.operand(b, consumer.operand(b, position).position(b));
        b.replace_uses(second.argument(b, position), element);
        let kept = self.kept_inits.iter().map(|init| first_end.operand(b, init - producer_inputs));
        let yielded: Values = kept.chain(second_end.iter_operands(b)).collect();
        for (block, end) in [(first, first_end), (second, second_end)] {
            b.erase_op(end);
            b.inline_block(block, InsertPoint::End(body), &[]);
        }
        YieldOp::build(b, &yielded);
        b.replace_op(consumer, &fused.results(b)[self.kept_inits.len()..]);
        b.erase_op(producer);
        Some(())
    }

    /// Computes what each `linalg.index` of the producer's `body` gives from the `count` loops of the fused op.
    fn translate_indices(&self, b: &mut Builder<'_>, body: Block, count: usize) {
        let old: Vec<IndexOp> = body.ops(b).filter_map(|op| op.cast(b)).collect();
        if old.is_empty() {
            return;
        }
        let counters: Values = (0..count).map(|dim| IndexOp::build(b, dim as i64).result(b)).collect();
        for index in old {
            let map = self.loops.sub_map([index.dim(b) as usize]);
            let counter = ApplyOp::build(b, &counters, map);
            b.replace_op_with(index, counter);
        }
    }
}
