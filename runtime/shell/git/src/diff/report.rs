//! Changes as a patch, a list or statistics.

use std::rc::Rc;

use deskhand_shell_diffs::edits::{Edit, Line, lines};

use super::Differ;
use super::stat::{self, Amount, Row};
use crate::Result;
use crate::changes::Change;
use crate::color::BOLD;
use crate::objects::{File, Id};

const USUAL_WIDTH: usize = 80;

#[derive(Default)]
pub struct Report {
    pub text: String,
    /// False if all that changed was ignored, as spaces may be.
    pub has_changes: bool,
    pub fails_check: bool,
}

pub struct Texts<'a> {
    pub old: Vec<Line<'a>>,
    pub new: Vec<Line<'a>>,
    pub edits: Vec<Edit>,
}

impl Differ<'_> {
    /// `margin` is the width of what will precede each line.
    pub async fn report(&self, changes: &[Change], wants_patch: bool, margin: usize) -> Result<Report> {
        let (mut report, mut patch, mut rows) = (Report::default(), String::new(), Vec::new());
        let has_rows = ["stat", "numstat", "shortstat"].iter().any(|form| self.wants(form));
        let needs_contents = wants_patch || has_rows || self.wants("check");
        for change in changes {
            report.text += &self.listing(change).await?;
            if !needs_contents {
                report.has_changes = true;
                continue;
            }
            let [from, to] = change.paths.each_ref().map(|path| self.repo.quote(path));
            let amount = if change.is_unmerged {
                patch += &format!("* Unmerged path {}\n", change.paths[1]);
                Some(Amount::Unmerged)
            } else if self.repo.is_private_change(change).await {
                patch += &format!("{}{to} is private, so its contents are not shown\n", self.title(change));
                Some(Amount::Private)
            } else {
                self.examine(change, wants_patch.then_some(&mut patch), &mut report).await?
            };
            rows.extend(amount.map(|amount| (change, Row { label: stat::label(&from, &to), amount })));
        }
        report.has_changes |= !rows.is_empty();
        for (Change { paths: [from, to], .. }, row) in rows.iter().filter(|_| self.wants("numstat")) {
            report.text += &match self.options.has("z") {
                false => format!("{}{}\n", row.numbers(), row.label),
                true if from == to => format!("{}{to}\0", row.numbers()),
                true => format!("{}\0{from}\0{to}\0", row.numbers()),
            };
        }
        let rows: Vec<Row> = rows.into_iter().map(|(_, row)| row).collect();
        if self.wants("stat") {
            report.text += &self.chart(&rows, margin)?;
        }
        if (self.wants("stat") || self.wants("shortstat")) && !rows.is_empty() {
            report.text += &stat::totals(&rows);
        }
        report.text.extend(changes.iter().filter(|_| self.wants("summary")).map(|change| self.summary(change)));
        if wants_patch && !patch.is_empty() {
            report.text.extend((!report.text.is_empty()).then_some(if self.options.has("z") { '\0' } else { '\n' }));
            report.text += &patch;
        }
        Ok(report)
    }

    fn chart(&self, rows: &[Row], margin: usize) -> Result<String> {
        let given = self.options.value("stat").into_iter().flat_map(|widths| widths.split(','));
        let columns = self.repo.files.variable("COLUMNS").and_then(|columns| columns.parse().ok());
        let (width, names) = match given.map(str::parse).collect::<std::result::Result<Vec<u16>, _>>().as_deref() {
            Ok([]) => (columns.map_or(USUAL_WIDTH, |columns: u16| columns.into()).saturating_sub(margin), u16::MAX),
            Ok([width]) => (usize::from(*width), u16::MAX),
            Ok([width, names]) => (usize::from(*width), *names),
            _ => return Err("--stat takes WIDTH or WIDTH,NAME-WIDTH".into()),
        };
        Ok(stat::chart(rows, width, names.into(), self.palette))
    }

    async fn listing(&self, change: &Change) -> Result<String> {
        let uses_nul = self.options.has("z");
        let mut line = String::new();
        if self.wants("raw") {
            // Git has not hashed a file that differs from the index.
            let [old, new] = [0, 1].map(|side| {
                let (file, staged) = (change.files[side], self.repo.index.get(&change.paths[side]));
                let is_hashed = !change.is_on_disk(side) || staged.is_some_and(|entry| entry.file == file);
                if is_hashed { file } else { File::new(file.mode, Id::default()) }
            });
            let ids = [self.repo.store.short(old.id).await?, self.repo.store.short(new.id).await?];
            line = format!(":{:06o} {:06o} {} ", old.mode, new.mode, ids.join(" "));
        } else if !self.wants("name-status") && !self.wants("name-only") {
            return Ok(line);
        }
        if !self.wants("name-only") {
            let gap = if uses_nul { '\0' } else { '\t' };
            line.push(change.letter());
            if let Some(percent) = change.similarity {
                let from = if uses_nul { change.paths[0].clone() } else { self.repo.quote(&change.paths[0]) };
                line += &format!("{percent:03}{gap}{from}");
            }
            line.push(gap);
        }
        Ok(line + &self.repo.path_record(change.path(), uses_nul))
    }

    fn summary(&self, change: &Change) -> String {
        let ([from, to], [old, new]) = (change.paths.each_ref().map(|path| self.repo.quote(path)), change.files);
        let mode_change = |name: &str| match old.mode == new.mode {
            true => String::new(),
            false => format!(" mode change {:06o} => {:06o}{name}\n", old.mode, new.mode),
        };
        match (change.letter(), change.similarity) {
            (letter, Some(percent)) => {
                let verb = if letter == 'C' { "copy" } else { "rename" };
                format!(" {verb} {} ({percent}%)\n{}", stat::label(&from, &to), mode_change(""))
            }
            ('A', _) => format!(" create mode {:06o} {to}\n", new.mode),
            ('D', _) => format!(" delete mode {:06o} {to}\n", old.mode),
            ('U', _) => String::new(),
            _ => mode_change(&format!(" {to}")),
        }
    }

    /// Gives `None` if nothing differs but what is ignored.
    async fn examine(
        &self,
        change: &Change,
        patch: Option<&mut String>,
        report: &mut Report,
    ) -> Result<Option<Amount>> {
        let (repo, [old, new]) = (self.repo, change.files);
        let data = [repo.content(change, 0).await?, repo.content(change, 1).await?];
        let is_binary = repo.treats_as_binary(&change.paths[0], &data[0]).await
            || repo.treats_as_binary(&change.paths[1], &data[1]).await;
        let hides_lines = is_binary && !self.options.has("a");
        let texts = self.texts(&data, hides_lines);
        if texts.edits.is_empty() && !hides_lines && old.mode == new.mode && change.similarity.is_none() {
            return Ok(None);
        }
        if self.wants("check") {
            let problems = self.check(&change.paths[1], &texts);
            report.fails_check |= !problems.is_empty();
            report.text += &problems;
        }
        match patch {
            // A file that became a link, or the reverse, is shown as gone and then as new.
            Some(patch) if change.letter() == 'T' => {
                let halves = [
                    ([old, File::default()], [data[0].clone(), Rc::default()]),
                    ([File::default(), new], [Rc::default(), data[1].clone()]),
                ];
                for (files, data) in halves {
                    let half = Change { files, ..change.clone() };
                    *patch += &self.patch(&half, &self.texts(&data, hides_lines), hides_lines).await?;
                }
            }
            Some(patch) => *patch += &self.patch(change, &texts, hides_lines).await?,
            None => {}
        }
        // A submodule that is only dirty has a patch, but nothing to count.
        let counted = texts.edits.iter().filter(|_| old.id != new.id);
        let (added, removed) = counted.fold((0, 0), |sum, e| (sum.0 + e.new.len(), sum.1 + e.old.len()));
        let sizes = (old.id != new.id).then(|| [data[0].len(), data[1].len()]);
        Ok(Some(if is_binary { Amount::Binary(sizes) } else { Amount::Lines(added, removed) }))
    }

    fn texts<'a>(&self, data: &'a [Rc<Vec<u8>>; 2], is_binary: bool) -> Texts<'a> {
        let [old, new] = data.each_ref().map(|data| if is_binary { Vec::new() } else { lines(data) });
        Texts { edits: self.comparison.edits(&old, &new), old, new }
    }

    pub fn prefixed(&self, side: usize, path: &str) -> String {
        self.repo.quote(&format!("{}{}", self.prefixes[side], path.trim_start_matches('/')))
    }

    pub fn heading(&self, lines: &str) -> String {
        lines.lines().map(|line| self.palette.paint(BOLD, line) + "\n").collect()
    }

    fn title(&self, change: &Change) -> String {
        let (from, to) = (&change.paths[usize::from(change.files[0].mode == 0)], change.path());
        self.heading(&format!("diff --git {} {}", self.prefixed(0, from), self.prefixed(1, to)))
    }

    pub async fn blob_name(&self, id: Id) -> Result<String> {
        if self.options.has("full-index") { Ok(id.to_string()) } else { self.repo.store.short(id).await }
    }

    async fn patch(&self, change: &Change, texts: &Texts<'_>, is_binary: bool) -> Result<String> {
        let ([from, to], [old, new]) = (change.paths.each_ref().map(|path| self.repo.quote(path)), change.files);
        let mut facts = match (old.mode, new.mode) {
            (0, mode) => format!("new file mode {mode:o}\n"),
            (mode, 0) => format!("deleted file mode {mode:o}\n"),
            (was, is) if was != is => format!("old mode {was:o}\nnew mode {is:o}\n"),
            _ => String::new(),
        };
        if let Some(percent) = change.similarity {
            let verb = if change.is_copy { "copy" } else { "rename" };
            facts += &format!("similarity index {percent}%\n{verb} from {from}\n{verb} to {to}\n");
        }
        if old.id != new.id {
            let mode = if old.mode == new.mode { format!(" {:o}", old.mode) } else { String::new() };
            facts += &format!("index {}..{}{mode}\n", self.blob_name(old.id).await?, self.blob_name(new.id).await?);
        }
        let mut out = self.title(change) + &self.heading(&facts);
        let labels = [0, 1].map(|side| match change.files[side].mode {
            0 => "/dev/null".into(),
            _ => self.prefixed(side, &change.paths[side]),
        });
        if is_binary && old.id != new.id {
            out += &format!("Binary files {} and {} differ\n", labels[0], labels[1]);
        } else if !texts.edits.is_empty() {
            for (signs, label) in ["---", "+++"].into_iter().zip(labels) {
                out += &self.palette.paint(BOLD, &format!("{signs} {label}"));
                out += if label.contains(' ') { "\t\n" } else { "\n" };
            }
            out += &self.hunks(texts);
        }
        Ok(out)
    }
}
