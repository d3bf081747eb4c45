//! Keeping what a tool returns to a size that a model can afford.

use deskhand_process::{FileOp, TMP};

use crate::Context;

/// In bytes, which track tokens better than characters do.
pub const MAX_OUTPUT: usize = 24_000;
const HEAD: usize = 8_000;
const TAIL: usize = 6_000;

/// Cuts long text in the middle, and keeps all of it in a file.
pub async fn shorten(context: Context<'_>, text: String) -> String {
    if text.len() <= MAX_OUTPUT {
        return text;
    }
    let (head, tail) = (&text[..text.floor_char_boundary(HEAD)], &text[text.ceil_char_boundary(text.len() - TAIL)..]);
    let head = head.rfind('\n').filter(|end| *end > HEAD / 2).map_or(head, |end| &head[..end]);
    let tail = tail.find('\n').filter(|start| *start < TAIL / 2).map_or(tail, |start| &tail[start + 1..]);
    let kept = match keep(context, &text).await {
        Some(file) => format!("All {} lines are in {file}", text.lines().count()),
        None => "It could not be saved, so ask for less at a time".into(),
    };
    format!("{head}\n[… {} bytes left out. {kept} …]\n{tail}", text.len() - head.len() - tail.len())
}

async fn keep(context: Context<'_>, text: &str) -> Option<String> {
    let workspace = context.host.workspace();
    let taken = workspace.names(TMP).await.ok()?;
    let name = (1..).map(|number| format!("output-{number}.txt")).find(|name| !taken.contains_key(name))?;
    let file = format!("{TMP}/{name}");
    workspace.file(context.actor, FileOp::Write(file.clone(), text.into())).await.ok().map(|_| file)
}

/// The start of `text`, with a mark if there was more.
pub fn excerpt(text: &str, bytes: usize) -> String {
    if text.len() <= bytes { text.into() } else { format!("{}…", &text[..text.floor_char_boundary(bytes)]) }
}

/// Marks a file's content as data, with a tag that the content cannot close.
pub fn quote(file: &str, content: &str) -> String {
    let mut tag = "file".to_string();
    while content.contains(&format!("</{tag}>")) {
        tag.push('_');
    }
    format!("<{tag} path={file:?}>\n{}\n</{tag}>", content.strip_suffix('\n').unwrap_or(content))
}
