//! Commands that start with a keyword or a parenthesis.

use std::rc::Rc;

use super::parser::{Parsed, Parser};
use super::words::{Mode, closing};
use super::{Arm, Count, Expression, For, Kind, List, is_name};

const OPENERS: [&str; 8] = ["{", "if", "while", "until", "for", "select", "case", "[["];

impl Parser {
    pub(super) fn compound(&mut self) -> Parsed<Option<Kind>> {
        let parse: fn(&mut Self) -> Parsed<Kind> = match self.token() {
            "{" => |parser| parser.braced().map(Kind::Group),
            "if" => Self::conditional,
            "while" | "until" => Self::repetition,
            "for" | "select" => Self::iteration,
            "case" => Self::case,
            "[[" => Self::test,
            "function" => Self::named_function,
            "coproc" => Self::coprocess,
            "" if self.is_at_arithmetic() => Self::arithmetic_command,
            "" if self.peek() == Some(b'(') => Self::subshell,
            _ => return Ok(None),
        };
        self.nested(parse).map(Some)
    }

    /// `((` may also open two subshells, and then its parentheses close apart.
    pub(super) fn is_at_arithmetic(&self) -> bool {
        let rest = self.rest();
        rest.starts_with("((") && closing(&rest[1..]).is_none_or(|end| rest[end + 2..].starts_with(')'))
    }

    /// From `((` to `))`.
    pub(super) fn arithmetic(&mut self) -> Parsed<Expression> {
        self.at += 2;
        self.arithmetic_before("))")
    }

    fn arithmetic_before(&mut self, end: &'static str) -> Parsed<Expression> {
        let start = self.at;
        let expression = self.expression(Mode::Arithmetic(if end == ";" { b";)" } else { b")" }))?;
        match self.peek() {
            _ if self.eat(end) => Ok(expression),
            None => Err(self.unmatched(')', start)),
            _ => Err(self.error("syntax error: arithmetic expression required".into())),
        }
    }

    fn arithmetic_command(&mut self) -> Parsed<Kind> {
        Ok(Kind::Arithmetic(Box::new(self.arithmetic()?)))
    }

    /// A list of at least one command.
    fn body(&mut self) -> Parsed<List> {
        let list = self.list()?;
        if list.is_empty() { Err(self.unexpected()) } else { Ok(list) }
    }

    fn between(&mut self, opener: &str, closer: &str) -> Parsed<List> {
        self.expect(opener)?;
        let list = self.body()?;
        self.expect(closer).map(|()| list)
    }

    fn braced(&mut self) -> Parsed<List> {
        self.between("{", "}")
    }

    fn subshell(&mut self) -> Parsed<Kind> {
        Ok(Kind::Subshell(Rc::new(self.between("(", ")")?)))
    }

    fn conditional(&mut self) -> Parsed<Kind> {
        let mut branches = vec![(self.between("if", "then")?, self.body()?)];
        while self.token() == "elif" {
            branches.push((self.between("elif", "then")?, self.body()?));
        }
        let otherwise = if self.eat_keyword("else") { Some(self.body()?) } else { None };
        self.expect("fi").map(|()| Kind::If { branches, otherwise })
    }

    fn repetition(&mut self) -> Parsed<Kind> {
        let is_until = !self.eat("while") && self.eat("until");
        Ok(Kind::While { is_until, condition: self.body()?, body: self.between("do", "done")? })
    }

    fn loop_body(&mut self) -> Parsed<List> {
        self.eat_operator(";");
        self.skip_lines()?;
        if self.token() == "{" { self.braced() } else { self.between("do", "done") }
    }

    fn iteration(&mut self) -> Parsed<Kind> {
        let is_select = !self.eat("for") && self.eat("select");
        self.skip_blanks();
        if !is_select && self.eat("((") {
            return self.count();
        }
        let name = self.word()?.raw;
        self.skip_lines()?;
        let mut words = self.eat_keyword("in").then(Vec::new);
        while let Some(words) = &mut words {
            self.skip_blanks();
            if !self.is_at_word() {
                break;
            }
            words.push(self.word()?);
        }
        let parsed = Box::new(For { name, words, body: self.loop_body()? });
        Ok(if is_select { Kind::Select(parsed) } else { Kind::For(parsed) })
    }

    fn count(&mut self) -> Parsed<Kind> {
        let (start, test) = (self.arithmetic_before(";")?, self.arithmetic_before(";")?);
        Ok(Kind::Count(Box::new(Count { start, test, step: self.arithmetic_before("))")?, body: self.loop_body()? })))
    }

    fn case(&mut self) -> Parsed<Kind> {
        self.eat("case");
        let (word, mut arms) = (Box::new(self.word()?), Vec::new());
        self.skip_lines()?;
        self.expect("in")?;
        loop {
            self.skip_lines()?;
            if self.eat_keyword("esac") {
                return Ok(Kind::Case(word, arms));
            }
            if self.peek().is_none() {
                return Err(self.unexpected());
            }
            self.eat_operator("(");
            let mut patterns = vec![self.word()?];
            while self.eat_operator("|") {
                patterns.push(self.word()?);
            }
            self.expect(")")?;
            let body = self.list()?;
            let end = [";;", ";&", ";;&"].into_iter().find(|end| self.eat_operator(end));
            if end.is_none() && self.token() != "esac" {
                return Err(self.unexpected());
            }
            arms.push(Arm { patterns, body, end: end.unwrap_or(";;") });
        }
    }

    fn named_function(&mut self) -> Parsed<Kind> {
        self.eat("function");
        let name = self.word()?.raw;
        self.skip_blanks();
        if self.rest().strip_prefix('(').is_some_and(|rest| rest.trim_start_matches([' ', '\t']).starts_with(')')) {
            self.expect("(")?;
            self.expect(")")?;
        }
        self.function(&name)
    }

    /// What follows `name()`.
    pub(super) fn function(&mut self, name: &str) -> Parsed<Kind> {
        self.skip_lines()?;
        if !self.is_at_compound() {
            return Err(self.unexpected());
        }
        Ok(Kind::Function(name.into(), Rc::new(self.command()?)))
    }

    fn is_at_compound(&self) -> bool {
        self.peek() == Some(b'(') || OPENERS.contains(&self.token())
    }

    fn coprocess(&mut self) -> Parsed<Kind> {
        self.eat("coproc");
        self.skip_blanks();
        let (start, mut name) = (self.at, self.token().to_string());
        let could_be_name = is_name(&name) && !self.is_at_compound();
        self.at += name.len();
        self.skip_blanks();
        if !(could_be_name && self.is_at_compound()) {
            (self.at, name) = (start, "COPROC".into());
        }
        Ok(Kind::Coprocess(name, Rc::new(self.command()?)))
    }
}
