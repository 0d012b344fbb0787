use std::sync::Arc;

use terrace_support::limits::MAX_SOURCE_BYTES;

use crate::*;

fn open(bytes: &[u8]) -> (Result<Arc<Source>>, tempfile::NamedTempFile) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    (Source::open(file.path()), file)
}

#[test]
fn byte_order_marks_are_honoured_in_small_and_mapped_files() {
    for text in ["é\r\n".to_owned(), "é\n".repeat(100_000)] {
        let marked = format!("\u{FEFF}{text}");
        let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [text.as_bytes(), marked.as_bytes(), &little, &big] {
            let (source, _file) = open(bytes);
            let source = source.unwrap();
            source.release(1..usize::MAX);
            assert!(source.bytes() == text.as_bytes());
        }
    }
}

#[test]
fn only_utf16_is_validated() {
    assert_eq!(Source::from_reader("f", &b"\xEF\xBB\xBF\"\xFF\""[..]).unwrap().bytes(), b"\"\xFF\"");
    assert!(Source::from_reader("f", &b"\xFF\xFEa\0b"[..]).unwrap_err().message().contains("UTF-16LE"));
}

#[test]
fn unreadable_and_huge_files_are_refused() {
    let (_, file) = open(b"");
    assert!(Source::open(&file.path().join("missing")).unwrap_err().message().starts_with("cannot read"));
    file.as_file().set_len(MAX_SOURCE_BYTES as u64 + 1).unwrap();
    assert!(Source::open(file.path()).unwrap_err().message().contains("larger than the limit"));
}

#[test]
fn offsets_and_positions_convert() {
    let source = Source::from_text("f", "ab\r\n\nc");
    for (offset, line, column) in [(0, 1, 1), (2, 1, 3), (4, 2, 1), (5, 3, 1), (6, 3, 2)] {
        assert_eq!(source.line_column(offset), (line, column));
        assert_eq!(source.offset_of(line, column), Some(offset));
    }
    assert_eq!(source.line_column(99), (3, 2));
    for (line, column) in [(0, 1), (1, 0), (1, 4), (4, 1)] {
        assert_eq!(source.offset_of(line, column), None);
    }
}

fn pieces(text: &str, marker: &str) -> (Vec<String>, usize) {
    let Pieces { ranges, warnings } = split(&Source::from_text("f", text), marker);
    (ranges.into_iter().map(|range| text[range].to_owned()).collect(), warnings.len())
}

#[test]
fn splits_at_markers() {
    assert_eq!(pieces("a\n// -----\r\nb // ----- c", DEFAULT_SPLIT_MARKER).0, ["a\n", "\r\nb ", " c"]);
    assert_eq!(pieces("// -----\n// -----\n", DEFAULT_SPLIT_MARKER).0, ["", "\n", "\n"]);
    assert_eq!(pieces("a;;b", ";").0, ["a", "", "b"]);
    assert_eq!(pieces("a", "").0, ["a"]);
}

#[test]
fn near_misses_warn_and_do_not_split() {
    let text = "// ----\n// ------\n// --\n// -----";
    assert_eq!(pieces(text, DEFAULT_SPLIT_MARKER), (vec![text.to_owned()], 2));
}
