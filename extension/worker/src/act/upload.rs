//! Giving files to a page. They are made inside it, since the project's files need not be on any disk.

use deskhand_page::Id;
use serde_json::json;

use super::{Done, Step};
use crate::chrome;
use crate::failure::{Failure, Result};
use crate::tab::Handle;

impl Step<'_> {
    pub(super) async fn upload(&mut self) -> Result<Done> {
        let id = self.target()?;
        if self.action.files.is_empty() {
            return Err(Failure::error("An upload needs the path of a file."));
        }
        self.check_enabled(id)?;
        self.disclose(Some(id)).await?;
        let is_button = matches!(self.outline.page.nodes[id].role(), "button" | "link");
        let input = match self.input_of(id) {
            Some(input) => Some(self.handle(input)),
            None if is_button => self.input_behind(id).await?,
            None => None,
        };
        self.job.commit().await?;
        self.tab.with(|tab| tab.has_input = true);
        let files = json!([self.action.files]);
        let input = match input {
            Some(input) => Some(input),
            None if self.on(id, "dropFiles", files.clone()).await? == true => None,
            None => {
                let no_place =
                    "It took no file, by a drop or by a picker. Look for the page's file input with find: \"file\".";
                let behind = if is_button { None } else { self.input_behind(id).await? };
                Some(behind.ok_or_else(|| Failure::error(no_place))?)
            }
        };
        if let Some(input) = input
            && self.tab.on(&input, "setFiles", files).await? != true
        {
            return Err(Failure::error("It takes one file at a time."));
        }
        let names: Vec<_> = self.action.files.iter().map(|file| file.name.as_str()).collect();
        Ok(format!("Gave {} to {}", names.join(", "), self.label(id)).into())
    }

    fn input_of(&self, id: Id) -> Option<Id> {
        let page = &self.outline.page;
        let labelled = page.closest(id, |node| node.tag == "label").and_then(|label| page.control_of(label));
        page.subtree(id).chain(labelled).find(|id| page.nodes[*id].role() == "file")
    }

    /// The input whose picker a click opens. It may be made at that moment, and never be put in the page.
    async fn input_behind(&mut self, id: Id) -> Result<Option<Handle>> {
        self.click_on(id, "left", 1).await?;
        for _ in 0..20 {
            if let Some((session, backend)) = self.tab.live(|live| live.chooser.take()) {
                return Ok(Some(Handle { session, backend, ..self.handle(id) }));
            }
            chrome::sleep(50).await;
        }
        Ok(None)
    }
}
