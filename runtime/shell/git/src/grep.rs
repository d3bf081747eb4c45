//! `git grep`.

use std::ops::Range;
use std::rc::Rc;

use deskhand_shell_diffs::edits::{lines, without_end};
use deskhand_shell_kit::text::decode;
use deskhand_shell_kit::{Options, Outcome};
use deskhand_shell_patterns::{Dialect, Extent, Regex};
use futures::{StreamExt, stream};

use crate::Result;
use crate::arguments::{parse, take_paths};
use crate::changes::IN_FLIGHT;
use crate::color::{CYAN, GREEN, MAGENTA, Palette};
use crate::objects::Id;
use crate::others::Scope;
use crate::paths::Paths;
use crate::repo::Repo;

const OPTIONS: &str = "e= E|extended-regexp F|fixed-strings P|perl-regexp basic-regexp|G i|ignore-case w|word-regexp \
    v|invert-match n|line-number h H l|files-with-matches|name-only L|files-without-match c|count o|only-matching \
    q|quiet I a|text A|after-context= B|before-context= C|context= # m|max-count= z|null r|recursive all-match cached \
    untracked full-name heading break color=? no-color";

struct Search<'a> {
    options: &'a Options,
    palette: Palette,
    any: Regex,
    /// With `--all-match`, the patterns that a file must each have.
    required: Vec<Regex>,
    before: usize,
    after: usize,
    most: usize,
    has_printed: bool,
}

/// A file's revision as it is printed, its path, and its blob unless it is to be read from disk.
type Target = (String, String, Option<Id>);

pub async fn run(repo: &Repo<'_>, args: &[String]) -> Outcome {
    let mut options = parse(args, OPTIONS)?;
    let paths = repo.paths_or_here(&{
        let kept = usize::from(!options.has("e"));
        take_paths(repo, args, &mut options, kept).await
    })?;
    let mut patterns: Vec<String> = options.values("e").map(String::from).collect();
    if patterns.is_empty() {
        patterns.extend(options.operands.drain(..options.operands.len().min(1)));
    }
    let patterns: Vec<&str> = patterns.iter().flat_map(|pattern| pattern.split('\n')).collect();
    if patterns.is_empty() {
        return Err("no pattern given".into());
    }
    let extent = if options.has("w") { Extent::Words } else { Extent::Any };
    let dialect = Dialect { extent, ..crate::log::syntax(&options).into() }.ignoring_case(options.has("i"));
    let required = patterns.iter().filter(|_| options.has("all-match")).map(|text| Ok(Regex::new(text, dialect)?));
    let context = |side| Result::Ok(options.number(options.last_of(&[side, "C", "#"]).unwrap_or(side))?.unwrap_or(0));
    let mut search = Search {
        options: &options,
        palette: Palette::choose(repo, &options, "grep")?,
        any: Regex::any_of(&patterns, dialect)?,
        required: required.collect::<Result<_>>()?,
        before: context("B")?,
        after: context("A")?,
        most: options.number("m")?.unwrap_or(usize::MAX),
        has_printed: false,
    };
    let read = async |(revision, path, blob): Target| {
        // A private file is passed over, even by `-L`, which would tell what it lacks.
        let data = match blob {
            Some(_) if repo.is_private(&path).await => None,
            Some(id) => Some(repo.store.read(id).await?.data),
            None => repo.files.read(&repo.on_disk(&path)).await.ok().map(Rc::new),
        };
        Result::Ok(data.map(|data| (revision, path, data)))
    };
    let (mut files, mut status) =
        (stream::iter(targets(repo, &options, &paths).await?).map(read).buffered(IN_FLIGHT), 1);
    while let Some(file) = files.next().await {
        let Some((revision, path, data)) = file? else { continue };
        let hits = search.hits(&data)?;
        if hits.is_empty() != options.has("L") {
            continue;
        }
        let is_binary = !options.has("a") && repo.treats_as_binary(&path, &data).await;
        if is_binary && options.has("I") {
            continue;
        } else if options.has("q") {
            return Ok(0);
        }
        let path = if options.has("full-name") { path } else { repo.relative(&path) };
        let name = revision + &if options.has("z") { path } else { repo.quote(&path) };
        repo.process.out.print(&search.report(&name, &data, &hits, is_binary)?).await?;
        status = 0;
    }
    Ok(status)
}

