//! The language server, over its real protocol.

use std::io::BufReader;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

const URI: &str = "file:///work.mlir";

const SAMPLE: &str = r#"#id = affine_map<(i) -> (i)>
module @inner {
  func.func private @twice(i32) -> i32
}
func.func @twice(%x: i32, %n: index) -> i32 attributes {note = "é😀 %x", in = @inner::@twice, map = #id} {
  %sum, %carry = arith.addui_extended %x, %x : i32, i1 // %x
  scf.for %i = %n to %n step %n {
    %late = affine.apply #id(%i)
  }
  %late:2 = arith.mulsi_extended %sum, %x : i32 loc("elsewhere":9:9)
  cf.br ^exit(%late#1 : i32)
^exit(%result: i32):
  return %result : i32
}
"func.func"() <{sym_name = "main", function_type = (i32, index) -> ()}> ({
^exit(%x: i32, %n: index):
  "func.call"(%x, %n) <{callee = @"twice"}> {note = "😀", self = @main} : (i32, index) -> i32
  func.return
}) : () -> ()
"#;

struct Editor {
    server: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    text: String,
    version: i32,
}

impl Editor {
    fn open(flags: &[&str], text: &str) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_terrace"));
        let mut server =
            command.arg("lsp").args(flags).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
        let mut editor = Self { server, input, output, text: text.to_owned(), version: 1 };
        assert_eq!(
            editor.ask("initialize", json!({"capabilities": {}})).unwrap()["serverInfo"]["name"],
            "terrace"
        );
        editor.tell("initialized", json!({}));
        let item = json!({"uri": URI, "languageId": "mlir", "version": 1, "text": text});
        editor.tell("textDocument/didOpen", json!({"textDocument": item}));
        editor
    }

    fn tell(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.to_owned(), params)).write(&mut self.input).unwrap();
    }

    fn ask(&mut self, method: &str, params: Value) -> Result<Value, String> {
        Message::from(Request::new(1.into(), method.to_owned(), params)).write(&mut self.input).unwrap();
        loop {
            if let Message::Response(response) = Message::read(&mut self.output).unwrap().unwrap() {
                return response.response_result.map_err(|error| error.message);
            }
        }
    }

    /// The position of the `|` in `marked`, which is otherwise a part of the text.
    fn position(&self, marked: &str) -> Value {
        let offset = self.text.find(&marked.replace('|', "")).expect(marked) + marked.find('|').unwrap();
        let line = self.text[..offset].rsplit('\n').next().unwrap();
        json!({"line": self.text[..offset].matches('\n').count(), "character": line.encode_utf16().count()})
    }

    fn offset(&self, position: &Value) -> usize {
        let [line, column] = ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
        let start: usize = self.text.split_inclusive('\n').take(line).map(str::len).sum();
        let units: Vec<_> = self.text[start..].encode_utf16().take(column).collect();
        start + String::from_utf16(&units).unwrap().len()
    }

    fn span(&self, range: &Value) -> std::ops::Range<usize> {
        self.offset(&range["start"])..self.offset(&range["end"])
    }

    /// `line: text` for a range.
    fn excerpt(&self, range: &Value) -> String {
        format!("{}: {}", range["start"]["line"], &self.text[self.span(range)])
    }

    fn ask_at(&mut self, method: &str, marked: &str, mut params: Value) -> Result<Value, String> {
        (params["textDocument"], params["position"]) = (json!({"uri": URI}), self.position(marked));
        self.ask(&format!("textDocument/{method}"), params)
    }

    fn at(&mut self, method: &str, marked: &str) -> Value {
        self.ask_at(method, marked, json!({"context": {"includeDeclaration": true}})).unwrap()
    }

    fn replace(&mut self, old: &str, new: &str) {
        let range =
            json!({"start": self.position(&format!("|{old}")), "end": self.position(&format!("{old}|"))});
        (self.text, self.version) = (self.text.replacen(old, new, 1), self.version + 1);
        let (document, change) =
            (json!({"uri": URI, "version": self.version}), json!({"range": range, "text": new}));
        self.tell("textDocument/didChange", json!({"textDocument": document, "contentChanges": [change]}));
    }

    /// What is marked in the latest version.
    fn errors(&mut self) -> Vec<String> {
        loop {
            let Message::Notification(note) = Message::read(&mut self.output).unwrap().unwrap() else {
                continue;
            };
            if note.params["version"] == self.version {
                return list(&note.params["diagnostics"])
                    .map(|error| self.excerpt(&error["range"]))
                    .collect();
            }
        }
    }

    fn labels(&mut self, marked: &str) -> Vec<String> {
        list(&self.at("completion", marked)["items"])
            .map(|item| item["label"].as_str().unwrap().to_owned())
            .collect()
    }

    fn renamed(&mut self, marked: &str, name: &str) -> Result<String, String> {
        let answer = self.ask_at("rename", marked, json!({"newName": name}))?;
        let mut edits: Vec<_> =
            list(&answer["changes"][URI]).map(|edit| (self.span(&edit["range"]), edit)).collect();
        edits.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
        let mut text = self.text.clone();
        edits
            .into_iter()
            .for_each(|(span, edit)| text.replace_range(span, edit["newText"].as_str().unwrap()));
        Ok(text)
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.ask("shutdown", Value::Null).unwrap();
            self.tell("exit", Value::Null);
            assert!(self.server.wait().unwrap().success());
        }
    }
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().unwrap().iter()
}

