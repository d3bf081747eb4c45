//! Compiling statements and definitions, in one pass.

use super::code::{Function, Kind, Names, Op};
use super::expressions::Shape;
use super::lexer::Token;
use super::notation::Constant;

const MAX_DEPTH: usize = 500;

#[derive(Debug)]
pub enum Refusal {
    /// More lines may complete it.
    Unfinished,
    /// `quit` acts as soon as it is read.
    Quit,
    /// It is reported at the next line, as GNU has counted the newline by then.
    EarlyNewline,
    Invalid(String),
}

pub type Parsed<T = ()> = Result<T, Refusal>;

pub enum Item {
    Define(usize, Function),
    Run(Vec<Op>),
}

pub struct Parser<'a> {
    pub(super) rest: &'a [Token],
    pub(super) names: &'a mut Names,
    pub(super) code: Vec<Op>,
    depth: usize,
    /// For each loop, where `continue` leads, and its `break`s.
    loops: Vec<(usize, Vec<usize>)>,
    is_in_function: bool,
}

impl<'a> Parser<'a> {
    pub fn parse(tokens: &'a [Token], names: &'a mut Names) -> Parsed<Vec<Item>> {
        let mut parser =
            Self { rest: tokens, names, code: Vec::new(), depth: 0, loops: Vec::new(), is_in_function: false };
        let mut items = Vec::new();
        while !parser.rest.is_empty() {
            if parser.eat("define") {
                items.push(parser.definition()?);
            } else if !parser.eat_end() {
                parser.statement()?;
                if !parser.eat_end() {
                    return Err(parser.unexpected());
                }
            }
        }
        items.push(Item::Run(parser.code));
        Ok(items)
    }

    fn definition(&mut self) -> Parsed<Item> {
        let is_void = self.eat("void");
        let name = self.name()?;
        self.expect("(")?;
        let mut locals = if self.is_at(")") { Vec::new() } else { self.locals()? };
        let parameter_count = locals.len();
        self.expect(")")?;
        self.skip_newlines();
        self.expect("{")?;
        self.skip_newlines();
        if self.eat("auto") {
            locals.extend(self.locals()?);
        }
        let outer = std::mem::take(&mut self.code);
        self.is_in_function = true;
        self.rest_of_block()?;
        self.is_in_function = false;
        self.code.extend([Op::Constant(Constant::new("0")), Op::Return]);
        let code = std::mem::replace(&mut self.code, outer).into();
        let function = Function { name: name.into(), locals, parameter_count, is_void, is_library: false, code };
        Ok(Item::Define(self.names.number(name), function))
    }

    fn locals(&mut self) -> Parsed<Vec<(usize, Kind)>> {
        let mut locals = Vec::new();
        while locals.is_empty() || self.eat(",") {
            let array = if self.eat("*") { Kind::SharedArray } else { Kind::Array };
            let name = self.name()?;
            let kind = if self.eat("[") { self.expect("]").map(|()| array)? } else { Kind::Number };
            locals.push((self.names.number(name), kind));
        }
        Ok(locals)
    }

    fn rest_of_block(&mut self) -> Parsed {
        while !self.eat("}") {
            if !self.eat_end() {
                self.statement()?;
                if !self.is_at("}") && !self.eat_end() {
                    return Err(self.unexpected());
                }
            }
        }
        Ok(())
    }

    fn statement(&mut self) -> Parsed {
        self.skip_newlines();
        self.nested(|parser| match parser.rest.first() {
            Some(Token::String(text)) => {
                parser.rest = &parser.rest[1..];
                parser.code.push(Op::Text(text.clone()));
                Ok(())
            }
            _ if parser.eat("{") => parser.rest_of_block(),
            _ if parser.eat("if") => parser.conditional(),
            _ if parser.eat("while") => parser.while_loop(),
            _ if parser.eat("for") => parser.for_loop(),
            _ if parser.eat("print") => parser.print(),
            _ if parser.eat("quit") => Err(Refusal::Quit),
            _ => parser.simple(),
        })
    }

    fn simple(&mut self) -> Parsed {
        let outside = |what: &str| Refusal::Invalid(what.into());
        let last = if self.eat("halt") {
            Op::Halt
        } else if self.eat("break") {
            self.loops.last_mut().ok_or_else(|| outside("Break outside a for/while"))?.1.push(self.code.len());
            Op::Jump(0)
        } else if self.eat("continue") {
            Op::Jump(self.loops.last().ok_or_else(|| outside("Continue outside a for"))?.0)
        } else if self.eat("return") {
            if !self.is_in_function {
                return Err(outside("Return outside of a function."));
            } else if matches!(self.rest.first(), Some(Token::Word("\n" | ";" | "}" | "else"))) {
                self.code.push(Op::Constant(Constant::new("0")));
            } else {
                self.expression()?;
            }
            Op::Return
        } else {
            match (self.expression()?, self.code.last_mut()) {
                (Shape::Assignment, _) => Op::Pop,
                (Shape::Call, Some(Op::Call(call))) => {
                    call.is_statement = true;
                    return Ok(());
                }
                _ => Op::Print { ends_line: true },
            }
        };
        self.code.push(last);
        Ok(())
    }

    /// Gives the jump that is taken if it is false.
    fn condition(&mut self) -> Parsed<usize> {
        self.expect("(")?;
        self.expression()?;
        self.expect(")")?;
        Ok(self.emit(Op::Branch(false, 0)))
    }

