//! The macros that declare a dialect's ops, types, attributes and enums.
//!
//! They share one shape: `dialect "name";`, then declarations of the form
//! `RustName = "mnemonic" { clause(...) clause(...) }`, each with its doc comment. They expand to constant
//! tables and thin typed wrappers, and reach the library through the name `terrace_api`, which the dialect
//! prelude brings into scope.

mod declaration;
mod enums;
mod names;
mod ops;
mod parametric;
#[cfg(test)]
mod tests;

use proc_macro::TokenStream;

use parametric::Family;

fn finish(expansion: syn::Result<proc_macro2::TokenStream>) -> TokenStream {
    expansion.unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Declares ops.
///
/// ```text
/// ops! { dialect "toy";
///     /// Arithmetic on two integers. Without a mnemonic, this declares a family.
///     BinaryOp {
///         operands(lhs: SIGNLESS_INTEGER, rhs: SIGNLESS_INTEGER) results(result: SIGNLESS_INTEGER)
///         attributes(exact: UnitAttr) same_type(lhs, rhs, result) traits(Pure)
///         format(lhs "," rhs ("exact" exact^)? attr_dict ":" type(result))
///     }
///     /// Adds two integers.
///     AddOp = "add" { family(BinaryOp) traits(Commutative) fold(fold::add) }
///     /// Reads an element.
///     LoadOp = "load" {
///         operands(buffer: RANKED_MEMREF, indices: variadic exactly(Type::INDEX)) results(result: ANY_TYPE)
///         derive(result = Type::element_type(buffer)) effects(read(buffer)) verify(verify::load)
///         format(buffer "[" indices "]" attr_dict ":" type(buffer))
///     }
/// }
/// ```
///
/// # Parts
///
/// Attributes are named as MLIR spells them. A family's ops share its parts.
///
/// | clause | meaning |
/// |---|---|
/// | `operands(a: C, ...)`, `results(...)` | `C` is a `TypeConstraint` or `exactly(type)`. Before it may stand `optional`, `variadic`, or `nested(sizes)` for a list of lists whose lengths go in a new attribute `sizes`. |
/// | `segments(sized)`, `segments(equal)` | Several variable groups get `operandSegmentSizes` or `resultSegmentSizes` by themselves. `sized` adds the former to any op; `equal` makes the groups equally long instead. |
/// | `attributes(a: S, ...)` | `S` is an `AttrSpec`. `optional S` may be absent. `S = value` is filled in when absent; `optional S = value` stays absent but reads as `value`. A `UnitAttr` is a `bool`. |
/// | `regions(body: One, rest: variadic)` | The number of blocks is `Any` (the default), `One`, `AtMostOne` or `AtLeastOne`. |
/// | `successors(first, rest: variadic)` | |
/// | `same_type(a, b; c, d)` | Each list has one type throughout. A typed attribute may take part. |
/// | `same_types(a, b)` | Two variadic groups have equal lists of types. |
/// | `derive(a = f(b, c), ...)` | The type of `a` follows from others: `fn(Type, Type) -> Option<Type>`, or `-> Type`. |
/// | `infer(f)` | The result types in general: `fn(&OpSpec, &Ir) -> Result<Types>`. The verifier demands exactly these. |
///
/// # Behaviour
///
/// An op adds to its family's lists and replaces the rest. The first parameter of a hook, `op`, may be the
/// declaration's own view, its family's, or `Op`. Hooks may assume that every op meets its signature.
///
/// | clause | meaning |
/// |---|---|
/// | `traits(Pure, ...)` | Constants of `Traits`. |
/// | `parent(A, B)` | The ops that may hold it. |
/// | `terminator(YieldOp)` | Its regions have one block, ended by this op, which the text may leave out. |
/// | `effects(read(a), write(a, b), free)` | Also `allocate` and `allocate_on_stack`. Without a field, on any memory. |
/// | `implements(A, B)` | Interfaces, which you implement for the declaration's view. |
/// | `verify(f, ...)` | `fn(op, &Ir) -> Result`. `verify_regions` runs after the nested ops, and `verify_symbols` after the whole symbol table. |
/// | `fold(f)` | `fn(op, &mut Builder) -> Option<Folded>`. |
/// | `patterns(f, ...)` | Canonicalizations: `fn(op, &mut Builder) -> Option<()>`. |
/// | `constant(f)` | The value of a `ConstantLike` op, if not its first attribute: `fn(op, &Ir) -> Attr`. |
/// | `format(...)` | The custom syntax. |
/// | `syntax(parse, print)` | Hand-written instead: `fn(&mut OpParser) -> Result` and `fn(op, &Ir, &mut OpPrinter)`. |
/// | `result_name("sum")` | Or `result_names(f)`, `argument_names(f)`: `fn(op, &Ir, &mut Namer)`. |
/// | `default_dialect("toy")` | The prefix that ops in its regions may leave out. |
///
/// # Formats
///
/// | element | text |
/// |---|---|
/// | `","`, `"to"` | Punctuation or a keyword. `""` drops the next space, `" "` forces one and `"\n"` starts a line. |
/// | `name` | Operands, an attribute, regions or successors. |
/// | `type(a)`, `type(a, b)` | Types. `operands` and `results` stand for all of them. |
/// | `qualified(a)`, `qualified(type(a))` | An attribute or type with its dialect's prefix. |
/// | `functional_type(operands, results)` | `(i32) -> f32`. Either side may be a list in parentheses. |
/// | `attr_dict`, `attr_dict_with_keyword` | The remaining attributes. One of the two is required. |
/// | `("to" a^)?`, `(a^) : ("none")?` | A group that is read if its first element is there, and written if its anchor `^` is. |
/// | `clauses("x" a \| "y" b)` | Optional groups in any order. |
/// | `custom(DIRECTIVE, a, type(b), ref(c))` | A hand-written `Directive`, which gets these fields. It reads `a` and the types of `b`, and only looks at `c`. |
///
/// # What it makes
///
/// Each declaration gives a `Copy` view that dereferences and converts to `Op`, through its family's view. A
/// field `lowerBound` gives `lower_bound(ir)`, `set_lower_bound(builder, value)` and the `Field` `LOWER_BOUND`.
/// `build(builder, ...)` takes the result types that no rule gives, the operands, the required attributes,
/// the number of variadic regions and the successors. `spec` takes the same and creates nothing yet; in a
/// family, both take an op's `def()` first.
///
/// The static `OPS` lists the definitions for the dialect's table; `dialect "toy" as NAME;` renames it.
#[proc_macro]
pub fn ops(input: TokenStream) -> TokenStream {
    finish(ops::expand(input.into()))
}

/// Declares enums and sets of flags.
///
/// ```text
/// enums! { dialect "arith";
///     /// How two integers are compared.
///     CmpIPredicate { storage(i64) cases(eq, ne, slt, sle) }
///     /// Liberties that a float op may take.
///     FastMathFlags = "fastmath" { separator(",") flags(none = 0, reassoc, nnan, fast = reassoc | nnan) }
/// }
/// ```
///
/// Without a mnemonic a value is stored as an integer attribute, and op formats write it as a keyword: `slt`.
/// With one it is the dialect attribute `#arith.fastmath<nnan>`, and op formats write `<nnan>`.
///
/// | clause | meaning |
/// |---|---|
/// | `cases(a, b = 7, "1d" as OneD)` | A Rust enum with variants `A`, `B`, `OneD`. Values count up from the one before, or from 0. |
/// | `flags(none = 0, a, b, all = a \| b)` | A struct with constants `NONE`, `A`, ..., `contains`, `\|` and `&`. A flag takes the next free bit. A group such as `all` is printed in place of its members. |
/// | `separator(", ")` | What is printed between flags: a comma or a bar, with any spaces. The default is `"\|"`. |
/// | `quoted` | Several flags are written as one string, `"a\|b"`. |
/// | `storage(i64)` | The integer type: `i8`, `i16`, `i32` (the default) or `i64`. |
/// | `summary("a rounding mode")` | What errors call a value. |
/// | `format(value)` | The attribute's text, as in [`types!`]. The default is `"<" value ">"`; this example gives `#index<cmp_predicate eq>`. |
///
/// A case is spelled as in MLIR, in quotes if need be, and may have a doc comment; `as` picks its Rust name.
///
/// Each type is `Display`, an `EnumSpec` (`value`, `from_value`, `attr`, `from_attr`, `parse`, `print`) and an
/// `AttrSpec`, so it can be an op's attribute or a parameter. There, `Keyword<E>` stores the bare integer and
/// writes just the names, and `Quoted<E>` writes a string.
///
/// The constant `ENUM_ATTRIBUTES` lists the definitions of those with a mnemonic; `dialect "arith" as NAME;`
/// renames it. A dialect that also uses [`attributes!`] lists `join_defs![ATTRIBUTES, ENUM_ATTRIBUTES]`.
#[proc_macro]
pub fn enums(input: TokenStream) -> TokenStream {
    finish(enums::expand(input.into()))
}

/// Declares a dialect's types.
///
/// ```text
/// types! { dialect "toy";
///     /// An address.
///     PointerType = "ptr" {
///         parameters(pointee: TypeAttr, addressSpace: UI32Attr = 0, tag: optional StrAttr)
///         format("<" pointee ("," addressSpace^)? ("as" tag^)? ">")
///         verify(verify::pointer) implements(MemRefElement)
///     }
///     /// Orders asynchronous work.
///     TokenType = "token" {}
/// }
/// ```
///
/// | clause | meaning |
/// |---|---|
/// | `parameters(name: Spec, ...)` | `Spec` is an `AttrSpec`: a stock one, a declared type, attribute or enum, or `List<Spec>`. `optional Spec` may be absent; `Spec = value` has a default, which is not printed. |
/// | `format(...)` | The text after the mnemonic. The default is `"<" params ">"`, or nothing without parameters. |
/// | `syntax(parse, print)` | Hand-written text instead: `fn(&mut Parser) -> Result<Self>` and `fn(Self, &mut AttrPrinter)`. |
/// | `verify(f)` | Further rules: `fn(Self) -> Result`. |
/// | `alias("name")`, `alias(f)` | Prints values once at the top of the file, under this name: `fn(Self) -> Option<impl Into<Cow<'static, str>>>`. |
/// | `shaped(f)` | It has the shape and element type of a tensor, so `dense<...>` can be of this type: `fn(Self) -> Type`. |
/// | `implements(A, B)` | Interfaces, which you implement for the unit struct `PointerTypeDef`. |
///
/// A format mentions each parameter once, and is spaced as MLIR spaces it:
///
/// | element | text |
/// |---|---|
/// | `"<"`, `"as"` | Punctuation or a keyword. `""` drops the next space and `" "` forces one. |
/// | `name` | The parameter, without what its `Spec` implies: `3` for `3 : ui32`, `<f32>` for `!toy.ptr<f32>`. |
/// | `qualified(name)` | The parameter in full. |
/// | `params` | All parameters, with commas between them. |
/// | `struct(a, qualified(b))`, `struct(params)` | `a = 1, b = 2`, read in any order. |
/// | `("," a^)?`, `("<" a^ ">") : ("none")?` | A group that is written if its anchor `^` is present, with an optional alternative. Its parameters are optional or have defaults. |
///
/// Each declaration gives a `Copy` wrapper that derefs and converts to `Type`, with `new(parameters...)`, an
/// accessor for each parameter in snake case, `cast(Type) -> Option<Self>`, `check()` (`new` does not verify),
/// `def()`, and `CONSTRAINT` for operands and results. It is also an `AttrSpec`, so it can be a parameter.
///
/// The constant `TYPES` lists the definitions for the dialect's table; `dialect "toy" as NAME;` renames it.
#[proc_macro]
pub fn types(input: TokenStream) -> TokenStream {
    finish(parametric::expand(input.into(), Family::Types))
}

/// Declares a dialect's attributes, with the clauses and formats of [`types!`].
///
/// ```text
/// attributes! { dialect "toy";
///     /// A source file.
///     FileAttr = "file" {
///         parameters(name: StrAttr, line: UI32Attr = 0, imports: List<FileAttr> = &[])
///         format("<" struct(name, line) ("imports" imports^)? ">") alias("file")
///     }
/// }
/// ```
///
/// In place of `shaped`, `typed(f)` with `fn(Self) -> Type`, makes a typed attribute, which is printed with `: type`.
///
/// Each wrapper derefs and converts to `Attr`, and is the `AttrSpec` that names it in ops and parameters. The
/// constant `ATTRIBUTES` lists the definitions.
#[proc_macro]
pub fn attributes(input: TokenStream) -> TokenStream {
    finish(parametric::expand(input.into(), Family::Attributes))
}
