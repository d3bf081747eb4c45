//! A long page takes half a second to take in, and is often read several times running. Reads share one look while
//! nothing in any frame has changed. Actions always look afresh.

use std::rc::Rc;

use deskhand_page::Outline;
use futures::future::join_all;
use serde_json::{Value, json};

use super::{Handle, Tab};
use crate::chrome::{self, Json};
use crate::failure::Result;
use crate::guard::sites;
use crate::settings;
use crate::work::Job;

const LONG_PAGE_NODES: usize = 3_000;
/// A style rule that a script changes leaves no trace, so a look is not trusted for long.
const TRUSTED_MS: f64 = 20_000.0;
const STAMP_MS: u32 = 300;

pub struct Kept {
    outline: Rc<Outline>,
    stamp: Value,
    at: f64,
}

impl Tab {
    pub async fn look_to_read(self, job: &Job) -> Result<Rc<Outline>> {
        self.check_no_dialog()?;
        let stamp = chrome::within(STAMP_MS, self.stamp()).await.flatten();
        let is_current = |kept: &Kept| Some(&kept.stamp) == stamp.as_ref() && chrome::now() - kept.at < TRUSTED_MS;
        if let Some(outline) =
            self.live(|live| live.kept.as_ref().filter(|it| is_current(it)).map(|it| it.outline.clone()))
        {
            sites::admit_shown(job, outline.page.url()).await?;
            return Ok(outline);
        }
        let outline = Rc::new(self.look(job).await?);
        let is_worth_keeping = outline.page.nodes.len() > LONG_PAGE_NODES && !outline.page.has_closed_shadow;
        let kept =
            stamp.filter(|_| is_worth_keeping).map(|stamp| Kept { outline: outline.clone(), stamp, at: chrome::now() });
        self.live(|live| live.kept = kept);
        Ok(outline)
    }

    /// It differs once anything has changed that a look depends on.
    async fn stamp(self) -> Option<Value> {
        let sessions = self.with(|tab| Vec::from_iter(tab.sessions.iter().map(|session| Some(session.id.clone()))));
        let mut frames = Vec::new();
        for session in [None].into_iter().chain(sessions) {
            let tree = self.send(session.as_deref(), "Page.getFrameTree", json!({})).await.ok()?;
            let mut pending = vec![&tree["frameTree"]];
            while let Some(tree) = pending.pop() {
                frames.push(Handle { session: session.clone(), frame: tree["frame"].text("id").into(), backend: 0 });
                pending.extend(tree["childFrames"].items());
            }
        }
        let stamps = join_all(frames.iter().map(|frame| self.on(frame, "stamp", json!([])))).await;
        Some(json!([stamps.into_iter().collect::<Result<Vec<_>>>().ok()?, settings::load().await]))
    }
}
