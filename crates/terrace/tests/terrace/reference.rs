//! The pages that are made from the declarations.

use std::path::Path;

use terrace::reference;

const INTRODUCTION: &str = "# Reference

These pages are made from the declarations, by `TERRACE_BLESS=1 cargo test -p terrace reference`. `terrace explain NAME`
prints one entry.

In an op's syntax, quoted text is literal, `[..]` may be left out, `{...}` is a dictionary of further attributes, and
`<..>` is hand-written syntax for the parts that it names. An op without a syntax line has a hand-written one, or only
the generic form.

- [Passes](passes.md)
";

#[test]
fn the_reference_is_current() {
    let dialects = terrace::context().dialects();
    let links = dialects.iter().map(|dialect| format!("- [{0}]({0}.md): {1}\n", dialect.name, dialect.doc));
    let index = ("README", INTRODUCTION.to_owned() + &links.collect::<String>());
    let pages = dialects.iter().map(|dialect| (dialect.name, reference::dialect(dialect)));
    for (name, page) in pages.chain([index, ("passes", reference::passes(&terrace::pass_registry()))]) {
        let path = Path::new("../../docs/reference").join(name).with_extension("md");
        if std::env::var_os("TERRACE_BLESS").is_some_and(|value| value == "1") {
            std::fs::write(&path, &page).unwrap();
        }
        assert!(
            std::fs::read_to_string(&path).is_ok_and(|old| old == page),
            "{} is outdated",
            path.display()
        );
    }
}

#[test]
fn any_name_is_explained_or_corrected() {
    let (context, passes) = (terrace::context(), terrace::pass_registry());
    let explain =
        |topic| reference::explain(&context, &passes, topic).unwrap_or_else(|error| error.message().into());
    for (topic, part) in [
        ("arith.addi", "arith.addi %lhs ',' %rhs"),
        ("--canonicalize", "`top-down="),
        ("cf", "- `cf.br`: "),
        ("!llvm.ptr", "## `!llvm.ptr`"),
        ("arith.adi", "did you mean 'arith.addi'?"),
        ("canonicalise", "did you mean 'canonicalize'?"),
        ("gpu", "MLIR has this dialect, but this tool does not"),
    ] {
        assert!(explain(topic).contains(part), "{}", explain(topic));
    }
}

#[test]
fn what_only_mlir_has_is_not_taken_for_a_typing_mistake() {
    for (flag, input, kind) in [
        ("--convert-gpu-to-nvvm", "", "pass"),
        ("--pass-pipeline=builtin.module(tosa-to-linalg)", "", "pass"),
        ("--load-pass-plugin=a.so", "", "flag"),
        ("--canonicalize", "gpu.barrier", "dialect"),
        ("--canonicalize", "func.func private @f(!async.token)", "dialect"),
    ] {
        let messages = terrace::opt().capture([flag], input).messages;
        assert!(messages.contains(&format!("MLIR has this {kind}, but")), "{messages}");
    }
}
