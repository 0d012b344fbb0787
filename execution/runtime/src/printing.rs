//! The text of numbers and memrefs, and the comparison of memrefs.

use crate::floats::Float16;
use crate::memref::View;
use crate::output::{print, push_float, report};

/// What a memref that is printed or compared may hold.
pub trait Element: Copy {
    fn write(self, text: &mut Vec<u8>);
    /// Whether this is `expected`, or near enough.
    fn matches(self, expected: Self) -> bool;
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Element for $integer {
            fn write(self, text: &mut Vec<u8>) {
                text.extend(self.to_string().bytes());
            }
            fn matches(self, expected: Self) -> bool {
                self == expected
            }
        }
    )*};
}
integers!(i16, i32, i64, u64);

macro_rules! floats {
    ($($float:ty: $tolerance:literal),*) => {$(
        impl Element for $float {
            fn write(self, text: &mut Vec<u8>) {
                push_float(text, self.into());
            }
            fn matches(self, expected: Self) -> bool {
                expected.is_finite() && (self - expected).abs() <= $tolerance * expected.abs()
            }
        }
    )*};
}
floats!(f32: 1e-6, f64: 1e-12);

/// The runner's format shows an `i8` as a character.
impl Element for u8 {
    fn write(self, text: &mut Vec<u8>) {
        text.push(self);
    }
    fn matches(self, expected: Self) -> bool {
        self == expected
    }
}

impl<const FRACTION: u32> Element for Float16<FRACTION> {
    fn write(self, text: &mut Vec<u8>) {
        push_float(text, self.widen());
    }
    fn matches(self, expected: Self) -> bool {
        self.0 == expected.0
    }
}

#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
pub struct Complex<T>(T, T);

impl<T: Element + PartialEq> Element for Complex<T> {
    fn write(self, text: &mut Vec<u8>) {
        text.push(b'(');
        self.0.write(text);
        text.push(b',');
        self.1.write(text);
        text.push(b')');
    }
    fn matches(self, expected: Self) -> bool {
        self == expected
    }
}

/// A vector of four numbers, or of four such vectors.
impl<T: Element> Element for [T; 4] {
    fn write(self, text: &mut Vec<u8>) {
        let nested = size_of::<T>() > size_of::<f64>();
        let before = if nested { ["(", ",   ", ",   ", ",  "] } else { ["(", ", ", ", ", ", "] };
        for (before, element) in before.into_iter().zip(self) {
            text.extend(before.bytes());
            element.write(text);
        }
        text.push(b')');
    }
    fn matches(self, expected: Self) -> bool {
        self.into_iter().zip(expected).all(|(actual, expected)| actual.matches(expected))
    }
}

pub extern "C" fn print_element<T: Element>(element: T) {
    let mut text = Vec::new();
    element.write(&mut text);
    print(&text);
}

pub fn layout<T: Copy>(view: &View<T>) -> String {
    let (base, offset, sizes, strides) = (view.base(), view.offset(), view.sizes(), view.strides());
    format!(
        "base@ = {base:#x} rank = {} offset = {offset} sizes = {sizes:?} strides = {strides:?}",
        sizes.len()
    )
}

pub fn print_memref<T: Element>(kind: &str, view: &View<T>) {
    let mut text = format!("{kind} {} data = \n", layout(view)).into_bytes();
    if let Some(element) = view.scalar() {
        text.push(b'[');
        element.write(&mut text);
        text.push(b']');
    } else {
        write_rows(view, 1, &mut text);
    }
    text.push(b'\n');
    print(&text);
}

fn write_rows<T: Element>(view: &View<T>, depth: usize, text: &mut Vec<u8>) {
    if let Some(element) = view.scalar() {
        return element.write(text);
    }
    text.push(b'[');
    for (index, row) in view.rows().enumerate() {
        if index > 0 {
            text.extend(if row.sizes().is_empty() { ", " } else { ", \n" }.bytes());
            text.resize(text.len() + depth, b' ');
        }
        write_rows(&row, depth + 1, text);
    }
    text.push(b']');
}

/// The number of elements that differ, or -1 if the layouts do. The first few go to standard error.
pub fn count_mismatches<T: Element>(actual: &View<T>, expected: &View<T>) -> i64 {
    let [left, right] = [actual, expected].map(|view| (view.offset(), view.sizes(), view.strides()));
    if left != right {
        report(format!("{}\n{}\n", layout(actual), layout(expected)).as_bytes());
        return -1;
    }
    let mut count = 0;
    compare(actual, expected, &mut count);
    count
}

fn compare<T: Element>(actual: &View<T>, expected: &View<T>, count: &mut i64) {
    const SHOWN: i64 = 10;
    actual.rows().zip(expected.rows()).for_each(|(actual, expected)| compare(&actual, &expected, count));
    if let (Some(found), Some(wanted)) = (actual.scalar(), expected.scalar())
        && !found.matches(wanted)
    {
        *count += 1;
        if *count <= SHOWN {
            let mut text = Vec::new();
            found.write(&mut text);
            text.extend(b" != ");
            wanted.write(&mut text);
            text.extend(format!(" offset = {}\n", actual.offset()).bytes());
            report(&text);
        }
    }
}
