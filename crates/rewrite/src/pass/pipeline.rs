//! Lists of passes, nested as the ops that they run on are.

use std::fmt;
use std::sync::atomic::AtomicU64;

use terrace_ir::{Ir, Op, OpDef};
use terrace_source::{Result, bail, ensure};
use terrace_support::limits::MAX_NESTING;

use super::options::{self, split_outside_brackets};
use super::{Anchor, Pass, PassContext, PassRegistry, Statistic, Survey};

/// The anchor of a pipeline that runs on every op which all its passes accept.
const ANY: &str = "any";

/// Passes to run in order on one kind of op, and pipelines to run on the ops directly inside it.
///
/// `Display` gives the text that [`Pipeline::parse`] reads, and `{:#}` spreads it over lines.
pub struct Pipeline {
    anchor: String,
    pub(super) steps: Vec<Step>,
}

pub(super) enum Step {
    Pass(Scheduled),
    /// Adjacent nested pipelines, which run back to back on each op while it is in the cache.
    Nested(Vec<Pipeline>),
}

impl Step {
    /// The surveys of the passes that this step runs on the ops directly inside its own, each once.
    pub fn surveys(&self) -> Vec<Survey> {
        let survey_of = |step: &Self| if let Self::Pass(pass) = step { pass.survey } else { None };
        let mut surveys: Vec<_> = match self {
            Self::Pass(pass) => pass.survey.into_iter().collect(),
            Self::Nested(group) => {
                group.iter().flat_map(|nested| &nested.steps).filter_map(survey_of).collect()
            }
        };
        surveys.dedup_by(|one, other| std::ptr::fn_addr_eq(*one, *other));
        surveys
    }
}

type Run = dyn Fn(&mut Ir, Op, &mut PassContext) -> Result + Send + Sync;

/// A pass with its options set, and the totals of all its runs.
pub(super) struct Scheduled {
    pub name: &'static str,
    pub anchor: Anchor,
    survey: Option<Survey>,
    options: String,
    pub run: Box<Run>,
    pub counts: Vec<(Statistic, AtomicU64)>,
    pub nanoseconds: AtomicU64,
}

impl Scheduled {
    pub fn new<P: Pass>(mut pass: P) -> Self {
        let options = options::text_of(&pass.options());
        Self {
            name: P::NAME,
            anchor: P::ANCHOR,
            survey: P::SURVEY,
            options,
            run: Box::new(move |ir, op, context| pass.run(ir, op, context)),
            counts: P::STATISTICS.iter().map(|&statistic| (statistic, AtomicU64::new(0))).collect(),
            nanoseconds: AtomicU64::new(0),
        }
    }
}

impl Pipeline {
    /// An empty pipeline for the ops named `anchor`, or for `any` op that its passes accept.
    pub fn new(anchor: &str) -> Self {
        Self { anchor: anchor.into(), steps: Vec::new() }
    }

    /// Reads a pipeline such as `builtin.module(inline, func.func(canonicalize{top-down=false}, cse))`.
    pub fn parse(text: &str, registry: &PassRegistry) -> Result<Self> {
        let elements = split_outside_brackets(text, |c| c == ',')?;
        if let [only] = elements[..]
            && let Element::Nested(anchor, inside) = Element::parse(only)?
        {
            return Self::new(anchor).with_elements(inside, registry, 0);
        }
        bail!("a pipeline starts with the op that it runs on, as in 'builtin.module({text})'")
    }

    /// Reads a list such as `canonicalize, cse` into a pipeline for `anchor`.
    pub fn parse_list(anchor: &str, text: &str, registry: &PassRegistry) -> Result<Self> {
        Self::new(anchor).with_elements(text, registry, 0)
    }

    fn with_elements(mut self, text: &str, registry: &PassRegistry, depth: u32) -> Result<Self> {
        ensure!(depth < MAX_NESTING, "the pipeline nests more than {MAX_NESTING} levels deep");
        for element in split_outside_brackets(text, |c| c == ',')? {
            match Element::parse(element)? {
                Element::Pass(name, options) => self.add_named(name, options, registry)?,
                Element::Nested(anchor, inside) => {
                    self.nest(Self::new(anchor).with_elements(inside, registry, depth + 1)?);
                }
            }
        }
        Ok(self)
    }

