//! Random structured control flow, interpreted before and after it goes through the dialect.

use fastrand::Rng;
use spirv::Op;
use terrace_api::prelude::*;

use crate::assemble::function;
use crate::{bytes_of, export, import, optimized, words_of};

/// Writes blocks that compute on one value, which phis carry wherever paths meet.
struct Generator {
    random: Rng,
    text: String,
    names: usize,
    /// The current block and value, unless the last block has ended.
    state: Option<(String, String)>,
    /// What arrives at each block that is yet to come, as the operands of a phi.
    arrivals: FxHashMap<String, Vec<(String, String)>>,
}

/// Where `break` and `continue` go.
#[derive(Clone, Copy, Default)]
struct Exits<'a> {
    on_break: Option<&'a str>,
    on_continue: Option<&'a str>,
}

impl Generator {
    fn name(&mut self) -> String {
        self.names += 1;
        format!("%t{}", self.names)
    }

    fn compute(&mut self, instruction: String) -> String {
        let name = self.name();
        self.text += &format!("{name} = {instruction}\n");
        name
    }

    fn end(&mut self, instructions: &str, targets: &[&str]) {
        let Some((block, value)) = self.state.take() else { return };
        self.text += &format!("{instructions}\n");
        for &target in targets {
            self.arrivals.entry(target.into()).or_default().push((block.clone(), value.clone()));
        }
    }

    fn jump(&mut self, target: &str) {
        self.end(&format!("OpBranch {target}"), &[target]);
    }

    /// A value that arrives from one block only needs no phi, and so leaves its construct by itself.
    fn start(&mut self, label: &str) {
        self.text += &format!("{label} = OpLabel\n");
        self.state = match &self.arrivals.remove(label).unwrap_or_default()[..] {
            [] => None,
            [(_, value)] => Some((label.into(), value.clone())),
            several => {
                let pairs: String =
                    several.iter().map(|(block, value)| format!(" {value} {block}")).collect();
                Some((label.into(), self.compute(format!("OpPhi %int{pairs}"))))
            }
        };
    }

    fn start_merge(&mut self, label: &str) {
        self.start(label);
        if self.state.is_none() {
            self.text += "OpUnreachable\n";
        }
    }

    fn statements(&mut self, depth: u32, exits: Exits<'_>) {
        for _ in 0..self.random.u32(1..4) {
            let Some((block, value)) = self.state.clone() else { return };
            let (factor, term) = (self.random.u32(2..8), self.random.u32(1..8));
            let product = self.compute(format!("OpIMul %int {value} %{factor}"));
            let value = self.compute(format!("OpIAdd %int {product} %{term}"));
            self.state = Some((block, value.clone()));
            match self.random.u32(..if depth == 0 { 1 } else { 5 }) {
                0 => {}
                1 | 2 => self.selection(depth - 1, exits, &value),
                3 => self.switch(depth - 1, exits, &value),
                _ => self.repetition(depth - 1),
            }
        }
    }

    fn arm(&mut self, label: &str, depth: u32, exits: Exits<'_>, next: &str) {
        self.start(label);
        self.statements(depth, exits);
        match (self.random.u32(..12), self.state.clone()) {
            (0, Some((_, value))) => self.end(&format!("OpReturnValue {value}"), &[]),
            (1..4, _) => self.jump(exits.on_break.unwrap_or(next)),
            (4..6, _) => self.jump(exits.on_continue.unwrap_or(next)),
            _ => self.jump(next),
        }
    }

    fn selection(&mut self, depth: u32, exits: Exits<'_>, value: &str) {
        let [then, other, merge] = [(); 3].map(|()| self.name());
        let other = if self.random.bool() { &other } else { &merge };
        let rest = self.compute(format!("OpUMod %int {value} %7"));
        let condition = self.compute(format!("OpULessThan %bool {rest} %3"));
        self.end(
            &format!("OpSelectionMerge {merge} None\nOpBranchConditional {condition} {then} {other}"),
            &[&then, other],
        );
        self.arm(&then, depth, exits, &merge);
        if *other != merge {
            self.arm(other, depth, exits, &merge);
        }
        self.start_merge(&merge);
    }

    fn switch(&mut self, depth: u32, exits: Exits<'_>, value: &str) {
        let [first, second, merge] = [(); 3].map(|()| self.name());
        let selector = self.compute(format!("OpUMod %int {value} %5"));
        let branch = format!(
            "OpSelectionMerge {merge} None\nOpSwitch {selector} {merge} 0 {first} 1 {first} 2 {second}"
        );
        self.end(&branch, &[&first, &second, &merge]);
        let exits = Exits { on_break: Some(&merge), ..exits };
        self.arm(&first, depth, exits, &second);
        self.arm(&second, depth, exits, &merge);
        self.start_merge(&merge);
    }

