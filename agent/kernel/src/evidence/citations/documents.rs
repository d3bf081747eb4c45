//! The Markdown behind a report file.

use std::collections::{HashMap, HashSet};

use deskhand_citations::{citations, unescape_marks};
use deskhand_process::{FileOp, TMP};
use deskhand_protocol::{Citation, SOURCES_DIR, Source};
use deskhand_tools::read::office_read;
use deskhand_workspace::{Actor, path};
use serde::Deserialize;
use sha2::{Digest, Sha256};

use crate::Host;

const TEXT: [&str; 3] = ["md", "markdown", "txt"];
const OFFICE: [&str; 3] = ["docx", "pptx", "pdf"];
/// How `office convert` ends the word that it puts after an unverified claim.
pub const FLAGS: [&str; 3] = ["unverified]", "未核实]", "未核實]"];

pub struct Document {
    /// Absolute.
    pub file: String,
    pub markdown: String,
    pub form: Form,
    /// Citations that the file had before this conversation wrote to it. Their numbers are not ours.
    pub inherited: HashSet<(usize, String)>,
}

pub enum Form {
    Text,
    Converted(Recipe),
    /// What `office read` gives.
    Office,
    /// A PDF that names sources. Without a recipe its footnotes cannot be tied to their claims.
    Opaque,
}

/// What `office convert` left.
#[derive(Deserialize)]
pub struct Recipe {
    markdown: String,
    pub input: String,
    pub args: Vec<String>,
}

impl Document {
    /// `None` if it is no report, or cites nothing.
    pub async fn load(host: &dyn Host, file: &str, sources: &[Source]) -> Option<Self> {
        let (workspace, extension) = (host.workspace(), path::extension(file));
        let is_text = TEXT.contains(&extension.as_str());
        if !is_text && !OFFICE.contains(&extension.as_str()) || workspace.is_private(file) {
            return None;
        }
        let bytes = workspace.peek(file).await.ok()?;
        let hash: String = Sha256::digest(&bytes).iter().map(|byte| format!("{byte:02x}")).collect();
        let (text, form) = match is_text {
            true => (String::from_utf8_lossy(&bytes).into_owned(), Form::Text),
            false => {
                let actor = Actor::new("evidence", "");
                let read = host.run(&actor, office_read(file, None)).await;
                workspace.forget_reads(&actor.author);
                (with_marks(&unescaped(&String::from_utf8_lossy(&read.stdout)), sources), Form::Office)
            }
        };
        let recipe = workspace.peek(&format!("{SOURCES_DIR}/reports/{hash}.json")).await.ok();
        let recipe = recipe.and_then(|json| serde_json::from_slice::<Recipe>(&json).ok());
        let recipe = recipe.map(|recipe| Recipe { markdown: unescape_marks(&recipe.markdown), ..recipe });
        let (markdown, form) = match recipe.filter(|recipe| is_source_of(&recipe.markdown, &text, &extension)) {
            Some(recipe) => (recipe.markdown.clone(), Form::Converted(recipe)),
            None => (text, form),
        };
        let names_source = |source: &Source| source.address.contains("://") && markdown.contains(&source.address);
        let has_citations = !citations(&markdown).is_empty();
        let form = if has_citations { form } else { Form::Opaque };
        (has_citations || extension == "pdf" && sources.iter().any(names_source)).then(|| Self {
            file: file.into(),
            markdown,
            form,
            inherited: HashSet::new(),
        })
    }

