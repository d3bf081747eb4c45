//! The combined diff of a merge or a conflict, with a column of signs for each parent.

use std::ops::Range;

use deskhand_shell_diffs::edits::{Line, Spaces, lines, without_end};
use deskhand_shell_kit::text::decode;

use super::Differ;
use super::functions::is_landmark;
use super::settings::comparison;
use crate::Result;
use crate::changes::Change;
use crate::color::{CYAN, GREEN, PLAIN, RED};

/// A bit for each parent.
type Parents = u64;

/// A line of the result, or its end.
#[derive(Clone, Default)]
struct Slot<'a> {
    new_to: Parents,
    /// The lines that parents had just before it.
    lost: Vec<(Line<'a>, Parents)>,
}

impl<'a> Slot<'a> {
    fn is_changed(&self) -> bool {
        self.new_to != 0 || !self.lost.is_empty()
    }

    /// A line that several parents lost is listed once.
    fn lose(&mut self, gone: &[Line<'a>], parent: Parents) {
        let gone: Vec<Line> = gone.iter().map(|line| without_end(line)).collect();
        let known: Vec<Line> = self.lost.iter().map(|(line, _)| *line).collect();
        let (mut merged, mut at) = (Vec::new(), 0);
        let shared = |(line, parents): &(Line<'a>, Parents)| (*line, parents | parent);
        for edit in comparison(Spaces::None).edits(&known, &gone) {
            merged.extend(self.lost[at..edit.old.start].iter().map(shared));
            at = edit.old.end;
            merged.extend(&self.lost[edit.old]);
            merged.extend(gone[edit.new].iter().map(|line| (*line, parent)));
        }
        merged.extend(self.lost[at..].iter().map(shared));
        self.lost = merged;
    }
}

/// The changed slots, but for the hunks in which the result is simply one of two versions.
fn notable(slots: &[Slot], everyone: Parents, context: usize, is_dense: bool) -> Vec<usize> {
    let changed: Vec<usize> = (0..slots.len()).filter(|at| slots[*at].is_changed()).collect();
    let is_near = |a: &usize, b: &usize| *b == a + 1 || *b < a + usize::from(slots[*a].new_to != 0) + context;
    let is_notable = |hunk: &&[usize]| {
        let each = hunk.iter().flat_map(|at| slots[*at].lost.iter().map(|lost| lost.1).chain([slots[*at].new_to]));
        let sets: Vec<Parents> = each.filter(|parents| *parents != 0).collect();
        !is_dense || sets.iter().any(|parents| *parents != sets[0] || *parents == everyone)
    };
    changed.chunk_by(is_near).filter(is_notable).flatten().copied().collect()
}

fn with_context(slots: &[Slot], notable: &[usize], context: usize) -> Vec<Range<usize>> {
    let mut hunks: Vec<Range<usize>> = Vec::new();
    for &at in notable {
        let start = at.saturating_sub(context);
        let end = (at + usize::from(slots[at].new_to != 0) + context).clamp(at + 1, slots.len());
        match hunks.last_mut() {
            Some(last) if last.end >= start => last.end = last.end.max(end),
            _ => hunks.push(start..end),
        }
    }
    hunks
}

impl Differ<'_> {
    /// `changes` lead from each parent to the same file.
    pub async fn combined(&self, changes: &[Change], is_dense: bool, is_conflict: bool) -> Result<String> {
        let (repo, path, result) = (self.repo, &changes[0].paths[1], changes[0].files[1]);
        let title = format!("diff --{} {}\n", if is_dense { "cc" } else { "combined" }, repo.quote(path));
        if changes.len() >= Parents::BITS as usize {
            return Err("the merge has too many parents for a combined diff".into());
        }
        let (mut olds, mut ids) = (Vec::new(), Vec::new());
        for change in changes {
            if repo.is_private_change(change).await {
                return Ok(self.heading(&title) + &format!("{path} is private, so its contents are not shown\n"));
            }
            olds.push(repo.content(change, 0).await?);
            ids.push(self.blob_name(change.files[0].id).await?);
        }
        let new = repo.content(&changes[0], 1).await?;
        let id = self.blob_name(if is_conflict { Default::default() } else { result.id }).await?;
        let mut heading = format!("{title}index {}..{id}\n", ids.join(","));
        let modes: Vec<_> = changes.iter().map(|change| format!("{:06o}", change.files[0].mode)).collect();
        let is_new = changes.iter().all(|change| change.files[0].mode == 0);
        let has_new_mode = changes.iter().any(|change| change.files[0].mode != result.mode);
        heading += &match result.mode {
            _ if !has_new_mode => String::new(),
            0 => format!("deleted file mode {}\n", modes.join(",")),
            mode if is_new => format!("new file mode {mode:06o}\n"),
            mode => format!("mode {}..{mode:06o}\n", modes.join(",")),
        };
        for data in olds.iter().chain([&new]).filter(|_| !self.options.has("a")) {
            if repo.treats_as_binary(path, data).await {
                return Ok(self.heading(&heading) + "Binary files differ\n");
            }
        }
        let label = |side, is_absent| if is_absent { "/dev/null".into() } else { self.prefixed(side, path) };
        heading += &format!("--- {}\n+++ {}\n", label(0, is_new), label(1, result.mode == 0));
        let olds: Vec<_> = olds.iter().map(|old| lines(old)).collect();
        let hunks = self.combined_hunks(&olds, &lines(&new), is_dense);
        Ok(if hunks.is_empty() && !has_new_mode && !is_conflict { hunks } else { self.heading(&heading) + &hunks })
    }

    fn combined_hunks(&self, olds: &[Vec<Line>], new: &[Line], is_dense: bool) -> String {
        let mut slots = vec![Slot::default(); new.len() + 1];
        for (parent, old) in olds.iter().enumerate() {
            for edit in self.comparison.edits(old, new) {
                slots[edit.new.start].lose(&old[edit.old], 1 << parent);
                slots[edit.new].iter_mut().for_each(|slot| slot.new_to |= 1 << parent);
            }
        }
        let lines_of = |parent: usize, range: Range<usize>| -> usize {
            let had = |at: usize| {
                let lost = slots[at].lost.iter().filter(|(_, parents)| parents >> parent & 1 == 1).count();
                lost + usize::from(at < new.len() && slots[at].new_to >> parent & 1 == 0)
            };
            range.map(had).sum()
        };
        let signs = |parents: Parents, sign: char| -> String {
            (0..olds.len()).map(|parent| if parents >> parent & 1 == 1 { sign } else { ' ' }).collect()
        };
        let notable = notable(&slots, (1 << olds.len()) - 1, self.context, is_dense);
        let (mut out, mut searched, fence) = (String::new(), 0, "@".repeat(olds.len() + 1));
        for hunk in with_context(&slots, &notable, self.context) {
            let range_of =
                |parent| format!(" -{},{}", lines_of(parent, 0..hunk.start) + 1, lines_of(parent, hunk.clone()));
            let (ranges, end): (String, _) = ((0..olds.len()).map(range_of).collect(), hunk.end.min(new.len()));
            let header = format!("{fence}{ranges} +{},{} {fence}", hunk.start + 1, end - hunk.start);
            out += &self.palette.paint(CYAN, &header);
            let function = new[searched..hunk.start].iter().rfind(|line| is_landmark(line));
            // Git drops the last character here.
            let name = function.and_then(|line| line[..line.len().min(40)].trim_ascii_end().split_last());
            if let Some((_, name)) = name.filter(|(_, name)| !name.is_empty()) {
                out += &(self.palette.paint(PLAIN, " ") + &self.palette.paint(PLAIN, &decode(name)));
            }
            out.push('\n');
            searched = end;
            let first_notable = notable[notable.partition_point(|at| *at < hunk.start)];
            for at in hunk {
                for (line, parents) in slots[at].lost.iter().filter(|_| at >= first_notable) {
                    out += &self.signed(RED, &signs(*parents, '-'), line);
                }
                let new_to = slots[at].new_to;
                if let Some(line) = new.get(at).filter(|_| new_to != 0 || self.context > 0) {
                    out += &self.signed(if new_to == 0 { PLAIN } else { GREEN }, &signs(new_to, '+'), line);
                }
            }
        }
        out
    }
}
