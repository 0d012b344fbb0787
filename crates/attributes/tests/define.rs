//! Declaring enums, types, attributes and constraints.

use terrace_attributes as terrace_api;
use terrace_attributes::constraints::*;
use terrace_attributes::*;
use terrace_source::{Cursor, ensure};

enums! { dialect "toy";
    /// How two integers are compared.
    Predicate { storage(i64) summary("a predicate") cases(eq, ne, slt = 5, sle, "<=>" as Order) }
    /// Liberties that a float op may take.
    FastMath = "fastmath" { separator(",") flags(none = 0, reassoc, nnan, ninf, fast = reassoc | nnan | ninf) }
    /// How a loop runs.
    Iteration = "iteration" { cases(parallel, reduction) format(value) }
    /// Who sees a member.
    Access { quoted flags(Bit0, Bit1, Private = Bit0, Public = Bit0 | Bit1, Virtual, Top = 0x8000_0000) }
}

types! { dialect "toy";
    /// An address.
    PointerType = "ptr" {
        parameters(addressSpace: UI32Attr = 0) format(("<" addressSpace^ ">")?) implements(MemRefElement)
    }
    /// Orders asynchronous work.
    TokenType = "token" {}
    /// A row of elements.
    RowType = "row" {
        parameters(type: TypeAttr, length: I64Attr, stride: I64Attr = 1, tag: optional StrAttr) verify(verify_row)
    }
    /// A pointer with a second one for its metadata.
    FatType = "fat" {
        parameters(data: PointerType, meta: PointerType, volatile: optional UnitAttr, order: optional Keyword<Iteration>)
        format("<" data "and" qualified(meta) ("volatile" volatile^)? ("," order^) : ("unordered")? ">")
    }
    /// A grid of cells.
    GridType = "grid" { parameters(rows: I64Attr, columns: I64Attr) syntax(parse_grid, print_grid) }
}

attributes! { dialect "toy";
    /// A source file.
    FileAttr = "file" {
        parameters(name: StrAttr, line: UI32Attr = 0, access: optional Access, parent: optional FileAttr,
            imports: List<FileAttr> = &[])
        format("<" struct(name, line, access, qualified(parent)) ("imports" " " "[" imports^ "]")? ">")
        alias("file")
    }
    /// The zero of a type.
    ZeroAttr = "zero" { parameters(of: TypeAttr) typed(ZeroAttr::of) alias(zero_alias) }
    /// What an op may assume.
    HintsAttr = "hints" {
        parameters(math: FastMath = FastMath::NONE, control: optional Quoted<FastMath>, lanes: optional Lanes)
        format("<" struct(params) ">")
    }
}

attr_spec!(pub Lanes: I64Attr = "an i64 from 1 to 64", |lanes| (1..=64).contains(&lanes));

impl MemRefElement for PointerTypeDef {}

fn verify_row(row: RowType) -> Result {
    ensure!(row.length() > 0, "a row cannot be empty");
    Ok(())
}

fn parse_grid(parser: &mut Parser<'_>) -> Result<GridType> {
    parser.expect("<")?;
    let rows = parser.integer()?;
    parser.expect("*")?;
    let grid = GridType::new(rows, parser.integer()?);
    parser.expect(">").map(|()| grid)
}

fn print_grid(grid: GridType, printer: &mut AttrPrinter<'_>) {
    printer.text("<").int(grid.rows()).text("*").int(grid.columns()).text(">");
}

fn zero_alias(zero: ZeroAttr) -> Option<String> {
    zero.of().is_float().then(|| format!("zero_{}", zero.of()))
}

struct Toy {
    types: &'static [&'static ParametricDef],
    attributes: &'static [&'static ParametricDef],
}

static TOY: Toy = Toy { types: TYPES, attributes: join_defs![ATTRIBUTES, ENUM_ATTRIBUTES] };

impl DialectLookup for Toy {
    fn is_loaded(&self, dialect: &str) -> bool {
        dialect == "toy"
    }

    fn type_def(&self, _: &str, mnemonic: &str) -> Option<&'static ParametricDef> {
        self.types.iter().copied().find(|def| def.mnemonic == mnemonic)
    }

    fn attr_def(&self, _: &str, mnemonic: &str) -> Option<&'static ParametricDef> {
        self.attributes.iter().copied().find(|def| def.mnemonic == mnemonic)
    }

    fn mnemonics(&self, _: &str, _: bool) -> Vec<&'static str> {
        Vec::new()
    }

    fn allows_unregistered(&self) -> bool {
        false
    }
}

fn parse<S: AttrSpec>(text: &str) -> Result<Attr> {
    let env = ParseEnv::new(&TOY);
    let mut parser = Parser::new(Cursor::over(text), &env);
    let attr = parser.constrained(S::CONSTRAINT)?;
    if parser.at_end() { Ok(attr) } else { Err(parser.expected("the end")) }
}

