//! Which lines a command applies to.

use deskhand_shell_kit::Failure;

use super::Editor;
use crate::sed::program::{Address, Command};

#[derive(Clone, Copy)]
pub enum RangeState {
    Unopened,
    /// With the line that it was opened on.
    Open(u64),
    Closed,
}

impl RangeState {
    pub fn at_start(command: &Command) -> Self {
        if matches!(command.first, Some(Address::Line(0))) { Self::Open(0) } else { Self::Unopened }
    }
}

impl<'a> Editor<'a> {
    pub(super) async fn is_addressed(&mut self, command: &'a Command, index: usize) -> Result<bool, Failure> {
        let line = self.input.line_number;
        let (first, last) = match (&command.first, &command.last) {
            (None, _) => return Ok(true),
            (Some(only), None) => return self.is_at(only, line).await,
            (Some(first), Some(last)) => (first, last),
        };
        let opened = match (self.ranges[index], first) {
            (RangeState::Open(opened), _) => opened,
            (RangeState::Closed, Address::Line(_)) => return Ok(false),
            // `n` or a jump may have passed over the first line.
            (_, Address::Line(start)) if line >= *start => line,
            _ if self.is_at(first, line).await? => line,
            _ => return Ok(false),
        };
        let (closes, applies) = match last {
            Address::Line(end) => (line >= *end, line <= *end || opened == line && self.is_at(first, line).await?),
            Address::Matching(_) if !matches!(self.ranges[index], RangeState::Open(_)) => (false, true),
            _ => (self.is_at(last, opened).await?, true),
        };
        self.ranges[index] = if closes { RangeState::Closed } else { RangeState::Open(opened) };
        Ok(applies)
    }

    async fn is_at(&mut self, address: &'a Address, opened: u64) -> Result<bool, Failure> {
        let line = self.input.line_number;
        Ok(match address {
            Address::Line(number) => line == *number,
            Address::Every(first, step) => line >= *first && (line - first).is_multiple_of(*step),
            Address::Last => self.input.is_last().await?,
            Address::Matching(regex) => self.regex(regex)?.is_match(&self.pattern.text)?,
            Address::Following(count) => line - opened >= *count,
            Address::MultipleOf(step) => *step == 0 || line / step > opened / step,
        })
    }
}
