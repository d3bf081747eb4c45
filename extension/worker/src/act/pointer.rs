//! The mouse.

use deskhand_page::{Id, control};
use deskhand_policy::{Gesture, judge};
use serde_json::{Value, json};

use super::{Done, Step};
use crate::chrome::{self, Json};
use crate::failure::{Failure, Result};

/// Where in a box to try, as fractions of its sides.
const SPOTS: [(f64, f64); 7] =
    [(0.5, 0.5), (0.15, 0.5), (0.85, 0.5), (0.5, 0.12), (0.5, 0.88), (0.04, 0.12), (0.96, 0.88)];

/// In the viewport of its session's root frame.
#[derive(Clone)]
pub struct Spot {
    pub session: Option<String>,
    pub x: f64,
    pub y: f64,
    pub scroll: (f64, f64),
}

impl Spot {
    pub fn event(&self, kind: &str, button: &str, clicks: u32) -> Value {
        let buttons = match (kind, button) {
            ("mouseReleased", _) | (_, "none") => 0,
            (_, "right") => 2,
            _ => 1,
        };
        json!({"type": kind, "x": self.x, "y": self.y, "button": button, "buttons": buttons, "clickCount": clicks})
    }
}

enum Hit {
    Target,
    Other(Id),
    /// The extension's own capsule, or something that has appeared since the page was seen.
    Unknown,
}

