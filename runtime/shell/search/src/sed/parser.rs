//! Reads a sed script.

use std::collections::HashMap;

use deskhand_shell_kit::{Options, text};
use deskhand_shell_patterns::{Dialect, Regex, char_length};

use super::ScriptError;
use super::lexer::{Kind, Lexer, unescape};
use super::program::{Action, Address, Command, Program, Substitution};
use super::replacement::Replacement;

struct Parser<'a> {
    lexer: Lexer<'a>,
    dialect: Dialect,
    is_sandboxed: bool,
    splits_at_nul: bool,
    program: Program,
    open_blocks: Vec<usize>,
    labels: HashMap<&'a [u8], usize>,
    jumps: Vec<(usize, &'a [u8])>,
}

pub fn parse(script: &[u8], dialect: Dialect, options: &Options) -> Result<Program, ScriptError> {
    let mut parser = Parser {
        lexer: Lexer::new(script),
        dialect,
        is_sandboxed: options.has("sandbox"),
        splits_at_nul: options.has("z"),
        program: Program { is_bytes: dialect.is_bytes, ..Program::default() },
        open_blocks: Vec::new(),
        labels: HashMap::new(),
        jumps: Vec::new(),
    };
    loop {
        parser.lexer.take_while(|byte| byte == b';' || byte.is_ascii_whitespace());
        if parser.lexer.peek().is_none() {
            return parser.finish();
        }
        parser.command()?;
    }
}

