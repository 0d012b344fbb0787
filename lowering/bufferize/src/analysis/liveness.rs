//! When the elements of each tensor are still needed.

use std::collections::BTreeMap;
use std::ops::Range;

use terrace_api::prelude::*;

use super::origins::Origins;
use super::survey::Time;
use super::windows::{Window, Windows};
use super::{Node, Operand, Survey};
use crate::{Pairing, Relation, Runs};

/// How many steps are spent on showing that a slice is put back where it came from.
const VIEWS_FOLLOWED: usize = 16;

/// Which elements of a buffer must be kept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Nothing,
    AllBut(Window),
    All,
}

impl Need {
    /// Whether a write that stays in `window` may change what is needed.
    pub fn forbids(self, window: Option<Window>, windows: &Windows) -> bool {
        match self {
            Self::Nothing => false,
            Self::AllBut(spared) => !windows.contains(spared, window),
            Self::All => true,
        }
    }

    fn and(self, other: Self, windows: &Windows) -> Self {
        match (self, other) {
            (Self::Nothing, need) | (need, Self::Nothing) => need,
            (Self::AllBut(window), need) if !need.forbids(Some(window), windows) => self,
            (need, Self::AllBut(window)) if !need.forbids(Some(window), windows) => other,
            _ => Self::All,
        }
    }
}

/// The need from each time at which it changes. It starts and ends as nothing.
#[derive(Default)]
pub struct Timeline(BTreeMap<Time, Need>);

impl Timeline {
    pub fn change_count(&self) -> usize {
        self.0.len()
    }

    pub fn at(&self, time: Time) -> Need {
        self.0.range(..=time).next_back().map_or(Need::Nothing, |(_, &need)| need)
    }

    /// The stretches of time in which something is needed.
    pub fn stretches(&self) -> impl Iterator<Item = (Range<Time>, Need)> {
        let stretches =
            self.0.iter().zip(self.0.keys().skip(1)).map(|((&start, &need), &end)| (start..end, need));
        stretches.filter(|&(_, need)| need != Need::Nothing)
    }

    pub fn add(&mut self, times: Range<Time>, need: Need, windows: &Windows) {
        self.update(times, |old| old.and(need, windows));
    }

    fn update(&mut self, Range { start, end }: Range<Time>, change: impl Fn(Need) -> Need) {
        if start >= end {
            return;
        }
        let mut previous = start.checked_sub(1).map_or(Need::Nothing, |time| self.at(time));
        for time in [start, end] {
            self.0.insert(time, self.at(time));
        }
        let mut repeated = SmallVec::<[Time; 4]>::new();
        for (&time, need) in self.0.range_mut(start..=end) {
            if time < end {
                *need = change(*need);
            }
            repeated.extend((std::mem::replace(&mut previous, *need) == *need).then_some(time));
        }
        for time in repeated {
            self.0.remove(&time);
        }
    }
}

/// For each tensor, whether it or an alias that still has its elements is read.
pub fn needed_tensors(survey: &Survey) -> Vec<bool> {
    let mut is_needed = vec![false; survey.tensors.len()];
    let mut pending: Vec<_> = survey.operands.iter().filter(|operand| operand.access.reads).collect();
    while let Some(operand) = pending.pop() {
        if !std::mem::replace(&mut is_needed[operand.node], true) {
            let sources = survey.tensors[operand.node].sources.iter().map(|&source| &survey.operands[source]);
            pending.extend(sources.filter(|source| !source.access.writes));
        }
    }
    is_needed
}

/// The timeline of each tensor.
pub fn timelines(survey: &Survey, origins: &Origins, windows: &Windows) -> Vec<Timeline> {
    let mut tracer = Tracer { survey, origins, windows, needed_at_end: vec![None; survey.spans.len()] };
    (0..survey.tensors.len()).map(|node| tracer.timeline(node)).collect()
}

struct Tracer<'a> {
    survey: &'a Survey,
    origins: &'a Origins,
    windows: &'a Windows,
    /// For each block, the last tensor that was found to be needed at its end.
    needed_at_end: Vec<Option<Node>>,
}

