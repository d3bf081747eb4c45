use deskhand_bridge::{Download, Mode, Reading, Verb};
use deskhand_protocol::{Message, ToolStatus};
use serde::Deserialize;
use serde_json::{Value, json};

use super::downloads::{self, Place};
use super::loose::{self, Fields};
use super::report::Report;
use super::rows::{self, Sheet};
use crate::output::excerpt;
use crate::{Context, Description, Effect, Outcome, Tool};

const MODES: [(&str, Mode); 6] = [
    ("elements", Mode::Elements),
    ("text", Mode::Text),
    ("rows", Mode::Rows),
    ("forms", Mode::Forms),
    ("selection", Mode::Selection),
    ("screenshot", Mode::Screenshot),
];

#[derive(Deserialize)]
#[serde(try_from = "Fields")]
pub struct PageRead {
    reading: Reading,
    path: Option<String>,
    append: bool,
    next: Option<String>,
}

impl TryFrom<Fields> for PageRead {
    type Error = String;

    fn try_from(fields: Fields) -> Result<Self, String> {
        let path = loose::text(&fields, &["path", "file"])?;
        let mode = match loose::keyword(&fields, &["mode"])?.as_deref() {
            None if path.is_some() => Mode::Rows,
            None | Some("snapshot") => Mode::Elements,
            Some("markdown" | "content") => Mode::Text,
            Some("table" | "tables" | "list") => Mode::Rows,
            Some("form") => Mode::Forms,
            Some(word) => {
                let known = MODES.iter().find(|(name, _)| *name == word);
                known.ok_or_else(|| format!("`mode` must be one of {}", MODES.map(|(name, _)| name).join(", ")))?.1
            }
        };
        let append = loose::flag(&fields, &["append"])?;
        if path.is_some() && ![Mode::Rows, Mode::Screenshot].contains(&mode) {
            return Err("`path` goes only with the modes rows and screenshot".into());
        }
        if append && path.is_none() && mode == Mode::Rows {
            return Err("`append` needs the `path` of the file to add to".into());
        }
        let (find, part) = (loose::text(&fields, &["find", "query"])?, loose::number(&fields, &["part", "page"])?);
        let next = loose::text(&fields, &["next"])?;
        if next.is_some() && (mode != Mode::Rows || path.is_none()) {
            return Err("`next` needs the mode rows and a `path`".into());
        }
        Ok(Self { reading: Reading { mode, find, part, columns: Vec::new() }, path, append, next })
    }
}

impl Tool for PageRead {
    const NAME: &str = "page_read";
    const EFFECT: Effect = Effect::Reads;
    const ABOUT: &str = "Read the tab. `elements` (the default) shows what is in view, with refs such as [12]; `text` \
        gives the main text or a PDF; `rows` takes a table or list.";

    fn parameters() -> Value {
        json!({"type": "object", "properties": {
            "mode": {"type": "string", "enum": MODES.map(|(name, _)| name)},
            "find": {"type": "string", "description": "Searches the whole page"},
            "part": {"type": "integer", "description": "A part of a long page, or which table, from 1"},
            "path": {"type": "string", "description": "A .csv file to save all the rows to"},
            "append": {"type": "boolean"},
            "next": {"type": "string", "description": "The name of the next-page button, to save every page"},
        }})
    }

    fn describe(&self) -> Description {
        let mode = MODES.iter().find(|(_, mode)| *mode == self.reading.mode).map_or("", |(name, _)| name);
        let title = match (&self.path, &self.reading.find) {
            (Some(path), _) => Message::new("step-page-save").with("path", path),
            (None, Some(query)) => Message::new("step-page-find").with("query", excerpt(query, 100)),
            (None, None) => Message::new("step-page-read").with("mode", mode),
        };
        Description { title, input: String::new() }
    }

    async fn run(self, context: Context<'_>) -> Result<Outcome, Outcome> {
        let (sheet, place) = match (&self.path, self.reading.mode) {
            (Some(path), Mode::Rows) => (Some(Sheet::at(context, path, self.append)?), None),
            (Some(path), _) => (None, Some(Place::at(context, path).await?)),
            (None, _) => (None, None),
        };
        let mut report = Report::from(context.browser.work(Verb::Read(self.reading.clone())).await?);
        let columns = report.result.rows.as_ref().map(|rows| rows.header.clone()).unwrap_or_default();
        rows::receive(context, &mut report, sheet.clone()).await;
        if let (Some(sheet), Some(next), ToolStatus::Ok) = (sheet, &self.next, report.result.status) {
            super::paging::save_rest(context, &mut report, sheet, columns, next).await;
        }
        if let Some(file) = place.as_ref().and_then(|_| report.result.screenshot.clone()) {
            report.result.downloads.push(Download { file, action: Some(0), is_for_reading: false });
        }
        downloads::receive(context, &mut report, &[place], self.reading.find.as_deref()).await;
        Ok(report.outcome(context))
    }
}
