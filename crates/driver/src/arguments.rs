//! Command lines in LLVM's style: one dash or two, and a value after `=` or in the next argument.
//!
//! A tool lists its [`Flag`]s in a table, which also gives its help.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::str::FromStr;

use terrace_source::{MlirName, Result, bail, did_you_mean, error};

/// One flag of a tool whose options are an `O`.
pub struct Flag<O> {
    /// Its name, without dashes.
    pub name: &'static str,
    /// What it takes, and where that goes.
    pub action: Action<O>,
    /// What it does, in a line.
    pub help: &'static str,
}

/// A [`Flag`], written as a row of a table.
pub const fn flag<O>(name: &'static str, action: Action<O>, help: &'static str) -> Flag<O> {
    Flag { name, action, help }
}

/// An assignment, as the body of an [`Action`] that may fail.
pub fn set<T>(field: &mut T, value: T) -> Result {
    *field = value;
    Ok(())
}

/// Records `path` as the input of a tool that reads just one.
pub fn only_input(input: &mut Option<PathBuf>, path: &OsStr) -> Result {
    match input.replace(path.into()) {
        Some(first) => {
            bail!("only one input can be read, but got '{}' and '{}'", first.display(), path.display())
        }
        None => Ok(()),
    }
}

/// What a [`Flag`] takes. The strings name the value in the help.
pub enum Action<O> {
    /// Nothing, or `=true` or `=false`.
    Switch(fn(&mut O, bool)),
    /// A path, which need not be Unicode.
    Path(fn(&mut O, &OsStr)),
    /// Text.
    Text(&'static str, fn(&mut O, &str) -> Result),
    /// Nothing, or text after `=`.
    OptionalText(&'static str, fn(&mut O, Option<&str>) -> Result),
}

/// An argument that is not in the table of flags.
pub enum Other<'a> {
    /// One without a leading dash, `-` itself, or any that follows `--`.
    Positional(&'a OsStr),
    /// A flag, without its dashes, and what follows its `=`.
    Flag(&'a str, Option<&'a str>),
}

/// Applies each of `arguments` to `options`, in order. `other` gets those that are none of `flags`.
pub fn parse<O>(
    arguments: &[OsString],
    flags: &[&Flag<O>],
    options: &mut O,
    mut other: impl FnMut(&mut O, Other) -> Result,
) -> Result {
    let mut arguments = arguments.iter().map(OsString::as_os_str);
    while let Some(argument) = arguments.next() {
        if argument == "--" {
            return arguments.try_for_each(|argument| other(options, Other::Positional(argument)));
        }
        if argument == "-" || !argument.as_encoded_bytes().starts_with(b"-") {
            other(options, Other::Positional(argument))?;
            continue;
        }
        let text = unicode(argument)?;
        let text = text.strip_prefix("--").unwrap_or(&text[1..]);
        let (name, value) = text.split_once('=').map_or((text, None), |(name, value)| (name, Some(value)));
        match flags.iter().find(|flag| flag.name == name) {
            Some(flag) => flag
                .apply(options, value, &mut arguments)
                .map_err(|error| error.prefixed(format_args!("'{}': ", dashed(name))))?,
            None => other(options, Other::Flag(name, value))?,
        }
    }
    Ok(())
}

impl<O> Flag<O> {
    fn apply<'a>(
        &self,
        options: &mut O,
        attached: Option<&'a str>,
        following: &mut impl Iterator<Item = &'a OsStr>,
    ) -> Result {
        let mut required = || {
            attached.map(OsStr::new).or_else(|| following.next()).ok_or_else(|| error!("a value must follow"))
        };
        match self.action {
            Action::Switch(set) => set(options, attached.map_or(Ok(true), boolean)?),
            Action::Path(set) => set(options, required()?),
            Action::Text(_, set) => set(options, unicode(required()?)?)?,
            Action::OptionalText(_, set) => set(options, attached)?,
        }
        Ok(())
    }

    /// This flag as it is typed, and what it does.
    pub fn summary(&self) -> (String, &'static str) {
        (dashed(self.name), self.help)
    }

    /// This flag's entry in the help.
    pub fn help_row(&self) -> String {
        crate::help::row(&self.usage(), self.help)
    }

    /// How the help writes this flag and its value.
    pub fn usage(&self) -> String {
        let flag = dashed(self.name);
        let joint = if self.name.len() == 1 { ' ' } else { '=' };
        match self.action {
            Action::Switch(_) => flag,
            Action::Path(_) => format!("{flag}{joint}FILE"),
            Action::Text(value, _) => format!("{flag}{joint}{value}"),
            Action::OptionalText(value, _) => format!("{flag}[={value}]"),
        }
    }
}

/// Fails with a guess at which of the `known` flags was meant by `name`.
pub fn unknown_flag<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Result {
    let flag = dashed(name);
    if let Some(kind) = [MlirName::Flag, MlirName::Pass].into_iter().find(|kind| kind.has(name)) {
        bail!("there is no flag '{flag}'{}", kind.hint(name, known));
    }
    match did_you_mean(&flag, known.into_iter().map(dashed)).as_str() {
        "" => bail!("there is no flag '{flag}'; '--help' lists the flags"),
        guess => bail!("there is no flag '{flag}'{guess}"),
    }
}

/// Reads a value that must be a number.
pub fn number<N: FromStr>(text: &str) -> Result<N> {
    text.parse().map_err(|_| error!("expected a count, found '{text}'"))
}

/// Reads a value that must be one of a few words.
pub fn choice<T: Copy>(text: &str, choices: &[(&str, T)]) -> Result<T> {
    choices.iter().find(|(word, _)| *word == text).map(|&(_, chosen)| chosen).ok_or_else(|| {
        let words: Vec<_> = choices.iter().map(|(word, _)| format!("'{word}'")).collect();
        error!("expected {}, found '{text}'", words.join(" or "))
    })
}

fn boolean(text: &str) -> Result<bool> {
    match text {
        "" | "1" => Ok(true),
        "0" => Ok(false),
        _ => choice(&text.to_ascii_lowercase(), &[("true", true), ("false", false)]),
    }
}

fn unicode(argument: &OsStr) -> Result<&str> {
    argument.to_str().ok_or_else(|| error!("'{}' is not valid Unicode", argument.display()))
}

fn dashed(name: &str) -> String {
    format!("{}{name}", if name.len() == 1 { "-" } else { "--" })
}
