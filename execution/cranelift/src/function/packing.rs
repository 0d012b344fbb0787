//! The two forms of a vector, and the way from each to the other.
//!
//! A vector that fills 128-bit registers exactly may be held in such *packs*, or lane by lane. It stays in the
//! form that its op gave it until a user needs the other. In an aggregate, and as the argument of a block, it is
//! always packed.
//!
//! A vector of `i1` that comes from comparing packs is held as *masks*: packs of integers as wide as those that
//! were compared, each lane all ones or all zeros. Aggregates and blocks get it lane by lane.

use super::*;

/// The registers of a value whose vectors are packed.
pub fn register_types(ty: Type) -> Result<SmallVec<[clif::Type; 4]>> {
    let mut types = SmallVec::new();
    for (leaf, _) in lanes::leaves(ty)? {
        match lanes::packs(leaf) {
            Some((pack, count)) => types.extend(std::iter::repeat_n(pack, count)),
            None => lanes::for_each(leaf, 0, &mut |lane| types.push(lane.scalar.register()))?,
        }
    }
    Ok(types)
}

/// Whether a vector is only taken apart, as the indices of a gather are, so that packs of it would be wasted.
pub fn is_used_by_lanes(ir: &Ir, vector: Value) -> bool {
    vector.users(ir).all(|user| match user.name(ir) {
        "llvm.getelementptr" | "llvm.extractelement" => true,
        "llvm.zext" | "llvm.sext" => is_used_by_lanes(ir, user.result(ir, 0)),
        _ => false,
    })
}

pub fn is_boolean(ty: Type) -> bool {
    ty.element_or_self() == Type::I1
}

