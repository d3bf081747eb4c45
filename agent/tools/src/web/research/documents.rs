//! Files as sources: those of the project, and those that a site gives in place of a page.

use std::hash::{DefaultHasher, Hash, Hasher};

use deskhand_bridge::Article;
use deskhand_process::{FileOp, ROOT, TMP};
use deskhand_workspace::text::Text;
use deskhand_workspace::{Actor, path};

use super::pages::failed;
use super::{TAB, front, html};
use crate::read::{is_office_file, office_read, whole_text};
use crate::web::open::with_scheme;
use crate::web::uploads::MEDIA_TYPES;
use crate::{Context, Outcome, file_error, locate};

/// The rest of `/tmp` is scratch, where nothing shows who wrote a file.
const SOURCE_DIRS: [&str; 3] = [ROOT, "/tmp/attachments", "/tmp/downloads"];
/// Where `read` keeps the words of scanned pages.
const TRANSCRIPTS: &str = "/tmp/scan-";
const TEXT_ENDINGS: [&str; 9] = ["md", "txt", "csv", "tsv", "json", "xml", "html", "htm", "log"];

/// What `given` names on the web, or `None` if it names a file.
pub async fn web_address(context: Context<'_>, given: &str) -> Option<String> {
    let tab = given.get(..3).filter(|start| start.eq_ignore_ascii_case("tab")).map(|_| &given[3..]);
    let tab = tab.filter(|rest| rest.starts_with([':', ' '])).map(|rest| rest.trim_start_matches([':', ' ']));
    if let Some(id) = tab.and_then(|id| id.parse::<i64>().ok()) {
        return Some(format!("{TAB}{id}"));
    }
    if given.contains("://") {
        return Some(given.into());
    }
    let is_file_name = is_office_file(given) || TEXT_ENDINGS.contains(&path::extension(given).as_str());
    let exists = context.host.workspace().stat(&path::from_project(given)).await.is_ok();
    Some(with_scheme(given.into())).filter(|url| url != given && !exists && (given.contains('/') || !is_file_name))
}

pub async fn from_project(context: Context<'_>, given: &str) -> Result<Article, Outcome> {
    let file = locate(given)?;
    let file = context.host.workspace().resolve(&file).await.map_err(file_error(&file))?;
    let own = context.browser.research().own_files();
    let has_own_transcript = path::extension(&file) == "pdf" && own.iter().any(|own| own.starts_with(TRANSCRIPTS));
    if own.contains(&file) || has_own_transcript {
        return Err(Outcome::denied("You wrote or changed this file, so it is no source. Cite what it was made from."));
    }
    if context.host.workspace().is_private(&file) {
        return Err(Outcome::denied("The user keeps this file private. Work without it, or ask them."));
    }
    if !SOURCE_DIRS.iter().any(|dir| path::is_under(&file, dir)) {
        return Err(Outcome::error("Only a file of the project, an attachment or a download can be a source."));
    }
    let text = whole_text(context, &file).await?;
    let mut article = match path::extension(&file).as_str() {
        "html" | "htm" => html::article(&text, ""),
        _ => Article { text, ..Article::default() },
    };
    if path::extension(&file) == "pdf" {
        front::fill(&mut article);
    }
    if article.title.is_empty() {
        article.title = path::name(&file).into();
    }
    Ok(Article { url: path::display(&file).into(), ..article })
}

/// Gives `article` the text of these bytes.
pub async fn from_site(
    context: Context<'_>,
    article: Article,
    name: &str,
    media_type: &str,
    bytes: Vec<u8>,
) -> Article {
    let media_type = media_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
    let ending = office_ending(name, &media_type, &bytes);
    let text = match &ending {
        Some(ending) => office_text(context, ending, bytes).await,
        None => Text::decode(&bytes).map(|text| text.content).filter(|_| !media_type.starts_with("image/")),
    };
    let Some(text) = text else {
        return failed("It is a file that is damaged, locked, or of a kind that has no text.");
    };
    if media_type.contains("html") || media_type.is_empty() && text.trim_start().starts_with('<') {
        return Article { url: article.url.clone(), ..html::article(&text, &article.url) };
    }
    let mut article = Article { text, ..article };
    if matches!(ending.as_deref(), Some("pdf" | "docx")) {
        // A browser calls a file's tab by the file's name.
        if article.title == name {
            article.title.clear();
        }
        front::fill(&mut article);
    }
    let heading = article.text.lines().take(20).find_map(|line| line.strip_prefix("# "));
    let title = [&article.title, heading.unwrap_or_default(), name].into_iter().find(|title| !title.trim().is_empty());
    Article { title: title.unwrap_or_default().into(), ..article }
}

/// Told by content first, since sites name and label their files carelessly.
fn office_ending(name: &str, media_type: &str, bytes: &[u8]) -> Option<String> {
    if bytes.starts_with(b"%PDF-") {
        return Some("pdf".into());
    }
    let labelled = MEDIA_TYPES.iter().find(|(_, known)| *known == media_type).map(|(ending, _)| ending.to_string());
    let named = (!media_type.starts_with("text/")).then(|| path::extension(name));
    labelled.into_iter().chain(named).find(|ending| is_office_file(&format!("a.{ending}")))
}

async fn office_text(Context { host, actor, .. }: Context<'_>, ending: &str, bytes: Vec<u8>) -> Option<String> {
    let mut hasher = DefaultHasher::new();
    bytes.hash(&mut hasher);
    let file = format!("{TMP}/source-{:016x}.{ending}", hasher.finish());
    // An actor of its own, so that the file is not logged as one that the model wrote.
    let actor = Actor::new(&actor.author, &actor.turn);
    host.workspace().file(&actor, FileOp::Write(file.clone(), bytes)).await.ok()?;
    let output = host.run(&actor, office_read(&file, None)).await;
    // A failure only costs room.
    let _ = host.workspace().file(&actor, FileOp::Remove { path: file, recursive: false }).await;
    (output.exit_code == 0).then(|| String::from_utf8_lossy(&output.stdout).into())
}
