//! Numbers and dates as the shell's commands read and print them.

pub mod escapes;
pub mod mode;
pub mod printf;
pub mod size;
pub mod time;
