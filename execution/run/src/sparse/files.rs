//! Sparse arrays: their files, and their dense counterparts.

use std::io::{self, Write};
use std::sync::Arc;

use terrace_api::Source;
use terrace_api::prelude::*;
use terrace_sparse_files::{Complex, Entries, Format, Number};
use terrace_tensor::SparseFormat;

use crate::array::byte_count;
use crate::{Array, Element};

/// Calls `$function` with the Rust type of `$element`, which must be one that a sparse array can have.
macro_rules! with_number {
    ($element:expr, $function:ident($($argument:expr),*)) => {
        match $element {
            Element::Float(4) => Ok($function::<f32>($($argument),*)),
            Element::Float(8) => Ok($function::<f64>($($argument),*)),
            Element::Signed(8) => Ok($function::<i64>($($argument),*)),
            Element::Complex(8) => Ok($function::<Complex<f32>>($($argument),*)),
            Element::Complex(16) => Ok($function::<Complex<f64>>($($argument),*)),
            other => Err(error!("a sparse array holds f32, f64, i64 or complex numbers, and not {other}")),
        }
    };
}

impl Array {
    /// A sparse array. `coordinates` has those of each value in `bytes` in turn, from 0.
    ///
    /// The entries may have any order, and those with the same coordinates add up. The values are `f32`, `f64`,
    /// complex or `i64`: a tensor of other floats takes and gives `f64`, and one of other integers `i64`.
    pub fn sparse(element: Element, shape: &[i64], coordinates: Vec<u64>, bytes: Vec<u8>) -> Result<Self> {
        let size = with_number!(element, size_of())?;
        ensure!(
            !shape.is_empty() && shape.iter().all(|&size| size >= 0),
            "{shape:?} is no shape of a sparse array"
        );
        let (count, found) = (coordinates.len(), bytes.len());
        ensure!(
            count % shape.len() == 0 && count / shape.len() * size == found,
            "{count} coordinates do not go with {found} bytes of {element} in an array of rank {}",
            shape.len()
        );
        let is_outside =
            |dims: &&[u64]| dims.iter().zip(shape).any(|(&at, &size)| at >= size.cast_unsigned());
        if let Some(dims) = coordinates.chunks(shape.len()).find(is_outside) {
            bail!("the entry at {dims:?} lies outside the shape {shape:?}");
        }
        Ok(Self { element, shape: shape.to_vec(), bytes, coordinates: Some(coordinates) })
    }

    /// The coordinates of each value in turn, if the array is sparse.
    pub fn coordinates(&self) -> Option<&[u64]> {
        self.coordinates.as_deref()
    }

    /// Reads a Matrix Market or FROSTT file. It must have the rank of `shape`, and its sizes that are not negative.
    pub fn from_sparse_file(source: &Arc<Source>, element: Element, shape: &[i64]) -> Result<Self> {
        Self::read_in_order(source, element, shape, false)
    }

    /// The same for a tensor of type `ty`, with the entries of a large matrix in the order that `ty` stores them in.
    pub(crate) fn from_sparse_file_for(source: &Arc<Source>, element: Element, ty: Type) -> Result<Self> {
        let order = SparseFormat::of(ty).and_then(|format| format.dim_to_level.dim_positions());
        let is_by_columns = order.is_some_and(|order| order[..] == [1, 0]);
        Self::read_in_order(source, element, ty.shape().unwrap_or_default(), is_by_columns)
    }

    fn read_in_order(
        source: &Arc<Source>,
        element: Element,
        shape: &[i64],
        is_by_columns: bool,
    ) -> Result<Self> {
        let known: Vec<_> = shape.iter().map(|&size| size.try_into().ok()).collect();
        with_number!(element, read(source, element, &known, is_by_columns))?
    }

    /// Writes the entries of a sparse array, or the nonzeros of a dense one.
    pub fn write_sparse_file(&self, file: &mut (impl Write + Send), format: Format) -> io::Result<()> {
        let written = match self.coordinates() {
            Some(coordinates) => with_number!(self.element, write(file, format, self, coordinates)),
            None => self.to_sparse().map(|sparse| sparse.write_sparse_file(file, format)),
        };
        written.map_err(|error| io::Error::other(error.message()))?
    }

    /// The format for a file whose name tells none.
    pub(crate) fn usual_format(&self) -> Format {
        if self.shape.len() <= 2 { Format::MatrixMarket } else { Format::Frostt }
    }

