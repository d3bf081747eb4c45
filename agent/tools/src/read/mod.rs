//! `read`: a file a page at a time, an image, a directory's listing, or a search of either.

mod listing;
mod page;
mod scans;
mod search;

use base64::prelude::{BASE64_STANDARD, Engine};
use deskhand_models::Image;
use deskhand_process::{FileErrorKind, Job, ROOT};
use deskhand_protocol::Message;
use deskhand_workspace::path;
use deskhand_workspace::text::Text;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Context, Description, Effect, Outcome, Tool, file_error, locate};

use page::Page;
pub use search::{MAX_ENTRIES, is_searched};

/// Providers take 5 MB of Base64.
const MAX_IMAGE_BYTES: usize = 3_750_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Read {
    #[serde(alias = "file_path")]
    path: String,
    find: Option<String>,
    #[serde(alias = "offset")]
    line: Option<usize>,
    column: Option<usize>,
    limit: Option<usize>,
    transcribe: Option<String>,
}

impl Tool for Read {
    const NAME: &str = "read";
    const EFFECT: Effect = Effect::Reads;
    const ABOUT: &str = "Read a text file, image, Office file or PDF, or list a directory (\".\" is the project). \
        With `find`, search the file, or the names and text of all files in the directory. Long results come in pages.";

    fn parameters() -> Value {
        json!({"type": "object", "required": ["path"], "properties": {
            "path": {"type": "string"},
            "find": {"type": "string", "description": "Text or a regular expression; case is ignored"},
            "line": {"type": "integer", "description": "The line to start at, from 1"},
            "column": {"type": "integer", "description": "The character to start at, in a very long line"},
            "limit": {"type": "integer", "description": "The most lines to show"},
            "transcribe": {"type": "string", "description": "Scanned pages of a PDF to turn into text: \"all\", or like \"2,5-9\". The user is asked first"},
        }})
    }

    fn describe(&self) -> Description {
        let is_project = path::from_project(&self.path) == ROOT;
        let title = match self.query() {
            Some(query) if is_project => Message::new("step-search-project").with("query", query),
            Some(query) => Message::new("step-search").with("query", query).with("path", &self.path),
            None if is_project => Message::new("step-list-project"),
            None => Message::new("step-read").with("path", &self.path),
        };
        Description { title, input: String::new() }
    }

    async fn run(self, context: Context<'_>) -> Result<Outcome, Outcome> {
        let file = locate(&self.path)?;
        let is_dir = match context.host.workspace().stat(&file).await {
            Ok(stat) => stat.is_dir,
            Err(error) if error.kind == FileErrorKind::NotFound => return Err(listing::not_found(context, &file).await),
            Err(error) => return Err(file_error(&file)(error)),
        };
        let text = match (is_dir, self.query()) {
            (true, None) => listing::list(context, &file).await?,
            (true, Some(query)) => search::in_directory(context, &file, query).await?,
            (false, query) => match (load(context, &file, self.transcribe.as_deref()).await?, query) {
                (Content::Image(image), _) => {
                    return Ok(Outcome {
                        images: vec![image],
                        ..Outcome::ok(format!("The image {}:", path::display(&file)))
                    });
                }
                (Content::Text(text), Some(query)) => search::in_text(&text, query),
                (Content::Text(text), None) => text,
            },
        };
        let page =
            page::cut(&text, self.line.unwrap_or(1), self.column.unwrap_or(1), self.limit).map_err(Outcome::error)?;
        let shown =
            if is_dir { page.text.trim_end().into() } else { crate::output::quote(path::display(&file), &page.text) };
        Ok(Outcome::ok([Some(shown), page.note].into_iter().flatten().collect::<Vec<_>>().join("\n")))
    }
}

impl Read {
    fn query(&self) -> Option<&str> {
        self.find.as_deref().filter(|query| !query.is_empty())
    }
}

/// The first page of a file's text, or of the lines that match `query`.
pub(crate) async fn first_page(context: Context<'_>, file: &str, query: Option<&str>) -> Result<Page, Outcome> {
    let text = match (load(context, file, None).await?, query) {
        (Content::Image(_), _) => "It is an image, which `read` shows.".into(),
        (Content::Text(text), Some(query)) => search::in_text(&text, query),
        (Content::Text(text), None) => text,
    };
    page::cut(&text, 1, 1, None).map_err(Outcome::error)
}

pub(crate) async fn whole_text(context: Context<'_>, file: &str) -> Result<String, Outcome> {
    match load(context, file, None).await? {
        Content::Text(text) => Ok(text),
        Content::Image(_) => Err(Outcome::error("It is an image, which has no text. `read` shows it.")),
    }
}

enum Content {
    Text(String),
    Image(Image),
}

async fn load(context: Context<'_>, file: &str, transcribe: Option<&str>) -> Result<Content, Outcome> {
    let (Context { host, actor, .. }, shown) = (context, path::display(file));
    if is_office_file(file) {
        let output = host.run(actor, office_read(file, None)).await;
        let text = String::from_utf8_lossy(&output.stdout).into();
        return match output.exit_code {
            0 if path::extension(file) == "pdf" => {
                scans::fill_in(context, file, text, transcribe).await.map(Content::Text)
            }
            0 => Ok(Content::Text(text)),
            _ => Err(Outcome::error(String::from_utf8_lossy(&output.stderr).trim())),
        };
    }
    let bytes = host.workspace().read(actor, file).await.map_err(file_error(file))?;
    match image_type(&bytes) {
        Some(_) if bytes.len() > MAX_IMAGE_BYTES => Err(Outcome::error(format!(
            "{shown} is over the 3.7 MB that models accept. Ask the user for a smaller copy."
        ))),
        Some(media_type) => {
            Ok(Content::Image(Image { media_type: media_type.into(), base64: BASE64_STANDARD.encode(bytes) }))
        }
        None => match Text::decode(&bytes) {
            Some(text) => Ok(Content::Text(text.content)),
            None => Err(Outcome::error(format!(
                "{shown} is a binary file of {} bytes, in a format that `read` cannot show.",
                bytes.len()
            ))),
        },
    }
}

/// Whether only the `office` command can give this file's text.
pub fn is_office_file(file: &str) -> bool {
    ["xlsx", "xlsm", "xlsb", "xls", "ods", "docx", "dotx", "doc", "pptx", "ppt", "pdf"]
        .contains(&path::extension(file).as_str())
}

/// The job that prints a file as Markdown.
pub fn office_read(file: &str, max_rows: Option<usize>) -> Job {
    let limit = max_rows.into_iter().flat_map(|rows| ["--max-rows".into(), rows.to_string()]);
    Job {
        program: "office".into(),
        args: ["read".into(), file.into()].into_iter().chain(limit).collect(),
        cwd: ROOT.into(),
        ..Job::default()
    }
}

/// The media type of the images that every provider accepts, told by content.
pub fn image_type(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some("image/png"),
        [0xFF, 0xD8, 0xFF, ..] => Some("image/jpeg"),
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => Some("image/gif"),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some("image/webp"),
        _ => None,
    }
}
