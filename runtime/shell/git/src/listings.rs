//! The subcommands that list files.

use deskhand_shell_kit::{Outcome, text};

use crate::arguments::parse;
use crate::changes::MAX_PATH_BYTES;
use crate::objects::{File, Kind, TREE};
use crate::others::{Scope, dirs_of};
use crate::repo::Repo;
use crate::{Result, damaged};

pub async fn files(repo: &Repo<'_>, args: &[String]) -> Outcome {
    let spec = "c|cached o|others i|ignored m|modified d|deleted s|stage u|unmerged exclude-standard directory \
        no-empty-directory full-name error-unmatch z";
    let options = parse(args, spec)?;
    if options.has("i") && (!options.has("exclude-standard") || options.last_of(&["o", "c"]).is_none()) {
        return Err("ls-files -i needs --exclude-standard, and either -o or -c".into());
    }
    let (paths, mut rows) = (repo.paths_or_here(&options.operands)?, Vec::new());
    if options.has("o") {
        let scope = Scope {
            lists_each: !options.has("directory"),
            wants_ignored: options.has("i"),
            skips_rules: !options.has("exclude-standard"),
            counts_empty_dirs: options.has("directory") && !options.has("no-empty-directory"),
        };
        let others = repo.others(&paths, scope).await;
        let listed = if options.has("i") { others.ignored } else { others.untracked };
        rows.extend(listed.into_iter().map(|path| (String::new(), path)));
    }
    let shows_stages = options.last_of(&["s", "u"]).is_some();
    let shows_cached = shows_stages || options.has("c") || options.last_of(&["o", "m", "d"]).is_none();
    let on_disk =
        if options.last_of(&["m", "d"]).is_some() { repo.work_files(&paths).await? } else { Default::default() };
    for (path, entry) in repo.index.iter().filter(|(path, _)| paths.matches(path)) {
        if options.has("i") && !ignore_rule(repo, path, false).await.is_some_and(|rule| rule.ignores) {
            continue;
        }
        for (stage, file) in (0..4).filter_map(|stage| Some((stage, entry.stage(stage)?))) {
            let facts = if shows_stages { format!("{:06o} {} {stage}\t", file.mode, file.id) } else { String::new() };
            let reasons = [
                shows_cached && (stage > 0 || !options.has("u")),
                options.has("d") && !on_disk.contains_key(path),
                options.has("m") && on_disk.get(path).is_none_or(|now| now.id != file.id),
            ];
            rows.extend(reasons.into_iter().filter(|applies| *applies).map(|_| (facts.clone(), path.clone())));
        }
    }
    for (facts, path) in &rows {
        let path = if options.has("full-name") { path } else { &repo.relative(path) };
        repo.process.out.print(&(facts.clone() + &repo.path_record(path, options.has("z")))).await?;
    }
    for word in options.operands.iter().filter(|_| options.has("error-unmatch")) {
        let paths = repo.paths(std::slice::from_ref(word))?;
        if !rows.iter().any(|(_, path)| paths.matches(path)) {
            repo.process
                .print_error(&format!("error: pathspec '{word}' did not match any file(s) known to git\n"))
                .await;
            return Ok(1);
        }
    }
    Ok(0)
}

/// What precedes a name in a listing of a tree.
pub fn tree_row(file: File, id: &str, size: &str) -> String {
    format!("{:06o} {} {id}{size}\t", file.mode, file.kind().name())
}

