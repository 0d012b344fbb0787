//! Runs of statements, in which no element is loaded or stored more often than it must be.

use terrace_api::prelude::*;
use terrace_memref as memref;
use terrace_vector::{self as vector, ShuffleOp};

use super::Emitter;
use super::registers::{Carried, Element};
use crate::tables::{BufferId, LANE};
use crate::tree::{Statement, Step};

struct Entry {
    element: Element,
    value: Value,
    /// Whether memory is yet to get the value.
    is_pending: bool,
}

/// The elements whose values are known at a point of a run.
#[derive(Default)]
pub struct Memory {
    /// Those that no other access can touch, and that never go to memory within the run.
    pinned: FxHashMap<Element, Value>,
    entries: Vec<Entry>,
    /// The buffers that nothing reads after the run.
    dying: Vec<BufferId>,
}

impl Memory {
    /// At the start of an iteration, in which the elements of `carried` have `values`.
    pub fn of_iteration(carried: &Carried, values: &[Value], locals: &[BufferId]) -> Self {
        let mut known = carried.elements().cloned().zip(values.iter().copied());
        let pinned = known.by_ref().take(carried.constant.len() + carried.updated.len()).collect();
        let entries = known.map(|(element, value)| Entry { element, value, is_pending: false }).collect();
        Self { pinned, entries, dying: locals.to_vec() }
    }
}

impl Emitter<'_, '_> {
    pub fn statements(&mut self, statements: &[&Statement], memory: &mut Memory) {
        for (position, statement) in statements.iter().enumerate() {
            let (width, mut values) = (statement.width, Values::new());
            for step in &statement.steps {
                let value = match step {
                    Step::Load(access) => self.read(&Element::new(access, width), memory),
                    Step::Input(value) => *value,
                    Step::Index(form) => self.indices(form, width),
                    Step::Apply(operation, operands) => {
                        self.apply(*operation, operands.iter().map(|&at| values[at]).collect(), width)
                    }
                };
                values.push(value);
            }
            let target = Element::new(&statement.target, width);
            let is_overwritten =
                |later: &&Statement| later.target == statement.target && later.width == width;
            let may_wait = memory.dying.contains(&target.access.buffer)
                || statements[position + 1..].iter().any(is_overwritten);
            let value = self.widened(values[values.len() - 1], target.width);
            self.write(target, value, may_wait, memory);
        }
    }

    pub fn read(&mut self, element: &Element, memory: &mut Memory) -> Value {
        let entry = || memory.entries.iter().find(|entry| entry.element == *element).map(|entry| entry.value);
        if let Some(value) = memory.pinned.get(element).copied().or_else(entry) {
            return value;
        }
        self.flush_around(element, memory);
        let value = self.load(element);
        memory.entries.push(Entry { element: element.clone(), value, is_pending: false });
        value
    }

    fn write(&mut self, element: Element, value: Value, may_wait: bool, memory: &mut Memory) {
        if let Some(pinned) = memory.pinned.get_mut(&element) {
            *pinned = value;
            return;
        }
        memory.entries.retain(|entry| entry.element != element);
        self.flush_around(&element, memory);
        memory.entries.retain(|entry| entry.element.is_apart_from(&element));
        if !may_wait {
            self.store(&element, value);
        }
        memory.entries.push(Entry { element, value, is_pending: may_wait });
    }

    /// Stores what is pending and may overlap `element`.
    fn flush_around(&mut self, element: &Element, memory: &mut Memory) {
        for entry in
            memory.entries.iter_mut().filter(|it| it.is_pending && !it.element.is_apart_from(element))
        {
            entry.is_pending = false;
            self.store(&entry.element, entry.value);
        }
    }

    /// The buffer and the subscripts of one lane.
    fn address(&mut self, element: &Element, lane: i64) -> (Value, Values) {
        let buffer = element.access.buffer;
        let memref = self.tables.buffer(buffer).memref.unwrap_or_else(|| self.memrefs[&buffer]);
        (memref, element.access.subscripts.iter().map(|subscript| self.index_at(subscript, lane)).collect())
    }

    /// The lane that is first in memory, if all are side by side.
    fn lowest_lane(&self, element: &Element) -> Option<i64> {
        match element
            .access
            .stride_along_row(LANE)
            .filter(|_| self.tables.buffer(element.access.buffer).has_dense_rows())?
        {
            1 => Some(0),
            -1 => Some(element.width - 1),
            _ => None,
        }
    }

    /// Turns lanes from the order of memory to that of the loop, or back.
    fn oriented(&mut self, value: Value, lowest_lane: i64) -> Value {
        if lowest_lane == 0 {
            return value;
        }
        let mask: Vec<i64> = (0..=lowest_lane).rev().collect();
        ShuffleOp::build(self.b, value, value, &mask).vector(self.b)
    }

    pub fn load(&mut self, element: &Element) -> Value {
        if let Some(lowest) = self.lowest_lane(element) {
            let ty = Type::vector(&[element.width], self.tables.buffer(element.access.buffer).element());
            let (memref, indices) = self.address(element, lowest);
            let value = vector::LoadOp::build(self.b, ty, memref, &indices).result(self.b);
            return self.oriented(value, lowest);
        }
        let in_lane = |lane| {
            let (memref, indices) = self.address(element, lane);
            memref::LoadOp::build(self.b, memref, &indices).result(self.b)
        };
        let lanes: Values = (0..element.width).map(in_lane).collect();
        if let [scalar] = lanes[..] { scalar } else { self.vector(lanes) }
    }

    pub fn store(&mut self, element: &Element, value: Value) {
        if let Some(lowest) = self.lowest_lane(element) {
            let ((memref, indices), value) = (self.address(element, lowest), self.oriented(value, lowest));
            vector::StoreOp::build(self.b, value, memref, &indices);
            return;
        }
        for lane in 0..element.width {
            let ((memref, indices), value) = (self.address(element, lane), self.lane(value, lane));
            memref::StoreOp::build(self.b, value, memref, &indices);
        }
    }
}
