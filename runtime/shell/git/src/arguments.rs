//! The command lines of the subcommands.

use deskhand_shell_kit::Options;

use crate::paths::Paths;
use crate::repo::Repo;
use crate::{Result, USAGE};

pub fn parse(args: &[String], spec: &'static str) -> Result<Options> {
    let options = Options::parse(args, spec)?;
    if options.has("help") || options.has("version") {
        return Err(USAGE.into());
    }
    // An option that we lack must not pass for the start of one that we have.
    let is_known = |name| spec.split([' ', '|', '=', '\n']).any(|known| known == name);
    let is_value = |arg: &String| options.given.iter().any(|(_, value)| value.as_ref() == Some(arg));
    let own =
        args.iter().take_while(|arg| *arg != "--").filter(|arg| !is_value(arg) && !options.operands.contains(arg));
    match own.filter_map(|arg| arg.strip_prefix("--")?.split('=').next()).find(|name| !is_known(*name)) {
        Some(name) => Err(format!("unrecognized option '--{name}'").into()),
        None => Ok(options),
    }
}

/// Leaves the revisions as the operands, after `kept` others. Without `--`, the paths are the last operands that are
/// no revisions.
pub async fn take_paths(repo: &Repo<'_>, args: &[String], options: &mut Options, kept: usize) -> Vec<String> {
    let mut start = options.operands.len();
    if let Some(dashes) = args.iter().position(|arg| arg == "--") {
        start = start.saturating_sub(args.len() - dashes - 1).max(kept).min(start);
        return options.operands.split_off(start);
    }
    while let Some(last) = options.operands[..start].last().filter(|_| start > kept)
        && repo.resolve(last).await.is_err()
        && (last.contains(['*', '?', '[']) && !last.contains(':')
            || [":!", ":^", ":(", ":/"].iter().any(|magic| last.starts_with(magic))
            || repo.files.stat(last).await.is_ok())
    {
        start -= 1;
    }
    options.operands.split_off(start)
}

pub async fn parse_with_paths(repo: &Repo<'_>, args: &[String], spec: &'static str) -> Result<(Options, Paths)> {
    let mut options = parse(args, spec)?;
    let paths = repo.paths(&take_paths(repo, args, &mut options, 0).await)?;
    if options.given.iter().any(|(name, _)| *name == "not") {
        let [before, _] = args.split(|arg| arg == "--not").collect::<Vec<_>>()[..] else {
            return Err("--not may be given once here".into());
        };
        for word in options.operands.iter_mut().skip(parse(before, spec)?.operands.len()) {
            *word = word.strip_prefix('^').map_or(format!("^{word}"), String::from);
        }
    }
    Ok((options, paths))
}

/// For a subcommand that is another with some options given.
pub fn preceded(first: &[&str], args: &[String]) -> Vec<String> {
    first.iter().map(|word| word.to_string()).chain(args.iter().cloned()).collect()
}
