//! Whether two runs did the same work, without which their times say nothing.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

use crate::Result;

/// What two runs must have in common.
#[derive(Clone, Copy, PartialEq)]
pub enum Agreement {
    /// The output, byte for byte.
    Output,
    /// What this `terrace` command prints for the output.
    ReadBack(&'static str),
    /// How often output and messages hold this text, for work whose result each tool spells in its own way.
    Count(&'static str),
    /// The exit status 1, and the lines that have errors.
    Errors,
}

/// What a run left behind.
pub struct Outcome {
    pub status: ExitStatus,
    pub output: PathBuf,
    pub messages: PathBuf,
}

impl Agreement {
    /// The part of `outcome` that must agree. It is an error if the run did not do its work.
    pub fn evidence(self, outcome: &Outcome, terrace: &Path) -> Result<Vec<u8>> {
        let messages = String::from_utf8_lossy(&fs::read(&outcome.messages)?).into_owned();
        if outcome.status.code() != Some((self == Self::Errors).into()) {
            return Err(
                format!("{}, {}", outcome.status, messages.lines().next().unwrap_or("no message")).into()
            );
        }
        let evidence = match self {
            Self::Output => fs::read(&outcome.output)?,
            Self::ReadBack(command) => {
                Command::new(terrace).args(command.split_whitespace()).arg(&outcome.output).output()?.stdout
            }
            Self::Count(text) => {
                vec![0; (fs::read_to_string(&outcome.output)? + &messages).matches(text).count()]
            }
            Self::Errors => error_lines(&messages).join(" ").into_bytes(),
        };
        if evidence.is_empty() { Err("nothing to compare".into()) } else { Ok(evidence) }
    }
}

/// The numbers of the lines that have errors.
fn error_lines(messages: &str) -> Vec<&str> {
    messages.lines().filter_map(|line| line.split_once(": error: ")?.0.rsplit(':').nth(1)).collect()
}

#[cfg(test)]
mod tests {
    use std::os::unix::process::ExitStatusExt;

    use super::*;

    #[test]
    fn a_run_that_did_no_work_gives_no_evidence() {
        let folder = tempfile::tempdir().unwrap();
        let evidence = |agreement: Agreement, code: i32, output: &str, messages: &str| {
            let [output, messages] = [("output", output), ("messages", messages)].map(|(name, text)| {
                fs::write(folder.path().join(name), text).unwrap();
                folder.path().join(name)
            });
            let outcome = Outcome { status: ExitStatus::from_raw(code << 8), output, messages };
            agreement.evidence(&outcome, Path::new("terrace")).ok()
        };
        assert_eq!(evidence(Agreement::Output, 0, "module", ""), Some(b"module".into()));
        assert_eq!(evidence(Agreement::Output, 1, "module", ""), None);
        assert_eq!(evidence(Agreement::Output, 0, "", ""), None);
        assert_eq!(evidence(Agreement::Count("define"), 0, "declare", ""), None);
        assert_eq!(evidence(Agreement::Errors, 1, "", "a.mlir:7:2: error: no\n  x\n"), Some(b"7".into()));
        assert_eq!(evidence(Agreement::Errors, 1, "", "cannot open a.mlir"), None);
        assert_eq!(evidence(Agreement::Errors, 0, "", "a.mlir:7:2: error: no\n"), None);
    }
}
