//! The maths and rules of Leash. Plain data goes in and comes out; no engine is involved.
#![forbid(unsafe_code)]

pub mod advice;
pub mod body;
pub mod drawn;
pub mod grapple;
pub mod hand;
pub mod limits;
pub mod rope;
pub mod save;
pub mod scene;
pub mod solid;
pub mod solver;
pub mod sync;
pub mod wrap;