    /// The nonzeros of a dense array, with integers widened to `i64`.
    pub fn to_sparse(&self) -> Result<Self> {
        if self.coordinates.is_some() {
            return Ok(self.clone());
        }
        let element = if self.element.is_integer() { Element::Signed(8) } else { self.element };
        let (mut coordinates, mut bytes) = (Vec::new(), Vec::new());
        let strides = row_major_strides(&self.shape);
        for (position, value) in (0..).zip(self.bytes.chunks(self.element.size())) {
            if value.iter().any(|&byte| byte != 0) {
                coordinates.extend(
                    strides.iter().zip(&self.shape).map(|(stride, size)| (position / stride % size) as u64),
                );
                match self.element.is_integer() {
                    true => bytes.extend(self.element.integer(value).to_le_bytes()),
                    false => bytes.extend(value),
                }
            }
        }
        Self::sparse(element, &self.shape, coordinates, bytes)
    }

    /// All the elements of a sparse array. Integers become those of `element`, if that is an integer.
    pub fn to_dense(&self, element: Element) -> Result<Self> {
        element.require_known()?;
        let Some(coordinates) = self.coordinates() else { return Ok(self.clone()) };
        let mut bytes = with_number!(self.element, scatter(self, coordinates))??;
        if !(self.element.is_integer() && element.is_integer()) {
            return Self::new(self.element, &self.shape, bytes);
        }
        let narrow = |wide: &[u8]| {
            let (integer, narrow) = (self.element.integer(wide), &wide[..element.size()]);
            let bits = if element == Element::Bool { element } else { Element::Unsigned(element.size()) };
            let fits = [element, bits].iter().any(|reading| reading.integer(narrow) == integer);
            if fits { Ok(narrow.to_vec()) } else { Err(error!("the value {integer} does not fit {element}")) }
        };
        bytes = bytes.chunks(8).map(narrow).collect::<Result<Vec<_>>>()?.concat();
        Self::new(element, &self.shape, bytes)
    }
}

fn read<T: Number>(
    source: &Arc<Source>,
    element: Element,
    known: &[Option<u64>],
    is_by_columns: bool,
) -> Result<Array> {
    let entries = Entries::<T>::read(source, known)?;
    let shape = entries.sizes().iter().map(|size| size.cast_signed()).collect();
    let (count, length) = (entries.count(), entries.count() * size_of::<T>());
    let (mut coordinates, mut bytes) = (vec![0; count * known.len()], vec![0u8; length + align_of::<T>()]);
    terrace_runtime::ask_for_huge_pages(bytemuck::cast_slice::<u64, u8>(&coordinates));
    terrace_runtime::ask_for_huge_pages(&raw const bytes[..]);
    // The values go straight into the bytes, which need no padding with any usual allocator.
    let padding = bytes.as_ptr().addr().wrapping_neg() % align_of::<T>();
    let values = bytemuck::cast_slice_mut(&mut bytes[padding..][..length]);
    if is_by_columns {
        entries.move_sorted(&[1, 0], &mut coordinates, values);
        coordinates.chunks_exact_mut(2).for_each(<[u64]>::reverse);
    } else {
        entries.move_sorted(&Vec::from_iter(0..known.len()), &mut coordinates, values);
    }
    bytes.drain(..padding);
    bytes.truncate(length);
    Ok(Array { element, shape, bytes, coordinates: Some(coordinates) })
}

fn write<T: Number>(
    file: &mut (impl Write + Send),
    format: Format,
    array: &Array,
    coordinates: &[u64],
) -> io::Result<()> {
    let sizes: Vec<_> = array.shape.iter().map(|size| size.cast_unsigned()).collect();
    let values: Vec<T> = bytemuck::pod_collect_to_vec(&array.bytes);
    terrace_sparse_files::write(file, format, &sizes, coordinates, &values)
}

fn scatter<T: Number>(array: &Array, coordinates: &[u64]) -> Result<Vec<u8>> {
    let size = size_of::<T>();
    let (Ok(mut bytes), Some(length)) =
        (Array::room_for(array.element, &array.shape), byte_count(array.element, &array.shape))
    else {
        bail!("{} is too large to be made dense", array.describe())
    };
    bytes.resize(length, 0);
    for (dims, value) in coordinates.chunks(array.shape.len()).zip(array.bytes.chunks(size)) {
        let position =
            dims.iter().zip(&array.shape).fold(0, |above, (&at, &size)| above * size as usize + at as usize);
        let place = &mut bytes[position * size..][..size];
        let sum = bytemuck::pod_read_unaligned::<T>(place).plus(bytemuck::pod_read_unaligned(value));
        place.copy_from_slice(bytemuck::bytes_of(&sum));
    }
    Ok(bytes)
}
