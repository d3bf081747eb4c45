//! The text of a program, which may come in several parts, and messages that point into it.

use deskhand_shell_kit::{Failure, Options, Process, text};
use memchr::{memchr, memchr_iter, memrchr};

use crate::data::text::character_count;
use crate::syntax::SyntaxError;
use crate::syntax::lexer::{Token, Tokens, tokens};

const COMMAND_LINE: &str = "cmd. line";

#[derive(Default)]
pub struct Sources {
    text: Vec<u8>,
    /// Where each part starts, and its name.
    parts: Vec<(usize, String)>,
    included: Vec<String>,
}

impl Sources {
    /// Takes the program from the operands, unless an option gives it.
    pub async fn gather(process: &Process, options: &mut Options) -> Result<Self, Failure> {
        let mut sources = Self::default();
        for (option, value) in options.given.iter().filter_map(|(option, value)| Some((*option, value.as_deref()?))) {
            match option {
                "e" => sources.add(COMMAND_LINE, &text::encode(value)),
                "f" | "E" => sources.add(value, &read(process, value).await?),
                "i" => sources.include(process, value).await?,
                _ => {}
            }
        }
        if options.last_of(&["e", "f", "E"]).is_none() {
            if options.operands.is_empty() {
                return Err(format!("no program given\nUsage: {} [OPTION]... 'PROGRAM' [FILE]...", process.name).into());
            }
            sources.add(COMMAND_LINE, &text::encode(&options.operands.remove(0)));
        }
        Ok(sources)
    }

    /// Adds what `@include` names.
    pub async fn tokens(&mut self, process: &Process) -> Result<Result<Tokens, SyntaxError>, Failure> {
        loop {
            let tokens = tokens(&self.text);
            let list = tokens.as_ref().map_or(&[][..], |tokens| &tokens.list);
            let mut names = list.windows(3).filter_map(|three| match three {
                [(_, Token::Word("@")), (_, Token::Name(word)), (_, Token::String(name))] if word == "include" => {
                    Some(name.to_string())
                }
                _ => None,
            });
            match names.find(|name| !self.included.contains(name)) {
                Some(name) => self.include(process, &name).await?,
                None => return Ok(tokens),
            }
        }
    }

    pub fn is_in_place(&self) -> bool {
        self.included.iter().any(|name| is_in_place(name))
    }

    async fn include(&mut self, process: &Process, name: &str) -> Result<(), Failure> {
        if !is_in_place(name) && !self.included.iter().any(|known| known == name) {
            self.add(name, &read(process, name).await?);
        }
        self.included.push(name.into());
        Ok(())
    }

    fn add(&mut self, name: &str, text: &[u8]) {
        self.parts.push((self.text.len(), name.into()));
        self.text.extend_from_slice(text);
        self.text.push(b'\n');
    }

    /// As `cmd. line:3:`
    pub fn place(&self, at: usize) -> String {
        let (start, name) =
            self.parts.iter().rfind(|(start, _)| *start <= at).map_or((0, ""), |(start, name)| (*start, name));
        format!("{name}:{}:", memchr_iter(b'\n', &self.text[start..at]).count() + 1)
    }

    /// The line, and the message under its place in it.
    pub fn explain(&self, SyntaxError { at, message }: SyntaxError) -> [String; 2] {
        let start = memrchr(b'\n', &self.text[..at]).map_or(0, |newline| newline + 1);
        let end = memchr(b'\n', &self.text[at..]).map_or(self.text.len(), |length| at + length);
        let (place, indent) = (self.place(at), " ".repeat(character_count(&self.text[start..at])));
        [
            format!("{place} {}", text::decode(&self.text[start..end]).replace('\t', " ")),
            format!("{place} {indent}^ {message}"),
        ]
    }
}

fn is_in_place(name: &str) -> bool {
    matches!(name, "inplace" | "inplace.awk")
}

async fn read(process: &Process, name: &str) -> Result<Vec<u8>, Failure> {
    match process.input(name).await {
        Ok(reader) => reader.all().await,
        Err(error) => {
            let missing = |_| format!("fatal: cannot open source file `{name}' for reading: {error}").into();
            process.read(&format!("{name}.awk")).await.map_err(missing)
        }
    }
}
