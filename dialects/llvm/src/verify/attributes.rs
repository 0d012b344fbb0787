//! The dialect's attributes on the ops, arguments and results of any dialect.

use terrace_api::prelude::*;

use crate::*;

pub fn on_op(_: Op, _: &Ir, name: Name, value: Attr) -> Result {
    if name.bytes() != b"llvm.data_layout" {
        return Ok(());
    }
    let Some(layout) = value.as_str() else { bail!("'{name}' must be a string, but is {value}") };
    match layout.split('-').find(|entry| !layout.is_empty() && !is_layout_entry(entry)) {
        Some(entry) => bail!("'{entry}' is no entry of an LLVM data layout"),
        None => Ok(()),
    }
}

/// Whether `entry` has one of the letters of a data layout, and as many numbers as that takes.
fn is_layout_entry(entry: &str) -> bool {
    let (letters, numbers) =
        entry.split_at(entry.find(|next: char| !next.is_ascii_alphabetic()).unwrap_or(entry.len()));
    let counts = match letters {
        "e" | "E" => return numbers.is_empty(),
        "m" => return matches!(numbers, ":e" | ":l" | ":m" | ":o" | ":x" | ":w" | ":a"),
        "S" | "P" | "G" | "A" | "Fi" | "Fn" => 1..=1,
        "i" | "f" | "v" | "a" | "s" => 2..=3,
        "p" | "pu" | "pe" | "pue" | "peu" => 3..=5,
        "n" | "ni" => 1..=usize::MAX,
        _ => return false,
    };
    let may_omit_first = matches!(letters.as_bytes(), [b'p' | b'a' | b's', ..] | b"ni");
    let mut parts = numbers.split(':').enumerate();
    counts.contains(&parts.clone().count())
        && parts.all(|(index, part)| {
            part.parse::<u32>().is_ok() || index == 0 && part.is_empty() && may_omit_first
        })
}

/// The checks of attributes such as `llvm.noalias`.
pub struct ParameterRules;

/// What the attribute `llvm.name` must be, and what it can be attached to.
fn rule(name: &str) -> Option<(&'static AttrConstraint, TypeConstraint)> {
    use crate::constraints::POINTER;
    Some(match name {
        "noalias" | "readonly" | "readnone" | "writeonly" | "nest" | "nocapture" | "nofree" | "nonnull" => {
            (UnitAttr::CONSTRAINT, POINTER)
        }
        "sret" | "byval" | "byref" | "elementtype" | "inalloca" | "preallocated" => {
            (TypeAttr::CONSTRAINT, POINTER)
        }
        "align" | "dereferenceable" | "dereferenceable_or_null" => (IntegerAttr::CONSTRAINT, POINTER),
        "signext" | "zeroext" => (UnitAttr::CONSTRAINT, ANY_INTEGER),
        "noundef" | "inreg" | "returned" => (UnitAttr::CONSTRAINT, ANY_TYPE),
        "alignstack" => (IntegerAttr::CONSTRAINT, ANY_TYPE),
        _ => return None,
    })
}

/// Whether an argument or a result of type `ty` can have the attribute `name`.
pub fn suits_parameter(name: Name, ty: Type) -> bool {
    name.as_str().strip_prefix("llvm.").and_then(rule).is_none_or(|(_, target)| (target.accepts)(ty))
}

const ONLY_FOR_ARGUMENTS: [&str; 15] = [
    "alignstack",
    "allocalign",
    "allocptr",
    "byref",
    "byval",
    "inalloca",
    "nest",
    "nocapture",
    "nofree",
    "preallocated",
    "readnone",
    "readonly",
    "returned",
    "sret",
    "writeonly",
];

impl SignatureAttributes for ParameterRules {
    fn verify(
        &self,
        function: Op,
        ir: &Ir,
        part: SignaturePart,
        index: usize,
        name: Name,
        value: Attr,
    ) -> Result {
        let text = name.as_str();
        let Some(key) = text.strip_prefix("llvm.") else { return Ok(()) };
        ensure!(
            part == SignaturePart::Argument || !ONLY_FOR_ARGUMENTS.contains(&key),
            "only an argument can have '{name}'"
        );
        let Some((kind, target)) = rule(key) else { return Ok(()) };
        ensure!((kind.accepts)(value), "'{name}' must be {}, but is {value}", kind.summary);
        let types = function.interface::<dyn FunctionLike>(ir).map(|function| function.part_types(ir, part));
        // A type that is yet to be lowered may still become a suitable one.
        match types.and_then(|types| types.get(index)) {
            Some(&ty) if !(target.accepts)(ty) && is_compatible(ty) => {
                bail!("'{name}' is for {}, but {} {index} is {ty}", target.summary, part.noun())
            }
            _ => Ok(()),
        }
    }
}
