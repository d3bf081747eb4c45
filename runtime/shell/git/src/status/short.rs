//! The forms of `git status` that give a line to each file.

use std::collections::BTreeMap;

use deskhand_shell_diffs::quoting;

use super::Status;
use crate::changes::Change;
use crate::color::{GREEN, RED};
use crate::objects::{File, SUBMODULE};

impl Status<'_> {
    /// Each path's staged change, then its unstaged one.
    fn by_path(&self) -> BTreeMap<&String, [Option<&Change>; 2]> {
        let mut rows = BTreeMap::<_, [Option<&Change>; 2]>::new();
        for (column, changes) in [&self.staged, &self.unstaged].into_iter().enumerate() {
            changes.iter().for_each(|change| rows.entry(&change.paths[1]).or_default()[column] = Some(change));
        }
        rows
    }

    fn records(&self, lines: impl IntoIterator<Item = String>) -> String {
        lines.into_iter().map(|line| line + if self.uses_nul { "\0" } else { "\n" }).collect()
    }

    fn branch_line(&self) -> String {
        let unborn = if self.head.is_none() { "No commits yet on " } else { "" };
        let (color, branch) = self.repo.branch().map_or((RED, "HEAD (no branch)"), |branch| (GREEN, branch));
        let mut line = format!("## {unborn}{}", self.palette.paint(color, branch));
        if let Some(tracking) = &self.tracking {
            line += &format!("...{}", self.palette.paint(RED, &tracking.upstream));
            line.extend(Some(tracking.gap(self.palette)).filter(|gap| !gap.is_empty()).map(|gap| format!(" [{gap}]")));
        }
        line
    }

    pub(super) fn short(&self, shows_branch: bool) -> String {
        let name = |path: &str| match self.name(path) {
            name if self.uses_nul || name.starts_with('"') || !name.contains(' ') => name,
            name => quoting::quote(&name, true, true),
        };
        let coded = |code: &str, path: &str| format!("{} {}", self.palette.paint(RED, code), name(path));
        let mut rows: BTreeMap<_, _> = self.conflicts.iter().map(|it| (it.path, coded(it.code, it.path))).collect();
        for (path, [staged, unstaged]) in self.by_path() {
            let column = |change: Option<&Change>, color| {
                let letter = change.map(|change| match change.files {
                    [old, new] if old.id == new.id && new.has_edits => 'm',
                    [old, new] if old.id == new.id && new.has_untracked => '?',
                    _ => change.letter(),
                });
                // The porcelain form keeps to the letters that scripts know.
                let letter =
                    letter.map(|letter| if self.is_for_people || letter.is_uppercase() { letter } else { 'M' });
                letter.map_or(" ".into(), |letter| self.palette.paint(color, &letter.to_string()))
            };
            let names = match staged.filter(|change| change.similarity.is_some()) {
                Some(rename) if self.uses_nul => format!("{path}\0{}", rename.paths[0]),
                Some(rename) => format!("{} -> {}", name(&rename.paths[0]), name(path)),
                None => name(path),
            };
            rows.insert(path, format!("{}{} {names}", column(staged, GREEN), column(unstaged, RED)));
        }
        let untracked = self.others.untracked.iter().map(|path| coded("??", path));
        let ignored = self.others.ignored.iter().map(|path| coded("!!", path));
        let branch = shows_branch.then(|| self.branch_line());
        self.records(branch.into_iter().chain(rows.into_values()).chain(untracked).chain(ignored))
    }

    pub(super) fn version_2(&self, shows_branch: bool) -> String {
        let mut lines = Vec::new();
        if shows_branch {
            lines.push(format!("# branch.oid {}", self.head.map_or("(initial)".into(), |id| id.to_string())));
            lines.push(format!("# branch.head {}", self.repo.branch().unwrap_or("(detached)")));
            if let Some(tracking) = &self.tracking {
                lines.push(format!("# branch.upstream {}", tracking.upstream));
                lines.extend(tracking.distance.map(|[ahead, behind]| format!("# branch.ab +{ahead} -{behind}")));
            }
        }
        lines.extend((self.stashes > 0).then(|| format!("# stash {}", self.stashes)));
        for (path, changes @ [staged, unstaged]) in self.by_path() {
            let (Some(first), Some(last)) = (staged.or(unstaged), unstaged.or(staged)) else { continue };
            let files @ [head, index, disk] =
                [first.files[0], staged.map_or(first.files[0], |change| change.files[1]), last.files[1]];
            let code: String = changes.iter().map(|change| change.map_or('.', Change::letter)).collect();
            let flags = [(index.id != disk.id, 'C'), (disk.has_edits, 'M'), (disk.has_untracked, 'U')];
            let kind = match files.iter().any(|file| file.mode == SUBMODULE) {
                true => ['S'].into_iter().chain(flags.map(|(is_set, flag)| if is_set { flag } else { '.' })).collect(),
                false => "N...".to_string(),
            };
            let facts = format!("{code} {kind} {} {} {}", modes(&files), head.id, index.id);
            let gap = if self.uses_nul { '\0' } else { '\t' };
            lines.push(match first.similarity {
                Some(percent) => format!("2 {facts} R{percent} {}{gap}{}", self.name(path), self.name(&first.paths[0])),
                None => format!("1 {facts} {}", self.name(path)),
            });
        }
        for it in &self.conflicts {
            let (ids, name) = (it.stages.map(|file| file.id.to_string()).join(" "), self.name(it.path));
            let kind = if it.stages.iter().any(|file| file.mode == SUBMODULE) { 'S' } else { 'N' };
            lines.push(format!("u {} {kind}... {} {:06o} {ids} {name}", it.code, modes(&it.stages), it.mode_on_disk));
        }
        lines.extend(self.others.untracked.iter().map(|path| format!("? {}", self.name(path))));
        lines.extend(self.others.ignored.iter().map(|path| format!("! {}", self.name(path))));
        self.records(lines)
    }
}

fn modes(files: &[File; 3]) -> String {
    files.map(|file| format!("{:06o}", file.mode)).join(" ")
}
