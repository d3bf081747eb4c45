//! What a name stands for: `type`, `command`, `builtin`, `which`, `hash`, `enable` and `help`.

use std::rc::Rc;

use deskhand_shell_formats::escapes::single_quoted;
use deskhand_shell_patterns::Wildcard;

use super::{BUILTINS, after_dashes, enabled, named};
use crate::interpreter::{Interpreter, Ran};
use crate::launcher::{self, USUAL_PATH};
use crate::options::Flag;
use crate::syntax::{KEYWORDS, print};
use crate::variables::{EXPORTED, Variable};

struct Meaning {
    kind: &'static str,
    /// As `command -v` gives it.
    short: String,
    /// What follows "NAME is ".
    long: String,
}

async fn paths(shell: &Interpreter, name: &str, is_all: bool) -> Vec<String> {
    let most = if is_all { usize::MAX } else { 1 };
    let found = launcher::search(&shell.shared, &shell.context, name, &shell.search_path(), most).await;
    found.into_iter().map(|(_, path)| path).collect()
}

async fn meanings(shell: &Interpreter, name: &str, is_all: bool, skipped: &[&str]) -> Vec<Meaning> {
    let meaning = |kind, long: &str| Meaning { kind, short: name.into(), long: long.into() };
    let alias = shell.aliases.get(name).filter(|_| shell.has(Flag::EXPAND_ALIASES)).map(|text| Meaning {
        short: format!("alias {name}={}", single_quoted(text)),
        ..meaning("alias", &format!("aliased to `{text}'"))
    });
    let function = shell.functions.get(name).map(|found| format!("a function\n{}", print::function(name, &found.body)));
    let own = [
        alias,
        KEYWORDS.contains(&name).then(|| meaning("keyword", "a shell keyword")),
        function.map(|text| meaning("function", &text)),
        enabled(shell, name).map(|_| meaning("builtin", "a shell builtin")),
    ];
    let mut found: Vec<_> = own.into_iter().flatten().filter(|meaning| !skipped.contains(&meaning.kind)).collect();
    if is_all || found.is_empty() {
        let file = |path: String| Meaning { kind: "file", short: path.clone(), long: path };
        found.extend(paths(shell, name, is_all).await.into_iter().map(file));
    }
    found.truncate(if is_all { usize::MAX } else { 1 });
    found
}

/// `type`.
pub async fn describe(shell: &mut Interpreter, args: &[String]) -> Ran {
    let (given, mut status) = (shell.options(args, "afptP")?, 0);
    let only_paths = given.has('p') || given.has('P');
    let skipped: &[_] = match () {
        () if given.has('P') => &["alias", "keyword", "function", "builtin"],
        () if given.has('f') => &["function"],
        () => &[],
    };
    for name in given.operands {
        let found = meanings(shell, name, given.has('a'), skipped).await;
        if found.is_empty() {
            status = if only_paths || given.has('t') { 1 } else { shell.object(format_args!("{name}: not found")) };
        }
        for Meaning { kind, long, .. } in found {
            match () {
                () if given.has('t') => shell.print_line(kind),
                () if !only_paths => shell.print_line(format_args!("{name} is {long}")),
                () if kind == "file" => shell.print_line(long),
                () => {}
            }
        }
    }
    Ok(status)
}

pub async fn command(shell: &mut Interpreter, args: &[String]) -> Ran {
    let given = shell.options(args, "pvV")?;
    let Some(name) = given.operands.first() else { return Ok(0) };
    if given.has('v') || given.has('V') {
        let mut status = 1;
        for name in given.operands {
            match meanings(shell, name, false, &[]).await.pop() {
                Some(Meaning { short, long, .. }) => {
                    shell.print_line(if given.has('V') { format!("{name} is {long}") } else { short });
                    status = 0;
                }
                None if given.has('V') => drop(shell.object(format_args!("{name}: not found"))),
                None => {}
            }
        }
        return Ok(status);
    }
    let mark = shell.variables.start_scope();
    if given.has('p') {
        shell.variables.push("PATH", Variable::new(USUAL_PATH.into(), EXPORTED, shell.variables.scope));
    }
    let ran = match enabled(shell, name) {
        Some(_) => builtin(shell, given.operands).await,
        None => shell.run_program(given.operands.to_vec(), false).await,
    };
    shell.variables.end_scope(mark);
    ran
}

