use crate::*;

fn error_on(line: u32, message: &str) -> Diagnostic {
    Diagnostic::error(message).at(Place::File { name: "f".into(), line, column: 1 })
}

fn failures(text: &str, diagnostics: &[Diagnostic]) -> Vec<String> {
    let failures =
        verify_diagnostics(&Source::from_text("f", text), 0..text.len(), diagnostics, Unexpected::Fail);
    failures.iter().map(|failure| failure.message().to_owned()).collect()
}

#[test]
fn comments_name_their_line() {
    for text in [
        "\nop // expected-error {{ba}} \r\n",
        "// expected-error@+1{{bad}}\nop",
        "\nop\n\n// expected-error @-2 {{}}",
        "// expected-error@below {{bad}}\nop",
        "\nop\n// expected-error@above {{bad}}",
        "\nop // expected-errors, or expected-error {{bad}}",
    ] {
        assert_eq!(failures(text, &[error_on(2, "a bad op")]), [""; 0], "{text}");
        assert_eq!(failures(text, &[error_on(9, "a bad op")]).len(), 2, "{text}");
    }
}

#[test]
fn above_and_below_skip_other_comments() {
    let text = "// expected-error@below {{a}}\n// expected-warning@below {{b}}\nop\n\
                // expected-remark@above {{c}}\n// expected-note@above {{d}}";
    let diagnostics = [
        error_on(3, "a").with_note(Place::Offset(text.find("op").unwrap() as u32), "d"),
        error_on(3, "b").with_severity(Severity::Warning),
        error_on(3, "c").with_severity(Severity::Remark),
    ];
    assert_eq!(failures(text, &diagnostics), [""; 0]);
}

#[test]
fn differences_are_reported_both_ways() {
    let expected = ["no comment expects this error: bad", "no warning on line 1 matches \"bad\""];
    assert_eq!(failures("op // expected-warning {{bad}}", &[error_on(1, "bad")]), expected);
    assert_eq!(failures("op // expected-error {{bad}} not last", &[error_on(1, "bad")]), expected[..1]);
}

#[test]
fn unknown_places_and_other_files_are_told_apart() {
    let text = "// expected-error@unknown {{bad}}";
    assert_eq!(failures(text, &[error!("bad"), error!("bad")]), [""; 0]);
    let elsewhere = error!("bad").at(Place::File { name: "g".into(), line: 1, column: 1 });
    assert_eq!(failures(text, &[elsewhere]).len(), 2);
}

#[test]
fn only_braced_parts_are_regular_expressions() {
    let text = "// expected-error-re {{(a.) {{[0-9]+|none}} b{{.*}}}}";
    assert_eq!(failures(text, &[error_on(1, "x (a.) 12 bc")]), [""; 0]);
    assert_eq!(failures(text, &[error_on(1, "x (ax) none bc")]).len(), 2);
    assert_eq!(failures("// expected-error-re {{a{{b}}", &[]), ["a '{{' here has no '}}'"]);
    assert!(failures("// expected-error-re {{a{{(}}}}", &[])[0].contains("malformed"));
}

#[test]
fn a_piece_sees_only_its_own_comments() {
    let source = Source::from_text("f", "// expected-error {{a}}\n// -----\nop // expected-error {{b}}\n");
    let ranges = split(&source, DEFAULT_SPLIT_MARKER).ranges;
    let diagnostics = [error_on(3, "b"), error_on(3, "extra")];
    let count =
        |piece: usize, mode| verify_diagnostics(&source, ranges[piece].clone(), &diagnostics, mode).len();
    assert_eq!(count(0, Unexpected::Ignore), 1);
    assert_eq!(count(1, Unexpected::Ignore), 0);
    assert_eq!(count(1, Unexpected::Fail), 1);
}
