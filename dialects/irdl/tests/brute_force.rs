//! Compares the constraint search with a plain reading of what constraints mean.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use terrace_api::{ParseOptions, Result, Source};

/// Every value that a constraint may stand for here: its text, and its parameters if it is a pair.
const UNIVERSE: [(&str, Option<[usize; 2]>); 6] = [
    ("i32", None),
    ("i64", None),
    ("f32", None),
    ("!d.pair<i32, i32>", Some([0, 0])),
    ("!d.pair<i32, f32>", Some([0, 2])),
    ("!d.pair<f32, i64>", Some([2, 1])),
];
const INTEGERS: [usize; 2] = [0, 1];
const VARIABLES: usize = 5;

#[derive(Clone, Debug)]
enum Rule {
    Any,
    Is(usize),
    Integer,
    Pair([usize; 2]),
    AnyOf(Vec<usize>),
    AllOf(Vec<usize>),
}

/// A rule over the `earlier` variables.
fn rule(earlier: usize) -> BoxedStrategy<Rule> {
    let leaf =
        prop_oneof![2 => Just(Rule::Any), 1 => (0..3usize).prop_map(Rule::Is), 1 => Just(Rule::Integer)];
    if earlier < 2 {
        return leaf.boxed();
    }
    let some = || prop::collection::vec(0..earlier, 1..4);
    let pair = [0..earlier, 0..earlier].prop_map(Rule::Pair);
    prop_oneof![1 => leaf, 1 => pair, 3 => some().prop_map(Rule::AnyOf), 1 => some().prop_map(Rule::AllOf)]
        .boxed()
}

/// Whether `variable` accepts `value` when each variable stands for what `assignment` says.
fn holds(rules: &[Rule], assignment: &[usize], variable: usize, value: usize) -> bool {
    let part = |&variable: &usize| holds(rules, assignment, variable, value);
    assignment[variable] == value
        && match &rules[variable] {
            Rule::Any => true,
            Rule::Is(wanted) => value == *wanted,
            Rule::Integer => INTEGERS.contains(&value),
            Rule::Pair(variables) => UNIVERSE[value].1.is_some_and(|values| {
                (0..2).all(|side| holds(rules, assignment, variables[side], values[side]))
            }),
            Rule::AnyOf(variables) => variables.iter().any(part),
            Rule::AllOf(variables) => variables.iter().all(part),
        }
}

fn is_satisfiable(rules: &[Rule], operands: &[(usize, usize)]) -> bool {
    (0..UNIVERSE.len().pow(VARIABLES as u32)).any(|code| {
        let assignment: [_; VARIABLES] =
            std::array::from_fn(|variable| code / UNIVERSE.len().pow(variable as u32) % UNIVERSE.len());
        operands.iter().all(|&(variable, value)| holds(rules, &assignment, variable, value))
    })
}

fn join(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

/// Describes an op with these rules, and verifies it on operands given as (variable, value).
fn verify(rules: &[Rule], operands: &[(usize, usize)]) -> Result {
    let names = |variables: &[usize]| join(variables.iter().map(|variable| format!("%c{variable}")));
    let mut body = String::new();
    for (variable, rule) in rules.iter().enumerate() {
        let text = match rule {
            Rule::Any => "any".into(),
            Rule::Is(value) => format!("is {}", UNIVERSE[*value].0),
            Rule::Integer => "base \"!builtin.integer\"".into(),
            Rule::Pair(variables) => format!("parametric @d::@pair<{}>", names(variables)),
            Rule::AnyOf(variables) => format!("any_of({})", names(variables)),
            Rule::AllOf(variables) => format!("all_of({})", names(variables)),
        };
        body += &format!("%c{variable} = irdl.{text}\n");
    }
    let each = |text: &dyn Fn(usize, usize, &str) -> String| {
        join(
            operands
                .iter()
                .enumerate()
                .map(|(index, &(variable, value))| text(index, variable, UNIVERSE[value].0)),
        )
    };
    let description = format!(
        "irdl.dialect @d {{
           irdl.type @pair {{ %a = irdl.any %b = irdl.any irdl.parameters(a: %a, b: %b) }}
           irdl.operation @op {{ {body} irdl.operands({}) }}
         }}",
        each(&|index, variable, _| format!("x{index}: %c{variable}"))
    );
    let user = format!(
        "func.func @f({}) {{ \"d.op\"({}) : ({}) -> () return }}",
        each(&|index, _, ty| format!("%x{index}: {ty}")),
        each(&|index, _, _| format!("%x{index}")),
        each(&|_, _, ty| ty.into())
    );
    let context = terrace_irdl::load(crate::context(), &[Source::from_text("d.mlir", description)])
        .expect("a valid description");
    let ir = terrace_api::parse(&context, &Source::from_text("user.mlir", user), &ParseOptions::default())
        .expect("valid syntax");
    ir.root().verify(&ir)
}

pub fn verdicts_match_a_search_over_all_assignments() {
    let rules: Vec<_> = (0..VARIABLES).map(rule).collect();
    let operands = prop::collection::vec((0..VARIABLES, 0..UNIVERSE.len()), 1..4);
    let config =
        Config { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let accepted = std::cell::Cell::new(0);
    let outcome = TestRunner::new(config).run(&(rules, operands), |(rules, operands)| {
        let verdict = verify(&rules, &operands);
        accepted.set(accepted.get() + u32::from(verdict.is_ok()));
        prop_assert_eq!(verdict.is_ok(), is_satisfiable(&rules, &operands), "{:?}", verdict);
        Ok(())
    });
    outcome.unwrap();
    assert!(
        (100..500).contains(&accepted.get()),
        "both verdicts should be common, but {accepted:?} were accepted"
    );
}

pub fn an_endless_search_is_cut_off() {
    // Each of 40 operands can be met in two ways, and the last in none.
    let mut rules = vec![Rule::Is(1)];
    let mut operands = Vec::new();
    for _ in 0..40 {
        let first = rules.len();
        rules.extend([Rule::Any, Rule::Any, Rule::AnyOf(vec![first, first + 1])]);
        operands.push((first + 2, 0));
    }
    operands.push((0, 0));
    let error = verify(&rules, &operands).unwrap_err();
    assert!(error.message().contains("limit of 1000000 steps"), "{error}");
}