impl Step<'_> {
    pub(super) async fn click(&mut self, button: &str, clicks: u32) -> Result<Done> {
        let id = self.target()?;
        if self.outline.page.nodes[id].role() == "file" {
            return Err(Failure::error("That picks a file. Use the action upload on it."));
        }
        self.click_on(id, button, clicks).await?;
        Ok(format!("Clicked {}", self.label(id)).into())
    }

    pub(super) async fn click_on(&mut self, id: Id, button: &str, clicks: u32) -> Result<()> {
        self.check_enabled(id)?;
        if button == "left" {
            self.approve(id, Gesture::Click).await?;
        }
        // One Allow is for one click.
        let clicks = if self.sends_to.is_some() { 1 } else { clicks };
        let spot = self.move_to(id).await?;
        // A file picker would wait on the user's screen.
        let session = spot.session.as_deref();
        self.tab.send(session, "Page.setInterceptFileChooserDialog", json!({"enabled": true})).await?;
        self.job.commit().await?;
        let click = |count| ["mousePressed", "mouseReleased"].map(|kind| spot.event(kind, button, count));
        self.mouse(&spot, (1..=clicks).flat_map(click).collect()).await
    }

    pub(super) async fn hover(&mut self) -> Result<Done> {
        let id = self.target()?;
        self.move_to(id).await?;
        Ok(format!("Hovered over {}", self.label(id)).into())
    }

    pub(super) async fn mouse(&self, spot: &Spot, events: Vec<Value>) -> Result<()> {
        self.tab.input(spot.session.as_deref(), "Input.dispatchMouseEvent", events).await
    }

    /// The mouse's arrival can itself move things, so the spot is tested again once it is there.
    pub(super) async fn move_to(&self, id: Id) -> Result<Spot> {
        let spot = self.aim(id).await?;
        self.mouse(&spot, vec![spot.event("mouseMoved", "none", 0)]).await?;
        match self.hit(id, &spot).await? {
            Hit::Target => Ok(spot),
            _ => Err(Failure::passing("It does not stay under the mouse. Read the page again.").quoting(self.line(id))),
        }
    }

    pub(super) async fn aim(&self, id: Id) -> Result<Spot> {
        let page = &self.outline.page;
        let is_small = page.nodes[id].bounds.is_none_or(|bounds| bounds.width < 3.0 || bounds.height < 3.0);
        // A box of no size may still have children that can be clicked.
        let parts = page.subtree(id).skip(1).filter(|part| is_small && page.nodes[*part].is_visible).take(4);
        let labels = page.labels(id).iter().copied();
        let (picture, within) = page.place_in_picture(id).unzip();
        let faces: Vec<_> = [id].into_iter().chain(labels).chain(parts).chain(picture).collect();
        // The last try combs the whole box, for a ring or another shape that misses the usual spots.
        let comb: Vec<_> =
            (0..81).map(|at| (f64::from(at % 9) * 0.12 + 0.02, f64::from(at / 9) * 0.12 + 0.02)).collect();
        let usual = Vec::from_iter(within.into_iter().chain(SPOTS));
        let mut cover = None;
        for (scroll, fractions) in [
            (None, &usual),
            (Some("center"), &usual),
            (Some("end"), &usual),
            (Some("start"), &usual),
            (Some("center"), &comb),
        ] {
            for face in faces.iter().copied().filter(|face| page.nodes[*face].bounds.is_some()) {
                if scroll.is_some() || page.nodes[face].frame != 0 {
                    self.on(face, "reveal", json!([scroll.unwrap_or("nearest")])).await?;
                }
                for spot in self.spots(face, fractions).await? {
                    match self.hit(id, &spot).await? {
                        Hit::Target => return Ok(spot),
                        Hit::Other(other) => cover = cover.or(Some(other)),
                        Hit::Unknown => {
                            let _ =
                                chrome::call("chrome.tabs.sendMessage", json!([self.tab.0, "dodge", {"frameId": 0}]))
                                    .await;
                        }
                    }
                }
            }
        }
        let Some(cover) = cover.filter(|cover| !page.subtree(*cover).contains(&id)) else {
            let note = "It is not where the mouse can reach it. Open the menu or section that holds it first.";
            return Err(Failure::passing(note).quoting(self.line(id)));
        };
        let whole = page.ancestry(cover).take_while(|it| !page.subtree(*it).contains(&id)).last().unwrap_or(cover);
        let controls = page.subtree(whole).filter(|it| page.nodes[*it].is_control() && page.is_operable(*it)).take(6);
        let controls: String = controls.map(|control| format!("\n{}", self.line(control))).collect();
        let quoted = format!(
            "{} is covered by <{}> {:?}{controls}",
            self.label(id),
            page.nodes[whole].tag,
            page.text_of(whole, 160)
        );
        Err(Failure::passing("Something covers it, so nothing was done. Close that first.").quoting(quoted))
    }

    /// The places of a node that are in the viewport.
    async fn spots(&self, face: Id, fractions: &[(f64, f64)]) -> Result<Vec<Spot>> {
        let node = self.handle(face);
        let session = node.session.as_deref();
        let quads = self.tab.send(session, "DOM.getContentQuads", json!({"backendNodeId": node.backend})).await?;
        let viewport = self.tab.send(session, "Page.getLayoutMetrics", json!({})).await?["cssLayoutViewport"].take();
        let [left, top, width, height] =
            ["pageX", "pageY", "clientWidth", "clientHeight"].map(|key| viewport[key].as_f64().unwrap_or_default());
        let mut spots = Vec::new();
        for quad in quads["quads"].items().iter().take(3) {
            let span = |axis: usize, most: f64| {
                let along = || quad.items().iter().skip(axis).step_by(2).filter_map(Value::as_f64);
                (along().fold(f64::MAX, f64::min).max(0.0), along().fold(f64::MIN, f64::max).min(most))
            };
            let ((x, right), (y, bottom)) = (span(0, width), span(1, height));
            if right - x >= 1.0 && bottom - y >= 1.0 {
                spots.extend(fractions.iter().map(|(across, down)| Spot {
                    session: node.session.clone(),
                    x: (x + (right - x) * across).floor(),
                    y: (y + (bottom - y) * down).floor(),
                    scroll: (left, top),
                }));
            }
        }
        Ok(spots)
    }

    pub(super) async fn node_at(&self, spot: &Spot) -> Result<Option<Id>> {
        let session = spot.session.as_deref();
        let place = json!({"x": (spot.x + spot.scroll.0) as i64, "y": (spot.y + spot.scroll.1) as i64});
        let found = self.tab.send(session, "DOM.getNodeForLocation", place).await?["backendNodeId"].as_u64();
        Ok(found.and_then(|backend| self.outline.page.by_backend(session, backend as u32)))
    }

    /// A control within the target does not count as the target, since it was not what was judged.
    async fn hit(&self, id: Id, spot: &Spot) -> Result<Hit> {
        let page = &self.outline.page;
        let Some(hit) = self.node_at(spot).await? else { return Ok(Hit::Unknown) };
        let own = if page.nodes[id].tag == "#text" { page.nodes[id].parent.unwrap_or(id) } else { id };
        let is_target = |at: Id| at == own || page.labels(id).contains(&at);
        let is_rival = |at: Id| {
            let (name, is_namesake) = (page.name(at), page.name(at) == page.name(id));
            let is_risky = || judge(&control::describe(page, at, &name, Gesture::Click)).is_some();
            let is_other_control = page.nodes[at].is_control() && !is_namesake && !page.nodes[id].is_field();
            is_other_control || (!(is_namesake && self.sends_to.is_some()) && is_risky())
        };
        let first = page.ancestry(hit).find(|at| is_target(*at) || (page.is_operable(*at) && is_rival(*at)));
        Ok(if first.is_some_and(is_target) { Hit::Target } else { Hit::Other(hit) })
    }
}
