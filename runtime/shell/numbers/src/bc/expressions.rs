//! Compiling expressions. Assignment binds more tightly than comparison, and `-` more tightly than `^`.

use super::code::{Call, Op, Place};
use super::lexer::Token;
use super::notation::Constant;
use super::statements::{Parsed, Parser};

const COMPARISON: u8 = 3;
const SUM: u8 = 4;
const POWER: u8 = 6;

/// What decides whether an expression that stands alone is printed.
pub enum Shape {
    Assignment,
    Call,
    Other,
}

fn level(operator: &str) -> Option<u8> {
    Some(match operator {
        "||" => 1,
        "&&" => 2,
        "<" | "<=" | "==" | "!=" | ">=" | ">" => COMPARISON,
        "+" | "-" => SUM,
        "*" | "/" | "%" => 5,
        "^" => POWER,
        _ => return None,
    })
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Shape> {
        self.binary(0)
    }

    fn binary(&mut self, least: u8) -> Parsed<Shape> {
        let mut shape = self.nested(Self::unary)?;
        while let [Token::Word(operator), rest @ ..] = self.rest
            && let Some(level) = level(operator).filter(|level| *level >= least)
        {
            (self.rest, shape) = (rest, Shape::Other);
            if level < COMPARISON {
                self.logical(*operator == "||", level)?;
            } else {
                self.nested(|parser| parser.binary(POWER.min(level + 1)))?;
                self.emit(Op::Binary(operator));
            }
        }
        Ok(shape)
    }

    fn logical(&mut self, decisive: bool, level: u8) -> Parsed {
        self.code.extend([Op::Unary("!"), Op::Unary("!"), Op::Duplicate]);
        let end = self.emit(Op::Branch(decisive, 0));
        self.emit(Op::Pop);
        self.binary(level + 1)?;
        self.code.extend([Op::Unary("!"), Op::Unary("!")]);
        self.land(end);
        Ok(())
    }

    fn unary(&mut self) -> Parsed<Shape> {
        let tokens = self.rest;
        let last = match tokens {
            [Token::Number(digits), rest @ ..] => {
                self.rest = rest;
                Op::Constant(Constant::new(digits))
            }
            [Token::Name(name), Token::Word("("), rest @ ..] => {
                self.rest = rest;
                return self.call(name);
            }
            [Token::Word("read"), Token::Word("("), Token::Word(")"), rest @ ..] => {
                self.rest = rest;
                Op::Read
            }
            [Token::Word(function @ ("length" | "sqrt" | "scale")), Token::Word("("), ..] => {
                self.rest = &self.rest[1..];
                self.nested(Self::unary).map(|_| Op::Unary(function))?
            }
            _ if self.eat("(") => return self.expression().and_then(|_| self.expect(")")).map(|()| Shape::Other),
            _ if self.eat("-") => self.nested(Self::unary).map(|_| Op::Unary("-"))?,
            _ if self.eat("!") => self.binary(COMPARISON).map(|_| Op::Unary("!"))?,
            _ => match self.step() {
                Some(by) => Op::Step { place: self.place()?, by, gives_old: false },
                None => return self.place().and_then(|place| self.after_place(place)),
            },
        };
        self.emit(last);
        Ok(Shape::Other)
    }

    fn step(&mut self) -> Option<i8> {
        if self.eat("++") { Some(1) } else { self.eat("--").then_some(-1) }
    }

    fn after_place(&mut self, place: Place) -> Parsed<Shape> {
        let [Token::Word(symbol @ ("=" | "+=" | "-=" | "*=" | "/=" | "%=" | "^=")), rest @ ..] = self.rest else {
            let op = self.step().map_or(Op::Load(place), |by| Op::Step { place, by, gives_old: true });
            self.emit(op);
            return Ok(Shape::Other);
        };
        self.rest = rest;
        let operator = (*symbol != "=").then(|| Op::Binary(&symbol[..1]));
        if operator.is_some() {
            self.code.extend(matches!(place, Place::Element(_)).then_some(Op::Duplicate));
            self.emit(Op::Load(place));
        }
        self.binary(SUM)?;
        self.code.extend(operator.into_iter().chain([Op::Store(place)]));
        Ok(Shape::Assignment)
    }

    fn place(&mut self) -> Parsed<Place> {
        let specials =
            [("scale", Place::Scale), ("ibase", Place::InputBase), ("obase", Place::OutputBase), ("last", Place::Last)];
        if let Some((_, place)) = specials.into_iter().find(|(name, _)| self.eat(name)) {
            return Ok(place);
        }
        let name = self.name()?;
        let number = self.names.number(name);
        if !self.eat("[") {
            return Ok(Place::Variable(number));
        }
        self.expression()?;
        self.expect("]").map(|()| Place::Element(number))
    }

    fn call(&mut self, name: &str) -> Parsed<Shape> {
        let mut arguments = Vec::new();
        while !self.eat(")") {
            if !arguments.is_empty() {
                self.expect(",")?;
            }
            arguments.push(if let [Token::Name(array), Token::Word("["), Token::Word("]"), rest @ ..] = self.rest {
                self.rest = rest;
                Some(self.names.number(array))
            } else {
                self.expression().map(|_| None)?
            });
        }
        let function = self.names.number(name);
        self.emit(Op::Call(Call { name: name.into(), function, arguments, is_statement: false }));
        Ok(Shape::Call)
    }
}
