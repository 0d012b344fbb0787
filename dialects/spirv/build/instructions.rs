//! The grammar's instructions and the parameters of its enums, as tables without pointers.

use rspirv::grammar::{
    GLSL_STD_450_INSTRUCTION_TABLE, INSTRUCTION_TABLE, Instruction, LogicalOperand,
    OPENCL_STD_100_INSTRUCTION_TABLE, OperandKind, OperandQuantifier, reflect,
};
use rspirv::spirv::Op;

use crate::enums::Enum;

/// The instructions, other than annotations and debug information, that give a module its structure.
const STRUCTURAL: &str = "Nop Extension ExtInstImport MemoryModel EntryPoint ExecutionMode ExecutionModeId Capability \
    TypeForwardPointer Function FunctionParameter FunctionEnd FunctionCall Phi LoopMerge SelectionMerge Label Branch \
    BranchConditional Switch Return ReturnValue GraphConstantARM GraphEntryPointARM GraphARM GraphInputARM \
    GraphSetOutputARM GraphEndARM SamplerImageAddressingModeNV ConditionalExtensionINTEL ConditionalEntryPointINTEL \
    ConditionalCapabilityINTEL TypeStructContinuedINTEL ConstantCompositeContinuedINTEL \
    SpecConstantCompositeContinuedINTEL";

/// The instructions, other than those that the grammar calls constants, that define a value for the whole module.
const GLOBAL: &str = "Undef ConstantPipeStorage ConstantFunctionPointerINTEL AsmINTEL";

fn role(instruction: &Instruction) -> &'static str {
    let (name, opcode) = (instruction.opname, instruction.opcode);
    let is_in = |list: &str| list.split(' ').any(|listed| listed == name);
    let is_untyped = instruction.operands.first().is_some_and(|first| first.kind == OperandKind::IdResult);
    if is_in(STRUCTURAL) || opcode.is_annotation() || opcode.is_debug() {
        "Structure"
    } else if name.starts_with("Type") {
        "Type"
    } else if is_in(GLOBAL) || opcode.is_constant() || is_untyped {
        "Global"
    } else if reflect::is_abort(opcode) {
        "Terminator"
    } else {
        "Step"
    }
}

struct Tables<'a> {
    enums: &'a [Enum],
    names: String,
    operands: Vec<String>,
    instructions: Vec<String>,
}

