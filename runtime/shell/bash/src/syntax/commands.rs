//! Lists, pipelines, simple commands and assignments.

use std::rc::Rc;

use super::parser::{Parsed, Parser};
use super::words::{Mode, closing};
use super::{
    Assigned, Assignment, Chain, Command, Descriptor, Element, Item, Kind, List, Part, Pipeline, Redirect, Simple,
    Timing, Word, name_length,
};

const LIST_ENDS: [&str; 8] = ["then", "else", "elif", "fi", "do", "done", "esac", "}"];
const DECLARING: [&str; 6] = ["declare", "typeset", "local", "export", "readonly", "alias"];

impl Parser {
    /// Commands up to a closing keyword or operator. There may be none.
    pub(super) fn list(&mut self) -> Parsed<List> {
        let mut list = Vec::new();
        loop {
            self.skip_lines()?;
            self.expand_aliases()?;
            let is_closed = matches!(self.operator(), Some(")" | ";;" | ";&" | ";;&"));
            if self.peek().is_none() || is_closed || LIST_ENDS.contains(&self.token()) {
                return Ok(list);
            }
            let (item, is_separated) = self.item()?;
            list.push(item);
            if !is_separated && self.peek() != Some(b'\n') {
                return Ok(list);
            }
        }
    }

    /// Also gives whether a `;` or `&` followed.
    pub(super) fn item(&mut self) -> Parsed<(Item, bool)> {
        let mut chain = Chain { first: self.pipeline()?, rest: Vec::new() };
        loop {
            let is_and = self.eat_operator("&&");
            if !is_and && !self.eat_operator("||") {
                break;
            }
            self.skip_lines()?;
            chain.rest.push((is_and, self.pipeline()?));
        }
        let is_background = self.eat_operator("&");
        let is_separated = is_background || self.eat_operator(";");
        Ok((Item { chain: Rc::new(chain), is_background }, is_separated))
    }

    fn pipeline(&mut self) -> Parsed<Pipeline> {
        let mut pipeline = Pipeline { is_negated: false, timing: None, commands: Vec::new() };
        let mut has_prefix = false;
        loop {
            self.expand_aliases()?;
            self.skip_blanks();
            if !(self.extglob && self.rest().starts_with("!(")) && self.eat_keyword("!") {
                pipeline.is_negated ^= true;
            } else if self.eat_keyword("time") {
                pipeline.timing = Some(if self.eat_keyword("-p") { Timing::Posix } else { Timing::Usual });
                self.eat_keyword("--");
            } else {
                break;
            }
            has_prefix = true;
        }
        if has_prefix && matches!(self.peek(), None | Some(b'\n' | b';')) {
            return Ok(pipeline);
        }
        loop {
            let mut command = self.command()?;
            let joins_errors = self.eat_operator("|&");
            if joins_errors {
                command.redirects.push(errors_to_output());
            }
            pipeline.commands.push(Rc::new(command));
            if !joins_errors && !self.eat_operator("|") {
                return Ok(pipeline);
            }
            self.skip_lines()?;
            self.expand_aliases()?;
        }
    }

    pub(super) fn command(&mut self) -> Parsed<Command> {
        self.skip_blanks();
        let line = self.line();
        let Some(kind) = self.compound()? else { return self.simple(line) };
        let mut redirects = Vec::new();
        while self.redirect(&mut redirects)? {}
        Ok(Command { kind, redirects, line })
    }

    fn simple(&mut self, mut line: u32) -> Parsed<Command> {
        let (mut simple, mut redirects) = (Simple::default(), Vec::new());
        if LIST_ENDS.contains(&self.token()) || matches!(self.token(), "in" | "]]") {
            return Err(self.unexpected());
        }
        loop {
            if self.redirect(&mut redirects)? {
                continue;
            }
            let is_after_prefix = simple.words.is_empty() && !(simple.assignments.is_empty() && redirects.is_empty());
            if self.alias_follows.take_if(|end| self.at >= *end).is_some() || is_after_prefix {
                self.expand_aliases()?;
            }
            if !self.is_at_word() {
                break;
            }
            self.add_word(&mut simple)?;
            // Bash takes the line once it has looked one word past the name.
            if matches!((simple.assignments.len(), simple.words.len()), (1, 0) | (0, 1 | 2)) {
                line = self.line();
            }
        }
        match (&simple.words[..], simple.assignments.is_empty() && redirects.is_empty()) {
            ([], true) if self.alias_expansions == 0 || !matches!(self.peek(), None | Some(b'\n')) => {
                Err(self.unexpected())
            }
            ([name], true) if self.eat_operator("(") => {
                self.skip_blanks();
                if !self.eat(")") {
                    return Err(self.missing_word());
                }
                Ok(Command { kind: self.function(&name.raw)?, redirects, line })
            }
            _ => Ok(Command { kind: Kind::Simple(simple), redirects, line }),
        }
    }

