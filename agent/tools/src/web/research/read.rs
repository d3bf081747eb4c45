use std::collections::HashSet;

use deskhand_bridge::Article;
use deskhand_policy::Address;
use deskhand_protocol::{Message, Source, SourceState, SourceText};
use deskhand_workspace::path;
use serde::Deserialize;
use serde_json::{Value, json};

use super::present::{Entry, present};
use super::shelf::{Shelf, key, tidy};
use super::{Waiting, documents, one_line, out_of_pages, pages, pages_left, take_step};
use crate::web::loose::{self, Fields};
use crate::{Context, Description, Effect, Outcome, Tool};

const MAX_ADDRESSES: usize = 20;
const MAX_TEXT_BYTES: usize = 2 << 20;
pub const MAX_AUTHORS: usize = 30;
const NAMED_SITES: usize = 4;
pub const TAB: &str = "tab:";

#[derive(Deserialize)]
#[serde(try_from = "Fields")]
pub struct WebRead {
    urls: Vec<String>,
    question: Option<String>,
    fresh: bool,
}

impl TryFrom<Fields> for WebRead {
    type Error = String;

    fn try_from(fields: Fields) -> Result<Self, String> {
        let given = loose::field(&fields, &["urls", "url", "paths"]).map(loose::list).unwrap_or_default();
        let address = |item: &Value| loose::scalar(item.get("url").unwrap_or(item)).map(|url| url.trim().to_string());
        let mut urls: Vec<_> = given.iter().map(address).collect::<Option<_>>().ok_or("`urls` must hold strings")?;
        urls.retain(|url| !url.is_empty());
        if !(1..=MAX_ADDRESSES).contains(&urls.len()) {
            return Err(format!("`urls` must hold from 1 to {MAX_ADDRESSES} addresses"));
        }
        Ok(Self {
            urls,
            question: loose::text(&fields, &["question", "query"])?,
            fresh: loose::flag(&fields, &["fresh"])?,
        })
    }
}

/// What is to be done for one of `urls`.
enum Plan {
    Stored(Source),
    /// An address, or `tab:ID`.
    Fetch(String),
    File(String),
    Skip(String),
}

impl Tool for WebRead {
    const NAME: &str = "web_read";
    const EFFECT: Effect = Effect::Reads;
    const ABOUT: &str = "Read up to 20 pages or PDFs in the background, as numbered sources to cite. \
        It also takes project files, and open tabs as tab:ID.";

    fn parameters() -> Value {
        json!({"type": "object", "required": ["urls"], "properties": {
            "urls": {"type": "array", "items": {"type": "string"}},
            "question": {"type": "string", "description": "What to look for in long pages"},
        }})
    }

    fn describe(&self) -> Description {
        let title = Message::new("step-web-read").with("sites", sites(&self.urls));
        Description { title, input: self.urls.iter().chain(&self.question).cloned().collect::<Vec<_>>().join("\n") }
    }

    async fn run(self, context: Context<'_>) -> Result<Outcome, Outcome> {
        let research = context.browser.research();
        take_step(research)?;
        let mut keeper = Keeper { context, shelf: research.shelf(), outcome: Outcome::ok("") };
        let (plans, mut notes) = self.plan(context, &keeper.shelf).await;
        let wanted = |plan: &Plan| if let Plan::Fetch(url) = plan { Some(url.clone()) } else { None };
        let wanted: Vec<_> = plans.iter().filter_map(wanted).collect();
        let waiting = Waiting::on(research, Message::new("research-reading").with("sites", sites(&self.urls)));
        let mut articles = pages::fetch(context, &wanted, &mut notes).await?.into_iter();
        let mut entries = Vec::new();
        for plan in plans {
            entries.push(match plan {
                Plan::Stored(source) => Entry::Read(SourceText { text: research.stored_text(source.number), source }),
                Plan::Fetch(url) => keeper.keep(url, articles.next().unwrap_or_default()),
                Plan::File(given) => match documents::from_project(context, &given).await {
                    Ok(article) => keeper.keep(article.url.clone(), article),
                    Err(refusal) => Entry::Unread { asked: given, status: refusal.status, cause: refusal.text },
                },
                Plan::Skip(asked) => Entry::unread(asked, "It is over the limit of pages."),
            });
        }
        drop(waiting);
        let question = self.question.unwrap_or_else(|| research.latest_message());
        let (status, text) = present(context, entries, &question, &notes).await;
        Ok(Outcome { status, text, ..keeper.outcome })
    }
}

