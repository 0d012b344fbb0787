//! What passes and dumps write. It is gathered in source order, so that threads do not show in it.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use rustc_hash::FxHashMap;
use terrace_source::{Result, error};

#[derive(Default)]
pub(super) struct Log {
    pub text: String,
    pub files: Vec<DumpFile>,
}

/// A dump that goes to a file of its own.
pub(super) struct DumpFile {
    /// The folder of the op, inside those of the ops around it.
    pub folder: PathBuf,
    /// How many ops are around it.
    pub depth: usize,
    pub pass: &'static str,
    pub text: String,
}

impl Log {
    pub fn append(&mut self, later: Log) {
        self.text += &later.text;
        self.files.extend(later.files);
    }
}

/// Writes out the logs of one run.
pub(super) struct LogWriter<'a> {
    stream: &'a mut (dyn Write + Send),
    /// The number of the latest dump in each folder.
    numbers: FxHashMap<PathBuf, usize>,
}

impl<'a> LogWriter<'a> {
    pub fn new(stream: &'a mut (dyn Write + Send)) -> Self {
        Self { stream, numbers: FxHashMap::default() }
    }

    pub fn write(&mut self, log: Log) -> Result {
        let written = self.stream.write_all(log.text.as_bytes());
        written.map_err(|cause| error!("cannot write what a pass printed: {cause}"))?;
        log.files.into_iter().try_for_each(|file| self.write_file(&file))
    }

    /// The name has a number for each folder on the way, so that sorting by name gives the order of the dumps.
    fn write_file(&mut self, file: &DumpFile) -> Result {
        self.numbers.entry(file.folder.clone()).and_modify(|number| *number += 1).or_default();
        let mut name = format!("{}.mlir", file.pass);
        for folder in file.folder.ancestors().take(file.depth + 1) {
            name = format!("{}_{name}", self.numbers.entry(folder.to_owned()).or_default());
        }
        let path = file.folder.join(name);
        let written = fs::create_dir_all(&file.folder).and_then(|()| fs::write(&path, &file.text));
        written.map_err(|cause| error!("cannot write '{}': {cause}", path.display()))
    }
}
