//! Budgets that end a runaway script with a message.

/// Function calls, `eval`, `source`, subshells and shells, one inside another.
pub const MAX_DEPTH: u32 = 5_000;
pub const MAX_PROCESSES: usize = 6_000;
/// One word or one variable.
pub const MAX_TEXT_BYTES: usize = 256 << 20;
/// One array, or the words of one command. Each counts [`WORD_OVERHEAD`] more than its text.
pub const MAX_LIST_BYTES: usize = 384 << 20;
pub const WORD_OVERHEAD: usize = 64;
pub const MAX_BRACE_WORDS: usize = 2_000_000;
pub const MAX_SESSION_VARIABLE_BYTES: usize = 1 << 20;
/// How long a job that nothing waits for is given to end.
pub const GRACE_MS: u32 = 1_000;

pub fn too_large(what: &str, limit: usize) -> String {
    format!("{what} is over the limit of {} MB. Keep large data in files", limit >> 20)
}
