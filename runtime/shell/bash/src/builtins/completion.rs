//! `compgen`.

use super::BUILTINS;
use crate::interpreter::{Interpreter, Ran};
use crate::launcher::{BUILTIN_PROGRAMS, SHELLS};
use crate::options::{Family, Flag};
use crate::syntax::KEYWORDS;
use crate::variables::{ASSOCIATIVE, EXPORTED, INDEXED};

const ACTIONS: [(char, &str); 8] = [
    ('a', "alias"),
    ('b', "builtin"),
    ('c', "command"),
    ('d', "directory"),
    ('e', "export"),
    ('f', "file"),
    ('k', "keyword"),
    ('v', "variable"),
];

pub async fn compgen(shell: &mut Interpreter, args: &[String]) -> Ran {
    let given = shell.options(args, "abcdefkvA:G:W:X:P:S:")?;
    let (start, mut words) = (given.operands.first().map_or("", String::as_str), Vec::new());
    for (letter, value) in &given.options {
        let action = ACTIONS.iter().find(|(known, _)| known == letter).map(|(_, action)| *action);
        match action.or((*letter == 'A').then_some(value)) {
            Some(action @ ("file" | "directory")) => words.extend(files(shell, start, action == "directory").await),
            Some(action) => match names(shell, action) {
                Some(names) => words.extend(names),
                None => return Err(shell.misuse(format_args!("{action}: invalid action name"))),
            },
            None => {}
        }
    }
    if let Some(list) = given.value('W') {
        let (list, separators) = (shell.expand_at_once(list)?, shell.separators());
        words.extend(list.split(|c| separators.has(c)).filter(|word| !word.is_empty()).map(String::from));
    }
    words.retain(|word| word.starts_with(start));
    if let Some(pattern) = given.value('G') {
        match shell.glob(pattern).await {
            Some(paths) => words.extend(paths),
            None => words.extend(shell.context.stat(pattern).await.ok().map(|_| pattern.into())),
        }
    }
    if let Some(filter) = given.value('X') {
        let kept = filter.strip_prefix('!').filter(|rest| !rest.starts_with('('));
        let pattern = shell.shared.patterns.get(kept.unwrap_or(filter), shell.has(Flag::EXTGLOB), false);
        words.retain(|word| pattern.is_match(word) == kept.is_some());
    }
    let (prefix, suffix) = (given.value('P').unwrap_or_default(), given.value('S').unwrap_or_default());
    words.iter().for_each(|word| shell.print_line(format_args!("{prefix}{word}{suffix}")));
    Ok(words.is_empty().into())
}

pub fn programs(shell: &Interpreter) -> Vec<&'static str> {
    let mut names: Vec<_> = shell.shared.commands.keys().copied().chain(SHELLS).chain(BUILTIN_PROGRAMS).collect();
    names.sort_unstable();
    names.dedup();
    names
}

fn names(shell: &Interpreter, action: &str) -> Option<Vec<String>> {
    let having = |attributes| {
        shell.variable_names().into_iter().filter(|name| shell.variables.attributes(name) & attributes != 0).collect()
    };
    Some(match action {
        "alias" => shell.aliases.keys().cloned().collect(),
        "arrayvar" => having(INDEXED | ASSOCIATIVE),
        "builtin" | "enabled" => BUILTINS.iter().map(|builtin| builtin.name.into()).collect(),
        "command" => {
            let own = ["alias", "keyword", "function", "builtin"].into_iter().filter_map(|action| names(shell, action));
            let programs = programs(shell).into_iter().filter(|name| super::named(name).is_none());
            own.flatten().chain(programs.map(String::from)).collect()
        }
        "export" => having(EXPORTED),
        "function" => shell.functions.keys().map(|name| name.to_string()).collect(),
        "keyword" => KEYWORDS.map(String::from).into(),
        "setopt" => Family::Set.all().map(|(name, _)| name.into()).collect(),
        "shopt" => Family::Shopt.all().map(|(name, _)| name.into()).collect(),
        "variable" => shell.variable_names(),
        _ => return None,
    })
}

async fn files(shell: &Interpreter, start: &str, only_directories: bool) -> Vec<String> {
    let directory = &start[..start.rfind('/').map_or(0, |at| at + 1)];
    let path = match directory.strip_prefix("~/") {
        Some(rest) => format!("{}/{rest}", shell.variables.text("HOME").unwrap_or_default()),
        None => format!("{directory}."),
    };
    let names = shell.context.names(&path).await.unwrap_or_default().into_iter();
    names.filter(|(_, is_dir)| *is_dir || !only_directories).map(|(name, _)| format!("{directory}{name}")).collect()
}
