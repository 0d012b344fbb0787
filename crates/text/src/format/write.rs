use terrace_ir::{Arity, Field, Ir, Op, Region, Signature, Spacing, Types, ValueDef};

use super::{Element, Format};
use crate::{OpPrinter, RegionStyle};

/// A format with its spaces worked out and its literals joined.
pub(super) struct Program {
    steps: Vec<Step>,
    /// The attributes that the format shows outside its dictionary.
    shown: Vec<Field>,
    shows_all_attributes: bool,
}

enum Step {
    Text(String),
    Newline,
    /// The commonest elements, where the signature fixes the value's position.
    Operand(usize),
    OperandType(usize),
    ResultType(usize),
    Element(&'static Element),
    If {
        anchors: &'static [Field],
        then: Vec<Step>,
        otherwise: Vec<Step>,
    },
}

/// Spacing is decided as if every optional group were present, as in MLIR.
struct Compiler {
    signature: &'static Signature,
    spacing: Spacing,
    shown: Vec<Field>,
}

impl Compiler {
    fn compile(&mut self, elements: &'static [Element]) -> Vec<Step> {
        let mut steps = Vec::new();
        for element in elements {
            match *element {
                Element::Literal(text) | Element::Blank(text) => {
                    let space = if self.spacing.literal(text) { " " } else { "" };
                    if text == "\n" {
                        steps.push(Step::Newline)
                    } else {
                        push_text(&mut steps, &[space, text].concat())
                    }
                }
                Element::Flag(field) => self.shown.push(field),
                Element::AttrDict { .. } => {
                    self.spacing.dictionary();
                    steps.push(Step::Element(element));
                }
                Element::Optional { then, otherwise, anchors } => {
                    steps.push(Step::If {
                        anchors,
                        then: self.compile(then),
                        otherwise: self.compile(otherwise),
                    });
                }
                Element::Clauses(clauses) => steps.extend(self.compile(clauses)),
                _ => {
                    match *element {
                        Element::Field(field) | Element::QualifiedAttr(field) => self.shown.push(field),
                        Element::Custom(_, fields) => self.shown.extend(fields),
                        _ => {}
                    }
                    if self.spacing.value() {
                        push_text(&mut steps, " ");
                    }
                    steps.push(self.direct_step(element).unwrap_or(Step::Element(element)));
                }
            }
        }
        steps
    }

    fn direct_step(&self, element: &Element) -> Option<Step> {
        let position = |groups: &[ValueDef], field: Field| {
            let is_fixed = groups[..=field.index()].iter().all(|group| group.arity == Arity::Single);
            (is_fixed && groups[field.index()].constraint.def.is_none()).then_some(field.index())
        };
        let Signature { operands, results, .. } = self.signature;
        match *element {
            Element::Field(field @ Field::Operands(_)) => position(operands, field).map(Step::Operand),
            Element::Types(&[field @ Field::Operands(_)]) => position(operands, field).map(Step::OperandType),
            Element::Types(&[field @ Field::Results(_)]) => position(results, field).map(Step::ResultType),
            _ => None,
        }
    }
}

fn push_text(steps: &mut Vec<Step>, text: &str) {
    match steps.last_mut() {
        Some(Step::Text(earlier)) => earlier.push_str(text),
        _ => steps.push(Step::Text(text.into())),
    }
}

impl Format {
    #[inline]
    pub(crate) fn write(&self, op: Op, ir: &Ir, printer: &mut OpPrinter<'_>) {
        let program = self.printing.get_or_init(|| {
            let signature = op.def(ir).signature;
            let mut compiler = Compiler { signature, spacing: Spacing::START, shown: Vec::new() };
            let steps = compiler.compile(self.elements);
            for group in signature.operands {
                if let Arity::Nested(sizes) = group.arity {
                    compiler.shown.push(sizes);
                }
            }
            compiler.shown.retain(|field| matches!(field, Field::Attribute(_)));
            let is_shown = |field: &Field| compiler.shown.contains(field) || signature.is_group_sizes(*field);
            let shows_all_attributes = signature.attributes_by_name().iter().all(is_shown);
            Program { steps, shown: compiler.shown, shows_all_attributes }
        });
        program.run(&program.steps, op, ir, printer);
    }
}

impl Program {
    fn run(&self, steps: &[Step], op: Op, ir: &Ir, p: &mut OpPrinter<'_>) {
        for step in steps {
            match step {
                Step::Text(text) => _ = p.text(text),
                Step::Newline => _ = p.newline(),
                Step::Operand(index) => _ = p.operand(op.operand(ir, *index)),
                Step::OperandType(index) => _ = p.ty(op.operand(ir, *index).ty(ir)),
                Step::ResultType(index) => _ = p.ty(op.result(ir, *index).ty(ir)),
                Step::Element(element) => self.element(element, op, ir, p),
                Step::If { anchors, then, otherwise } => {
                    let is_present = anchors.iter().any(|&anchor| is_present(ir, op, anchor));
                    self.run(if is_present { then } else { otherwise }, op, ir, p);
                }
            }
        }
    }

