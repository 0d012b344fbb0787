//! The readers and writers of sparse tensors, with the names and signatures that MLIR's library gives them.
//!
//! As in `exports`, each function trusts that its pointers are what its signature in MLIR says; that is the
//! reason for every `unsafe` block here. A file that cannot be read or written ends the program.

use std::any::Any;
use std::ffi::{CStr, OsStr, c_char};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use terrace_driver::{OutputFile, check_written};
use terrace_source::{Diagnostic, Renderer, Result, Source, error};
use terrace_sparse_files::{Complex, Entries, Format, Number};

use crate::fail;
use crate::output::print;

type Address = *const ();

/// The helper `name`. With the prefix `terrace_`, no loaded library can stand in for it.
pub fn helper(name: &str) -> Option<Address> {
    let name = name.strip_prefix("_mlir_ciface_").unwrap_or(name);
    let name = name.strip_prefix("terrace_").unwrap_or(name);
    Some(match name {
        "getTensorFilename" => file_name as Address,
        "createCheckedSparseTensorReader" => open_reader as Address,
        "getSparseTensorReaderDimSizes" => reader_sizes as Address,
        "getSparseTensorReaderNSE" => reader_count as Address,
        "delSparseTensorReader" => drop_reader as Address,
        "createSparseTensorWriter" => open_writer as Address,
        "outSparseTensorWriterMetaData" => set_sizes as Address,
        "delSparseTensorWriter" => close_writer as Address,
        _ => match name.split_at_checked(name.len().checked_sub(3)?)? {
            (stem, "F32") => typed_helper::<f32>(stem)?,
            (stem, "F64") => typed_helper::<f64>(stem)?,
            (stem, "I64") => typed_helper::<i64>(stem)?,
            (stem, "C32") => typed_helper::<Complex<f32>>(stem)?,
            (stem, "C64") => typed_helper::<Complex<f64>>(stem)?,
            _ => return None,
        },
    })
}

fn typed_helper<T: Number>(stem: &str) -> Option<Address> {
    match stem {
        "getSparseTensorReaderReadToBuffers0" => Some(move_entries::<T> as Address),
        "outSparseTensorWriterNext" => Some(add_entry::<T> as Address),
        _ => None,
    }
}

/// The descriptor of a memref of rank 0, and the start of any other.
#[repr(C)]
struct Cell<T> {
    allocated: *mut T,
    aligned: *mut T,
    offset: usize,
}

/// The descriptor of a contiguous memref of rank 1.
#[repr(C)]
struct List<T> {
    start: Cell<T>,
    length: usize,
    stride: usize,
}

impl<T> List<T> {
    /// The caller promises that the memref is live, and that nothing else uses it meanwhile.
    unsafe fn elements<'a>(&self) -> &'a mut [T] {
        match self.length {
            0 => &mut [],
            length => unsafe {
                std::slice::from_raw_parts_mut(self.start.aligned.add(self.start.offset), length)
            },
        }
    }
}

fn or_fail<T>(result: Result<T>) -> T {
    result.unwrap_or_else(|error| fail(Renderer::for_stderr().render(&error).as_bytes()))
}

unsafe fn path_at(name: *const c_char) -> PathBuf {
    OsStr::from_bytes(unsafe { CStr::from_ptr(name) }.to_bytes()).into()
}

/// The value of the environment variable `TENSOR0`, `TENSOR1` and so on.
extern "C" fn file_name(number: u64) -> *const c_char {
    let value = unsafe { libc::getenv(format!("TENSOR{number}\0").as_ptr().cast()) };
    if value.is_null() {
        or_fail::<()>(Err(error!(
            "the program needs the name of a file in the environment variable TENSOR{number}"
        )));
    }
    value
}

struct Reader {
    sizes: Vec<u64>,
    count: usize,
    /// The [`Entries`], until they are moved out.
    entries: Option<Box<dyn Any>>,
}

impl Reader {
    fn open<T: Number>(path: &Path, shape: &[Option<u64>]) -> Result<Self> {
        let entries = Entries::<T>::read(&Source::open(path)?, shape)?;
        Ok(Self { sizes: entries.sizes().to_vec(), count: entries.count(), entries: Some(Box::new(entries)) })
    }
}

