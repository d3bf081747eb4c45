//! Variables: `as` with its patterns, `reduce` and `foreach`.

use super::{Compiler, Meaning, Parsed};
use crate::program::{Filter, Fold, Name, Node};
use crate::value::Value;

struct Patterns<'a> {
    /// Holds the value that is taken apart.
    whole: Name,
    variables: Vec<(&'a str, Name)>,
    /// For each side of a `?//`, what it binds in turn.
    alternatives: Vec<Vec<(Name, Filter)>>,
}

impl<'a> Compiler<'a> {
    pub fn variable(&mut self, name: &str, start: usize) -> Parsed {
        let known = self.find(name, |meaning| match meaning {
            Meaning::Variable(name) | Meaning::Parameter { name, is_value: true } => Some(Node::Variable(*name)),
            Meaning::Constant(value) => Some(Node::Literal(value.clone())),
            _ => None,
        });
        let node = match known.or_else(|| self.globals.get(name).cloned().map(Node::Literal)) {
            Some(node) => node,
            None if name == "__loc__" => {
                Node::Literal(Value::object([("file", self.file.into()), ("line", self.line_number(start).into())]))
            }
            None => return Err(self.mistake(start, &format!("${name} is not defined"))),
        };
        Ok(self.program.add(node))
    }

    pub fn binding(&mut self, source: Filter) -> Parsed {
        let patterns = self.patterns()?;
        self.expect("|")?;
        let body = self.within(&patterns, Self::pipeline)?;
        Ok(self.program.add(Node::Bind { source, name: patterns.whole, body }))
    }

    pub fn fold(&mut self, is_foreach: bool) -> Parsed {
        let source = self.nested(Self::term)?;
        self.expect("as")?;
        let patterns = self.patterns()?;
        self.expect("(")?;
        let (start, update) = (self.closed_by(";")?, self.within(&patterns, Self::pipeline)?);
        let extract = match is_foreach {
            true if self.accept(";") => Some(self.within(&patterns, Self::pipeline)?),
            true => Some(self.program.add(Node::Identity)),
            false => None,
        };
        self.expect(")")?;
        Ok(self.program.add(Node::Fold(Fold { source, name: patterns.whole, start, update, extract })))
    }

    fn patterns(&mut self) -> Parsed<Patterns<'a>> {
        let mut patterns = Patterns { whole: self.program.new_name(), variables: Vec::new(), alternatives: Vec::new() };
        let whole = self.program.add(Node::Variable(patterns.whole));
        while patterns.alternatives.is_empty() || self.accept("?//") {
            let mut bindings = Vec::new();
            self.pattern(whole, &mut patterns.variables, &mut bindings)?;
            patterns.alternatives.push(bindings);
        }
        // A lone variable can hold the value itself.
        if let [only] = &mut patterns.alternatives[..]
            && let [(name, _)] = only[..]
        {
            patterns.whole = name;
            only.clear();
        }
        Ok(patterns)
    }

    fn pattern(
        &mut self,
        source: Filter,
        variables: &mut Vec<(&'a str, Name)>,
        bindings: &mut Vec<(Name, Filter)>,
    ) -> Parsed<()> {
        let is_array = self.accept("[");
        if !is_array && !self.accept("{") {
            let text = self.expect("$").and_then(|()| self.name())?;
            let known = variables.iter().find(|(known, _)| *known == text).map(|(_, name)| *name);
            let name = known.unwrap_or_else(|| self.program.new_name());
            variables.push((text, name));
            bindings.push((name, source));
            return Ok(());
        }
        let name = self.program.new_name();
        bindings.push((name, source));
        let container = self.program.add(Node::Variable(name));
        for position in 0usize.. {
            let (is_variable, start) = (!is_array && self.peek() == "$", self.at);
            let key = if is_array {
                self.program.literal(position)
            } else if self.accept("$") {
                let name = self.name()?;
                self.at = start;
                self.program.literal(name)
            } else {
                self.key().and_then(|key| self.expect(":").map(|()| key))?
            };
            let part = self.program.index(container, key, false);
            self.nested(|this| this.pattern(part, variables, bindings))?;
            if is_variable && self.accept(":") {
                self.nested(|this| this.pattern(part, variables, bindings))?;
            }
            if !self.accept(",") {
                break;
            }
        }
        self.expect(if is_array { "]" } else { "}" })
    }

    /// Parses with the patterns' variables in scope, and wraps the result in their bindings.
    fn within(&mut self, patterns: &Patterns, parse: fn(&mut Self) -> Parsed) -> Parsed {
        let outer = self.scope.len();
        self.scope.extend(patterns.variables.iter().map(|(text, name)| (text.to_string(), Meaning::Variable(*name))));
        let body = parse(self)?;
        self.scope.truncate(outer);
        let program = &mut self.program;
        let mut attempts: Vec<_> =
            patterns.alternatives.iter().map(|bindings| program.bind_all(bindings, body)).collect();
        let last = attempts.pop().unwrap_or(body);
        if attempts.is_empty() {
            return Ok(last);
        }
        let (input, null) = (program.new_name(), program.literal(Value::Null));
        let (saved, restored) = (program.add(Node::Identity), program.add(Node::Variable(input)));
        let tried = attempts.into_iter().rfold(last, |later, attempt| {
            let handler = program.pipe(restored, later);
            program.add(Node::Try(attempt, handler))
        });
        let defaults: Vec<_> =
            patterns.variables.iter().map(|(_, name)| (*name, null)).chain([(input, saved)]).collect();
        Ok(program.bind_all(&defaults, tried))
    }
}
