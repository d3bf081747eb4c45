//! Changes as a patch, a list or statistics.

use deskhand_shell_diffs::edits::{Comparison, Edit, Hunk, Ignoring, Line, Spaces, Style, lines, unified_range};
use deskhand_shell_diffs::{put, quoting};
use deskhand_shell_kit::Options;

use crate::Result;
use crate::changes::Change;
use crate::objects::is_binary;
use crate::repo::Repo;

pub const SUMMARIES: [&str; 5] = ["stat", "numstat", "shortstat", "name-only", "name-status"];
const STAT_WIDTH: usize = 80;

/// A file's label, its added and removed lines, and what stands for those if it has none to count.
type Row = (String, usize, usize, Option<String>);

pub fn quote(path: &str) -> String {
    quoting::quote(path, false, false)
}

pub async fn report(repo: &Repo<'_>, options: &Options, changes: &[Change], wants_patch: bool) -> Result<Vec<u8>> {
    let (mut out, mut patch, mut rows) = (Vec::new(), Vec::new(), Vec::<Row>::new());
    let spaces = if options.has("w") {
        Spaces::All
    } else if options.has("b") {
        Spaces::Amount
    } else {
        Spaces::None
    };
    let comparison = Comparison {
        style: Style::Git { by_indent: true },
        ignoring: Ignoring { spaces, ..Ignoring::default() },
        is_minimal: false,
    };
    for change in changes {
        let (Change { paths, files: [old, new], similarity, .. }, [from, to]) =
            (change, change.paths.each_ref().map(|path| quote(path)));
        if let Some(listing) = options.last_of(&["name-only", "name-status"]) {
            let status =
                similarity.map_or(format!("{}\t", change.letter()), |percent| format!("R{percent:03}\t{from}\t"));
            put!(out, "{}{to}\n", if listing == "name-only" { "" } else { &status });
            continue;
        }
        let names = [quote(&format!("a/{}", paths[0])), quote(&format!("b/{}", paths[1]))];
        if repo.is_private(&paths[0]).await || repo.is_private(&paths[1]).await {
            put!(patch, "diff --git {} {}\n{to} is private, so its contents are not shown\n", names[0], names[1]);
            rows.push((label(&from, &to), 0, 0, Some("Private".into())));
            continue;
        }
        let texts = [repo.content(change, 0).await?, repo.content(change, 1).await?];
        let is_binary = texts.iter().any(|text| is_binary(text));
        let [before, after] = texts.each_ref().map(|text| if is_binary { Vec::new() } else { lines(text) });
        let edits = comparison.edits(&before, &after);
        if edits.is_empty() && !is_binary && old.mode == new.mode && similarity.is_none() {
            continue;
        }
        let sizes = is_binary.then(|| {
            if old.id == new.id { "Bin".into() } else { format!("Bin {} -> {} bytes", texts[0].len(), texts[1].len()) }
        });
        rows.push((
            label(&from, &to),
            edits.iter().map(|edit| edit.new.len()).sum(),
            edits.iter().map(|edit| edit.old.len()).sum(),
            sizes,
        ));
        if !wants_patch {
            continue;
        }
        put!(patch, "diff --git {} {}\n", names[0], names[1]);
        match (old.mode, new.mode) {
            (0, mode) => put!(patch, "new file mode {mode:o}\n"),
            (mode, 0) => put!(patch, "deleted file mode {mode:o}\n"),
            (was, is) if was != is => put!(patch, "old mode {was:o}\nnew mode {is:o}\n"),
            _ => {}
        }
        similarity.inspect(|percent| put!(patch, "similarity index {percent}%\nrename from {from}\nrename to {to}\n"));
        let labels = [0, 1].map(|side| if change.files[side].mode == 0 { "/dev/null" } else { &names[side] });
        if old.id != new.id {
            let mode = if old.mode == new.mode { format!(" {:o}", old.mode) } else { String::new() };
            put!(patch, "index {}..{}{mode}\n", repo.store.short(old.id).await?, repo.store.short(new.id).await?);
        }
        if is_binary && old.id != new.id {
            put!(patch, "Binary files {} and {} differ\n", labels[0], labels[1]);
        } else if !edits.is_empty() {
            let [a, b] = labels.map(|label| if label.contains(' ') { format!("{label}\t") } else { label.into() });
            put!(patch, "--- {a}\n+++ {b}\n");
            hunks(
                &mut patch,
                &before,
                &after,
                &edits,
                options.number::<u32>("U")?.map_or(3, |lines| lines.min(1 << 28) as usize),
            );
        }
    }
    for (name, added, removed, other) in rows.iter().filter(|_| options.has("numstat")) {
        if other.is_some() { put!(out, "-\t-\t{name}\n") } else { put!(out, "{added}\t{removed}\t{name}\n") }
    }
    if options.has("stat") {
        chart(&mut out, &rows);
    }
    if options.last_of(&["stat", "shortstat"]).is_some() && !rows.is_empty() {
        let (added, removed) = rows.iter().fold((0, 0), |sum, row| (sum.0 + row.1, sum.1 + row.2));
        let mut parts = vec![format!("{} changed", counted(rows.len(), "file"))];
        parts.extend((added > 0 || removed == 0).then(|| counted(added, "insertion") + "(+)"));
        parts.extend((removed > 0 || added == 0).then(|| counted(removed, "deletion") + "(-)"));
        put!(out, " {}\n", parts.join(", "));
    }
    if wants_patch && !patch.is_empty() {
        out.extend((!out.is_empty()).then_some(b'\n').into_iter().chain(patch));
    }
    Ok(out)
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn hunks(out: &mut Vec<u8>, old: &[Line], new: &[Line], edits: &[Edit], context: usize) {
    let (mut function, mut searched) = (None, 0);
    for group in edits.chunk_by(|a, b| b.old.start - a.old.end <= 2 * context) {
        let hunk = Hunk::around(group, context, (old.len(), new.len()));
        function = old[searched..hunk.old.start]
            .iter()
            .rfind(|line| line[0].is_ascii_alphabetic() || b"_$".contains(&line[0]))
            .or(function);
        searched = hunk.old.start;
        let name = function.and_then(|line| line[..line.len().min(80)].trim_ascii_end().utf8_chunks().next());
        put!(
            out,
            "@@ -{} +{} @@{}\n",
            unified_range(&hunk.old),
            unified_range(&hunk.new),
            name.map_or(String::new(), |name| format!(" {}", name.valid()))
        );
        let mut print = |sign: u8, lines: &[Line]| {
            for line in lines {
                out.push(sign);
                out.extend_from_slice(line);
                out.extend(if line.ends_with(b"\n") { "" } else { "\n\\ No newline at end of file\n" }.bytes());
            }
        };
        let mut at = hunk.new.start;
        for edit in group {
            print(b' ', &new[at..edit.new.start]);
            print(b'-', &old[edit.old.clone()]);
            print(b'+', &new[edit.new.clone()]);
            at = edit.new.end;
        }
        print(b' ', &new[at..hunk.new.end]);
    }
}

/// The path, or for a rename such as `src/{a.rs => b.rs}`. Both are quoted, and so ASCII.
fn label(old: &str, new: &str) -> String {
    fn through_shared_slash(pairs: impl Iterator<Item = (u8, u8)>) -> usize {
        pairs
            .take_while(|(a, b)| a == b)
            .enumerate()
            .filter(|(_, (a, _))| *a == b'/')
            .last()
            .map_or(0, |(at, _)| at + 1)
    }
    let start = through_shared_slash(old.bytes().zip(new.bytes()));
    let end = through_shared_slash(
        old[start.saturating_sub(1)..].bytes().rev().zip(new[start.saturating_sub(1)..].bytes().rev()),
    );
    let [was, is] = [old, new].map(|path| path.get(start..path.len() - end).unwrap_or_default());
    match start + end {
        _ if old == new => new.into(),
        0 => format!("{old} => {new}"),
        _ => format!("{}{{{was} => {is}}}{}", &old[..start], &old[old.len() - end..]),
    }
}

fn chart(out: &mut Vec<u8>, rows: &[Row]) {
    let most = rows.iter().map(|row| row.1 + row.2).max().unwrap_or(0);
    let widest_other = rows.iter().filter_map(|row| Some(row.3.as_ref()?.len())).max();
    let digits = most.to_string().len().max(widest_other.map_or(0, |_| 3));
    let (mut names, mut bars) =
        (rows.iter().map(|row| row.0.len()).max().unwrap_or(0), most.max(widest_other.unwrap_or(0).saturating_sub(4)));
    let room = STAT_WIDTH - digits - 6;
    if names + bars > room {
        names = names.min(room - bars.min(STAT_WIDTH * 3 / 8 - digits - 6));
        bars = room - names;
    }
    let scale = |lines: usize| if lines == 0 || bars > most { lines } else { 1 + lines * (bars - 1) / most };
    for (name, added, removed, other) in rows {
        let tail = &name[(name.len() + 3).saturating_sub(names).min(name.len())..];
        let name = if name.len() > names { &format!("...{}", &tail[tail.find('/').unwrap_or(0)..]) } else { name };
        let total = scale(added + removed).max(if *added > 0 && *removed > 0 { 2 } else { 0 });
        let plus = if added < removed { scale(*added) } else { total - scale(*removed) };
        let figures = format!("{:digits$} {}{}", added + removed, "+".repeat(plus), "-".repeat(total - plus));
        put!(out, " {name:names$} | {}\n", other.as_deref().unwrap_or(figures.trim_end()));
    }
}