/// Reads the whole file. A size of 0 in `shape` is one that is not known.
unsafe extern "C" fn open_reader(name: *const c_char, shape: &List<u64>, element: u32) -> Box<Reader> {
    let shape: Vec<_> = unsafe { shape.elements() }.iter().map(|&size| (size > 0).then_some(size)).collect();
    let open = match element {
        1 => Reader::open::<f64>,
        2 => Reader::open::<f32>,
        5 => Reader::open::<i64>,
        9 => Reader::open::<Complex<f64>>,
        10 => Reader::open::<Complex<f32>>,
        _ => |_: &Path, _: &[Option<u64>]| {
            Err(Diagnostic::error("files are read only as f32, f64, i64 or complex numbers"))
        },
    };
    Box::new(or_fail(open(&unsafe { path_at(name) }, &shape)))
}

unsafe extern "C" fn reader_sizes(result: *mut List<u64>, reader: &mut Reader) {
    let (data, length) = (reader.sizes.as_mut_ptr(), reader.sizes.len());
    unsafe {
        result.write(List { start: Cell { allocated: data, aligned: data, offset: 0 }, length, stride: 1 })
    }
}

extern "C" fn reader_count(reader: &Reader) -> usize {
    reader.count
}

/// Fills the buffers, and tells whether they are known to be sorted. `order` has the dimension of each level.
unsafe extern "C" fn move_entries<T: Number>(
    reader: &mut Reader,
    order: &List<usize>,
    _inverse: &List<usize>,
    coordinates: &List<u64>,
    values: &List<T>,
) -> bool {
    let (order, rank) = (unsafe { order.elements() }, reader.sizes.len());
    let entries = reader.entries.take().and_then(|entries| entries.downcast::<Entries<T>>().ok());
    let entries = entries.filter(|_| order.len() == rank && order.iter().all(|&dim| dim < rank));
    let entries =
        or_fail(entries.ok_or_else(|| error!("a file is read once, in its own type, and with no blocks")));
    unsafe { entries.move_sorted(order, coordinates.elements(), values.elements()) }
}

extern "C" fn drop_reader(_: Box<Reader>) {}

/// Holds a tensor until all of it is known, so that a file is replaced whole or not at all.
struct Writer {
    /// Empty for standard output.
    path: PathBuf,
    sizes: Vec<u64>,
    coordinates: Vec<u64>,
    /// A `Vec` of the type that `finish` takes.
    values: Box<dyn Any>,
    finish: fn(&Self) -> std::io::Result<()>,
}

impl Writer {
    fn finish<T: Number>(&self) -> std::io::Result<()> {
        let values = self.values.downcast_ref::<Vec<T>>().map_or(&[][..], Vec::as_slice);
        let format = Format::of(&self.path).unwrap_or(Format::Frostt);
        if self.path.as_os_str().is_empty() {
            let mut text = Vec::new();
            return terrace_sparse_files::write(&mut text, format, &self.sizes, &self.coordinates, values)
                .map(|()| print(&text));
        }
        // The file may be standard output by another name.
        crate::flush();
        let mut file = OutputFile::open(&self.path)?;
        terrace_sparse_files::write(&mut file, format, &self.sizes, &self.coordinates, values)?;
        file.commit()
    }
}

unsafe extern "C" fn open_writer(name: *const c_char) -> Box<Writer> {
    let path = unsafe { path_at(name) };
    Box::new(Writer {
        path,
        sizes: Vec::new(),
        coordinates: Vec::new(),
        values: Box::new(()),
        finish: Writer::finish::<f64>,
    })
}

unsafe extern "C" fn set_sizes(writer: &mut Writer, _rank: usize, _count: usize, sizes: &List<u64>) {
    writer.sizes = unsafe { sizes.elements() }.to_vec();
}

unsafe extern "C" fn add_entry<T: Number>(
    writer: &mut Writer,
    _rank: usize,
    coordinates: &List<u64>,
    value: &Cell<T>,
) {
    let value = unsafe { value.aligned.add(value.offset).read() };
    writer.coordinates.extend_from_slice(unsafe { coordinates.elements() });
    match writer.values.downcast_mut::<Vec<T>>() {
        Some(values) => values.push(value),
        None => (writer.values, writer.finish) = (Box::new(vec![value]), Writer::finish::<T>),
    }
}

extern "C" fn close_writer(writer: Box<Writer>) {
    or_fail(check_written((writer.finish)(&writer), Some(&writer.path)));
}
