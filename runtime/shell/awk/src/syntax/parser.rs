//! The top level of a program: rules and functions.

use super::SyntaxError;
use super::lexer::Token;
use super::tree::{Action, Binary, Expression, Function, Statement, Tree};

/// The tree is compiled and dropped by recursion, so its height is bounded. A link in a chain like `a + b + c` counts
/// for one, and a level of nesting for [`NESTING`].
const MAX_HEIGHT: usize = 1_000;
pub const NESTING: usize = 5;

pub type Parsed<T> = Result<T, SyntaxError>;

pub struct Parser<'a> {
    tokens: &'a [(usize, Token)],
    pub(super) next: usize,
    /// How far down the tree the parser is, and the height of what it has built below that.
    depth: usize,
    height: usize,
    /// In the arguments of `print`, `>` and `|` redirect.
    pub(super) is_printing: bool,
}

/// `tokens` ends with [`Token::End`].
pub fn parse(tokens: &[(usize, Token)]) -> Parsed<Tree> {
    let mut parser = Parser { tokens, next: 0, depth: 0, height: 0, is_printing: false };
    let mut tree = Tree::default();
    loop {
        parser.skip_ends();
        parser.height = 0;
        let section = match parser.peek() {
            Token::End => return Ok(tree),
            Token::Word("BEGIN") => &mut tree.begin,
            Token::Word("END") => &mut tree.end,
            Token::Word("BEGINFILE") => &mut tree.begin_file,
            Token::Word("ENDFILE") => &mut tree.end_file,
            Token::Word("function" | "func") => {
                tree.functions.push(parser.function()?);
                continue;
            }
            // The command has already put what these name into the program.
            Token::Word("@") if matches!(parser.ahead(2), Token::String(_)) => {
                if !matches!(parser.ahead(1), Token::Name(name) if name == "include") {
                    return Err(parser.fail("there are no extensions or namespaces here; only @include works"));
                }
                parser.next += 3;
                continue;
            }
            _ => {
                tree.rules.push(parser.rule()?);
                continue;
            }
        };
        parser.next += 1;
        if parser.is_at_end_of_line() {
            return Err(parser.fail("BEGIN and END blocks must have an action part, with its { on the same line"));
        }
        section.push(parser.block()?);
    }
}

impl<'a> Parser<'a> {
    fn function(&mut self) -> Parsed<Function> {
        self.next += 1;
        let at = self.at();
        let name = match self.peek() {
            Token::Name(name) | Token::Called(name) => name.clone(),
            Token::Builtin(builtin) => {
                return Err(self.fail(format!("`{}' is a built-in function, it cannot be redefined", builtin.name())));
            }
            _ => return Err(self.unexpected()),
        };
        self.next += 1;
        self.expect("(")?;
        let mut parameters = Vec::new();
        while !self.eat(")") {
            if !parameters.is_empty() {
                self.expect(",")?;
            }
            parameters.push(self.name()?);
        }
        self.skip_newlines();
        Ok(Function { at, name, parameters, body: self.block()? })
    }

    fn rule(&mut self) -> Parsed<Statement> {
        if self.is_at("{") {
            return self.block();
        }
        let at = self.at();
        let mut pattern = self.expression()?;
        if self.eat(",") {
            pattern = Expression::Binary(Binary::Range, Box::new([pattern, self.expression()?]));
        }
        let action = if self.is_at_end_of_line() {
            Statement { at, action: Action::Print { is_formatted: false, arguments: Vec::new(), to: None } }
        } else {
            self.block()?
        };
        Ok(Statement { at, action: Action::If(vec![(at, pattern, action)], None) })
    }

    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let beside = std::mem::take(&mut self.height);
        self.depth += NESTING;
        self.climb(0)?;
        let parsed = parse(self);
        self.depth -= NESTING;
        self.height = beside.max(self.height + 1);
        parsed
    }

    pub(super) fn climb(&mut self, height: usize) -> Parsed<()> {
        self.height += height;
        if self.depth + self.height > MAX_HEIGHT {
            Err(self.fail("this is nested too deeply; split it into several statements"))
        } else {
            Ok(())
        }
    }

    pub(super) fn ahead(&self, count: usize) -> &'a Token {
        self.tokens.get(self.next + count).map_or(&Token::End, |(_, token)| token)
    }

    pub(super) fn peek(&self) -> &'a Token {
        self.ahead(0)
    }

    pub(super) fn at(&self) -> usize {
        self.tokens.get(self.next).or(self.tokens.last()).map_or(0, |(at, _)| *at)
    }

    pub(super) fn is_at(&self, word: &'static str) -> bool {
        *self.peek() == Token::Word(word)
    }

    pub(super) fn is_at_end_of_line(&self) -> bool {
        matches!(self.peek(), Token::Word("\n" | ";") | Token::End)
    }

    pub(super) fn eat(&mut self, word: &'static str) -> bool {
        let is_there = self.is_at(word);
        self.next += usize::from(is_there);
        is_there
    }

    pub(super) fn expect(&mut self, word: &'static str) -> Parsed<()> {
        if self.eat(word) { Ok(()) } else { Err(self.unexpected()) }
    }

    pub(super) fn name(&mut self) -> Parsed<String> {
        let Token::Name(name) = self.peek() else { return Err(self.unexpected()) };
        self.next += 1;
        Ok(name.clone())
    }

    pub(super) fn skip_newlines(&mut self) {
        while self.eat("\n") {}
    }

    pub(super) fn skip_ends(&mut self) {
        while self.eat("\n") || self.eat(";") {}
    }

    pub(super) fn unexpected(&self) -> SyntaxError {
        match self.peek() {
            Token::Word("\n") | Token::End => self.fail("unexpected newline or end of string"),
            _ => self.fail("syntax error"),
        }
    }

    pub(super) fn fail(&self, message: impl Into<String>) -> SyntaxError {
        SyntaxError { at: self.at(), message: message.into() }
    }
}

#[cfg(test)]
mod tests {
    use super::super::lexer::tokens;
    use super::parse;
    use crate::compile::compile;

    #[test]
    fn any_text_is_compiled_or_refused_at_a_place_in_it() {
        let words: Vec<_> =
            "{ } ( ) [ ] ; , \n x a f( 1 \"s\" /r/ \" / \\ $ = += ++ - ! ? : < > | in if else for while do \
                             print getline delete function return break next length sub( split( @ switch case é"
                .split(' ')
                .collect();
        let mut random = fastrand::Rng::with_seed(1);
        let mut compiled = 0;
        for _ in 0..10_000 {
            let body: Vec<_> = (0..random.usize(..8)).map(|_| words[random.usize(..words.len())]).collect();
            let source = format!("{{ {} }}", body.join(" "));
            match tokens(source.as_bytes()).and_then(|tokens| compile(&parse(&tokens.list)?, false)) {
                Ok(_) => compiled += 1,
                Err(error) => assert!(error.at < source.len(), "{source}"),
            }
        }
        assert!(compiled > 500);
    }

    #[test]
    fn deep_nesting_is_refused() {
        for opening in ["(", "{", "!", "$", "1+", "a[", "x=", "1?1:", "2^", "if(1)", "++$", "getline <", "f(", "(1+1)*"]
        {
            let source = format!("{{ {}", opening.repeat(2_000));
            let error = parse(&tokens(source.as_bytes()).unwrap().list).err().unwrap();
            assert!(error.message.contains("nested too deeply"), "{opening}: {error:?}");
        }
    }
}
