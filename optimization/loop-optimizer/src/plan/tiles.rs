//! Chooses tiles, for the caches and for threads.

use super::cost::Shape;
use super::kernel::spine;
use super::{Change, Place, Planner};
use crate::order;
use crate::transform::band;
use crate::transform::pack::{Side, pack};
use crate::transform::time_tile::Stencil;
use crate::tree::{self, Access, Loop, Node, Schedule};

/// How many tasks a loop is cut into if each still has enough work. Uneven ones need many to even out.
const MAX_TASKS: f64 = 64.0;

/// The fewest tiles with which threads are kept busy.
const FEW_TASKS: f64 = 4.0;

/// The most operands of one kernel that are packed.
const MAX_PACKED: usize = 4;

impl Planner<'_> {
    /// How many tasks the work of `root` is enough for.
    fn task_count(&self, root: &Loop, shape: &Shape, place: &Place) -> f64 {
        let steps = spine(root).last().map_or(1.0, |kernel| tree::work(&kernel.body).max(1.0));
        let cycles = root.work() / steps * shape.cycles;
        if place.may_thread { (cycles / self.machine.task_cycles).min(MAX_TASKS).floor() } else { 0.0 }
    }

    fn note_tiles(&mut self, tiles: &Loop, place: &Place) -> Place {
        let is_threaded = matches!(tiles.schedule, Schedule::Tasks);
        self.changes.extend(is_threaded.then_some(Change::Threaded));
        Place { may_thread: place.may_thread && !is_threaded, ..place.clone() }
    }

    /// Cuts the outermost loop of the band that is independent into tasks.
    pub(super) fn cut_into_tasks(&mut self, root: &Loop, shape: &Shape, place: &Place) -> Option<Loop> {
        let (count, band) = (self.task_count(root, shape, place), root.band());
        if count < 3.0 || !root.is_plain() {
            return None;
        }
        let (level, size) = band.iter().enumerate().find_map(|(level, each)| {
            let block = shape.size_at(place.outer.len() + level);
            let bytes = tree::accesses(&each.body)
                .map(|(access, _)| self.tables.buffer(access.buffer).element_bytes());
            let least =
                if each.is_innermost() { self.machine.stream_bytes / bytes.max().unwrap_or(1) } else { 1 };
            let size = ((each.trips / count).ceil() as i64).clamp(least.max(1), 1 << 30);
            let size = (size + block - 1) / block * block;
            ((size as f64) < each.trips && order::is_independent(&place.facts, root, level))
                .then_some((level, size))
        })?;
        let tiles = band::tile(self.tables, &place.facts, root, level, size, true)?;
        let place = Place { may_thread: false, ..self.note_tiles(&tiles, place) };
        Some(self.body(tiles, &place))
    }

    /// Tiles the vector loop, and if operands can be packed the innermost one too, so that what the other loops
    /// of the band use again and again stays in cache.
    pub(super) fn tile_panels(&mut self, root: &Loop, shape: &Shape, place: &Place) -> Option<Loop> {
        let (model, (vector, blocking)) = (self.model(root, place), shape.vector?);
        let panels = || model.kernel.families.iter().filter(|family| model.is_panel(family, shape));
        let element_bytes = panels().next()?.element_bytes as i64;
        let packed =
            panels().filter(|family| model.is_packed(family, shape)).flat_map(|family| &family.reads);
        let operands: Vec<Access> = packed.take(MAX_PACKED).map(|&access| access.clone()).collect();
        let width = (self.machine.panel_bytes / element_bytes / blocking.size()).max(1) * blocking.size();
        let (level, wants_tasks) = (vector - place.outer.len(), self.task_count(root, shape, place) >= 3.0);
        if wants_tasks
            && root.band()[level].trips < FEW_TASKS * width as f64
            && let Some(tasks) = self.cut_into_tasks(root, shape, place)
        {
            return Some(tasks);
        }

        let mut tiles = band::tile(self.tables, &place.facts, root, level, width, wants_tasks)?;
        let place = Place { may_restructure: false, may_tile: false, ..self.note_tiles(&tiles, place) };
        self.changes.push(Change::Tiled);
        let across = Side { var: root.band()[level].var, start: tiles.counter(), size: width };
        let depth = self.machine.caches[0] as i64 / (width * element_bytes * operands.len().max(1) as i64);
        let inside = place.inside(&tiles);
        match tiles.body[0]
            .as_loop()
            .and_then(|band| self.pack_panels(band, across, depth.max(2), &operands, &inside))
        {
            Some(packed) => tiles.body = vec![packed.into()],
            None => tiles = self.body(tiles, &place),
        }
        Some(tiles)
    }

    fn pack_panels(
        &mut self,
        root: &Loop,
        across: Side,
        depth: i64,
        operands: &[Access],
        place: &Place,
    ) -> Option<Loop> {
        let band = root.band();
        let innermost =
            band.last().filter(|last| last.body.iter().all(|node| node.as_statement().is_some()))?;
        operands.first()?;
        let mut tiles = band::tile(self.tables, &place.facts, root, band.len() - 1, depth, false)?;
        // With the vector loop next to the innermost, the other operand is reused from the first level too.
        let facts = place.facts.with(tiles.facts());
        if let Some(sunk) = tiles.body[0].as_loop().and_then(|band| band::sink(&facts, band, across.var, 1)) {
            tiles.body = vec![sunk.into()];
        }
        let sides = [Side { var: innermost.var, start: tiles.counter(), size: depth }, across];
        let copies = operands
            .iter()
            .filter_map(|operand| pack(self.tables, &place.facts, &mut tiles, operand, &sides));
        let copies: Vec<Node> = copies.flatten().collect();
        self.changes.extend(copies.first().map(|_| Change::Packed));

        // A copy has few steps, but each of them misses the cache.
        let inside = place.inside(&tiles);
        let for_copies = Place {
            visits: inside.visits * 64.0,
            may_thread: false,
            may_jam: false,
            rests_left: 0,
            ..inside.clone()
        };
        tiles.body =
            [self.nodes(copies, &for_copies), self.nodes(std::mem::take(&mut tiles.body), &inside)].concat();
        Some(tiles)
    }

    /// Tiles `root` across its iterations if it is the time loop of a stencil whose grids do not stay in cache.
    pub(super) fn tile_time(&mut self, root: &Loop, place: &Place) -> Option<Loop> {
        let revisits = || tree::statements(&root.body).all(|statement| !statement.target.uses(root.var));
        if !place.may_tile || root.is_innermost() || root.trips < 4.0 || !revisits() {
            return None;
        }
        let stencil = Stencil::of(self.tables, &place.facts, root)?;
        let sweeps = stencil.time.body.iter().filter_map(Node::as_loop);
        let widest = sweeps.max_by(|one, other| one.work().total_cmp(&other.work()))?;
        let mut grids: Vec<_> =
            tree::statements(&root.body).map(|statement| statement.target.buffer).collect();
        grids.sort_unstable();
        grids.dedup();
        let point_bytes: i64 = grids.iter().map(|&grid| self.tables.buffer(grid).element_bytes()).sum();
        let row_bytes =
            point_bytes as f64 * spine(widest)[1..].iter().map(|each| each.trips).product::<f64>();

        let wants_tasks = place.may_thread && root.work() > MAX_TASKS * self.machine.task_cycles;
        let mut caches = self.machine.caches.into_iter().filter(|&size| size < row_bytes * widest.trips);
        let rows = caches.find_map(|size| {
            // Equal tiles, in a number that small counts of threads divide.
            let count = (widest.trips * row_bytes / size / FEW_TASKS).ceil() * FEW_TASKS;
            Some((widest.trips / count).ceil() as i64)
                .filter(|&rows| stencil.steps_within(rows) as f64 * self.machine.optimism >= 3.0)
        })?;
        let schedule = if wants_tasks { Schedule::Tasks } else { Schedule::InOrder };
        let mut epochs = stencil.tile(self.tables, &place.facts, rows, &schedule);
        self.changes.push(Change::TimeTiled);
        self.growth += tree::size(&root.body);

        let inside =
            Place { may_restructure: false, may_tile: false, may_thread: false, ..place.inside(&epochs) };
        for node in &mut epochs.body {
            let Node::Loop(tiles) = node else { continue };
            self.note_tiles(tiles, place);
            let within = inside.inside(tiles);
            let Some(Node::Loop(time)) = tiles.body.pop() else { continue };
            tiles.body.push(self.body(time, &within).into());
        }
        Some(epochs)
    }
}