pub async fn builtin(shell: &mut Interpreter, args: &[String]) -> Ran {
    const MAX_PREFIXES: usize = 8;
    let Some((name, rest)) = after_dashes(args).split_first() else { return Ok(0) };
    let prefixes = args.iter().take_while(|arg| matches!(arg.as_str(), "builtin" | "command") || arg.starts_with('-'));
    match enabled(shell, name) {
        Some(_) if prefixes.count() > MAX_PREFIXES => shell.refuse("nested too deeply"),
        Some(builtin) => shell.run_builtin(builtin, rest).await,
        None => shell.refuse(format_args!("{name}: not a shell builtin")),
    }
}

pub async fn which(shell: &mut Interpreter, args: &[String]) -> Ran {
    let given = shell.options(args, "as")?;
    let mut status = given.operands.is_empty().into();
    for name in given.operands {
        let found = paths(shell, name, given.has('a')).await;
        status |= i32::from(found.is_empty());
        found.iter().filter(|_| !given.has('s')).for_each(|path| shell.print_line(path));
    }
    Ok(status)
}

/// Programs are searched for each time, so the table only shows what has been found.
pub async fn hash(shell: &mut Interpreter, args: &[String]) -> Ran {
    let (given, mut status) = (shell.options(args, "rdtl")?, 0);
    if given.has('r') {
        shell.inherited.hashed = Rc::default();
    } else if given.operands.is_empty() {
        let table: String = shell.inherited.hashed.values().map(|path| format!("   1\t{path}\n")).collect();
        shell.print(&if table.is_empty() {
            "hash: hash table empty\n".into()
        } else {
            format!("hits\tcommand\n{table}")
        });
    }
    for name in given.operands {
        let known = shell.inherited.hashed.get(name).cloned();
        let is_own = named(name).is_some() || shell.functions.contains_key(name.as_str());
        match if given.has('t') || given.has('d') { known } else { paths(shell, name, false).await.pop() } {
            Some(path) if given.has('t') => shell.print_line(path),
            Some(_) if given.has('d') => drop(Rc::make_mut(&mut shell.inherited.hashed).remove(name)),
            _ if is_own => {}
            Some(path) => drop(Rc::make_mut(&mut shell.inherited.hashed).insert(name.clone(), path)),
            None => status = shell.object(format_args!("{name}: not found")),
        }
    }
    Ok(status)
}

pub fn enable(shell: &mut Interpreter, args: &[String]) -> Ran {
    let (given, mut status) = (shell.options(args, "anp")?, 0);
    for builtin in BUILTINS.iter().filter(|_| given.operands.is_empty()) {
        let is_off = enabled(shell, builtin.name).is_none();
        if given.has('a') || is_off == given.has('n') {
            shell.print_line(format_args!("enable {}{}", if is_off { "-n " } else { "" }, builtin.name));
        }
    }
    for name in given.operands {
        if named(name).is_none() {
            status = shell.object(format_args!("{name}: not a shell builtin"));
        }
        let disabled = Rc::make_mut(&mut shell.inherited.disabled_builtins);
        disabled.retain(|known| known != name);
        disabled.extend(given.has('n').then(|| name.clone()));
    }
    Ok(status)
}

pub fn help(shell: &mut Interpreter, args: &[String]) -> Ran {
    let topics = shell.options(args, "dms")?.operands;
    let patterns: Vec<_> = topics.iter().map(|topic| Wildcard::new(topic)).collect();
    let fits = |name| topics.is_empty() || patterns.iter().any(|pattern| pattern.is_match(name));
    let lines = BUILTINS.iter().filter(|builtin| fits(builtin.name));
    let text: String = lines.map(|builtin| format!("{0}: {0} {1}\n", builtin.name, builtin.usage)).collect();
    if text.is_empty() {
        return shell.refuse(format_args!("no help topics match `{0}'. Try `{0} --help'", topics.join(" ")));
    }
    shell.print(&text);
    if topics.is_empty() {
        let programs = super::completion::programs(shell).join(" ");
        shell.print_line(format_args!("\nPrograms, most of which answer --help:\n{programs}"));
    }
    Ok(0)
}
