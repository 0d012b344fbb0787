//! Printing. Each `printed/*.out` is what `mlir-opt` 22 prints for the `.mlir` beside it.

use terrace_attributes::{
    AliasTable, Attr, AttrPrintOptions, AttrPrinter, DialectLookup, Name, ParamSyntax, ParametricDef,
    ParseEnv, Parser, Type,
};
use terrace_source::{Cursor, Result};

struct NoDialects;

impl DialectLookup for NoDialects {
    fn is_loaded(&self, _: &str) -> bool {
        false
    }

    fn type_def(&self, _: &str, _: &str) -> Option<&'static ParametricDef> {
        None
    }

    fn attr_def(&self, _: &str, _: &str) -> Option<&'static ParametricDef> {
        None
    }

    fn mnemonics(&self, _: &str, _: bool) -> Vec<&'static str> {
        Vec::new()
    }

    fn allows_unregistered(&self) -> bool {
        true
    }
}

/// The attribute that `text` spells.
pub fn attr(text: &str) -> Attr {
    Parser::new(Cursor::over(text), &ParseEnv::new(&NoDialects)).attr().unwrap()
}

/// A module of ops that have only a dictionary and perhaps a location.
struct Module {
    ops: Vec<(Attr, Option<Attr>)>,
    location: Option<Attr>,
}

impl Module {
    fn parse(text: &str) -> Result<Module> {
        let env = ParseEnv::new(&NoDialects);
        let parser = &mut Parser::new(Cursor::over(text), &env);
        let location = |parser: &mut Parser<'_>| parser.at("loc").then(|| parser.attr()).transpose();
        let mut ops = Vec::new();
        while !parser.at("module") {
            env.define(parser.alias_definition()?)?;
        }
        ["module", "{"].into_iter().try_for_each(|token| parser.expect(token))?;
        while !parser.eat("}") {
            parser.string()?;
            ["(", ")"].into_iter().try_for_each(|token| parser.expect(token))?;
            let dictionary = parser.attr()?;
            parser.colon_type()?;
            ops.push((dictionary, location(parser)?));
        }
        Ok(Module { ops, location: location(parser)? })
    }

    fn write(&self, printer: &mut AttrPrinter<'_>) {
        let end_line = |printer: &mut AttrPrinter<'_>, location: Option<Attr>| {
            if let Some(location) = location {
                printer.text(" ").location(location);
            }
            printer.text("\n");
        };
        self.location.into_iter().for_each(|location| _ = printer.mention_location(location));
        printer.text("module {\n");
        for &(dictionary, location) in &self.ops {
            location.into_iter().for_each(|location| _ = printer.mention_location(location));
            printer.text("  \"t.op\"() ").attr(dictionary).text(" : ").function_type(&[], &[]);
            end_line(printer, location);
        }
        end_line(printer.text("}"), self.location);
    }
}

