//! The form of `git status` that is written for people.

use super::{Operation, Status};
use crate::changes::Change;
use crate::color::{GREEN, RED};
use crate::history::Tracking;
use crate::objects::SUBMODULE;
use crate::{Result, counted};

impl Status<'_> {
    fn gives_hints(&self) -> bool {
        self.repo.config.flag("advice.statushints") != Some(false)
    }

    pub(super) fn hints(&self, hints: &[&str]) -> String {
        hints.iter().filter(|hint| self.gives_hints() && !hint.is_empty()).map(|hint| format!("  ({hint})\n")).collect()
    }

    pub(super) async fn long(&self) -> Result<String> {
        let operation = Operation::read(self.repo).await?;
        let mut out = match (self.repo.branch(), &operation.rebase) {
            (Some(branch), _) => format!("On branch {branch}\n"),
            (None, Some(rebase)) => {
                let kind = if rebase.is_interactive { "interactive " } else { "" };
                format!("{}{}\n", self.palette.paint(RED, &format!("{kind}rebase in progress; onto ")), rebase.onto)
            }
            (None, None) => {
                let place = self.repo.detachment().await?.unwrap_or("Not currently on any branch.".into());
                let name_start = place.rfind(' ').filter(|_| !place.ends_with('.')).map_or(place.len(), |at| at + 1);
                format!("{}{}\n", self.palette.paint(RED, &place[..name_start]), &place[name_start..])
            }
        };
        out.extend(self.tracking.as_ref().filter(|_| self.head.is_some()).map(|it| self.upstream_lines(it)));
        out += &self.progress(&operation).await?;
        if self.head.is_none() {
            out += "\nNo commits yet\n\n";
        }
        out += &self.sections(&operation);
        out += &self.verdict(&operation);
        if self.stashes > 0 {
            let noun = if self.stashes == 1 { "entry" } else { "entries" };
            out += &format!("Your stash currently has {} {noun}\n", self.stashes);
        }
        Ok(out)
    }

    fn upstream_lines(&self, Tracking { upstream, distance }: &Tracking) -> String {
        let (fact, hint) = match *distance {
            None => (
                format!("is based on '{upstream}', but the upstream is gone"),
                "use \"git branch --unset-upstream\" to fixup",
            ),
            Some([0, 0]) => (format!("is up to date with '{upstream}'"), ""),
            Some([ahead, 0]) => (
                format!("is ahead of '{upstream}' by {}", counted(ahead, "commit")),
                "use \"git push\" to publish your local commits",
            ),
            Some([0, behind]) => (
                format!("is behind '{upstream}' by {}, and can be fast-forwarded", counted(behind, "commit")),
                "use \"git pull\" to update your local branch",
            ),
            Some([ahead, behind]) => (
                format!(
                    "and '{upstream}' have diverged,\n\
                    and have {ahead} and {behind} different commits each, respectively"
                ),
                "use \"git pull\" if you want to integrate the remote branch with yours",
            ),
        };
        format!("Your branch {fact}.\n{}\n", self.hints(&[hint]))
    }

    fn change_row(&self, change: &Change, color: &str) -> String {
        let label = match change.letter() {
            'A' => "new file:",
            'D' => "deleted:",
            'R' => "renamed:",
            'T' => "typechange:",
            _ => "modified:",
        };
        let from = change.similarity.map_or(String::new(), |_| self.name(&change.paths[0]) + " -> ");
        let [old, new] = change.files;
        let notes = [
            (color == RED && new.mode == SUBMODULE && old.id != new.id, "new commits"),
            (new.has_edits, "modified content"),
            (new.has_untracked, "untracked content"),
        ];
        let notes: Vec<_> = notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect();
        let notes = if notes.is_empty() { String::new() } else { format!(" ({})", notes.join(", ")) };
        format!("\t{}{notes}\n", self.palette.paint(color, &format!("{label:12}{from}{}", self.name(&change.paths[1]))))
    }

    fn sections(&self, operation: &Operation) -> String {
        let unstage = match self.head {
            _ if operation.is_merging || operation.picked.is_some() => "",
            Some(_) => "use \"git restore --staged <file>...\" to unstage",
            None => "use \"git rm --cached <file>...\" to unstage",
        };
        let has = |codes: &[&str]| self.conflicts.iter().any(|conflict| codes.contains(&conflict.code));
        let resolve = match (has(&["DD"]), has(&["UD", "DU"]), has(&["AU", "UA", "AA", "UU"])) {
            (false, false, _) => "use \"git add <file>...\" to mark resolution",
            (true, false, false) => "use \"git rm <file>...\" to mark resolution",
            _ => "use \"git add/rm <file>...\" as appropriate to mark resolution",
        };
        let add = if self.unstaged.iter().any(|change| change.letter() == 'D') { "add/rm" } else { "add" };
        let is_dirty = |change: &Change| change.files[1].has_edits || change.files[1].has_untracked;
        let update: [&str; 3] = [
            &format!("use \"git {add} <file>...\" to update what will be committed"),
            "use \"git restore <file>...\" to discard changes in working directory",
            match self.unstaged.iter().any(is_dirty) {
                true => "commit or discard the untracked or modified content in submodules",
                false => "",
            },
        ];
        let row = |label: &str, path: &str| {
            format!("\t{}\n", self.palette.paint(RED, &(label.to_string() + &self.name(path))))
        };
        let sections: [(&str, &[&str], String); 5] = [
            ("Changes to be committed", &[unstage], self.staged.iter().map(|it| self.change_row(it, GREEN)).collect()),
            (
                "Unmerged paths",
                &[unstage, resolve],
                self.conflicts.iter().map(|it| row(&format!("{:17}", it.label), it.path)).collect(),
            ),
            (
                "Changes not staged for commit",
                &update,
                self.unstaged.iter().map(|it| self.change_row(it, RED)).collect(),
            ),
            (
                "Untracked files",
                &["use \"git add <file>...\" to include in what will be committed"],
                self.others.untracked.iter().map(|path| row("", path)).collect(),
            ),
            (
                "Ignored files",
                &["use \"git add -f <file>...\" to include in what will be committed"],
                self.others.ignored.iter().map(|path| row("", path)).collect(),
            ),
        ];
        let filled = sections.iter().filter(|(.., rows)| !rows.is_empty());
        filled.map(|(title, hints, rows)| format!("{title}:\n{}{rows}\n", self.hints(hints))).collect()
    }

    fn verdict(&self, operation: &Operation) -> String {
        let can_commit = !self.staged.is_empty() || (operation.is_merging && self.conflicts.is_empty());
        let (fact, hint) = match () {
            () if can_commit && self.lists_untracked => return String::new(),
            () if can_commit => ("Untracked files not listed", "use -u option to show untracked files"),
            () if !self.unstaged.is_empty() || !self.conflicts.is_empty() => {
                ("no changes added to commit", "use \"git add\" and/or \"git commit -a\"")
            }
            () if !self.others.untracked.is_empty() => {
                ("nothing added to commit but untracked files present", "use \"git add\" to track")
            }
            () if self.head.is_none() => ("nothing to commit", "create/copy files and use \"git add\" to track"),
            () if !self.lists_untracked => ("nothing to commit", "use -u to show untracked files"),
            () => return "nothing to commit, working tree clean\n".into(),
        };
        if self.gives_hints() { format!("{fact} ({hint})\n") } else { format!("{fact}\n") }
    }
}
