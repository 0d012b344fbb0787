//! The transformations of a tree. Each checks that it is legal, and knows nothing of costs.

pub mod band;
pub mod distribute;
pub mod lockstep;
pub mod pack;
pub mod reduce;
pub mod time_tile;
