//! The words of a reply as they stream: sorts `<think>` tags into thinking and keeps `<tool_call>` text off the screen.

use crate::text_calls::{self, CALL_OPEN};
use crate::{Progress, ToolCall, ToolSpec};

const THINK_OPEN: &str = "<think>";
const THINK_CLOSE: &str = "</think>";

#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// Only here does `<think>` count, so that an answer can talk about the tag.
    Start,
    Thinking,
    Answer,
    /// From the first `<tool_call>` on. Only the whole reply shows what is a call.
    Calls,
}

pub(crate) struct Prose<'a> {
    tools: &'a [ToolSpec],
    on_progress: &'a mut dyn FnMut(Progress),
    place: Place,
    /// Received but not yet passed on.
    held: String,
    text: String,
    thinking: String,
}

pub(crate) struct Words {
    pub text: String,
    pub thinking: String,
    /// Calls that were written as text. They have no ids.
    pub calls: Vec<ToolCall>,
}

impl<'a> Prose<'a> {
    pub fn new(tools: &'a [ToolSpec], on_progress: &'a mut dyn FnMut(Progress)) -> Self {
        let place = Place::Start;
        Self { tools, on_progress, place, held: String::new(), text: String::new(), thinking: String::new() }
    }

    pub fn push_thinking(&mut self, piece: &str) {
        if !piece.is_empty() {
            self.thinking.push_str(piece);
            (self.on_progress)(Progress::Thinking(piece.into()));
        }
    }

    pub fn push_text(&mut self, piece: &str) {
        self.held.push_str(piece);
        while self.advance() {}
    }

    pub fn finish(mut self) -> Words {
        let held = std::mem::take(&mut self.held);
        let mut calls = Vec::new();
        match self.place {
            Place::Thinking => self.push_thinking(&held),
            Place::Start | Place::Answer => self.show(&held),
            Place::Calls => {
                let rest;
                (rest, calls) = text_calls::extract(&self.text, &held, self.tools);
                self.show(rest.trim_end());
            }
        }
        Words { text: self.text, thinking: self.thinking, calls }
    }

    /// Passes on what is certain, and says whether there may be more.
    fn advance(&mut self) -> bool {
        match self.place {
            Place::Start => {
                let start = self.held.trim_start();
                if let Some(rest) = start.strip_prefix(THINK_OPEN) {
                    (self.held, self.place) = (rest.into(), Place::Thinking);
                } else if THINK_OPEN.starts_with(start) {
                    return false;
                } else {
                    // Blank lines mean nothing here, but the indentation of the first line can.
                    let blank = &self.held[..self.held.len() - start.len()];
                    self.held.drain(..blank.rfind('\n').map_or(0, |newline| newline + 1));
                    self.place = Place::Answer;
                }
                true
            }
            Place::Thinking => {
                let (thought, is_closed) = self.take_until(THINK_CLOSE);
                self.push_thinking(&thought);
                if is_closed {
                    self.held.drain(..THINK_CLOSE.len());
                    self.place = Place::Start;
                }
                is_closed
            }
            Place::Answer => {
                let (text, at_tag) = self.take_until(CALL_OPEN);
                self.show(&text);
                if at_tag && (self.tools.is_empty() || text_calls::ends_in_code(&self.text)) {
                    self.held.drain(..CALL_OPEN.len());
                    self.show(CALL_OPEN);
                } else if at_tag {
                    self.place = Place::Calls;
                }
                at_tag
            }
            Place::Calls => false,
        }
    }

    /// Takes what is held up to `tag`, or up to an ending that may grow into it. Says whether the tag is whole.
    fn take_until(&mut self, tag: &str) -> (String, bool) {
        let whole = self.held.find(tag);
        let begun = || self.held.rfind('<').filter(|&start| tag.starts_with(&self.held[start..]));
        let end = whole.or_else(begun).unwrap_or(self.held.len());
        (self.held.drain(..end).collect(), whole.is_some())
    }

    fn show(&mut self, piece: &str) {
        if !piece.is_empty() {
            self.text.push_str(piece);
            (self.on_progress)(Progress::Text(piece.into()));
        }
    }
}
