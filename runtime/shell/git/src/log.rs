//! `git log` and `git show`.

use deskhand_shell_diffs::put;
use deskhand_shell_formats::time::{self, TimeZone, jiff::tz::Offset};
use deskhand_shell_kit::{Options, Outcome};
use deskhand_shell_patterns::{Dialect, Regex, Syntax};

use crate::Result;
use crate::changes::{Change, compare};
use crate::history::{LEFT, Queue};
use crate::objects::{Commit, Id, Person};
use crate::repo::{Paths, Repo, short_name};
use crate::report::{SUMMARIES, counted, report};

const OPTIONS: &str = "# n|max-count= oneline format|pretty= date= all author= grep= i|regexp-ignore-case since|after= \
    until|before= reverse first-parent no-merges merges p|patch s|no-patch U|unified= stat numstat shortstat name-only \
    name-status w|ignore-all-space b|ignore-space-change decorate no-decorate no-color S=";

pub async fn run(repo: &Repo<'_>, args: &[String], is_show: bool) -> Outcome {
    let (options, paths) = crate::parse_with_paths(repo, args, OPTIONS).await?;
    let mut words = options.operands.clone();
    words.extend(repo.refs.keys().filter(|_| options.has("all")).cloned());
    if words.is_empty() && !repo.refs.contains_key("HEAD") {
        return Err(format!(
            "your current branch '{}' does not have any commits yet",
            repo.branch().unwrap_or_default()
        )
        .into());
    }
    words.extend(words.is_empty().then(|| "HEAD".into()));
    let is_single = is_show && !words[0].contains("..") && options.last_of(&["#", "n"]).is_none();
    let mut ids = if is_single { Vec::new() } else { select(repo, &options, &words, &paths).await? };
    for word in words.iter().filter(|_| is_single) {
        match word.split_once(':') {
            Some((revision, path)) => show_file(repo, revision, path).await?,
            None => ids.push(repo.resolve(word).await?),
        }
    }
    let format =
        options.value("format").or(options.has("oneline").then_some("oneline")).filter(|format| *format != "medium");
    let format = format.map(|format| if format == "oneline" { "%H %s" } else { format });
    let is_oneline = options.has("oneline") || options.value("format") == Some("oneline");
    let separates = format.is_none_or(|format| format.starts_with("format:"));
    let has_summary = options.last_of(&SUMMARIES).is_some();
    let wants_patch = options.has("p") || options.has("U") || (is_show && !has_summary);
    for (number, id) in ids.into_iter().enumerate() {
        let (commit, mut out) = (repo.commit(id).await?, Vec::new());
        out.extend((separates && number > 0).then_some(b'\n'));
        let decoration = if options.last_of(&["decorate", "no-decorate"]) == Some("decorate") { "%d" } else { "" };
        let template = match format {
            Some(_) if !options.has("format") => format!("%h{decoration} %s"),
            Some(format) if !format.contains(['%', ':']) && !format.is_empty() => {
                return Err(format!("invalid --pretty format: {format}").into());
            }
            Some(format) => format.trim_start_matches("tformat:").trim_start_matches("format:").into(),
            None => format!(
                "commit %H{decoration}%n{}Author: %an <%ae>%nDate:   %ad%n%n",
                if commit.parents.len() > 1 { "Merge: %p%n" } else { "" }
            ),
        };
        put!(
            out,
            "{}{}",
            expand(repo, &options, &commit, &template).await?,
            if separates || template.is_empty() { "" } else { "\n" }
        );
        commit
            .message
            .trim_end()
            .lines()
            .filter(|_| format.is_none())
            .for_each(|line| put!(out, "    {}\n", line.trim_end()));
        let is_merge = commit.parents.len() > 1 && !options.has("first-parent");
        if (wants_patch || has_summary) && !options.has("s") && (is_show || !is_merge) {
            let text = report(repo, &options, &changes(repo, &options, &commit, &paths).await?, wants_patch).await?;
            if is_merge {
                repo.process.warn("this is a merge, so it is compared with its first parent").await;
            }
            if !text.is_empty() && !is_oneline && !template.is_empty() {
                put!(out, "{}\n", if wants_patch && options.has("stat") { "---" } else { "" });
            }
            out.extend(text);
        }
        repo.process.out.write(&out).await?;
    }
    Ok(0)
}

pub async fn list(repo: &Repo<'_>, args: &[String]) -> Outcome {
    let spec =
        "count # n|max-count= author= grep= i since|after= until|before= reverse first-parent no-merges merges S=";
    let (options, paths) = crate::parse_with_paths(repo, args, spec).await?;
    if options.operands.is_empty() {
        return Err("rev-list needs a revision".into());
    }
    let ids = select(repo, &options, &options.operands, &paths).await?;
    let text = if options.has("count") {
        format!("{}\n", ids.len())
    } else {
        ids.iter().map(|id| format!("{id}\n")).collect()
    };
    repo.process.out.print(&text).await.map(|()| 0)
}

