//! The side pane: files, a preview, changes, or the terminal.

mod changes;
mod comparison;
mod diff;
mod drawn;
mod preview;
mod terminal;
mod tree;

pub use changes::change_label;
use yew::prelude::*;

use self::{changes::ChangesPanel, preview::FilePreview, terminal::TerminalPane, tree::FileTree};
use super::widgets::{Icon, button, tabs};
use crate::{
    actions::show_pane,
    logic::{catalogue::t, state::Pane},
    store::use_app,
};

#[component]
pub fn SidePane() -> Html {
    let app = use_app();
    let Some(pane) = &app.pane else { return Html::default() };
    let (tab, title) = match pane {
        Pane::Files | Pane::Preview(_) => (0, t("files")),
        Pane::Changes => (1, t("changes")),
        Pane::Terminal => (2, t("terminal")),
    };
    let badge = app.pending_badge().map(|count| html! { <span class="badge">{ count }</span> });
    let changes_tab = html! { <>{ t("changes") }{ badge }</> };
    let choose = Callback::from(|index| show_pane([Pane::Files, Pane::Changes, Pane::Terminal].into_iter().nth(index)));
    html! {
        <aside class="pane" aria-label={title.clone()}>
            <header class="bar">
                { tabs(vec![t("files").into(), changes_tab, t("terminal").into()], tab, choose) }
                { button(t("close-pane"), || show_pane(None)).only_icon(Icon::CLOSE).look("quiet").html() }
            </header>
            <div class="pane-body" role="tabpanel" aria-label={title}>
                // Hidden rather than removed, so that it comes back as it was left.
                <div class="pane-page" hidden={*pane != Pane::Files}><FileTree /></div>
                if let Pane::Preview(path) = pane { <FilePreview key={path.as_str()} path={path.clone()} /> }
                if *pane == Pane::Changes { <ChangesPanel /> }
                if *pane == Pane::Terminal { <TerminalPane /> }
            </div>
        </aside>
    }
}

fn loading() -> Html {
    html! { <p class="loading">{ Icon::SPINNER.html() }{ t("loading") }</p> }
}

fn empty(icon: Icon, title: String, note: String) -> Html {
    html! {
        <div class="empty">
            <span class="tile-icon">{ icon.html() }</span><strong>{ title }</strong><p>{ note }</p>
        </div>
    }
}
