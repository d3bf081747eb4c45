//! Dragging, by the browser's own drag and drop or by a page that follows the mouse.

use deskhand_policy::Gesture;
use serde_json::json;

use super::pointer::Spot;
use super::{Done, Step};
use crate::failure::{Failure, Result};

const DRAG_MOVES: u32 = 8;

impl Step<'_> {
    pub(super) async fn drag(&mut self) -> Result<Done> {
        let (id, value) = (self.target()?, self.value().trim().trim_matches(['[', ']']).to_string());
        let offset = value
            .split_once(',')
            .and_then(|(x, y)| Some((x.trim().parse::<f64>().ok()?, y.trim().parse::<f64>().ok()?)));
        let onto = match (offset, value.parse()) {
            (Some(_), _) => None,
            (None, Ok(number)) => Some(self.resolve(number)?),
            _ => return Err(Failure::error("The value of a drag is the ref to drop on, or pixels such as \"120,0\".")),
        };
        // A short drag is a click, and a drop on a bin deletes.
        for end in [id].into_iter().chain(onto) {
            self.approve(end, Gesture::Click).await?;
        }
        if self.outline.page.nodes[id].is_password() {
            return Err(Failure::denied("Nothing is dragged out of a password field."));
        }
        let from = self.move_to(id).await?;
        if let Some((right, down)) = offset
            && let Ok(Some(under)) = self.node_at(&Spot { x: from.x + right, y: from.y + down, ..from.clone() }).await
        {
            self.approve(under, Gesture::Click).await?;
        }
        let session = from.session.as_deref();
        self.job.commit().await?;
        self.tab.send(None, "Input.setInterceptDrags", json!({"enabled": true})).await?;
        self.mouse(&from, vec![from.event("mousePressed", "left", 1)]).await?;
        let (right, down) = offset.unwrap_or_default();
        let nudged = Spot { x: from.x + 6.0, y: from.y + 6.0, ..from.clone() };
        let to = match onto {
            Some(onto) => {
                let aimed = self.aim(onto).await;
                self.mouse(&nudged, vec![nudged.event("mouseMoved", "left", 0)]).await?;
                aimed
            }
            None => Ok(Spot { x: from.x + right, y: from.y + down, ..from.clone() }),
        };
        let end = to.clone().unwrap_or_else(|_| from.clone());
        for count in 1..=DRAG_MOVES {
            let part = f64::from(count) / f64::from(DRAG_MOVES);
            let at = Spot { x: from.x + (end.x - from.x) * part, y: from.y + (end.y - from.y) * part, ..from.clone() };
            if self.tab.live(|live| live.dragged.is_none()) {
                self.mouse(&at, vec![at.event("mouseMoved", "left", 0)]).await?;
            }
        }
        if let Some(data) = self.tab.live(|live| live.dragged.take()) {
            for kind in if to.is_ok() { &["dragEnter", "dragOver", "drop"][..] } else { &["dragCancel"] } {
                let event = json!({"type": kind, "x": end.x, "y": end.y, "data": data});
                self.tab.input(session, "Input.dispatchDragEvent", vec![event]).await?;
            }
        }
        self.mouse(&end, vec![end.event("mouseReleased", "left", 1)]).await?;
        let _ = self.tab.send(None, "Input.setInterceptDrags", json!({"enabled": false})).await;
        to.map(|_| format!("Dragged {}", self.label(id)).into())
    }
}
