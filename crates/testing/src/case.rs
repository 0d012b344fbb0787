//! Runs one test file and judges the result.

use std::path::Path;
use std::{fs, io};

use similar::TextDiff;
use terrace_driver::{Tool, Work};

const RUN_PREFIX: &str = "// RUN:";

/// Runs each `RUN` line of the file at `path`. The error says what is wrong.
pub(crate) fn check(tool: &Tool<impl Work>, path: &Path, is_blessing: bool) -> Result<(), String> {
    let text = read(path)?.ok_or("the file is gone")?;
    let runs: Vec<_> = text.lines().filter_map(|line| line.strip_prefix(RUN_PREFIX)).map(str::trim).collect();
    if runs.is_empty() {
        return Err(format!("the file has no '{RUN_PREFIX}' line"));
    }
    let mut actual = String::new();
    for flags in &runs {
        if runs.len() > 1 {
            actual += format!("{RUN_PREFIX} {flags}").trim_end();
            actual.push('\n');
        }
        actual += &run(tool, path, flags)?;
    }
    let expected_path = path.with_extension("out");
    match read(&expected_path)? {
        Some(expected) if expected == actual => Ok(()),
        None if runs.iter().all(|flags| flags.contains("-verify-diagnostics")) => Ok(()),
        _ if is_blessing => fs::write(&expected_path, actual).map_err(|error| error.to_string()),
        expected => {
            let difference = TextDiff::from_lines(expected.as_deref().unwrap_or_default(), &actual);
            Err(format!(
                "the output differs; if it is right, run again with TERRACE_BLESS=1\n{}",
                difference.unified_diff().header(&expected_path.display().to_string(), "output")
            ))
        }
    }
}

fn run(tool: &Tool<impl Work>, path: &Path, flags: &str) -> Result<String, String> {
    let folder = path.parent().unwrap_or(path).to_string_lossy();
    let words = shlex::split(flags).ok_or_else(|| format!("a quote is not closed in: {flags}"))?;
    let mut arguments = vec![path.to_string_lossy().into_owned(), "--verify-roundtrip".to_owned()];
    arguments.extend(words.iter().map(|word| word.replace("%S", &folder)));
    let captured = tool.capture(arguments, "");
    if !captured.succeeded {
        return Err(format!("'{RUN_PREFIX} {flags}' failed\n{}", captured.messages));
    }
    Ok(String::from_utf8_lossy(&captured.output).into_owned() + &captured.messages)
}

fn read(path: &Path) -> Result<Option<String>, String> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(String::from_utf8_lossy(&bytes).into_owned())),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(format!("cannot read {}: {error}", path.display())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Context, Opt, PassRegistry};

    #[test]
    fn a_file_passes_only_with_its_blessed_output() {
        let opt = Opt::new(Context::new().with_unregistered(true), PassRegistry::new());
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("case.mlir");
        let check_text = |text: &str, is_blessing| {
            fs::write(&path, text).unwrap();
            check(&opt, &path, is_blessing)
        };
        let case = "// RUN: --no-implicit-module\n\"toy.old\"() : () -> ()";
        assert!(check_text(case, false).unwrap_err().contains("TERRACE_BLESS"));
        assert_eq!(check_text(case, true), Ok(()));
        assert_eq!(check_text(case, false), Ok(()));
        assert!(check_text(&case.replace("old", "new"), false).unwrap_err().contains("+\"toy.new\""));
        assert!(check_text("// RUN:\nnonsense", true).unwrap_err().contains("failed"));
        assert!(check_text("", true).unwrap_err().contains("has no '// RUN:' line"));
    }
}
