//! The terminal: what it shows, and the line being typed.

mod completion;
mod history;
mod screen;

pub use completion::Word;
pub use history::History;
pub use screen::{Passage, Screen, Style};

const HOME: &str = "/workspace";

#[derive(Clone, Default)]
pub struct Terminal {
    pub screen: Screen,
    pub is_running: bool,
    /// Empty until a command has ended.
    pub cwd: String,
}

impl Terminal {
    pub fn prompt(&self) -> String {
        match self.cwd.strip_prefix(HOME).filter(|rest| rest.is_empty() || rest.starts_with('/')) {
            Some(rest) => format!("~{rest} $"),
            None if self.cwd.is_empty() => "~ $".into(),
            None => format!("{} $", self.cwd),
        }
    }
}
