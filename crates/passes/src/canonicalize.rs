use terrace_ir::{Ir, Op};
use terrace_rewrite::{Greedy, Pass, PassContext, PassOption, PatternSet, RegionSimplification};
use terrace_source::{Result, Severity, did_you_mean, ensure, error};

/// Folds, erases dead ops and applies every dialect's canonicalizations until nothing changes.
#[derive(Clone, Debug)]
pub struct Canonicalize {
    /// Whether each round starts from the first op rather than the last.
    pub top_down: bool,
    /// How far blocks are tidied after each round.
    pub region_simplify: RegionSimplification,
    /// The most rounds over a function, or -1 for no limit.
    pub max_iterations: i64,
    /// The most patterns that apply to a function in one round, or -1 for no limit.
    pub max_rewrites: i64,
    /// Whether to fail if the last round still changed something.
    pub test_convergence: bool,
    /// The names of patterns to leave out.
    pub disabled_patterns: Vec<String>,
    /// The names of the only patterns to try, unless this is empty.
    pub enabled_patterns: Vec<String>,
}

impl Default for Canonicalize {
    fn default() -> Self {
        Self {
            top_down: true,
            region_simplify: RegionSimplification::Normal,
            max_iterations: 10,
            max_rewrites: -1,
            test_convergence: false,
            disabled_patterns: Vec::new(),
            enabled_patterns: Vec::new(),
        }
    }
}

impl Canonicalize {
    /// This is no error, since a pipeline may name the patterns of a dialect that is not loaded.
    fn warn_of_unknown_patterns(&self, ir: &mut Ir, op: Op) {
        for name in self.disabled_patterns.iter().chain(&self.enabled_patterns) {
            let patterns =
                ir.context().dialects().into_iter().flat_map(|dialect| {
                    dialect.op_defs().flat_map(|def| def.patterns).chain(dialect.patterns)
                });
            let known: Vec<_> = patterns.map(|pattern| pattern.name).collect();
            if !known.contains(&name.as_str()) {
                let warning = error!("there is no pattern '{name}'{}", did_you_mean(name, known));
                ir.report(warning.at(op.place(ir)).with_severity(Severity::Warning));
            }
        }
    }
}

impl Pass for Canonicalize {
    const NAME: &str = "canonicalize";
    const DOC: &str = "Folds ops, erases dead code and rewrites the rest to its simplest form";

    fn options(&mut self) -> Vec<PassOption<'_>> {
        vec![
            PassOption::new(
                "top-down",
                "Start each round from the first op, not the last",
                &mut self.top_down,
            ),
            PassOption::new("region-simplify", "How far to tidy blocks", &mut self.region_simplify),
            PassOption::new(
                "max-iterations",
                "The most rounds, or -1 for no limit",
                &mut self.max_iterations,
            ),
            PassOption::new("max-num-rewrites", "The most rewrites a round, or -1", &mut self.max_rewrites),
            PassOption::new("test-convergence", "Fail if the rounds run out", &mut self.test_convergence),
            PassOption::new("disable-patterns", "Patterns to leave out", &mut self.disabled_patterns),
            PassOption::new("enable-patterns", "The only patterns to try", &mut self.enabled_patterns),
        ]
    }

    fn run(&self, ir: &mut Ir, op: Op, _: &mut PassContext) -> Result {
        self.warn_of_unknown_patterns(ir, op);
        let is_listed = |names: &[String], name: &str| names.iter().any(|listed| listed == name);
        let patterns = PatternSet::new().with_canonicalizations_named(ir.context(), |name| {
            (self.enabled_patterns.is_empty() || is_listed(&self.enabled_patterns, name))
                && !is_listed(&self.disabled_patterns, name)
        });
        let limit = |limit: i64| usize::try_from(limit).unwrap_or(usize::MAX);
        let driver = Greedy {
            top_down: self.top_down,
            max_iterations: limit(self.max_iterations),
            max_rewrites: limit(self.max_rewrites),
            regions: self.region_simplify,
            ..Greedy::default()
        };
        let converged = driver.apply(ir, op, &patterns).converged;
        ensure!(converged || !self.test_convergence, "the IR still changed in round {}", self.max_iterations);
        Ok(())
    }
}
