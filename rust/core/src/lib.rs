//! The maths and rules of Leash. Plain data goes in and comes out; no engine is involved.
#![forbid(unsafe_code)]

pub mod solid;
pub mod wrap;