    /// As [`Self::load`], for a file that `turn` wrote. `earlier` has the citations of the turns before it.
    pub async fn written(
        host: &dyn Host,
        file: &str,
        turn: &str,
        sources: &[Source],
        earlier: &[Citation],
    ) -> Option<Self> {
        let (mut document, workspace) = (Self::load(host, file, sources).await?, host.workspace());
        if matches!(document.form, Form::Converted(_)) {
            return Some(document);
        }
        if workspace.is_copy(file).await && !earlier.iter().any(|cited| document.markdown.contains(&cited.claim)) {
            return None;
        }
        let (actor, copy) = (Actor::new("evidence", ""), format!("{TMP}/.before.{}", path::extension(file)));
        if let Some(bytes) = workspace.before_turn(file, turn).await
            && workspace.file(&actor, FileOp::Write(copy.clone(), bytes)).await.is_ok()
        {
            let before = Self::load(host, &copy, sources).await;
            let _ = workspace.file(&actor, FileOp::Remove { path: copy, recursive: false }).await;
            document.inherited = before.iter().flat_map(|before| citations(&before.markdown)).collect();
            earlier.iter().for_each(|cited| _ = document.inherited.remove(&(cited.number, cited.claim.clone())));
        }
        Some(document)
    }
}

/// `office read` escapes the brackets of a mark.
pub fn unescaped(text: &str) -> String {
    text.replace("\\[", "[").replace("\\]", "]")
}

/// Turns each footnote that names sources into their marks.
fn with_marks(text: &str, sources: &[Source]) -> String {
    let notes = text.lines().filter_map(|line| line.strip_prefix("[^")?.split_once("]:"));
    let marks = |note: &str| {
        let is_named = |source: &&Source| {
            let ends = |rest: &str| !rest.starts_with(|next: char| next.is_alphanumeric() || "/?-_".contains(next));
            !source.address.is_empty() && note.split(&source.address).skip(1).any(ends)
        };
        sources.iter().filter(is_named).map(|source| format!("[{}]", source.number)).collect::<String>()
    };
    let notes: HashMap<_, _> = notes.map(|(id, note)| (id, marks(note))).collect();
    // An entry of a bibliography starts with its source's mark, and names it.
    let is_entry = |line: &str| line.trim_start_matches(['-', ' ']).starts_with('[') && !marks(line).is_empty();
    let text: String = text.split_inclusive('\n').filter(|line| !is_entry(line)).collect();
    let text = FLAGS.iter().fold(text, |text, flag| {
        [format!("**[{flag}**"), format!("[{flag}")]
            .iter()
            .fold(text, |text, shown| text.replace(&format!(" {shown}"), "").replace(shown, ""))
    });
    let mut parts = text.split("[^");
    let first = parts.next().unwrap_or_default().to_string();
    parts.fold(first, |done, part| match part.split_once(']') {
        Some((id, rest)) if !rest.starts_with(':') => done + notes.get(id).map_or("", String::as_str) + rest,
        _ => done + "[^" + part,
    })
}

/// The model can write a recipe too, so one counts only if the file really has its claims.
fn is_source_of(markdown: &str, text: &str, extension: &str) -> bool {
    const RUN: usize = 4;
    let letters = |text: &str| text.chars().filter(|letter| letter.is_alphabetic()).collect::<Vec<_>>();
    let (all, squeezed) = (letters(text), text.replace(char::is_whitespace, ""));
    let runs: HashSet<_> = all.windows(RUN).collect();
    let occurs = |(_, claim): &(usize, String)| {
        // A page may end within a sentence, and the cells of a row may wrap into each other.
        let (own, tenths) = (letters(claim), if claim.contains('|') { 4 } else { 7 });
        let mut numbers = claim.split(|sign: char| !sign.is_ascii_digit() && !",.".contains(sign));
        own.windows(RUN).filter(|run| runs.contains(run)).count() * 10 >= own.len().saturating_sub(RUN) * tenths
            && numbers.all(|number| squeezed.contains(number.trim_matches([',', '.'])))
    };
    let cited = citations(markdown);
    // A deck repeats marks at the foot of its slides, and a PDF's cannot be told from its text.
    let has_all = ["pptx", "pdf"].contains(&extension) || citations(text).len() <= cited.len();
    !cited.is_empty() && has_all && cited.iter().all(occurs)
}
