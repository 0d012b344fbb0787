//! The helpers under their C names and signatures.
//!
//! Only generated code calls these. Each trusts, as a C function would, that its pointers are what its
//! signature in MLIR says; that is the reason for every `unsafe` block here.

use std::cmp::Ordering;
use std::ffi::{CStr, c_char, c_void};
use std::time::{Duration, SystemTime};

use crate::fail;
use crate::floats::{Bf16, F16, extend_to_f32, extend_to_f64, truncate};
use crate::memref::{Descriptor, Unranked, View};
use crate::output::{print, report};
use crate::printing::{self, Complex, Element, print_element};
use crate::random::Generator;

type Address = *const ();

pub fn helper(name: &str) -> Option<usize> {
    let address = match name {
        "printI64" => print_element::<i64> as Address,
        "printU64" => print_element::<u64> as Address,
        "printF16" => print_element::<F16> as Address,
        "printBF16" => print_element::<Bf16> as Address,
        "printF32" => print_element::<f32> as Address,
        "printF64" => print_element::<f64> as Address,
        "printOpen" => print_open as Address,
        "printClose" => print_close as Address,
        "printComma" => print_comma as Address,
        "printNewline" => print_newline as Address,
        "printString" => print_string as Address,
        "printFlops" => print_flops as Address,
        "rtclock" | crate::CLOCK => seconds as Address,
        "_mlir_ciface_nanoTime" => nanoseconds as Address,
        "rtsrand" => new_generator as Address,
        "rtrand" => draw as Address,
        "rtdrand" => drop_generator as Address,
        "_mlir_ciface_shuffle" => shuffle as Address,
        "_mlir_ciface_stdSortI64" => sort::<i64> as Address,
        "_mlir_ciface_stdSortF32" => sort::<f32> as Address,
        "_mlir_ciface_stdSortF64" => sort::<f64> as Address,
        "memrefCopy" => copy as Address,
        "malloc" | "mlirAlloc" | "_mlir_memref_to_llvm_alloc" => crate::buffers::malloc as Address,
        "mlirAlignedAlloc" | "_mlir_memref_to_llvm_aligned_alloc" => allocate_aligned as Address,
        "free" | "mlirFree" | "mlirAlignedFree" | "_mlir_memref_to_llvm_free" => {
            crate::buffers::free as Address
        }
        "__truncsfhf2" => truncate::<f32, 10> as Address,
        "__truncdfhf2" => truncate::<f64, 10> as Address,
        "__truncsfbf2" => truncate::<f32, 7> as Address,
        "__truncdfbf2" => truncate::<f64, 7> as Address,
        "__extendhfsf2" => extend_to_f32::<10> as Address,
        "__extendhfdf2" => extend_to_f64::<10> as Address,
        "__extendbfsf2" => extend_to_f32::<7> as Address,
        "terrace_contract_f32" => crate::contraction::contract::<f32> as Address,
        "terrace_contract_f64" => crate::contraction::contract::<f64> as Address,
        "terrace_run_tasks" => crate::pool::run_tasks as Address,
        "terrace_thread_count" => crate::pool::thread_count as Address,
        crate::REMEMBERING_FREE => crate::quarantine::free as Address,
        crate::FREED_QUERY => crate::quarantine::is_freed as Address,
        "abort" => abort as Address,
        crate::ASSERTION_HANDLER => assertion_failed as Address,
        "_mlir_ciface_printMemrefVector4x4xf32" => print_ranked::<[[f32; 4]; 4], 2> as Address,
        _ => memref_helper(name).or_else(|| crate::sparse::helper(name))?,
    };
    Some(address as usize)
}

/// The helpers whose name ends in that of an element type.
fn memref_helper(name: &str) -> Option<Address> {
    type Family = fn(&str) -> Option<Address>;
    let families: [(_, Family); 11] = [
        ("I8", family::<u8>),
        ("I16", family::<i16>),
        ("I32", family::<i32>),
        ("I64", family::<i64>),
        ("Ind", family::<u64>),
        ("F16", family::<F16>),
        ("BF16", family::<Bf16>),
        ("F32", family::<f32>),
        ("F64", family::<f64>),
        ("C32", family::<Complex<f32>>),
        ("C64", family::<Complex<f64>>),
    ];
    families.into_iter().find_map(|(suffix, family)| family(name.strip_suffix(suffix)?))
}

