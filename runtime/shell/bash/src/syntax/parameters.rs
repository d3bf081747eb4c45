//! `$name` and `${…}`.

use super::parser::{Parsed, Parser};
use super::words::Mode;
use super::{Operation, Parameter, Part, Place, Subscript, name_length};

const SPECIAL: &[u8] = b"@*#?-$!";

impl Parser {
    pub(super) fn bare_parameter(&mut self) -> Option<Box<Parameter>> {
        let length = if self.peek()?.is_ascii_digit() { 1 } else { parameter_length(self.rest()) };
        (length > 0).then(|| self.named(length))
    }

    fn named(&mut self, length: usize) -> Box<Parameter> {
        let name = self.rest()[..length].into();
        self.at += length;
        Box::new(Parameter { name, subscript: None, is_indirect: false, operation: Operation::Value })
    }

    /// What follows `${`. One that makes no sense is an error only when it is expanded.
    pub(super) fn braced_parameter(&mut self, is_quoted: bool) -> Parsed<Part> {
        let start = self.at - 2;
        let parameter = self.parameter(is_quoted)?.filter(|_| self.peek() == Some(b'}'));
        if parameter.is_none() {
            self.parts(Mode::Operand(b"}"))?;
        }
        if !self.eat("}") {
            return Err(self.unmatched('}', start));
        }
        Ok(match parameter {
            Some(parameter) => Part::Parameter { parameter, is_quoted },
            None => Part::BadSubstitution(format!("{}: bad substitution", self.read_since(start))),
        })
    }

    fn parameter(&mut self, is_quoted: bool) -> Parsed<Option<Box<Parameter>>> {
        let after = self.rest().get(1..).unwrap_or_default();
        let length = parameter_length(after);
        let is_length = self.peek() == Some(b'#') && length > 0 && after[length..].starts_with(['}', '[']);
        let is_indirect = self.peek() == Some(b'!') && length > 0 && !after.starts_with('-');
        self.at += usize::from(is_length || is_indirect);
        let (length, is_variable) = (parameter_length(self.rest()), name_length(self.rest()) > 0);
        if length == 0 {
            return Ok(None);
        }
        let mut parameter = self.named(length);
        if is_variable && self.eat("[") {
            parameter.subscript = Some(match () {
                () if self.eat("@]") => Subscript::All(false),
                () if self.eat("*]") => Subscript::All(true),
                () if self.peek() == Some(b']') => return Ok(None),
                () => Subscript::One(self.subscript()?),
            });
        }
        let is_all = matches!(parameter.subscript, Some(Subscript::All(_)));
        parameter.operation = if is_length {
            Operation::Length
        } else if is_indirect && is_all && self.peek() == Some(b'}') {
            Operation::Keys
        } else if is_indirect && is_variable && (self.rest().starts_with("@}") || self.rest().starts_with("*}")) {
            Operation::Names(!self.eat("@") && self.eat("*"))
        } else {
            parameter.is_indirect = is_indirect;
            let Some(operation) = self.operation(is_quoted)? else { return Ok(None) };
            operation
        };
        Ok(Some(parameter))
    }

    fn operation(&mut self, is_quoted: bool) -> Parsed<Option<Operation>> {
        let or_empty = self.peek() == Some(b':') && self.peek_at(1).is_some_and(|next| b"-=?+".contains(&next));
        self.at += usize::from(or_empty);
        let operator = match self.peek() {
            Some(b'}') => return Ok(Some(Operation::Value)),
            Some(operator) if b"-=?+#%/:^,~@".contains(&operator) => operator,
            _ => return Ok(None),
        };
        self.at += 1;
        let is_doubled = b"#%/^,~".contains(&operator) && self.peek() == Some(operator);
        self.at += usize::from(is_doubled);
        let operand = Mode::Operand(b"}");
        Ok(Some(match operator {
            b'#' | b'%' => {
                Operation::Trim { from_end: operator == b'%', is_longest: is_doubled, pattern: self.parts(operand)? }
            }
            b'^' | b',' | b'~' => Operation::Case { operator, is_all: is_doubled, pattern: self.parts(operand)? },
            b'/' => self.replacement(is_doubled)?,
            b':' if self.peek() == Some(b'}') => return Ok(None),
            b':' => {
                let offset = self.expression(Mode::Arithmetic(b":}"))?;
                let length = if self.eat(":") { Some(self.expression(Mode::Arithmetic(b"}"))?) } else { None };
                Operation::Slice { offset, length }
            }
            b'@' => {
                let Some(letter) = self.peek().filter(|letter| b"QEPAKakUuL".contains(letter)) else { return Ok(None) };
                self.at += 1;
                Operation::Transform(letter)
            }
            _ => {
                let word = self.parts(if is_quoted { Mode::QuotedOperand } else { operand })?;
                Operation::Fallback { operator, or_empty, word }
            }
        }))
    }

    fn replacement(&mut self, is_everywhere: bool) -> Parsed<Operation> {
        let place = match () {
            () if is_everywhere => Place::Everywhere,
            () if self.eat("#") => Place::Start,
            () if self.eat("%") => Place::End,
            () => Place::First,
        };
        let mut pattern = Vec::new();
        if is_everywhere && self.eat("/") {
            pattern.push(Part::Quoted("/".into()));
        }
        pattern.append(&mut self.parts(Mode::Operand(b"/}"))?);
        let replacement = if self.eat("/") { self.parts(Mode::Operand(b"}"))? } else { Vec::new() };
        Ok(Operation::Replace { place, pattern, replacement })
    }
}

fn parameter_length(text: &str) -> usize {
    match text.as_bytes().first() {
        Some(first) if SPECIAL.contains(first) => 1,
        Some(b'0'..=b'9') => text.bytes().take_while(u8::is_ascii_digit).count(),
        _ => name_length(text),
    }
}
