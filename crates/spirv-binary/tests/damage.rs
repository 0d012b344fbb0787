//! Binaries that are cut short, corrupted or out to exhaust the reader.

use terrace_api::prelude::*;
use terrace_spirv_binary::{deserialize, serialize};

use crate::assemble::{assemble, function};
use crate::imports::{CONTROL_FLOW, DECLARATIONS};
use crate::{bytes_of, context, export, text_of, words_of};

fn error_of(bytes: &[u8]) -> String {
    deserialize(&context(), bytes).map(|ir| text_of(&ir)).unwrap_err().message().to_owned()
}

fn samples() -> Vec<Vec<u32>> {
    let written =
        [include_str!("additions.mlir"), include_str!("ops.mlir"), include_str!("declarations.mlir")];
    let pieces = written.into_iter().flat_map(|text| text.split("// -----"));
    pieces.map(|text| words_of(&export(text))).chain([CONTROL_FLOW, DECLARATIONS].map(assemble)).collect()
}

pub fn errors_say_where_and_why() {
    let good = function("%entry = OpLabel\nOpReturnValue %n");
    let changed =
        |position: usize, word| bytes_of(&[&good[..position], &[word], &good[position + 1..]].concat());
    let body = |text: &str| bytes_of(&function(&format!("%entry = OpLabel\n{text}")));
    let cases = [
        (b"spirv.module".to_vec(), "word 0: this is not a SPIR-V binary, as it lacks the magic number"),
        (bytes_of(&good)[..22].to_vec(), "word 5: the binary ends inside a word"),
        (changed(1, 0x0002_0000), "word 1: version 2.0 of SPIR-V is not supported"),
        (changed(3, 2), "word 54: OpFunction: %12 is no id, as ids start at 1 and stay below 2"),
        (changed(5, 17), "word 5: an instruction cannot be 0 words long"),
        (changed(5, 0xffff_0011), "word 5: the binary ends inside an instruction of 65535 words"),
        (changed(5, 0x0002_fff0), "word 5: there is no instruction with the opcode 65520"),
        (changed(6, 4000), "word 5: OpCapability: 4000 is not a capability"),
        (body("OpReturnValue %nothing"), "word 64: OpReturnValue: %15 is not defined before it is used"),
        (body("%n = OpIAdd %int %1 %1"), "word 64: OpIAdd: %13 is defined twice"),
        (body("%x = OpIAdd %int %1"), "word 64: OpIAdd: an operand is missing"),
        (body("%x = OpIAdd %1 %1 %1"), "word 64: OpIAdd: %5 is not a type"),
        (body("OpBranch %entry"), "word 64: OpBranch: nothing may lead to the first block of a function"),
        (body("OpReturn"), "word 64: spirv.Return: needs 1 returned values, not 0"),
        (
            body(
                "OpBranch %loop\n%loop = OpLabel\nOpLoopMerge %end %loop None
                 OpBranch %end\n%end = OpLabel\nOpReturnValue %n",
            ),
            "word 68: the control flow is not structured: nothing branches back to the loop's header",
        ),
    ];
    let (found, expected): (Vec<_>, Vec<_>) =
        cases.into_iter().map(|(bytes, message)| (error_of(&bytes), message)).unzip();
    assert_eq!(found, expected);
}

pub fn nesting_has_a_limit() {
    let selections = |depth: usize| {
        let open =
            (0..depth).map(|n| format!("OpSelectionMerge %m{n} None\nOpSwitch %n %b{n}\n%b{n} = OpLabel\n"));
        let close = (0..depth).rev().map(|n| format!("OpBranch %m{n}\n%m{n} = OpLabel\n"));
        bytes_of(&function(&format!(
            "%entry = OpLabel\n{}OpReturnValue %n",
            open.chain(close).collect::<String>()
        )))
    };
    serialize(&deserialize(&context(), &selections(1023)).unwrap()).unwrap();
    assert!(error_of(&selections(1024)).ends_with("more than 1023 selections and loops are nested"));

    // Each struct holds the one before twice, so the text of the last would have 2^40 members.
    for is_named in [false, true] {
        let names = (1..=40).filter(|_| is_named).map(|n| format!("OpName %s{n} \"s\"\n"));
        let structs = (0..40).map(|n| format!("%s{} = OpTypeStruct %s{n} %s{n}\n", n + 1));
        let text: String = names.chain(["%s0 = OpTypeBool\n".into()]).chain(structs).collect();
        assert!(
            error_of(&bytes_of(&assemble(&format!("OpMemoryModel Logical GLSL450\n{text}"))))
                .contains("too large")
        );
    }
}

/// Every symbol is named, so a cut between two instructions shows too.
pub fn truncated_binaries_are_errors() {
    let bytes = export(include_str!("../../../examples/spirv/least_factor.mlir"));
    let preamble = 4 * 10;
    for length in (0..bytes.len()).filter(|&length| length != preamble) {
        assert!(error_of(&bytes[..length]).starts_with("word "), "{length}");
    }
}

/// What still reads must print as text that reads back, and must write or be refused.
pub fn flipped_bits_never_panic() {
    let (samples, context) = (samples(), context());
    let rounds = std::env::var("TERRACE_ROUNDS").map_or(3000, |rounds| rounds.parse().unwrap());
    for seed in 0..rounds {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut words = random.choice(&samples).unwrap().clone();
        for _ in 0..random.usize(1..3) {
            let (position, other) = (random.usize(..words.len()), random.usize(..words.len()));
            words[position] = match random.u8(..4) {
                0 => words[position] ^ 1 << random.u32(..32),
                1 => words[position] ^ 1 << random.u32(..4),
                2 => words[other],
                _ => random.u32(..=words[3]),
            };
        }
        match deserialize(&context, &bytes_of(&words)) {
            Ok(ir) => {
                let text = text_of(&ir);
                let read =
                    parse(&context, &Source::from_text("text", text.clone()), &ParseOptions::default());
                if let Err(error) = read.and_then(|copy| copy.root().verify(&copy)) {
                    panic!("seed {seed}: {} at {:?} in\n{text}", error.message(), error.place().position());
                }
                if let Ok(Err(error)) = serialize(&ir).map(|written| deserialize(&context, &written)) {
                    panic!("seed {seed}: {} after writing\n{text}", error.message());
                }
            }
            Err(error) => assert!(error.message().starts_with("word "), "seed {seed}: {}", error.message()),
        }
    }
}
