//! The subcommands that list refs.

mod fields;

use deskhand_shell_kit::{Options, Outcome};
use deskhand_shell_patterns::{PathGlob, Wildcard};

use crate::arguments::parse;
use crate::color::{BLUE, CYAN, GREEN, PLAIN, Palette, RED};
use crate::repo::{Repo, short_name};
use crate::status::Operation;
use crate::{Result, writes};
use fields::Ref;

macro_rules! shared_options {
    () => {
        "contains= no-contains= merged= no-merged= points-at= sort= format= color=? no-color "
    };
}

const TESTS: [&str; 5] = ["contains", "no-contains", "merged", "no-merged", "points-at"];

/// A test that comes last, without a commit, is of `HEAD`.
fn parse_tests(args: &[String], spec: &'static str) -> Result<Options> {
    let lacks_commit = args.last().and_then(|last| last.strip_prefix("--")).is_some_and(|name| TESTS.contains(&name));
    parse(&args.iter().cloned().chain(lacks_commit.then(|| "HEAD".into())).collect::<Vec<_>>(), spec)
}

async fn passes_tests(repo: &Repo<'_>, options: &Options, it: Ref<'_>) -> Result<bool> {
    for test in TESTS.into_iter().filter(|test| options.has(test)) {
        let mut holds = false;
        for word in options.values(test) {
            let other = repo.resolve(word).await?;
            holds |= match test {
                "points-at" => it.id == other || repo.peel(it.id).await?.0 == other,
                _ if repo.commit(it.id).await.is_err() => return Ok(false),
                "contains" | "no-contains" => repo.is_ancestor(other, it.id).await?,
                _ => repo.is_ancestor(it.id, other).await?,
            };
        }
        if holds == test.starts_with("no-") {
            return Ok(false);
        }
    }
    Ok(true)
}

/// `setting` holds the order to use if none is given.
async fn select<'a>(
    repo: &'a Repo<'_>,
    options: &Options,
    setting: &str,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<Vec<Ref<'a>>> {
    let mut refs = Vec::new();
    for it in repo.refs.iter().filter(|(name, _)| is_wanted(name)).map(|(name, id)| Ref { name, id: *id }) {
        refs.extend(passes_tests(repo, options, it).await?.then_some(it));
    }
    for key in repo.config.get(setting).into_iter().chain(options.values("sort")) {
        let mut keyed = Vec::new();
        for it in refs {
            keyed.push((it.sort_key(repo, key.trim_start_matches('-')).await?, it));
        }
        keyed.sort_by(|a, b| if key.starts_with('-') { b.0.cmp(&a.0) } else { a.0.cmp(&b.0) });
        refs = keyed.into_iter().map(|(_, it)| it).collect();
    }
    refs.sort_by_key(|it| it.name != "HEAD");
    Ok(refs)
}

/// Without `--list` or a test, the operands of `branch` and `tag` would name something to create.
fn name_filter<'a>(options: &'a Options, command: &str, lists: bool) -> Result<impl Fn(&str) -> bool + 'a> {
    if !options.operands.is_empty() && !lists && options.last_of(&TESTS).is_none() || options.has("d") {
        return Err(writes(&format!("{command} NAME")));
    }
    Ok(|name: &str| {
        options.operands.is_empty()
            || options.operands.iter().any(|text| Wildcard::new(text).is_match(short_name(name)))
    })
}

async fn print_each(repo: &Repo<'_>, refs: &[Ref<'_>], template: &str, palette: Palette) -> Outcome {
    for it in refs {
        repo.process.out.print(&it.formatted(repo, template, palette).await?).await?;
    }
    Ok(0)
}

async fn detached_label(repo: &Repo<'_>) -> Result<String> {
    let Operation { rebase, bisected, .. } = Operation::read(repo).await?;
    let label = match (rebase, bisected) {
        (Some(rebase), _) => format!("no branch, rebasing {}", rebase.branch.as_deref().unwrap_or("detached HEAD")),
        (_, Some(start)) => format!("no branch, bisect started on {start}"),
        _ => repo.detachment().await?.unwrap_or("no branch".into()),
    };
    Ok(format!("({label})"))
}

