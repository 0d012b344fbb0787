use proptest::prelude::*;
use terrace_support::limits::MAX_NESTING;

use crate::*;

/// The first line of the error that `read` gives on `text`, without the file name.
fn failure<T>(text: &str, read: impl for<'a> FnOnce(&mut Cursor<'a>) -> Result<T>) -> String {
    let error = read(&mut Cursor::over(text)).err().expect("reading should fail");
    error.in_source(&Source::from_text("", text)).to_string().lines().next().unwrap()[1..].to_owned()
}

#[test]
fn rests_on_the_next_token() {
    let mut cursor = Cursor::over(" // one\r\n\ta\0 // two\rb / // end");
    assert_eq!(cursor.offset(), 10);
    assert!(cursor.eat("a"));
    assert_eq!(cursor.previous_end(), 11);
    assert!(cursor.eat("b") && cursor.eat("/") && cursor.at_end());
    assert_eq!(cursor.peek(), 0);
}

#[test]
fn stays_in_its_range() {
    let mut cursor = Cursor::new(b"one twofold", 3..7);
    assert_eq!((cursor.offset(), cursor.eat_keyword()), (4, Some("two")));
    cursor.advance(usize::MAX);
    assert_eq!((cursor.offset(), cursor.rest()), (7, &b""[..]));
}

#[test]
fn matches_whole_tokens_only() {
    for (text, token) in [("->", "-"), ("{-#", "{"), ("#-}", "#"), ("top", "to"), ("to.x", "to"), ("x4", "x")]
    {
        assert!(!Cursor::over(text).at(token), "{token} in {text}");
    }
    for (text, token) in [("-1", "-"), ("{-1", "{"), ("{-#", "{-#"), ("to-", "to"), (">=", ">"), ("x", "x")] {
        assert!(Cursor::over(text).at(token), "{token} in {text}");
    }
}

