//! Statements.

use super::expressions::Level;
use super::lexer::Token;
use super::parser::{Parsed, Parser};
use super::tree::{Action, Expression, Place, Redirect, Statement};

impl Parser<'_> {
    pub(super) fn block(&mut self) -> Parsed<Statement> {
        let at = self.at();
        self.expect("{")?;
        let statements = self.statements()?;
        self.expect("}")?;
        Ok(Statement { at, action: Action::Block(statements) })
    }

    fn statements(&mut self) -> Parsed<Vec<Statement>> {
        let mut statements = Vec::new();
        loop {
            self.skip_ends();
            if matches!(self.peek(), Token::Word("}" | "case" | "default")) {
                return Ok(statements);
            }
            statements.push(self.statement()?);
        }
    }

    fn statement(&mut self) -> Parsed<Statement> {
        self.skip_newlines();
        let at = self.at();
        let parse = match self.peek() {
            Token::Word("{") => return self.nested(Self::block),
            Token::Word("if") => Self::conditional,
            Token::Word("while") => Self::while_loop,
            Token::Word("do") => Self::do_loop,
            Token::Word("for") => Self::for_loop,
            Token::Word("switch") => Self::switch,
            _ => Self::terminated,
        };
        Ok(Statement { at, action: self.nested(parse)? })
    }

    fn body(&mut self) -> Parsed<Box<Statement>> {
        self.statement().map(Box::new)
    }

    /// A keyword, and an expression in parentheses.
    fn condition(&mut self, keyword: &'static str) -> Parsed<Expression> {
        self.expect(keyword)?;
        self.expect("(")?;
        let condition = self.expression()?;
        self.expect(")")?;
        Ok(condition)
    }

    fn conditional(&mut self) -> Parsed<Action> {
        let mut arms = Vec::new();
        loop {
            arms.push((self.at(), self.condition("if")?, self.statement()?));
            self.skip_newlines();
            if !self.eat("else") {
                return Ok(Action::If(arms, None));
            }
            self.skip_newlines();
            if !self.is_at("if") {
                return Ok(Action::If(arms, Some(self.body()?)));
            }
        }
    }

    fn while_loop(&mut self) -> Parsed<Action> {
        Ok(Action::Loop {
            tests_first: true,
            condition: Some(self.condition("while")?),
            step: None,
            body: self.body()?,
        })
    }

    fn do_loop(&mut self) -> Parsed<Action> {
        self.next += 1;
        let body = self.body()?;
        self.skip_newlines();
        let condition = Some(self.condition("while")?);
        self.eat(";");
        Ok(Action::Loop { tests_first: false, condition, step: None, body })
    }

    fn for_loop(&mut self) -> Parsed<Action> {
        self.next += 1;
        self.expect("(")?;
        if matches!(self.peek(), Token::Name(_)) && *self.ahead(1) == Token::Word("in") {
            let variable = Place::Variable(self.name()?);
            self.next += 1;
            let array = self.named_place()?;
            self.expect(")")?;
            return Ok(Action::ForIn { variable, array, body: self.body()? });
        }
        let at = self.at();
        let start = if self.is_at(";") { None } else { Some(Statement { at, action: self.simple()? }) };
        self.expect(";")?;
        self.skip_newlines();
        let condition = if self.is_at(";") { None } else { Some(self.expression()?) };
        self.expect(";")?;
        self.skip_newlines();
        let step = if self.is_at(")") { None } else { Some(Box::new(Statement { at, action: self.simple()? })) };
        self.expect(")")?;
        let action = Action::Loop { tests_first: true, condition, step, body: self.body()? };
        Ok(Action::Block(start.into_iter().chain([Statement { at, action }]).collect()))
    }

    fn switch(&mut self) -> Parsed<Action> {
        let subject = self.condition("switch")?;
        self.skip_newlines();
        self.expect("{")?;
        self.skip_newlines();
        let mut cases = Vec::new();
        while !self.eat("}") {
            let value = if self.eat("case") {
                Some(self.binary(Level::Unary)?)
            } else {
                self.expect("default").map(|()| None)?
            };
            self.expect(":")?;
            cases.push((value, self.statements()?));
        }
        Ok(Action::Switch(subject, cases))
    }

    fn is_at_end_of_statement(&self) -> bool {
        self.is_at_end_of_line() || self.is_at("}")
    }

    fn terminated(&mut self) -> Parsed<Action> {
        let value = |parser: &mut Self| (!parser.is_at_end_of_statement()).then(|| parser.expression()).transpose();
        let action = match () {
            () if self.is_at(";") => Action::Block(Vec::new()),
            () if self.eat("break") => Action::Break,
            () if self.eat("continue") => Action::Continue,
            () if self.eat("next") => Action::Next,
            () if self.eat("nextfile") => Action::NextFile,
            () if self.eat("exit") => Action::Exit(value(self)?),
            () if self.eat("return") => Action::Return(value(self)?),
            () => self.simple()?,
        };
        if self.eat(";") || self.eat("\n") || self.is_at("}") { Ok(action) } else { Err(self.unexpected()) }
    }

    fn simple(&mut self) -> Parsed<Action> {
        if self.eat("delete") {
            let is_enclosed = self.eat("(");
            let place = self.named_place()?;
            if is_enclosed {
                self.expect(")")?;
            }
            return Ok(Action::Delete(place));
        }
        let is_formatted = self.eat("printf");
        if !is_formatted && !self.eat("print") {
            return self.expression().map(Action::Evaluate);
        }
        self.is_printing = true;
        let is_bare = self.is_at_end_of_statement() || self.is_at(")") || self.redirect().is_some();
        let mut arguments = if is_bare { Vec::new() } else { self.list()? };
        if let [Expression::List(list)] = &mut arguments[..] {
            arguments = std::mem::take(list);
        }
        let mut to = None;
        if let Some(redirect) = self.redirect() {
            self.next += 1;
            to = Some((redirect, self.binary(Level::Concatenation)?));
        }
        self.is_printing = false;
        Ok(Action::Print { is_formatted, arguments, to })
    }

    fn redirect(&self) -> Option<Redirect> {
        match self.peek() {
            Token::Word(">") => Some(Redirect::File),
            Token::Word(">>") => Some(Redirect::Append),
            Token::Word("|") => Some(Redirect::Pipe),
            Token::Word("|&") => Some(Redirect::Coprocess),
            _ => None,
        }
    }
}