/// What a commit changed. With `-S`, only the files in which that text came or went, and no private ones.
async fn changes(repo: &Repo<'_>, options: &Options, commit: &Commit, paths: &Paths) -> Result<Vec<Change>> {
    let [old, new] = repo.differing([repo.tree_of(commit.parents.first()).await?, commit.tree], paths).await?;
    let all = repo.with_renames(compare(&old, &new, false)).await?;
    let Some(sought) = options.value("S") else { return Ok(all) };
    let count = |text: &[u8]| match options.has("i") {
        true => memchr::memmem::find_iter(&text.to_ascii_lowercase(), &sought.to_ascii_lowercase()).count(),
        false => memchr::memmem::find_iter(text, sought).count(),
    };
    let mut picked = Vec::new();
    for change in all {
        let differs = count(&repo.content(&change, 0).await?) != count(&repo.content(&change, 1).await?);
        if differs && !repo.is_private(&change.paths[0]).await && !repo.is_private(&change.paths[1]).await {
            picked.push(change);
        }
    }
    Ok(picked)
}

async fn show_file(repo: &Repo<'_>, revision: &str, typed: &str) -> Result<()> {
    let path = if typed.starts_with("./") || typed.starts_with("../") { repo.path_of(typed)? } else { typed.into() };
    if repo.is_private(&path).await {
        return Err(format!("{path} is private, so its contents are not shown").into());
    }
    let paths = repo.paths(&[repo.on_disk(&path)])?;
    let files = if revision.is_empty() {
        repo.staged(&paths)
    } else {
        repo.committed(Some(&repo.resolve(revision).await?), &paths).await?
    };
    let file = files.get(&path).ok_or(format!("path '{path}' does not exist in '{revision}', or is a directory"))?;
    repo.process.out.write(&repo.store.read(file.id).await?.data).await
}

async fn select(repo: &Repo<'_>, options: &Options, words: &[String], paths: &Paths) -> Result<Vec<Id>> {
    let (mut queue, mut marks, mut ids) = (Queue::default(), std::collections::HashMap::new(), Vec::new());
    for word in words {
        if word.starts_with('^') || word.contains("...") || (word.contains("..") && words.len() > 1) {
            return Err(format!("'{word}': the only range here is a single A..B").into());
        }
        let tip = repo.resolve(word.rsplit("..").next().unwrap_or(word)).await?;
        if let Some((from, _)) = word.split_once("..") {
            marks = repo.sides(repo.resolve(from).await?, tip).await?.0;
        }
        queue.add(repo, tip).await?;
    }
    let now = time::now(&repo.files);
    let [since, until] = ["since", "until"].map(|name| {
        let parse = |text: &str| {
            let text = text.replace('.', " ");
            let is_span = text.contains(" ")
                && ["minute", "hour", "day", "week", "month", "year"]
                    .iter()
                    .any(|unit| text.trim_end_matches('s').ends_with(unit));
            time::parse_date(&if is_span { format!("{text} ago") } else { text.clone() }, &now)
                .ok_or(format!("invalid date '{text}'"))
        };
        options.value(name).map(|text| parse(text).map(|date| date.timestamp().as_second())).transpose()
    });
    let (dates, limit) =
        (since?.unwrap_or(i64::MIN)..=until?.unwrap_or(i64::MAX), options.number("n")?.or(options.number("#")?));
    let regex = |name| {
        Regex::any_of(
            &options.values(name).collect::<Vec<_>>(),
            Dialect { is_multiline: true, ..Syntax::Basic.into() }.ignoring_case(options.has("i")),
        )
    };
    let (authors, messages) = (regex("author")?, regex("grep")?);
    while Some(ids.len()) != limit
        && let Some(commit) = queue.next(repo).await?
    {
        if marks.get(&commit.id).is_some_and(|mark| mark & LEFT != 0) || commit.committer.seconds < *dates.start() {
            continue;
        }
        let mut parents = commit.parents
            [..if options.has("first-parent") { commit.parents.len().min(1) } else { commit.parents.len() }]
            .to_vec();
        let mut is_shown = dates.contains(&commit.committer.seconds)
            && !options.has(if commit.parents.len() > 1 { "no-merges" } else { "merges" });
        // Where a parent has the same files, the commit did nothing to them, and their history is that parent's.
        for at in (0..parents.len().max(1)).filter(|_| !paths.0.is_empty()) {
            if repo
                .differing([repo.tree_of(parents.get(at)).await?, commit.tree], paths)
                .await?
                .iter()
                .all(|files| files.is_empty())
            {
                (is_shown, parents) = (false, parents.get(at).copied().into_iter().collect());
                break;
            }
        }
        for parent in parents {
            queue.add(repo, parent).await?;
        }
        if is_shown && options.has("S") {
            is_shown = commit.parents.len() < 2 && !changes(repo, options, &commit, paths).await?.is_empty();
        }
        is_shown &= !options.has("author")
            || authors.is_match(format!("{} <{}>", commit.author.name, commit.author.email).as_bytes())?;
        ids.extend(
            (is_shown && (!options.has("grep") || messages.is_match(commit.message.as_bytes())?)).then_some(commit.id),
        );
    }
    if options.has("reverse") {
        ids.reverse();
    }
    Ok(ids)
}

