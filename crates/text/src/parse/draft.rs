//! The op that is being read: its fields so far, and how they become an [`OpSpec`].

use std::ops::Range;

use rustc_hash::FxHashMap;
use terrace_ir::{
    Arity, Attr, AttrKind, Field, Name, OpDef, OpSpec, Presence, Signature, Type, TypeRule, Types,
};
use terrace_source::{Result, bail, ensure};

use super::{OpParser, OperandCheck, ValueRef, ValueRefs};

pub(super) struct Draft {
    pub spec: OpSpec,
    pub name_offset: u32,
    /// How many results the text names, before the `=`.
    pub named_results: usize,
    /// The groups of operands, and then those of results.
    groups: Vec<Group>,
    /// How many of them have no types yet.
    untyped_groups: usize,
    operands: Vec<ValueRef>,
    types: Vec<Type>,
    /// Reused for each dictionary.
    pub entries: Vec<(Name, Attr)>,
    pub operand_checks: Vec<(ValueRef, OperandCheck)>,
}

#[derive(Clone, Default)]
struct Group {
    operands: Range<usize>,
    types: GroupTypes,
}

#[derive(Clone, Default)]
enum GroupTypes {
    #[default]
    Unknown,
    Listed(Range<usize>),
    /// Every value has this type, however many there are.
    All(Type),
}

impl Default for Draft {
    fn default() -> Self {
        Self {
            spec: OpSpec::new(OpDef::unregistered("")),
            name_offset: 0,
            named_results: 0,
            groups: Vec::new(),
            untyped_groups: 0,
            operands: Vec::new(),
            types: Vec::new(),
            entries: Vec::new(),
            operand_checks: Vec::new(),
        }
    }
}

impl Draft {
    /// Prepares for the fields of the custom form. The generic form fills in `spec` directly.
    #[inline]
    pub fn start_fields(&mut self) {
        let signature = self.signature();
        self.untyped_groups = signature.operands.len() + signature.results.len();
        self.groups.clear();
        self.groups.resize(self.untyped_groups, Group::default());
        self.operands.clear();
        self.types.clear();
    }

    /// For each value that the custom form mentions, a position that it has among the operands.
    pub fn operand_positions(&self) -> FxHashMap<ValueRef, usize> {
        self.groups
            .iter()
            .flat_map(|group| &self.operands[group.operands.clone()])
            .copied()
            .zip(0..)
            .collect()
    }

    #[inline]
    fn signature(&self) -> &'static Signature {
        self.spec.def.signature
    }

    #[inline]
    fn position(&self, field: Field) -> usize {
        match field {
            Field::Operands(_) => field.index(),
            Field::Results(_) => self.signature().operands.len() + field.index(),
            _ => panic!("'{}' is not a group of operands or results", self.signature().name_of(field)),
        }
    }

    #[inline]
    fn group_mut(&mut self, field: Field) -> &mut Group {
        let position = self.position(field);
        &mut self.groups[position]
    }

    #[inline]
    fn types_of(&self, field: Field) -> &[Type] {
        match &self.groups[self.position(field)].types {
            GroupTypes::Unknown => &[],
            GroupTypes::Listed(range) => &self.types[range.clone()],
            GroupTypes::All(ty) => std::slice::from_ref(ty),
        }
    }

    #[inline]
    fn first_type(&self, field: Field) -> Option<Type> {
        match field {
            Field::Attribute(_) => {
                self.spec.attr_of(field).and_then(|attr| attr.ty().or_else(|| attr.as_type()))
            }
            _ => self.types_of(field).first().copied(),
        }
    }

    #[inline]
    fn is_unknown(&self, field: Field) -> bool {
        !matches!(field, Field::Attribute(_))
            && matches!(self.groups[self.position(field)].types, GroupTypes::Unknown)
    }

    /// Fills in the types that the signature's rules determine.
    #[inline]
    fn apply_rules(&mut self) -> Result {
        let mut before = usize::MAX;
        while self.untyped_groups > 0
            && self.untyped_groups < std::mem::replace(&mut before, self.untyped_groups)
        {
            self.signature().rules.iter().try_for_each(|rule| self.apply_rule(rule))?;
        }
        Ok(())
    }

    #[inline]
    fn apply_rule(&mut self, rule: &TypeRule) -> Result {
        match *rule {
            TypeRule::Fixed(field, ty) => self.fill(field, GroupTypes::All(ty())),
            TypeRule::Same(fields) => {
                if let Some(ty) = fields.iter().find_map(|&field| self.first_type(field)) {
                    fields.iter().for_each(|&field| self.fill(field, GroupTypes::All(ty)));
                }
            }
            TypeRule::Pairwise(first, second) => {
                self.fill(first, self.groups[self.position(second)].types.clone());
                self.fill(second, self.groups[self.position(first)].types.clone());
            }
            TypeRule::Derived { target, sources, derive } if self.is_unknown(target) => {
                let types: Types = sources.iter().map_while(|&source| self.first_type(source)).collect();
                if types.len() < sources.len() {
                    return Ok(());
                }
                let signature = self.signature();
                match derive(&types) {
                    Some(ty) => self.fill(target, GroupTypes::All(ty)),
                    None => {
                        sources
                            .iter()
                            .zip(&types)
                            .try_for_each(|(&source, &ty)| check_type(signature, source, ty))?;
                        let group = &self.groups[self.position(target)];
                        let is_absent = matches!(target, Field::Operands(_)) && group.operands.is_empty();
                        ensure!(
                            is_absent,
                            "no type of '{}' goes with {}",
                            signature.name_of(target),
                            types[0]
                        );
                    }
                }
            }
            TypeRule::Derived { .. } => {}
        }
        Ok(())
    }

    #[inline]
    fn fill(&mut self, field: Field, types: GroupTypes) {
        if self.is_unknown(field) {
            self.set_types(field, types);
        }
    }

    #[inline(always)]
    fn set_types(&mut self, field: Field, types: GroupTypes) {
        let is_known = |types: &GroupTypes| usize::from(!matches!(types, GroupTypes::Unknown));
        let now_known = is_known(&types);
        let was_known = is_known(&std::mem::replace(&mut self.group_mut(field).types, types));
        self.untyped_groups = self.untyped_groups + was_known - now_known;
    }
}

