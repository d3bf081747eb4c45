//! Getting the file behind a control, or the one that is on show.

use deskhand_bridge::Download;

use super::{Done, Step};
use crate::failure::{Failure, Result};
use crate::guard::{downloads, sites};
use crate::work::Job;

async fn fetch(url: &str) -> Result<Download> {
    let fetched = downloads::fetch(url, false).await?;
    if fetched.file.media_type.contains("html") {
        return Err(Failure::error("That is a page, not a file. Give the ref of the link, button or document."));
    }
    Ok(fetched)
}

pub async fn shown(job: &Job, url: &str) -> Result<()> {
    let download = Download { action: Some(0), ..fetch(url).await? };
    job.result(|result| result.downloads.push(download));
    Ok(())
}

impl Step<'_> {
    pub(super) async fn download(&mut self) -> Result<Done> {
        let url = match self.action.target {
            Some(_) => self.outline.page.embedded_file(self.target()?),
            None => Some(self.outline.page.url().into()),
        };
        let Some(url) = url else {
            self.tab.live(|live| live.wanted_file = Some(String::new()));
            return self.click("left", 1).await;
        };
        sites::admit_shown(self.job, &url).await?;
        let download = fetch(&url).await?;
        self.tab.live(|live| live.downloads.push(download));
        Ok(Done::default())
    }
}