fn family<T: Element>(stem: &str) -> Option<Address> {
    Some(match stem {
        "printMemref" => print_unranked::<T> as Address,
        "verifyMemRef" => verify::<T> as Address,
        "_mlir_ciface_printMemref" => print_unranked_indirect::<T> as Address,
        "_mlir_ciface_verifyMemRef" => verify_indirect::<T> as Address,
        "_mlir_ciface_printMemrefShape" => print_shape::<T> as Address,
        "_mlir_ciface_printMemref0d" => print_ranked::<T, 0> as Address,
        "_mlir_ciface_printMemref1d" => print_ranked::<T, 1> as Address,
        "_mlir_ciface_printMemref2d" => print_ranked::<T, 2> as Address,
        "_mlir_ciface_printMemref3d" => print_ranked::<T, 3> as Address,
        "_mlir_ciface_printMemref4d" => print_ranked::<T, 4> as Address,
        _ => return None,
    })
}

extern "C" fn print_open() {
    print(b"( ");
}

extern "C" fn print_close() {
    print(b" )");
}

extern "C" fn print_comma() {
    print(b", ");
}

extern "C" fn print_newline() {
    print(b"\n");
}

unsafe extern "C" fn print_string(string: *const c_char) {
    print(unsafe { CStr::from_ptr(string) }.to_bytes());
}

extern "C" fn print_flops(flops: f64) {
    report(format!("{:.6} GFLOPS\n", flops / 1e9).as_bytes());
}

unsafe extern "C" fn print_unranked<T: Element>(rank: usize, descriptor: *const Descriptor) {
    unsafe { print_unranked_indirect::<T>(&Unranked { rank, descriptor }) }
}

unsafe extern "C" fn print_unranked_indirect<T: Element>(memref: &Unranked) {
    printing::print_memref::<T>("Unranked Memref", &unsafe { View::new(*memref) });
}

unsafe extern "C" fn print_ranked<T: Element, const RANK: usize>(descriptor: *const Descriptor) {
    printing::print_memref::<T>("Memref", &unsafe { View::new(Unranked { rank: RANK, descriptor }) });
}

unsafe extern "C" fn print_shape<T: Element>(memref: &Unranked) {
    print(format!("Unranked Memref {}\n", printing::layout::<T>(&unsafe { View::new(*memref) })).as_bytes());
}

unsafe extern "C" fn verify<T: Element>(
    actual_rank: usize,
    actual: *const Descriptor,
    expected_rank: usize,
    expected: *const Descriptor,
) -> i64 {
    let actual = Unranked { rank: actual_rank, descriptor: actual };
    unsafe { verify_indirect::<T>(&actual, &Unranked { rank: expected_rank, descriptor: expected }) }
}

unsafe extern "C" fn verify_indirect<T: Element>(actual: &Unranked, expected: &Unranked) -> i64 {
    unsafe { printing::count_mismatches::<T>(&View::new(*actual), &View::new(*expected)) }
}

unsafe extern "C" fn copy(element_width: isize, source: &Unranked, target: &Unranked) {
    unsafe { View::new(*source).copy_to(&View::new(*target), element_width) }
}

/// Sorts the first `count` elements, with any NaN last.
unsafe extern "C" fn sort<T: Copy + PartialOrd>(count: usize, descriptor: *const Descriptor) {
    let view = unsafe { View::<T>::new(Unranked { rank: 1, descriptor }) };
    let mut elements: Vec<_> = view.rows().filter_map(|row| row.scalar()).take(count).collect();
    let is_nan = |element: &T| element.partial_cmp(element) != Some(Ordering::Equal);
    elements.sort_unstable_by(|a, b| a.partial_cmp(b).unwrap_or_else(|| is_nan(a).cmp(&is_nan(b))));
    view.assign(elements);
}

extern "C" fn allocate_aligned(alignment: usize, size: usize) -> *mut c_void {
    let mut memory = std::ptr::null_mut();
    // A failure leaves `memory` null.
    unsafe { libc::posix_memalign(&raw mut memory, alignment.max(size_of::<usize>()), size) };
    memory
}

fn now() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

extern "C" fn seconds() -> f64 {
    now().as_secs_f64()
}

extern "C" fn nanoseconds() -> i64 {
    now().as_nanos() as i64
}

extern "C" fn new_generator(seed: u64) -> Box<Generator> {
    Box::new(Generator::new(seed))
}

extern "C" fn draw(generator: &mut Generator, last: u64) -> u64 {
    generator.up_to(last)
}

extern "C" fn drop_generator(_: Option<Box<Generator>>) {}

unsafe extern "C" fn shuffle(descriptor: *const Descriptor, generator: &mut Generator) {
    let view = unsafe { View::new(Unranked { rank: 1, descriptor }) };
    view.assign(generator.permutation(view.sizes()[0].max(0) as u64));
}

/// MLIR's lowering of `cf.assert` prints and then calls `abort`; C's own would lose what is still buffered.
extern "C" fn abort() -> ! {
    fail(b"error: the program called abort")
}

unsafe extern "C" fn assertion_failed(message: *const c_char) -> ! {
    fail(unsafe { CStr::from_ptr(message) }.to_bytes())
}