fn print_file(options: AttrPrintOptions, use_aliases: bool, write: impl Fn(&mut AttrPrinter<'_>)) -> String {
    let table = collect(options, use_aliases, &write);
    let mut printer = AttrPrinter::new(options, Some(&table));
    table.write_definitions(&mut printer, false);
    write(&mut printer);
    table.write_definitions(&mut printer, true);
    String::from_utf8(printer.out).unwrap()
}

fn collect(options: AttrPrintOptions, use_aliases: bool, write: impl Fn(&mut AttrPrinter<'_>)) -> AliasTable {
    let mut collector = AttrPrinter::collecting(options);
    write(&mut collector);
    AliasTable::new(options, [collector.take_mentions()], use_aliases)
}

macro_rules! printed {
    ($($name:ident: aliases $aliases:literal $(, $option:ident = $value:expr)?;)*) => {$(
        #[test]
        fn $name() {
            let module = Module::parse(include_str!(concat!("printed/", stringify!($name), ".mlir"))).unwrap();
            let options = AttrPrintOptions { $($option: $value,)? ..AttrPrintOptions::default() };
            let expected = include_str!(concat!("printed/", stringify!($name), ".out"));
            let printed = print_file(options, $aliases, |printer| module.write(printer));
            printed.lines().zip(expected.lines()).for_each(|(printed, expected)| assert_eq!(printed, expected));
            assert_eq!(printed, expected);
        }
    )*};
}

printed! {
    types: aliases false;
    attributes: aliases false;
    elements: aliases true;
    hex: aliases true, hex_elements_above = Some(2);
    elided: aliases true, elide_elements_above = Some(2);
    aliases: aliases true;
    locations: aliases true;
    inline_locations: aliases false;
    pretty_locations: aliases true, pretty_locations = true;
}

#[test]
fn printed_text_reads_back_as_the_same_values() {
    let pairs = [
        (include_str!("printed/types.mlir"), include_str!("printed/types.out")),
        (include_str!("printed/elements.mlir"), include_str!("printed/elements.out")),
        (include_str!("printed/hex.mlir"), include_str!("printed/hex.out")),
    ];
    for (input, output) in pairs {
        assert_eq!(Module::parse(input).unwrap().ops, Module::parse(output).unwrap().ops);
    }
}

/// `mlir-opt` 22 prints other values than it read.
#[test]
fn complex_booleans_keep_their_values() {
    let text = "dense<[(true,false), (false,true), (true,true)]> : tensor<3xcomplex<i1>>";
    assert_eq!(attr(text).to_string(), text);
}

#[test]
fn resources_are_listed_as_the_text_uses_them() {
    let module = Module::parse(include_str!("printed/aliases.mlir")).unwrap();
    let table = collect(AttrPrintOptions::default(), true, |printer| module.write(printer));
    assert_eq!(table.resources(), [Name::new("first"), Name::new("second")]);
}

#[test]
fn text_that_depends_on_options_is_not_cached() {
    let ty = attr("tuple<tensor<2xi8, dense<[1, 2]> : tensor<2xi8>>>").as_type().unwrap();
    let with_hex = AttrPrintOptions { hex_elements_above: Some(0), ..AttrPrintOptions::default() };
    assert_eq!(ty.to_string(), "tuple<tensor<2xi8, dense<[1, 2]> : tensor<2xi8>>>");
    assert_eq!(
        print_file(with_hex, true, |printer| _ = printer.ty(ty)),
        "tuple<tensor<2xi8, dense<\"0x0102\"> : tensor<2xi8>>>"
    );
}

#[test]
fn the_location_of_a_block_argument_is_defined_first_and_written_inline() {
    let location = attr("loc(\"argument\"(\"f\":1:1))");
    assert_eq!(
        print_file(AttrPrintOptions::default(), true, |printer| _ = printer.location_inline(location)),
        "#loc = loc(\"f\":1:1)\n#loc1 = loc(\"argument\"(#loc))\nloc(\"argument\"(#loc))"
    );
}

/// A definition that is only printed, by `print`.
const fn printed_by(
    mnemonic: &'static str,
    print: fn(&[Option<Attr>], &mut AttrPrinter<'_>),
) -> ParametricDef {
    let mut def = ParametricDef::new("d", mnemonic);
    def.syntax = ParamSyntax::Hooks { parse: |_, parser| Err(parser.error("not readable")), print };
    def
}

/// Asks for its first parameter as its alias, and prints its second.
static LABEL: ParametricDef = {
    let mut def = printed_by("label", |params, printer| _ = printer.text(" ").attr(params[1].unwrap()));
    def.alias = Some(|params| Some(params[0]?.as_name()?.as_str()));
    def
};

#[test]
fn alias_names_are_made_valid_and_unique() {
    let stems = ["a", "a1", "a", "a1", "a1_", "a1_", "2 b%"];
    let label = |(number, stem)| Attr::dialect(&LABEL, &[Some(Attr::string(stem)), Some(Attr::i32(number))]);
    let labels = Attr::array_of((0..).zip(stems).map(label));
    let text = print_file(AttrPrintOptions::default(), true, |printer| _ = printer.attr(labels));
    assert_eq!(text.lines().next(), Some("#_2_b25 = #d<label 6 : i32>"));
    assert_eq!(text.lines().last(), Some("[#a, #a1_1, #a1, #a1_2, #a1_, #a1_3, #_2_b25]"));
}

static RECORD: ParametricDef = printed_by("record", |params, printer| {
    let record = Type::dialect(&RECORD, params);
    printer.text("<").attr(params[0].unwrap());
    printer.unless_cyclic(record, |printer| match record.late_body() {
        Some(body) => _ = printer.text(", ").attr(body),
        None => _ = printer.text(", opaque"),
    });
    printer.text(">");
});

#[test]
fn a_recursive_type_prints_its_body_once() {
    let list = Type::dialect(&RECORD, &[Some(Attr::string("list"))]);
    assert_eq!(list.to_string(), "!d.record<\"list\", opaque>");

    let body = Type::tuple(&[Type::I32, list]);
    assert!(list.set_late_body(Attr::from_type(body)));
    assert!(list.set_late_body(Attr::from_type(body)));
    assert!(!list.set_late_body(Attr::UNIT));
    assert_eq!(list.to_string(), "!d.record<\"list\", tuple<i32, !d.record<\"list\">>>");
    assert_eq!(body.to_string(), "tuple<i32, !d.record<\"list\", tuple<i32, !d.record<\"list\">>>>");
    assert!(list.depth() > body.depth());
}

#[test]
fn a_deep_type_is_displayed_on_any_stack() {
    let deep = (0..2000).fold(Type::I1, |inner, _| Type::tuple(&[inner]));
    assert_eq!(deep.to_string(), format!("{}i1{}", "tuple<".repeat(2000), ">".repeat(2000)));
}
