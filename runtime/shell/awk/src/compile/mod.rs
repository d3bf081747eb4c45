//! From a tree to bytecode.

mod calls;
pub mod code;
mod expressions;
mod statements;

use std::collections::HashMap;

use code::{Function, Op, Program, SPECIALS, Special, Variable};

use crate::syntax::SyntaxError;
use crate::syntax::tree::{self, Statement, Tree};

type Compiled<T = ()> = Result<T, SyntaxError>;

/// Jumps that wait for their target.
type Jumps = Vec<usize>;

#[derive(Default)]
struct Compiler<'a> {
    program: Program,
    functions: HashMap<String, u32>,
    /// `BEGIN`, `function` and the like, or nothing in the main rules.
    section: &'static str,
    parameters: &'a [String],
    breaks: Vec<Jumps>,
    continues: Vec<Jumps>,
    at: usize,
    is_bytes: bool,
}

pub fn compile(tree: &Tree, is_bytes: bool) -> Compiled<Program> {
    let mut compiler = Compiler { is_bytes, ..Compiler::default() };
    for (_, name) in SPECIALS {
        compiler.global(name);
    }
    tree.functions.iter().try_for_each(|function| compiler.declare(function))?;

    compiler.section("BEGIN", &tree.begin)?;
    compiler.program.next_record = compiler.here();
    if [&tree.begin_file, &tree.rules, &tree.end_file, &tree.end].iter().any(|section| !section.is_empty()) {
        compiler.emit(Op::NextRecord);
        compiler.section("", &tree.rules)?;
        compiler.emit(Op::Repeat(compiler.program.next_record));
    }
    compiler.program.end = compiler.emit(Op::EndInput) as u32;
    compiler.section("END", &tree.end)?;
    compiler.emit(Op::Halt);
    compiler.program.begin_file = compiler.subroutine("BEGINFILE", &tree.begin_file)?;
    compiler.program.end_file = compiler.subroutine("ENDFILE", &tree.end_file)?;
    for (index, function) in tree.functions.iter().enumerate() {
        compiler.program.functions[index].entry = Some(compiler.here());
        compiler.parameters = &function.parameters;
        compiler.section("function", std::slice::from_ref(&function.body))?;
        compiler.emit(Op::Unassigned);
        compiler.emit(Op::Return);
    }
    Ok(compiler.program)
}

impl Compiler<'_> {
    fn declare(&mut self, tree::Function { at, name, parameters, .. }: &tree::Function) -> Compiled {
        self.at = *at;
        if self.functions.contains_key(name) || self.program.globals.contains_key(name) {
            return self.fail(format!("function name `{name}' previously defined"));
        }
        for (index, parameter) in parameters.iter().enumerate() {
            if parameter == name
                || self.program.globals.contains_key(parameter)
                || parameters[..index].contains(parameter)
            {
                return self.fail(format!("function `{name}': cannot use `{parameter}' as a parameter name"));
            }
        }
        let index = self.function(name);
        self.program.functions[index as usize].parameters.clone_from(parameters);
        self.program.functions[index as usize].entry = Some(0);
        Ok(())
    }

    fn section(&mut self, name: &'static str, statements: &[Statement]) -> Compiled {
        self.section = name;
        self.statements(statements)
    }

    fn subroutine(&mut self, name: &'static str, statements: &[Statement]) -> Compiled<Option<u32>> {
        let entry = self.here();
        self.section(name, statements)?;
        self.emit(Op::Resume);
        Ok((!statements.is_empty()).then_some(entry))
    }

    fn function(&mut self, name: &str) -> u32 {
        let functions = &mut self.program.functions;
        *self.functions.entry(name.into()).or_insert_with(|| {
            functions.push(Function { name: name.into(), parameters: Vec::new(), entry: None });
            functions.len() as u32 - 1
        })
    }

    fn global(&mut self, name: &str) -> u32 {
        let count = self.program.globals.len() as u32;
        *self.program.globals.entry(name.into()).or_insert(count)
    }

    /// A variable that no program can name.
    fn hidden(&mut self) -> Variable {
        Variable::Global(self.global(&self.here().to_string()))
    }

    fn variable(&mut self, name: &str) -> Compiled<(Variable, Option<Special>)> {
        if let Some(local) = self.parameters.iter().position(|parameter| parameter == name) {
            return Ok((Variable::Local(local as u32), None));
        } else if self.functions.get(name).is_some_and(|at| self.program.functions[*at as usize].entry.is_some()) {
            return self.fail(format!(
                "function `{name}' called with space between name and `(',\nor used as a variable or an array"
            ));
        } else if matches!(name, "SYMTAB" | "FUNCTAB") {
            return self.fail(format!("{name} is not available here; keep the values in an array of your own"));
        }
        let global = self.global(name);
        let special = SPECIALS.get(global as usize).map(|(special, _)| *special);
        self.program.uses.extend(special.filter(|special| !self.program.uses.contains(special)));
        Ok((Variable::Global(global), special))
    }

    fn here(&self) -> u32 {
        self.program.code.len() as u32
    }

    fn emit(&mut self, op: Op) -> usize {
        self.program.code.push(op);
        self.program.offsets.push(self.at);
        self.program.code.len() - 1
    }

    /// Makes the jumps lead here.
    fn land(&mut self, jumps: impl IntoIterator<Item = usize>) {
        let here = self.here();
        for jump in jumps {
            if let Op::Jump(to) | Op::Branch(_, to) | Op::CompareAndBranch(_, _, to) | Op::NextKey(to) =
                &mut self.program.code[jump]
            {
                *to = here;
            }
        }
    }

    fn fail<T>(&self, message: impl Into<String>) -> Compiled<T> {
        Err(SyntaxError { at: self.at, message: message.into() })
    }
}
