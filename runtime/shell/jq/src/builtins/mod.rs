//! The functions that every program has.

mod collections;
mod dates;
mod formats;
mod math;
mod regexes;
mod strings;

use std::cell::{Cell, RefCell};

use deskhand_shell_kit::Context;

use crate::paths;
use crate::program::{Filter, Node, Program};
use crate::value::{Answer, Stop, Value};
pub use formats::format;
pub use math::negate;
pub use strings::concatenate;

/// Takes the input and the arguments.
pub type Native = fn(&Surroundings, Value, &[Value]) -> Answer;
/// Each function's name and arity.
type Table = &'static [(&'static str, usize, Native)];

const PRIMITIVES: &str = "empty/0 select/1 map/1 path/1 limit/2 getpath/1 range/1 range/2 range/3 halt_error/1";
const GENERAL: Table = &[
    ("not", 0, |_, input, _| Ok((!input.is_true()).into())),
    ("type", 0, |_, input, _| Ok(input.kind().into())),
    ("error", 0, |_, input, _| Err(raise(input))),
    ("error", 1, |_, _, arguments| Err(raise(arguments[0].clone()))),
    ("setpath", 2, |_, input, arguments| paths::set(input, paths::keys_of(&arguments[0])?, arguments[1].clone())),
    ("delpaths", 1, |_, input, arguments| {
        paths::delete(input, arguments[0].array().ok_or("Paths must be specified as an array")?)
    }),
    ("input_filename", 0, |surroundings, _, _| Ok(surroundings.file_name.borrow().clone())),
    ("input_line_number", 0, |surroundings, _, _| Ok(surroundings.line_number.get().into())),
    ("builtins", 0, |_, _, _| Ok(signatures().filter(|name| !name.starts_with('_')).collect())),
];

/// What a program can learn from outside itself.
pub struct Surroundings {
    pub context: Context,
    pub file_name: RefCell<Value>,
    pub line_number: Cell<usize>,
}

/// In jq 1.6 a null error is no error.
fn raise(error: Value) -> Stop {
    if let Value::Null = error { Stop::Empty } else { Stop::Error(error) }
}

fn natives() -> impl Iterator<Item = &'static (&'static str, usize, Native)> {
    [GENERAL, collections::TABLE, strings::TABLE, regexes::TABLE, dates::TABLE, math::TABLE, math::OF_NUMBERS]
        .into_iter()
        .flatten()
}

/// The name, arity and text of each definition.
pub fn prelude() -> impl Iterator<Item = (&'static str, usize, &'static str)> {
    let text = include_str!("prelude.jq");
    memchr::memmem::find_iter(text.as_bytes(), "\ndef ").filter_map(|at| {
        let (signature, _) = text[at + "\ndef ".len()..].split_once(':')?;
        let (name, arity) = signature
            .split_once('(')
            .map_or((signature, 0), |(name, parameters)| (name, parameters.split(';').count()));
        Some((name, arity, &text[at..]))
    })
}

pub fn signatures() -> impl Iterator<Item = String> {
    let defined =
        natives().map(|(name, arity, _)| (*name, *arity)).chain(prelude().map(|(name, arity, _)| (name, arity)));
    defined.map(|(name, arity)| format!("{name}/{arity}")).chain(PRIMITIVES.split(' ').map(String::from))
}

/// A call of a builtin that is not in the prelude.
pub fn primitive(program: &mut Program, name: &str, arguments: &[Filter]) -> Option<Filter> {
    let node = match (name, arguments) {
        ("null", []) => Node::Literal(Value::Null),
        ("true" | "false", []) => Node::Literal((name == "true").into()),
        ("empty", []) => Node::Empty,
        ("_input", []) => Node::Input,
        ("path", [paths]) => Node::Path(*paths),
        ("select", [test]) => Node::If(*test, program.add(Node::Identity), program.add(Node::Empty)),
        ("map", [change]) => {
            let each = program.add(Node::Iterate { is_optional: false });
            Node::Collect(program.pipe(each, *change))
        }
        ("range", [_] | [_, _] | [_, _, _]) => {
            let mut bounds = vec![program.literal(0.0), arguments[0], program.literal(1.0)];
            bounds[usize::from(arguments.len() == 1)..][..arguments.len()].copy_from_slice(arguments);
            return Some(program.with_operands(bounds, |bounds| Node::Range([bounds[0], bounds[1], bounds[2]])));
        }
        ("limit", &[count, values]) => {
            return Some(program.with_operands(vec![count], |count| Node::Limit { count: count[0], values }));
        }
        ("getpath", [path]) => return Some(program.with_operands(vec![*path], |path| Node::GetPath(path[0]))),
        ("_log", [text]) => return Some(program.with_operands(vec![*text], |text| Node::Log(text[0]))),
        ("halt_error", [status]) => {
            return Some(program.with_operands(vec![*status], |status| Node::Halt { status: status[0] }));
        }
        _ => {
            let (.., native) = natives().find(|known| (known.0, known.1) == (name, arguments.len()))?;
            return Some(program.native(*native, arguments.into()));
        }
    };
    Some(program.add(node))
}
