//! The ops of the module itself: its symbols, and its entry points.

use super::ids::Global;
use super::module::Module;
use super::outline::Routine;
use super::words::{Encoded, Words};
use crate::prelude::*;

impl<'w> Module<'w> {
    /// Notes which id an instruction declares, and names that if it is sure to be a symbol.
    pub fn announce(&mut self, encoded: Encoded<'w>) -> Result {
        let instruction = encoded.instruction;
        let Some(id) = encoded.result() else { return Ok(()) };
        self.declarations.define(self.binary.check_id(id)?, encoded)?;
        let kind = match encoded.opcode() {
            Opcode::Function => "fn",
            Opcode::GraphARM => "graph",
            Opcode::Variable | Opcode::UntypedVariableKHR => "var",
            Opcode::ExtInst | Opcode::ExtInstWithForwardRefsKHR => "info",
            Opcode::SpecConstantOp => return Ok(()),
            _ if instruction.name().starts_with("SpecConstant") => "spec_const",
            _ => return Ok(()),
        };
        self.name(id, kind);
        Ok(())
    }

    fn name(&mut self, id: u32, kind: &str) -> Name {
        *self.symbols.entry(id).or_insert_with(|| {
            let given = self.outline.names.get(&id).or(self.outline.entry_names.get(&id));
            let given = given.copied().filter(|name| !name.bytes().is_empty());
            self.symbol_names.take(given.unwrap_or_else(|| Name::new(format!("spirv_{kind}_{id}"))))
        })
    }

    /// Creates the op for `id`, with its decorations.
    pub fn create_symbol(&self, b: &mut Builder<'_>, id: u32, mut spec: OpSpec) -> Result<Op> {
        spec.set_attrs(self.decorations(id)?);
        Ok(b.create(&spec))
    }

    /// The symbol for `id`. A constant that would be repeated at each use gets one now.
    pub fn symbol_for(&mut self, b: &mut Builder<'_>, id: u32) -> Result<Name> {
        if let Some(&name) = self.symbols.get(&id) {
            return Ok(name);
        }
        match (self.global(id)?, self.declarations.get(id)) {
            // Only this instruction can initialize the memory of a workgroup.
            (_, Some(encoded)) if encoded.opcode() == Opcode::ConstantNull => {
                self.create_global_value(b, id, encoded)
            }
            (Global::Constant(value, ty), _) => {
                let mut spec = GlobalValueOp::spec(b, self.name(id, "const"), "Constant", &[], ty);
                spec.set_attr_of(GlobalValueOp::LITERALS, Attr::array(&[value]));
                self.create_symbol(b, id, spec).map(|_| self.symbols[&id])
            }
            (Global::Replicated(..) | Global::Undef(_) | Global::Operation { .. }, Some(encoded)) => {
                self.create_global_value(b, id, encoded)
            }
            _ => bail!("%{id} is not a value"),
        }
    }

    pub fn attrs_for(&mut self, b: &mut Builder<'_>, ids: &[u32]) -> Result<Vec<Attr>> {
        ids.iter()
            .map(|&id| self.attr_for(id).map_or_else(|| self.symbol_for(b, id).map(Attr::symbol), Ok))
            .collect()
    }

    pub fn create_global_value(
        &mut self,
        b: &mut Builder<'_>,
        id: u32,
        encoded: Encoded<'w>,
    ) -> Result<Name> {
        let (instruction, mut words) = (encoded.instruction, encoded.operands);
        let ty = if instruction.has_type { self.ty(words.word()?)? } else { Type::NONE };
        words.word()?;
        let operands = self.operands(instruction.operands(), words)?;
        let (ids, name) = (self.attrs_for(b, &operands.ids)?, self.name(id, "const"));
        let mut spec = GlobalValueOp::spec(b, name, instruction.name(), &ids, ty);
        spec.set_attr_of(GlobalValueOp::LITERALS, operands.literals_attr());
        self.create_symbol(b, id, spec).map(|_| name)
    }

    /// The name of a function or a graph.
    pub fn routine_name(&self, id: u32) -> Result<Name> {
        let is_routine =
            |encoded: Encoded<'_>| matches!(encoded.opcode(), Opcode::Function | Opcode::GraphARM);
        ensure!(self.declarations.get(id).is_some_and(is_routine), "%{id} is not a function");
        Ok(self.symbols[&id])
    }

