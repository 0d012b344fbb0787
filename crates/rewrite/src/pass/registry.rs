//! The passes that pipelines may name.

use std::collections::BTreeMap;
use std::fmt::Write;

use terrace_source::{MlirName, Result, error};

use super::pipeline::Scheduled;
use super::{Anchor, OptionHelp, Pass, PassOption, Statistic, options};

/// The passes that flags and pipelines may name.
#[derive(Clone, Default)]
pub struct PassRegistry {
    passes: BTreeMap<&'static str, PassInfo>,
}

/// What is known of a registered pass.
#[derive(Clone, Copy)]
pub struct PassInfo {
    /// [`Pass::NAME`].
    pub name: &'static str,
    /// [`Pass::DOC`].
    pub doc: &'static str,
    /// [`Pass::ANCHOR`].
    pub anchor: Anchor,
    /// [`Pass::STATISTICS`].
    pub statistics: &'static [Statistic],
    options: fn() -> Vec<OptionHelp>,
    create: fn(&str, &PassRegistry) -> Result<Scheduled>,
}

impl PassRegistry {
    /// A registry without passes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a pass, in place of any other of its name.
    pub fn register<P: Pass + Default>(&mut self) {
        let info = PassInfo {
            name: P::NAME,
            doc: P::DOC,
            anchor: P::ANCHOR,
            statistics: P::STATISTICS,
            options: || P::default().options().iter().map(PassOption::help).collect(),
            create: |text, registry| {
                let mut pass = P::default();
                options::set_all(P::NAME, &mut pass.options(), text)?;
                pass.prepare(registry)?;
                Ok(Scheduled::new(pass))
            },
        };
        self.passes.insert(P::NAME, info);
    }

    /// The pass with this name.
    pub fn get(&self, name: &str) -> Option<&PassInfo> {
        self.passes.get(name)
    }

    /// Every pass, sorted by name.
    pub fn passes(&self) -> impl Iterator<Item = &PassInfo> {
        self.passes.values()
    }

    /// The pass with this name, or an error with a guess at what was meant.
    pub fn find(&self, name: &str) -> Result<&PassInfo> {
        let hint = || MlirName::Pass.hint(name, self.passes.keys());
        self.get(name).ok_or_else(|| error!("there is no pass '{name}'{}", hint()))
    }

    pub(super) fn create(&self, name: &str, options: &str) -> Result<Scheduled> {
        let create = self.find(name)?.create;
        create(options, self).map_err(|error| error.prefixed(format_args!("pass '{name}': ")))
    }
}

impl PassInfo {
    /// The options, with their defaults.
    pub fn options(&self) -> Vec<OptionHelp> {
        (self.options)()
    }

    /// The pass's page of help.
    pub fn help(&self) -> String {
        let mut page = format!("--{}\n  {}\n", self.name, self.doc);
        if let Anchor::Op(name) = self.anchor {
            _ = writeln!(page, "  Runs on each {name}");
        }
        for (index, OptionHelp { name, doc, accepts, default }) in self.options().into_iter().enumerate() {
            let heading = if index == 0 { "\nOptions:\n" } else { "" };
            let default = if default.is_empty() { default } else { format!(" (default: {default})") };
            _ = writeln!(page, "{heading}  {name}=<{accepts}>\n      {doc}{default}");
        }
        for (index, Statistic { name, doc }) in self.statistics.iter().enumerate() {
            _ = writeln!(page, "{}  {name}: {doc}", if index == 0 { "\nStatistics:\n" } else { "" });
        }
        page
    }
}