#[test]
fn errors_follow_edits() {
    let mut editor = Editor::open(&[], SAMPLE);
    assert_eq!(editor.errors(), [""; 0]);
    editor.replace("map = #id}", "map = #oops}");
    assert_eq!(editor.errors(), ["4: #oops"]);
    editor.replace("#oops", "#id");
    editor.replace("%sum, %x : i32 loc", "%sum, %x : i32 // loc");
    editor.replace("-> i32\n  func.return", "-> i64\n  func.return");
    assert_eq!(editor.errors(), [r#"16: "func.call""#]);
}

#[test]
fn each_function_gets_its_error_however_large_the_file() {
    let function =
        |name: &str, op: &str| format!("func.func @{name}(%x: i32) {{\r\n  {op}\r\n  return\r\n}}\r\n");
    for filler in [0, 2000] {
        let text = [
            function("syntax", "%y = arith.addi %x, : i32"),
            function("undefined", "%y = arith.addi %x, %nothing : i32"),
            "func.func @header(%x i32) {\n  return\n}\n".to_owned(),
            function("invalid", r#"%y = arith.addf %x, %x : i32 loc("other":1:1)"#),
            (0..filler).map(|number| function(&format!("f{number}"), "")).collect(),
        ];
        let errors = Editor::open(&[], &format!("module {{\n{}}}", text.concat())).errors();
        assert_eq!(errors.len(), 4, "{errors:?}");
        assert_eq!(errors[..3], ["2: :", "6: %nothing", "9: i32"]);
        assert!(errors[3].starts_with("13: "), "{errors:?}");
    }
}

#[test]
fn pieces_are_checked_apart() {
    let piece = "#a = 1\nfunc.func private @f() attributes {a = #a}\n";
    let mut editor = Editor::open(&[], &format!("{piece}// -----\n{piece}oops"));
    assert_eq!(editor.errors(), ["5: oops"]);
    let found = editor.at("definition", "#|a}\noops");
    assert_eq!(editor.excerpt(&found["range"]), "3: #a");
}

#[test]
fn names_lead_to_their_definitions_and_uses() {
    let mut editor = Editor::open(&[], SAMPLE);
    for (marked, references) in [
        ("%sum, %|x :", &["4: %x", "5: %x", "5: %x", "9: %x"][..]),
        ("%late#|1", &["9: %late", "10: %late"]),
        ("|%late = ", &["7: %late"]),
        ("(%i|)", &["6: %i", "7: %i"]),
        ("br ^|exit", &["11: ^exit", "10: ^exit"]),
        ("map = #|id", &["0: #id", "4: #id", "7: #id"]),
        ("::@|twice", &["2: @twice", "4: @twice"]),
        ("@\"tw|ice\"", &["4: @twice", "16: @\"twice\""]),
        ("@ma|in", &["14: \"main\"", "16: @main"]),
    ] {
        let (definition, all) = (editor.at("definition", marked), editor.at("references", marked));
        assert_eq!(editor.excerpt(&definition["range"]), references[0]);
        assert_eq!(list(&all).map(|one| editor.excerpt(&one["range"])).collect::<Vec<_>>(), references);
    }
    assert_eq!(editor.at("definition", "😀 %|x"), Value::Null);
    assert_eq!(editor.at("definition", "// %|x"), Value::Null);
}

#[test]
fn hovering_shows_types_and_documentation() {
    let mut editor = Editor::open(&[], SAMPLE);
    for (marked, shown) in [
        ("%ca|rry", "%carry : i1"),
        ("%la|te#1", "%late#1 : i32"),
        ("apply #|id", "#id = affine_map<(i) -> (i)>"),
        ("arith.add|ui", "operand `lhs`"),
        ("  ret|urn %result", "## `func.return`"),
        ("\"func.c|all\"", "## `func.call`"),
    ] {
        let hover = editor.at("hover", marked);
        assert!(hover["contents"]["value"].as_str().unwrap().contains(shown), "{hover}");
    }
}

#[test]
fn completion_works_in_unfinished_text() {
    let mut editor = Editor::open(&[], SAMPLE);
    editor.replace("%late = affine.apply #id(%i)", "%late = arith.addi %");
    assert_eq!(editor.labels("addi %|"), ["%i", "%x", "%n", "%sum", "%carry"]);
    assert!(editor.labels("= arith.|addi %").contains(&"arith.muli".to_owned()));
    assert!(editor.labels("  |%sum, %carry").contains(&"return".to_owned()));
    assert!(editor.labels("%x : |i32, i1").contains(&"bf16".to_owned()));
    assert_eq!(editor.labels("self = @|"), ["@inner", "@twice", "@\"main\""]);
    assert_eq!(editor.labels("map = #|")[0], "#id");
    assert_eq!(editor.labels("// %|x"), [""; 0]);
}

#[test]
fn the_outline_nests() {
    let symbols = Editor::open(&[], SAMPLE)
        .ask("textDocument/documentSymbol", json!({"textDocument": {"uri": URI}}))
        .unwrap();
    assert_eq!(
        list(&symbols).map(|symbol| &symbol["name"]).collect::<Vec<_>>(),
        ["@inner", "@twice", "@main"]
    );
    assert_eq!(symbols[0]["children"][0]["name"], "@twice");
}

#[test]
fn renaming_keeps_the_file_valid() {
    let mut editor = Editor::open(&[], SAMPLE);
    assert_eq!(editor.renamed("%|sum", "%total"), Ok(SAMPLE.replace("%sum", "%total")));
    assert_eq!(editor.renamed("#|id", "same"), Ok(SAMPLE.replace("#id", "#same")));
    let quoted = SAMPLE.replace("\"main\"", r#""a \22b\22""#).replace("@main", r#"@"a \22b\22""#);
    assert_eq!(editor.renamed("@|main", "a \"b\""), Ok(quoted));
    assert!(editor.renamed("%|sum", "i").unwrap_err().contains("already in use"));
    assert!(editor.renamed("%|sum", "a b").unwrap_err().contains("cannot follow '%'"));
    assert!(editor.renamed("sc|f.for", "x").is_err());
}

#[test]
fn dialects_come_from_irdl_files() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("toy.irdl.mlir");
    let dialect = "irdl.dialect @toy { irdl.operation @make { %i = irdl.is i32 irdl.results(made: %i) } }";
    std::fs::write(&path, dialect).unwrap();
    let mut editor =
        Editor::open(&["--irdl-file", path.to_str().unwrap()], r#"%x = "toy.make"() : () -> i64"#);
    assert_eq!(editor.errors(), [r#"0: "toy.make""#]);
    assert!(editor.at("hover", "toy.|make").to_string().contains("result `made`"));
}

#[test]
fn no_half_typed_text_or_place_stops_the_server() {
    let (mut editor, mut random) = (Editor::open(&[], SAMPLE), fastrand::Rng::with_seed(4));
    let characters: Vec<_> = SAMPLE.chars().collect();
    for version in 2..300 {
        let start = random.usize(..characters.len());
        let end = if version % 3 == 0 {
            characters.len()
        } else {
            characters.len().min(start + random.usize(1..9))
        };
        let text: String = characters[..start].iter().chain(&characters[end..]).collect();
        let document = json!({"uri": URI, "version": version});
        editor.tell(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": [{"text": text}]}),
        );
        for method in ["hover", "references", "completion", "documentSymbol", "prepareRename"] {
            let position = json!({"line": random.u32(..21), "character": random.u32(..50)});
            let params = json!({"textDocument": document, "position": position, "context": {"includeDeclaration": true}});
            editor.ask(&format!("textDocument/{method}"), params).unwrap();
        }
    }
    assert!(editor.ask("textDocument/unheardOf", json!({})).unwrap_err().contains("not offered"));
}