pub async fn branches(repo: &Repo<'_>, args: &[String]) -> Outcome {
    let spec =
        concat!(shared_options!(), "a|all r|remotes l|list v|verbose show-current d|D|m|M|c|C|u|f|delete|move|force");
    let options = parse_tests(args, spec)?;
    let (fits, palette) =
        (name_filter(&options, "branch", options.has("l"))?, Palette::choose(repo, &options, "branch")?);
    if options.has("show-current") {
        return repo.finish(&repo.branch().map_or(String::new(), |name| format!("{name}\n"))).await;
    }
    let scope = options.last_of(&["a", "r"]);
    let is_wanted = |name: &str| match name.split('/').nth(1) {
        None => repo.branch().is_none() && scope != Some("r"),
        Some("heads") => scope != Some("r"),
        kind => kind == Some("remotes") && scope.is_some(),
    };
    let refs = select(repo, &options, "branch.sort", |name| is_wanted(name) && fits(name)).await?;
    if let Some(template) = options.value("format") {
        return print_each(repo, &refs, template, palette).await;
    }
    let mut labels = Vec::new();
    for it in &refs {
        labels.push(match it.name.strip_prefix("refs/") {
            None => detached_label(repo).await?,
            Some(name) if name.starts_with("remotes/") && scope == Some("a") => name.into(),
            Some(_) => short_name(it.name).into(),
        });
    }
    let verbosity = options.given.iter().filter(|(name, _)| *name == "v").count();
    let width = labels.iter().map(|label| label.chars().count()).max().filter(|_| verbosity > 0).unwrap_or(0);
    let work_trees = repo.work_trees().await;
    for (it, label) in refs.iter().zip(labels) {
        let work_tree = work_trees.iter().find(|tree| tree.head == it.name);
        let (mark, color) = match it.name {
            name if name == repo.links.get("HEAD").map_or("HEAD", String::as_str) => ('*', GREEN),
            _ if work_tree.is_some() => ('+', CYAN),
            name => (' ', if name.starts_with("refs/remotes/") { RED } else { PLAIN }),
        };
        let mut line = format!("{mark} {}", palette.paint(color, &format!("{label:width$}")));
        if let Some(target) = repo.links.get(it.name) {
            line += &format!(" -> {}", short_name(target));
        } else if verbosity > 0 {
            let tracking = repo.tracking(it.name.strip_prefix("refs/heads/").unwrap_or_default()).await?;
            let upstream = tracking.as_ref().filter(|_| verbosity > 1).map(|it| palette.paint(BLUE, &it.upstream));
            let gap = tracking.map(|it| it.gap(Palette::default())).filter(|gap| !gap.is_empty());
            let note = upstream.into_iter().chain(gap).collect::<Vec<_>>().join(": ");
            let note = if note.is_empty() { note } else { format!("[{note}] ") };
            let elsewhere = work_tree.filter(|_| mark == '+' && verbosity > 1);
            let note =
                elsewhere.map_or(String::new(), |tree| format!("({}) ", palette.paint(CYAN, &tree.path))) + &note;
            line += &format!(" {} {note}{}", repo.store.short(it.id).await?, it.field(repo, "subject").await?);
        }
        repo.process.out.print(&(line + "\n")).await?;
    }
    Ok(0)
}

pub async fn tags(repo: &Repo<'_>, args: &[String]) -> Outcome {
    let options = parse_tests(args, concat!(shared_options!(), "l|list n=? d|a|m|s|f|delete|annotate|force"))?;
    let fits = name_filter(&options, "tag", options.last_of(&["l", "n"]).is_some())?;
    let refs = select(repo, &options, "tag.sort", |name| name.starts_with("refs/tags/") && fits(name)).await?;
    let count = options.number("n")?.unwrap_or(usize::from(options.has("n")));
    if count == 0 || options.has("format") {
        let template = options.value("format").unwrap_or("%(refname:strip=2)");
        return print_each(repo, &refs, template, Palette::choose(repo, &options, "ui")?).await;
    }
    for it in refs {
        let message = it.field(repo, "contents").await?;
        let lines: Vec<_> = message.lines().take_while(|line| !line.starts_with("-----BEGIN ")).take(count).collect();
        repo.process.out.print(&format!("{:15} {}\n", short_name(it.name), lines.join("\n    "))).await?;
    }
    Ok(0)
}

pub async fn for_each(repo: &Repo<'_>, args: &[String]) -> Outcome {
    let options = parse_tests(args, concat!(shared_options!(), "count="))?;
    let is_wanted = |name: &str| {
        let fits = |text: &String| {
            name.starts_with(&format!("{}/", text.trim_end_matches('/'))) || PathGlob::new(text, false).is_match(name)
        };
        name != "HEAD" && (options.operands.is_empty() || options.operands.iter().any(fits))
    };
    let mut refs = select(repo, &options, "", is_wanted).await?;
    refs.truncate(options.number("count")?.filter(|count| *count > 0).unwrap_or(usize::MAX));
    let template = options.value("format").unwrap_or("%(objectname) %(objecttype)\t%(refname)");
    print_each(repo, &refs, template, Palette::choose(repo, &options, "ui")?).await
}

pub async fn show(repo: &Repo<'_>, args: &[String]) -> Outcome {
    let options = parse(args, "heads|branches tags verify q|quiet s|hash")?;
    let mut refs = Vec::new();
    for name in options.operands.iter().filter(|_| options.has("verify")) {
        match repo.refs.get_key_value(name) {
            None if options.has("q") => return Ok(1),
            found => refs.push(found.ok_or(format!("'{name}' - not a valid ref"))?),
        }
    }
    let is_wanted = |name: &str| {
        let is_of = |kind: &str| options.has(kind) && name.starts_with(&format!("refs/{kind}/"));
        let fits = |end: &String| name == end || name.ends_with(&format!("/{end}"));
        (options.last_of(&["heads", "tags"]).is_none() || is_of("heads") || is_of("tags"))
            && (options.operands.is_empty() || options.operands.iter().any(fits))
    };
    refs.extend(repo.refs.iter().filter(|(name, _)| !options.has("verify") && *name != "HEAD" && is_wanted(name)));
    for (name, id) in refs.iter().filter(|_| !options.has("q")) {
        repo.process.out.print(&if options.has("s") { format!("{id}\n") } else { format!("{id} {name}\n") }).await?;
    }
    Ok(refs.is_empty().into())
}
