//! Saving a list of many pages in one call.

use deskhand_bridge::{Action, Mode, Reading, Verb};
use deskhand_protocol::ToolStatus;

use super::counted;
use super::report::Report;
use super::rows::{NOT_MOVED_ON, Sheet};
use crate::{Context, Outcome};

const MAX_PAGES: usize = 200;

/// Adds the pages after the one in `report`, which has been saved. `next` is the name of the control that turns a page.
pub async fn save_rest(context: Context<'_>, report: &mut Report, sheet: Sheet, columns: Vec<String>, next: &str) {
    let sheet = sheet.appending();
    let reading = Reading { mode: Mode::Rows, columns, ..Reading::default() };
    let mut pages = 1;
    let ending = loop {
        if pages == MAX_PAGES {
            break Ok("That is the most for one call. Turn the page, and call again with `append` for the rest.");
        }
        match save_next(context, &sheet, &reading, next).await {
            Ok(Some(saved)) => {
                // Only the latest total matters, and any warning.
                report.notes.pop_if(|note| !note.contains("repeats"));
                report.notes.push(saved);
                pages += 1;
            }
            Ok(None) if pages == 1 => break Err(Outcome::error("No enabled control has the name in `next`.")),
            Ok(None) => break Ok("The last has no way on. Compare the total with what the site says."),
            Err(cause) if cause.text.starts_with(NOT_MOVED_ON) && pages > 1 => {
                break Ok("The next had the same rows again. Compare the total with what the site says.");
            }
            Err(cause) => break Err(cause),
        }
    };
    let read = format!("Read {}.", counted(pages, "page"));
    match ending {
        Ok(why) => report.notes.push(format!("{read} {why}")),
        Err(cause) => {
            report.result.status = cause.status;
            report.notes.push(format!("{read} The list may go on, but this stopped it:\n{}", cause.text));
        }
    }
}

/// `None` at the end of the list.
async fn save_next(
    context: Context<'_>,
    sheet: &Sheet,
    reading: &Reading,
    next: &str,
) -> Result<Option<String>, Outcome> {
    let work = async |verb| {
        let result = context.browser.work(verb).await?;
        if result.status == ToolStatus::Ok { Ok(result) } else { Err(Report::from(result).outcome(context)) }
    };
    let found = work(Verb::Read(Reading { find: Some(next.into()), ..Reading::default() })).await?;
    let Some(target) = enabled_ref(&found.content, next) else { return Ok(None) };
    work(Verb::Act(vec![Action { target: Some(target), ..Action::default() }])).await?;
    let rows = work(Verb::Read(reading.clone())).await?.rows.filter(|rows| !rows.rows.is_empty());
    match rows {
        Some(rows) => sheet.save(context, rows).await.map(Some),
        None => Ok(None),
    }
}

fn enabled_ref(view: &str, name: &str) -> Option<u32> {
    let name = format!("\"{}\"", name.trim().to_lowercase());
    view.to_lowercase().lines().find_map(|line| {
        let (number, rest) = line.strip_prefix('[')?.split_once("] ")?;
        let state = rest.split_once(' ')?.1.strip_prefix(&name)?;
        number.parse().ok().filter(|_| !state.split(' ').any(|word| word == "disabled"))
    })
}