pub async fn tree(repo: &Repo<'_>, args: &[String]) -> Outcome {
    let options = parse(args, "r d t l|long name-only|name-status full-name full-tree abbrev=? z")?;
    let (word, typed) = options.operands.split_first().ok_or("usage: git ls-tree [OPTIONS] TREE [PATH...]")?;
    let root = match repo.peel(repo.object(word).await?.id).await? {
        (id, Kind::Commit) => repo.commit(id).await?.tree,
        (id, _) => id,
    };
    repo.store.digits.set(if options.has("abbrev") { options.number("abbrev")? } else { Some(40) });
    // A path with a slash at its end stands for what is in it.
    let wanted = |typed: &str| -> Result<String> {
        let path = repo.path_of(&if options.has("full-tree") { repo.on_disk(typed) } else { typed.into() })?;
        let is_inside = !path.is_empty() && ["", ".", ".."].contains(&typed.rsplit('/').next().unwrap_or_default());
        Ok(if is_inside { path + "/" } else { path })
    };
    let typed = typed.iter().map(String::as_str).chain(typed.is_empty().then_some("."));
    let wanted: Vec<String> = typed.map(wanted).collect::<Result<_>>()?;
    let mut pending: Vec<_> = repo.tree(root).await?.into_iter().rev().collect();
    while let Some((path, file)) = pending.pop() {
        let is_on_the_way = file.mode == TREE && wanted.iter().any(|wanted| wanted.starts_with(&path));
        let is_within = |wanted: &String| {
            path.strip_prefix(wanted).is_some_and(|rest| {
                rest.is_empty() || rest.starts_with('/') || wanted.is_empty() || wanted.ends_with('/')
            })
        };
        if !is_on_the_way && !wanted.iter().any(is_within) {
            continue;
        } else if path.len() > MAX_PATH_BYTES {
            return Err(damaged(&format!("the tree {root}")));
        }
        let is_entered = file.mode == TREE && (is_on_the_way || options.has("r"));
        if is_entered {
            pending
                .extend(repo.tree(file.id).await?.into_iter().rev().map(|(name, file)| (path.clone() + &name, file)));
        }
        let shows_entered = options.has("t") || (options.has("d") && options.has("r"));
        if (is_entered && !shows_entered) || (options.has("d") && file.kind() == Kind::Blob) {
            continue;
        }
        let size = match file.kind() {
            _ if !options.has("l") => String::new(),
            Kind::Blob => format!(" {:7}", repo.store.read(file.id).await?.data.len()),
            _ => format!(" {:>7}", "-"),
        };
        let facts = if options.has("name-only") {
            String::new()
        } else {
            tree_row(file, &repo.store.short(file.id).await?, &size)
        };
        let path = if options.last_of(&["full-name", "full-tree"]).is_some() { path } else { repo.relative(&path) };
        let path = if path.ends_with("./") { &path } else { path.trim_end_matches('/') };
        repo.process.out.print(&(facts + &repo.path_record(path, options.has("z")))).await?;
    }
    Ok(0)
}

struct Verdict {
    /// As `FILE:LINE:PATTERN`.
    origin: String,
    ignores: bool,
}

/// An ignored directory settles all that is in it.
async fn ignore_rule(repo: &Repo<'_>, path: &str, is_dir: bool) -> Option<Verdict> {
    let mut layers = Vec::new();
    for file in repo.exclude_files() {
        layers.push(("", repo.ignore_rules(&file).await, repo.path_of(&repo.on_disk(&file)).unwrap_or(file)));
    }
    let (mut dir, mut verdict) = ("", None::<Verdict>);
    for step in dirs_of(path).chain([path]) {
        let file = format!("{dir}.gitignore");
        layers.push((dir, repo.ignore_rules(&file).await, file));
        verdict = layers.iter().rev().find_map(|(dir, rules, file)| {
            let rule = rules.deciding(step[dir.len()..].trim_end_matches('/'), is_dir || step != path)?;
            Some(Verdict { origin: format!("{file}:{}:{}", rule.line, rule.text), ignores: !rule.is_exception })
        });
        if verdict.as_ref().is_some_and(|verdict| verdict.ignores) {
            break;
        }
        dir = step;
    }
    verdict
}

pub async fn check_ignore(repo: &Repo<'_>, args: &[String]) -> Outcome {
    let mut options = parse(args, "v|verbose q|quiet n|non-matching no-index stdin")?;
    if options.has("stdin") {
        options.operands.extend(text::decode(&repo.process.stdin().all().await?).lines().map(String::from));
    } else if options.operands.is_empty() {
        return Err("no path specified".into());
    }
    if options.has("n") && !options.has("v") {
        return Err("--non-matching is only valid with --verbose".into());
    }
    let mut status = 1;
    for typed in &options.operands {
        let (path, name) = (repo.path_of(typed)?, repo.quote(typed));
        let is_dir = typed.ends_with('/') || repo.files.stat(typed).await.is_ok_and(|stat| stat.is_dir);
        let holds_tracked = repo.index.range(format!("{path}/")..format!("{path}0")).next().is_some();
        let is_tracked = !options.has("no-index") && (repo.index.contains_key(&path) || holds_tracked);
        let verdict =
            ignore_rule(repo, &path, is_dir).await.filter(|it| !is_tracked && (it.ignores || options.has("v")));
        status &= i32::from(verdict.is_none());
        let line = match verdict {
            _ if options.has("q") => continue,
            Some(verdict) if options.has("v") => format!("{}\t{name}\n", verdict.origin),
            Some(_) => name + "\n",
            None if options.has("n") => format!("::\t{name}\n"),
            None => continue,
        };
        repo.process.out.print(&line).await?;
    }
    Ok(status)
}