    #[inline]
    fn element(&self, element: &Element, op: Op, ir: &Ir, p: &mut OpPrinter<'_>) {
        let types =
            |fields: &[Field]| fields.iter().flat_map(|&field| op.types_of(ir, field)).collect::<Types>();
        match *element {
            Element::Field(field) => _ = p.field(op, field),
            Element::QualifiedAttr(field) => {
                op.attr_of(ir, field).into_iter().for_each(|value| _ = p.attr(value));
            }
            Element::Types(&[field]) => _ = p.field_types(op, field),
            Element::Types(fields) | Element::QualifiedTypes(fields) => _ = p.types(&types(fields)),
            Element::FunctionalType(inputs, results) => _ = p.function_type(&types(inputs), &types(results)),
            Element::AttrDict { keyword: false } if self.shows_all_attributes => {
                p.dictionary(" ", op.discardable_attrs(ir));
            }
            Element::AttrDict { keyword } => {
                let is_hidden = |field| self.shown.contains(&field) || !is_present(ir, op, field);
                p.remaining_attrs(op, if keyword { " attributes " } else { " " }, is_hidden);
            }
            Element::Custom(directive, fields) => (directive.print)(op, ir, p, fields),
            Element::Literal(_)
            | Element::Blank(_)
            | Element::Flag(_)
            | Element::Optional { .. }
            | Element::Clauses(_) => {
                unreachable!("compiled into other steps")
            }
        }
    }
}

/// Whether a field has anything to show: an attribute that equals its default has not.
#[inline]
fn is_present(ir: &Ir, op: Op, field: Field) -> bool {
    let signature = op.def(ir).signature;
    match field {
        Field::Operands(_) | Field::Results(_) => !op.range_of(ir, field).is_empty(),
        Field::Attribute(_) => {
            op.attr_of(ir, field).is_some_and(|value| Some(value) != signature.default_of(field))
        }
        Field::Regions(_) => op
            .get_region(ir, field.index())
            .is_some_and(|region| signature.regions[field.index()].is_variadic || !region.is_empty(ir)),
        Field::Successors(_) => op.successor_count(ir) > field.index(),
    }
}

/// Writing fields as a format would, for hand-written syntax too.
impl OpPrinter<'_> {
    /// Writes a group of operands, an attribute, regions or successors.
    #[inline]
    pub fn field(&mut self, op: impl Into<Op>, field: Field) -> &mut Self {
        let (op, ir) = (op.into(), self.ir());
        let (signature, index) = (op.def(ir).signature, field.index());
        let count = |is_variadic: bool| if is_variadic { usize::MAX } else { 1 };
        match field {
            Field::Operands(_) if matches!(signature.operands[index].arity, Arity::Nested(_)) => {
                self.join(", ", op.value_lists_of(ir, field), |p, list| p.text("(").operands(list).text(")"))
            }
            Field::Operands(_) | Field::Results(_) => self.operands(op.iter_values_of(ir, field)),
            Field::Attribute(_) => match op.attr_of(ir, field).or_else(|| signature.default_of(field)) {
                Some(value) => self.constrained(value, signature.attributes[index].constraint),
                None => self,
            },
            Field::Regions(_) => {
                let regions = op.regions(ir).skip(index).take(count(signature.regions[index].is_variadic));
                self.join(", ", regions, |p, region| p.region(region, format_style(ir, op, region)))
            }
            Field::Successors(_) => {
                let blocks =
                    op.successors(ir).skip(index).take(count(signature.successors[index].is_variadic));
                self.join(", ", blocks, Self::successor)
            }
        }
    }

    /// Writes the types of a group of operands or results.
    #[inline]
    pub fn field_types(&mut self, op: impl Into<Op>, field: Field) -> &mut Self {
        let (op, ir) = (op.into(), self.ir());
        let group = op.def(ir).signature.group(field).expect("only operands and results have types to write");
        let values = op.iter_values_of(ir, field);
        match group.arity {
            Arity::Single if group.constraint.def.is_some() => {
                self.join("", values, |p, value| p.stripped_type(value.ty(ir)))
            }
            Arity::Nested(_) => self
                .join(", ", op.value_lists_of(ir, field), |p, list| p.text("(").value_types(list).text(")")),
            _ => self.value_types(values),
        }
    }
}

/// An implicit terminator is left out if reading the text would give the same one.
fn format_style(ir: &Ir, op: Op, region: Region) -> RegionStyle {
    let is_plain =
        |last: Op| last.operand_count(ir) + last.result_count(ir) == 0 && last.attrs(ir).is_empty();
    let last = region.entry(ir).and_then(|entry| entry.last_op(ir));
    let is_implicit = op.def(ir).implicit_terminator.is_some() && last.is_some_and(is_plain);
    RegionStyle { terminator: !is_implicit, ..RegionStyle::FULL }
}