    fn add_word(&mut self, simple: &mut Simple) -> Parsed<()> {
        let mut names = simple.words.iter().map(|word| word.raw.as_str());
        let name = names.find(|name| !matches!(*name, "builtin" | "command"));
        if !self.is_at_assignment(simple.words.is_empty()) {
            simple.words.push(self.word()?);
        } else if simple.words.is_empty() {
            simple.assignments.push(self.assignment()?);
        } else if name.is_some_and(|name| DECLARING.contains(&name)) && !self.has_brace_list() {
            let assignment = Box::new(self.assignment()?);
            simple.words.push(Word { raw: assignment.raw.clone(), assignment: Some(assignment), ..Word::default() });
        } else if matches!(name, Some("eval" | "let")) && self.rest()[self.token().len()..].starts_with('(') {
            let raw = self.assignment()?.raw;
            simple.words.push(Word { parts: self.inner(&raw).parts(Mode::Whole)?, raw, ..Word::default() });
        } else {
            simple.words.push(self.word()?);
        }
        Ok(())
    }

    /// As in `export x={a,b}`, where braces still expand.
    fn has_brace_list(&self) -> bool {
        let token = self.token();
        !token.contains(['$', '"', '\'', '`', '\\']) && token.contains('{') && token.contains('}')
    }

    fn is_at_assignment(&self, may_have_blanks: bool) -> bool {
        let rest = self.rest();
        let mut length = name_length(rest);
        if length > 0 && rest[length..].starts_with('[') {
            let Some(end) = closing(&rest[length..]) else { return false };
            if !may_have_blanks && rest[length..length + end].contains('\n') {
                return false;
            }
            length += end + 1;
        }
        length > 0 && starts_assigning(&rest[length..])
    }

    fn assignment(&mut self) -> Parsed<Assignment> {
        let start = self.at;
        self.at += name_length(self.rest());
        let name = self.read_since(start).to_string();
        let subscript = if self.eat("[") { Some(self.subscript()?) } else { None };
        let appends = self.eat("+");
        self.eat("=");
        let mut raw = self.read_since(start).to_string();
        let value_start = self.at;
        let value = if self.eat("(") {
            let (elements, texts) = self.nested(Self::elements)?;
            raw += &format!("({})", texts.join(" "));
            Assigned::Array(elements)
        } else {
            let parts = self.parts(Mode::Assigned)?;
            raw += self.read_since(value_start);
            Assigned::Scalar(parts)
        };
        Ok(Assignment { raw, name, subscript, appends, value })
    }

    /// What follows the `(` of an array, and the text of each element.
    pub fn elements(&mut self) -> Parsed<(Vec<Element>, Vec<String>)> {
        let (mut elements, mut texts, opened_at) = (Vec::new(), Vec::new(), self.at);
        loop {
            self.skip_lines()?;
            let (start, rest) = (self.at, self.rest());
            if rest.starts_with('[') && closing(rest).is_some_and(|end| starts_assigning(&rest[end + 1..])) {
                self.at += 1;
                let (key, appends) = (self.subscript()?, self.eat("+"));
                self.eat("=");
                elements.push(Element::Keyed { key, appends, value: self.parts(Mode::Assigned)? });
            } else if self.eat(")") {
                return Ok((elements, texts));
            } else if self.peek().is_none() {
                return Err(self.unmatched(')', opened_at));
            } else {
                elements.push(Element::Plain(self.word()?));
            }
            texts.push(self.read_since(start).into());
        }
    }
}

fn starts_assigning(text: &str) -> bool {
    text.starts_with('=') || text.starts_with("+=")
}

fn errors_to_output() -> Redirect {
    let target = Word { raw: "1".into(), parts: vec![Part::Literal("1".into())], ..Word::default() };
    Redirect { descriptor: Descriptor::Number(2), operator: ">&", target, document: None }
}
