//! `git ls-files`, `git branch` and `git rev-parse`.

use deskhand_shell_kit::Outcome;

use crate::repo::{Repo, short_name};
use crate::report::quote;

pub async fn files(repo: &Repo<'_>, args: &[String]) -> Outcome {
    let mut options = crate::parse(args, "c|cached o|others exclude-standard z")?;
    if options.has("o") && !options.has("exclude-standard") {
        return Err("--others needs --exclude-standard here".into());
    }
    options.operands.extend(options.operands.is_empty().then(|| ".".into()));
    let paths = repo.paths(&options.operands)?;
    let others = if options.has("o") { repo.untracked(&paths, true).await } else { Default::default() };
    let tracked = repo.index.keys().filter(|path| (options.has("c") || !options.has("o")) && paths.matches(path));
    let line =
        |path: &String| if options.has("z") { repo.relative(path) + "\0" } else { quote(&repo.relative(path)) + "\n" };
    repo.process.out.print(&others.iter().chain(tracked).map(line).collect::<String>()).await.map(|()| 0)
}

pub async fn branches(repo: &Repo<'_>, args: &[String]) -> Outcome {
    let options = crate::parse(args, "a|all r|remotes l|list show-current no-color")?;
    if !options.operands.is_empty() {
        return Err(format!("branch only lists every branch here. {}", crate::USAGE).into());
    } else if options.has("show-current") {
        return repo
            .process
            .out
            .print(&repo.branch().map_or(String::new(), |name| format!("{name}\n")))
            .await
            .map(|()| 0);
    }
    for (name, id) in &repo.refs {
        let link = repo.links.get(name).map_or(String::new(), |target| format!(" -> {}", short_name(target)));
        let line = match name.split('/').nth(1) {
            None if link.is_empty() && !options.has("r") => {
                format!("* (HEAD detached at {})\n", repo.store.short(*id).await?)
            }
            Some("heads") if !options.has("r") => {
                format!("{} {}\n", if repo.branch() == Some(short_name(name)) { '*' } else { ' ' }, short_name(name))
            }
            Some("remotes") if options.has("a") => format!("  remotes/{}{link}\n", short_name(name)),
            Some("remotes") if options.has("r") => format!("  {}{link}\n", short_name(name)),
            _ => continue,
        };
        repo.process.out.print(&line).await?;
    }
    Ok(0)
}

pub async fn revisions(repo: &Repo<'_>, args: &[String]) -> Outcome {
    let options = crate::parse(args, "show-toplevel show-prefix git-dir is-inside-work-tree abbrev-ref short verify")?;
    let mut lines = Vec::new();
    for (name, _) in &options.given {
        lines.push(match *name {
            "show-toplevel" => repo.root.clone(),
            "show-prefix" => repo.prefix.clone(),
            "git-dir" if repo.prefix.is_empty() => ".git".into(),
            "git-dir" => repo.on_disk(".git"),
            "is-inside-work-tree" => "true".into(),
            _ => continue,
        });
    }
    for word in &options.operands {
        let id = repo.resolve(word).await?;
        lines.push(match repo.full_name(word) {
            Some(name) if options.has("abbrev-ref") => short_name(repo.links.get(&name).unwrap_or(&name)).into(),
            _ if options.has("short") => repo.store.short(id).await?,
            _ => id.to_string(),
        });
    }
    repo.process.out.print(&lines.into_iter().map(|line| line + "\n").collect::<String>()).await.map(|()| 0)
}