impl Tracer<'_> {
    fn timeline(&mut self, node: Node) -> Timeline {
        let (survey, mut timeline) = (self.survey, Timeline::default());
        let uses = survey.tensors[node].uses.iter().map(|&number| (number, &survey.operands[number]));
        for (number, operand) in uses.clone() {
            let (access, step) = (&operand.access, &survey.steps[operand.step]);
            let need = match self.windows.of_operand(number) {
                _ if !operand.needs_contents => Need::Nothing,
                Some(window) if access.writes => Need::AllBut(window),
                _ => Need::All,
            };
            let last = if access.writes || self.reads_ahead_of_write(operand) {
                step.start
            } else if access.reads {
                step.end
            } else {
                step.write_time()
            };
            if need != Need::Nothing || operand.is_link() {
                self.trace_back(&mut timeline, node, (step.span, last, need));
            }
            if access.escapes {
                timeline.add(step.end..Time::MAX, Need::All, self.windows);
            }
        }
        for (_, operand) in uses.filter(|(_, operand)| self.is_copied_onto_itself(operand)) {
            let time = survey.steps[operand.step].write_time();
            timeline.update(time..time + 1, |_| Need::Nothing);
        }
        timeline
    }

    fn reads_ahead_of_write(&self, operand: &Operand) -> bool {
        let Pairing::Elementwise(index) = operand.access.pairing else { return false };
        let target = self.survey.operand_at(&self.survey.steps[operand.step], index);
        target.is_some_and(|target| self.origins.of(target.node) == self.origins.of(operand.node))
    }

    /// Whether the op, if it writes to the operand's buffer at all, leaves every element as it is.
    fn is_copied_onto_itself(&self, operand: &Operand) -> bool {
        let Pairing::CopiedTo(index) = operand.access.pairing else { return false };
        let Some(target) = self.survey.operand_number(&self.survey.steps[operand.step], index) else {
            return false;
        };
        match self.windows.of_operand(target) {
            None => self.origins.of(operand.node) == self.origins.of(self.survey.operands[target].node),
            Some(window) => self.starts_as(operand.node, window, &mut (0..VIEWS_FOLLOWED)),
        }
    }

    /// Whether a tensor, unless it is a copy, has each element where `window` has the one with those subscripts.
    fn starts_as(&self, node: Node, window: Window, budget: &mut Range<usize>) -> bool {
        let sources = &self.survey.tensors[self.origins.of(node)].sources;
        !sources.is_empty()
            && sources.iter().all(|&number| {
                let source = &self.survey.operands[number];
                let view =
                    self.windows.of_operand(number).filter(|_| source.access.relation == Relation::View);
                let keeps_subscripts = source.access.relation == Relation::Same
                    || view.is_some_and(|view| self.windows.is_prefix(view));
                budget.next().is_some()
                    && (view == Some(window)
                        || keeps_subscripts && self.starts_as(source.node, window, budget))
            })
    }

    /// Adds a need on every path from the tensor's definition to some time in some block.
    fn trace_back(&mut self, timeline: &mut Timeline, node: Node, start: (usize, Time, Need)) {
        let (tensor, mut pending): (_, SmallVec<[_; 2]>) = (&self.survey.tensors[node], smallvec![start]);
        while let Some((number, last, mut need)) = pending.pop() {
            let span = &self.survey.spans[number];
            let is_home = number == tensor.span;
            timeline.add(if is_home { tensor.time } else { span.start }..last + 1, need, self.windows);
            if is_home {
                continue;
            }
            // Past a loop or a branch, a slice's offsets may be those of another iteration.
            let need_before = if need == Need::Nothing { need } else { Need::All };
            if let Some(parent) = span.entered_from.map(|step| &self.survey.steps[step]) {
                if parent.runs != Runs::Once {
                    // Parallel iterations must not write to a buffer from outside, even if none reads it.
                    let inside = if parent.runs == Runs::InParallel { Need::All } else { need_before };
                    timeline.add(parent.write_time() + 1..parent.end, inside, self.windows);
                    need = need_before;
                }
                pending.push((parent.span, parent.write_time(), need));
            } else if need == Need::Nothing {
                // Only the ops around the block matter then.
                let is_from_outside =
                    self.survey.spans[tensor.span].entry != span.entry && number != span.entry;
                pending.extend(is_from_outside.then_some((span.entry, 0, need)));
            } else {
                for &predecessor in &span.predecessors {
                    if self.needed_at_end[predecessor].replace(node) != Some(node) {
                        pending.push((predecessor, self.survey.spans[predecessor].end, need_before));
                    }
                }
            }
        }
    }
}
