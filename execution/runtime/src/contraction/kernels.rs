//! The inner kernels for this processor.

use std::ops::{Add, Mul};

use gemm_common::microkernel::MicroKernelFn;

/// An element type that has kernels.
pub trait Number: Copy + Add<Output = Self> + Mul<Output = Self> + 'static {
    const ZERO: Self;
    const ONE: Self;

    fn kernels() -> Kernels<Self>;
}

pub struct Kernels<T: 'static> {
    /// How many elements a vector has.
    pub lanes: usize,
    pub most_columns: usize,
    /// A kernel for each count of vectors and, within that, for each count of columns.
    table: &'static [MicroKernelFn<T>],
}

impl<T: Number> Kernels<T> {
    fn new<const COLUMNS: usize>(bytes: usize, table: &'static [[MicroKernelFn<T>; COLUMNS]]) -> Self {
        Self { lanes: bytes / size_of::<T>(), most_columns: COLUMNS, table: table.as_flattened() }
    }

    pub fn most_vectors(&self) -> usize {
        self.table.len() / self.most_columns
    }

    /// Multiplies `depth` rows of a panel by as many elements of some columns, which come with their stride and
    /// that of the depth. The result is `width` sums for each column, which it stores or `adds` to those there.
    ///
    /// # Safety
    ///
    /// All those elements must exist, and `width` must be a whole number of vectors.
    pub unsafe fn multiply(
        &self,
        [width, columns, depth]: [usize; 3],
        panel: *const T,
        (factor, [column_stride, depth_stride]): (*const T, [isize; 2]),
        (sums, sums_stride): (*mut T, isize),
        adds: bool,
    ) {
        let kernel = self.table[(width / self.lanes - 1) * self.most_columns + columns - 1];
        let (one, adds, plain) = (T::ONE, u8::from(adds), false);
        // SAFETY: as the caller promises, and the processor has what the kernel uses.
        #[rustfmt::skip]
        unsafe {
            kernel(
                width, columns, depth, sums, panel, factor, sums_stride, 1, width as isize, depth_stride, column_stride,
                one, one, adds, plain, plain, plain, panel,
            );
        };
    }
}

macro_rules! numbers {
    ($($ty:ident in $source:ident),*) => {$(
        impl Number for $ty {
            const ZERO: Self = 0.0;
            const ONE: Self = 1.0;

            fn kernels() -> Kernels<Self> {
                use $source::microkernel as sets;
                #[cfg(target_arch = "x86_64")]
                if is_x86_feature_detected!("avx512f") {
                    return Kernels::new(64, &sets::avx512f::$ty::UKR);
                } else if is_x86_feature_detected!("fma") {
                    return Kernels::new(32, &sets::fma::$ty::UKR);
                }
                #[cfg(target_arch = "aarch64")]
                if std::arch::is_aarch64_feature_detected!("neon") {
                    return Kernels::new(16, &sets::neon::$ty::UKR);
                }
                Kernels::new(size_of::<Self>(), &sets::scalar::$ty::UKR)
            }
        }
    )*};
}

numbers!(f32 in gemm_f32, f64 in gemm_f64);
