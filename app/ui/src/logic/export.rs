//! A conversation as a Markdown file.

use deskhand_protocol::{Ending, Item, Message, PlanStatus, Step};

use super::{
    catalogue::{Text, t},
    citations,
};

const MAX_NAME_CHARS: usize = 80;

pub fn file_name(title: &str) -> String {
    let allowed = |character: char| !character.is_control() && !r#"/\:*?"<>|"#.contains(character);
    let stem: String = title.chars().filter(|character| allowed(*character)).take(MAX_NAME_CHARS).collect();
    let stem = stem.trim_matches([' ', '.']);
    format!("{}.md", if stem.is_empty() { t("conversation-untitled") } else { stem.into() })
}

pub fn markdown(title: &str, items: &[Item]) -> String {
    let mut blocks = vec![format!("# {title}")];
    let mut user_spoke_last = false;
    for item in items {
        let is_user = matches!(item, Item::User { .. });
        if is_user != user_spoke_last {
            blocks.push(format!("## {}", if is_user { t("speaker-you") } else { t("app-name") }));
        }
        user_spoke_last = is_user;
        match item {
            Item::User { text, attachments } => {
                blocks.push(text.clone());
                blocks.push(list(attachments.iter().map(|path| format!("`{path}`"))));
            }
            Item::Reply { withdrawn: true, .. } => blocks.push(format!("> {}", t("reply-withdrawn"))),
            Item::Reply { text, .. } => blocks.push(text.trim().into()),
            Item::Step(Step { title, input, result, .. }) => {
                blocks.push(format!("**{}**", title.text()));
                blocks.push(fenced(input));
                blocks.extend(result.iter().map(|result| fenced(&result.text)));
            }
            Item::Plan(plan) => blocks
                .push(list(plan.iter().map(|item| {
                    format!("[{}] {}", if item.status == PlanStatus::Done { 'x' } else { ' ' }, item.step)
                }))),
            Item::Notice(message) => blocks.push(format!("> {}", message.text())),
            Item::End(ending) => blocks.extend(ending_blocks(ending)),
        }
    }
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

fn ending_blocks(ending: &Ending) -> impl Iterator<Item = String> {
    let claims = ending.evidence.iter().map(|claim| {
        let verdict = if claim.holds { Message::new("export-verified") } else { Message::new("export-unverified") };
        verdict.with("finding", claim.finding.text()).text()
    });
    let read = Message::new("export-files-read").with("files", ending.files_read.join(", "));
    let read = (!ending.files_read.is_empty()).then(|| read.text());
    ending
        .reason
        .iter()
        .map(|reason| format!("> {}", reason.text()))
        .chain([list(claims)])
        .chain(read)
        .chain(citations::export::blocks(ending))
}

fn list(entries: impl Iterator<Item = String>) -> String {
    entries.map(|entry| format!("- {entry}")).collect::<Vec<_>>().join("\n")
}

/// In a fence that nothing in `text` can close.
fn fenced(text: &str) -> String {
    let longest_run = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    if text.trim().is_empty() { String::new() } else { format!("{fence}\n{}\n{fence}", text.trim_end()) }
}

#[cfg(test)]
mod tests {
    use deskhand_protocol::{Evidence, RunStatus, ToolResult, ToolStatus};

    use super::*;

    #[test]
    fn a_turn_is_exported_with_its_steps_and_evidence() {
        let result = Some(ToolResult { status: ToolStatus::Ok, text: "```\n".into() });
        let evidence = vec![Evidence { finding: Message::new("finding"), holds: false, path: None }];
        let files_read = vec!["a.csv".into()];
        let items = [
            Item::User { text: "Total it".into(), attachments: vec![] },
            Item::Step(Step { tool: "bash".into(), title: Message::new("ran"), input: "cat a".into(), result }),
            Item::Reply { thinking: "hmm".into(), text: "It is 7.".into(), withdrawn: false },
            Item::End(Ending {
                turn: "1".into(),
                status: RunStatus::Done,
                reason: None,
                evidence,
                files_read,
                sources: Vec::new(),
                citations: Vec::new(),
            }),
        ];
        let expected = "# Totals\n\n## You\n\nTotal it\n\n## Deskhand\n\n**ran**\n\n```\ncat a\n```\n\n\
                        ````\n```\n````\n\nIt is 7.\n\n- Not verified: finding\n\nFiles read: a.csv\n";
        assert_eq!(markdown("Totals", &items), expected);
    }

    #[test]
    fn a_title_becomes_a_name_that_any_system_takes() {
        assert_eq!(file_name("Q1/Q2: what now?"), "Q1Q2 what now.md");
        assert_eq!(file_name("../"), "Conversation.md");
    }
}
