//! Wrapping against paths known from geometry, and against its own rules on random walks.

mod allocations;
mod paths;
mod scene;
mod walks;
