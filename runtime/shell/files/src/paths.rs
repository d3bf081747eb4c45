//! `basename`, `dirname`, `realpath` and `readlink`.

use deskhand_shell_kit::{FileError, FileErrorKind, Options, Outcome, Process};

use crate::names::{base, parent, prefixes, quoted, quoted_if_needed};
use crate::report::{IN_FLIGHT, each, required};

fn line_end(options: &Options) -> &'static str {
    if options.has("z") { "\0" } else { "\n" }
}

pub async fn basename(process: &Process) -> Outcome {
    let options = process.options("NAME [SUFFIX], or -a NAME...", "+ a|multiple s|suffix= z|zero").await?;
    let (paths, suffix) = match required(&options.operands)? {
        paths if options.has("a") || options.has("s") => (paths, options.value("s")),
        [_, _, extra, ..] => return Err(format!("extra operand {}", quoted(extra)).into()),
        paths => (&paths[..1], paths.get(1).map(String::as_str)),
    };
    for name in paths.iter().map(|path| base(path)) {
        let stem = name.strip_suffix(suffix.unwrap_or_default()).filter(|stem| !stem.is_empty());
        process.out.print(&[stem.unwrap_or(name), line_end(&options)].concat()).await?;
    }
    Ok(0)
}

pub async fn dirname(process: &Process) -> Outcome {
    let options = process.options("NAME...", "z|zero").await?;
    for path in required(&options.operands)? {
        process.out.print(&[parent(path), line_end(&options)].concat()).await?;
    }
    Ok(0)
}

/// With `e` all of the path must exist, with `m` none, and otherwise all but its last name.
async fn resolve(process: &Process, path: &str, how: Option<&str>) -> Result<String, FileError> {
    process.path(path)?;
    let whole = process.real_path(path).await;
    if how == Some("m") {
        return Ok(whole);
    }
    for dir in prefixes(path).filter(|dir| base(dir) == "..").map(parent).chain([parent(path)]) {
        if !path.starts_with("/dev/") && !process.stat(dir).await?.is_dir {
            return Err(FileErrorKind::NotDir.into());
        }
    }
    match process.stat(path).await {
        Err(error) if how == Some("e") || error.kind != FileErrorKind::NotFound => Err(error),
        _ => Ok(whole),
    }
}

fn relative(path: &str, from: &str) -> String {
    let [path, from] = [path, from].map(|path| path.split('/').filter(|name| !name.is_empty()).collect::<Vec<_>>());
    let shared = path.iter().zip(&from).take_while(|(one, other)| one == other).count();
    let names = [&vec![".."; from.len() - shared], &path[shared..]].concat();
    if names.is_empty() { ".".into() } else { names.join("/") }
}

pub async fn realpath(process: &Process) -> Outcome {
    let spec = "e|canonicalize-existing m|canonicalize-missing L|logical P|physical q|quiet relative-to= \
                relative-base= s|strip|no-symlinks z|zero";
    let options = &process.options("FILE...", spec).await?;
    let how = options.last_of(&["e", "m"]).or(options.has("s").then_some("m"));
    let resolved = async |path: &str| {
        let found = resolve(process, path, how).await;
        let found = found.map(|real| if options.has("s") { process.absolute(path) } else { real });
        found.map_err(|error| format!("{}: {error}", quoted_if_needed(path)))
    };
    let top = resolved(options.value("relative-base").unwrap_or("/")).await?;
    let from = match options.value("relative-to").or(options.value("relative-base")) {
        Some(dir) => Some(resolved(dir).await?),
        None => None,
    };
    let is_inside = |path: &str| relative(path, &top).split('/').next() != Some("..");
    let one = async |path: &String| {
        let path = resolved(path).await.map_err(|error| if options.has("q") { String::new() } else { error })?;
        let from = from.as_ref().filter(|from| is_inside(from) && is_inside(&path));
        Ok(from.map_or(path.clone(), |from| relative(&path, from)) + line_end(options))
    };
    each(process, IN_FLIGHT, required(&options.operands)?.iter().map(|path| one(path))).await
}

pub async fn readlink(process: &Process) -> Outcome {
    let spec = "f|canonicalize e|canonicalize-existing m|canonicalize-missing n|no-newline q|quiet|s|silent \
                v|verbose z|zero";
    let options = &process.options("[-f|-e|-m] FILE...\nThe only links are those that npm makes.", spec).await?;
    let end = if options.has("n") && options.operands.len() == 1 { "" } else { line_end(options) };
    let one = async |path: &String| {
        let resolved = match options.last_of(&["f", "e", "m"]) {
            None => match process.link_target(path).await {
                Some(target) => Ok(relative(&target, &process.real_path(parent(path)).await)),
                None => process.stat(path).await.and(Err(FileErrorKind::InvalidName.into())),
            },
            how => resolve(process, path, how).await,
        };
        let complaint = |error| if options.has("v") { format!("{path}: {error}") } else { String::new() };
        Ok(resolved.map_err(complaint)? + end)
    };
    each(process, IN_FLIGHT, required(&options.operands)?.iter().map(&one)).await
}
