//! Whole turns, with a scripted model, over a simulated machine.

mod evidence;
mod host;
mod looping;
mod network;
mod registry;
mod shell;
mod tools;
