//! Integers of any width and floats of every MLIR format, with exact arithmetic and MLIR's text forms.
//!
//! Results never depend on the host: they are what constant folding must produce on any machine.
//!
//! ```
//! use terrace_numbers::{ApInt, Float, FloatFormat};
//!
//! let sum = ApInt::from_i64(8, 127) + ApInt::one(8);
//! assert_eq!(sum.to_i64(), Some(-128));
//!
//! let [one, three] = [1.0, 3.0].map(|value| Float::from_f64(FloatFormat::F32, value));
//! assert_eq!(one.to_string(), "1.000000e+00");
//! assert_eq!(one.checked_div(three).unwrap().to_string(), "0.333333343");
//! ```

mod float;
mod int;

pub use float::{Float, FloatFormat, Rounded, Rounding};
pub use int::{ApInt, MAX_LITERAL_BITS};
