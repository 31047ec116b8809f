//! The world's rules, checked on every tick against mechanics.

mod characters;
mod game;
mod kinematic;
mod lifetime;
mod loads;
mod sleep;
mod spans;
mod winch;
mod wrapping;
mod zip;
