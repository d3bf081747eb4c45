use std::collections::HashSet;

use deskhand_policy::Address;
use deskhand_protocol::{Message, Source, SourceState, SourceText};
use deskhand_workspace::path;
use serde::Deserialize;
use serde_json::{Value, json};

use super::keeper::Keeper;
use super::present::{Entry, present};
use super::shelf::{Shelf, key};
use super::{Waiting, documents, one_line, out_of_pages, pages, pages_left, take_step};
use crate::web::loose::{self, Fields};
use crate::{Context, Description, Effect, Outcome, Tool};

const MAX_ADDRESSES: usize = 20;
const NAMED_SITES: usize = 4;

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
