//! What operators apply to: literals, paths, constructions and the forms that begin with a keyword.

use super::expressions::ADDITIVE;
use super::tokens::{is_keyword, is_name, is_number};
use super::{Compiler, Meaning, Parsed};
use crate::program::{Filter, Node};
use crate::value::Value;
use crate::{builtins, json};

impl Compiler<'_> {
    pub fn operand(&mut self) -> Parsed {
        match self.peek() {
            "def" => self.definitions(),
            "label" => self.label(),
            "-" => {
                self.take();
                let operand = self.operation(ADDITIVE)?;
                Ok(self.program.native(|_, _, operands| builtins::negate(&operands[0]), vec![operand]))
            }
            "try" => {
                self.take();
                let body = self.nested(Self::operand)?;
                let handler =
                    if self.accept("catch") { self.nested(Self::operand)? } else { self.program.add(Node::Empty) };
                Ok(self.program.add(Node::Try(body, handler)))
            }
            _ => {
                let term = self.term()?;
                if self.accept("as") { self.binding(term) } else { Ok(term) }
            }
        }
    }

    pub fn term(&mut self) -> Parsed {
        let mut term = self.primary()?;
        loop {
            let token = self.peek();
            term = if token.strip_prefix('.').is_some_and(is_name) {
                let name = &self.take()[1..];
                let key = self.program.literal(name);
                self.indexed(term, key)
            } else if self.accept("[") {
                self.brackets(term)?
            } else if self.accept(".") {
                match self.peek() {
                    "[" => term,
                    "\"" => self.string(None).map(|key| self.indexed(term, key))?,
                    _ => return Err(self.unexpected(", expecting FORMAT or QQSTRING_START")),
                }
            } else if self.accept_question_mark() {
                let nothing = self.program.add(Node::Empty);
                self.program.add(Node::Try(term, nothing))
            } else {
                return Ok(term);
            }
        }
    }

    /// Outside a pattern, `?//` is two tokens.
    fn accept_question_mark(&mut self) -> bool {
        let is_there = self.peek().starts_with('?');
        self.at += usize::from(is_there);
        is_there
    }

    fn indexed(&mut self, target: Filter, key: Filter) -> Filter {
        let is_optional = self.accept_question_mark();
        self.program.index(target, key, is_optional)
    }

    fn brackets(&mut self, target: Filter) -> Parsed {
        if self.accept("]") {
            let is_optional = self.accept_question_mark();
            let each = self.program.add(Node::Iterate { is_optional });
            return Ok(self.program.pipe(target, each));
        }
        let bound = |this: &mut Self| {
            if matches!(this.peek(), ":" | "]") { Ok(this.program.literal(Value::Null)) } else { this.pipeline() }
        };
        let mut key = bound(self)?;
        if self.accept(":") {
            let bounds = vec![self.program.literal("start"), key, self.program.literal("end"), bound(self)?];
            key = self.program.object(bounds);
        }
        self.expect("]")?;
        Ok(self.indexed(target, key))
    }

    fn primary(&mut self) -> Parsed {
        let token = self.peek();
        let start = self.at;
        if token == "\"" {
            return self.string(None);
        } else if token.strip_prefix('.').is_some_and(is_name) {
            return Ok(self.program.add(Node::Identity));
        }
        match self.take() {
            "." if self.peek() == "\"" => {
                let (target, key) = (self.program.add(Node::Identity), self.string(None)?);
                Ok(self.indexed(target, key))
            }
            "." => Ok(self.program.add(Node::Identity)),
            ".." => self.resolve("recurse", Vec::new(), start),
            "(" => self.closed_by(")"),
            "[" if self.accept("]") => Ok(self.program.add(Node::List(Vec::new()))),
            "[" => self.closed_by("]").map(|items| self.program.collect(items)),
            "{" => self.object(),
            "$" => self.name().and_then(|name| self.variable(name, start)),
            "if" => self.conditional(),
            "reduce" | "foreach" => self.fold(token == "foreach"),
            "break" => {
                let label = self.expect("$").and_then(|()| self.name())?;
                let name =
                    self.find(label, |meaning| if let Meaning::Label(name) = meaning { Some(*name) } else { None });
                let name = name.ok_or_else(|| self.mistake(start, &format!("$*label-{label} is not defined")))?;
                Ok(self.program.add(Node::Break(name)))
            }
            _ if token.len() > 1 && token.starts_with('@') => match self.peek() {
                "\"" => self.string(Some(&token[1..])),
                _ => Ok(self.formatter(&token[1..])),
            },
            _ if is_number(token) => match json::number(token.as_bytes()) {
                Some(number) => Ok(self.program.literal(number)),
                None => Err(self.mistake(start, &format!("Invalid numeric literal (while parsing '{token}')"))),
            },
            _ if is_name(token) && !is_keyword(token) => self.call(token, start),
            _ => {
                self.at = start;
                Err(self.unexpected(""))
            }
        }
    }

    pub fn closed_by(&mut self, token: &str) -> Parsed {
        let inside = self.pipeline()?;
        self.expect(token).map(|()| inside)
    }

    fn label(&mut self) -> Parsed {
        self.take();
        let (label, name) = (self.expect("$").and_then(|()| self.name())?, self.program.new_name());
        self.expect("|")?;
        self.scope.push((label.into(), Meaning::Label(name)));
        let body = self.pipeline()?;
        self.scope.pop();
        Ok(self.program.add(Node::Label(name, body)))
    }

    fn conditional(&mut self) -> Parsed {
        let mut branches = Vec::new();
        while branches.is_empty() || self.accept("elif") {
            branches.push((self.closed_by("then")?, self.pipeline()?));
        }
        let last = if self.accept("else") { self.pipeline()? } else { self.program.add(Node::Identity) };
        self.expect("end")?;
        Ok(branches
            .into_iter()
            .rfold(last, |otherwise, (condition, then)| self.program.add(Node::If(condition, then, otherwise))))
    }

    fn object(&mut self) -> Parsed {
        let mut parts = Vec::new();
        while !self.accept("}") {
            let start = self.at;
            let (key, value) = if self.accept("$") {
                let name = self.name()?;
                let variable = self.variable(name, start)?;
                if self.accept(":") { (variable, self.entry_value()?) } else { (self.program.literal(name), variable) }
            } else {
                let (key, input) = (self.key()?, self.program.add(Node::Identity));
                (key, if self.accept(":") { self.entry_value()? } else { self.program.index(input, key, false) })
            };
            parts.extend([key, value]);
            if !self.accept(",") && self.peek() != "}" {
                return Err(self.unexpected(", expecting '}'"));
            }
        }
        Ok(self.program.object(parts))
    }

    pub fn key(&mut self) -> Parsed {
        match self.peek() {
            token if is_name(token) => self.name().map(|name| self.program.literal(name)),
            token if token.starts_with(['"', '(', '@']) => self.primary(),
            _ => Err(self.unexpected("")),
        }
    }

    fn formatter(&mut self, name: &str) -> Filter {
        let name = self.program.literal(name);
        self.program.native(|_, input, arguments| builtins::format(input, &arguments[0]), vec![name])
    }

    pub fn string(&mut self, format: Option<&str>) -> Parsed {
        self.expect("\"")?;
        let mut parts = Vec::new();
        loop {
            let (rest, mut length) = (&self.text.as_bytes()[self.at..], 0);
            while !matches!(rest.get(length..), None | Some([] | [b'"', ..] | [b'\\', b'(', ..])) {
                length += 1 + usize::from(rest[length] == b'\\');
            }
            if length >= rest.len() {
                self.at = self.text.len();
                return Err(self.unexpected(", expecting QQSTRING_TEXT or QQSTRING_INTERP_START or QQSTRING_END"));
            }
            let text = json::unescape(&rest[..length], true).map_err(|message| self.mistake(self.at, message))?;
            parts.push(self.program.literal(text));
            if rest[length] == b'"' {
                self.at += length + 1;
                break;
            }
            self.at += length + 2;
            let inside = self.closed_by(")")?;
            let formatter = self.formatter(format.unwrap_or("text"));
            parts.push(self.program.pipe(inside, formatter));
        }
        Ok(if let [only] = parts[..] {
            only
        } else {
            self.program.native(|_, _, parts| builtins::concatenate(parts), parts)
        })
    }
}
