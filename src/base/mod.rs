//! What everything else is built on: errors, text, threads, dice and processor features.

pub mod cpu;
pub mod dice;
pub mod error;
pub mod sort;
pub mod system;
pub mod text;
