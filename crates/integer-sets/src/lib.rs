//! Systems of linear constraints over the integers.
//!
//! A [`System`] is a conjunction of constraints on [`Linear`] forms. Divisions and remainders by constants
//! are variables with two constraints each. The emptiness test is Pugh's Omega test. It is exact, except
//! that it answers [`Emptiness::Unknown`] on overflow or after a fixed amount of work.
//!
//! ```
//! use terrace_integer_sets::{Emptiness, Linear, System, Variables};
//!
//! // No even number is odd.
//! let mut system = System::new(2);
//! let (x, y) = (Linear::variable(0), Linear::variable(1));
//! system.require_zero(x.clone() * 2 - &(y * 2) - 1);
//! assert_eq!(system.emptiness(), Emptiness::Empty);
//!
//! let mut system = System::new(1);
//! let remainder = system.remainder(x, 8);
//! assert_eq!(system.range(&remainder).map(|range| range.upper), Some(Some(7)));
//! ```

mod flatten;
mod linear;
mod omega;
mod system;
mod tableau;

pub use flatten::{Variables, linearize};
pub use linear::Linear;
pub use system::{Emptiness, System};