/// Checks that each text is printed as the one beside it, which reads back as the same attribute.
#[track_caller]
fn assert_prints<S: AttrSpec>(cases: &[(&str, &str)]) {
    for (text, wanted) in cases {
        let attr = parse::<S>(text).unwrap_or_else(|error| panic!("{text}: {error}"));
        let mut printer = AttrPrinter::new(AttrPrintOptions::default(), None);
        printer.constrained(attr, S::CONSTRAINT);
        assert_eq!(String::from_utf8_lossy(&printer.out), *wanted);
        assert_eq!(parse::<S>(wanted).ok(), Some(attr), "{wanted}");
    }
}

#[track_caller]
fn assert_stable<S: AttrSpec>(texts: &[&str]) {
    texts.iter().for_each(|text| assert_prints::<S>(&[(text, text)]));
}

#[track_caller]
fn assert_refused<S: AttrSpec>(cases: &[(&str, &str)]) {
    for (text, wanted) in cases {
        let error = parse::<S>(text).expect_err(text);
        assert!(error.message().contains(wanted) && error.has_place(), "{text}: {error}");
    }
}

#[test]
fn integer_enums_are_keywords() {
    assert_prints::<Predicate>(&[("sle", "sle"), (r#""ne""#, "ne"), (r#""<=>""#, r#""<=>""#)]);
    assert_eq!(Predicate::Sle.attr(), Attr::i64(6));
    assert_eq!(Predicate::try_read(Attr::i64(7)), Some(Predicate::Order));
    assert_eq!([Attr::i64(2), Attr::i64(-1), Attr::i32(0)].map(Predicate::try_read), [None; 3]);
    assert_refused::<Predicate>(&[
        ("sltt", "'sltt' is not a predicate; did you mean 'slt'?"),
        ("unordered", "the choices are eq, ne, slt, sle, <=>"),
        ("3", "expected a predicate"),
    ]);
}

#[test]
fn groups_of_flags_replace_their_members() {
    assert_prints::<FastMath>(&[
        ("<ninf, nnan>", "<nnan,ninf>"),
        ("<reassoc,nnan,ninf>", "<fast>"),
        ("#toy.fastmath<none>", "<none>"),
    ]);
    assert_prints::<Access>(&[
        ("Bit0", "Private"),
        (r#""Virtual | Bit1 | Bit0""#, r#""Public|Virtual""#),
        ("Top", "Top"),
        (r#""""#, r#""""#),
    ]);
    let both = FastMath::NNAN | FastMath::NINF;
    assert!(FastMath::FAST.contains(both) && !both.contains(FastMath::FAST));
    assert_eq!((both & FastMath::NINF).to_string(), "ninf");
    assert_eq!(FastMath::from_value(8), None);
}

#[test]
fn every_value_of_an_enum_survives_its_cache() {
    let cases = (0..8).map(|bit| EnumCase { name: format!("bit{bit}").leak(), value: 1 << (bit * 9) });
    let def = EnumDef {
        separator: Some(" | "),
        storage: Type::I64,
        ..EnumDef::new("a bit", Vec::from_iter(cases).leak())
    };
    for choice in (0..256).chain(0..256) {
        let value = (0..8).map(|bit| (choice >> bit & 1) << (bit * 9)).sum();
        assert_eq!(def.value(def.attr(value)), Some(value));
        let mut text = Vec::new();
        def.write(value, &mut text);
        assert_eq!(def.parse(&mut Cursor::new(&text, 0..text.len())).ok(), Some(value));
    }
}

#[test]
fn formats_read_back_what_they_print() {
    assert_stable::<AnyAttr>(&[
        "#toy.fastmath<nnan,ninf>",
        "#toy<iteration reduction>",
        "!toy.token",
        "!toy.ptr",
        "memref<4x!toy.ptr<3>>",
        "!toy.row<f32, 4>",
        r#"!toy.row<!toy.token, 4, 1, "x">"#,
        "!toy.fat<<1> and !toy.ptr<2> unordered>",
        "!toy.grid<2*3>",
        "#toy.zero<f32> : f32",
        "#toy.hints<>",
        r#"#toy.hints<math = <fast>, control = "nnan,ninf", lanes = 8>"#,
        r#"#toy.file<name = "a", access = "Public|Virtual", parent = #toy.file<name = "b">>"#,
        r#"#toy.file<name = "a" imports [<name = "b">, <name = "c", line = 2>]>"#,
    ]);
    assert_stable::<FatType>(&["<!toy.ptr and !toy.ptr volatile, parallel>"]);
}

#[test]
fn defaults_are_left_out_and_keys_are_ordered() {
    assert_prints::<AnyAttr>(&[
        ("!toy.ptr<0>", "!toy.ptr"),
        ("!toy<row<i8, 2, 1>>", "!toy.row<i8, 2>"),
        ("#toy.hints<math = <none>>", "#toy.hints<>"),
        (r#"#toy.file<line = 3, name = "a" imports []>"#, r#"#toy.file<name = "a", line = 3>"#),
    ]);
}

#[test]
fn bad_parameters_are_named() {
    assert_refused::<AnyAttr>(&[
        ("!toy.row<f32>", "expected ','"),
        ("!toy.row<f32, 0>", "a row cannot be empty"),
        ("!toy.row<f32, 1,>", "expected an i64"),
        ("!toy.ptr<>", "expected a ui32"),
        ("!toy.fat<!toy.ptr and i32 unordered>", "'meta' of 'toy.fat' must be a !toy.ptr type, but is i32"),
        ("#toy.file<line = 1>", "needs a value for 'name'"),
        (r#"#toy.file<nam = "a">"#, "no parameter 'nam'; did you mean 'name'?"),
        ("#toy.file<line = 1, line = 2>", "'line' is given twice"),
        ("#toy.hints<lanes = 65>", "an i64 from 1 to 64"),
        ("#toy.fastmath<nnan,nonf>", "'nonf' is not a value of FastMath"),
    ]);
}

#[test]
fn wrappers_give_typed_parameters() {
    let row = RowType::new(Type::F32, 4, 1, Some("x"));
    assert_eq!(
        (row.r#type(), row.length(), row.stride(), row.tag()),
        (Type::F32, 4, 1, Some(Name::new("x")))
    );
    assert_eq!((RowType::cast(row.into()), RowType::cast(Type::F32)), (Some(row), None));
    assert!(row.check().is_ok() && RowType::new(Type::F32, 0, 1, None).check().is_err());
    assert!((RowType::CONSTRAINT.accepts)(*row) && !(TokenType::CONSTRAINT.accepts)(*row));
    assert!(PointerType::new(1).interface::<dyn MemRefElement>().is_some());
    assert_eq!(RowType::def().doc, "A row of elements.");

    let library = FileAttr::new("b", 0, None, None, &[]);
    let program = FileAttr::new("a", 7, Some(Access::PUBLIC), None, &[library, library]);
    assert_eq!(Vec::from_iter(program.imports()), [library, library]);
    assert_eq!((program.line(), program.access(), program.parent()), (7, Some(Access::PUBLIC), None));
}

#[test]
fn aliases_are_named_by_the_declaration() {
    let alias = |def: &ParametricDef, attr: Attr| def.alias_name(def.attr_params(attr).unwrap());
    assert_eq!(alias(FileAttr::def(), *FileAttr::new("a", 0, None, None, &[])).as_deref(), Some("file"));
    assert_eq!(alias(ZeroAttr::def(), *ZeroAttr::new(Type::F32)).as_deref(), Some("zero_f32"));
    assert_eq!(alias(ZeroAttr::def(), *ZeroAttr::new(Type::I1)), None);
}

#[test]
fn stock_attributes_have_short_forms() {
    assert_stable::<I32Attr>(&["-7"]);
    assert_stable::<UI64Attr>(&["18446744073709551615"]);
    assert_stable::<F32Attr>(&["1.500000e+00"]);
    assert_stable::<BoolAttr>(&["true"]);
    assert_stable::<SymbolNameAttr>(&["@main"]);
    assert_stable::<I64Array>(&["[]", "[1, -2]"]);
    assert_stable::<List<TypeAttr>>(&["", "i32, () -> f32"]);
    assert_eq!(UI32Attr::read(UI32Attr::make(u32::MAX)), u32::MAX);
    assert_refused::<AlignmentAttr>(&[("12", "a power of two")]);
    assert_refused::<StrArrayAttr>(&[(r#"["a", 1]"#, "an array in which each element is a string")]);
}

#[test]
fn stock_type_constraints_draw_their_lines() {
    let cases = [
        (SIGNLESS_INTEGER_LIKE, "tensor<*xi8>", "index"),
        (SIGNLESS_INTEGER_OR_INDEX_LIKE, "vector<2xindex>", "si32"),
        (FLOAT_LIKE, "vector<[4]xf16>", "memref<4xf32>"),
        (FIXED_VECTOR, "vector<f32>", "vector<2x[4]xf32>"),
        (NON_0_RANK_TENSOR, "tensor<?xf32>", "tensor<*xf32>"),
        (NON_0_RANK_OR_UNRANKED_MEMREF, "memref<*xf32>", "memref<f32>"),
        (STATIC_MEMREF, "memref<2xf32>", "memref<?xf32>"),
        (STRIDED_MEMREF, "memref<4xf32, strided<[2]>>", "memref<4xf32, affine_map<(d0) -> (d0 mod 2)>>"),
    ];
    for (constraint, inside, outside) in cases {
        let accepts = |text| (constraint.accepts)(TypeAttr::read(parse::<TypeAttr>(text).unwrap()));
        assert!(accepts(inside) && !accepts(outside), "{}", constraint.summary);
    }
}
