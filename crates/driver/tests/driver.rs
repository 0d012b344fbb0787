//! The tool in process, with no dialects and with passes made for these tests.

use terrace_driver::{Captured, Opt};
use terrace_ir::{Attr, Context, Dialect, Ir, Op};
use terrace_rewrite::{Pass, PassContext, PassOption, PassRegistry};
use terrace_source::{Result, Severity, bail, ensure};

const NOP: &str = r#""toy.nop"() : () -> ()"#;

#[derive(Default)]
struct Append {
    text: String,
}

impl Pass for Append {
    const NAME: &str = "append";
    const DOC: &str = "Appends to the root's trail";

    fn options(&mut self) -> Vec<PassOption<'_>> {
        vec![PassOption::new("text", "What to append", &mut self.text)]
    }

    fn run(&self, ir: &mut Ir, op: Op, _: &mut PassContext) -> Result {
        let old = op.attr(ir, "trail").and_then(Attr::as_name).map(|name| name.to_string());
        ir.builder().set_attr(op, "trail", Attr::string(old.unwrap_or_default() + &self.text));
        Ok(())
    }
}

#[derive(Default)]
struct Warn;

impl Pass for Warn {
    const NAME: &str = "warn";
    const DOC: &str = "Warns about the root";

    fn run(&self, ir: &mut Ir, op: Op, _: &mut PassContext) -> Result {
        let warning = op.error(ir, "looks odd").with_severity(Severity::Warning);
        ir.report(warning.with_note(op.place(ir), "or so"));
        Ok(())
    }
}

#[derive(Default)]
struct GiveUp;

impl Pass for GiveUp {
    const NAME: &str = "give-up";
    const DOC: &str = "Fails";

    fn run(&self, _: &mut Ir, _: Op, _: &mut PassContext) -> Result {
        bail!("too hard")
    }
}

fn opt() -> Opt {
    let mut passes = PassRegistry::new();
    passes.register::<Append>();
    passes.register::<Warn>();
    passes.register::<GiveUp>();
    Opt::new(Context::new().with_unregistered(true), passes).named("toy-opt", "1.2")
}

fn run(arguments: &[&str], input: &str) -> Captured {
    opt().capture(["--no-implicit-module"].iter().chain(arguments), input)
}

#[track_caller]
fn output(arguments: &[&str], input: &str) -> String {
    let run = run(arguments, input);
    assert!(run.succeeded, "{}", run.messages);
    String::from_utf8(run.output).unwrap()
}

#[track_caller]
fn assert_fails(arguments: &[&str], input: &str, message: &str) {
    let run = run(arguments, input);
    assert!(!run.succeeded && run.output.is_empty(), "{run:?}");
    assert!(run.messages.contains(message), "{}", run.messages);
}

