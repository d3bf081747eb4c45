//! The tools that work in the user's browser. The extension judges and acts; these carry, mark and save.

mod act;
mod data;
mod downloads;
mod loose;
pub(crate) mod markers;
mod open;
mod paging;
mod read;
mod report;
pub(crate) mod research;
mod rows;
mod tabs;
mod uploads;

use async_trait::async_trait;
use deskhand_bridge::{Verb, WorkResult};
use deskhand_process::{FileOp, TMP};
use deskhand_protocol::Access;
use deskhand_workspace::path;

use crate::registry::READ_ONLY;
use crate::{Context, Outcome, Tool, file_error, locate};

pub(crate) use act::PageAct;
pub(crate) use data::BrowserData;
pub(crate) use open::PageOpen;
pub(crate) use read::PageRead;
pub(crate) use tabs::PageTabs;

/// The extension, as one task sees it.
#[async_trait(?Send)]
pub trait Browser {
    /// Dropping the future cancels the work. An error says why there is no result.
    async fn work(&self, verb: Verb) -> Result<WorkResult, Outcome>;

    /// Something that no page can know.
    fn secret(&self) -> &str;

    fn research(&self) -> &dyn research::Research;
}

pub fn is_page_tool(name: &str) -> bool {
    [PageOpen::NAME, PageRead::NAME, PageAct::NAME, PageTabs::NAME].contains(&name)
}

/// Does work that has no place of its own to save to.
async fn carry_out(context: Context<'_>, verb: Verb) -> Result<Outcome, Outcome> {
    let mut report = report::Report::from(context.browser.work(verb).await?);
    downloads::receive(context, &mut report, &[], None).await;
    Ok(report.outcome(context))
}

/// The absolute form of a path to save to. It is checked first, since what a page has done cannot be taken back.
fn destination(context: Context<'_>, given: &str) -> Result<String, Outcome> {
    let place = locate(given)?;
    if context.host.project_settings().access == Access::ReadOnly && place != TMP && !path::is_under(&place, TMP) {
        return Err(Outcome::denied(format!("Nothing was done. {READ_ONLY} A `path` in /tmp can still be written.")));
    }
    Ok(place)
}

async fn make_dir(Context { host, actor, .. }: Context<'_>, dir: &str) -> Result<(), Outcome> {
    let made = host.workspace().file(actor, FileOp::MakeDir { path: dir.into(), parents: true }).await;
    made.map(drop).map_err(file_error(dir))
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
