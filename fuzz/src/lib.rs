//! What the fuzz targets share. Each target panics on a fault, and returns quietly on input that is refused.

use std::sync::LazyLock;

use terrace::api::{PrintOptions, to_string};
use terrace::{Context, Ir, Source};
use terrace_sparse_files::{Complex, Entries, Number};

/// A short text can describe a module that takes very long to print. That is not a fault.
const MOST_PRINTED_ELEMENTS: u64 = 1000;

/// Every dialect, on one thread, which keeps coverage repeatable.
pub static CONTEXT: LazyLock<Context> =
    LazyLock::new(|| terrace::context().with_unregistered(true).with_threads(false));

/// The valid IR that `bytes` hold, as text or bytecode.
pub fn read(context: &Context, bytes: &[u8]) -> Option<Ir> {
    let source = Source::from_bytes("input", bytes.to_vec()).ok()?;
    terrace::parse_source(context, &source).map_err(|error| error.in_source(&source).to_string()).ok()
}

/// Checks that valid IR can be written in every form, and that its bytecode and generic form read back.
pub fn check_forms(ir: &Ir) {
    let mut custom = PrintOptions::default();
    custom.attributes.elide_elements_above = Some(MOST_PRINTED_ELEMENTS);
    to_string(ir, ir.root(), &custom);
    let generic = to_string(ir, ir.root(), &PrintOptions { generic: true, debug_info: true, ..custom });
    let forms =
        [(!generic.contains("__elided__")).then(|| generic.into_bytes()), Some(terrace::to_bytecode(ir))];
    for form in forms.into_iter().flatten() {
        if let Err(error) =
            Source::from_bytes("written", form).and_then(|form| terrace::parse_source(ir.context(), &form))
        {
            panic!("what was written does not read back: {error}");
        }
    }
}

/// Reads a file of sparse entries. Its first byte chooses the rank and the type of element.
pub fn read_entries(name: &str, bytes: &[u8]) {
    fn read<T: Number>(source: &std::sync::Arc<Source>, rank: usize) {
        if let Ok(entries) = Entries::<T>::read(source, &vec![None; rank]) {
            let (sizes, count) = (entries.sizes().to_vec(), entries.count());
            let (mut coordinates, mut values) = (vec![0; count * rank], vec![T::default(); count]);
            entries.move_to(&Vec::from_iter(0..rank), &mut coordinates, &mut values);
            assert!(coordinates.iter().zip(sizes.iter().cycle()).all(|(coordinate, size)| coordinate < size));
        }
    }
    let Some((&choice, text)) = bytes.split_first() else { return };
    let Ok(source) = Source::from_bytes(name, text.to_vec()) else { return };
    [read::<f64>, read::<f32>, read::<i64>, read::<Complex<f32>>][usize::from(choice / 4 % 4)](
        &source,
        usize::from(choice % 4) + 1,
    );
}