    fn conditional(&mut self) -> Parsed {
        let mut skip = self.condition()?;
        self.statement()?;
        if self.eat("else") {
            let end = self.emit(Op::Jump(0));
            self.land(std::mem::replace(&mut skip, end));
            self.statement()?;
        }
        self.land(skip);
        Ok(())
    }

    fn while_loop(&mut self) -> Parsed {
        let top = self.code.len();
        let exit = self.condition()?;
        self.loop_body(top, vec![exit])
    }

    fn for_loop(&mut self) -> Parsed {
        self.expect("(")?;
        self.optional(";", Op::Pop)?;
        let test = self.code.len();
        let exit = self.optional(";", Op::Branch(false, 0))?;
        let to_body = self.emit(Op::Jump(0));
        self.optional(")", Op::Pop)?;
        self.emit(Op::Jump(test));
        self.land(to_body);
        self.loop_body(to_body + 1, Vec::from_iter(exit))
    }

    /// An expression that may be left out, then `op` if it was not.
    fn optional(&mut self, closing: &'static str, op: Op) -> Parsed<Option<usize>> {
        let emitted = (!self.is_at(closing)).then(|| self.expression().map(|_| self.emit(op))).transpose()?;
        self.expect(closing).map(|()| emitted)
    }

    fn loop_body(&mut self, again: usize, exits: Vec<usize>) -> Parsed {
        self.loops.push((again, exits));
        self.statement()?;
        self.emit(Op::Jump(again));
        self.loops.pop().into_iter().flat_map(|(_, exits)| exits).for_each(|exit| self.land(exit));
        Ok(())
    }

    fn print(&mut self) -> Parsed {
        loop {
            if let [Token::String(text), rest @ ..] = self.rest {
                self.rest = rest;
                self.emit(Op::Text(unescape(text)));
            } else {
                self.expression()?;
                self.emit(Op::Print { ends_line: false });
            }
            if !self.eat(",") {
                return Ok(());
            }
        }
    }

    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= MAX_DEPTH {
            return Err(Refusal::Invalid(format!("this is nested more than {MAX_DEPTH} deep")));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    pub(super) fn emit(&mut self, op: Op) -> usize {
        self.code.push(op);
        self.code.len() - 1
    }

    /// Makes a jump lead here.
    pub(super) fn land(&mut self, jump: usize) {
        let here = self.code.len();
        if let Op::Jump(to) | Op::Branch(_, to) = &mut self.code[jump] {
            *to = here;
        }
    }

    pub(super) fn is_at(&self, word: &'static str) -> bool {
        self.rest.first() == Some(&Token::Word(word))
    }

    pub(super) fn eat(&mut self, word: &'static str) -> bool {
        let is_there = self.is_at(word);
        self.rest = &self.rest[usize::from(is_there)..];
        is_there
    }

    fn eat_end(&mut self) -> bool {
        self.eat("\n") || self.eat(";")
    }

    fn skip_newlines(&mut self) {
        while self.eat("\n") {}
    }

    pub(super) fn expect(&mut self, word: &'static str) -> Parsed {
        if self.eat(word) { Ok(()) } else { Err(self.unexpected()) }
    }

    pub(super) fn name(&mut self) -> Parsed<&'a str> {
        let [Token::Name(name), rest @ ..] = self.rest else { return Err(self.unexpected()) };
        self.rest = rest;
        Ok(name)
    }

    pub(super) fn unexpected(&self) -> Refusal {
        Refusal::Invalid(match self.rest.first() {
            None => return Refusal::Unfinished,
            Some(Token::Word("\n")) => return Refusal::EarlyNewline,
            Some(Token::Illegal(byte @ ..b' ')) => format!("illegal character: ^{}", char::from(byte + b'@')),
            Some(Token::Illegal(byte @ ..0x7F)) => format!("illegal character: {}", char::from(*byte)),
            Some(Token::Illegal(byte)) => format!("illegal character: \\{byte:03o}"),
            Some(_) => "syntax error".into(),
        })
    }
}

fn unescape(text: &[u8]) -> Vec<u8> {
    let (mut bytes, mut plain) = (text.iter().copied(), Vec::new());
    while let Some(byte) = bytes.next() {
        let escaped = |letter| memchr::memchr(letter, b"abfnqrt\\").map(|at| b"\x07\x08\x0C\n\"\r\t\\"[at]);
        plain.extend(if byte == b'\\' { bytes.next().and_then(escaped) } else { Some(byte) });
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::super::lexer::Lexer;
    use super::{Names, Parser};

    #[test]
    fn arithmetic_is_accepted_exactly_when_it_is_well_formed() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let words: Vec<_> =
                (0..random.usize(1..8)).filter_map(|_| random.choice(["1", "*", "^", "(", ")"])).collect();
            let mut reduced = words.concat().replace('^', "*");
            for _ in 0..words.len() {
                reduced = reduced.replace("1*1", "1").replace("(1)", "1");
            }
            let mut lexer = Lexer::default();
            assert!(lexer.add(words.join(" ").as_bytes()).unwrap());
            assert_eq!(Parser::parse(&lexer.tokens, &mut Names::default()).is_ok(), reduced == "1", "{words:?}");
        }
    }
}
