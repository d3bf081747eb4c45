//! What the user does with changes: apply, discard, undo and redo.

use deskhand_kernel::{Host, outcome_notices};
use deskhand_protocol::{Change, Message};
use deskhand_workspace::{Conflicts, Direction, Outcome};

use crate::browser::js::new_id;
use crate::session::Session;

/// Files that a note to the model names.
const NAMED: usize = 20;

impl Session {
    pub async fn apply(&self, paths: Option<&[String]>, overwrite: bool) -> Result<(), Message> {
        self.report(
            self.workspace
                .apply(&new_id(), paths, if overwrite { Conflicts::Overwrite } else { Conflicts::Refuse })
                .await,
        )
        .await
    }

    pub async fn discard(&self, paths: Option<&[String]>) -> Result<(), Message> {
        let before = self.workspace.changes().draft;
        self.report(self.workspace.discard(paths).await.map(|()| Outcome::default())).await?;
        self.note_lost("discarded your changes to", before, self.workspace.changes().draft).await
    }

    pub async fn revert(
        &self,
        direction: Direction,
        entry: Option<&str>,
        paths: Option<&[String]>,
    ) -> Result<(), Message> {
        let due = || {
            let changes = self.workspace.changes().applied.into_iter().flat_map(|applied| applied.changes);
            changes.filter(|change| change.undone == (direction == Direction::Redo)).collect()
        };
        let before = due();
        self.report(self.workspace.revert(direction, entry, paths).await).await?;
        self.note_lost(
            if direction == Direction::Undo { "undid the changes to" } else { "redid the changes to" },
            before,
            due(),
        )
        .await
    }

    pub async fn report(&self, result: Result<Outcome, Message>) -> Result<(), Message> {
        self.workspace.save().await;
        self.send_changes();
        outcome_notices(&result?).for_each(|notice| self.notify(notice));
        Ok(())
    }

    /// Tells the model which of the changes `before` are not among those `after`.
    async fn note_lost(&self, deed: &str, before: Vec<Change>, after: Vec<Change>) -> Result<(), Message> {
        let kept: std::collections::HashSet<_> = after.iter().map(|change| (&change.path, &change.turn)).collect();
        let lost: Vec<_> = before
            .iter()
            .filter(|change| !kept.contains(&(&change.path, &change.turn)))
            .map(|change| change.path.as_str())
            .collect();
        let more = if lost.len() > NAMED { " and more" } else { "" };
        if lost.is_empty() {
            Ok(())
        } else {
            self.note(format!("The user {deed} {:?}{more}.", &lost[..lost.len().min(NAMED)])).await
        }
    }
}