impl Parser<'_> {
    fn finish(mut self) -> Result<Program, ScriptError> {
        if !self.open_blocks.is_empty() {
            return Err(ScriptError { message: "unmatched `{'".into(), read: Some(0) });
        }
        self.labels.insert(b"", self.program.commands.len());
        for (index, label) in self.jumps {
            let message = format!("can't find label for jump to `{}'", text::decode(label));
            if let Action::Jump(target) | Action::JumpIf { target, .. } = &mut self.program.commands[index].action {
                *target = *self.labels.get(label).ok_or(ScriptError { message, read: None })?;
            }
        }
        Ok(self.program)
    }

    fn fail<T>(&self, message: impl Into<String>) -> Result<T, ScriptError> {
        Err(self.lexer.error(message))
    }

    fn command(&mut self) -> Result<(), ScriptError> {
        let (mut first, mut last) = (self.address()?, None);
        if matches!(first, Some(Address::Following(_) | Address::MultipleOf(_))) {
            return self.fail("invalid usage of +N or ~N as first address");
        }
        if first.is_some() && self.lexer.skip_blanks().eat(b',') {
            self.lexer.skip_blanks();
            last = self.address()?;
            if last.is_none() {
                self.lexer.take();
                return self.fail("unexpected `,'");
            }
        }
        let mut letter = self.lexer.skip_blanks().take();
        let starts_at_zero = matches!(first, Some(Address::Line(0)));
        let prepends = starts_at_zero && last.is_none() && letter == Some(b'r');
        if starts_at_zero && !prepends && !matches!(last, Some(Address::Matching(_))) {
            return self.fail("invalid usage of line address 0");
        }
        let mut is_negated = letter == Some(b'!');
        if is_negated {
            letter = self.lexer.skip_blanks().take();
        }
        let index = self.program.commands.len();
        let action = match letter {
            None => return self.fail("missing command"),
            Some(b'!') => return self.fail("multiple `!'s"),
            Some(b'#') if first.is_some() => return self.fail("comments don't accept any addresses"),
            Some(b':') if first.is_some() => return self.fail(": doesn't want any addresses"),
            Some(b'}') if first.is_some() && !self.open_blocks.is_empty() => {
                return self.fail("`}' doesn't want any addresses");
            }
            Some(b'q' | b'Q') if last.is_some() => return self.fail("command only uses one address"),
            Some(letter @ (b'#' | b'v' | b':' | b'}')) => return self.mark(letter, index),
            Some(b'{') => {
                self.open_blocks.push(index);
                is_negated = !is_negated;
                Action::Jump(0)
            }
            Some(b'r') if prepends => {
                first = Some(Address::Line(1));
                Action::PrependFile(self.file_name()?)
            }
            Some(letter) => self.action(letter, index)?,
        };
        self.program.commands.push(Command { first, last, is_negated, action });
        Ok(())
    }

    /// Reads one of the commands that do nothing when they are reached.
    fn mark(&mut self, letter: u8, index: usize) -> Result<(), ScriptError> {
        match letter {
            b'#' => drop(self.lexer.rest_of_line()),
            b'v' => drop(self.lexer.label()),
            b':' => match self.lexer.label() {
                [] => return self.fail("\":\" lacks a label"),
                label => drop(self.labels.insert(label, index)),
            },
            _ => {
                let Some(opener) = self.open_blocks.pop() else { return self.fail("unexpected `}'") };
                self.program.commands[opener].action = Action::Jump(index);
                self.lexer.end_of_command()?;
            }
        }
        Ok(())
    }

    fn action(&mut self, letter: u8, index: usize) -> Result<Action, ScriptError> {
        let action = match letter {
            b'a' => return self.lexer.text().map(Action::Append),
            b'i' => return self.lexer.text().map(Action::Insert),
            b'c' => return self.lexer.text().map(Action::Change),
            b'b' | b't' | b'T' => {
                self.jumps.push((index, self.lexer.label()));
                let conditional = Action::JumpIf { replaced: letter == b't', target: 0 };
                return Ok(if letter == b'b' { Action::Jump(0) } else { conditional });
            }
            b'e' => {
                self.leave_sandbox()?;
                let is_bare = matches!(self.lexer.skip_blanks().peek(), None | Some(b'\n'));
                Action::Execute(if is_bare { Vec::new() } else { self.lexer.text()? })
            }
            b'q' | b'Q' => Action::Quit {
                status: self.lexer.skip_blanks().number().unwrap_or(0) as u8 as i32,
                prints: letter == b'q',
            },
            b'l' => Action::List(self.lexer.skip_blanks().number().map(|width| width as usize)),
            b'r' => Action::ReadFile(self.file_name()?),
            b'R' => Action::ReadLine(self.file_name()?),
            b'w' | b'W' => Action::Write { file: self.written_file()?, only_first_line: letter == b'W' },
            b's' => return Ok(Action::Substitute(self.substitution()?.into())),
            b'y' => self.transliteration()?,
            _ if b"dDgGhHnNpPxzF=".contains(&letter) => Action::Plain(letter),
            _ => return self.fail(format!("unknown command: `{}'", text::decode(&[letter]))),
        };
        self.lexer.end_of_command()?;
        Ok(action)
    }

    fn leave_sandbox(&self) -> Result<(), ScriptError> {
        if self.is_sandboxed { self.fail("e/r/w commands disabled in sandbox mode") } else { Ok(()) }
    }

    fn file_name(&mut self) -> Result<String, ScriptError> {
        self.leave_sandbox()?;
        match self.lexer.rest_of_line() {
            [] => self.fail("missing filename in r/R/w/W commands"),
            name => Ok(text::decode(name).into()),
        }
    }

    fn written_file(&mut self) -> Result<usize, ScriptError> {
        let name = self.file_name()?;
        let written = &mut self.program.written;
        Ok(written.iter().position(|known| *known == name).unwrap_or_else(|| {
            written.push(name);
            written.len() - 1
        }))
    }

    fn address(&mut self) -> Result<Option<Address>, ScriptError> {
        let lexer = &mut self.lexer;
        if let Some(line) = lexer.number() {
            let step = lexer.skip_blanks().eat(b'~').then(|| lexer.skip_blanks().number()).flatten();
            return Ok(Some(
                step.filter(|step| *step > 0).map_or(Address::Line(line), |step| Address::Every(line, step)),
            ));
        }
        let delimiter = match lexer.peek().filter(|byte| b"$+~/\\".contains(byte)).and_then(|_| lexer.take()) {
            None => return Ok(None),
            Some(b'$') => return Ok(Some(Address::Last)),
            Some(b'+') => return Ok(Some(Address::Following(lexer.skip_blanks().number().unwrap_or(0)))),
            Some(b'~') => return Ok(Some(Address::MultipleOf(lexer.skip_blanks().number().unwrap_or(0)))),
            Some(b'\\') => lexer.delimiter()?,
            slash => slash,
        };
        let Some(pattern) = delimiter.and_then(|delimiter| lexer.delimited(delimiter, Kind::Regex)) else {
            return self.fail("unterminated address regex");
        };
        let mut dialect = self.dialect;
        while let Some(flag @ (b'I' | b'M')) = lexer.skip_blanks().peek() {
            lexer.take();
            *(if flag == b'I' { &mut dialect.ignores_case } else { &mut dialect.is_multiline }) = true;
        }
        Ok(Some(Address::Matching(self.regex(&pattern, dialect)?)))
    }

    fn regex(&self, pattern: &[u8], mut dialect: Dialect) -> Result<Option<Regex>, ScriptError> {
        // Under `-z`, a newline is not the end of a line.
        dialect.is_multiline &= !self.splits_at_nul;
        match pattern {
            [] if dialect != self.dialect => self.fail("cannot specify modifiers on empty regexp"),
            [] => Ok(None),
            _ => Regex::new(&text::decode(&unescape(pattern, Kind::Regex)), dialect).map(Some).map_err(|message| {
                // GNU gives this one without a place.
                if message.starts_with("character class") {
                    ScriptError { message, read: None }
                } else {
                    self.lexer.error(message)
                }
            }),
        }
    }

    fn two_parts(&mut self, letter: char, first: Kind, second: Kind) -> Result<(Vec<u8>, Vec<u8>), ScriptError> {
        let lexer = &mut self.lexer;
        let parts =
            lexer.delimiter()?.and_then(|end| Some((lexer.delimited(end, first)?, lexer.delimited(end, second)?)));
        parts.ok_or_else(|| lexer.error(format!("unterminated `{letter}' command")))
    }

    fn substitution(&mut self) -> Result<Substitution, ScriptError> {
        let (pattern, replacement) = self.two_parts('s', Kind::Regex, Kind::Replacement)?;
        let replacement = Replacement::parse(&unescape(&replacement, Kind::Replacement));
        let (mut dialect, mut nth, mut file, mut flags) = (self.dialect, None, None, Vec::new());
        while !matches!(self.lexer.skip_blanks().peek(), None | Some(b'}' | b'#' | b'\n' | b';')) {
            match self.lexer.number() {
                Some(_) if nth.is_some() => return self.fail("multiple number options to `s' command"),
                Some(0) => return self.fail("number option to `s' command may not be zero"),
                Some(number) => nth = Some(number),
                None => match self.lexer.take().unwrap_or_default() {
                    b'i' | b'I' => dialect.ignores_case = true,
                    b'm' | b'M' => dialect.is_multiline = true,
                    flag @ (b'g' | b'p') if flags.contains(&flag) => {
                        return self.fail(format!("multiple `{}' options to `s' command", char::from(flag)));
                    }
                    flag @ (b'g' | b'p') => flags.push(flag),
                    b'e' => flags.push(self.leave_sandbox().map(|()| b'e')?),
                    b'w' => file = Some(self.written_file()?),
                    b'\r' if self.lexer.peek() == Some(b'\n') => {}
                    _ => return self.fail("unknown option to `s'"),
                },
            }
        }
        self.lexer.eat(b';');
        let regex = self.regex(&pattern, dialect)?;
        if regex.as_ref().is_some_and(|regex| replacement.last_group > regex.group_count()) {
            return self.fail(format!("invalid reference \\{} on `s' command's RHS", replacement.last_group));
        }
        let [is_global, prints, executes] = [b'g', b'p', b'e'].map(|flag| flags.contains(&flag));
        Ok(Substitution { regex, replacement, nth: nth.unwrap_or(1), is_global, prints, executes, file })
    }

    fn transliteration(&mut self) -> Result<Action, ScriptError> {
        let (from, to) = self.two_parts('y', Kind::Text, Kind::Text)?;
        let [from, to] = [from, to].map(|list| {
            let list = unescape(&list, Kind::Text);
            let mut rest = &list[..];
            let next = || rest.split_off(..if self.dialect.is_bytes { 1 } else { char_length(rest) }).map(Vec::from);
            std::iter::from_fn(next).collect::<Vec<_>>()
        });
        if from.len() != to.len() {
            return self.fail("strings for `y' command are different lengths");
        }
        Ok(Action::Transliterate(from.into_iter().zip(to).collect()))
    }
}
