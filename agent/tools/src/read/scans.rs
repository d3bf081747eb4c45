//! The scanned pages of a PDF, which a model turns into text once the user has agreed to the cost.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use base64::prelude::{BASE64_STANDARD, Engine};
use deskhand_models::Image;
use deskhand_process::{FileOp, Job, ROOT, TMP};
use deskhand_protocol::{Card, Message};
use deskhand_workspace::path;
use futures::{StreamExt, stream};

use crate::{Context, Outcome, file_error};

/// How `office read` heads a page, and how it ends its notice of one that has to be looked at.
const HEADING: &str = "## Page ";
const NOTICE_END: &str = "`office render` draws it.*";

const MAX_PAGES: usize = 200;
const PAGES_AT_ONCE: usize = 4;
/// A picture of 1,500 pixels costs about 2,000, and a full page of text about 800.
const TOKENS_PER_PAGE: usize = 3_000;
const HINT: &str = "*Some pages are scans. To have them turned into text, call `read` again with `transcribe`.*";
const CAUTION: &str = "*Transcribed from a scan by a model, which may have misread some of it.*";

/// Puts the words of scanned pages into `text`: those transcribed before, and the `wanted` ones.
pub async fn fill_in(context: Context<'_>, file: &str, text: String, wanted: Option<&str>) -> Result<String, Outcome> {
    let notices = notices(&text);
    if notices.is_empty() {
        return Ok(text);
    }
    let workspace = context.host.workspace();
    let mut hasher = DefaultHasher::new();
    workspace.peek(file).await.map_err(file_error(file))?.hash(&mut hasher);
    let stem = format!("{TMP}/scan-{:016x}", hasher.finish());
    let mut words = BTreeMap::new();
    for page in notices.values() {
        if let Ok(known) = workspace.peek(&format!("{stem}-{page}.md")).await {
            words.insert(*page, Ok(String::from_utf8_lossy(&known).into_owned()));
        }
    }
    let ranges = wanted.map_or(Ok(Vec::new()), ranges)?;
    let is_due =
        |page: &usize| !words.contains_key(page) && ranges.iter().any(|(from, to)| (from..=to).contains(&page));
    let due: Vec<usize> = notices.values().copied().filter(is_due).collect();
    if let Some((first, rest)) = due.split_first() {
        confirm(context, file, &due).await?;
        let stem = &stem;
        let one = |page| async move { (page, transcribe(context, file, stem, page).await) };
        // A model that cannot see fails on every page alike, so one goes first.
        let text = one(*first).await.1.map_err(|cause| {
            Outcome::error(format!(
                "Page {first} could not be transcribed: {cause}. The model may be one that cannot see. Tell the user."
            ))
        })?;
        words.insert(*first, Ok(text));
        words.extend(stream::iter(rest.iter().copied()).map(one).buffered(PAGES_AT_ONCE).collect::<Vec<_>>().await);
    }
    let hint = (words.len() < notices.len()).then(|| format!("{HINT}\n\n"));
    let lines =
        text.lines().enumerate().map(|(index, line)| match notices.get(&index).and_then(|page| words.get(page)) {
            Some(Ok(words)) => format!("{CAUTION}\n\n{words}\n"),
            Some(Err(cause)) => format!("*This page is a scan, and could not be transcribed: {cause}.*\n"),
            None => format!("{line}\n"),
        });
    Ok(hint.into_iter().chain(lines).collect())
}

/// The page of each line that stands for a scan, by the line's index.
fn notices(text: &str) -> BTreeMap<usize, usize> {
    let lines: Vec<_> = text.lines().collect();
    let notice = |(index, lines): (usize, &[&str])| {
        let page = lines[0].strip_prefix(HEADING)?.parse().ok()?;
        lines[2].ends_with(NOTICE_END).then_some((index + 2, page))
    };
    lines.windows(3).enumerate().filter_map(notice).collect()
}

fn ranges(wanted: &str) -> Result<Vec<(usize, usize)>, Outcome> {
    let range = |range: &str| match range.trim().split_once('-') {
        _ if range.trim() == "all" => Some((1, usize::MAX)),
        Some((from, "")) => Some((from.trim().parse().ok()?, usize::MAX)),
        Some((from, to)) => from.trim().parse().ok().zip(to.trim().parse().ok()),
        None => range.trim().parse().ok().map(|page| (page, page)),
    };
    let ranges: Option<_> = wanted.split(',').map(range).collect();
    ranges.ok_or_else(|| Outcome::error("`transcribe` takes \"all\", or pages such as \"2,5-9\"."))
}

async fn confirm(context: Context<'_>, file: &str, pages: &[usize]) -> Result<(), Outcome> {
    if pages.len() > MAX_PAGES {
        return Err(Outcome::error(format!("That is {} pages. Ask for at most {MAX_PAGES} at a time.", pages.len())));
    }
    let title = Message::new("approve-scans")
        .count("pages", pages.len())
        .count("thousands", pages.len() * TOKENS_PER_PAGE / 1000);
    let numbers: Vec<_> = pages.iter().map(usize::to_string).collect();
    let subject = format!("{}: {}", path::display(file), numbers.join(", "));
    match context.host.ask(Card::Approval { title, subject }).await.as_str() {
        "allow" => Ok(()),
        _ => Err(Outcome::denied(
            "The user declined to send these pages. Do not look at them another way; say that they were not read.",
        )),
    }
}

async fn transcribe(
    Context { host, actor, .. }: Context<'_>,
    file: &str,
    stem: &str,
    page: usize,
) -> Result<String, String> {
    let (workspace, picture) = (host.workspace(), format!("{stem}-{page}.png"));
    let args = ["render", file, &picture, "--page", &page.to_string()].map(String::from).into();
    let drawn = host.run(actor, Job { program: "office".into(), args, cwd: ROOT.into(), ..Job::default() }).await;
    let bytes =
        workspace.peek(&picture).await.map_err(|_| String::from_utf8_lossy(&drawn.stderr).trim().to_string())?;
    // Either would only cost room or a second transcription, were it to fail.
    let _ = workspace.file(actor, FileOp::Remove { path: picture, recursive: false }).await;
    let words =
        host.transcribe(Image { media_type: "image/png".into(), base64: BASE64_STANDARD.encode(bytes) }).await?;
    let _ = workspace.file(actor, FileOp::Write(format!("{stem}-{page}.md"), words.clone().into())).await;
    Ok(words)
}
