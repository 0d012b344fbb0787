//! Finds the errors of a document, unless it changes first.

use std::ops::Range;

use gen_lsp_types::{
    self as lsp, DiagnosticRelatedInformation, DiagnosticSeverity, PublishDiagnosticsParams,
};
use terrace_ir::Context;
use terrace_source::{Diagnostic, Place, Severity, token_end};
use terrace_text::inspection::Question;

use crate::document::Document;

/// Gives `None` if the document became stale, which also cuts the work short.
pub(crate) fn check(context: &Context, document: &Document) -> Option<PublishDiagnosticsParams> {
    let is_stale = || document.is_stale();
    let errors = (!is_stale()).then(|| document.inspect(context, Question::Errors(&is_stale)).errors)?;
    let mut diagnostics: Vec<_> = errors.iter().map(|error| convert(document, error)).collect();
    diagnostics.sort_by_key(|diagnostic| diagnostic.range.start);
    (!is_stale()).then(|| PublishDiagnosticsParams {
        uri: document.uri.clone(),
        version: Some(document.version),
        diagnostics,
    })
}

fn convert(document: &Document, diagnostic: &Diagnostic) -> lsp::Diagnostic {
    let range = span(document, diagnostic.place()).unwrap_or_default();
    let notes = diagnostic.notes().iter().map(|note| DiagnosticRelatedInformation {
        location: document.location(&span(document, note.place()).unwrap_or(range.clone())),
        message: note.message().to_owned(),
    });
    lsp::Diagnostic {
        range: document.range(&range),
        severity: Some(match diagnostic.severity() {
            Severity::Error => DiagnosticSeverity::Error,
            Severity::Warning => DiagnosticSeverity::Warning,
            Severity::Note | Severity::Remark => DiagnosticSeverity::Information,
        }),
        source: Some("terrace".to_owned()),
        message: diagnostic.message().to_owned().into(),
        related_information: Some(notes.collect()),
        ..lsp::Diagnostic::default()
    }
}

/// The text that `place` points to, if that is in the document.
fn span(document: &Document, place: &Place) -> Option<Range<u32>> {
    match *place {
        Place::Span { ref source, start, end } if source.name() == document.source.name() => {
            let token_end = || token_end(document.text(), start as usize).map_or(start, |end| end as u32);
            Some(start..if end > start { end } else { token_end() })
        }
        _ => None,
    }
}
