//! Calls the helpers as generated code does: by name, through the C ABI.
#![allow(unsafe_code, reason = "calls functions by address")]

use terrace_runtime::{ASSERTION_HANDLER, SharedLibraries, for_each_task, symbol, with_threads};

macro_rules! call {
    ($name:expr, ($($argument:expr => $ty:ty),*) -> $result:ty) => {{
        let address = symbol($name).unwrap();
        // SAFETY: each use spells out the helper's signature.
        let function = unsafe { std::mem::transmute::<usize, extern "C" fn($($ty),*) -> $result>(address) };
        function($($argument),*)
    }};
}

/// A descriptor of `data`, whose `layout` is the offset, the sizes and the strides.
fn descriptor<T>(data: &mut [T], layout: &[usize]) -> Vec<usize> {
    [&[data.as_mut_ptr() as usize; 2], layout].concat()
}

#[test]
fn a_seed_gives_the_sequence_of_the_mlir_runner() {
    let generator = call!("rtsrand", (7 => u64) -> usize);
    let limits = [99, 1, u32::MAX.into(), 1 << 40, u64::MAX];
    let drawn = limits.map(|last| call!("rtrand", (generator => usize, last => u64) -> u64));
    assert_eq!(drawn, [7, 0, 3349725721, 349775304259, 18045027414730670999,]);
    for expected in [&[1, 4, 2, 5, 0, 3][..], &[6, 3, 0, 5, 2, 1, 4]] {
        let mut numbers = vec![0u64; expected.len()];
        let memref = descriptor(&mut numbers, &[0, expected.len(), 1]);
        call!("_mlir_ciface_shuffle", (memref.as_ptr() => *const usize, generator => usize) -> ());
        assert_eq!(numbers, expected);
    }
    call!("rtdrand", (generator => usize) -> ());
}

#[test]
fn narrow_floats_round_once_to_even() {
    let narrow = |name, value| call!(name, (value => f64) -> f32).to_bits();
    let tie = 1.0 + 2f64.powi(-11);
    let cases = [(tie, 0x3c00), (tie + 2f64.powi(-50), 0x3c01), (65519.0, 0x7bff), (65520.0, 0x7c00)];
    for (value, bits) in cases.into_iter().chain([(-0.0, 0x8000), (1e300, 0x7c00), (f64::NAN, 0x7e00)]) {
        assert_eq!(narrow("__truncdfhf2", value), bits, "{value}");
    }
    let (to_f32, to_bf16) = ("__extendhfsf2", "__truncdfbf2");
    for bits in (0..=0x7c00).step_by(31) {
        assert_eq!(narrow("__truncdfhf2", call!(to_f32, (f32::from_bits(bits) => f32) -> f32).into()), bits);
        assert_eq!(narrow(to_bf16, f32::from_bits(bits << 16).into()), bits);
    }
}

#[test]
fn a_copy_follows_offsets_and_strides() {
    let (mut source, mut target) = ([9i16, 1, 2, 3, 4, 5, 6], [0i16; 6]);
    for (strides, expected) in [([3, 1], [1, 2, 3, 4, 5, 6]), ([1, 2], [1, 4, 2, 5, 3, 6])] {
        let from = descriptor(&mut source, &[1, 2, 3, 3, 1]);
        let to = descriptor(&mut target, &[0, 2, 3, strides[0], strides[1]]);
        let [from, to] = [&from, &to].map(|memref| [2, memref.as_ptr() as usize]);
        call!("memrefCopy", (2 => i64, &from => &[usize; 2], &to => &[usize; 2]) -> ());
        assert_eq!(target, expected);
    }
}

#[test]
fn libraries_are_searched_or_named_in_the_error() {
    let libraries = SharedLibraries::default();
    assert!(["malloc", "erff", "printMemrefBF16"].iter().all(|name| libraries.symbol(name).is_some()));
    assert_eq!(libraries.symbol("printMemrefF33"), None);
    assert!(SharedLibraries::load(["absent.so"]).unwrap_err().contains("'absent.so'"));
}

/// Runs itself again as a child, since it prints and exits.
#[test]
fn a_failed_assertion_follows_earlier_output() {
    if std::env::var_os("TERRACE_TEST_CHILD").is_some() {
        call!("printF32", (1e-5 => f32) -> ());
        call!("puts", (c" from C".as_ptr().cast() => *const u8) -> i32);
        let mut data = [1.5f32, 2.0, 3.0, 4.0];
        let memref = descriptor(&mut data, &[0, 2, 2, 1, 2]);
        call!("printMemrefF32", (2 => i64, memref.as_ptr() => *const usize) -> ());
        call!(ASSERTION_HANDLER, (c"too small".as_ptr().cast() => *const u8) -> ());
    }
    let child = std::process::Command::new(std::env::current_exe().unwrap())
        .arg("a_failed_assertion")
        .env("TERRACE_TEST_CHILD", "1")
        .output()
        .unwrap();
    let printed = String::from_utf8(child.stdout).unwrap();
    assert!(printed.contains("1e-05 from C\nUnranked Memref base@ = 0x"), "{printed}");
    assert!(
        printed.ends_with("offset = 0 sizes = [2, 2] strides = [1, 2] data = \n[[1.5,   3], \n [2,   4]]\n"),
        "{printed}"
    );
    assert_eq!((child.status.code(), &child.stderr[..]), (Some(1), &b"too small\n"[..]));
}

#[test]
fn each_task_runs_once_on_any_number_of_threads() {
    use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
    for (threads, count) in (1..6).flat_map(|threads| [0, 1, 2, 7, 500].map(|count| (threads, count))) {
        let visits: Vec<_> = (0..3 * count).map(|_| AtomicU32::new(0)).collect();
        with_threads(std::num::NonZeroUsize::new(threads), || {
            for _ in 0..20 {
                for_each_task(count, |outer| {
                    for_each_task(3, |inner| _ = visits[3 * outer + inner].fetch_add(1, Relaxed))
                });
            }
        });
        assert!(visits.iter().all(|visits| visits.load(Relaxed) == 20), "{count} tasks on {threads} threads");
    }
}