impl WebRead {
    /// Also gives notes for the model.
    async fn plan(&self, context: Context<'_>, shelf: &Shelf) -> (Vec<Plan>, Vec<String>) {
        let research = context.browser.research();
        let (mut plans, mut notes, mut seen, mut left) = (Vec::new(), Vec::new(), HashSet::new(), pages_left(research));
        for given in &self.urls {
            let url = documents::web_address(context, given).await;
            if !seen.insert(key(url.as_ref().unwrap_or(given))) {
                continue;
            }
            let stored = url.as_ref().and_then(|url| shelf.find(url));
            plans.push(match (url, stored.filter(|source| source.state == SourceState::Read && !self.fresh)) {
                (None, _) => Plan::File(given.clone()),
                (_, Some(source)) => Plan::Stored(source.clone()),
                (Some(url), None) if left == 0 => Plan::Skip(url),
                (Some(url), None) => {
                    left -= 1;
                    Plan::Fetch(url)
                }
            });
        }
        if plans.iter().any(|plan| matches!(plan, Plan::Stored(_))) {
            notes.push("Pages read before come from their stored text. Add `fresh: true` to fetch them again.".into());
        }
        if plans.iter().any(|plan| matches!(plan, Plan::Skip(_))) {
            notes.push(out_of_pages(research));
        }
        (plans, notes)
    }
}

/// Numbers what one call reads, and collects it for the log.
struct Keeper<'a> {
    context: Context<'a>,
    shelf: Shelf,
    outcome: Outcome,
}

impl Keeper<'_> {
    fn keep(&mut self, asked: String, mut article: Article) -> Entry {
        let is_blank = article.text.trim().is_empty();
        let failure = article.failure.take().or_else(|| is_blank.then(|| "It has no text.".into()));
        if article.is_denied {
            return Entry::denied(asked, failure.unwrap_or_default());
        }
        // A failed page may have led to a wall that many pages share, so it stays under the address that was asked for.
        let is_reached = Address::parse(&article.url).is_ok() && (failure.is_none() || asked.starts_with(TAB));
        let address = tidy(if is_reached { &article.url } else { &asked });
        if let Some(cause) = &failure
            && Address::parse(&address).is_err()
        {
            return Entry::unread(asked, cause);
        }
        let known = self.shelf.find(&address).or_else(|| self.shelf.find(&asked)).cloned();
        let number = known.as_ref().map_or_else(|| self.shelf.next_number(), |known| known.number);
        let was_read = known.as_ref().is_some_and(|known| known.state == SourceState::Read);
        let accessed = day(self.context.host.workspace().now_ms());
        let source = Source { number, address, accessed, state: SourceState::Failed, ..Source::default() };
        match failure {
            Some(cause) if was_read => {
                Entry::unread(asked, format!("{cause} What was read before stays as [{number}]."))
            }
            Some(cause) => {
                self.log(SourceText { source: source.clone(), text: String::new() });
                Entry::Failed { source, cause }
            }
            None => {
                let kept = filled(source, article);
                let stored = || self.context.browser.research().stored_text(number);
                if known.as_ref() != Some(&kept.source) || stored() != kept.text {
                    self.log(kept.clone());
                }
                if !asked.starts_with(TAB) && key(&asked) != key(&kept.source.address) {
                    self.shelf.lead(&asked, number);
                    self.outcome.redirects.push((asked, number));
                }
                Entry::Read(kept)
            }
        }
    }

    fn log(&mut self, kept: SourceText) {
        self.shelf.put(kept.source.clone());
        self.outcome.sources.push(kept);
    }
}

/// Everything here comes from a site, so each part is bounded.
fn filled(source: Source, Article { title, authors, publisher, date, mut text, .. }: Article) -> SourceText {
    if text.len() > MAX_TEXT_BYTES {
        text.truncate(text.floor_char_boundary(MAX_TEXT_BYTES));
        text += "\n\n[The rest is too long to keep.]";
    }
    let name = |name: &String| Some(one_line(name, 200)).filter(|name| !name.is_empty());
    let source = Source {
        title: one_line(&title, 500),
        authors: authors.iter().filter_map(name).take(MAX_AUTHORS).collect(),
        publisher: publisher.as_ref().and_then(name),
        date: date.as_deref().and_then(super::html::iso_date),
        state: SourceState::Read,
        ..source
    };
    SourceText { source, text }
}

/// The hosts and file names, for the user.
fn sites(urls: &[String]) -> String {
    let mut names = Vec::new();
    for url in urls {
        let name = Address::parse(url).map_or_else(|_| path::name(url).into(), |address| address.host());
        let name = one_line(name.strip_prefix("www.").unwrap_or(&name), 80);
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let more = if names.len() > NAMED_SITES { format!(" +{}", names.len() - NAMED_SITES) } else { String::new() };
    names.truncate(NAMED_SITES);
    names.join(", ") + &more
}

/// `YYYY-MM-DD`, in UTC.
fn day(ms: u64) -> String {
    let is_leap = |year: u64| year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
    let (mut year, mut month, mut days) = (1970, 1, ms / 86_400_000);
    loop {
        let length = match month {
            2 => 28 + u64::from(is_leap(year)),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        };
        if days < length {
            return format!("{year}-{month:02}-{:02}", days + 1);
        }
        days -= length;
        (year, month) = if month == 12 { (year + 1, 1) } else { (year, month + 1) };
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_time_gives_its_day() {
        assert_eq!(
            [0, 1_709_251_199_999, 1_735_689_600_000].map(super::day),
            ["1970-01-01", "2024-02-29", "2025-01-01"]
        );
    }
}
