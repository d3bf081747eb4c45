//! One row of the transcript: a message, a step, a run of reads, the plan or a notice.

use std::rc::Rc;

use deskhand_protocol::{Ending, Item, Message, PlanItem, PlanStatus, Step, ToolStatus};
use yew::prelude::*;

use crate::{
    actions::files,
    logic::{
        catalogue::{Text, t},
        paths,
        state::Tone,
    },
    views::{
        citations::CitedAnswer,
        widgets::{Icon, Markdown, button, code, message_callout},
    },
};

/// Compared by identity, so that a frame costs nothing for rows that did not change.
pub struct Items(pub Vec<Rc<Item>>);

impl PartialEq for Items {
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().map(Rc::as_ptr).eq(other.0.iter().map(Rc::as_ptr))
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub items: Items,
    pub is_live: bool,
    /// The ending that holds this reply's citations, if it has one.
    #[prop_or(Items(Vec::new()))]
    pub ending: Items,
}

#[component]
pub fn Row(Props { items, is_live, ending }: &Props) -> Html {
    let [item] = &items.0[..] else { return reads(&items.0) };
    match &**item {
        Item::User { text, attachments } => html! {
            <article class="user" aria-label={t("speaker-you")}>
                { with_quotations(text) }
                if !attachments.is_empty() { { file_chips(attachments) } }
            </article>
        },
        Item::Reply { thinking, text, withdrawn } => {
            let ending =
                if let Some(Item::End(ending)) = ending.0.first().map(|item| &**item) { Some(ending) } else { None };
            reply(thinking, text, *withdrawn, *is_live, ending)
        }
        Item::Step(one) => step(one),
        Item::Plan(items) => plan(items),
        Item::Notice(message) => message_callout(Tone::Info, message, None),
        Item::End(_) => Html::default(),
    }
}

/// The user's text as it was typed, except that lines which start with `> ` are set apart.
fn with_quotations(text: &str) -> Html {
    let lines: Vec<&str> = text.lines().collect();
    let run = |run: &[&str]| match run.iter().map(|line| line.strip_prefix("> ")).collect::<Option<Vec<_>>>() {
        Some(quoted) => html! { <blockquote>{ quoted.join("\n") }</blockquote> },
        None => html! { <p>{ run.join("\n").trim_matches('\n') }</p> },
    };
    lines.chunk_by(|one, next| one.starts_with("> ") == next.starts_with("> ")).map(run).collect()
}

pub fn file_chips(files: &[String]) -> Html {
    let chip = |path: &String| {
        let shown = path.clone();
        let label = if path.starts_with('/') { paths::name(path) } else { path };
        let open = button(label.into(), move || files::preview(shown.clone()));
        html! { <li>{ open.icon(Icon::of_file(path)).look("small").html() }</li> }
    };
    html! { <ul class="chips">{ for files.iter().map(chip) }</ul> }
}

/// One plain line that opens on demand.
pub fn fold(class: &'static str, icon: Icon, title: Html, open: bool, body: Html) -> Html {
    html! {
        <details class={classes!("fold", class)} {open}>
            <summary>{ icon.html() }<span class="label">{ title }</span>{ Icon::CHEVRON.html() }</summary>
            <div class="fold-body">{ body }</div>
        </details>
    }
}

fn reply(thinking: &str, text: &str, withdrawn: bool, is_live: bool, ending: Option<&Ending>) -> Html {
    let prose = |text: &str| html! { <Markdown text={text.to_string()} /> };
    let thought = if is_live && text.is_empty() { t("thinking-now") } else { t("thinking-done") };
    html! {
        <>
            if !thinking.trim().is_empty() { { fold("thinking", Icon::SPARK, thought.into(), false, prose(thinking)) } }
            if withdrawn {
                { fold("thinking", Icon::UNDO, t("reply-withdrawn").into(), false, prose(text)) }
            } else if !text.trim().is_empty() {
                <article class="reply" aria-label={t("app-name")}>
                    if let Some(ending) = ending {
                        <CitedAnswer text={text.to_string()} ending={Rc::new(ending.clone())} />
                    } else {
                        { prose(text) }
                    }
                </article>
            }
        </>
    }
}

fn step(step: &Step) -> Html {
    let status = step.result.as_ref().map(|result| result.status);
    let (icon, verdict) = match (status, step.tool.as_str()) {
        (None, _) => (Icon::SPINNER, None),
        (Some(ToolStatus::Error), _) => (Icon::ALERT, Some(t("verdict-failed"))),
        (Some(ToolStatus::Denied), _) => (Icon::LOCK, Some(t("verdict-denied"))),
        (_, "read") => (Icon::EYE, None),
        (_, "write" | "edit") => (Icon::EDIT, None),
        (_, "bash") => (Icon::TERMINAL, None),
        (_, "web_search") => (Icon::SEARCH, None),
        (_, "web_read") => (Icon::BOOK, None),
        (_, "ask_user") => (Icon::CHAT, None),
        _ => (Icon::CHECK, None),
    };
    let went_wrong = verdict.is_some();
    let title =
        html! { <>if let Some(verdict) = verdict { <span class="tag">{ verdict }</span> }{ step.title.text() }</> };
    let language = if step.tool == "edit" { "diff" } else { &step.tool };
    let body = html! {
        <>
            if !step.input.is_empty() { { code(language, &step.input) } }
            if let Some(result) = &step.result { <pre class="source output" tabindex="0">{ &result.text }</pre> }
        </>
    };
    fold(if went_wrong { "step failed" } else { "step" }, icon, title, went_wrong, body)
}

fn reads(items: &[Rc<Item>]) -> Html {
    let steps = || items.iter().filter_map(|item| if let Item::Step(step) = &**item { Some(step) } else { None });
    let icon = if steps().any(|step| step.result.is_none()) { Icon::SPINNER } else { Icon::EYE };
    let title = Message::new("steps-read").count("count", items.len()).text();
    fold("reads", icon, title.into(), false, steps().map(step).collect())
}

fn plan(items: &[PlanItem]) -> Html {
    let entry = |item: &PlanItem| {
        let (class, icon, status) = match item.status {
            PlanStatus::Todo => ("todo", Icon::CIRCLE, t("checklist-todo")),
            PlanStatus::Doing => ("doing", Icon::CIRCLE, t("checklist-doing")),
            PlanStatus::Done => ("done", Icon::DONE, t("checklist-done")),
        };
        html! { <li {class}>{ icon.html() }<span class="unseen">{ status }</span><span>{ &item.step }</span></li> }
    };
    let done = items.iter().filter(|item| item.status == PlanStatus::Done).count();
    let progress = Message::new("checklist-progress").count("done", done).count("all", items.len()).text();
    html! {
        <section class="plan" aria-label={t("checklist")}>
            <header><strong>{ t("checklist") }</strong><span>{ progress }</span></header>
            <ol>{ for items.iter().map(entry) }</ol>
        </section>
    }
}