impl Tables<'_> {
    fn enum_named(&self, name: &str) -> Option<String> {
        self.enums.iter().position(|kind| kind.name == name).map(|index| format!("GrammarEnum({index})"))
    }

    fn enum_in_constant(&self, name: &str) -> String {
        format!("EnumId({})", self.enum_named(name).expect("the dialect has this enum"))
    }

    fn kind(&self, kind: OperandKind) -> String {
        match kind {
            OperandKind::IdRef => "Id".into(),
            OperandKind::IdScope => self.enum_in_constant("Scope"),
            OperandKind::IdMemorySemantics => self.enum_in_constant("MemorySemantics"),
            OperandKind::LiteralString => "Text".into(),
            OperandKind::LiteralContextDependentNumber => "Number".into(),
            OperandKind::LiteralSpecConstantOpInteger => "Opcode".into(),
            _ => self.enum_named(&format!("{kind:?}")).map_or("Word".into(), |kind| format!("Enum({kind})")),
        }
    }

    /// The kind of an operand of which the grammar says only that it is an id.
    fn refined_kind(&self, opcode: Op, position: usize) -> Option<String> {
        match (opcode, position) {
            (Op::ExtInst | Op::ExtInstWithForwardRefsKHR, 0) => Some("Set".into()),
            (Op::CooperativeMatrixLengthKHR, 0) => Some("TypeId".into()),
            (Op::CooperativeMatrixLoadKHR, 1) | (Op::CooperativeMatrixStoreKHR, 2) => {
                Some(self.enum_in_constant("CooperativeMatrixLayout"))
            }
            _ => None,
        }
    }

    /// Adds a list of operands, and gives its `Span`.
    fn add_operands(
        &mut self,
        list: &[LogicalOperand],
        refine: impl Fn(&Self, usize) -> Option<String>,
    ) -> String {
        let start = self.operands.len();
        for (position, operand) in list.iter().enumerate() {
            let kind = refine(self, position).unwrap_or_else(|| self.kind(operand.kind));
            let count = match operand.quantifier {
                OperandQuantifier::One => "One",
                OperandQuantifier::ZeroOrOne => "Optional",
                OperandQuantifier::ZeroOrMore => "Any",
            };
            self.operands.push(format!("Operand {{ kind: Kind::{kind}, count: Count::{count} }}"));
        }
        format!("Span({start}, {})", self.operands.len())
    }

    fn add(&mut self, name: &str, inputs: &[LogicalOperand], core: Option<Op>, other_fields: &str) {
        let first = self.operands.len();
        let operands = self.add_operands(inputs, |tables, position| tables.refined_kind(core?, position));
        let required = inputs.iter().filter(|input| input.quantifier == OperandQuantifier::One).count();
        let are_ids = self.operands[first..][..required].iter().all(|operand| operand.contains("Kind::Id,"));
        let name_span = format!("Span({}, {})", self.names.len(), self.names.len() + name.len());
        self.names += name;
        self.instructions.push(format!(
            "Instruction {{ name: {name_span}, operands: {operands}, required_ids: {:?}, {other_fields} }}",
            are_ids.then_some(required)
        ));
    }

    fn add_core(&mut self, instruction: &Instruction) {
        let has = |kind| instruction.operands.iter().any(|operand| operand.kind == kind);
        let (has_type, has_result) = (has(OperandKind::IdResultType), has(OperandKind::IdResult));
        let inputs = &instruction.operands[usize::from(has_type) + usize::from(has_result)..];
        let (opcode, role) = (instruction.opcode as u32, role(instruction));
        let shape = format!("role: Role::{role}, has_type: {has_type}, has_result: {has_result}");
        let fields = format!("set: InstructionSet::Core, opcode: {opcode}, {shape}");
        self.add(instruction.opname, inputs, Some(instruction.opcode), &fields);
    }

    /// A row for each case that further operands follow, and one for each enum with its part of those rows.
    fn parameters(&mut self) -> (Vec<String>, Vec<String>) {
        let (mut case_rows, mut enum_rows) = (Vec::new(), Vec::new());
        for kind in self.enums {
            let (first, mut cases) = (case_rows.len(), Vec::from_iter(&kind.cases));
            cases.sort_by_key(|case| case.value);
            for case in cases {
                let list = case.operand.additional_operands();
                let as_value =
                    |_: &Self, at: usize| (list[at].kind == OperandKind::IdScope).then(|| "Id".into());
                if !list.is_empty() {
                    case_rows.push(format!("({}, {})", case.value, self.add_operands(&list, as_value)));
                }
            }
            enum_rows.push(format!("({}::DEF, Span({first}, {}))", kind.name, case_rows.len()));
        }
        (case_rows, enum_rows)
    }
}

/// For each opcode of a set, the position of its instruction among all, which start at `first`.
fn positions(opcodes: impl Iterator<Item = u32>, first: usize) -> String {
    let mut positions = Vec::new();
    for (opcode, position) in opcodes.zip(first as u16..) {
        positions.resize(positions.len().max(opcode as usize + 1), u16::MAX);
        positions[opcode as usize] = position;
    }
    format!("&{positions:?}")
}

pub fn tables(enums: &[Enum]) -> String {
    let mut tables = Tables { enums, names: String::new(), operands: Vec::new(), instructions: Vec::new() };
    let mut by_opcode = vec![positions(INSTRUCTION_TABLE.iter().map(|it| it.opcode as u32), 0)];
    INSTRUCTION_TABLE.iter().for_each(|instruction| tables.add_core(instruction));
    for (set, table) in
        [("Glsl", &GLSL_STD_450_INSTRUCTION_TABLE), ("OpenCl", &OPENCL_STD_100_INSTRUCTION_TABLE)]
    {
        by_opcode.push(positions(table.iter().map(|it| it.opcode.into()), tables.instructions.len()));
        for instruction in table.iter() {
            let opcode = u32::from(instruction.opcode);
            let fields = format!(
                "set: InstructionSet::{set}, opcode: {opcode}, role: Role::Step, has_type: true, has_result: true"
            );
            tables.add(instruction.opname, instruction.operands, None, &fields);
        }
    }
    let (parameters, enums) = tables.parameters();
    let lists = [
        ("OPERANDS", "Operand", tables.operands),
        ("INSTRUCTIONS", "Instruction", tables.instructions),
        ("BY_OPCODE", "&[u16]", by_opcode),
        ("PARAMETERS", "(u32, Span)", parameters),
        ("ENUMS", "(&EnumDef, Span)", enums),
    ];
    let lists =
        lists.map(|(name, row, rows)| format!("static {name}: &[{row}] = &[{}];\n", rows.join(",\n")));
    format!("static NAMES: &str = {:?};\n{}", tables.names, lists.concat())
}
