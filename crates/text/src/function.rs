//! The syntax that functions and calls of all dialects share.

use terrace_ir::{Attr, Field, Op, Region, Type, Types};
use terrace_source::{Result, Tokens};

use crate::{Argument, OpParser, OpPrinter, RegionStyle};

/// `(%a: i32 {attributes}, ...) -> (f32 {attributes})`, or the same without the names.
#[derive(Default)]
pub struct FunctionHeader<'a> {
    /// The arguments, if they have names.
    pub arguments: Vec<Argument<'a>>,
    /// The type of each argument.
    pub inputs: Types,
    /// The type of each result.
    pub results: Types,
    /// An array with a dictionary for each argument, unless all are empty.
    pub input_attrs: Option<Attr>,
    /// An array with a dictionary for each result, unless all are empty.
    pub result_attrs: Option<Attr>,
    /// Whether the arguments end with `...`.
    pub is_variadic: bool,
}

fn array_unless_all_empty(dictionaries: &[Attr]) -> Option<Attr> {
    dictionaries
        .iter()
        .any(|&dictionary| dictionary != Attr::EMPTY_DICTIONARY)
        .then(|| Attr::array(dictionaries))
}

fn dictionary_at(array: Option<Attr>, position: usize) -> Attr {
    array.and_then(|array| array.as_array()?.get(position).copied()).unwrap_or(Attr::EMPTY_DICTIONARY)
}

/// Functions.
impl<'a> OpParser<'a> {
    /// Reads the arguments and results of a function or a call.
    pub fn function_header(&mut self, allow_variadic: bool) -> Result<FunctionHeader<'a>> {
        let (mut header, mut dictionaries) = (FunctionHeader::default(), Vec::new());
        self.delimited("(", ")", |p| {
            let is_named = p.peek() == b'%';
            if header.is_variadic {
                return Err(p.error("nothing may follow '...'"));
            } else if allow_variadic && p.eat("...") {
                header.is_variadic = true;
            } else if !header.inputs.is_empty() && is_named == header.arguments.is_empty() {
                return Err(p.error("either all arguments have names or none has"));
            } else if is_named {
                let argument = p.typed_argument(true)?;
                header.inputs.push(argument.ty);
                dictionaries.push(argument.attributes);
                header.arguments.push(argument);
            } else {
                header.inputs.push(p.ty()?);
                dictionaries.push(p.optional_dictionary()?);
                if p.at("loc") {
                    p.skip_location()?;
                }
            }
            Ok(())
        })?;
        header.input_attrs = array_unless_all_empty(&dictionaries);
        if self.eat("->") {
            if self.peek() != b'(' {
                header.results.push(self.ty()?);
                return Ok(header);
            }
            let dictionaries = self.list("(", ")", |p| {
                header.results.push(p.ty()?);
                p.optional_dictionary()
            })?;
            header.result_attrs = array_unless_all_empty(&dictionaries);
        }
        Ok(header)
    }

    /// Reads the body of a function into the region `field`, if there is one.
    pub fn function_body(&mut self, field: Field, header: &FunctionHeader<'a>) -> Result {
        let start = self.offset();
        if self.at("{") && self.region(field, &header.arguments)?.is_empty(self.ir()) {
            return Err(
                self.error_at(start, "a function's body cannot be empty; leave out the braces to declare it")
            );
        }
        Ok(())
    }
}

/// Functions.
impl OpPrinter<'_> {
    /// Writes `(arguments)`, with the names that `body` gives them if it has blocks.
    pub fn function_inputs(
        &mut self,
        inputs: &[Type],
        attrs: Option<Attr>,
        body: Option<Region>,
        is_variadic: bool,
    ) -> &mut Self {
        let ir = self.ir();
        let entry = body.and_then(|body| body.entry(ir));
        self.text("(").join(", ", inputs.iter().enumerate(), |p, (position, &ty)| match entry {
            Some(entry) => p.typed_argument(entry.argument(ir, position), dictionary_at(attrs, position)),
            None => p.type_with_attrs(ty, dictionary_at(attrs, position)),
        });
        if is_variadic {
            self.text(if inputs.is_empty() { "..." } else { ", ..." });
        }
        self.text(")")
    }

    /// Writes ` -> results`, unless there are none.
    pub fn function_results(&mut self, results: &[Type], attrs: Option<Attr>) -> &mut Self {
        if results.len() == 1 && dictionary_at(attrs, 0) == Attr::EMPTY_DICTIONARY || results.is_empty() {
            return self.optional_arrow_types(results);
        }
        let results = results.iter().enumerate();
        self.text(" -> (")
            .join(", ", results, |p, (position, &ty)| p.type_with_attrs(ty, dictionary_at(attrs, position)))
            .text(")")
    }

    /// Writes ` {...}` for the first region of a function, unless it is a declaration.
    pub fn function_body(&mut self, function: impl Into<Op>) -> &mut Self {
        let body = function.into().region(self.ir(), 0);
        if body.is_empty(self.ir()) { self } else { self.text(" ").region(body, RegionStyle::body(true)) }
    }

    fn type_with_attrs(&mut self, ty: Type, attributes: Attr) -> &mut Self {
        self.ty(ty).dictionary(" ", attributes.as_dictionary().unwrap_or_default())
    }
}
