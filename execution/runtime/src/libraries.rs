//! Symbols of shared libraries: the system's, and those that the user names.

use std::ffi::{OsStr, c_void};
use std::sync::LazyLock;

use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_NOW};

/// The libraries of `--shared-libs`, which must outlive the code that calls them.
#[derive(Debug, Default)]
pub struct SharedLibraries(Vec<Library>);

impl SharedLibraries {
    /// Loads the libraries in order, which runs their initialisers. Each may use those before it.
    ///
    /// The error names the library that cannot be loaded, and the cause.
    pub fn load(paths: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<Self, String> {
        let open = |path: &OsStr| {
            // The loader does not look in the working directory for a bare file name.
            let file = std::fs::canonicalize(path).unwrap_or_else(|_| path.into());
            // SAFETY: to name a library is to ask for its code to run, like the program's own.
            unsafe { Library::open(Some(file), RTLD_NOW | RTLD_GLOBAL) }
                .map_err(|cause| format!("cannot load the shared library '{}': {cause}", path.display()))
        };
        paths.into_iter().map(|path| open(path.as_ref())).collect::<Result<_, _>>().map(Self)
    }

    /// The address of `name` in the first library that has it, or else what [`symbol`](crate::symbol) gives.
    pub fn symbol(&self, name: &str) -> Option<usize> {
        // A search of a library also finds what it depends on, and C's `abort` must not hide ours.
        let own =
            find(&self.0, name).filter(|&address| name != "abort" || system_symbol(name) != Some(address));
        own.or_else(|| crate::symbol(name))
    }
}

pub(crate) fn system_symbol(name: &str) -> Option<usize> {
    static SYSTEM: LazyLock<Vec<Library>> = LazyLock::new(|| {
        // SAFETY: these are the system's own. Where they do not exist, the C library has their functions.
        let parts = ["libm.so.6", "libgcc_s.so.1"].map(|name| unsafe { Library::new(name) });
        std::iter::once(Library::this()).chain(parts.into_iter().flatten()).collect()
    });
    find(&SYSTEM, name)
}

fn find(libraries: &[Library], name: &str) -> Option<usize> {
    // SAFETY: only the address is taken.
    let address = |library: &Library| unsafe { library.get::<*mut c_void>(name.as_bytes()) }.ok();
    libraries.iter().find_map(address).map(|symbol| symbol.into_raw() as usize)
}
