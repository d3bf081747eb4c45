//! The user's shell, on the same draft as the agent's.

use std::rc::Rc;

use web_sys::{Element, HtmlTextAreaElement};
use yew::prelude::*;

use crate::{
    actions::terminal,
    browser::dom,
    logic::{
        catalogue::{Text, t},
        terminal::{History, Passage, Style},
    },
    store::{self, use_streaming_app},
    views::widgets::{Icon, button},
};

const NEAR_END_PX: i32 = 32;
const RULER: &str = "0123456789";

#[component]
pub fn TerminalPane() -> Html {
    let app = use_streaming_app();
    let (area, history) = (use_node_ref(), use_mut_ref(terminal::history));
    // Measured before the new output is drawn.
    let follows = area
        .cast::<Element>()
        .is_none_or(|area| area.scroll_height() - area.scroll_top() - area.client_height() <= NEAR_END_PX);
    let scrolled = area.clone();
    use_effect(move || scrolled.cast::<Element>().filter(|_| follows).iter().for_each(scroll_to_end));
    let onkeydown = move |event: KeyboardEvent| {
        if !dom::is_composing(&event)
            && press(&event, &event.target_unchecked_into(), &mut history.borrow_mut()).is_some()
        {
            event.prevent_default();
        }
    };
    let onclick = |_| {
        if !has_selection() {
            dom::focus("#terminal-line");
        }
    };
    let (screen, is_running) = (&app.terminal.screen, app.terminal.is_running);
    let note = if screen.is_cut() { t("terminal-cut") } else { t("terminal-intro") };
    let status = app.activity.waiting.as_ref().filter(|_| app.activity.running.is_none());
    html! {
        <div class="pane-page terminal">
            <section class="terminal-output" ref={area} tabindex="0" aria-label={t("terminal-output")} {onclick}>
                <p class="hint">{ note }</p>
                <div role="log">
                    { for screen.passages().map(|passage| html! { <Lines key={passage.number} passage={passage.clone()} /> }) }
                </div>
            </section>
            <div class="terminal-status" hidden={!is_running}>
                { Icon::SPINNER.html() }<span class="label">{ status.map_or_else(|| t("terminal-running"), Text::text) }</span>
                { button(t("terminal-interrupt"), || terminal::interrupt("")).icon(Icon::STOP).look("quiet small").html() }
            </div>
            <div class="terminal-entry">
                <span class="terminal-prompt">{ app.terminal.prompt() }</span>
                <textarea id="terminal-line" rows="1" aria-label={t("terminal-line")} spellcheck="false" autocapitalize="off" autocomplete="off" {onkeydown} />
                <span class="terminal-ruler" aria-hidden="true">{ RULER }</span>
            </div>
        </div>
    }
}

/// `None` leaves the key to the browser.
fn press(event: &KeyboardEvent, line: &HtmlTextAreaElement, history: &mut History) -> Option<()> {
    let typed = line.value();
    let (start, end) = (line.selection_start().ok()??, line.selection_end().ok()??);
    let units: Vec<_> = typed.encode_utf16().collect();
    let (before, after) = units.split_at_checked(start as usize)?;
    let (before, after) = (String::from_utf16_lossy(before), String::from_utf16_lossy(after));
    match (event.key().as_str(), event.ctrl_key(), event.shift_key()) {
        ("Enter", false, false) if before.ends_with('\\') => return None,
        ("Enter", false, false) if store::state().terminal.is_running => {}
        ("Enter", false, false) => {
            line.set_value("");
            dom::find(".terminal-output").iter().for_each(|area| scroll_to_end(area));
            terminal::run(typed, columns(), history);
        }
        ("ArrowUp", false, false) if !before.contains('\n') => line.set_value(&history.earlier(&typed)?),
        ("ArrowDown", false, false) if !after.contains('\n') => line.set_value(&history.later()?),
        // On an empty line Tab moves on, so that the keyboard is never trapped.
        ("Tab", false, false) if !before.trim().is_empty() => {
            let line = line.clone();
            terminal::complete(before, move |addition| {
                if line.value() == typed {
                    let _ = line.set_range_text_with_start_and_end_and_mode(addition, start, start, "end");
                }
            });
        }
        ("c", true, false) if start == end && !has_selection() => {
            line.set_value("");
            terminal::interrupt(&typed);
        }
        ("l", true, false) => terminal::clear(),
        _ => return None,
    }
    Some(())
}

fn has_selection() -> bool {
    dom::window().get_selection().ok().flatten().is_some_and(|selection| !selection.is_collapsed())
}

fn scroll_to_end(area: &Element) {
    area.set_scroll_top(area.scroll_height());
}

fn columns() -> u16 {
    let width = |selector| dom::find(selector).map_or(0, |element| element.client_width());
    let fitting = (width(".terminal [role=log]") * RULER.len() as i32).checked_div(width(".terminal-ruler"));
    fitting.map_or(80, |columns| columns.clamp(20, 500) as u16 - 1)
}

#[derive(PartialEq, Properties)]
struct LinesProps {
    passage: Rc<Passage>,
}

#[component]
fn Lines(LinesProps { passage }: &LinesProps) -> Html {
    let span = |(style, text): &(Style, String)| {
        let colour = style.colour.map(|colour| format!("ansi-{colour}"));
        let class = classes!(
            colour,
            style.is_bold.then_some("bold"),
            style.is_faint.then_some("faint"),
            style.is_marked.then_some("marked")
        );
        html! { <span {class}>{ text }</span> }
    };
    html! { <pre>{ for passage.spans.iter().map(span) }</pre> }
}
