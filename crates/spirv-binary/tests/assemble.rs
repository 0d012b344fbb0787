//! Enough of SPIR-V's assembly language to write binaries that no text serializes to.

use terrace_api::prelude::*;
use terrace_spirv::grammar::{Instruction, InstructionSet, Kind, OperandWalk};

/// Ids are numbered as they are first mentioned. A string has no spaces, and a comment starts with `;`.
pub fn assemble(text: &str) -> Vec<u32> {
    let (mut words, mut ids) = (vec![spirv::MAGIC_NUMBER, 0x0001_0300, 0, 0, 0], FxHashMap::default());
    for line in text.lines() {
        let mut tokens: Vec<_> = line.split_whitespace().take_while(|&token| token != ";").collect();
        let result = (tokens.get(1) == Some(&"=")).then(|| tokens.drain(..2).next()).flatten();
        let Some(name) = tokens.first().and_then(|name| name.strip_prefix("Op")) else { continue };
        let instruction = Instruction::named(InstructionSet::Core, name).unwrap_or_else(|| panic!("{line}"));
        let mut operands = tokens.split_off(1);
        operands.splice(usize::from(instruction.has_type)..usize::from(instruction.has_type), result);

        let (start, mut walk) = (words.len(), OperandWalk::new(instruction.operands()));
        let leading = usize::from(instruction.has_type) + usize::from(instruction.has_result);
        words.push(instruction.opcode.into());
        for (position, token) in operands.into_iter().enumerate() {
            let kind = (position >= leading)
                .then(|| walk.next_operand(|_| true).unwrap())
                .flatten()
                .map(|it| it.kind);
            if token.starts_with('%') {
                let next = ids.len() as u32 + 1;
                words.push(*ids.entry(token).or_insert(next));
            } else if token.starts_with('"') {
                let mut bytes = token.trim_matches('"').as_bytes().to_vec();
                bytes.resize(bytes.len() / 4 * 4 + 4, 0);
                words.extend(crate::words_of(&bytes));
            } else if let (Some(Kind::Enum(kind)), Err(_)) = (kind, token.parse::<u32>()) {
                let case = |name: &str| {
                    kind.def().case_named(name.as_bytes()).unwrap_or_else(|| panic!("{line}")) as u32
                };
                words.push(token.split('|').map(case).sum());
                walk.enter_case(kind, words[words.len() - 1]).unwrap();
            } else {
                words.push(token.parse().unwrap_or_else(|_| panic!("{line}")));
            }
        }
        words[start] |= ((words.len() - start) as u32) << 16;
    }
    words[3] = ids.len() as u32 + 1;
    words
}

/// A module whose function takes the integer `%n`, returns an integer and has the blocks `body`.
pub fn function(body: &str) -> Vec<u32> {
    let constants: String = (0..8).map(|value| format!("%{value} = OpConstant %int {value}\n")).collect();
    assemble(&format!(
        "OpCapability Shader
         OpCapability Linkage
         OpMemoryModel Logical GLSL450
         %int = OpTypeInt 32 0
         %bool = OpTypeBool
         %signature = OpTypeFunction %int %int
         {constants}
         %f = OpFunction %int None %signature
         %n = OpFunctionParameter %int
         {body}
         OpFunctionEnd"
    ))
}
