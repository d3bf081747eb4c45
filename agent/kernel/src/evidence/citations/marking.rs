//! Putting "unverified" into a report file, and taking it out.

use std::collections::{BTreeSet, HashSet};

use deskhand_citations::{citations, mark_unverified};
use deskhand_process::{FileOp, Job, ROOT};
use deskhand_protocol::{Check, Evidence, Message};
use deskhand_tools::read::office_read;
use deskhand_workspace::{Actor, path};
use serde_json::json;

use super::documents::{Document, FLAGS, Form, unescaped};
use crate::evidence::Report;
use crate::{Host, act};

/// How much of a claim's end is searched for, to find its place in a Word file or a deck.
const ANCHOR_CHARS: usize = 40;

/// Whether a citation is unverified, by its number and claim. `None` leaves it as it is.
type Flags<'a> = &'a dyn Fn(usize, &str) -> Option<bool>;

/// Marks what still fails once the answer is final, as writes of its turn.
pub async fn mark_reports(host: &dyn Host, actor: &Actor, report: &mut Report) {
    if report.documents.is_empty() {
        return;
    }
    host.workspace().begin_job();
    for document in &report.documents {
        let shown = path::display(&document.file);
        let own = report.citations.iter().filter(|citation| citation.file.as_deref() == Some(shown));
        let failing = own.filter(|citation| citation.check == Check::Unverified);
        let failing: HashSet<_> = failing.map(|citation| (citation.number, citation.claim.as_str())).collect();
        if !write(host, actor, document, &|number, claim| Some(failing.contains(&(number, claim)))).await {
            let finding = Message::new("evidence-unmarked").with("path", shown);
            report.evidence.push(Evidence { finding, holds: false, path: Some(shown.into()) });
        }
    }
    act::finish(host, actor).await;
}

/// Returns whether the file now shows `flags`.
pub async fn write(host: &dyn Host, actor: &Actor, document: &Document, flags: Flags<'_>) -> bool {
    let (workspace, file) = (host.workspace(), &document.file);
    let marked = mark_unverified(&document.markdown, flags);
    match &document.form {
        Form::Office => edit(host, actor, document, flags).await,
        Form::Opaque => true,
        _ if marked == document.markdown => true,
        Form::Text => {
            // A file in another encoding would be damaged.
            workspace.read(actor, file).await.is_ok_and(|bytes| bytes == document.markdown.as_bytes())
                && workspace.file(actor, FileOp::Write(file.clone(), marked.into_bytes())).await.is_ok()
        }
        Form::Converted(recipe) => {
            let args = [&["convert".into(), "-".into(), file.clone()], &recipe.args[..]].concat();
            // Pictures are beside the input, but a template is where the command ran.
            for cwd in [path::parent(&recipe.input), ROOT] {
                let (args, stdin) = (args.clone(), marked.clone().into_bytes());
                if host.run(actor, Job { args, stdin, cwd: cwd.into(), ..office_read(file, None) }).await.exit_code == 0
                {
                    return true;
                }
            }
            false
        }
    }
}

/// Adds or removes the word after each claim of a file that has no recipe.
async fn edit(host: &dyn Host, actor: &Actor, document: &Document, flags: Flags<'_>) -> bool {
    let file = &document.file;
    let cited = citations(&document.markdown);
    let failing: HashSet<_> = cited.iter().filter(|(n, claim)| flags(*n, claim) == Some(true)).map(|c| &c.1).collect();
    let claims: BTreeSet<_> = cited.iter().filter(|(n, claim)| flags(*n, claim).is_some()).map(|c| &c.1).collect();
    let read = host.run(actor, office_read(file, None)).await;
    let text = unescaped(&String::from_utf8_lossy(&read.stdout)).replace('*', "");
    let mut is_done = true;
    for claim in claims {
        let cell = claim.split('|').max_by_key(|cell| cell.len()).unwrap_or(claim);
        let words = cell.trim().trim_end_matches(['.', '。']);
        let anchor = &words[words.char_indices().rev().take(ANCHOR_CHARS).last().map_or(0, |(at, _)| at)..];
        let marked = format!("{anchor} [unverified]");
        // `office convert` puts the word after the full stop and the footnote.
        let is_next = |rest: &str| {
            let rest = rest.trim_start_matches(|sign: char| !sign.is_alphabetic() && sign != '\n');
            FLAGS.iter().any(|flag| rest.starts_with(flag))
        };
        let (find, with) = match (failing.contains(claim), text.split(anchor).skip(1).any(is_next)) {
            (true, false) => (anchor, marked.as_str()),
            (false, true) => (marked.as_str(), anchor),
            _ => continue,
        };
        let args =
            vec!["edit".into(), file.clone(), json!([{"op": "replace", "find": find, "with": with}]).to_string()];
        is_done &= host.run(actor, Job { args, ..office_read(file, None) }).await.exit_code == 0;
    }
    is_done
}
