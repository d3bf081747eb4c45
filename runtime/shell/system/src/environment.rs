//! `env`, `printenv` and `envsubst`.

use std::rc::Rc;

use deskhand_shell_kit::{Environment, Failure, FileErrorKind, Outcome, Process, text};

async fn print_all(process: &Process, environment: &Environment, end: char) -> Outcome {
    let lines: String = environment.iter().map(|(name, value)| format!("{name}={value}{end}")).collect();
    process.out.print(&lines).await.map(|()| 0)
}

pub async fn env(process: &Process) -> Outcome {
    let spec = "+ i|ignore-environment 0|null u|unset= C|chdir= S|split-string=";
    let options = process.options("[NAME=VALUE]... [COMMAND [ARGUMENT]...]", spec).await?;
    let mut words = options.values("S").map(split).collect::<Result<Vec<_>, _>>()?.concat();
    words.extend_from_slice(&options.operands);
    let has_dash = words.first().is_some_and(|word| word == "-");
    let mut environment = if has_dash || options.has("i") { Environment::new() } else { (*process.env).clone() };
    environment.retain(|name, _| options.values("u").all(|unset| unset != name));
    let mut rest = &words[usize::from(has_dash)..];
    while let Some((name, value)) = rest.first().and_then(|word| word.split_once('=')) {
        environment.insert(name.into(), value.into());
        rest = &rest[1..];
    }
    if rest.is_empty() && options.has("C") {
        return Err("must specify command with --chdir (-C)".into());
    } else if rest.is_empty() {
        return print_all(process, &environment, if options.has("0") { '\0' } else { '\n' }).await;
    }
    let mut context = process.context.clone();
    context.env = Rc::new(environment);
    if let Some(dir) = options.value("C") {
        let found =
            process.stat(dir).await.and_then(|stat| stat.is_dir.then_some(()).ok_or(FileErrorKind::NotDir.into()));
        found.map_err(|error| format!("cannot change directory to '{dir}': {error}"))?;
        context.cwd = process.absolute(dir).into();
    }
    Ok(context.launch(rest.to_vec()).await)
}

/// The words of `-S`.
fn split(line: &str) -> Result<Vec<String>, Failure> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut letters = line.chars();
    while let Some(c) = letters.next() {
        match (c, quote) {
            (_, None) if c.is_whitespace() => words.extend(word.take()),
            ('\'' | '"', None) => (quote, word) = (Some(c), word.or(Some(String::new()))),
            _ if quote == Some(c) => quote = None,
            ('\\', None | Some('"')) => word.get_or_insert_default().extend(letters.next().map(|c| match c {
                'n' => '\n',
                't' => '\t',
                c => c,
            })),
            _ => word.get_or_insert_default().push(c),
        }
    }
    if quote.is_some() {
        Err("no terminating quote in -S string".into())
    } else {
        Ok(words.into_iter().chain(word).collect())
    }
}

pub async fn printenv(process: &Process) -> Outcome {
    let options = process.options("[NAME]...", "+ 0|null").await?;
    let end = if options.has("0") { '\0' } else { '\n' };
    if options.operands.is_empty() {
        return print_all(process, &process.env, end).await;
    }
    for value in options.operands.iter().filter_map(|name| process.variable(name)) {
        process.out.print(&format!("{value}{end}")).await?;
    }
    Ok(options.operands.iter().any(|name| process.variable(name).is_none()).into())
}

/// The name in `NAME` or `{NAME}` at the start of `text`, and what follows.
fn reference(text: &str) -> Option<(&str, &str)> {
    let inner = text.strip_prefix('{').unwrap_or(text);
    let (name, rest) =
        inner.split_at(inner.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(inner.len()));
    let rest = if text.starts_with('{') { rest.strip_prefix('}')? } else { rest };
    name.starts_with(|c: char| !c.is_ascii_digit()).then_some((name, rest))
}

pub async fn envsubst(process: &Process) -> Outcome {
    let options = process.options("['$NAME $NAME...']", "v|variables").await?;
    let chosen: Option<Vec<_>> = match &options.operands[..] {
        [] => None,
        [list] => Some(list.split('$').skip(1).filter_map(reference).map(|(name, _)| name).collect()),
        _ => return Err("too many arguments".into()),
    };
    if options.has("v") {
        let names: String = chosen.ok_or("missing arguments")?.iter().flat_map(|name| [name, "\n"]).collect();
        return process.out.print(&names).await.map(|()| 0);
    }
    let mut input = process.stdin();
    while let Some(lines) = input.lines(b'\n').await? {
        let lines = text::decode(lines);
        let mut pieces = lines.split('$');
        process.out.print(pieces.next().unwrap_or_default()).await?;
        for piece in pieces {
            let found = reference(piece).filter(|(name, _)| chosen.as_ref().is_none_or(|names| names.contains(name)));
            let (value, rest) =
                found.map_or(("$", piece), |(name, rest)| (process.variable(name).unwrap_or_default(), rest));
            process.out.print(value).await?;
            process.out.print(rest).await?;
        }
    }
    Ok(0)
}
