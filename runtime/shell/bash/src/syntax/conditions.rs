//! `[[ … ]]`.

use super::parser::{Parsed, Parser};
use super::words::Mode;
use super::{Condition, Kind, Word};

pub fn is_unary_test(operator: &str) -> bool {
    matches!(operator.as_bytes(), [b'-', letter] if b"abcdefghknoprstuvwxzGLNORS".contains(letter))
}

pub fn is_binary_test(operator: &str) -> bool {
    matches!(operator, "=" | "==" | "!=" | "<" | ">" | "-eq" | "-ne" | "-lt" | "-le" | "-gt" | "-ge")
        || matches!(operator, "-nt" | "-ot" | "-ef")
}

impl Parser {
    pub(super) fn test(&mut self) -> Parsed<Kind> {
        self.eat("[[");
        let extglob = std::mem::replace(&mut self.extglob, true);
        let condition = self.alternatives();
        self.extglob = extglob;
        let condition = Box::new(condition?);
        if self.eat_keyword("]]") {
            return Ok(Kind::Test(condition));
        }
        Err(self.error(format!("syntax error in conditional expression: unexpected token `{}'", self.shown_token())))
    }

    fn alternatives(&mut self) -> Parsed<Condition> {
        let mut any = Vec::new();
        loop {
            let mut all = vec![self.term()?];
            while self.joined_by("&&")? {
                all.push(self.term()?);
            }
            any.push(if all.len() == 1 { all.remove(0) } else { Condition::All(all) });
            if !self.joined_by("||")? {
                return Ok(if any.len() == 1 { any.remove(0) } else { Condition::Any(any) });
            }
        }
    }

    fn joined_by(&mut self, operator: &str) -> Parsed<bool> {
        self.skip_lines().map(|()| self.eat(operator))
    }

    fn term(&mut self) -> Parsed<Condition> {
        self.skip_lines()?;
        if self.eat_keyword("!") {
            return Ok(Condition::Not(Box::new(self.nested(Self::term)?)));
        }
        if self.eat("(") {
            let inner = Box::new(self.nested(Self::alternatives)?);
            if self.eat(")") {
                return Ok(Condition::Grouped(inner));
            }
            return Err(self.error(format!("unexpected token `{}', expected `)'", self.shown_token())));
        }
        let first = self.operand(Mode::Word, "in conditional command")?;
        if is_unary_test(&first.raw) {
            return Ok(Condition::Unary(first.raw, self.operand(Mode::Word, "to conditional unary operator")?));
        }
        self.skip_blanks();
        let operator = self.shown_token().to_string();
        if matches!(&*operator, "]]" | "&&" | "||" | ")" | "newline") {
            return Ok(Condition::Unary("-n".into(), first));
        }
        if !is_binary_test(&operator) && operator != "=~" {
            return Err(self.error("conditional binary operator expected".into()));
        }
        self.at += operator.len();
        let mode = if operator == "=~" { Mode::Regex } else { Mode::Word };
        Ok(Condition::Binary(first, operator, self.operand(mode, "to conditional binary operator")?))
    }

    fn operand(&mut self, mode: Mode, place: &str) -> Parsed<Word> {
        self.skip_blanks();
        let is_group = mode == Mode::Regex && matches!(self.peek(), Some(b'(' | b'|'));
        if self.token() == "]]" || !(self.is_at_word() || is_group) {
            return Err(self.error(format!("unexpected argument `{}' {place}", self.shown_token())));
        }
        let start = self.at;
        Ok(Word { parts: self.parts(mode)?, raw: self.read_since(start).into(), ..Word::default() })
    }

    fn shown_token(&self) -> &str {
        match self.peek() {
            None => "EOF",
            Some(b'\n') => "newline",
            _ => self.operator().unwrap_or_else(|| self.token()),
        }
    }
}