async fn targets(repo: &Repo<'_>, options: &Options, paths: &Paths) -> Result<Vec<Target>> {
    if usize::from(options.has("cached")) + usize::from(options.has("untracked")) + options.operands.len().min(1) > 1 {
        return Err("give only one of --cached, --untracked and revisions".into());
    }
    let mut targets = Vec::new();
    for word in &options.operands {
        let files = repo.committed(Some(&repo.resolve(word).await?), paths).await?.into_iter();
        targets
            .extend(files.filter(|it| it.1.is_regular()).map(|(path, file)| (format!("{word}:"), path, Some(file.id))));
    }
    if options.operands.is_empty() {
        for (path, entry) in repo.index.iter().filter(|(path, entry)| entry.file.is_regular() && paths.matches(path)) {
            if !options.has("cached") || entry.conflict.is_none() {
                targets.push((String::new(), path.clone(), options.has("cached").then_some(entry.file.id)));
            }
        }
    }
    if options.has("untracked") {
        let others = repo.others(paths, Scope { lists_each: true, ..Scope::default() }).await;
        targets.extend(others.untracked.into_iter().map(|path| (String::new(), path, None)));
        targets.sort();
    }
    Ok(targets)
}

impl Search<'_> {
    /// The numbers of the selected lines, from 0.
    fn hits(&self, data: &[u8]) -> Result<Vec<usize>> {
        let (mut hits, mut missing, inverts) = (Vec::new(), self.required.clone(), self.options.has("v"));
        for (at, line) in lines(data).into_iter().map(without_end).enumerate() {
            if self.any.is_match(line)? != inverts {
                hits.push(at);
                missing.retain(|regex| regex.is_match(line) == Ok(inverts));
            }
        }
        hits.truncate(if missing.is_empty() { self.most } else { 0 });
        Ok(hits)
    }

    fn matches(&self, line: &[u8]) -> Result<Vec<Range<usize>>> {
        let (mut scan, mut found) = (self.any.scan(line), Vec::new());
        while let Some(range) = scan.advance(None)?.filter(|range| !range.is_empty()) {
            found.push(range);
        }
        Ok(found)
    }

    fn report(&mut self, name: &str, data: &[u8], hits: &[usize], is_binary: bool) -> Result<String> {
        let (options, palette) = (self.options, self.palette);
        let name = palette.paint(MAGENTA, name);
        let sign = |sign| if options.has("z") { "\0".into() } else { palette.paint(CYAN, sign) };
        let is_named = options.last_of(&["h", "H"]) != Some("h");
        if options.last_of(&["l", "L"]).is_some() {
            return Ok(name + if options.has("z") { "\0" } else { "\n" });
        } else if options.has("c") {
            return Ok(format!("{}{}\n", if is_named { name + &sign(":") } else { String::new() }, hits.len()));
        } else if is_binary {
            return Ok(format!("Binary file {name} matches\n"));
        }
        let gap = if self.before > 0 || self.after > 0 { palette.paint(CYAN, "--") + "\n" } else { String::new() };
        let mut out = String::new();
        if std::mem::replace(&mut self.has_printed, true) {
            out += if options.has("break") { "\n" } else { &gap };
        }
        out.extend(options.has("heading").then(|| format!("{name}\n")));
        let (lines, mut next) = (lines(data), 0);
        for &hit in hits {
            let start = hit.saturating_sub(self.before).max(next);
            out += if next > 0 && start > next { &gap } else { "" };
            next = hit.saturating_add(self.after).min(lines.len() - 1) + 1;
            for (at, line) in lines.iter().map(|line| without_end(line)).enumerate().take(next).skip(start) {
                let sign = sign(if hits.binary_search(&at).is_ok() { ":" } else { "-" });
                let mut head =
                    if is_named && !options.has("heading") { format!("{name}{sign}") } else { String::new() };
                head.extend(options.has("n").then(|| palette.paint(GREEN, &(at + 1).to_string()) + &sign));
                out += &self.line(&head, line)?;
            }
        }
        Ok(out)
    }

    fn line(&self, head: &str, line: &[u8]) -> Result<String> {
        let matches = if self.palette.is_on || self.options.has("o") { self.matches(line)? } else { Vec::new() };
        let painted = |range: Range<usize>| self.palette.paint("1;31", &decode(&line[range]));
        if self.options.has("o") {
            return Ok(matches.into_iter().map(|range| format!("{head}{}\n", painted(range))).collect());
        }
        let (mut out, mut at) = (head.to_string(), 0);
        for range in matches {
            out += &decode(&line[std::mem::replace(&mut at, range.end)..range.start]);
            out += &painted(range);
        }
        Ok(out + &decode(&line[at..]) + "\n")
    }
}
