//! Expressions, by precedence climbing.

use super::lexer::Token;
use super::parser::{NESTING, Parsed, Parser};
use super::tree::{Arithmetic, Binary, Comparison, Expression, Place, Redirect};
use crate::builtins::Builtin;

/// How tightly an operator binds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Level {
    Conditional,
    Or,
    And,
    In,
    Match,
    Comparison,
    Pipe,
    Concatenation,
    Sum,
    Product,
    Unary,
    Power,
}

fn arithmetic(symbol: &str) -> Option<Arithmetic> {
    Some(match symbol {
        "+" => Arithmetic::Add,
        "-" => Arithmetic::Subtract,
        "*" => Arithmetic::Multiply,
        "/" => Arithmetic::Divide,
        "%" => Arithmetic::Remainder,
        "^" | "**" => Arithmetic::Power,
        _ => return None,
    })
}

/// An operator, its level, and that of its right operand.
fn operator(symbol: &str) -> Option<(Binary, Level, Level)> {
    let compare = |comparison| (Binary::Compare(comparison), Level::Comparison, Level::Pipe);
    Some(match symbol {
        "||" => (Binary::Or, Level::Or, Level::And),
        "&&" => (Binary::And, Level::And, Level::In),
        "~" | "!~" => (Binary::Matches, Level::Match, Level::Comparison),
        "<" => compare(Comparison::Less),
        "<=" => compare(Comparison::AtMost),
        "==" => compare(Comparison::Equal),
        "!=" => compare(Comparison::Unequal),
        ">=" => compare(Comparison::AtLeast),
        ">" => compare(Comparison::Greater),
        "+" | "-" => (Binary::Arithmetic(arithmetic(symbol)?), Level::Sum, Level::Product),
        "^" | "**" => (Binary::Arithmetic(Arithmetic::Power), Level::Power, Level::Power),
        _ => (Binary::Arithmetic(arithmetic(symbol)?), Level::Product, Level::Unary),
    })
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expression> {
        self.binary(Level::Conditional)
    }

    pub(super) fn list(&mut self) -> Parsed<Vec<Expression>> {
        let mut list = vec![self.expression()?];
        while self.eat(",") {
            list.push(self.expression()?);
        }
        Ok(list)
    }

    /// An expression whose operators bind at least as tightly as `least`.
    pub(super) fn binary(&mut self, least: Level) -> Parsed<Expression> {
        self.nested(|parser| {
            let mut left = parser.unary()?;
            while parser.next_level().is_some_and(|level| level >= least) {
                left = parser.extend(left)?;
            }
            Ok(left)
        })
    }

    fn next_level(&self) -> Option<Level> {
        match self.peek() {
            Token::Word(">" | "|" | "|&") if self.is_printing => None,
            Token::Word("?") => Some(Level::Conditional),
            Token::Word("in") => Some(Level::In),
            Token::Word("|" | "|&") => Some(Level::Pipe),
            Token::Word("$" | "(" | "!" | "++" | "--" | "@") => Some(Level::Concatenation),
            Token::Word(symbol) => operator(symbol).map(|(_, level, _)| level),
            Token::End => None,
            _ => Some(Level::Concatenation),
        }
    }

    fn extend(&mut self, left: Expression) -> Parsed<Expression> {
        if self.next_level() == Some(Level::Concatenation) {
            let mut parts = if let Expression::Concatenate(parts) = left { parts } else { vec![left] };
            parts.push(self.binary(Level::Sum)?);
            return Ok(Expression::Concatenate(parts));
        }
        let Token::Word(symbol) = *self.peek() else { return Err(self.unexpected()) };
        self.climb(1)?;
        self.next += 1;
        Ok(match (symbol, operator(symbol)) {
            (_, Some((operator, _, right))) => {
                let both = Expression::Binary(operator, Box::new([left, self.binary(right)?]));
                if symbol == "!~" { Expression::Not(both.into()) } else { both }
            }
            ("?", _) => {
                let then = self.expression()?;
                self.expect(":")?;
                Expression::Conditional(Box::new([left, then, self.expression()?]))
            }
            ("in", _) => {
                Expression::In(if let Expression::List(list) = left { list } else { vec![left] }, self.named_place()?)
            }
            _ => {
                self.expect("getline")?;
                let redirect = if symbol == "|" { Redirect::Pipe } else { Redirect::Coprocess };
                Expression::Getline(self.optional_place()?, Some((redirect, left.into())))
            }
        })
    }

    fn unary(&mut self) -> Parsed<Expression> {
        if let Some(place) = self.optional_place()? {
            return self.after_place(place);
        }
        match self.sign() {
            Some(sign) => Ok(sign(self.binary(Level::Unary)?.into())),
            None => self.primary(),
        }
    }

    fn sign(&mut self) -> Option<fn(Box<Expression>) -> Expression> {
        match () {
            () if self.eat("!") => Some(Expression::Not),
            () if self.eat("-") => Some(Expression::Negate),
            () if self.eat("+") => Some(Expression::Plus),
            () => None,
        }
    }

    fn after_place(&mut self, place: Place) -> Parsed<Expression> {
        let symbol = if let Token::Word(symbol) = *self.peek() { symbol } else { "" };
        let operator = symbol.strip_suffix('=').and_then(arithmetic);
        Ok(match () {
            () if self.eat("++") => Expression::PostAdd(place, 1.0),
            () if self.eat("--") => Expression::PostAdd(place, -1.0),
            () if (symbol == "=" || operator.is_some()) && self.eat(symbol) => {
                Expression::Assign(place, operator, self.expression()?.into())
            }
            () => Expression::Place(place),
        })
    }

    fn optional_place(&mut self) -> Parsed<Option<Place>> {
        if self.eat("$") {
            return Ok(Some(Place::Field(self.nested(Self::field_number)?.into())));
        }
        matches!(self.peek(), Token::Name(_)).then(|| self.named_place()).transpose()
    }

    /// `$` binds more tightly than any operator after its operand.
    fn field_number(&mut self) -> Parsed<Expression> {
        if let Some(sign) = self.sign() {
            return Ok(sign(self.nested(Self::field_number)?.into()));
        }
        self.optional_place()?.map_or_else(|| self.primary(), |place| Ok(Expression::Place(place)))
    }

    pub(super) fn named_place(&mut self) -> Parsed<Place> {
        let mut place = Place::Variable(self.name()?);
        while self.eat("[") {
            self.climb(if let Place::Element(..) = place { NESTING } else { 0 })?;
            place = Place::Element(place.into(), self.enclosed("]")?);
        }
        Ok(place)
    }

    fn enclosed(&mut self, closing: &'static str) -> Parsed<Vec<Expression>> {
        let was_printing = std::mem::take(&mut self.is_printing);
        let list = self.list()?;
        self.is_printing = was_printing;
        self.expect(closing)?;
        Ok(list)
    }

    fn arguments(&mut self) -> Parsed<Vec<Expression>> {
        self.expect("(")?;
        if self.eat(")") { Ok(Vec::new()) } else { self.enclosed(")") }
    }

    fn primary(&mut self) -> Parsed<Expression> {
        let (token, after) = (self.peek(), self.ahead(1));
        self.next += 1;
        Ok(match (token, after) {
            (Token::Number(number), _) => Expression::Number(*number),
            (Token::String(text), _) => Expression::String(text.clone()),
            (Token::Regex(source), _) => Expression::Regex(source.clone()),
            (Token::Called(name), _) => Expression::Call(name.clone(), self.arguments()?),
            (Token::Builtin(Builtin::Length), _) if !self.is_at("(") => {
                Expression::Builtin(Builtin::Length, Vec::new())
            }
            (Token::Builtin(builtin), _) => Expression::Builtin(*builtin, self.arguments()?),
            (Token::Word("@"), Token::Regex(source)) => {
                self.next += 1;
                Expression::TypedRegex(source.clone())
            }
            (Token::Word("@"), Token::Called(name)) => {
                self.next += 1;
                Expression::CallIndirect(name.clone(), self.arguments()?)
            }
            (Token::Word("("), _) => match <[_; 1]>::try_from(self.enclosed(")")?) {
                Ok([only]) => only,
                Err(list) => Expression::List(list),
            },
            (Token::Word(symbol @ ("++" | "--")), _) => {
                let place = self.optional_place()?.ok_or_else(|| self.unexpected())?;
                Expression::Assign(place, arithmetic(&symbol[1..]), Expression::Number(1.0).into())
            }
            (Token::Word("getline"), _) => {
                let place = self.optional_place()?;
                let file = self.eat("<").then(|| self.binary(Level::Sum)).transpose()?;
                Expression::Getline(place, file.map(|file| (Redirect::File, file.into())))
            }
            _ => {
                self.next -= 1;
                return Err(self.unexpected());
            }
        })
    }
}
