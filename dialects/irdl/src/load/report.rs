//! Explains why constraints are not met.

use terrace_api::prelude::*;

use super::solver::{Constraint, Failure, MAX_SEARCH_STEPS, Mismatch, Rule, Variable};

/// How many levels of constraints, and how many of each list, a message spells out.
const DEEPEST: usize = 3;
const LONGEST: usize = 6;

/// One of the values that were checked: what to call it, and where it was defined.
pub struct Subject {
    pub name: String,
    pub value: TypeOrAttr,
    pub place: Place,
}

fn show(value: TypeOrAttr) -> String {
    match value {
        TypeOrAttr::Type(ty) => ty.to_string(),
        TypeOrAttr::Attr(attr) => attr.to_string(),
    }
}

fn describe(constraints: &[Constraint], variable: Variable, depth: usize) -> String {
    let list = |variables: &[Variable], separator| {
        let shown = if depth < DEEPEST { variables.len().min(LONGEST) } else { 0 };
        let parts = variables[..shown].iter().map(|&variable| describe(constraints, variable, depth + 1));
        parts.chain((shown < variables.len()).then(|| "...".into())).collect::<Vec<_>>().join(separator)
    };
    let grouped = |text: String| if depth > 0 { format!("({text})") } else { text };
    match &constraints[variable as usize].rule {
        Rule::Any => "anything".into(),
        Rule::Is(value) => show(*value),
        Rule::Base(base) => format!("any {base}"),
        Rule::Parametric(base, parameters) if parameters.is_empty() => base.to_string(),
        Rule::Parametric(base, parameters) => format!("{base}<{}>", list(parameters, ", ")),
        Rule::AnyOf(alternatives) => grouped(list(alternatives, " or ")),
        Rule::AllOf(parts) => grouped(list(parts, " and ")),
    }
}

/// The error for `failure`. `subject` describes the demand at a position.
#[cold]
pub fn explain(
    constraints: &[Constraint],
    failure: Failure,
    subject: impl Fn(usize) -> Subject,
) -> Diagnostic {
    let Failure::Mismatch(Mismatch { subject: position, cause, bound }) = failure else {
        return error!("its constraints were not decided within the limit of {MAX_SEARCH_STEPS} steps");
    };
    let Subject { name, value, .. } = subject(position);
    let (found, place) = (show(cause.value), constraints[cause.variable as usize].place.clone());
    let what =
        if value == cause.value { name } else { format!("in {name}, which is {}, a parameter", show(value)) };
    let Some((wanted, earlier)) = bound else {
        let wanted = describe(constraints, cause.variable, 0);
        return error!("{what} must be {wanted}, but is {found}").with_note(place, "this is the constraint");
    };
    let (wanted, earlier) = (show(wanted), subject(earlier));
    let error = error!("{what} must be {wanted} to agree with {}, but is {found}", earlier.name)
        .with_note(place, "this constraint stands for one value throughout");
    match earlier.place {
        Place::Unknown => error,
        place => {
            error.with_note(place, format!("{}, which bound it to {wanted}, comes from here", earlier.name))
        }
    }
}
