//! The ways of reading a page.

use deskhand_bridge::{File, Mode, Reading, Rows};
use deskhand_page::view::{self, View, cut};
use deskhand_page::{Kind, Outline, rows, text};
use deskhand_policy::Address;
use serde_json::json;

use crate::chrome::Json;
use crate::failure::{Failure, Result};
use crate::guard::downloads;
use crate::research::provenance::Typed;
use crate::tab::{Handle, Tab};
use crate::work::Job;
use crate::{act, secrets, state, tabs};

const TEXT_PART_BYTES: usize = 16_000;
const KEPT_LINKS: usize = 100_000;
const CAPTCHAS: [&str; 5] = ["/recaptcha/", "hcaptcha.com", "challenges.cloudflare.com", "arkoselabs.com", "captcha"];

pub async fn read(job: &Job, Reading { mode, find, part, columns }: Reading) -> Result<()> {
    let (tab, url) = tabs::worked(job).await?;
    if shows_pdf(tab).await {
        let download = downloads::fetch(&url, true).await?;
        job.result(|result| result.downloads.push(download));
        return Ok(());
    }
    tab.attach(job).await?;
    if tab.with(|tab| !tab.held.is_empty() || tab.live.busy.contains_key(&tab.top_frame)) {
        tab.settle().await;
    }
    // A navigation that was blocked meanwhile is news, and no reason not to read.
    if let Err(failure) = act::report_news(job, tab, None) {
        job.note(failure.note);
    }
    let outline = tab.look_to_read(job).await?;
    let find = find.filter(|query| !query.trim().is_empty());
    let number = part.unwrap_or(1).max(1);
    match (mode, find) {
        (Mode::Elements | Mode::Forms, Some(query)) => {
            say_view(job, tab, &outline, view::search(&outline, &query, number)).await
        }
        (Mode::Elements, None) if part.is_none() => return show(job, tab, &outline).await,
        (Mode::Elements, None) => say_view(job, tab, &outline, view::part(&outline, number)).await,
        (Mode::Forms, None) => say_view(job, tab, &outline, view::forms(&outline, number)).await,
        (Mode::Text, Some(query)) => say_part(job, &text::find(&outline.page, &query).join("\n\n"), number),
        (Mode::Text, None) => {
            say_title(job, &outline);
            say_part(job, &text::main(&outline.page), number);
        }
        (Mode::Rows, find) => say_rows(job, &outline, find, part, &columns)?,
        (Mode::Selection | Mode::Screenshot, _) if secrets::is_on_show(&outline.page) => {
            return Err(Failure::denied("A password is showing on the page. Hide it first."));
        }
        (Mode::Selection, _) => say_selection(job, tab, &outline).await,
        (Mode::Screenshot, _) => take_screenshot(job, tab, &outline).await?,
    }
    remember_links(job, &outline);
    Ok(())
}

/// The browser's viewer is another extension's frame, which the debugger may not enter.
pub async fn shows_pdf(tab: Tab) -> bool {
    if tab.with(|tab| tab.is_attached) {
        return !tab.has_dialog()
            && tab.in_page("contentType", json!([])).await.is_ok_and(|kind| kind == "application/pdf");
    }
    let script = json!([{"target": {"tabId": tab.0}, "files": ["content-type.js"], "injectImmediately": true}]);
    let answer = crate::chrome::within(2_000, crate::chrome::call("chrome.scripting.executeScript", script)).await;
    answer.is_some_and(|answer| answer.is_ok_and(|frames| frames[0]["result"] == "application/pdf"))
}

/// The default view.
pub async fn show(job: &Job, tab: Tab, outline: &Outline) -> Result<()> {
    say_title(job, outline);
    say_view(job, tab, outline, view::near_viewport(outline)).await;
    remember_links(job, outline);
    let page = &outline.page;
    let is_captcha = |frame: &deskhand_page::Frame| {
        let is_large =
            page.nodes[frame.document].parent.and_then(|it| page.nodes[it].bounds).is_some_and(|it| it.width > 270.0);
        is_large && CAPTCHAS.iter().any(|mark| frame.url.contains(mark))
    };
    if page.frames.iter().any(is_captcha) {
        job.note("The page has a captcha. When it is in your way, use the action hand_over.");
    } else if outline.entries.iter().any(|it| page.nodes[it.node].is_password() && page.nodes[it.node].value.is_empty())
    {
        job.note("To sign in, type {{password}} into the password field, or use the action hand_over.");
    }
    Ok(())
}

fn say_title(job: &Job, outline: &Outline) {
    job.result(|result| result.url = Some(outline.page.url().into()));
    job.say(format!("{} · {}", cut(outline.page.title(), 80), cut(outline.page.url(), 150)));
}

async fn say_view(job: &Job, tab: Tab, outline: &Outline, view: View) {
    job.say(render(job, tab, outline, &view).await);
    job.note(if view.is_empty() && view.note.is_empty() {
        "There is nothing of that kind on the page."
    } else {
        &view.note
    });
    job.result(|result| result.is_view = true);
}

