//! Reading types, attributes, locations and aliases.

use terrace_attributes::constraints::{
    AnyAttr, ArrayAttr, FlatSymbolRefAttr, I32Attr, I64Array, StrAttr, SymbolNameAttr,
};
use terrace_attributes::{
    Attr, AttrConstraint, AttrSpec, DialectLookup, ParamDef, ParamFormat, ParamPresence, ParamSyntax,
    ParametricDef, ParseEnv, Parser, Type, decode_hex,
};
use terrace_source::{Cursor, Diagnostic, Place, Result};
use terrace_support::threads::with_deep_stack;

static BOX: ParametricDef = {
    let mut def = ParametricDef::new("toy", "box");
    def.params =
        &[ParamDef { name: "content", constraint: AnyAttr::CONSTRAINT, presence: ParamPresence::Required }];
    def.syntax =
        ParamSyntax::Format(&[ParamFormat::Literal("<"), ParamFormat::Param(0), ParamFormat::Literal(">")]);
    def
};
static TOKEN: ParametricDef = ParametricDef::new("toy", "token");

/// A dialect whose two definitions serve both as types and as attributes.
struct Toy {
    allows_unregistered: bool,
}

const LENIENT: Toy = Toy { allows_unregistered: true };

impl DialectLookup for Toy {
    fn is_loaded(&self, dialect: &str) -> bool {
        dialect == "toy"
    }

    fn type_def(&self, _: &str, mnemonic: &str) -> Option<&'static ParametricDef> {
        [&BOX, &TOKEN].into_iter().find(|def| def.mnemonic == mnemonic)
    }

    fn attr_def(&self, dialect: &str, mnemonic: &str) -> Option<&'static ParametricDef> {
        self.type_def(dialect, mnemonic)
    }

    fn mnemonics(&self, _: &str, _: bool) -> Vec<&'static str> {
        vec![BOX.mnemonic, TOKEN.mnemonic]
    }

    fn allows_unregistered(&self) -> bool {
        self.allows_unregistered
    }
}

