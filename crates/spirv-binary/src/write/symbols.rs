//! The ops of the module itself, other than functions and graphs.

use super::code::text_words;
use super::constants::scalar;
use super::module::Writer;
use super::types::core_instruction;
use super::{Wanted, blame, is_routine};
use crate::prelude::*;

/// The symbol that an attribute refers to, which is in this module.
fn symbol(reference: Attr) -> Result<Wanted> {
    reference
        .as_flat_symbol()
        .map(Wanted::Symbol)
        .ok_or_else(|| error!("{reference} is not a symbol of this module"))
}

impl Writer<'_> {
    pub fn module_op(&mut self, op: Op) -> Result {
        let ir = self.ir;
        if let Some(name) = op.symbol_name(ir) {
            self.id(Wanted::Symbol(name)).map(drop)
        } else if let Some(entry) = op.cast::<EntryPointOp>(ir) {
            let words = self.entry_point_words(op, entry.r#fn(ir))?;
            self.sections
                .entry_points
                .add(Opcode::EntryPoint, &[&[entry.execution_model(ir).value() as u32], &words])
        } else if let Some(entry) = op.cast::<GraphEntryPointARMOp>(ir) {
            let words = self.entry_point_words(op, entry.r#fn(ir))?;
            self.sections.graph_entry_points.add(Opcode::GraphEntryPointARM, &[&words])
        } else if let Some(mode) = op.cast::<ExecutionModeOp>(ir) {
            let values = op.required_attr_of(ir, ExecutionModeOp::VALUES).as_array().unwrap_or_default();
            self.execution_mode(mode.r#fn(ir), mode.execution_mode(ir), Vec::new(), values)
        } else if let Some(mode) = op.cast::<ExecutionModeIdOp>(ir) {
            self.execution_mode(mode.function(ir), mode.execution_mode(ir), mode.ids(ir).collect(), &[])
        } else {
            // Outside a function, nothing can use a constant.
            ensure!(Wanted::is_made_by(op.def(ir)), "this cannot be outside a function in a binary");
            Ok(())
        }
    }

    fn routine_id(&mut self, name: Name) -> Result<u32> {
        let found = self.module.symbol_named(self.ir, name).filter(|&op| is_routine(self.ir, op));
        ensure!(found.is_some(), "@{name} is not a function of this module");
        self.id(Wanted::Symbol(name))
    }

    fn entry_point_words(&mut self, op: Op, function: Name) -> Result<Vec<u32>> {
        let ir = self.ir;
        let name = op.attr(ir, ENTRY_POINT_NAME).map_or(Some(function), Attr::as_name);
        let name = name.ok_or_else(|| error!("'{ENTRY_POINT_NAME}' must be a string"))?;
        let mut words = [vec![self.routine_id(function)?], text_words(name.bytes())?].concat();
        for &variable in op.attr(ir, "interface").and_then(Attr::as_array).unwrap_or_default() {
            let is_variable = |found: Op| found.is::<GlobalVariableOp>(ir) || found.is::<GlobalValueOp>(ir);
            ensure!(
                self.module.resolve_in_table(ir, variable).is_some_and(is_variable),
                "{variable} is not a variable"
            );
            words.push(self.id(symbol(variable)?)?);
        }
        Ok(words)
    }

    fn execution_mode(
        &mut self,
        function: Name,
        mode: ExecutionMode,
        ids: Vec<Attr>,
        literals: &[Attr],
    ) -> Result {
        let opcode = if ids.is_empty() { Opcode::ExecutionMode } else { Opcode::ExecutionModeId };
        let (function, mode) = (self.routine_id(function)?, mode.value() as u32);
        let parameters =
            self.operand_words(&GrammarEnum::of::<ExecutionMode>().parameters(mode), ids, literals)?;
        self.sections.execution_modes.add(opcode, &[&[function, mode], &parameters])
    }

    /// The id of `wanted`, for a place that may refer to what is declared later.
    pub fn id_ahead(&mut self, wanted: Wanted) -> Result<u32> {
        let ir = self.ir;
        let has_own_id = |op: Op| {
            op.cast::<GlobalValueOp>(ir).is_none_or(|value| value.instruction(ir).bytes() != b"Constant")
        };
        match wanted {
            Wanted::Symbol(name) if self.module.symbol_named(ir, name).is_some_and(has_own_id) => {
                Ok(self.symbol_id(name))
            }
            _ => self.id(wanted),
        }
    }

    fn symbol_id(&mut self, name: Name) -> u32 {
        self.reserved.get(&name).copied().unwrap_or_else(|| {
            let id = self.fresh_id();
            self.reserved.insert(name, id);
            id
        })
    }

    pub fn declare_symbol(&mut self, name: Name) -> Result<u32> {
        let op = self.module.symbol_named(self.ir, name).ok_or_else(|| error!("@{name} is not defined"))?;
        if is_routine(self.ir, op) {
            return Ok(self.symbol_id(name));
        }
        blame(self.ir, op, self.define_and_decorate(op, name))
    }

    fn define_and_decorate(&mut self, op: Op, name: Name) -> Result<u32> {
        let attributes = op.attrs(self.ir);
        for &(key, value) in &attributes {
            if let Some(decoration) = self.decoration_named(key) {
                self.declare_parameters(decoration, Some(value))?;
            }
        }
        let id = self.define_symbol(op, name)?;
        self.name(id, name)?;
        self.decorate_by_attributes(Some(id), &attributes, false).map(|()| id)
    }

    fn define_symbol(&mut self, op: Op, name: Name) -> Result<u32> {
        let ir = self.ir;
        let mut has_type = true;
        let (opcode, ty, words) = if let Some(variable) = op.cast::<GlobalVariableOp>(ir) {
            let ty = variable.r#type(ir);
            let pointer = PointerType::cast(ty).ok_or_else(|| error!("its type must be a pointer"))?;
            self.buffers.note_pointer(pointer, true);
            let initializer =
                variable.initializer(ir).map(|name| self.id(Wanted::Symbol(name))).transpose()?;
            (
                Opcode::Variable,
                ty,
                [pointer.storage_class().value() as u32].into_iter().chain(initializer).collect(),
            )
        } else if let Some(value) = op.cast::<GlobalValueOp>(ir) {
            let (opcode, instruction) = core_instruction(value.instruction(ir))?;
            let (ty, literals) = (value.value_type(ir), value.literals(ir).unwrap_or_default());
            has_type = instruction.has_type;
            let words = match (opcode, literals) {
                (Opcode::Constant, &[constant]) => return self.id(Wanted::Constant(constant, ty)),
                (Opcode::SpecConstant, &[default]) => scalar(default, ty, true)?.1.to_vec(),
                (Opcode::ExtInstWithForwardRefsKHR, _) => {
                    let ids =
                        value.ids(ir).map(|id| self.id_ahead(Wanted::of_attr(id)?)).collect::<Result<_>>()?;
                    [self.operand_words(instruction.operands(), [], literals)?, ids].concat()
                }
                _ => self.operand_words(instruction.operands(), value.ids(ir), literals)?,
            };
            (opcode, ty, words)
        } else {
            let ty = spec_constant_type(ir, op).ok_or_else(|| error!("this cannot be written as SPIR-V"))?;
            let (opcode, words) = self.spec_constant_words(op, ty)?;
            (opcode, ty, words)
        };
        let (ty, id) = (has_type.then(|| self.type_id(ty)).transpose()?, self.symbol_id(name));
        self.sections.declarations.add(opcode, &[ty.as_slice(), &[id], &words]).map(|()| id)
    }

    fn spec_constant_words(&mut self, op: Op, ty: Type) -> Result<(Opcode, Vec<u32>)> {
        let ir = self.ir;
        if let Some(constant) = op.cast::<SpecConstantOp>(ir) {
            return scalar(constant.default_value(ir), ty, true)
                .map(|(opcode, words)| (opcode, words.to_vec()));
        }
        let (opcode, parts) = match op.attr(ir, "constituents").and_then(Attr::as_array) {
            Some(parts) => (Opcode::SpecConstantComposite, parts.to_vec()),
            None => {
                (Opcode::SpecConstantCompositeReplicateEXT, op.attr(ir, "constituent").into_iter().collect())
            }
        };
        Ok((opcode, parts.into_iter().map(|part| self.id(symbol(part)?)).collect::<Result<_>>()?))
    }
}
