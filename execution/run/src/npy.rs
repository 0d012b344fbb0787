//! NumPy's file format.

use std::io::{self, Write};

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar, WriteOptions, WriterBuilder};
use terrace_api::prelude::*;

use crate::array::for_each_offset;
use crate::{Array, Element};

/// NumPy's own limit.
const MAX_RANK: usize = 64;

impl Array {
    /// Reads the contents of a `.npy` file, in either order of dimensions and of bytes.
    pub fn from_npy(mut file: &[u8]) -> Result<Self> {
        let header = NpyHeader::from_reader(&mut file).map_err(|cause| error!("not a .npy file: {cause}"))?;
        let DType::Plain(ty) = header.dtype() else { bail!("its elements are records, and not numbers") };
        let element = match (ty.type_char(), ty.size_field() as usize) {
            (TypeChar::Bool, 1) => Element::Bool,
            (TypeChar::Int, size @ (1 | 2 | 4 | 8)) => Element::Signed(size),
            (TypeChar::Uint, size @ (1 | 2 | 4 | 8)) => Element::Unsigned(size),
            (TypeChar::Float, size @ (2 | 4 | 8)) => Element::Float(size),
            // NumPy has no bfloat16, and saves that of `ml_dtypes` as two raw bytes.
            (TypeChar::RawData, 2) => Element::BFloat,
            (TypeChar::Complex, size @ (8 | 16)) => Element::Complex(size),
            _ => bail!("elements of NumPy's type '{ty}' are not supported"),
        };
        let signed = |numbers: &[u64]| numbers.iter().map(|number| number.cast_signed()).collect::<Vec<_>>();
        ensure!(header.shape().len() <= MAX_RANK, "it has more than {MAX_RANK} dimensions");
        let mut bytes = Vec::with_capacity(file.len());
        terrace_runtime::ask_for_huge_pages(std::ptr::slice_from_raw_parts(bytes.as_ptr(), file.len()));
        bytes.extend_from_slice(file);
        if element == Element::Bool {
            bytes.iter_mut().for_each(|byte| *byte = (*byte != 0).into());
        }
        let mut array = Self::new(element, &signed(header.shape()), bytes)?;
        if header.order() == Order::Fortran {
            let (size, columns) =
                (element.size(), std::mem::replace(&mut array.bytes, Vec::with_capacity(file.len())));
            for_each_offset(&array.shape, &signed(header.strides()), 0, &mut |offset| {
                array.bytes.extend(&columns[offset as usize * size..][..size]);
            });
        }
        if ty.endianness() == Endianness::Big {
            array.bytes.chunks_mut(element.part_size()).for_each(<[u8]>::reverse);
        }
        Ok(array)
    }

    /// Writes the contents of a `.npy` file, which has the zeros of a sparse array too.
    pub fn write_npy(&self, mut file: impl Write) -> io::Result<()> {
        if self.coordinates.is_some() {
            return self
                .to_dense(self.element)
                .map_err(|error| io::Error::other(error.message()))?
                .write_npy(file);
        }
        let letter = match self.element {
            Element::Bool => 'b',
            Element::Signed(_) => 'i',
            Element::Unsigned(_) => 'u',
            Element::Float(_) => 'f',
            Element::BFloat => 'V',
            Element::Complex(_) => 'c',
        };
        let size = self.element.size();
        let order = if size == 1 { '|' } else { '<' };
        let ty = DType::Plain(format!("{order}{letter}{size}").parse().map_err(io::Error::other)?);
        let shape: Vec<_> = self.shape.iter().map(|size| size.cast_unsigned()).collect();
        WriteOptions::new_header_only().dtype(ty).shape(&shape).writer(&mut file).write_header_only()?;
        file.write_all(&self.bytes)
    }
}