async fn expand(repo: &Repo<'_>, options: &Options, commit: &Commit, mut template: &str) -> Result<String> {
    let mut out = String::new();
    let (subject, body) = commit.message.split_once("\n\n").unwrap_or((&commit.message, ""));
    while let Some((plain, rest)) = template.split_once('%') {
        let length = if rest.starts_with('x') { 3 } else { 1 + usize::from(rest.starts_with(['a', 'c'])) };
        let (code, person) = (
            rest.get(..length).unwrap_or_default(),
            if rest.starts_with('a') { &commit.author } else { &commit.committer },
        );
        out += plain;
        out += &match code {
            "%" => "%".into(),
            "n" => "\n".into(),
            "H" => commit.id.to_string(),
            "h" => repo.store.short(commit.id).await?,
            "P" => commit.parents.iter().map(Id::to_string).collect::<Vec<_>>().join(" "),
            "p" => {
                futures::future::try_join_all(commit.parents.iter().map(|id| repo.store.short(*id))).await?.join(" ")
            }
            "s" => subject.lines().map(str::trim_end).collect::<Vec<_>>().join(" "),
            "b" => body.into(),
            "B" => commit.message.clone(),
            "D" => decorations(repo, commit.id).await,
            "d" => Some(decorations(repo, commit.id).await)
                .filter(|names| !names.is_empty())
                .map_or(String::new(), |names| format!(" ({names})")),
            "an" | "cn" => person.name.clone(),
            "ae" | "ce" => person.email.clone(),
            "ar" | "cr" => age(repo, person),
            "ad" | "cd" if options.value("date") == Some("relative") => age(repo, person),
            "ad" | "cd" => date(person, options.value("date").unwrap_or("default"))?,
            "ai" | "ci" => date(person, "iso")?,
            "aI" | "cI" => date(person, "iso-strict")?,
            "as" | "cs" => date(person, "short")?,
            "at" | "ct" => date(person, "unix")?,
            _ if let Some(Ok(byte)) = code.strip_prefix('x').map(|digits| u8::from_str_radix(digits, 16)) => {
                char::from(byte).into()
            }
            _ => return Err(format!(
                "the placeholder %{code} is not available. Use %H %h %P %p %s %b %B %d %an %ae %ad %ai %as %at or %c…"
            )
            .into()),
        };
        template = &rest[length..];
    }
    Ok(out + template)
}

async fn decorations(repo: &Repo<'_>, id: Id) -> String {
    let mut names = Vec::new();
    for (name, target) in repo.refs.iter().rev().filter(|(name, _)| repo.links.get("HEAD") != Some(name)) {
        let is_tag = name.starts_with("refs/tags/");
        if name == "HEAD" && *target == id {
            names.insert(0, repo.branch().map_or("HEAD".into(), |branch| format!("HEAD -> {branch}")));
        } else if *target == id || (is_tag && repo.commit(*target).await.is_ok_and(|commit| commit.id == id)) {
            names.push(format!("{}{}", if is_tag { "tag: " } else { "" }, short_name(name)));
        }
    }
    names.join(", ")
}

pub fn date(person: &Person, style: &str) -> Result<String> {
    let format = match style {
        "default" => "%a %b %-d %T %Y %z",
        "iso" | "iso8601" => "%F %T %z",
        "iso-strict" if person.zone == 0 => "%FT%TZ",
        "iso-strict" => "%FT%T%:z",
        "short" => "%F",
        "unix" => "%s",
        _ => style
            .strip_prefix("format:")
            .ok_or("the date formats here are default, iso, iso-strict, short, unix and format:…")?,
    };
    let offset = Offset::from_seconds(i32::from(person.zone / 100) * 3600 + i32::from(person.zone % 100) * 60)
        .unwrap_or(Offset::UTC);
    Ok(time::at_seconds(person.seconds, &TimeZone::fixed(offset))
        .map_or(String::new(), |at| time::strftime(format, &at)))
}

fn age(repo: &Repo, person: &Person) -> String {
    let elapsed = ((repo.files.machine.host.now_ms() / 1000) as i64).saturating_sub(person.seconds);
    let Ok(seconds) = usize::try_from(elapsed.min(i32::MAX.into())) else { return "in the future".into() };
    let minutes = (seconds + 30) / 60;
    let hours = (minutes + 30) / 60;
    let days = (hours + 12) / 24;
    let months = (days * 24 + 365) / 730;
    let span = match days {
        _ if seconds < 90 => counted(seconds, "second"),
        _ if minutes < 90 => counted(minutes, "minute"),
        _ if hours < 36 => counted(hours, "hour"),
        ..14 => counted(days, "day"),
        14..70 => counted((days + 3) / 7, "week"),
        70..365 => counted((days + 15) / 30, "month"),
        365..1825 if !months.is_multiple_of(12) => {
            format!("{}, {}", counted(months / 12, "year"), counted(months % 12, "month"))
        }
        _ => counted((days + 183) / 365, "year"),
    };
    span + " ago"
}
