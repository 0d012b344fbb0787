use crate::*;

fn rendered(text: &[u8], place: Place) -> Vec<String> {
    let error = error!("bad").at(place).in_source(&Source::from_text("f", text));
    error.to_string().lines().map(str::to_owned).collect()
}

fn file(name: &str, line: u32, column: u32) -> Place {
    Place::File { name: name.into(), line, column }
}

#[test]
fn marks_spans_and_lists_notes() {
    let source = Source::from_text("f", "a %bc d\r\ne\r\n");
    let error = error!("is {}", "bad")
        .prefixed("this ")
        .or_at(|| Place::Offset(2))
        .or_at(|| Place::Offset(0))
        .with_note(Place::span(&source, 2..11), "to the end")
        .with_note(Place::Unknown, "nowhere");
    let expected = "\
f:1:3: error: this is bad
1 | a %bc d
  |   ^~~
f:1:3: note: to the end
1 | a %bc d
  |   ^~~~~
note: nowhere
";
    assert_eq!(Renderer::PLAIN.render(&error.in_source(&source)), expected);
}

#[test]
fn a_file_position_shows_its_line_only_in_that_file() {
    assert_eq!(rendered(b"a\nb c", file("f", 2, 3)), ["f:2:3: error: bad", "2 | b c", "  |   ^"]);
    assert_eq!(rendered(b"a\nb c", file("g", 2, 3)), ["g:2:3: error: bad"]);
    assert_eq!(rendered(b"a\nb c", file("f", 0, 0)), ["f:0:0: error: bad"]);
}

#[test]
fn the_mark_lines_up_after_tabs_escapes_and_wide_characters() {
    let lines = rendered(b"\t\x1B\xFF\xE6\xBC\xA2 x", Place::Offset(7));
    assert_eq!(lines[1..], [r"1 |     \1B\FF漢 x", "  |              ^"]);
    assert_eq!(error!("a\x1B[2J\nb").to_string(), "error: a\\1B[2J\nb");
}

#[test]
fn long_lines_are_cut_between_characters() {
    let side = "é".repeat(5000);
    let lines = rendered(format!("{side} here {side}").as_bytes(), Place::Offset(10_001));
    assert!(lines[1].starts_with("1 | ...é") && lines[1].ends_with("é...") && lines[1].len() < 200);
    assert_eq!(lines[1].chars().position(|c| c == 'h'), lines[2].find("^~~~"));
}

#[test]
fn colour_is_optional() {
    assert_eq!(Renderer::COLOURED.render(&error!("bad")), "\x1b[1;31merror: \x1b[0m\x1b[1mbad\x1b[0m\n");
}

#[test]
fn results_are_one_pointer_wide() {
    assert_eq!(size_of::<Result>(), size_of::<usize>());
}

#[test]
fn suggests_only_near_words() {
    let names = ["arith.addi", "arith.addf", "slt", "x"];
    assert_eq!(did_you_mean("arith.adid", names), "; did you mean 'arith.addi'?");
    assert_eq!(did_you_mean("arith.add", names), "; did you mean 'arith.addf'?");
    assert_eq!(did_you_mean("SLT", names), "; did you mean 'slt'?");
    assert_eq!(did_you_mean("func.call", names), "");
    assert_eq!(did_you_mean("y", names), "");
}