    /// Creates a function or a graph, without its body.
    pub fn declare_routine(&mut self, b: &mut Builder<'_>, routine: &Routine<'w>) -> Result<Op> {
        b.location = routine.line.map(|line| self.line(line.operands)).transpose()?.unwrap_or_default();
        self.locate(b, routine.start);
        let (name, mut words) = (self.symbols[&routine.id], routine.start.operands);
        let [first_type, _] = words.take()?;
        let signature = |id| {
            let ty = self.ty(id)?;
            ty.as_function()
                .map(|parts| (ty, parts))
                .ok_or_else(|| error!("%{id} is not the type of a function"))
        };
        if routine.start.opcode() == Opcode::GraphARM {
            let entry_points =
                self.outline.graph_entry_points.get(&routine.id).map_or(&[][..], Vec::as_slice);
            let mut spec = GraphARMOp::spec(b, name, signature(first_type)?.0);
            spec.set_attr_of(GraphARMOp::ENTRY_POINT, Attr::bool(!entry_points.is_empty()));
            entry_points.iter().try_for_each(|&encoded| self.declare_entry_point(b, encoded))?;
            return self.create_symbol(b, routine.id, spec);
        }
        let (control, [ty]) = (words.case()?, words.exactly()?);
        let (ty, (inputs, results)) = signature(ty)?;
        let declared: Result<Vec<Type>> = routine.parameters.iter().map(|&[ty, _]| self.ty(ty)).collect();
        let is_fine =
            declared? == inputs && self.ty(first_type)? == results.first().copied().unwrap_or(Type::NONE);
        ensure!(is_fine, "its parameters or its result do not agree with its type, {ty}");
        let mut spec = FuncOp::spec(b, name, ty, control);
        let arguments: Vec<Attr> = routine
            .parameters
            .iter()
            .map(|&[ty, id]| self.argument_attributes(self.ty(ty)?, id))
            .collect::<Result<_>>()?;
        if arguments.iter().any(|&attributes| attributes != Attr::EMPTY_DICTIONARY) {
            spec.set_attr_of(FuncOp::ARG_ATTRS, Attr::array(&arguments));
        }
        self.create_symbol(b, routine.id, spec)
    }

    fn argument_attributes(&self, ty: Type, id: u32) -> Result<Attr> {
        use Decoration::{Aliased, AliasedPointer, RelaxedPrecision, Restrict, RestrictPointer};
        let mut others = self.decorations(id)?;
        let needed = aliasing_choices(ty);
        if others.is_empty() && needed.is_none() {
            return Ok(Attr::EMPTY_DICTIONARY);
        }
        let any = [AliasedPointer, RestrictPointer, Aliased, Restrict, RelaxedPrecision];
        let given = needed.as_ref().map_or(&any[..], |choices| choices).iter().copied().find(|chief| {
            let key = Name::new(chief.attribute_name());
            others.extract_if(.., |(name, _)| *name == key).next().is_some()
        });
        // The dialect wants to be told whether a physical pointer may alias. If the binary is silent, it may.
        let chief = given.or(needed.map(|[aliased, _]| aliased));
        let chief = chief.map(|chief| (Name::new(Decoration::KEY), chief.attr()));
        let others =
            (!others.is_empty()).then(|| (Name::new(ARGUMENT_DECORATIONS), Attr::dictionary(others)));
        Ok(Attr::dictionary(chief.into_iter().chain(others)))
    }

    /// Creates an entry point, or an execution mode.
    pub fn declare_entry_point(&mut self, b: &mut Builder<'_>, encoded: Encoded<'_>) -> Result {
        let mut words = encoded.operands;
        let model =
            (encoded.opcode() == Opcode::EntryPoint).then(|| words.case::<ExecutionModel>()).transpose()?;
        let function = self.routine_name(words.word()?)?;
        if matches!(encoded.opcode(), Opcode::ExecutionMode | Opcode::ExecutionModeId) {
            return self.declare_execution_mode(b, function, words);
        }
        let name = words.text()?;
        let variable = |&id| match self.global(id)? {
            Global::Variable(name, _) | Global::Symbol(name, _) => Ok(Attr::symbol(name)),
            _ => Err(error!("%{id} is not a variable")),
        };
        let interface: Vec<Attr> = words.0.iter().map(variable).collect::<Result<_>>()?;
        let mut spec = match model {
            Some(model) => EntryPointOp::spec(b, model, function, &interface),
            None => GraphEntryPointARMOp::spec(b, function, &interface),
        };
        spec.set_attrs((name != function).then(|| (Name::new(ENTRY_POINT_NAME), name.attr())));
        b.create(&spec);
        Ok(())
    }

    fn declare_execution_mode(
        &mut self,
        b: &mut Builder<'_>,
        function: Name,
        mut words: Words<'_>,
    ) -> Result {
        let mode: ExecutionMode = words.case()?;
        let operands =
            self.operands(&GrammarEnum::of::<ExecutionMode>().parameters(mode.value() as u32), words)?;
        if operands.ids.is_empty() {
            let values: Vec<i32> = words.0.iter().map(|&word| word as i32).collect();
            ExecutionModeOp::build(b, function, mode, &values);
        } else {
            let ids = self.attrs_for(b, &operands.ids)?;
            ExecutionModeIdOp::build(b, function, mode, &ids);
        }
        Ok(())
    }
}
