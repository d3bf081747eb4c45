use deskhand_bridge::{Hit, Verb};
use deskhand_protocol::{Message, SourceState, ToolStatus};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Waiting, one_line, out_of_pages, pages_left, take_step};
use crate::web::loose::{self, Fields};
use crate::web::report::Report;
use crate::{Context, Description, Effect, Outcome, Tool};

const MAX_HITS: usize = 10;
/// An address that is cut cannot be read, so a longer one is left out.
const MAX_ADDRESS_BYTES: usize = 1_200;
const NEEDS_EXTENSION: &str = "Nothing was searched: that needs Deskhand's browser extension, which is not installed. \
    With it you could search the web and read any page, signed-in ones too. Without it `web_read` still reads project \
    files, and addresses whose sites allow it. Tell the user that they can install it from Settings, Browser, and do not \
    present what you remember as researched.";
const SNIPPETS: &str = "A snippet supports nothing, and may contradict its page. Read the pages that matter with \
    `web_read`, which gives them the numbers to cite.";

#[derive(Deserialize)]
#[serde(try_from = "Fields")]
pub struct WebSearch {
    query: String,
}

impl TryFrom<Fields> for WebSearch {
    type Error = String;

    fn try_from(fields: Fields) -> Result<Self, String> {
        Ok(Self { query: loose::text(&fields, &["query", "q", "queries"])?.ok_or("`query` is missing")? })
    }
}

impl Tool for WebSearch {
    const NAME: &str = "web_search";
    const EFFECT: Effect = Effect::Reads;
    const ABOUT: &str = "Search the web. For more than a quick look-up, load the research skill.";

    fn parameters() -> Value {
        json!({"type": "object", "required": ["query"], "properties": {"query": {"type": "string"}}})
    }

    fn describe(&self) -> Description {
        let title = Message::new("step-web-search").with("query", one_line(&self.query, 200));
        Description { title, input: String::new() }
    }

    async fn run(self, context: Context<'_>) -> Result<Outcome, Outcome> {
        let research = context.browser.research();
        if pages_left(research) == 0 {
            return Err(Outcome::error(format!("Nothing was searched. {}", out_of_pages(research))));
        }
        take_step(research)?;
        let _waiting = Waiting::on(research, Message::new("research-searching"));
        let Some(mut result) = research.work_if_installed(Verb::Search(self.query)).await? else {
            research.offer_extension();
            return Err(Outcome::error(NEEDS_EXTENSION));
        };
        let shelf = research.shelf();
        let entry = |hit: &Hit| {
            let read = shelf.find(&hit.url).filter(|source| source.state == SourceState::Read);
            let read = read.map(|source| format!(" (already read as [{}])", source.number)).unwrap_or_default();
            let (title, snippet) = (one_line(&hit.title, 200), one_line(&hit.snippet, 500));
            format!("- {title}{read}\n  {}\n  {snippet}", one_line(&hit.url, MAX_ADDRESS_BYTES)).trim_end().to_string()
        };
        let hits = std::mem::take(&mut result.hits);
        let mut report = Report::from(result);
        report.data = hits.iter().filter(|hit| hit.url.len() <= MAX_ADDRESS_BYTES).take(MAX_HITS).map(entry).collect();
        if report.result.status == ToolStatus::Ok {
            let advice = if report.data.is_empty() { "Nothing was found. Try other or fewer words." } else { SNIPPETS };
            report.notes.push(advice.into());
        }
        Ok(report.outcome(context))
    }
}