impl Translator<'_> {
    /// Records the registers of `value`, which may be in either form.
    pub(super) fn define(&mut self, value: Value, regs: Regs) -> Result {
        let ty = value.ty(self.ir);
        let held: u64 = regs.iter().map(|&reg| u64::from(self.type_of(reg).lane_count())).sum();
        ensure!(held == lanes::count(ty), "cannot give a result of type {ty}");
        let needs_packing = llvm::is_aggregate(ty) && regs.len() as u64 != lanes::register_count(ty);
        let regs = if needs_packing { self.pack(ty, &regs)? } else { regs };
        self.values.insert(value, regs);
        Ok(())
    }

    /// The type of the packs or masks in which a vector is held, unless it is held by lanes.
    pub(super) fn held_as(&self, vector: Value) -> Option<clif::Type> {
        self.values[&vector].first().map(|&reg| self.type_of(reg)).filter(|ty| ty.is_vector())
    }

    pub(super) fn unpacked(&mut self, value: Value) -> Regs {
        let is_mask = self.held_as(value).is_some() && is_boolean(value.ty(self.ir));
        let mut lanes = Regs::new();
        for reg in self.values[&value].clone() {
            lanes.extend(self.lanes_of(reg));
        }
        if is_mask {
            lanes
                .iter_mut()
                .for_each(|lane| *lane = self.resize(*lane, self.type_of(*lane).bits(), 1, false));
        }
        lanes
    }

    pub(super) fn lanes_of(&mut self, reg: Reg) -> Regs {
        match self.type_of(reg).lane_count() as u8 {
            1 => smallvec![reg],
            count => (0..count).map(|lane| self.b.ins().extractlane(reg, lane)).collect(),
        }
    }

    /// The registers of `value` as a block or an aggregate takes them.
    pub(super) fn packed(&mut self, value: Value) -> Regs {
        let (ty, regs) = (value.ty(self.ir), self.values[&value].clone());
        match (lanes::packs(ty), self.held_as(value)) {
            (Some((pack, _)), None) => self.pack_lanes(pack, &regs),
            (None, Some(_)) if is_boolean(ty) => self.unpacked(value),
            _ => regs,
        }
    }

    /// Packs the vectors of a value, of which `lanes` has every lane.
    pub(super) fn pack(&mut self, ty: Type, mut lanes: &[Reg]) -> Result<Regs> {
        let mut regs = Regs::new();
        for (leaf, _) in lanes::leaves(ty)? {
            let own;
            (own, lanes) = lanes.split_at(lanes::count(leaf) as usize);
            regs.extend(
                lanes::packs(leaf).map_or_else(|| own.into(), |(pack, _)| self.pack_lanes(pack, own)),
            );
        }
        Ok(regs)
    }

    pub(super) fn pack_lanes(&mut self, pack: clif::Type, lanes: &[Reg]) -> Regs {
        let pack_one = |lanes: &[Reg]| {
            if lanes.iter().all(|&lane| lane == lanes[0]) {
                return self.b.ins().splat(pack, lanes[0]);
            }
            if let Some(known) = lanes.iter().map(|&lane| self.known_bits(lane)).collect::<Option<Vec<_>>>() {
                let size = pack.lane_type().bytes() as usize;
                let bytes = known.into_iter().flat_map(|bits| bits.to_le_bytes().into_iter().take(size));
                let constant = self.b.func.dfg.constants.insert(bytes.collect());
                return self.b.ins().vconst(pack, constant);
            }
            let first = self.b.ins().splat(pack, lanes[0]);
            (1..).zip(&lanes[1..]).fold(first, |pack, (at, &lane)| self.b.ins().insertlane(pack, lane, at))
        };
        lanes.chunks(pack.lane_count() as usize).map(pack_one).collect()
    }

    /// A vector of `i1` as masks for packs of type `pack`.
    pub(super) fn masks(&mut self, booleans: Value, pack: clif::Type) -> Regs {
        let regs = self.values[&booleans].clone();
        if self.held_as(booleans).is_some() {
            return self.resize_packs(regs, pack.lane_bits(), true);
        }
        let integer = Scalar::Int(pack.lane_bits());
        let widen = |lane| match self.known_bits(lane) {
            Some(bit) => self.constant(integer, u128::from(bit).wrapping_neg()),
            None => self.b.ins().bmask(integer.register(), lane),
        };
        let lanes: Regs = regs.into_iter().map(widen).collect();
        self.pack_lanes(pack.as_int(), &lanes)
    }

    /// Extends or truncates integers, which must fill packs at the new `width` too.
    pub(super) fn resize_packs(&mut self, mut packs: Regs, width: u32, is_signed: bool) -> Regs {
        while self.type_of(packs[0]).lane_bits() < width {
            let halves = |&pack: &Reg| match is_signed {
                true => [self.b.ins().swiden_low(pack), self.b.ins().swiden_high(pack)],
                false => [self.b.ins().uwiden_low(pack), self.b.ins().uwiden_high(pack)],
            };
            packs = packs.iter().flat_map(halves).collect();
        }
        while self.type_of(packs[0]).lane_bits() > width {
            let narrow = self.type_of(packs[0]).split_lanes().expect("the lanes are wider than a byte");
            let low_halves: Vec<_> = (0..narrow.lane_count() as usize).map(|lane| 2 * lane).collect();
            packs = packs.chunks(2).map(|pair| self.shuffle(narrow, pair[0], pair[1], &low_halves)).collect();
        }
        packs
    }

    /// Picks lanes of the type `pack` from two packs, whose lanes are numbered through.
    pub(super) fn shuffle(&mut self, pack: clif::Type, first: Reg, second: Reg, lanes: &[usize]) -> Reg {
        let size = pack.lane_type().bytes() as usize;
        let bytes = lanes.iter().flat_map(|lane| (lane * size..).take(size)).map(|byte| byte as u8);
        let order = self.b.func.dfg.immediates.push(bytes.collect());
        let [first, second] = [first, second].map(|reg| self.reinterpret(reg, types::I8X16));
        let shuffled = self.b.ins().shuffle(first, second, order);
        self.reinterpret(shuffled, pack)
    }

    pub(super) fn blend(&mut self, mask: Reg, chosen: Reg, other: Reg) -> Reg {
        if let Some(clif::InstructionData::Unary { opcode: clif::Opcode::Bnot, arg }) = self.definition(mask)
        {
            return self.blend(arg, other, chosen);
        }
        let mask = self.reinterpret(mask, self.type_of(chosen));
        self.b.ins().bitselect(mask, chosen, other)
    }
}
