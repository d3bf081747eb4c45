//! From a program's text to its tree.

mod expressions;
pub mod lexer;
pub mod parser;
mod statements;
pub mod tree;

#[derive(Debug)]
pub struct SyntaxError {
    /// An offset in the program.
    pub at: usize,
    pub message: String,
}
