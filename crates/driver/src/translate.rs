//! The tool that writes MLIR in another language.

use std::ffi::OsString;

use terrace_ir::{Context, Ir};
use terrace_source::{Diagnostic, Result, bail, ensure, error};

use crate::help::{flag_list, row};
use crate::job::{Product, Sink};
use crate::options::{Options, TRANSLATE_SECTIONS};
use crate::timing::Timings;
use crate::tool::Steps;
use crate::{Tool, Work};

/// A way to write IR in another language.
#[derive(Clone, Copy)]
pub struct Translation {
    /// Its flag, without dashes.
    pub name: &'static str,
    /// What it does, in a line.
    pub doc: &'static str,
    /// Gives the whole output for valid IR, as text or binary data.
    pub export: fn(&Ir) -> Result<Vec<u8>>,
}

/// A tool with mlir-translate's command line, over a choice of dialects and translations.
///
/// ```
/// use terrace_driver::{Translate, Translation};
///
/// let root = Translation { name: "root", doc: "Name the root", export: |ir| Ok(ir.root().name(ir).into()) };
/// let translate = Translate::new(terrace_ir::Context::new().with_unregistered(true), &[root]);
/// let run = translate.capture(["--root", "--no-implicit-module"], r#""toy.nop"() : () -> ()"#);
/// assert_eq!(run.output, b"toy.nop");
/// ```
pub type Translate = Tool<Vec<Translation>>;

impl Translate {
    /// A tool that knows the dialects of `context`, and has a flag for each of `translations`.
    pub fn new(context: Context, translations: &[Translation]) -> Self {
        Self::with_work("translate", context, translations.to_vec())
    }
}

impl Work for Vec<Translation> {}

impl Steps for Vec<Translation> {
    fn options(&self, arguments: &[OsString]) -> Result<Options> {
        let names: Vec<_> = self.iter().map(|translation| translation.name).collect();
        let mut options = Options::parse(arguments, TRANSLATE_SECTIONS, &names, |options, name, value| {
            ensure!(value.is_none(), "'--{name}' takes no value");
            match options.translation.replace(name) {
                Some(first) if first != name => {
                    bail!("only one translation can run, but got '--{first}' and '--{name}'")
                }
                _ => Ok(()),
            }
        })?;
        // MLIR's marker is no comment in other languages.
        options.output_marker.get_or_insert_default();
        Ok(options)
    }

    fn help(&self, name: &str, _: &[&str]) -> Result<String> {
        Ok(format!(
            "Reads MLIR, verifies it and writes it in another language.\n\n\
             Usage: {name} --TRANSLATION [FLAG]... [FILE]\n\n\
             Without a FILE, or with '-', it reads standard input. Flags take one dash or two.\n\n{}{}",
            self.list(),
            flag_list(TRANSLATE_SECTIONS)
        ))
    }

    fn list(&self) -> String {
        let rows = self.iter().map(|translation| row(&format!("--{}", translation.name), translation.doc));
        format!("Translations:\n{}", rows.collect::<String>())
    }

    fn check(&self, options: &Options) -> Result {
        chosen(self, options).map(drop)
    }

    fn apply(
        &self,
        options: &Options,
        ir: &mut Ir,
        timings: &mut Timings,
        _: Sink,
    ) -> Result<Product, Vec<Diagnostic>> {
        let bytes = timings.measure("Translation", || (chosen(self, options)?.export)(ir));
        bytes.map(Product::Bytes).map_err(|error| vec![error.or_at(|| ir.root().place(ir))])
    }
}

fn chosen(translations: &[Translation], options: &Options) -> Result<Translation> {
    let found = translations.iter().find(|translation| Some(translation.name) == options.translation);
    found.copied().ok_or_else(|| error!("no translation was chosen; '--list-translations' lists them"))
}