#[test]
fn reads_names() {
    let mut cursor = Cursor::over(r#"%a-b.$ %12x ^bb0 @f.g @"a b" "k\41" _k"#);
    assert_eq!(cursor.sigil_name(b'%').unwrap(), b"a-b.$");
    assert_eq!(cursor.sigil_name(b'%').unwrap(), b"12");
    assert!(cursor.eat("x"));
    assert_eq!(cursor.sigil_name(b'^').unwrap(), b"bb0");
    assert_eq!(*cursor.symbol_name().unwrap(), *b"f.g");
    assert_eq!(*cursor.symbol_name().unwrap(), *b"a b");
    assert_eq!(*cursor.keyword_or_string().unwrap(), *b"kA");
    assert_eq!(*cursor.keyword_or_string().unwrap(), *b"_k");
    assert_eq!(failure("% a", |c| c.sigil_name(b'%').map(drop)), "1:1: error: a name must follow '%'");
    assert!(failure("@1", |c| c.symbol_name().map(drop)).contains("must follow '@'"));
}

#[test]
fn numbers_end_where_mlir_ends_them() {
    use NumberKind::*;
    for (text, kind, digits, rest) in [
        ("0x1Fg", Hex, "1F", "g"),
        ("0xi32", Decimal, "0", "xi32"),
        ("10x1", Decimal, "10", "x1"),
        ("1e5", Decimal, "1", "e5"),
        ("1.", Float, "1.", ""),
        ("- 1.5E-3,", Float, "1.5E-3", ","),
        ("1.5e+", Float, "1.5", "e+"),
    ] {
        let mut cursor = Cursor::over(text);
        let expected = Number { negative: text.starts_with('-'), kind, digits: digits.as_bytes(), offset: 0 };
        assert_eq!((cursor.number().unwrap(), cursor.rest()), (expected, rest.as_bytes()));
    }
}

#[test]
fn integers_must_fit() {
    assert_eq!(Cursor::over("-0x8000000000000000").integer::<i64>().unwrap(), i64::MIN);
    assert_eq!(failure("256", |c| c.integer::<u8>()), "1:1: error: this integer is outside the range of u8");
    assert!(failure(&"9".repeat(50), |c| c.integer::<i128>()).contains("outside the range"));
    assert_eq!(failure("1.0", |c| c.integer::<u8>()), "1:1: error: expected an integer, found '1.0'");
}

#[test]
fn strings_end_on_their_line() {
    assert_eq!(*Cursor::over(r#""\"\\\n\t\fFé""#).string().unwrap(), *b"\"\\\n\t\xFF\xC3\xA9");
    for length in [0, 31, 32, 33, 40_000] {
        let plain = "a".repeat(length);
        assert_eq!(Cursor::over(&format!("\"{plain}\" \x0C")).string().unwrap().len(), length);
        for ending in ["", "\n\"", "\x0B\"", "\x0C\"", "\\q\"", "\\4"] {
            let error = failure(&format!("\"{plain}{ending}"), |c| c.string().map(drop));
            assert!(error.starts_with(&format!("1:{}: error", length + 2)), "{error}");
        }
    }
}

#[test]
fn balanced_bodies_skip_arrows_and_strings() {
    let body = r#"<(a) -> [{b}], "\">", <c>>"#;
    assert_eq!(Cursor::over(&format!("{body}>")).balanced_body().unwrap(), body.as_bytes());
    assert!(failure("<(]>", |c| c.balanced_body().map(drop)).ends_with("a ')' is missing"));
    assert!(failure("<a->", |c| c.balanced_body().map(drop)).ends_with("a '>' is missing"));
}

#[test]
fn a_missing_token_is_blamed_on_the_line_that_lacks_it() {
    let list = |text| failure(text, |c| c.list("(", ")", |c| c.integer::<u8>()));
    assert_eq!(list("(1 %x"), "1:4: error: expected ',' or ')', found '%x'");
    assert_eq!(list("(1 // c\n\n%x"), "1:3: error: expected ',' or ')', found '%x'");
    assert_eq!(list("(1,\n"), "1:4: error: expected an integer, found the end of the input");
    assert_eq!(list("(1,\n\u{A0}2)"), "2:1: error: expected an integer, found the character U+00A0");
    assert_eq!(list("\n\nx"), "3:1: error: expected '(', found 'x'");
    assert_eq!(list(""), "1:1: error: expected '(', found the end of the input");
}

#[test]
fn nesting_is_bounded() {
    let mut cursor = Cursor::over("").with_depth(MAX_NESTING - 1);
    let error = cursor.nested(|c| c.nested(|_| Ok(()))).unwrap_err();
    assert!(error.message().contains(&MAX_NESTING.to_string()));
    assert!(cursor.nested(|_| Ok(())).is_ok());
}

#[test]
fn escapes_as_mlir_prints() {
    let mut out = Vec::new();
    write_escaped(&mut out, b"a \"\\\n\x7F\xFF~");
    assert_eq!(out, br"a \22\\\0A\7F\FF~");
    assert!(is_bare_identifier(b"_a.$1") && !is_bare_identifier(b"1a") && !is_bare_identifier(b""));
    assert!(is_suffix_identifier(b"-1_a") && !is_suffix_identifier(b"1a"));
}

proptest! {
    #![proptest_config(super::seeded())]

    #[test]
    fn escaped_strings_read_back(value: Vec<u8>) {
        let mut text = vec![b'"'];
        write_escaped(&mut text, &value);
        text.push(b'"');
        prop_assert_eq!(Cursor::over(&text).string().unwrap(), value);
    }

    #[test]
    fn integers_read_back(value: i64, shift in 0..64u32) {
        let value: i64 = value >> shift;
        let sign = if value < 0 { "-" } else { "" };
        for text in [value.to_string(), format!("{sign}0x{:x}", value.unsigned_abs())] {
            prop_assert_eq!(Cursor::over(&text).integer::<i64>().unwrap(), value);
        }
    }

    #[test]
    fn a_reader_moves_on_or_gives_a_placed_error(text in r#"[-"\\<>(%@/0x1.e \r\né]{0,12}"#) {
        let source = Source::from_text("f", text);
        let readers: [fn(&mut Cursor) -> Result; 6] = [
            |c| c.keyword_or_string().map(drop),
            |c| c.sigil_name(b'%').map(drop),
            |c| c.symbol_name().map(drop),
            |c| c.number().map(drop),
            |c| c.integer::<u8>().map(drop),
            |c| c.balanced_body().map(drop),
        ];
        for start in 0..=source.bytes().len() {
            for read in readers {
                let mut cursor = Cursor::new(source.bytes(), start..usize::MAX);
                let before = cursor.offset();
                match read(&mut cursor) {
                    Ok(()) => prop_assert!(cursor.offset() > before),
                    Err(error) => prop_assert!(error.in_source(&source).to_string().contains('^')),
                }
            }
        }
    }
}
