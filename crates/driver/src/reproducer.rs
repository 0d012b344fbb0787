//! Reproducers: files that hold IR together with the pipeline to run on it.

use std::io::Write;
use std::path::Path;

use terrace_ir::{Ir, Name, Resource, ResourceGroup};
use terrace_rewrite::{PassManager, PassRegistry, Pipeline};
use terrace_source::{Result, bail};
use terrace_text::{PrintOptions, to_string};

use crate::OutputFile;
use crate::command::unwritable;

/// The group of external resources that holds the settings.
const GROUP: &str = "mlir_reproducer";
const PIPELINE: &str = "pipeline";
const VERIFY_EACH: &str = "verify_each";
const DISABLE_THREADING: &str = "disable_threading";

/// The text of `ir`, with its locations and with what `manager` is about to do.
pub(crate) fn text(ir: &mut Ir, manager: &PassManager) -> String {
    let settings = [
        (PIPELINE, Resource::String(manager.pipeline.to_string().into_bytes())),
        (DISABLE_THREADING, Resource::Bool(!ir.context().uses_threads())),
        (VERIFY_EACH, Resource::Bool(manager.verify_each)),
    ];
    let settings = ResourceGroup::from_iter(settings.map(|(key, value)| (Name::new(key), value)));
    let original = ir.resources().external.clone();
    ir.resources_mut().external.insert(Name::new(GROUP), settings);
    let text = to_string(ir, ir.root(), &PrintOptions { debug_info: true, ..PrintOptions::default() });
    ir.resources_mut().external = original;
    text
}

pub(crate) fn save(path: &Path, text: &str) -> Result {
    let written = OutputFile::open(path).and_then(|mut file| {
        file.write_all(text.as_bytes())?;
        file.commit()
    });
    written.map_err(|cause| unwritable(Some(path), &cause))
}

/// Takes the settings out of `ir`, and gives them to `manager`. The number of threads makes no difference.
pub(crate) fn apply(ir: &mut Ir, manager: &mut PassManager, registry: &PassRegistry) -> Result {
    let Some(settings) = ir.resources_mut().external.shift_remove(&Name::new(GROUP)) else {
        bail!("the input is no reproducer, since its external resources have no '{GROUP}'");
    };
    for (key, value) in settings {
        match (&*key.as_str(), value) {
            (PIPELINE, Resource::String(text)) => {
                manager.pipeline = Pipeline::parse(&String::from_utf8_lossy(&text), registry)?;
            }
            (VERIFY_EACH, Resource::Bool(is_on)) => manager.verify_each = is_on,
            (DISABLE_THREADING, Resource::Bool(_)) => {}
            _ => bail!(
                "cannot use the reproducer's '{key}'; it may have the string '{PIPELINE}', \
                 and the booleans '{VERIFY_EACH}' and '{DISABLE_THREADING}'"
            ),
        }
    }
    Ok(())
}
