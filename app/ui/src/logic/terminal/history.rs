//! Earlier commands, and the place in them that the arrow keys have reached.

const MAX_COMMANDS: usize = 500;

pub struct History {
    pub commands: Vec<String>,
    /// The index on show, and what was being typed before.
    browsing: Option<(usize, String)>,
}

impl History {
    pub fn new(commands: Vec<String>) -> Self {
        Self { commands, browsing: None }
    }

    /// As in Bash, a command that starts with a space is not kept.
    pub fn add(&mut self, command: &str) {
        self.browsing = None;
        if !command.is_empty() && !command.starts_with(' ') && self.commands.last().is_none_or(|last| last != command) {
            self.commands.push(command.into());
            self.commands.drain(..self.commands.len().saturating_sub(MAX_COMMANDS));
        }
    }

    pub fn earlier(&mut self, typed: &str) -> Option<String> {
        let (index, _) = self.browsing.get_or_insert((self.commands.len(), typed.into()));
        *index = index.checked_sub(1)?;
        self.commands.get(*index).cloned()
    }

    pub fn later(&mut self) -> Option<String> {
        let (index, _) = self.browsing.as_mut()?;
        *index += 1;
        self.commands.get(*index).cloned().or_else(|| self.browsing.take().map(|(_, typed)| typed))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_arrows_lead_back_to_what_was_being_typed() {
        let mut history = History::new(Vec::new());
        ["ls", "pwd", "pwd", " secret"].into_iter().for_each(|command| history.add(command));
        let seen =
            [history.earlier("ec"), history.earlier("pwd"), history.earlier("ls"), history.later(), history.later()];
        assert_eq!(seen.each_ref().map(Option::as_deref), [Some("pwd"), Some("ls"), None, Some("pwd"), Some("ec")]);
        assert_eq!(history.later(), None);
    }
}
