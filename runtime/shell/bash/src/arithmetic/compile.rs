//! Arithmetic as flat code for a stack, so that a long sum needs no recursion.

use std::cell::OnceCell;

use crate::syntax::{closing, name_length};

const MAX_NESTING: u32 = 96;
/// Longer spellings come first. The number is how tightly it binds.
const OPERATORS: &[(&str, Operator, u8)] = &[
    ("**", Operator::Power, 11),
    ("<<", Operator::ShiftLeft, 8),
    (">>", Operator::ShiftRight, 8),
    ("<=", Operator::AtMost, 7),
    (">=", Operator::AtLeast, 7),
    ("==", Operator::Equal, 6),
    ("!=", Operator::Unequal, 6),
    ("&&", Operator::And, 2),
    ("||", Operator::Or, 1),
    ("*", Operator::Multiply, 10),
    ("/", Operator::Divide, 10),
    ("%", Operator::Remainder, 10),
    ("+", Operator::Add, 9),
    ("-", Operator::Subtract, 9),
    ("<", Operator::Less, 7),
    (">", Operator::Greater, 7),
    ("&", Operator::BitAnd, 5),
    ("^", Operator::BitXor, 4),
    ("|", Operator::BitOr, 3),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Power,
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    Less,
    Greater,
    AtMost,
    AtLeast,
    Equal,
    Unequal,
    BitAnd,
    BitXor,
    BitOr,
    And,
    Or,
}

pub struct Code {
    pub text: String,
    pub steps: Vec<Step>,
}

pub struct Reference {
    pub name: String,
    pub subscript: Option<(String, OnceCell<Code>)>,
}

pub enum Step {
    Push(i64),
    Drop,
    Load(Reference),
    /// With an operator, it stores the old value combined with the operand. The number is where that operand starts.
    Store(Reference, Option<(Operator, usize)>),
    Increase {
        reference: Reference,
        by: i64,
        gives_old: bool,
    },
    Apply(Operator, usize),
    Jump(usize),
    JumpIfZero(usize),
}

/// The cause, and where in the text it was met.
pub struct Fault(pub &'static str, pub usize);

struct Compiler<'a> {
    text: &'a str,
    at: usize,
    last_token: usize,
    nesting: u32,
    steps: Vec<Step>,
}

pub fn compile(text: &str) -> Result<Code, Fault> {
    let mut compiler = Compiler { text, at: 0, last_token: 0, nesting: 0, steps: Vec::new() };
    if compiler.rest().is_empty() {
        compiler.steps.push(Step::Push(0));
    } else {
        compiler.sequence()?;
    }
    match compiler.rest().as_bytes() {
        [] => Ok(Code { text: text.into(), steps: compiler.steps }),
        _ if compiler.assigning().is_some() => Err(compiler.fault("attempted assignment to non-variable")),
        [next, ..] if next.is_ascii_alphanumeric() || b"_()!~:".contains(next) => {
            Err(compiler.fault("syntax error in expression"))
        }
        _ => Err(compiler.fault("syntax error: invalid arithmetic operator")),
    }
}

