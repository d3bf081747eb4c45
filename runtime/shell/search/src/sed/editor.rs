//! Runs a sed script over its input.

mod addresses;
mod files;

use std::collections::HashMap;

use deskhand_shell_kit::{Failure, Options, Outcome, Process, Reader, text};
use deskhand_shell_patterns::{Captures, Regex, char_length};
use memchr::memchr;

use super::check_size;
use super::input::Input;
use super::output::Output;
use super::program::{Action, Program, Substitution};
use addresses::RangeState;
use files::Appended;

const LIST_WIDTH: usize = 70;

pub struct Editor<'a> {
    process: &'a Process,
    program: &'a Program,
    input: Input<'a>,
    output: Output,
    /// One for each of [`Program::written`].
    written: Vec<Output>,
    read: HashMap<&'a str, Option<Reader>>,
    appended: Vec<Appended<'a>>,
    ranges: Vec<RangeState>,
    pattern: Space,
    hold: Space,
    scratch: Vec<u8>,
    groups: Captures,
    last_regex: Option<&'a Regex>,
    has_replaced: bool,
    end: u8,
    is_quiet: bool,
    list_width: usize,
}

struct Space {
    text: Vec<u8>,
    is_ended: bool,
}

impl Space {
    fn copy(&mut self, other: &Self) {
        self.text.clone_from(&other.text);
        self.is_ended = other.is_ended;
    }

    fn append(&mut self, end: u8, other: &Self) {
        self.text.push(end);
        self.text.extend_from_slice(&other.text);
        self.is_ended = other.is_ended;
    }
}

enum Flow {
    Next,
    Jump(usize),
    EndCycle { prints: bool },
    Quit(i32),
}

impl<'a> Editor<'a> {
    pub async fn new(
        process: &'a Process,
        options: &'a Options,
        program: &'a Program,
        is_quiet: bool,
    ) -> Result<Self, Failure> {
        let end = if options.has("z") { 0 } else { b'\n' };
        Ok(Self {
            process,
            program,
            list_width: options.number("l")?.unwrap_or(LIST_WIDTH),
            written: files::create(process, &program.written, end).await?,
            input: Input::new(process, options),
            output: Output::new(process.out.clone(), end),
            read: HashMap::new(),
            appended: Vec::new(),
            ranges: program.commands.iter().map(RangeState::at_start).collect(),
            pattern: Space { text: Vec::new(), is_ended: true },
            hold: Space { text: Vec::new(), is_ended: true },
            scratch: Vec::new(),
            groups: Captures::default(),
            last_regex: None,
            has_replaced: false,
            end,
            is_quiet,
        })
    }

    pub async fn run(mut self) -> Outcome {
        let outcome = self.cycles().await;
        self.finish_written().await?;
        let status = outcome?;
        self.input.store(&self.output.writer).await?;
        Ok(if self.input.status == 0 { status } else { self.input.status })
    }

    async fn cycles(&mut self) -> Outcome {
        loop {
            self.pattern.text.clear();
            while !self.read_line().await? {
                if !self.next_file().await? {
                    return Ok(0);
                }
            }
            let mut index = 0;
            let prints = loop {
                let Some(command) = self.program.commands.get(index) else { break true };
                let applies = command.first.is_none() || self.is_addressed(command, index).await?;
                if applies == command.is_negated {
                    index += 1;
                    continue;
                }
                match self.act(&command.action, index).await? {
                    Flow::Next => index += 1,
                    Flow::Jump(target) => {
                        if target <= index {
                            self.pause().await?;
                        }
                        index = target;
                    }
                    Flow::EndCycle { prints } => break prints,
                    Flow::Quit(status) => return Ok(status),
                }
                check_size(&self.pattern.text).and(check_size(&self.hold.text))?;
            };
            if prints && !self.is_quiet {
                self.print();
            }
            if !self.appended.is_empty() {
                self.print_appended().await?;
            }
            self.pause().await?;
        }
    }

    async fn pause(&self) -> Result<(), Failure> {
        if self.output.writer.is_full() {
            self.output.writer.send().await?;
        }
        if self.process.machine.is_out_of_breath() {
            self.process.machine.sleep(0).await;
        }
        Ok(())
    }

    async fn read_line(&mut self) -> Result<bool, Failure> {
        self.has_replaced = false;
        let is_ended = self.input.read(self.end, &mut self.pattern.text).await?;
        Ok(is_ended.inspect(|is_ended| self.pattern.is_ended = *is_ended).is_some())
    }

    async fn next_file(&mut self) -> Result<bool, Failure> {
        let mut writer = self.output.writer.clone();
        let has_more = self.input.next_file(&mut writer).await?;
        if !writer.stream().is_same(self.output.writer.stream()) {
            self.output = Output::new(writer, self.end);
        }
        if self.input.is_separate {
            self.ranges = self.program.commands.iter().map(RangeState::at_start).collect();
            self.hold.text.clear();
            self.read.clear();
        }
        Ok(has_more)
    }

    fn print(&mut self) {
        self.output.line(&self.pattern.text, self.pattern.is_ended);
    }