fn with_parser<T>(text: &str, read: impl FnOnce(&mut Parser<'_>) -> T) -> T {
    let env = ParseEnv::new(&LENIENT);
    read(&mut Parser::new(Cursor::over(text), &env))
}

/// Reads alias definitions, each followed by `;`, and then one attribute.
fn parse(text: &str) -> Result<Attr> {
    with_parser(text, |parser| {
        for _ in text.matches(';') {
            parser.env().define(parser.alias_definition()?)?;
            parser.expect(";")?;
        }
        let attr = parser.attr()?;
        if parser.at_end() { Ok(attr) } else { Err(parser.expected("the end")) }
    })
}

#[track_caller]
fn printed(text: &str) -> String {
    parse(text).unwrap_or_else(|error| panic!("{text}: {error}")).to_string()
}

#[track_caller]
fn refusal(text: &str) -> Diagnostic {
    parse(text).expect_err(text)
}

#[test]
fn canonical_text_reads_back_unchanged() {
    let cases = r#"
        i0
        si7
        ui16777215
        f8E4M3FNUZ
        complex<f32>
        tuple<>
        tuple<index, tuple<none>>
        (i1, f16) -> (() -> ())
        vector<f32>
        vector<2x[4]xbf16>
        tensor<0x0x4x?xi8>
        tensor<*xf32>
        tensor<4xi8, "encoding">
        memref<*xf32, 3>
        memref<?x4xf32, strided<[?, -1], offset: ?>, "shared">
        memref<4xf32, affine_map<(d0)[s0] -> (d0 + s0)>>
        affine_set<(d0) : (d0 - 1 >= 0)>
        -9223372036854775808 : i64
        18446744073709551615 : ui64
        -170141183460469231731687303715884105728 : si128
        0x7FC00000 : f32
        "a\0Ab" : i32
        @a::@"b c"::@d
        [unit, true, {a, b = "c"}]
        array<i1: true, false>
        array<i64>
        array<i128: -1, 2>
        array<f80: 1.000000e+00>
        dense<> : tensor<2x0xi32>
        dense<[[1, -2], [3, -4]]> : vector<2x2xi3>
        dense<[(1,2), (3,4)]> : tensor<2xcomplex<i80>>
        dense<["a>", "b"]> : tensor<2x!other.string>
        dense<7> : tensor<1000000000x1000000000xi8>
        dense_resource<blob> : tensor<3xf32>
        sparse<> : tensor<2xi8>
        sparse<[[0, 1], [1, 2]], [5, 6]> : tensor<2x3xi8>
        loc("f":1:2 to :5)
        loc(callsite("a"("f":1:2 to 3:4) at fused<1 : i8>["b", "c"]))
        !toy.token
        #toy.box<!toy.box<i1>>
        !other.thing<(a) -> "b>">
        #other<"text"> : i32
    "#;
    for text in cases.trim().lines().map(str::trim) {
        assert_eq!(printed(text), text);
    }
}

#[test]
fn other_spellings_mean_the_same() {
    let cases = [
        ("i032", "i32"),
        ("tensor< 4 x ? x f32, >", "tensor<4x?xf32>"),
        ("memref<2xi8, affine_map<(i) -> (i)>, 0>", "memref<2xi8>"),
        ("255 : i8", "-1 : i8"),
        ("-1 : i1", "true"),
        ("0x10", "16 : i64"),
        ("- 1.5", "-1.500000e+00 : f64"),
        ("\"a\" : none", "\"a\""),
        ("array<ui8: -1>", "array<ui8: 255>"),
        ("{b = unit, \"a\"}", "{a, b}"),
        ("dense<[2, // >\n 2]> : tensor<2xi8>", "dense<2> : tensor<2xi8>"),
        ("dense<[[], []]> : tensor<2x0xi8>", "dense<> : tensor<2x0xi8>"),
        ("dense<\"0x0100fFfF\" > : tensor<2xi16>", "dense<[1, -1]> : tensor<2xi16>"),
        ("dense<\"0x05\"> : tensor<3xi1>", "dense<[true, false, true]> : tensor<3xi1>"),
        ("dense<\"0xFF\"> : tensor<40xi1>", "dense<true> : tensor<40xi1>"),
        ("dense<\"0xFF07\"> : tensor<2xi3>", "dense<-1> : tensor<2xi3>"),
        ("sparse<1, 5> : tensor<2x2xi8>", "sparse<[[1, 1]], [5]> : tensor<2x2xi8>"),
        ("loc(\"f\":3)", "loc(\"f\":3:0)"),
        ("#toy<box <1>>", "#toy.box<1>"),
        ("#other<thing>", "#other.thing"),
        ("#a = 1; !a = i8; [#a, tensor<!a>]", "[1, tensor<i8>]"),
        ("#l = loc(\"x\"); loc(fused[#l, unknown])", "loc(\"x\")"),
    ];
    for (text, same) in cases {
        assert_eq!(parse(text).unwrap(), parse(same).unwrap(), "{text}");
    }
}

/// In each case, `^` marks the place of the error.
#[test]
fn errors_name_their_cause_and_place() {
    let cases = [
        ("^i4294967304", "at most 16777215 bits"),
        ("tuple<^tensr<i8>>", "did you mean 'tensor'?"),
        ("complex<^index>", "index"),
        ("tensor<^9223372036854775808xf32>", "a size can be at most"),
        ("tensor<4^f32>", "'x' after the size"),
        ("tensor<*xi8^, 1>", "cannot have an encoding"),
        ("vector<^?xi8>", "not '?'"),
        ("memref<2xi8, 1, ^2>", "only one memory space"),
        ("memref<2xi8, 1, ^strided<[1]>>", "comes before"),
        ("memref<*xi8, ^strided<[]>>", "cannot have a layout"),
        ("^256 : i8", "does not fit"),
        ("^-129 : i8", "does not fit"),
        ("^128 : si8", "does not fit"),
        ("^9223372036854775808 : index", "does not fit"),
        ("^79228162514264337593543950336 : i96", "does not fit"),
        ("^-1 : i0", "does not fit"),
        ("^-1 : ui8", "cannot be negative"),
        ("^42 : f32", "decimal point"),
        ("^0x10000 : f16", "more than the 16 bits"),
        ("^1.0 : i32", "a float cannot have type 'i32'"),
        ("{a, ^a}", "given twice"),
        ("{^\"\"}", "cannot be empty"),
        ("array<^index: 1>", "whole bytes"),
        ("array<f32: ^true>", "must be a number"),
        ("dense<[1, ^[2]]> : tensor<2xi8>", "same depth"),
        ("dense<[[1], ^2]> : tensor<2xi8>", "same depth"),
        ("dense<[[1], [2, 3]^]> : tensor<2xi8>", "has length 2"),
        ("dense<[1, ^x]> : nonsense", "an element must be"),
        ("dense<1 ^2> : tensor<2xi8>", "expected '>'"),
        ("^dense<[1.0]> : tensor<2xi8>", "shape [1]"),
        ("dense<[1, ^\"a\"]> : tensor<2xi8>", "must be an integer"),
        ("^dense<1.0> : tensor<2xcomplex<f32>>", "a pair of floats"),
        ("^dense<5> : tensor<2xvector<3xi16>>", "must be a string"),
        ("^dense<1> : tensor<?xi8>", "static shape"),
        ("^dense<> : tensor<4294967296x4294967296xi8>", "at most"),
        ("dense<^\"0x1\"> : tensor<1xi8>", "pairs of hexadecimal digits"),
        ("^dense<\"0x010203\"> : tensor<2xi8>", "3 bytes"),
        ("sparse<[[0], [1]], ^7> : tensor<3xf32>", "decimal point"),
        ("^sparse<[[3]], [1]> : tensor<3xi8>", "outside"),
        ("^sparse<[[0]], [1, 2]> : tensor<3xi8>", "must have shape [2, 1]"),
        ("[distinct[0]<1>, ^distinct[0]<2>]", "already refers"),
        ("#a = 1; loc(^#a)", "expected a location"),
        ("#first = 1; ^#frist", "did you mean '#first'?"),
        ("!a = i8; ^!a = i8; 1", "defined twice"),
        ("^#a.b = 1; 1", "'.'"),
        ("^!toy.tokn", "did you mean 'token'?"),
        ("!toy.token^<1>", "takes no parameters"),
        ("#toy.box^<[1,\n 2>", "do not pair up"),
        ("^#a-b.c", "cannot be the name of a dialect"),
    ];
    for (marked, cause) in cases {
        let error = refusal(&marked.replace('^', ""));
        assert!(error.message().contains(cause), "{marked}: {}", error.message());
        let is_at_mark = matches!(*error.place(), Place::Offset(at) if marked.find('^') == Some(at as usize));
        assert!(is_at_mark, "{marked}: {:?}", error.place());
    }
}

#[test]
fn unknown_dialects_need_permission() {
    let env = ParseEnv::new(&Toy { allows_unregistered: false });
    let error = Parser::new(Cursor::over("!other.thing"), &env).ty().unwrap_err();
    assert!(error.message().contains("--allow-unregistered-dialect"));
}

#[test]
fn distinct_numbers_are_local_to_a_file() {
    let text = "[distinct[0]<>, distinct[0]<>, distinct[1]<>]";
    let [first, second] = [(); 2].map(|()| parse(text).unwrap().as_array().unwrap());
    assert_eq!(first[0], first[1]);
    assert_ne!(first[0], first[2]);
    assert_ne!(first[0], second[0]);
}

#[test]
fn remembered_spellings_are_not_mistaken_for_longer_ones() {
    let spellings = [
        "!a.b",
        "!a.bc",
        "!a.b<c>",
        "#a.b",
        "#a.b : i8",
        "tuple<tuple<i8>>",
        "tuple<tuple<i8>, i8>",
        "affine_map<(d0) -> (d0)>",
        "affine_map<(d0) -> (d0, d0)>",
    ];
    let sized = (0..1000).map(|size| format!("tensor<{size}xf32>"));
    let list = spellings.map(String::from).into_iter().chain(sized).collect::<Vec<_>>().join(", ");
    let text = format!("[{list}, {list}]");
    assert_eq!(printed(&text), text);
}

#[test]
fn an_alias_is_visible_only_after_its_definition() {
    with_parser("tuple<!a> !a = i8 tuple<!a>      ", |parser| {
        parser.seek(10);
        parser.env().define(parser.alias_definition().unwrap()).unwrap();
        assert_eq!(parser.ty().unwrap(), Type::tuple(&[Type::I8]));
        parser.seek(0);
        assert!(parser.ty().is_err());
    });
}

#[test]
fn aliases_can_be_read_while_more_are_defined() {
    const COUNT: i64 = 5000;
    let text: String = (0..COUNT).map(|number| format!("#a{number} = {number}\n")).collect();
    with_parser(&text, |parser| {
        let env = parser.env();
        env.define(parser.alias_definition().unwrap()).unwrap();
        std::thread::scope(|scope| {
            scope.spawn(|| (0..COUNT).for_each(|_| assert_eq!(env.attr_alias(b"a0"), Some(Attr::i64(0)))));
            while !parser.at_end() {
                env.define(parser.alias_definition().unwrap()).unwrap();
            }
        });
        for number in 0..COUNT {
            assert_eq!(env.attr_alias(format!("a{number}").as_bytes()), Some(Attr::i64(number)));
        }
        assert_eq!(env.attr_alias(b"b"), None);
    });
}

#[test]
fn constraints_choose_the_form() {
    let read = |constraint: &AttrConstraint, text: &str| {
        with_parser(text, |parser| parser.constrained(constraint).map(|attr| attr.to_string()))
    };
    assert_eq!(read(I32Attr::CONSTRAINT, "3 : f32").unwrap(), "3 : i32");
    assert_eq!(read(StrAttr::CONSTRAINT, "\"a\" : f32").unwrap(), "\"a\"");
    assert_eq!(read(SymbolNameAttr::CONSTRAINT, "@f").unwrap(), "\"f\"");
    assert_eq!(read(I64Array::CONSTRAINT, "[1, -2]").unwrap(), "array<i64: 1, -2>");
    assert!(read(ArrayAttr::CONSTRAINT, "1").unwrap_err().message().contains("expected an array"));
    for text in ["<i8>", "!toy.box<i8>"] {
        assert_eq!(
            with_parser(text, |parser| parser.stripped_type(&BOX)).unwrap().to_string(),
            "!toy.box<i8>"
        );
    }
    assert!(with_parser("!toy.token", |parser| parser.stripped_type(&BOX)).is_err());
}

#[test]
fn an_absent_attribute_leaves_what_follows() {
    for constraint in [FlatSymbolRefAttr::CONSTRAINT, StrAttr::CONSTRAINT, I32Attr::CONSTRAINT] {
        for text in ["(%a)", "[%i]", "{flag}", "loc(#later)", "-> i8", "%a"] {
            with_parser(text, |parser| {
                assert_eq!(parser.optional_constrained(constraint).unwrap(), None, "{text}");
                assert_eq!(parser.offset(), 0);
            });
        }
    }
}

#[test]
fn nesting_is_bounded() {
    let wrappers = [
        ("", "tuple<", "i1", ">", ""),
        ("", "(", "i1", ") -> ()", ""),
        ("", "[", "", "]", ""),
        ("", "{a = ", "1", "}", ""),
        ("", "#toy.box<", "1", ">", ""),
        ("loc(", "callsite(unknown at ", "unknown", ")", ")"),
        ("loc(", "\"a\"(", "unknown", ")", ")"),
    ];
    with_deep_stack(|| {
        for (before, open, core, close, after) in wrappers {
            let nest = |depth| format!("{before}{}{core}{}{after}", open.repeat(depth), close.repeat(depth));
            assert!(parse(&nest(2000)).is_ok(), "{open}");
            assert!(refusal(&nest(100_000)).message().contains("limit"), "{open}");
        }
    });
}

#[test]
fn aliases_cannot_hide_depth_or_size() {
    let chain = |length: usize, uses: usize| {
        let link = |n| format!("#a{} = [{}];", n + 1, vec![format!("#a{n}"); uses].join(","));
        format!("#a0 = 1; {} #a{length}", (0..length).map(link).collect::<String>())
    };
    assert!(parse(&chain(2000, 1)).is_ok());
    assert!(refusal(&chain(3000, 1)).message().contains("nests deeper"));
    assert!(refusal(&chain(60, 2)).message().contains("parts"));
}

#[test]
fn rank_is_not_nesting() {
    let rank = 50_000;
    let text = format!("dense<{}1{}> : tensor<{}i8>", "[".repeat(rank), "]".repeat(rank), "1x".repeat(rank));
    assert_eq!(parse(&text).unwrap().ty().unwrap().rank(), Some(rank));
}

#[test]
fn hex_strings_decode_at_every_length() {
    for length in (0..70).chain([8191, 8192, 8193, 20_000]) {
        let bytes: Vec<u8> = (0..length).map(|position| (position * 37) as u8).collect();
        let digits: String = bytes.iter().map(|byte| format!("{byte:02X}")).collect();
        assert_eq!(decode_hex(format!("0x{digits}").as_bytes()), Some(bytes));
        assert_eq!(decode_hex(format!("0x{digits}0g").as_bytes()), None);
    }
    assert_eq!(decode_hex(b"00"), None);
}
