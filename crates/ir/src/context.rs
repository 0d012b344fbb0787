//! The dialects and options in force.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use terrace_attributes::{DialectLookup, ParametricDef};
use terrace_source::{Diagnostic, MlirName, Result, did_you_mean, error};

use crate::{Dialect, OpDef, Pattern};

/// The dialects that IR may use, and the options that apply to it. Cloning is cheap.
#[derive(Clone, Default)]
pub struct Context {
    dialects: Arc<FxHashMap<&'static str, Arc<Loaded>>>,
    /// The dialects that have patterns of their own, sorted by name.
    with_patterns: Arc<Vec<&'static Dialect>>,
    allows_unregistered: bool,
    is_single_threaded: bool,
}

/// A dialect with its ops by name, indexed on first use to keep start-up quick.
struct Loaded {
    dialect: &'static Dialect,
    ops: OnceLock<FxHashMap<&'static str, &'static OpDef>>,
}

impl Context {
    /// A context without dialects.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a dialect and those that it depends on.
    ///
    /// # Panics
    /// If another dialect of the same name is loaded.
    #[must_use]
    pub fn with_dialect(mut self, dialect: &'static Dialect) -> Self {
        if let Some(loaded) = self.dialect(dialect.name) {
            assert!(std::ptr::eq(loaded, dialect), "two dialects are named '{}'", dialect.name);
            return self;
        }
        Arc::make_mut(&mut self.dialects)
            .insert(dialect.name, Arc::new(Loaded { dialect, ops: OnceLock::new() }));
        if !dialect.patterns.is_empty() {
            let list = Arc::make_mut(&mut self.with_patterns);
            list.insert(list.partition_point(|other| other.name < dialect.name), dialect);
        }
        dialect.dependencies.iter().copied().fold(self, Self::with_dialect)
    }

    /// Sets whether ops, types and attributes of unknown dialects are accepted. By default they are not.
    #[must_use]
    pub fn with_unregistered(self, allowed: bool) -> Self {
        Self { allows_unregistered: allowed, ..self }
    }

    /// Sets whether work is spread over the machine's cores, as it is by default. Results are the same.
    #[must_use]
    pub fn with_threads(self, enabled: bool) -> Self {
        Self { is_single_threaded: !enabled, ..self }
    }

    /// Whether work may be spread over several threads.
    pub fn uses_threads(&self) -> bool {
        !self.is_single_threaded
    }

    /// The loaded dialect with this name.
    pub fn dialect(&self, name: &str) -> Option<&'static Dialect> {
        Some(self.dialects.get(name)?.dialect)
    }

    /// The loaded dialects, sorted by name.
    pub fn dialects(&self) -> Vec<&'static Dialect> {
        let mut dialects: Vec<_> = self.dialects.values().map(|loaded| loaded.dialect).collect();
        dialects.sort_by_key(|dialect| dialect.name);
        dialects
    }

    /// The op with this full name, such as `arith.addi`.
    pub fn op(&self, name: &str) -> Option<&'static OpDef> {
        let loaded = self.dialects.get(name.split_once('.')?.0)?;
        let index = || loaded.dialect.op_defs().map(|def| (def.name, def)).collect();
        loaded.ops.get_or_init(index).get(name).copied().or_else(|| (loaded.dialect.late_op)(name))
    }

    /// The op with this full name, which may be one that no dialect declares if such ops are allowed.
    pub fn op_or_unregistered(&self, name: &str) -> Result<&'static OpDef> {
        self.op(name).map(Ok).unwrap_or_else(|| {
            let dialect = self.dialect(name.split_once('.').map_or(name, |(dialect, _)| dialect));
            match dialect.map_or(self.allows_unregistered, |dialect| dialect.allows_unknown_ops) {
                true => Ok(OpDef::unregistered(name)),
                false => Err(self.unknown_op(name, true)),
            }
        })
    }

    /// The error for a name that is no op's, which was met in the generic form or else in custom syntax.
    #[cold]
    pub fn unknown_op(&self, name: &str, is_generic: bool) -> Diagnostic {
        let all = || self.dialects().into_iter().flat_map(|dialect| dialect.op_defs()).map(|def| def.name);
        let without_prefix = all().find(|full| full.split_once('.').is_some_and(|(_, short)| short == name));
        let hint = without_prefix
            .map_or_else(|| did_you_mean(name, all()), |full| format!("; did you mean '{full}'?"));
        match name.split_once('.').filter(|(dialect, _)| !self.is_loaded(dialect)) {
            Some((dialect, _)) if hint.is_empty() || MlirName::Dialect.has(dialect) => {
                let advice = match (is_generic, self.allows_unregistered) {
                    (true, _) => "--allow-unregistered-dialect accepts its ops",
                    (false, true) => "its ops can be read only in the generic form",
                    (false, false) => "--allow-unregistered-dialect accepts its ops in the generic form",
                };
                let hint = MlirName::Dialect.hint(dialect, [""; 0]);
                error!("unknown op '{name}': the dialect '{dialect}' is not loaded{hint}; {advice}")
            }
            _ => error!("unknown op '{name}'{hint}"),
        }
    }

    /// The canonicalizations to try on an op of the kind `def`, in order.
    pub fn canonicalizations(&self, def: &'static OpDef) -> impl Iterator<Item = &'static Pattern> {
        let dialects = self.with_patterns.iter().filter(move |dialect| (dialect.pattern_roots)(def));
        dialects.flat_map(|dialect| dialect.patterns).chain(def.patterns)
    }

    fn parametric_defs(&self, dialect: &str, types: bool) -> impl Iterator<Item = &'static ParametricDef> {
        let tables =
            self.dialect(dialect).map(|dialect| if types { dialect.types } else { dialect.attributes });
        tables.unwrap_or_default().iter().flat_map(|table| table.iter().copied())
    }
}

impl DialectLookup for Context {
    fn is_loaded(&self, dialect: &str) -> bool {
        self.dialects.contains_key(dialect)
    }

    fn type_def(&self, dialect: &str, mnemonic: &str) -> Option<&'static ParametricDef> {
        self.parametric_defs(dialect, true).find(|def| def.mnemonic == mnemonic)
    }

    fn attr_def(&self, dialect: &str, mnemonic: &str) -> Option<&'static ParametricDef> {
        self.parametric_defs(dialect, false).find(|def| def.mnemonic == mnemonic)
    }

    fn mnemonics(&self, dialect: &str, types: bool) -> Vec<&'static str> {
        self.parametric_defs(dialect, types).map(|def| def.mnemonic).collect()
    }

    fn allows_unregistered(&self) -> bool {
        self.allows_unregistered
    }
}
