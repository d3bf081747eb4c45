//! One page, read as an article. A wall or an error is a failure, so that it can never be cited.

use deskhand_bridge::{Article, File};
use deskhand_page::about::{About, about};
use deskhand_page::walls::{Wall, wall, weight};
use deskhand_page::{Outline, text};
use serde_json::Value;

use super::leave::Pass;
use super::provenance::{self, Typed};
use super::slots::Slots;
use super::visit::{Borrowed, LOOK_MS, Visit, too_slow};
use crate::chrome::{self, Json};
use crate::failure::{Failure, Result};
use crate::guard::downloads;
use crate::guard::sites::site_of;
use crate::read;
use crate::work::Job;

const LOAD_MS: u32 = 25_000;
const MAX_TEXT_BYTES: usize = 1 << 20;
/// With fewer letters than this, a page that is still loading has not yet shown its text.
const REAL_LETTERS: usize = 200;
/// With fewer than this, it may be a script's "Loading…".
const PLACEHOLDER_LETTERS: usize = 16;
const SECOND_LOOKS: usize = 3;
const UNFINISHED: &str = "\n\n[The page had not finished loading, so there may be more.]";

pub async fn in_new_tab(job: &Job, url: &str, pass: Pass, slots: &Slots) -> Result<Article> {
    let visit = Visit::begin(job, pass).await?;
    let slot = slots.take().await;
    let is_loaded = visit.load(url, LOAD_MS).await?;
    drop(slot);
    let mut looks_left = if is_loaded { SECOND_LOOKS } else { 0 };
    loop {
        let file = visit.take_file();
        let answered = visit.tab.live(|live| live.answer.as_ref().map(|answer| answer.url.clone()));
        let answered = answered.unwrap_or_else(|| url.into());
        // A page that starts a download by itself is still the page that was asked for.
        let shown = visit.tab.url().await;
        if let Some(file) = file.clone().filter(|_| !shown.starts_with("http")) {
            return Ok(of_file(answered, file));
        }
        if !is_loaded && !shown.starts_with("http") {
            return Err(visit.http_error().unwrap_or_else(too_slow));
        }
        let outline = visit.look(job).await?;
        let text = text::main(&outline.page);
        let (wall, letters) = (wall(&outline.page, &text), weight(&text));
        let may_pass =
            wall == Some(Wall::Verification) || (letters < PLACEHOLDER_LETTERS && visit.http_error().is_none());
        match (file, visit.http_error()) {
            (Some(file), _) if letters < REAL_LETTERS => return Ok(of_file(answered, file)),
            _ if may_pass && looks_left > 0 => looks_left -= 1,
            (_, Some(error)) if wall.is_none() => return Err(error),
            _ if !is_loaded && letters < REAL_LETTERS && wall.is_none() => return Err(too_slow()),
            _ if !is_loaded && wall.is_none() => {
                return of_page(job, &outline, text, Some(url)).map(|it| Article { text: it.text + UNFINISHED, ..it });
            }
            _ => return of_page(job, &outline, text, Some(url)),
        }
        visit.linger().await?;
    }
}

/// `facts` are as `chrome.tabs` gave them when leave was settled.
pub async fn in_open_tab(job: &Job, facts: &Value) -> Result<Article> {
    let (borrowed, url) = (Borrowed::new(job, facts["id"].as_i64().unwrap_or_default()), facts.text("url"));
    let reading = async {
        if read::shows_pdf(borrowed.tab).await {
            return Ok(of_file(url.into(), downloads::fetch(url, true).await?.file));
        }
        borrowed.tab.attach(job).await?;
        let outline = chrome::within(LOOK_MS, borrowed.tab.take_in(job)).await.ok_or_else(too_slow)??;
        if site_of(outline.page.url()) != site_of(url) {
            return Err(Failure::error("That tab has moved on to another site. List the tabs again."));
        }
        of_page(job, &outline, text::main(&outline.page), (!borrowed.was_worked()).then_some(url))
    };
    let article = reading.await;
    borrowed.give_back().await;
    article
}

fn of_file(url: String, file: File) -> Article {
    Article { url, file: Some(file), ..Article::default() }
}

/// The addresses on the page count as found only if `asked` is all that the model can have put before it.
fn of_page(job: &Job, outline: &Outline, mut text: String, asked: Option<&str>) -> Result<Article> {
    let page = &outline.page;
    let obstacle = match wall(page, &text) {
        Some(Wall::Verification) => {
            "A verification wall (a captcha or a check for robots) stands in place of the page."
        }
        Some(Wall::SignIn) => "A sign-in wall stands in place of the page. The user can sign in there.",
        Some(Wall::Consent) => "A cookie consent wall stands in place of the page. The user can answer it there.",
        None if text.trim().is_empty() => "The page shows no text.",
        None => "",
    };
    if !obstacle.is_empty() {
        return Err(Failure::error(obstacle));
    }
    if text.len() > MAX_TEXT_BYTES {
        text.replace_range(text.floor_char_boundary(MAX_TEXT_BYTES).., "\n\n[The rest is too long to keep.]");
    }
    if let Some(asked) = asked {
        let typed = Typed::addresses(&[asked, page.url()]);
        read::remember_links_except(job, outline, &typed);
        provenance::remember(job, provenance::in_text(&text), &typed);
    }
    let About { title, authors, publisher, date } = about(page);
    Ok(Article { url: page.url().into(), title, authors, publisher, date, text, ..Article::default() })
}
