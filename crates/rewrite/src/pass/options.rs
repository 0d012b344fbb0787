//! The typed options of a pass, written as `name=value name=value`.

use terrace_source::{MlirName, Result, bail, ensure, error};

/// A field of a pass that a pipeline's text may set.
pub struct PassOption<'a> {
    name: &'static str,
    doc: &'static str,
    value: &'a mut dyn OptionValue,
}

impl<'a> PassOption<'a> {
    /// Offers `value` under `name`. What it holds now is the default.
    pub fn new(name: &'static str, doc: &'static str, value: &'a mut dyn OptionValue) -> Self {
        Self { name, doc, value }
    }

    pub(super) fn help(&self) -> OptionHelp {
        OptionHelp {
            name: self.name,
            doc: self.doc,
            accepts: self.value.accepts(),
            default: self.value.text(),
        }
    }
}

/// What `--help` says about an option.
#[derive(Clone, Debug)]
pub struct OptionHelp {
    /// Its name.
    pub name: &'static str,
    /// What it does.
    pub doc: &'static str,
    /// The values that it takes, such as `integer` or `fast|slow`.
    pub accepts: String,
    /// Its value unless it is set.
    pub default: String,
}

/// A type that an option may have. [`choices!`](crate::choices) implements it for an enum.
pub trait OptionValue {
    /// Takes the value that `text` spells, if it spells one.
    fn set(&mut self, text: &str) -> Option<()>;

    /// The text that gives this value.
    fn text(&self) -> String;

    /// The values that may be given, in a few words.
    fn accepts(&self) -> String;
}

/// Makes an enum an [`OptionValue`](crate::OptionValue): `choices!(Speed { Fast = "fast", Slow = "slow" });`.
#[macro_export]
macro_rules! choices {
    ($name:ty { $($variant:ident = $text:literal),+ $(,)? }) => {
        impl $crate::OptionValue for $name {
            fn set(&mut self, text: &str) -> Option<()> {
                *self = match text {
                    $($text => Self::$variant,)+
                    _ => return None,
                };
                Some(())
            }

            fn text(&self) -> String {
                String::from(match self {
                    $(Self::$variant => $text,)+
                })
            }

            fn accepts(&self) -> String {
                [$($text),+].join("|")
            }
        }
    };
}

impl OptionValue for bool {
    fn set(&mut self, text: &str) -> Option<()> {
        *self = match text.to_ascii_lowercase().as_str() {
            "" | "true" | "1" => true,
            "false" | "0" => false,
            _ => return None,
        };
        Some(())
    }

    fn text(&self) -> String {
        self.to_string()
    }

    fn accepts(&self) -> String {
        "true|false".into()
    }
}

macro_rules! parsed_values {
    ($($accepts:literal: $($name:ty),+;)+) => {$($(
        impl OptionValue for $name {
            fn set(&mut self, text: &str) -> Option<()> {
                *self = text.parse().ok()?;
                Some(())
            }

            fn text(&self) -> String {
                self.to_string()
            }

            fn accepts(&self) -> String {
                $accepts.into()
            }
        }
    )+)+};
}

parsed_values! {
    "integer": i32, i64;
    "non-negative integer": u32, u64, usize;
    "number": f64;
    "text": String;
}

impl<T: OptionValue + Default> OptionValue for Option<T> {
    fn set(&mut self, text: &str) -> Option<()> {
        self.insert(T::default()).set(text)
    }

    fn text(&self) -> String {
        self.as_ref().map(T::text).unwrap_or_default()
    }

    fn accepts(&self) -> String {
        T::default().accepts()
    }
}

impl<T: OptionValue + Default> OptionValue for Vec<T> {
    fn set(&mut self, text: &str) -> Option<()> {
        let item = |text| {
            let mut item = T::default();
            item.set(unwrapped(text)).map(|()| item)
        };
        *self =
            split_outside_brackets(text, |c| c == ',').ok()?.into_iter().map(item).collect::<Option<_>>()?;
        Some(())
    }

    fn text(&self) -> String {
        self.iter().map(|item| wrapped(item.text())).collect::<Vec<_>>().join(",")
    }

    fn accepts(&self) -> String {
        format!("{},...", T::default().accepts())
    }
}

/// Sets the options that `text` names.
pub(super) fn set_all(pass: &str, options: &mut [PassOption<'_>], text: &str) -> Result {
    for setting in split_outside_brackets(unwrapped(text), char::is_whitespace)? {
        let (name, value) = setting.split_once('=').unwrap_or((setting, ""));
        let Some(option) = options.iter_mut().find(|option| option.name == name) else {
            bail!(
                "there is no option '{name}'{}",
                MlirName::OptionOf(pass).hint(name, options.iter().map(|option| option.name))
            );
        };
        let refusal = |accepts| error!("option '{name}' takes {accepts}, not '{value}'");
        option.value.set(unwrapped(value)).ok_or_else(|| refusal(option.value.accepts()))?;
    }
    Ok(())
}

/// The text that gives `options` their present values, sorted by name.
pub(super) fn text_of(options: &[PassOption<'_>]) -> String {
    let values = options.iter().map(|option| (option.name, option.value.text()));
    let mut settings: Vec<_> = values
        .filter(|(_, value)| !value.is_empty())
        .map(|(name, value)| format!("{name}={}", wrapped(value)))
        .collect();
    settings.sort();
    settings.join(" ")
}

/// Cuts `text` at each separator that is outside brackets and quotes, and drops blank pieces.
pub(super) fn split_outside_brackets(text: &str, is_separator: impl Fn(char) -> bool) -> Result<Vec<&str>> {
    let (mut pieces, mut start, mut awaited) = (Vec::new(), 0, Vec::new());
    for (offset, c) in text.char_indices() {
        match c {
            _ if awaited.last() == Some(&c) => _ = awaited.pop(),
            _ if matches!(awaited.last(), Some('"' | '\'')) => {}
            '"' | '\'' => awaited.push(c),
            '(' => awaited.push(')'),
            '{' => awaited.push('}'),
            '[' => awaited.push(']'),
            ')' | '}' | ']' => bail!("nothing opens the '{c}' in '{text}'"),
            _ if awaited.is_empty() && is_separator(c) => {
                pieces.push(text[start..offset].trim());
                start = offset + c.len_utf8();
            }
            _ => {}
        }
    }
    ensure!(awaited.is_empty(), "'{text}' lacks a closing {}", awaited[awaited.len() - 1]);
    pieces.push(text[start..].trim());
    pieces.retain(|piece| !piece.is_empty());
    Ok(pieces)
}

/// `text` without one pair of quotes or braces around the whole of it.
fn unwrapped(text: &str) -> &str {
    let text = text.trim();
    let inside = |(open, close): (char, char)| {
        let inner = text.strip_prefix(open)?.strip_suffix(close)?;
        let is_one_pair = if open == close {
            !inner.contains(open)
        } else {
            split_outside_brackets(inner, |_| false).is_ok()
        };
        is_one_pair.then_some(inner)
    };
    [('"', '"'), ('\'', '\''), ('{', '}')].into_iter().find_map(inside).unwrap_or(text)
}

fn wrapped(text: String) -> String {
    if text.contains(char::is_whitespace) || text.starts_with('{') { format!("{{{text}}}") } else { text }
}
