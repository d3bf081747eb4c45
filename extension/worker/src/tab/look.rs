//! Taking in what a tab shows.

use std::collections::HashMap;

use deskhand_page::snapshot::{self, Parsed, Part, STYLES};
use deskhand_page::view::Accessible;
use deskhand_page::{Id, Outline, Page, tidy};
use futures::future::{join, join_all};
use serde_json::json;

use super::Tab;
use crate::chrome::{self, Json};
use crate::failure::{Failure, Result};
use crate::guard::sites;
use crate::state::Session;
use crate::work::Job;
use crate::{secrets, settings};

/// A frame that hangs must not hide the rest of the page.
const FRAME_MS: u32 = 4_000;

impl Tab {
    /// The address is checked here too, since a page can come from a cache or a service worker without a request.
    pub async fn look(self, job: &Job) -> Result<Outline> {
        let outline = self.take_in(job).await?;
        sites::admit_shown(job, outline.page.url()).await?;
        Ok(outline)
    }

    /// The caller must check the page's address before it uses anything else.
    pub async fn take_in(self, job: &Job) -> Result<Outline> {
        self.check_no_dialog()?;
        let mut parsed = self.capture(job).await;
        if parsed.as_ref().is_err_and(|failure| failure.is_passing) {
            chrome::sleep(200).await;
            parsed = self.capture(job).await;
        }
        let Parsed { mut page, passwords } = parsed?;
        if page.url().starts_with("chrome-error:") {
            let note = "The page could not be loaded. Check the address, or try again later.";
            return Err(Failure::error(note).quoting(self.url().await));
        }
        secrets::hide_in_page(&job.thread, &mut page, passwords);
        Ok(Outline::new(page))
    }

    async fn capture(self, job: &Job) -> Result<Parsed> {
        self.attach(job).await?;
        let frames = self.with(|tab| tab.sessions.clone());
        let frames = join_all(frames.iter().map(|session| chrome::within(FRAME_MS, self.frame_part(session))));
        let (top, frames) = join(self.part(None), frames).await;
        let parts: Vec<_> = [top?].into_iter().chain(frames.into_iter().flatten().flatten()).collect();
        let (settings, page) = (settings::load().await, self.url().await);
        Ok(snapshot::parse(&parts, &|url| sites::may_show_frame(job, &settings, url, &page)))
    }

    async fn part(self, session: Option<&str>) -> Result<Part> {
        let asked = self.post(session, "DOMSnapshot.captureSnapshot", json!({"computedStyles": STYLES}));
        let snapshot = snapshot::read(&self.patiently(asked).await?)?;
        Ok(Part { snapshot, session: session.map(String::from), owner: None })
    }

    async fn frame_part(self, session: &Session) -> Result<Part> {
        let owner =
            self.send(session.parent.as_deref(), "DOM.getFrameOwner", json!({"frameId": session.frame})).await?;
        let owner = owner["backendNodeId"].as_u64().map(|backend| (session.parent.clone(), backend as u32));
        Ok(Part { owner, ..self.part(Some(&session.id)).await? })
    }

    /// What the accessibility tree says of these nodes.
    pub async fn accessible(self, page: &Page, ids: impl Iterator<Item = Id>) -> HashMap<Id, Accessible> {
        let ask = async |id: Id| {
            let wanted = json!({"backendNodeId": page.nodes[id].backend, "fetchRelatives": false});
            let tree = self.send(page.frame_of(id).session.as_deref(), "Accessibility.getPartialAXTree", wanted).await;
            let tree = tree.ok()?;
            let node = tree["nodes"].items().first().filter(|node| node["ignored"] != true)?;
            Some((id, Accessible { role: node["role"].text("value").into(), name: tidy(node["name"].text("value")) }))
        };
        join_all(ids.map(ask)).await.into_iter().flatten().collect()
    }
}
