use terrace_ir::{Attr, Ir, Op, Traits};
use terrace_rewrite::{
    Anchor, IrDumps, Pass, PassContext, PassFilter, PassManager, PassOption, PassRegistry, Pipeline,
    Statistic,
};
use terrace_source::{Result, ensure};

use crate::{parse, text_of};

const TWO_FUNCTIONS: &str = "func.func @f() { return }\nfunc.func @g() { call @f() : () -> ()\nreturn }";
const RUNS: Statistic = Statistic::new("runs", "ops visited");

#[derive(Clone, Copy, Default)]
enum Deed {
    #[default]
    Look,
    Tag,
    Fail,
    Truncate,
    Rename,
}

terrace_rewrite::choices!(Deed { Look = "look", Tag = "tag", Fail = "fail", Truncate = "truncate", Rename = "rename" });

/// Logs its op and whether an analysis was cached, and then does a deed.
#[derive(Default)]
struct Act {
    deed: Deed,
    preserve: bool,
    words: Vec<String>,
}

impl Pass for Act {
    const NAME: &str = "act";
    const DOC: &str = "Does a deed";
    const ANCHOR: Anchor = Anchor::Op("func.func");
    const STATISTICS: &[Statistic] = &[RUNS];

    fn options(&mut self) -> Vec<PassOption<'_>> {
        vec![
            PassOption::new("deed", "What to do", &mut self.deed),
            PassOption::new("preserve", "Keep the analysis", &mut self.preserve),
            PassOption::new("words", "Nothing", &mut self.words),
        ]
    }

    fn run(&self, ir: &mut Ir, op: Op, context: &mut PassContext) -> Result {
        let mut state = "";
        let name = context.analysis(|| {
            state = "*";
            op.symbol_name(ir).unwrap()
        });
        context.log(&format!("{}{state} ", name.as_str()));
        context.count(RUNS, 1);
        if self.preserve {
            context.preserve::<terrace_ir::Name>();
        }
        let last = op.children(ir).last().unwrap();
        match self.deed {
            Deed::Look => {}
            Deed::Tag => ir.builder().set_attr(op, "tag", Attr::UNIT),
            Deed::Fail => ensure!(*name != "g", "no luck"),
            Deed::Truncate => ir.builder().erase_op(last),
            Deed::Rename => {
                ir.builder().set_attr(op, "sym_name", Attr::string(format!("{}2", name.as_str())))
            }
        }
        Ok(())
    }
}

/// Logs the name of each symbol that it runs on.
#[derive(Default)]
struct OnSymbols;

impl Pass for OnSymbols {
    const NAME: &str = "on-symbols";
    const DOC: &str = "Lists symbols";
    const ANCHOR: Anchor = Anchor::Where(|def| def.has(Traits::Symbol) && !def.has(Traits::SymbolTable));

    fn run(&self, ir: &mut Ir, op: Op, context: &mut PassContext) -> Result {
        context.log(&op.symbol_name(ir).unwrap().as_str());
        Ok(())
    }
}

fn pipeline(text: &str) -> Result<Pipeline> {
    let mut registry = PassRegistry::new();
    registry.register::<Act>();
    registry.register::<OnSymbols>();
    Pipeline::parse(text, &registry)
}

fn manager(passes: &str) -> PassManager {
    PassManager::new(pipeline(&format!("builtin.module({passes})")).unwrap())
}

/// The log, and then the errors.
fn run(manager: &PassManager, text: &str) -> String {
    let mut log = Vec::new();
    let errors = manager.run(&mut parse(text), &mut log).err().unwrap_or_default();
    errors.iter().fold(String::from_utf8(log).unwrap(), |all, error| all + "\n" + error.message())
}

#[test]
fn a_pipeline_reads_back_from_its_text() {
    let text = pipeline(" builtin.module( act{preserve words='a b',{c},d} , act , any( on-symbols ) ) ")
        .unwrap()
        .to_string();
    assert_eq!(
        text,
        "builtin.module(func.func(act{deed=look preserve=true words={{a b},c,d}},act{deed=look preserve=false}),any(on-symbols))"
    );
    assert_eq!(pipeline(&text).unwrap().to_string(), text);
    assert_eq!(
        format!("{:#}", pipeline("any(any(on-symbols))").unwrap()),
        "any(\n  any(\n    on-symbols\n  )\n)"
    );
}