pub async fn render(job: &Job, tab: Tab, outline: &Outline, view: &View) -> String {
    let exact = tab.accessible(&outline.page, view.in_doubt(&outline.page)).await;
    state::thread(&job.thread, |thread| view.render(outline, &mut thread.refs, &exact))
}

/// An address that a page links to is not one that the model composed.
fn remember_links(job: &Job, outline: &Outline) {
    remember_links_except(job, outline, &Typed::addresses(&[outline.page.url()]));
}

pub fn remember_links_except(job: &Job, outline: &Outline, typed: &Typed) {
    let parsed = |whole: String, label: &str| Some((Address::parse(&whole).ok()?, whole, label.to_string()));
    let links = outline
        .entries
        .iter()
        .filter(|entry| entry.kind == Kind::Element)
        .filter_map(|entry| parsed(outline.page.address(entry.node, "href")?, &entry.text))
        .filter(|(address, ..)| !typed.holds(address));
    let links = parsed(outline.page.url().into(), "")
        .into_iter()
        .chain(links)
        .map(|(address, whole, label)| [(address.to_string(), label.clone()), (whole, label)]);
    state::thread(&job.thread, |thread| {
        if thread.links.len() > KEPT_LINKS {
            thread.links.clear();
        }
        thread.links.extend(links.flatten());
    });
}

fn say_part(job: &Job, text: &str, number: usize) {
    let (mut parts, mut rest) = (Vec::new(), text.trim());
    while !rest.is_empty() {
        let most = &rest[..rest.floor_char_boundary(TEXT_PART_BYTES)];
        let end = most.rfind('\n').filter(|end| most.len() < rest.len() && *end > most.len() / 2).unwrap_or(most.len());
        parts.push(&rest[..end]);
        rest = rest[end..].trim_start_matches('\n');
    }
    job.say(parts.get(number - 1).copied().unwrap_or_default());
    job.note(if parts.is_empty() {
        "No such text is on the page.".into()
    } else {
        view::part_note(number, parts.len())
    });
}

fn say_rows(
    job: &Job,
    outline: &Outline,
    find: Option<String>,
    number: Option<usize>,
    columns: &[String],
) -> Result<()> {
    let mut tables = rows::tables(&outline.page);
    let query = find.as_deref().map(view::fold).unwrap_or_default();
    let holds = |table: &rows::Table| {
        [&table.title]
            .into_iter()
            .chain(&table.header)
            .chain(table.rows.iter().flatten())
            .any(|cell| view::fold(cell).contains(&query))
    };
    let shared = |at: &usize| tables[*at].header.iter().filter(|name| columns.contains(name)).count();
    let chosen = number
        .map(|number| number.max(1) - 1)
        .or_else(|| (0..tables.len()).rev().max_by_key(shared).filter(|at| shared(at) > 0))
        .or_else(|| tables.iter().position(holds))
        .filter(|at| *at < tables.len());
    let is_new = |at: usize| !tables[..at].iter().any(|earlier| earlier.header == tables[at].header);
    let is_listed = |(at, table): &(usize, &rows::Table)| chosen == Some(*at) || (table.rows.len() > 1 && is_new(*at));
    for (at, table) in
        tables.iter().enumerate().take(100).filter(is_listed).take(8).filter(|_| tables.len() > 1 || chosen.is_none())
    {
        let mark = if chosen == Some(at) { " (this one)" } else { "" };
        let columns = cut(&table.header.join(", "), 120);
        job.say(format!("part {}{mark}: {:?}, {} rows of {columns}", at + 1, cut(&table.title, 60), table.rows.len()));
    }
    let chosen = chosen
        .ok_or_else(|| Failure::error("No such table or list is on the page. Try another part, or mode \"text\"."))?;
    let rows::Table { header, rows, .. } = tables.swap_remove(chosen);
    job.result(|result| result.rows = Some(Rows { header, rows }));
    Ok(())
}

async fn say_selection(job: &Job, tab: Tab, outline: &Outline) {
    for frame in &outline.page.frames {
        let document = Handle::of(&outline.page, frame.document);
        let selected = tab.on(&document, "selection", json!([])).await.unwrap_or_default();
        if let Some(selected) = selected.as_str().filter(|text| !text.trim().is_empty()) {
            return job.say(selected);
        }
    }
    job.note("Nothing is selected on this page.");
}

async fn take_screenshot(job: &Job, tab: Tab, outline: &Outline) -> Result<()> {
    // A hidden tab presents no frame, and so gives no screenshot, unless it is being recorded.
    tab.send(None, "Page.startScreencast", json!({"maxWidth": 16, "maxHeight": 16})).await?;
    let shot = tab.send(None, "Page.captureScreenshot", json!({"format": "jpeg", "quality": 70})).await;
    tab.send(None, "Page.stopScreencast", json!({})).await?;
    let shot = shot?;
    let file =
        File { name: "screenshot.jpg".into(), media_type: "image/jpeg".into(), base64: shot.text("data").into() };
    say_title(job, outline);
    job.result(|result| (result.screenshot, result.is_view) = (Some(file), true));
    Ok(())
}
