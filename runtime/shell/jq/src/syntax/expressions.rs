//! Pipes, commas and infix operators.

use super::{Compiler, Parsed};
use crate::operators;
use crate::program::{Filter, Node};
use crate::value::Value;

pub const ADDITIVE: u8 = 6;

fn precedence(token: &str) -> Option<u8> {
    Some(match token {
        "//" => 1,
        "=" | "|=" | "+=" | "-=" | "*=" | "/=" | "%=" | "//=" => 2,
        "or" => 3,
        "and" => 4,
        "==" | "!=" | "<" | "<=" | ">" | ">=" => 5,
        "+" | "-" => ADDITIVE,
        "*" | "/" | "%" => 7,
        _ => return None,
    })
}

impl Compiler<'_> {
    pub fn pipeline(&mut self) -> Parsed {
        self.stages(Self::commas)
    }

    /// The value of an object's entry, where a comma starts the next entry.
    pub fn entry_value(&mut self) -> Parsed {
        self.stages(|this| this.operation(0))
    }

    fn stages(&mut self, stage: fn(&mut Self) -> Parsed) -> Parsed {
        let (mut earlier, mut last) = (Vec::new(), stage(self)?);
        while self.accept("|") {
            earlier.push(std::mem::replace(&mut last, stage(self)?));
        }
        Ok(earlier.into_iter().rfold(last, |rest, first| self.program.pipe(first, rest)))
    }

    fn commas(&mut self) -> Parsed {
        let mut parts = vec![self.operation(0)?];
        while self.accept(",") {
            parts.push(self.operation(0)?);
        }
        Ok(if let [only] = parts[..] { only } else { self.program.add(Node::Comma(parts)) })
    }

    /// Takes the operators that bind tighter than `above`.
    pub fn operation(&mut self, above: u8) -> Parsed {
        let mut left = self.nested(Self::operand)?;
        while let Some(level) = precedence(self.peek()).filter(|level| *level > above) {
            let symbol = self.take();
            let right = self.nested(|this| this.operation(if symbol == "//" { 0 } else { level }))?;
            left = self.combine(symbol, left, right);
        }
        Ok(left)
    }

    fn combine(&mut self, symbol: &str, left: Filter, right: Filter) -> Filter {
        if let Some(operator) = operators::named(symbol) {
            return self.program.operate(operator, left, right);
        }
        let node = match symbol {
            "//" => Node::Alternative(left, right),
            "and" | "or" => {
                let truth = self.program.add(Node::Native(|_, input, _| Ok(Value::Bool(input.is_true())), Vec::new()));
                let (second, settled) = (self.program.pipe(right, truth), self.program.literal(symbol == "or"));
                if symbol == "or" { Node::If(left, settled, second) } else { Node::If(left, second, settled) }
            }
            "|=" => Node::Update { paths: left, change: right },
            assignment => {
                let name = self.program.new_name();
                let (old, new) = (self.program.add(Node::Identity), self.program.add(Node::Variable(name)));
                let change = match &assignment[..assignment.len() - 1] {
                    "" => new,
                    symbol => self.combine(symbol, old, new),
                };
                Node::Bind { source: right, name, body: self.program.add(Node::Update { paths: left, change }) }
            }
        };
        self.program.add(node)
    }
}
