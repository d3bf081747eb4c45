//! Running, interrupting and completing what is typed in the terminal.

use deskhand_protocol::{Command, Exited, Message};

use super::{attempt, send, show_pane};
use crate::{
    browser::{dom, engine, storage},
    logic::{
        catalogue::Text,
        state::{Pane, State},
        terminal::{History, Screen, Style, Word},
    },
    store,
};

const MAX_LISTED: usize = 200;

pub fn show() {
    show_pane(Some(Pane::Terminal));
    dom::focus_soon("#terminal-line");
}

pub fn history() -> History {
    History::new(project(&store::state()).map(|project| storage::history(&project)).unwrap_or_default())
}

pub fn run(script: String, columns: u16, history: &mut History) {
    let Some(started_in) = project(&store::state()) else { return };
    history.add(&script);
    storage::save_history(&started_in, &history.commands);
    store::change(|state| {
        echo(state, &script);
        state.terminal.is_running = true;
    });
    let reply = engine::call::<Exited>(Command::Terminal { script, columns });
    attempt(async move {
        let exited = reply.await;
        store::change(|state| {
            if project(state) == Some(started_in) {
                end(state, exited.as_ref().ok());
            }
        });
        exited.map(drop)
    });
}

/// Ends the running command, or else gives up what was `typed`.
pub fn interrupt(typed: &str) {
    if store::state().terminal.is_running {
        send(Command::Interrupt);
    } else {
        store::change(|state| echo(state, &format!("{typed}^C")));
    }
}

pub fn clear() {
    store::change(|state| state.terminal.screen = Screen::default());
}

/// Passes on what can be added after `typed`. If nothing can, the choices are listed.
pub fn complete(typed: String, add: impl FnOnce(&str) + 'static) {
    attempt(async move {
        let word = Word::ending(&typed);
        let matches: Vec<String> =
            engine::call(Command::Complete { kind: word.kind, prefix: word.prefix.clone() }).await?;
        let addition = word.addition(&matches);
        if addition.is_empty() && matches.len() > 1 {
            let name_start = word.prefix.rfind('/').map_or(0, |slash| slash + 1);
            let mut names: Vec<_> = matches.iter().take(MAX_LISTED).map(|word| &word[name_start..]).collect();
            names.extend((matches.len() > MAX_LISTED).then_some("…"));
            store::change(|state| state.terminal.screen.add_line(&[(Style::NOTE, &names.join("  "))]));
        }
        add(&addition);
        Ok(())
    });
}

fn project(state: &State) -> Option<String> {
    state.project().map(|project| project.id.clone())
}

fn echo(state: &mut State, typed: &str) {
    let prompt = state.terminal.prompt() + " ";
    state.terminal.screen.add_line(&[(Style::PROMPT, &prompt), (Style::default(), typed)]);
}

fn end(state: &mut State, exited: Option<&Exited>) {
    state.terminal.is_running = false;
    let Some(Exited { exit_code, cwd }) = exited else { return };
    state.terminal.cwd.clone_from(cwd);
    if *exit_code != 0 {
        let note = Message::new("terminal-failed").with("status", exit_code).text();
        state.terminal.screen.add_line(&[(Style::NOTE, &note)]);
    }
}
