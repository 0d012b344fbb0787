//! Memrefs as MLIR's ABI lays them out.

/// An unranked memref: its rank, and the address of a ranked descriptor.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Unranked {
    pub rank: usize,
    pub descriptor: *const Descriptor,
}

/// The start of a ranked descriptor, which the sizes and then the strides follow.
#[repr(C)]
pub struct Descriptor {
    allocated: *mut u8,
    aligned: *mut u8,
    offset: isize,
}

/// A memref of `T` whose every element may be read and written.
pub struct View<'a, T> {
    data: *mut T,
    offset: isize,
    sizes: &'a [isize],
    strides: &'a [isize],
}

impl<'a, T: Copy> View<'a, T> {
    /// The caller promises that `memref` describes live elements, of type `T` unless only `copy_to` is used.
    pub unsafe fn new(memref: Unranked) -> Self {
        // SAFETY: promised by the caller.
        let (head, tail) = unsafe {
            (
                &*memref.descriptor,
                std::slice::from_raw_parts(memref.descriptor.add(1).cast(), 2 * memref.rank),
            )
        };
        let (sizes, strides) = tail.split_at(memref.rank);
        Self { data: head.aligned.cast(), offset: head.offset, sizes, strides }
    }

    pub fn base(&self) -> usize {
        self.data as usize
    }

    pub fn offset(&self) -> isize {
        self.offset
    }

    pub fn sizes(&self) -> &'a [isize] {
        self.sizes
    }

    pub fn strides(&self) -> &'a [isize] {
        self.strides
    }

    /// The slices along the outermost dimension. A view of rank 0 has none.
    pub fn rows(&self) -> impl Iterator<Item = Self> {
        (0..self.sizes.first().copied().unwrap_or(0)).map(|index| Self {
            data: self.data,
            offset: self.offset + index * self.strides[0],
            sizes: &self.sizes[1..],
            strides: &self.strides[1..],
        })
    }

    /// The element of a view of rank 0.
    pub fn scalar(&self) -> Option<T> {
        // SAFETY: `rows` stays within the memref promised to `new`.
        self.sizes.is_empty().then(|| unsafe { self.data.offset(self.offset).read_unaligned() })
    }

    /// Overwrites the elements of a view of rank 1.
    pub fn assign(&self, elements: impl IntoIterator<Item = T>) {
        for (slot, element) in self.rows().filter(|row| row.sizes.is_empty()).zip(elements) {
            // SAFETY: as in `scalar`.
            unsafe { slot.data.offset(slot.offset).write_unaligned(element) };
        }
    }
}

impl View<'_, u8> {
    /// The caller promises that `target` has the same shape, and that elements are `width` bytes long.
    pub unsafe fn copy_to(&self, target: &Self, width: isize) {
        let run = match (self.sizes, self.strides, target.strides) {
            ([], ..) => 1,
            (&[size @ (1..)], [1], [1]) => size,
            _ => {
                // SAFETY: the rows of equal shapes have equal shapes.
                self.rows().zip(target.rows()).for_each(|(from, to)| unsafe { from.copy_to(&to, width) });
                return;
            }
        };
        // SAFETY: both views have `run` adjacent elements here.
        unsafe {
            let to = target.data.offset(target.offset * width);
            self.data.offset(self.offset * width).copy_to(to, (run * width) as usize);
        }
    }
}
