//! Compiling a program, in one pass that parses it and resolves its names.

mod bindings;
mod definitions;
mod expressions;
mod terms;
mod tokens;

use std::collections::HashMap;

use crate::program::{Filter, Name, Program};
use crate::value::{Map, Value};

/// How deep the parser may recurse.
const MAX_NESTING: usize = 200;

#[derive(Debug)]
pub enum Mistake {
    Said(String),
    /// The caller is to read this file into the modules, and compile again.
    NeedsModule(String),
}

type Parsed<T = Filter> = Result<T, Mistake>;

enum Meaning {
    /// A variable that is known before the program runs.
    Constant(Value),
    Variable(Name),
    Label(Name),
    Function {
        arity: usize,
        index: usize,
    },
    Parameter {
        name: Name,
        is_value: bool,
    },
}

struct Compiler<'a> {
    text: &'a str,
    at: usize,
    file: &'a str,
    nesting: usize,
    scope: Vec<(String, Meaning)>,
    globals: &'a Map,
    modules: &'a HashMap<String, String>,
    /// The functions of the prelude that have been compiled, by name and arity.
    prelude: HashMap<(&'a str, usize), usize>,
    program: Program,
}

pub fn compile(text: &str, globals: &Map, modules: &HashMap<String, String>) -> Result<(Program, Filter), Mistake> {
    let (scope, prelude, program) = Default::default();
    let mut compiler =
        Compiler { text, at: 0, file: "<top-level>", nesting: 0, scope, globals, modules, prelude, program };
    let main = compiler.file()?;
    Ok((compiler.program, main))
}

impl Compiler<'_> {
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting == MAX_NESTING {
            return Err(Mistake::Said(format!(
                "the program is nested over {MAX_NESTING} levels deep. Split it into functions"
            )));
        }
        self.nesting += 1;
        let parsed = parse(self);
        self.nesting -= 1;
        parsed
    }

    fn find<T>(&self, name: &str, pick: impl Fn(&Meaning) -> Option<T>) -> Option<T> {
        self.scope.iter().rev().filter(|(known, _)| known == name).find_map(|(_, meaning)| pick(meaning))
    }
}

#[cfg(test)]
mod tests {
    use super::compile;

    fn compiles(text: &str) -> bool {
        compile(text, &[("ENV".into(), Default::default())].into_iter().collect(), &Default::default()).is_ok()
    }

    #[test]
    fn every_builtin_compiles() {
        for signature in crate::builtins::signatures() {
            let (name, arity) = signature.split_once('/').unwrap();
            let arguments = vec!["."; arity.parse().unwrap()].join(";");
            assert!(
                compiles(&if arguments.is_empty() { name.into() } else { format!("{name}({arguments})") }),
                "{signature}"
            );
        }
    }

    #[test]
    fn noise_and_deep_nesting_are_refused_without_a_panic() {
        let pieces: Vec<_> = r#". .a [ ] { } ( ) " \( \ | , : ; $x as def f if then end 1e é - ? // = @text # try reduce"#.split(' ').collect();
        let mut random = fastrand::Rng::with_seed(1);
        let mut text =
            || (0..random.usize(1..9)).map(|_| pieces[random.usize(..pieces.len())]).collect::<Vec<_>>().join(" ");
        assert!((100..10_000).contains(&(0..20_000).filter(|_| compiles(&text())).count()));
        for opening in ["(", "[", "{a:", "-", "\"\\(", "try ", "def f:", ". as [", "if ", "1 // "] {
            assert!(!compiles(&opening.repeat(100_000)), "{opening}");
        }
    }
}
