//! A merge, rebase or the like that has stopped halfway.

use super::Status;
use crate::objects::Id;
use crate::repo::{Repo, short_name};
use crate::{Result, counted};

pub struct Rebase {
    pub is_interactive: bool,
    pub onto: String,
    /// `None` if `HEAD` was detached.
    pub branch: Option<String>,
}

pub struct Operation {
    pub is_merging: bool,
    pub is_applying: bool,
    pub rebase: Option<Rebase>,
    pub picked: Option<Id>,
    pub reverted: Option<Id>,
    /// Where a bisection started.
    pub bisected: Option<String>,
}

async fn exists(repo: &Repo<'_>, name: &str) -> bool {
    repo.files.stat(&format!("{}/{name}", repo.git_dir)).await.is_ok()
}

async fn shortened(repo: &Repo<'_>, name: &str) -> Result<String> {
    if let Some(id) = Id::parse(name) { repo.store.short(id).await } else { Ok(short_name(name).into()) }
}

impl Operation {
    pub async fn read(repo: &Repo<'_>) -> Result<Self> {
        let line = async |name: &str| repo.read_own(name).await.trim().to_string();
        let (is_applying, mut rebase) = (exists(repo, "rebase-apply/applying").await, None);
        for dir in ["rebase-merge", "rebase-apply"] {
            if !is_applying && exists(repo, dir).await {
                rebase = Some(Rebase {
                    is_interactive: exists(repo, &format!("{dir}/interactive")).await,
                    onto: shortened(repo, &line(&format!("{dir}/onto")).await).await?,
                    branch: line(&format!("{dir}/head-name")).await.strip_prefix("refs/heads/").map(String::from),
                });
            }
        }
        let start = shortened(repo, &line("BISECT_START").await).await?;
        Ok(Self {
            is_merging: exists(repo, "MERGE_HEAD").await,
            picked: Id::parse(&line("CHERRY_PICK_HEAD").await).filter(|_| rebase.is_none()),
            reverted: Id::parse(&line("REVERT_HEAD").await),
            bisected: (!start.is_empty()).then_some(start),
            is_applying,
            rebase,
        })
    }
}

impl Status<'_> {
    pub(super) async fn progress(&self, operation: &Operation) -> Result<String> {
        let paragraph = |fact: &str, hints: &[&str]| format!("{fact}\n{}\n", self.hints(hints));
        let has_conflicts = !self.conflicts.is_empty();
        let mut out = String::new();
        if operation.rebase.as_ref().is_some_and(|rebase| rebase.is_interactive) {
            out += &self.rebase_steps().await?;
            out.extend(operation.is_merging.then_some('\n'));
        }
        if operation.is_merging && has_conflicts {
            let hints = ["fix conflicts and run \"git commit\"", "use \"git merge --abort\" to abort the merge"];
            out += &paragraph("You have unmerged paths.", &hints);
        } else if operation.is_merging {
            out +=
                &paragraph("All conflicts fixed but you are still merging.", &["use \"git commit\" to conclude merge"]);
        } else if operation.is_applying {
            let hints = [
                "fix conflicts and then run \"git am --continue\"",
                "use \"git am --skip\" to skip this patch",
                "use \"git am --abort\" to restore the original branch",
            ];
            out += &paragraph("You are in the middle of an am session.", &hints);
        } else if let Some(rebase) = &operation.rebase {
            let (fact, hints) = self.rebase_stage(rebase).await;
            out += &paragraph(&fact, hints);
        } else if let Some(id) = operation.picked.or(operation.reverted) {
            let verb = if operation.picked.is_some() { "cherry-pick" } else { "revert" };
            let next = if has_conflicts { "fix conflicts and" } else { "all conflicts fixed:" };
            let hints: [&str; 3] = [
                &format!("{next} run \"git {verb} --continue\""),
                &format!("use \"git {verb} --skip\" to skip this patch"),
                &format!("use \"git {verb} --abort\" to cancel the {verb} operation"),
            ];
            out += &paragraph(
                &format!("You are currently {verb}ing commit {}.", self.repo.store.short(id).await?),
                &hints,
            );
        }
        if let Some(start) = &operation.bisected {
            let fact = format!("You are currently bisecting, started from branch '{start}'.");
            out += &paragraph(&fact, &["use \"git bisect reset\" to get back to the original branch"]);
        }
        Ok(out)
    }

    async fn rebase_stage(&self, rebase: &Rebase) -> (String, &'static [&'static str]) {
        let place = rebase.branch.as_ref().map(|branch| format!("rebasing branch '{branch}' on '{}'", rebase.onto));
        let rebasing = format!("You are currently {}.", place.as_deref().unwrap_or("rebasing"));
        let during = place.map_or("during a rebase".into(), |place| format!("while {place}"));
        let amended = Id::parse(self.repo.read_own("rebase-merge/amend").await.trim());
        if !self.conflicts.is_empty() {
            let hints = &[
                "fix conflicts and then run \"git rebase --continue\"",
                "use \"git rebase --skip\" to skip this patch",
                "use \"git rebase --abort\" to check out the original branch",
            ];
            (rebasing, hints)
        } else if !rebase.is_interactive || exists(self.repo, "MERGE_MSG").await {
            (rebasing, &["all conflicts fixed: run \"git rebase --continue\""])
        } else if amended.is_some() && amended != self.head && !self.unstaged.is_empty() {
            let hints = &["Once your working directory is clean, run \"git rebase --continue\""];
            (format!("You are currently splitting a commit {during}."), hints)
        } else {
            let hints = &[
                "use \"git commit --amend\" to amend the current commit",
                "use \"git rebase --continue\" once you are satisfied with your changes",
            ];
            (format!("You are currently editing a commit {during}."), hints)
        }
    }

    async fn steps_in(&self, file: &str) -> Result<Vec<String>> {
        let (text, mut steps) = (self.repo.read_own(file).await, Vec::new());
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')) {
            let step = match line.split(' ').nth(1).filter(|word| Id::parse(word).is_some()) {
                Some(id) => line.replacen(id, &shortened(self.repo, id).await?, 1),
                None => line.into(),
            };
            steps.push(format!("   {step}\n"));
        }
        Ok(steps)
    }

    async fn rebase_steps(&self) -> Result<String> {
        let (done, left) =
            (self.steps_in("rebase-merge/done").await?, self.steps_in("rebase-merge/git-rebase-todo").await?);
        let plural = |steps: &[String]| if steps.len() == 1 { "" } else { "s" };
        let mut out = match done.len() {
            0 => "No commands done.\n".into(),
            count => format!("Last command{} done ({} done):\n", plural(&done), counted(count, "command")),
        };
        out += &done[done.len().saturating_sub(2)..].concat();
        out += &self.hints(&[if done.len() > 2 { "see more in file .git/rebase-merge/done" } else { "" }]);
        if left.is_empty() {
            return Ok(out + "No commands remaining.\n");
        }
        out += &format!("Next command{} to do ({}):\n", plural(&left), counted(left.len(), "remaining command"));
        Ok(out
            + &left[..left.len().min(2)].concat()
            + &self.hints(&["use \"git rebase --edit-todo\" to view and edit"]))
    }
}