#[test]
fn flags_have_several_spellings() {
    let input = r#""toy.data"() {value = dense<[1, 2]> : tensor<2xi8>} : () -> ()"#;
    let spellings: [&[&str]; 3] = [
        &["--mlir-print-elementsattrs-with-hex-if-larger=1"],
        &["-mlir-print-elementsattrs-with-hex-if-larger", "1", "-"],
        &[
            "--mlir-print-elementsattrs-with-hex-if-larger",
            "-1",
            "-mlir-print-elementsattrs-with-hex-if-larger=1",
        ],
    ];
    for arguments in spellings {
        assert!(output(arguments, input).contains(r#"dense<"0x0102">"#), "{arguments:?}");
    }
    assert!(output(&["-mlir-print-debuginfo=TRUE"], NOP).contains("loc("));
    assert!(!output(&["--mlir-print-debuginfo", "--mlir-print-debuginfo=0"], NOP).contains("loc("));
}

#[test]
fn mistakes_on_the_command_line_are_named() {
    assert_fails(&["--apend"], NOP, "there is no flag '--apend'; did you mean '--append'?");
    assert_fails(&["-split-imput-file"], NOP, "did you mean '--split-input-file'?");
    assert_fails(&["-o"], NOP, "'-o': a value must follow");
    assert_fails(&["--verify-each=maybe"], NOP, "expected 'true' or 'false', found 'maybe'");
    assert_fails(&["--mlir-elide-elementsattrs-if-larger=-3"], NOP, "expected a count, found '-3'");
    assert_fails(&["a.mlir", "b.mlir"], NOP, "only one input");
    assert_fails(&["--", "--append"], NOP, "cannot read '--append'");
    assert_fails(&["--append", "-p", "any(warn)"], NOP, "cannot be combined");
    assert_fails(&["--mlir-print-ir-after=wran"], NOP, "did you mean 'warn'?");
    assert_fails(&["--append=txet=a", "--verify-diagnostics"], NOP, "did you mean 'text'?");
}

#[test]
fn passes_run_in_order_with_their_options() {
    assert!(output(&["--append=text=a", "-append=text=b", "--append=text=a"], NOP).contains(r#""aba""#));
    assert!(output(&["-p", "any(append{text=x},append{text=y})"], NOP).contains(r#""xy""#));
    assert_fails(&["--give-up"], NOP, "<stdin>:1:1: error: pass 'give-up' failed on toy.nop: too hard");
}

#[test]
fn dumps_and_reports_go_to_the_messages() {
    let messages = |flags: &[&str]| run(&[&["--append=text=a", "--append"], flags].concat(), NOP).messages;
    assert_eq!(messages(&[]), "");
    assert_eq!(messages(&["--mlir-print-ir-after-all"]).matches("IR Dump After append").count(), 2);
    assert_eq!(messages(&["--mlir-print-ir-after-change"]).matches("IR Dump After append").count(), 1);
    assert!(messages(&["--dump-pass-pipeline"]).starts_with("toy.nop(\n  append{text=a},"));
    let report = messages(&["--mlir-timing"]);
    let phases: Vec<_> = report.lines().skip(1).filter_map(|line| line.rsplit("  ").next()).collect();
    assert_eq!(phases, ["Parser", "Verifier", "append", "append", "verifier", "Output", "Rest", "Total"]);
    assert_eq!(messages(&["--mlir-timing", "--mlir-timing-display=list"]).matches("append").count(), 1);
    assert!(messages(&["--mlir-timing", "--mlir-output-format=json"]).ends_with("\"name\": \"Total\"}\n]\n"));
}

#[test]
fn warnings_can_be_hidden_and_do_not_fail() {
    let full = run(&["--warn"], NOP);
    assert!(full.succeeded && full.messages.contains("warning:") && full.messages.contains("note: or so"));
    assert!(!run(&["--warn", "--mlir-disable-diagnostic-notes"], NOP).messages.contains("note"));
    assert_eq!(run(&["--warn", "--mlir-diagnostic-verbosity-level=errors"], NOP).messages, "");
    assert!(run(&["--warn", "--color"], NOP).messages.contains('\x1b'));
}

#[test]
fn pieces_keep_their_order_and_fail_alone() {
    let pieces: Vec<_> = (0..200).map(|index| format!("\"toy.op{index}\"() : () -> ()\n\n")).collect();
    let input = pieces.join("// -----\n");
    assert_eq!(output(&["--split-input-file"], &input), input);

    let run = run(
        &["--split-input-file=// cut", "--output-split-marker=+"],
        &format!("{NOP}\n// cut\n?\n// cut\n{NOP}"),
    );
    assert!(!run.succeeded && run.messages.starts_with("<stdin>:"), "{}", run.messages);
    assert_eq!(run.output, format!("{NOP}\n\n+\n+\n{NOP}\n\n").as_bytes());
}

#[test]
fn expected_diagnostics_decide_the_status() {
    let expected = format!("// expected-error @below {{{{too hard}}}}\n{NOP}");
    assert_eq!(output(&["--give-up", "--verify-diagnostics"], &expected), "");
    assert!(!run(&["--verify-diagnostics"], &expected).succeeded);
    assert!(!run(&["--warn", "--verify-diagnostics"], NOP).succeeded);
    assert_eq!(output(&["--warn", "--verify-diagnostics=only-expected"], NOP), format!("{NOP}\n\n"));
}

#[test]
fn the_loader_gets_every_irdl_file() {
    static LOADED: Dialect = Dialect::new("loaded", "Stands for what the files define.");
    let opt = opt().with_irdl_loader(|context, files| {
        let names: Vec<_> = files.iter().map(|file| file.name()).collect();
        ensure!(names == ["Cargo.toml", "src/lib.rs"], "got {names:?}");
        Ok(context.with_dialect(&LOADED))
    });
    let run = opt.capture(["--irdl-file=Cargo.toml", "--irdl-file", "src/lib.rs", "--show-dialects"], "");
    assert_eq!(run.output, b"Available Dialects: loaded\n", "{}", run.messages);
    assert_fails(&["--irdl-file=Cargo.toml"], NOP, "was built without IRDL");
}

#[test]
fn dumps_go_to_numbered_files() {
    let folder = tempfile::tempdir().unwrap();
    let flag = format!("--mlir-print-ir-tree-dir={}", folder.path().display());
    let arguments = [&flag, "--append=text=a", "--append=text=b", "--mlir-print-ir-after-all"];
    assert_eq!(run(&arguments, r#""toy.a/b"() : () -> ()"#).messages, "");
    for (file, trail) in [("0_append.mlir", r#"trail = "a""#), ("1_append.mlir", r#"trail = "ab""#)] {
        let dump = std::fs::read_to_string(folder.path().join("toy_a_b_no-symbol-name").join(file)).unwrap();
        assert!(dump.contains(trail), "{dump}");
    }
}

#[test]
fn a_reproducer_repeats_its_run() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("reproducer.mlir");
    let [always, on_failure] = ["generate-reproducer", "pass-pipeline-crash-reproducer"]
        .map(|flag| format!("--mlir-{flag}={}", path.display()));
    let again = ["--run-reproducer", path.to_str().unwrap()];

    let first = output(&["--append=text=a", &on_failure], NOP);
    assert!(!path.exists());
    assert_eq!(output(&["--append=text=a", &always], NOP), first);
    assert_eq!(output(&again, ""), first);

    assert_fails(&["--append=text=a", "--give-up", &on_failure], NOP, "too hard");
    assert!(!std::fs::read_to_string(&path).unwrap().contains("trail"));
    assert_fails(&again, "", "too hard");

    assert_fails(&["--run-reproducer"], NOP, "the input is no reproducer");
    assert_fails(&["--run-reproducer", "--warn"], NOP, "takes its passes from the input");
}

#[test]
fn the_tool_describes_itself() {
    assert_eq!(output(&["--version"], ""), "toy-opt 1.2\n");
    assert!(output(&["--help"], "").contains("Appends to the root's trail"));
    assert!(output(&["--list-passes"], "").contains("What to append"));
    let page = output(&["--append", "--help"], "");
    assert!(page.starts_with("--append\n") && page.contains("What to append"));
    assert_eq!(output(&["--help=append"], ""), page);
}

#[test]
fn the_manual_has_every_flag() {
    let manual = include_str!("../../../docs/opt.md");
    let help = output(&["--help"], "");
    let flags = help.split("Passes:").next().unwrap().lines().filter(|line| line.starts_with("  -"));
    for flag in flags.filter_map(|line| line.trim().split([' ', '=', '[']).next()) {
        assert!(manual.contains(&format!("`{flag}")), "docs/opt.md lacks {flag}");
    }
}
