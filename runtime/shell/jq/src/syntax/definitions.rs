//! Functions: defining them, calling them, and taking them from modules and the prelude.

use std::mem::{replace, take};

use super::{Compiler, Meaning, Mistake, Parsed};
use crate::program::{Filter, Function, Name, Node};
use crate::value::Value;
use crate::{builtins, json};

impl<'a> Compiler<'a> {
    /// Leaves the file's functions in scope.
    pub fn file(&mut self) -> Parsed {
        if self.accept("module") {
            self.closed_by(";")?;
        }
        while matches!(self.peek(), "import" | "include") {
            self.import()?;
        }
        while self.peek() == "def" {
            self.definition(None)?;
        }
        let main = if self.peek().is_empty() { self.program.add(Node::Identity) } else { self.pipeline()? };
        if self.peek().is_empty() { Ok(main) } else { Err(self.unexpected(", expecting $end")) }
    }

    fn import(&mut self) -> Parsed<()> {
        let is_named = self.take() == "import";
        let path = self.string(None)?;
        let Node::Literal(Value::String(path)) = self.program.node(path) else {
            return Err(self.mistake(self.at, "Import path must be constant"));
        };
        let path = path.clone();
        let is_data = is_named && self.expect("as").map(|()| self.accept("$"))?;
        let alias = if is_named { self.name()? } else { "" };
        if !self.accept(";") {
            self.closed_by(";")?;
        }
        let file = format!("{}.{}", &*path, if is_data { "json" } else { "jq" });
        let (file, text) = self.modules.get_key_value(&file).ok_or(Mistake::NeedsModule(file.clone()))?;
        if is_data {
            let data = Value::from(json::parse_all(text.as_bytes()).map_err(Mistake::Said)?);
            self.scope.extend(
                [alias.into(), format!("{alias}::{alias}")].map(|name| (name, Meaning::Constant(data.clone()))),
            );
            return Ok(());
        }
        let defined = self.elsewhere(file, text, |this| this.file().map(|_| take(&mut this.scope)))?;
        self.scope.extend(
            defined
                .into_iter()
                .map(|(name, meaning)| (if is_named { format!("{alias}::{name}") } else { name }, meaning)),
        );
        Ok(())
    }

    /// Parses another text, in a scope of its own.
    fn elsewhere<T>(&mut self, file: &'a str, text: &'a str, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let here =
            (replace(&mut self.file, file), replace(&mut self.text, text), take(&mut self.at), take(&mut self.scope));
        let parsed = self.nested(parse);
        (self.file, self.text, self.at, self.scope) = here;
        parsed
    }

    /// Definitions inside an expression, and the rest of it. A binding marks the variables that they can see.
    pub fn definitions(&mut self) -> Parsed {
        let (outer, name) = (self.scope.len(), self.program.new_name());
        while self.peek() == "def" {
            self.definition(Some(name))?;
        }
        let (source, body) = (self.program.literal(Value::Null), self.pipeline()?);
        self.scope.truncate(outer);
        Ok(self.program.add(Node::Bind { source, name, body }))
    }

    fn definition(&mut self, scope: Option<Name>) -> Parsed<usize> {
        self.take();
        let (function, index, outer) = (self.name()?, self.program.functions.len(), self.scope.len());
        let mut parameters = Vec::new();
        while self.accept(if parameters.is_empty() { "(" } else { ";" }) {
            let (is_value, text, name) = (self.accept("$"), self.name()?, self.program.new_name());
            parameters.push((name, is_value));
            self.scope.push((text.into(), Meaning::Parameter { name, is_value }));
        }
        if !parameters.is_empty() {
            self.expect(")")?;
        }
        self.expect(":")?;
        self.scope.insert(outer, (function.into(), Meaning::Function { arity: parameters.len(), index }));
        let body = self.program.add(Node::Empty);
        self.program.functions.push(Function { scope, parameters, body });
        self.program.functions[index].body = self.closed_by(";")?;
        self.scope.truncate(outer + 1);
        Ok(index)
    }

    pub fn call(&mut self, name: &'a str, start: usize) -> Parsed {
        let mut arguments = Vec::new();
        while self.accept(if arguments.is_empty() { "(" } else { ";" }) {
            arguments.push(self.pipeline()?);
        }
        if !arguments.is_empty() {
            self.expect(")")?;
        }
        self.resolve(name, arguments, start)
    }

    pub fn resolve(&mut self, name: &'a str, arguments: Vec<Filter>, start: usize) -> Parsed {
        let count = arguments.len();
        let defined = self.find(name, |meaning| match *meaning {
            Meaning::Function { arity, index } if arity == count => Some(Node::Call(index, Vec::new())),
            Meaning::Parameter { name, is_value } if count == 0 => {
                Some(if is_value { Node::Variable(name) } else { Node::Parameter(name) })
            }
            _ => None,
        });
        let index = match defined {
            Some(Node::Call(index, _)) => index,
            Some(node) => return Ok(self.program.add(node)),
            None => {
                if let Some(filter) = builtins::primitive(&mut self.program, name, &arguments) {
                    return Ok(filter);
                }
                self.prelude_function(name, count)?
                    .ok_or_else(|| self.mistake(start, &format!("{name}/{count} is not defined")))?
            }
        };
        Ok(self.program.call(index, arguments))
    }

    fn prelude_function(&mut self, name: &'a str, arity: usize) -> Parsed<Option<usize>> {
        if let Some(index) = self.prelude.get(&(name, arity)) {
            return Ok(Some(*index));
        }
        let Some((.., text)) = builtins::prelude().find(|known| (known.0, known.1) == (name, arity)) else {
            return Ok(None);
        };
        let index = self.elsewhere("<builtin>", text, |this| this.definition(None))?;
        self.prelude.insert((name, arity), index);
        Ok(Some(index))
    }
}