fn check_type(signature: &Signature, field: Field, ty: Type) -> Result {
    if let Some(group) = signature.group(field) {
        ensure!(
            (group.constraint.accepts)(ty),
            "'{}' must be {}, but is {ty}",
            group.name,
            group.constraint.summary
        );
    }
    Ok(())
}

/// Filling in the draft.
impl OpParser<'_> {
    /// The kind of op that is being read.
    #[inline]
    pub fn def(&self) -> &'static OpDef {
        self.draft.spec.def
    }

    /// Where the op's name starts.
    pub fn name_offset(&self) -> u32 {
        self.draft.name_offset
    }

    /// Sets a group of operands.
    #[inline]
    pub fn set_operands(&mut self, field: Field, operands: &[ValueRef]) {
        let draft = &mut *self.draft;
        let start = draft.operands.len();
        operands.iter().for_each(|&operand| draft.operands.push(operand));
        draft.group_mut(field).operands = start..start + operands.len();
    }

    /// Sets a `nested` group of operands, and the attribute with the lengths of its lists.
    pub fn set_operand_lists(&mut self, field: Field, lists: &[ValueRefs]) {
        self.set_operands(field, &lists.iter().flatten().copied().collect::<ValueRefs>());
        if let Arity::Nested(sizes) = self.def().signature.operands[field.index()].arity {
            self.draft.spec.set_list_sizes(sizes, lists.iter().map(|list| list.len()));
        }
    }

    /// Sets the types of a group of operands or results, one for each value.
    #[inline]
    pub fn set_types(&mut self, field: Field, types: &[Type]) {
        let draft = &mut *self.draft;
        let start = draft.types.len();
        types.iter().for_each(|&ty| draft.types.push(ty));
        draft.set_types(field, GroupTypes::Listed(start..start + types.len()));
    }

    /// Gives every operand of a group, or a single result, the type `ty`.
    #[inline]
    pub fn set_type(&mut self, field: Field, ty: Type) {
        self.draft.set_types(field, GroupTypes::All(ty));
    }

    /// Sets or clears an inherent attribute.
    #[inline]
    pub fn set_attr(&mut self, field: Field, value: impl Into<Option<Attr>>) {
        self.draft.spec.set_attr_of(field, value);
    }

    /// The operands that a group was given.
    pub fn operands_so_far(&self, field: Field) -> &[ValueRef] {
        &self.draft.operands[self.draft.groups[self.draft.position(field)].operands.clone()]
    }

    /// The types that a group was given.
    pub fn types_so_far(&self, field: Field) -> &[Type] {
        self.draft.types_of(field)
    }

    /// An inherent attribute, from the syntax or from a dictionary. If it is there, it meets its constraint.
    pub fn attr_so_far(&self, field: Field) -> Option<Attr> {
        self.draft.spec.attr_of(field)
    }

    /// The draft's attributes, regions and successors, for syntax that the other methods do not cover.
    pub fn spec_mut(&mut self) -> &mut OpSpec {
        &mut self.draft.spec
    }

    /// Reads a dictionary of further attributes, inherent or discardable, if one starts here.
    #[inline]
    pub fn attr_dict(&mut self) -> Result {
        if self.peek() == b'{' && self.at("{") { self.attribute_entries(false) } else { Ok(()) }
    }

    /// Reads `attributes {...}`, if that is next.
    #[inline]
    pub fn attr_dict_with_keyword(&mut self) -> Result {
        if self.eat("attributes") { self.attribute_entries(false) } else { Ok(()) }
    }

    /// Reads a dictionary into the draft. That of the properties may hold only inherent attributes.
    pub(super) fn attribute_entries(&mut self, is_properties: bool) -> Result {
        let draft = &mut *self.draft;
        draft.entries.clear();
        self.parser.dictionary_entries(&mut draft.entries)?;
        let (signature, mut discardable) = (draft.signature(), 0);
        for index in 0..draft.entries.len() {
            let (name, value) = draft.entries[index];
            let Some(field) = draft.spec.def.inherent_field(name) else {
                ensure!(!is_properties, "has no property '{name}'{}", suggest_attribute(signature, name));
                draft.entries.swap(discardable, index);
                discardable += 1;
                continue;
            };
            let constraint = signature.attributes[field.index()].constraint;
            ensure!(
                (constraint.accepts)(value),
                "attribute '{name}' must be {}, but is {value}",
                constraint.summary
            );
            // Flags that are kept as a plain number may also be given as their dialect's attribute.
            let value = match *value.kind() {
                AttrKind::Dialect { params: &[Some(bits)], .. }
                    if signature.default_of(field).is_some_and(Attr::is_integer)
                        && (constraint.accepts)(bits) =>
                {
                    bits
                }
                _ => value,
            };
            let old = draft.spec.attr_of(field).filter(|&old| old != value);
            ensure!(old.is_none() || old == signature.default_of(field), "attribute '{name}' is given twice");
            draft.spec.set_attr_of(field, value);
        }
        if discardable > 0 {
            draft.spec.set_attrs(draft.entries[..discardable].iter().copied());
        }
        Ok(())
    }

    /// Looks up the operands and settles the result types.
    #[inline]
    pub(super) fn finish_fields(&mut self) -> Result {
        self.draft.apply_rules()?;
        let signature = self.def().signature;
        for (index, def) in signature.operands.iter().enumerate() {
            let Group { operands, types } = self.draft.groups[index].clone();
            if let GroupTypes::Listed(types) = &types
                && types.len() != operands.len()
            {
                let offset = self.draft.operands[operands.clone()]
                    .first()
                    .map_or(self.name_offset(), |first| first.offset());
                let message =
                    format!("'{}' has {} operands but {} types", def.name, operands.len(), types.len());
                return Err(self.error_at(offset, message));
            }
            ensure!(def.arity != Arity::Single || operands.len() == 1, "'{}' must be one operand", def.name);
            for (position, operand) in operands.enumerate() {
                let ty = match &types {
                    GroupTypes::All(ty) => *ty,
                    GroupTypes::Listed(types) => self.draft.types[types.start + position],
                    GroupTypes::Unknown => bail!("the type of '{}' cannot be worked out", def.name),
                };
                let value = self.resolve(self.draft.operands[operand], ty)?;
                self.draft.spec.operands.push(value);
            }
        }
        let Draft { spec, groups, types, .. } = &mut *self.draft;
        let (operand_groups, result_groups) = groups.split_at(signature.operands.len());
        spec.set_operand_sizes(operand_groups.iter().map(|group| group.operands.len()));
        if spec.def.infer.is_some()
            && result_groups.iter().any(|group| matches!(group.types, GroupTypes::Unknown))
        {
            return self.infer_results();
        }
        let results = result_groups.iter().zip(signature.results).map(|(group, def)| match &group.types {
            GroupTypes::Listed(range) => &types[range.clone()],
            GroupTypes::All(ty) if def.arity == Arity::Single => std::slice::from_ref(ty),
            _ => &[],
        });
        spec.set_result_sizes(results.clone().map(<[Type]>::len));
        results.flatten().for_each(|&ty| spec.result_types.push(ty));
        Ok(())
    }

    /// Runs the op's `infer` hook, after checking what that hook may take for granted.
    fn infer_results(&mut self) -> Result {
        let (spec, ir) = (&mut self.draft.spec, &self.ir);
        let signature = spec.def.signature;
        for (def, slot) in signature.attributes.iter().zip(&spec.inherent) {
            ensure!(
                slot.is_some() || !matches!(def.presence, Presence::Required),
                "attribute '{}' is missing",
                def.name
            );
        }
        for field in (0..signature.operands.len() as u16).map(Field::Operands) {
            spec.values_of(field).iter().try_for_each(|value| check_type(signature, field, value.ty(ir)))?;
        }
        spec.infer_result_types(ir)
    }
}

fn suggest_attribute(signature: &Signature, name: Name) -> String {
    terrace_source::did_you_mean(&name.as_str(), signature.attributes.iter().map(|def| def.name))
}