    /// The name of the ops that this runs on, or `any`.
    pub fn anchor(&self) -> &str {
        &self.anchor
    }

    /// Whether there is nothing to run.
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// Whether this can run on ops of the kind `def`.
    pub fn accepts(&self, def: &OpDef) -> bool {
        let accepts = |step: &Step| !matches!(step, Step::Pass(pass) if !pass.anchor.accepts(def));
        if self.anchor == ANY { self.steps.iter().all(accepts) } else { self.anchor == def.name }
    }

    /// Appends a pass, nested if it runs on other ops than this pipeline does.
    pub fn add(&mut self, pass: impl Pass) -> &mut Self {
        self.schedule(Scheduled::new(pass));
        self
    }

    /// Appends a registered pass, as the flag `--name=options` does.
    pub fn add_named(&mut self, name: &str, options: &str, registry: &PassRegistry) -> Result {
        self.schedule(registry.create(name, options)?);
        Ok(())
    }

    /// Appends a pipeline for the ops directly inside this one's op.
    pub fn nest(&mut self, nested: Pipeline) -> &mut Self {
        let Some(Step::Nested(group)) = self.steps.last_mut() else {
            self.steps.push(Step::Nested(vec![nested]));
            return self;
        };
        match group.last_mut() {
            Some(last) if last.anchor == nested.anchor && last.anchor != ANY => {
                last.steps.extend(nested.steps)
            }
            _ => group.push(nested),
        }
        self
    }

    fn schedule(&mut self, pass: Scheduled) {
        let (anchor, step) = (pass.anchor, Step::Pass(pass));
        match anchor {
            Anchor::Op(name) if self.anchor != ANY && self.anchor != name => {
                self.nest(Self { anchor: name.into(), steps: vec![step] });
            }
            _ => self.steps.push(step),
        }
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, depth: usize) -> fmt::Result {
        let new_line = |f: &mut fmt::Formatter<'_>, depth: usize| {
            if f.alternate() { write!(f, "\n{:1$}", "", 2 * depth) } else { Ok(()) }
        };
        let mut separator = "";
        let mut start_element = |f: &mut fmt::Formatter<'_>| {
            f.write_str(std::mem::replace(&mut separator, ","))?;
            new_line(f, depth + 1)
        };
        write!(f, "{}(", self.anchor)?;
        for step in &self.steps {
            match step {
                Step::Pass(Scheduled { name, options, .. }) => {
                    start_element(f)?;
                    if options.is_empty() { f.write_str(name)? } else { write!(f, "{name}{{{options}}}")? }
                }
                Step::Nested(group) => {
                    for nested in group {
                        start_element(f)?;
                        nested.write(f, depth + 1)?;
                    }
                }
            }
        }
        new_line(f, depth)?;
        f.write_str(")")
    }
}

impl fmt::Display for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, 0)
    }
}

/// One item of a pipeline's text, whose brackets are known to match.
enum Element<'a> {
    /// `name` or `name{options}`.
    Pass(&'a str, &'a str),
    /// `anchor(elements)`.
    Nested(&'a str, &'a str),
}

impl<'a> Element<'a> {
    fn parse(text: &'a str) -> Result<Self> {
        let (name, rest) = text.split_at(text.find(['(', '{']).unwrap_or(text.len()));
        let name = name.trim();
        ensure!(!name.is_empty(), "'{text}' should start with the name of a pass or an op");
        ensure!(!name.contains(char::is_whitespace), "the passes in '{text}' need commas between them");
        let inside = |open, close| rest.strip_prefix(open)?.strip_suffix(close);
        match (inside('(', ')'), inside('{', '}')) {
            (Some(elements), _) => Ok(Self::Nested(name, elements)),
            (_, Some(_)) => Ok(Self::Pass(name, rest)),
            _ if rest.is_empty() => Ok(Self::Pass(name, "")),
            _ => bail!("expected ',' after the closing bracket in '{text}'"),
        }
    }
}
