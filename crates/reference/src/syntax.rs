//! An op's declared format, spelled for people.

use terrace_ir::{Field, OpDef, Signature};
use terrace_text::{CustomForm, Element, OpSyntax};

/// Literal text is quoted, and what is in brackets may be left out.
pub(crate) fn describe(def: &'static OpDef) -> Option<String> {
    let CustomForm::Format(format) = OpSyntax::of(def).form? else { return None };
    Some(format!("{} {}", def.name, sequence(def.signature, format.elements())).trim_end().to_owned())
}

fn sequence(signature: &Signature, elements: &[Element]) -> String {
    let names = |fields: &[Field]| {
        fields.iter().map(|&field| signature.name_of(field)).collect::<Vec<_>>().join(", ")
    };
    let spell = |element: &Element| {
        Some(match *element {
            Element::Blank(_) | Element::Flag(_) => return None,
            Element::Literal(text) => format!("'{text}'"),
            Element::Field(field @ Field::Operands(_)) => format!("%{}", signature.name_of(field)),
            Element::Field(field @ Field::Successors(_)) => format!("^{}", signature.name_of(field)),
            Element::Field(field) | Element::QualifiedAttr(field) => signature.name_of(field).to_owned(),
            Element::Types(fields) | Element::QualifiedTypes(fields) => format!("type({})", names(fields)),
            Element::FunctionalType(inputs, results) => {
                format!("'(' type({}) ')' '->' type({})", names(inputs), names(results))
            }
            Element::AttrDict { keyword } => {
                format!("[{}{{...}}]", if keyword { "'attributes' " } else { "" })
            }
            Element::Optional { then, otherwise: [], .. } => format!("[{}]", sequence(signature, then)),
            Element::Optional { then, otherwise, .. } => {
                format!("({} | {})", sequence(signature, then), sequence(signature, otherwise))
            }
            Element::Clauses(clauses) => sequence(signature, clauses),
            Element::Custom(_, fields) => format!("<{}>", names(fields)),
        })
    };
    elements.iter().filter_map(spell).collect::<Vec<_>>().join(" ")
}