    async fn act(&mut self, action: &'a Action, index: usize) -> Result<Flow, Failure> {
        match action {
            Action::Jump(target) => return Ok(Flow::Jump(*target)),
            Action::JumpIf { replaced, target } => {
                if std::mem::take(&mut self.has_replaced) == *replaced {
                    return Ok(Flow::Jump(*target));
                }
            }
            Action::Append(text) => self.append(Appended::Text(text.into()))?,
            Action::Insert(text) => self.insert(text),
            Action::Change(text) => {
                if !matches!(self.ranges[index], RangeState::Open(_)) {
                    self.insert(text);
                }
                return Ok(Flow::EndCycle { prints: false });
            }
            Action::Substitute(substitution) => {
                if self.substitute(substitution)? {
                    self.has_replaced = true;
                    if substitution.executes {
                        self.execute(&[]).await?;
                    }
                    if substitution.prints {
                        self.print();
                    }
                    if let Some(file) = substitution.file {
                        self.write(file, false).await?;
                    }
                }
            }
            Action::Transliterate(pairs) => self.transliterate(pairs),
            Action::Quit { status, prints } => {
                if *prints {
                    if !self.is_quiet {
                        self.print();
                    }
                    self.output.text(b"");
                    self.print_appended().await?;
                }
                return Ok(Flow::Quit(*status));
            }
            Action::List(width) => self.output.list(&self.pattern.text, width.unwrap_or(self.list_width)),
            Action::ReadFile(path) => self.append(Appended::File(path))?,
            Action::PrependFile(path) => self.print_file(path).await?,
            Action::ReadLine(path) => self.append_line_of(path).await?,
            Action::Write { file, only_first_line } => self.write(*file, *only_first_line).await?,
            Action::Execute(command) => self.execute(command).await?,
            Action::Plain(letter @ (b'n' | b'N')) => return self.read_on(*letter == b'N').await,
            Action::Plain(letter) => return Ok(self.plain(*letter)),
        }
        Ok(Flow::Next)
    }

    fn insert(&mut self, text: &[u8]) {
        if let Some((_, line)) = text.split_last() {
            self.output.line(line, true);
        }
    }

    fn plain(&mut self, letter: u8) -> Flow {
        let Self { pattern, hold, output, end, .. } = self;
        match letter {
            b'D' if let Some(at) = memchr(*end, &pattern.text) => {
                pattern.text.drain(..=at);
                return Flow::Jump(0);
            }
            b'd' | b'D' => return Flow::EndCycle { prints: false },
            b'g' => pattern.copy(hold),
            b'G' => pattern.append(*end, hold),
            b'h' => hold.copy(pattern),
            b'H' => hold.append(*end, pattern),
            b'x' => std::mem::swap(pattern, hold),
            b'z' => pattern.text.clear(),
            b'P' if let Some(at) = memchr(*end, &pattern.text) => output.line(&pattern.text[..at], true),
            b'F' => output.line(&text::encode(&self.input.name), true),
            b'=' => output.line(self.input.line_number.to_string().as_bytes(), true),
            _ => self.print(),
        }
        Flow::Next
    }

    async fn read_on(&mut self, keeps: bool) -> Result<Flow, Failure> {
        if self.input.is_last().await? {
            return Ok(Flow::EndCycle { prints: true });
        }
        if keeps {
            self.pattern.text.push(self.end);
        } else {
            if !self.is_quiet {
                self.print();
            }
            self.pattern.text.clear();
        }
        self.print_appended().await?;
        self.read_line().await.map(|_| Flow::Next)
    }

    fn regex(&mut self, regex: &'a Option<Regex>) -> Result<&'a Regex, Failure> {
        self.last_regex = regex.as_ref().or(self.last_regex);
        self.last_regex.ok_or_else(|| "-e expression #1, char 0: no previous regular expression".into())
    }

    fn substitute(&mut self, substitution: &'a Substitution) -> Result<bool, Failure> {
        let Substitution { replacement, nth, is_global, .. } = substitution;
        let regex = self.regex(&substitution.regex)?;
        let Self { pattern: Space { text: line, .. }, scratch, groups, .. } = self;
        let (mut scan, mut count, mut copied) = (regex.scan(line), 0, 0);
        scratch.clear();
        while (count < *nth || *is_global)
            && let Some(found) = scan.advance((replacement.last_group > 0).then_some(groups))?
        {
            count += 1;
            if count >= *nth {
                scratch.extend_from_slice(&line[copied..found.start]);
                copied = found.end;
                replacement.expand(line, found, groups, scratch)?;
            }
        }
        if count >= *nth {
            scratch.extend_from_slice(&line[copied..]);
            std::mem::swap(line, scratch);
        }
        Ok(count >= *nth)
    }

    fn transliterate(&mut self, pairs: &[(Vec<u8>, Vec<u8>)]) {
        let mut rest = &self.pattern.text[..];
        self.scratch.clear();
        while let Some(c) = rest.split_off(..if self.program.is_bytes { 1 } else { char_length(rest) }) {
            let pair = pairs.iter().find(|(from, _)| from[0] == c[0] && from == c);
            self.scratch.extend_from_slice(pair.map_or(c, |(_, to)| to));
        }
        std::mem::swap(&mut self.pattern.text, &mut self.scratch);
    }
}
