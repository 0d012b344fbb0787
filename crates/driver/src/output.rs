//! Where the result goes: standard output, or a file that is replaced only on success.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// As many links in a row as Linux follows.
const MAX_LINKS: usize = 40;

/// Standard output without the line buffer of [`io::Stdout`], which would search and copy every write.
pub fn standard_output() -> Box<dyn Write + Send> {
    #[cfg(unix)]
    if let Ok(descriptor) = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned() {
        return Box::new(File::from(descriptor));
    }
    Box::new(io::stdout())
}

/// A file that keeps its old contents until [`commit`](OutputFile::commit), so that a failed run loses
/// nothing and the input may be the same file.
///
/// Links are followed and stay links. Devices and pipes are written to directly. Nothing is created before
/// the first write, so a run that is killed early leaves nothing behind.
pub struct OutputFile {
    path: PathBuf,
    draft: Option<Draft>,
}

enum Draft {
    /// A device, a pipe or an inherited descriptor, which cannot be replaced.
    Direct(File),
    /// A neighbour of the target, to be renamed over it.
    Beside { draft: NamedTempFile, target: PathBuf },
    /// A file elsewhere, to be copied into a target whose directory takes no new files.
    Elsewhere { draft: File, target: File },
}

impl OutputFile {
    /// Output that will become the file at `path`.
    pub fn open(path: &Path) -> io::Result<Self> {
        // The reader of a named pipe waits until it is opened and closed, even if nothing is written.
        let is_special = path.metadata().is_ok_and(|metadata| !metadata.is_file());
        Ok(Self { path: path.to_owned(), draft: is_special.then(|| Draft::open(path)).transpose()? })
    }

    /// Makes what was written the contents of the file.
    pub fn commit(self) -> io::Result<()> {
        match self.draft.map_or_else(|| Draft::open(&self.path), Ok)? {
            Draft::Direct(_) => Ok(()),
            Draft::Beside { draft, target } => draft.persist(target).map(drop).map_err(|error| error.error),
            Draft::Elsewhere { mut draft, mut target } => {
                draft.rewind()?;
                let length = io::copy(&mut draft, &mut target)?;
                target.set_len(length)
            }
        }
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let draft = match &mut self.draft {
            Some(draft) => draft,
            none => none.insert(Draft::open(&self.path)?),
        };
        match draft {
            Draft::Direct(file) | Draft::Elsewhere { draft: file, .. } => file.write(bytes),
            Draft::Beside { draft, .. } => draft.as_file_mut().write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Draft {
    fn open(path: &Path) -> io::Result<Draft> {
        let Some(target) = follow_links(path)? else {
            return OpenOptions::new().append(true).open(path).map(Draft::Direct);
        };
        // A rename would succeed even over a read-only file, so opening it is also the check.
        let existing = match OpenOptions::new().write(true).open(&target) {
            Ok(existing) => existing,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Ok(Draft::Beside { draft: create_beside(&target)?, target });
            }
            Err(error) => return Err(error),
        };
        let metadata = existing.metadata()?;
        if !metadata.is_file() {
            return Ok(Draft::Direct(existing));
        }
        match create_beside(&target) {
            Ok(draft) => {
                draft.as_file().set_permissions(metadata.permissions())?;
                Ok(Draft::Beside { draft, target })
            }
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                Ok(Draft::Elsewhere { draft: tempfile::tempfile()?, target: existing })
            }
            Err(error) => Err(error),
        }
    }
}

/// The path at the end of a chain of links, which need not exist. `None` if the chain passes through a
/// name for an open descriptor, as `/dev/stdout` does: its owner would not see a renamed file.
fn follow_links(path: &Path) -> io::Result<Option<PathBuf>> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        if path.starts_with("/proc") || path.starts_with("/dev/fd") {
            return Ok(None);
        }
        match fs::read_link(&path) {
            Ok(target) => path = directory_of(&path).join(target),
            Err(_) => return Ok(Some(path)),
        }
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

fn directory_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Opens the file itself, so that it gets the permissions of any new file and errors do not name the draft.
fn create_beside(target: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(".terrace-").make_in(directory_of(target), |path| File::create_new(path))
}
