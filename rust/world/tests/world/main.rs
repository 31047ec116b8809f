//! The world's rules, checked on every tick against mechanics.

mod characters;
mod game;
mod kinematic;
mod lifetime;
mod loads;
mod sleep;
mod winch;
mod wrapping;
mod zip;
