//! The conversation with one editor.

use std::collections::HashMap;
use std::sync::{Arc, mpsc};

use gen_lsp_types::{self as lsp, PublishDiagnosticsParams, TextDocumentPositionParams, Uri};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use terrace_ir::Context;
use terrace_source::{Result, bail, error};
use terrace_support::threads::with_deep_stack;

use crate::checker::check;
use crate::document::Document;
use crate::navigation::{Subject, outline};

/// Work for the thread that publishes diagnostics. It all goes through that one, so it arrives in order.
enum Job {
    Check(Arc<Document>),
    Clear(Uri),
}

struct Session<'a> {
    context: &'a Context,
    documents: HashMap<Uri, Arc<Document>>,
    jobs: mpsc::Sender<Job>,
}

pub(crate) fn serve(context: &Context, connection: &Connection) -> Result {
    let broken = |cause| error!("cannot talk to the editor: {cause}");
    let (id, _) = connection.initialize_start().map_err(broken)?;
    connection.initialize_finish(id, description()).map_err(broken)?;
    let (jobs, queue) = mpsc::channel();
    std::thread::scope(|scope| {
        scope.spawn(move || with_deep_stack(move || publish_diagnostics(context, connection, queue)));
        let mut session = Session { context, documents: HashMap::new(), jobs };
        let outcome = with_deep_stack(|| session.converse(connection));
        session.documents.values().for_each(|document| document.retire());
        outcome
    })
}

fn description() -> Value {
    json!({
        "serverInfo": { "name": "terrace", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "textDocumentSync": { "openClose": true, "change": lsp::TextDocumentSyncKind::Incremental },
            "completionProvider": { "triggerCharacters": ["%", "^", "@", "#", "!", "."] },
            "definitionProvider": true,
            "documentSymbolProvider": true,
            "hoverProvider": true,
            "referencesProvider": true,
            "renameProvider": { "prepareProvider": true },
        },
    })
}

fn publish_diagnostics(context: &Context, connection: &Connection, queue: mpsc::Receiver<Job>) {
    let reports = queue.into_iter().filter_map(|job| match job {
        Job::Check(document) => check(context, &document),
        Job::Clear(uri) => Some(PublishDiagnosticsParams { uri, version: None, diagnostics: Vec::new() }),
    });
    // A closed connection ends the conversation too, which reports it.
    reports.for_each(|report| _ = notify(connection, "textDocument/publishDiagnostics", json!(report)));
}

fn notify(connection: &Connection, method: &str, params: Value) -> Result {
    send(connection, Notification::new(method.to_owned(), params).into())
}

fn send(connection: &Connection, message: Message) -> Result {
    connection.sender.send(message).map_err(|_| error!("the editor has closed the connection"))
}

fn params<P: DeserializeOwned>(params: &Value) -> Result<P> {
    P::deserialize(params).map_err(|cause| error!("the parameters are malformed: {cause}"))
}

impl Session<'_> {
    fn converse(&mut self, connection: &Connection) -> Result {
        let mut is_shut_down = false;
        for message in &connection.receiver {
            match message {
                Message::Request(request) if request.method == "shutdown" => {
                    is_shut_down = true;
                    send(connection, Response::new_ok(request.id, ()).into())?;
                }
                Message::Request(request) => send(connection, self.respond(request).into())?,
                Message::Notification(notification) if notification.method == "exit" => break,
                Message::Notification(notification) => {
                    if let Err(error) = self.take_note(&notification) {
                        let message = json!({ "type": lsp::MessageType::Error, "message": error.message() });
                        notify(connection, "window/showMessage", message)?;
                    }
                }
                Message::Response(_) => {}
            }
        }
        if is_shut_down { Ok(()) } else { bail!("the editor left without asking for a shutdown") }
    }

    fn take_note(&mut self, notification: &Notification) -> Result {
        let document = match notification.method.as_str() {
            "textDocument/didOpen" => {
                let item = params::<lsp::DidOpenTextDocumentParams>(&notification.params)?.text_document;
                Arc::new(Document::new(item.uri, item.version, item.text.into_bytes())?)
            }
            "textDocument/didChange" => {
                let change: lsp::DidChangeTextDocumentParams = params(&notification.params)?;
                let old = Arc::clone(self.document(&change.text_document.text_document_identifier.uri)?);
                let apply = |old: Arc<Document>, edit| {
                    old.retire();
                    old.changed(change.text_document.version, edit).map(Arc::new)
                };
                change.content_changes.into_iter().try_fold(old, apply)?
            }
            "textDocument/didClose" => {
                let uri = params::<lsp::DidCloseTextDocumentParams>(&notification.params)?.text_document.uri;
                self.documents.remove(&uri).into_iter().for_each(|document| document.retire());
                _ = self.jobs.send(Job::Clear(uri));
                return Ok(());
            }
            _ => return Ok(()),
        };
        self.documents.insert(document.uri.clone(), Arc::clone(&document));
        _ = self.jobs.send(Job::Check(document));
        Ok(())
    }

    fn document(&self, uri: &Uri) -> Result<&Arc<Document>> {
        self.documents.get(uri).ok_or_else(|| error!("'{}' is not open", uri.0))
    }

    fn respond(&self, request: Request) -> Response {
        match self.answer(&request.method, &request.params) {
            Ok(Some(answer)) => Response::new_ok(request.id, answer),
            Ok(None) => Response::new_err(
                request.id,
                ErrorCode::MethodNotFound as i32,
                format!("'{}' is not offered", request.method),
            ),
            Err(error) => {
                Response::new_err(request.id, ErrorCode::RequestFailed as i32, error.message().to_owned())
            }
        }
    }

    /// Gives `None` for a method that is not known.
    fn answer(&self, method: &str, given: &Value) -> Result<Option<Value>> {
        let subject = || -> Result<Subject<'_>> {
            let TextDocumentPositionParams { text_document, position } = params(given)?;
            let document = self.document(&text_document.uri)?;
            Ok(Subject { document, names: document.names(self.context), offset: document.offset(position) })
        };
        Ok(Some(match method {
            "textDocument/completion" => json!(subject()?.completions(self.context)),
            "textDocument/definition" => {
                let subject = subject()?;
                json!(subject.definition().map(|found| subject.document.location(&found.token.range)))
            }
            "textDocument/documentSymbol" => {
                let document =
                    self.document(&params::<lsp::DocumentSymbolParams>(given)?.text_document.uri)?;
                json!(outline(document, document.names(self.context)))
            }
            "textDocument/hover" => json!(subject()?.hover(self.context)),
            "textDocument/prepareRename" => {
                let subject = subject()?;
                json!(subject.renamable().map(|range| subject.document.range(&range)))
            }
            "textDocument/references" => {
                json!(
                    subject()?.references(params::<lsp::ReferenceParams>(given)?.context.include_declaration)
                )
            }
            "textDocument/rename" => json!(subject()?.rename(&params::<lsp::RenameParams>(given)?.new_name)?),
            _ => return Ok(None),
        }))
    }
}