    /// Runs at most twice.
    fn repetition(&mut self, depth: u32) {
        let Some((before, initial)) = self.state.clone() else { return };
        let [header, body, target, merge, count, next, value, last] = [(); 8].map(|()| self.name());
        self.end(&format!("OpBranch {header}"), &[]);
        self.text += &format!("{header} = OpLabel\n{count} = OpPhi %int %0 {before} {next} {last}\n");
        self.text += &format!("{value} = OpPhi %int {initial} {before} {value}_again {last}\n");
        self.state = Some((header.clone(), value.clone()));
        let goes_on = self.compute(format!("OpULessThan %bool {count} %2"));
        self.end(
            &format!("OpLoopMerge {merge} {target} None\nOpBranchConditional {goes_on} {body} {merge}"),
            &[&body, &merge],
        );
        self.arm(&body, depth, Exits { on_break: Some(&merge), on_continue: Some(&target) }, &target);
        self.start(&target);
        let reached = self.state.take().map_or(value.clone(), |(_, value)| value);
        self.text += &format!("OpBranch {last}\n{last} = OpLabel\n{next} = OpIAdd %int {count} %1\n");
        self.text += &format!("{value}_again = OpIAdd %int {reached} %1\nOpBranch {header}\n");
        self.start(&merge);
    }
}

fn random_function(seed: u64) -> Vec<u32> {
    let state = Some(("%entry".into(), "%n".into()));
    let (random, text) = (Rng::with_seed(seed), "%entry = OpLabel\n".into());
    let mut generator = Generator { random, text, names: 0, state, arrivals: FxHashMap::default() };
    generator.statements(3, Exits::default());
    if let Some((_, value)) = generator.state.clone() {
        generator.end(&format!("OpReturnValue {value}"), &[]);
    }
    function(&generator.text)
}

fn instructions(mut words: &[u32]) -> Vec<(Op, &[u32])> {
    words = &words[5..];
    let next = || {
        let count = *words.first()? as usize >> 16;
        let instruction = words.split_off(..count)?;
        Some((Op::from_u32(instruction[0] & 0xffff)?, &instruction[1..]))
    };
    std::iter::from_fn(next).collect()
}

/// What the only function of a module returns.
fn interpret(module: &[u32], argument: u32) -> u32 {
    let code = instructions(module);
    let labels: FxHashMap<_, _> =
        (0..code.len()).filter(|&at| code[at].0 == Op::Label).map(|at| (code[at].1[0], at)).collect();
    let (mut values, mut on_entry) = (FxHashMap::<u32, u32>::default(), FxHashMap::default());
    let (mut position, mut block, mut previous) = (0, 0, 0);
    loop {
        let (opcode, words) = code[position];
        let operand = |index: usize| values[&words[index]];
        position += 1;
        let result = match opcode {
            Op::ReturnValue => return operand(0),
            Op::Constant => words[2],
            Op::FunctionParameter => argument,
            Op::IAdd => operand(2).wrapping_add(operand(3)),
            Op::IMul => operand(2).wrapping_mul(operand(3)),
            Op::UMod => operand(2) % operand(3),
            Op::ULessThan => (operand(2) < operand(3)).into(),
            Op::Phi => on_entry[&words[2..].chunks(2).find(|pair| pair[1] == previous).unwrap()[0]],
            Op::Label => {
                (previous, block, on_entry) = (block, words[0], values.clone());
                continue;
            }
            Op::Branch | Op::BranchConditional | Op::Switch => {
                position = labels[&match opcode {
                    Op::Branch => words[0],
                    Op::Switch => words[2..]
                        .chunks(2)
                        .find(|case| case[0] == operand(0))
                        .map_or(words[1], |case| case[1]),
                    _ => words[2 - operand(0) as usize],
                }];
                continue;
            }
            _ => {
                assert_ne!(opcode, Op::Unreachable);
                continue;
            }
        };
        values.insert(words[1], result);
    }
}

pub fn random_control_flow_keeps_its_meaning() {
    let merges = |module: &[u32]| {
        let all = instructions(module);
        [Op::SelectionMerge, Op::LoopMerge]
            .map(|wanted| all.iter().filter(|(opcode, _)| *opcode == wanted).count())
    };
    for seed in 0..60 {
        let original = random_function(seed);
        let copy = words_of(&export(&import(&bytes_of(&original))));
        let simplified = words_of(&optimized(&bytes_of(&copy)));
        assert_eq!(merges(&copy), merges(&original), "seed {seed}");
        for argument in 0..6 {
            let results = [&copy, &simplified].map(|module| interpret(module, argument));
            assert_eq!(results, [interpret(&original, argument); 2], "seed {seed}");
        }
    }
}
