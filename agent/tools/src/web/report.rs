//! A result as the model gets it: all of a site's words between one pair of markers, then Deskhand's own.

use deskhand_bridge::WorkResult;
use deskhand_models::Image;
use deskhand_protocol::ToolStatus;

use super::markers::mark;
use crate::output::excerpt;
use crate::{Context, Outcome};

/// How much of the start of an outdated view is kept.
const HEAD_BYTES: usize = 600;
/// Short enough that cutting a long result in the middle leaves the closing marker.
const NOTES_BYTES: usize = 2_800;
const OUTDATED: &str = "[An old view of the page was left out here.]";

pub struct Report {
    pub result: WorkResult,
    /// More that came from the site, such as the names of its files.
    pub data: Vec<String>,
    pub notes: Vec<String>,
}

impl From<WorkResult> for Report {
    fn from(result: WorkResult) -> Self {
        Self { result, data: Vec::new(), notes: Vec::new() }
    }
}

impl Report {
    /// For a failure after the extension has done its part, which the model must still hear of.
    pub fn fail(&mut self, note: String) {
        if self.result.status == ToolStatus::Ok {
            self.result.status = ToolStatus::Error;
        }
        self.notes.push(note);
    }

    pub fn outcome(self, context: Context<'_>) -> Outcome {
        let Self { result, data, notes } = self;
        let notes = excerpt(&lines([result.note.as_str(), &notes.join("\n")]), NOTES_BYTES);
        let marked = |content: &str| match lines([content, &data.join("\n")]) {
            all if all.is_empty() => all,
            all => mark(context.browser.secret(), &all),
        };
        let is_view = result.is_view || result.screenshot.is_some();
        let stub = is_view.then(|| lines([&marked(head(&result.content)), &notes, OUTDATED]));
        let image = result.screenshot.map(|file| Image { media_type: file.media_type, base64: file.base64 });
        let text = lines([&marked(&result.content), &notes]);
        Outcome {
            status: result.status,
            images: image.into_iter().collect(),
            stub,
            submissions: result.submissions,
            ..Outcome::ok(if text.is_empty() && result.status == ToolStatus::Ok { "Done.".into() } else { text })
        }
    }
}

fn lines<const N: usize>(parts: [&str; N]) -> String {
    parts.map(str::trim_end).into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}

/// What the actions did and which page this is, which come before the first element.
fn head(content: &str) -> &str {
    let is_element = |line: &str| {
        let number = line.trim_start().strip_prefix('[').and_then(|rest| rest.split_once(']'));
        number.is_some_and(|(number, _)| number.parse::<u32>().is_ok())
    };
    let ends = content.split_inclusive('\n').take_while(|line| !is_element(line)).scan(0, |end, line| {
        *end += line.len();
        Some(*end)
    });
    &content[..ends.take_while(|end| *end <= HEAD_BYTES).last().unwrap_or(0)]
}
