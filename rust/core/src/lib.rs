//! The maths of Leash. Plain data goes in and comes out; no engine is involved.
#![forbid(unsafe_code)]

pub mod body;
pub mod character;
pub mod drawn;
pub mod gravity;
pub mod joint;
pub mod limits;
pub mod polyline;
pub mod prefetch;
pub mod rope;
pub mod solid;
pub mod solver;
pub mod spans;
pub mod tick;
pub mod touch;
pub mod wrap;