#[test]
fn mistakes_in_a_pipeline_are_explained() {
    for (text, message) in [
        ("act", "a pipeline starts with the op that it runs on, as in 'builtin.module(act)'"),
        ("any(acts)", "there is no pass 'acts'; did you mean 'act'?"),
        ("any(act{deeds=tag})", "pass 'act': there is no option 'deeds'; did you mean 'deed'?"),
        ("any(act{preserve=2})", "pass 'act': option 'preserve' takes true|false, not '2'"),
        ("any(act act)", "the passes in 'act act' need commas between them"),
        ("any(act{)", "nothing opens the ')' in 'any(act{)'"),
        ("any(act", "'any(act' lacks a closing )"),
    ] {
        assert_eq!(pipeline(text).err().unwrap().message(), message);
    }
}

#[test]
fn passes_reach_the_ops_that_they_accept() {
    let text = format!("{TWO_FUNCTIONS}\nmodule {{ func.func @h() {{ return }} }}");
    assert_eq!(run(&manager("on-symbols"), &text), "fg");
    assert_eq!(run(&manager("any(on-symbols), builtin.module(act)"), &text), "fgh* ");
    let wrong_root = PassManager::new(pipeline("func.func(act)").unwrap());
    assert_eq!(run(&wrong_root, &text), "\nbuiltin.module: a pipeline for 'func.func' cannot run on this op");
}

#[test]
fn an_analysis_lasts_until_a_change_outdates_it() {
    let manager = manager("act, act{deed=tag preserve}, act{deed=tag}, act");
    assert_eq!(run(&manager, TWO_FUNCTIONS), "f* f f f* g* g g g* ");
    assert_eq!(manager.statistics_report().matches(" 2 runs - ops visited").count(), 4);
    assert!(manager.statistics_list().ends_with(" 8 runs - ops visited\n"), "{}", manager.statistics_list());
    let rows: Vec<_> = manager.timings().into_iter().map(|row| (row.depth, row.name)).collect();
    assert_eq!(rows[..2], [(0, "'func.func' pipeline".into()), (1, "act".into())]);
}

#[test]
fn a_failure_names_the_pass_and_the_function() {
    assert_eq!(
        run(&manager("act{deed=fail}, act"), TWO_FUNCTIONS),
        "f* f g* \npass 'act' failed on func.func @g: no luck"
    );
    let mut truncating = manager("act{deed=truncate}");
    assert!(run(&truncating, TWO_FUNCTIONS).contains("pass 'act' left invalid IR in func.func @g: "));
    truncating.verify_each = false;
    assert_eq!(run(&truncating, TWO_FUNCTIONS), "f* g* ");
    assert!(run(&manager("act{deed=rename}"), TWO_FUNCTIONS).contains("nested passes left invalid IR"));
}

#[test]
fn dumps_follow_changes_and_failures() {
    let titles = |passes: &str, configure: fn(&mut IrDumps)| {
        let mut manager = manager(passes);
        configure(manager.dumps.insert(IrDumps::new(text_of)));
        let log = run(&manager, TWO_FUNCTIONS);
        log.lines()
            .filter_map(|line| Some(line.split_once("IR Dump ")?.1.split_once(" //")?.0.to_owned()))
            .collect::<Vec<_>>()
    };
    let after_change = |dumps: &mut IrDumps| (dumps.after, dumps.after_change_only) = (PassFilter::All, true);
    assert_eq!(titles("act, act{deed=tag}, act{deed=tag}", after_change), ["After act", "After act"]);
    assert_eq!(titles("act{deed=fail}", |dumps| dumps.after_failure_only = true), ["After act Failed"]);
    let in_module = |dumps: &mut IrDumps| {
        (dumps.before, dumps.whole_module) = (PassFilter::Named(vec!["act".into()]), true)
    };
    assert_eq!(
        titles("act, on-symbols", in_module),
        ["Before act (func.func @f)", "Before act (func.func @g)"]
    );
}

#[test]
fn the_log_is_in_source_order_with_many_functions() {
    let text: String = (0..3000).map(|n| format!("func.func @f{n}() {{ return }}\n")).collect();
    let expected: String = (0..3000).map(|n| format!("f{n}* f{n} ")).collect();
    assert_eq!(run(&manager("act, act"), &text), expected);
}
