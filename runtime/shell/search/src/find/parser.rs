//! Reads the operators of find's expression.

use std::collections::HashMap;

use deskhand_shell_kit::{Failure, Process, Writer};
use deskhand_shell_patterns::Syntax;
use futures::FutureExt;

use super::format::Format;
use super::program::{Expression, Primary, Program};

const MAX_NESTING: usize = 100;
const END: usize = usize::MAX;

pub struct Parser<'a> {
    pub process: &'a Process,
    pub rest: &'a [String],
    pub program: Program,
    pub syntax: Syntax,
    pub counts_from_midnight: bool,
    pub has_action: bool,
    pub has_depth_option: bool,
    pub files: HashMap<&'a str, Writer>,
    /// The word before those of `rest`.
    previous: &'a str,
}

pub async fn parse(process: &Process, words: &[String]) -> Result<Program, Failure> {
    let program = Program {
        steps: Vec::new(),
        start: END,
        min_depth: 0,
        max_depth: usize::MAX,
        is_depth_first: false,
        roots: None,
    };
    let mut parser = Parser {
        process,
        rest: words,
        program,
        syntax: Syntax::Emacs,
        counts_from_midnight: false,
        has_action: false,
        has_depth_option: false,
        files: HashMap::new(),
        previous: "",
    };
    let mut parts = if words.is_empty() { Vec::new() } else { vec![parser.list(0).await?] };
    if !parser.rest.is_empty() {
        return Err("you have too many ')'".into());
    }
    if !parser.has_action {
        parts.push(Expression::Primary(Primary::Print(process.out.clone(), Format::path(b'\n'))));
    }
    let mut program = parser.program;
    program.start = Expression::And(parts).lay_out(END, END, &mut program.steps);
    let prunes = program.steps.iter().any(|step| matches!(step.primary, Primary::Prune));
    if prunes && program.is_depth_first && !parser.has_depth_option {
        return Err("The -delete action automatically turns on -depth, but -prune does nothing when -depth is in \
            effect.  If you want to carry on anyway, just explicitly use the -depth option."
            .into());
    }
    Ok(program)
}

impl<'a> Parser<'a> {
    pub fn take(&mut self) -> Option<&'a str> {
        self.previous = self.rest.split_off_first()?;
        Some(self.previous)
    }

    fn eat(&mut self, words: &[&str]) -> bool {
        self.rest.first().is_some_and(|word| words.contains(&word.as_str())) && self.take().is_some()
    }

    async fn list(&mut self, nesting: usize) -> Result<Expression, Failure> {
        let (mut list, mut any, mut all) = (Vec::new(), Vec::new(), Vec::new());
        loop {
            all.push(self.operand(nesting).await?);
            let is_last = self.rest.first().is_none_or(|word| word == ")");
            let ends_item = is_last || self.eat(&[","]);
            if ends_item || self.eat(&["-o", "-or"]) {
                any.push(Expression::And(std::mem::take(&mut all)));
            } else {
                self.eat(&["-a", "-and"]);
            }
            if ends_item {
                list.push(Expression::Or(std::mem::take(&mut any)));
            }
            if is_last {
                return Ok(Expression::List(list));
            }
        }
    }

    async fn operand(&mut self, nesting: usize) -> Result<Expression, Failure> {
        let mut is_negated = false;
        while self.eat(&["!", "-not"]) {
            is_negated = !is_negated;
        }
        let previous = self.previous;
        let operand = match self.take() {
            None => return Err(format!("expected an expression after '{previous}'").into()),
            Some(")") if previous == "(" => return Err("invalid expression; empty parentheses are not allowed.".into()),
            Some(")") => return Err(format!("expected an expression between '{previous}' and ')'").into()),
            Some(operator @ ("-o" | "-or" | "-a" | "-and" | ",")) => {
                let fault = format!("you have used a binary operator '{operator}' with nothing before it.");
                return Err(format!("invalid expression; {fault}").into());
            }
            Some("(") if nesting == MAX_NESTING => {
                return Err(format!("parentheses are nested over the limit of {MAX_NESTING} deep").into());
            }
            Some("(") => {
                let inner = self.list(nesting + 1).boxed_local().await?;
                self.take()
                    .ok_or("invalid expression; I was expecting to find a ')' somewhere but did not see one.")?;
                inner
            }
            Some(word) if !word.starts_with('-') => {
                let mut message = format!("paths must precede expression: `{word}'");
                if self.process.stat(word).await.is_ok() {
                    message.push_str("\nfind: possible unquoted pattern after predicate `-name'?");
                }
                return Err(message.into());
            }
            Some(name) => Expression::Primary(self.primary(name).boxed_local().await?),
        };
        Ok(if is_negated { Expression::Not(operand.into()) } else { operand })
    }
}