impl<'a> Compiler<'a> {
    fn rest(&mut self) -> &'a str {
        self.at += self.text[self.at..].bytes().take_while(|byte| matches!(byte, b' ' | b'\t' | b'\n')).count();
        &self.text[self.at..]
    }

    fn advance(&mut self, length: usize) {
        self.last_token = self.at;
        self.at += length;
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_there = self.rest().starts_with(token);
        if is_there {
            self.advance(token.len());
        }
        is_there
    }

    fn operator(&mut self) -> Option<(&'static str, Operator, u8)> {
        let rest = self.rest().as_bytes();
        let first = *rest.first()?;
        let is_next = |spelling: &[u8]| spelling[0] == first && rest.starts_with(spelling);
        OPERATORS.iter().find(|(spelling, ..)| is_next(spelling.as_bytes())).copied()
    }

    fn fault(&mut self, cause: &'static str) -> Fault {
        Fault(cause, if self.rest().is_empty() { self.last_token } else { self.at })
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Result<(), Fault>) -> Result<(), Fault> {
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            return Err(self.fault("expression recursion level exceeded"));
        }
        parse(self).map(|()| self.nesting -= 1)
    }

    /// Adds a jump whose target [`Self::land`] fills in.
    fn jump(&mut self, step: fn(usize) -> Step) -> usize {
        self.steps.push(step(0));
        self.steps.len() - 1
    }

    fn land(&mut self, jump: usize) {
        let here = self.steps.len();
        if let Step::Jump(target) | Step::JumpIfZero(target) = &mut self.steps[jump] {
            *target = here;
        }
    }

    fn apply(&mut self, operator: Operator, operand: i64) {
        self.steps.extend([Step::Push(operand), Step::Apply(operator, 0)]);
    }

    fn sequence(&mut self) -> Result<(), Fault> {
        self.assignment()?;
        while self.eat(",") {
            self.steps.push(Step::Drop);
            self.assignment()?;
        }
        Ok(())
    }

    /// The length of the assignment operator that comes next, and what it combines with.
    fn assigning(&mut self) -> Option<(usize, Option<Operator>)> {
        let rest = self.rest();
        match self.operator() {
            None => rest.starts_with('=').then_some((1, None)),
            Some((spelling, operator, 3..=5 | 8..=10)) if rest[spelling.len()..].starts_with('=') => {
                Some((spelling.len() + 1, Some(operator)))
            }
            Some(_) => None,
        }
    }

    fn assignment(&mut self) -> Result<(), Fault> {
        let start = self.at;
        if let Some(reference) = self.reference()?
            && let Some((length, operator)) = self.assigning()
        {
            self.advance(length);
            let operand_at = self.text.len() - self.rest().len();
            self.nested(Self::assignment)?;
            self.steps.push(Step::Store(reference, operator.map(|operator| (operator, operand_at))));
            return Ok(());
        }
        self.at = start;
        self.choice()
    }

    fn choice(&mut self) -> Result<(), Fault> {
        self.binary(1)?;
        if !self.eat("?") {
            return Ok(());
        }
        let to_otherwise = self.jump(Step::JumpIfZero);
        self.nested(Self::sequence)?;
        if !self.eat(":") {
            return Err(self.fault("`:' expected for conditional expression"));
        }
        let to_end = self.jump(Step::Jump);
        self.land(to_otherwise);
        self.nested(Self::choice).map(|()| self.land(to_end))
    }

    fn binary(&mut self, loosest: u8) -> Result<(), Fault> {
        self.unary()?;
        loop {
            let next = self.operator().filter(|(.., binding)| *binding >= loosest && self.assigning().is_none());
            let Some((spelling, operator, binding)) = next else { return Ok(()) };
            self.advance(spelling.len());
            let operand_at = self.text.len() - self.rest().len();
            let right = |compiler: &mut Self| compiler.binary(binding + u8::from(operator != Operator::Power));
            if !matches!(operator, Operator::And | Operator::Or) {
                self.nested(right)?;
                self.steps.push(Step::Apply(operator, operand_at));
                continue;
            }
            if operator == Operator::Or {
                self.apply(Operator::Equal, 0);
            }
            let to_decided = self.jump(Step::JumpIfZero);
            self.nested(right)?;
            self.apply(Operator::Unequal, 0);
            let to_end = self.jump(Step::Jump);
            self.land(to_decided);
            self.steps.push(Step::Push((operator == Operator::Or).into()));
            self.land(to_end);
        }
    }

    fn increase(&mut self) -> Option<i64> {
        if self.eat("++") { Some(1) } else { self.eat("--").then_some(-1) }
    }

    fn unary(&mut self) -> Result<(), Fault> {
        let start = self.at;
        if let Some(by) = self.increase()
            && let Some(reference) = self.reference()?
        {
            self.steps.push(Step::Increase { reference, by, gives_old: false });
            return Ok(());
        }
        self.at = start;
        let (operator, operand) = match self.rest().as_bytes().first() {
            Some(b'-') => (Operator::Multiply, -1),
            Some(b'+') => (Operator::Add, 0),
            Some(b'!') => (Operator::Equal, 0),
            Some(b'~') => (Operator::BitXor, -1),
            _ => return self.operand(),
        };
        self.advance(1);
        self.nested(Self::unary).map(|()| self.apply(operator, operand))
    }

    fn operand(&mut self) -> Result<(), Fault> {
        if self.eat("(") {
            self.nested(Self::sequence)?;
            return if self.eat(")") { Ok(()) } else { Err(self.fault("missing `)'")) };
        }
        let rest = self.rest();
        let step = if let Some(reference) = self.reference()? {
            match self.increase() {
                Some(by) => Step::Increase { reference, by, gives_old: true },
                None => Step::Load(reference),
            }
        } else if rest.starts_with(|c: char| c.is_ascii_digit()) {
            let length = rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"#@_".contains(byte)).count();
            self.advance(length);
            Step::Push(number(&rest[..length]).map_err(|cause| Fault(cause, self.last_token))?)
        } else {
            return Err(self.fault("syntax error: operand expected"));
        };
        self.steps.push(step);
        Ok(())
    }

    fn reference(&mut self) -> Result<Option<Reference>, Fault> {
        let rest = self.rest();
        let (name, after) = rest.split_at(name_length(rest));
        if name.is_empty() {
            return Ok(None);
        }
        let end = after.starts_with('[').then(|| closing(after).ok_or(Fault("bad array subscript", self.at)));
        let end = end.transpose()?;
        self.advance(name.len() + end.map_or(0, |end| end + 1));
        Ok(Some(Reference { name: name.into(), subscript: end.map(|end| (after[1..end].into(), OnceCell::new())) }))
    }
}

fn number(token: &str) -> Result<i64, &'static str> {
    let (base, digits) = match (token.split_once('#'), token.as_bytes()) {
        (Some((_, "")), _) => return Err("invalid integer constant"),
        (Some(_), [b'0', ..]) => return Err("invalid number"),
        (Some((base, digits)), _) => {
            (base.parse().ok().filter(|base| (2..=64).contains(base)).ok_or("invalid arithmetic base")?, digits)
        }
        (None, [b'0', b'x' | b'X', ..]) => (16, &token[2..]),
        (None, [b'0', ..]) => (8, token),
        (None, _) => (10u8, token),
    };
    digits.bytes().try_fold(0i64, |value, digit| {
        let digit = match digit {
            b'0'..=b'9' => digit - b'0',
            b'a'..=b'z' => digit - b'a' + 10,
            b'A'..=b'Z' => digit - b'A' + if base > 36 { 36 } else { 10 },
            b'@' => 62,
            b'_' => 63,
            _ => return Err("invalid number"),
        };
        (digit < base)
            .then(|| value.wrapping_mul(base.into()).wrapping_add(digit.into()))
            .ok_or("value too great for base")
    })
}
