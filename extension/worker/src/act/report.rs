//! What came of an action: the value read back, what changed, or that nothing did.

use deskhand_bridge::{ActionKind, Download, MAX_FILE_BYTES, Sent, Submission};
use deskhand_page::view::{changes, cut, fold};
use deskhand_page::{Id, Outline};
use serde_json::json;

use super::{Done, Expected, Step};
use crate::chrome::{self, Json};
use crate::failure::{Failure, Result};
use crate::guard::{downloads, pop_ups};
use crate::tab::Tab;
use crate::work::Job;
use crate::{read, state, tabs};

/// Menus and suggestions often open after a delay, with no request to wait on.
const LATE_MS: u32 = 500;

pub fn forget_news(tab: Tab) {
    tab.live(|live| (live.blocked, live.http_error, live.wanted_file, live.chooser) = (None, None, None, None));
}

/// Passes on what happened beside the page itself, and says whether anything did. It fails if a navigation was blocked.
pub fn report_news(job: &Job, tab: Tab, action: Option<usize>) -> Result<bool> {
    let (notices, files, blocked, status) = tab.live(|live| {
        (live.notices.split_off(0), live.downloads.split_off(0), live.blocked.take(), live.http_error.take())
    });
    let has_news = !notices.is_empty() || !files.is_empty() || status.is_some();
    notices.iter().take(8).for_each(|notice| job.say(notice));
    status.iter().for_each(|status| job.say(format!("The site answered with the error {status}.")));
    for file in files {
        let held: usize = job.result(|result| result.downloads.iter().map(|it| it.file.base64.len()).sum());
        if (held + file.file.base64.len()) / 4 * 3 > MAX_FILE_BYTES {
            return Err(downloads::too_large());
        }
        job.result(|result| result.downloads.push(Download { action, ..file }));
    }
    blocked.map_or(Ok(has_news), Err)
}

/// The document and its route.
fn place(outline: &Outline) -> (u32, &str) {
    let url = outline.page.url();
    (
        outline.page.nodes[0].backend,
        url.split_once('#').filter(|(_, fragment)| !fragment.contains('/')).map_or(url, |it| it.0),
    )
}

fn faults(outline: &Outline) -> usize {
    outline.page.nodes.iter().filter(|node| node.is_visible && node.has("aria-invalid", "true")).count()
}

impl Step<'_> {
    pub(super) async fn report(self, done: Done, seen: &mut Option<Outline>, is_elsewhere: &mut bool) -> Result<()> {
        let (job, tab, kind) = (self.job, self.tab, self.action.action);
        let files_before = job.result(|result| result.downloads.len());
        let after = self.watch().await;
        for session in
            tab.with(|tab| Vec::from_iter(tab.sessions.iter().map(|it| Some(it.id.clone())))).into_iter().chain([None])
        {
            let restored =
                tab.post(session.as_deref(), "Page.setInterceptFileChooserDialog", json!({"enabled": false}));
            wasm_bindgen_futures::spawn_local(async { drop(restored.await) });
        }
        let resolve =
            |after: &Outline| state::thread(&job.thread, |it| it.refs.resolve(after, self.action.target?).ok());
        let field =
            after.as_ref().ok().and_then(|after| Some((after, resolve(after)?))).filter(|_| done.expected.is_some());
        let mismatch = self.say_done(&done, field);
        let has_failed = tab.live(|live| live.http_error.is_some());
        let opened_picker = tab.live(|live| live.chooser.take()).is_some();
        let index = Some(job.progress.borrow().next);
        let has_news = report_news(job, tab, index)? || opened_picker;
        if opened_picker {
            job.note("It opens a file picker. Use the action upload on it.");
        }
        let reported = field.map(|(_, id)| id);
        let mut shown = String::new();
        let mut is_changed = has_news || tab.has_dialog();
        let mut is_faulted = has_failed || !self.objections.is_empty();
        if let Some(pop_up) = self.follow_pop_ups(index).await? {
            job.say("  A new tab opened, and is now worked on.");
            (*seen, *is_elsewhere, is_changed) = (pop_up.look(job).await.ok(), true, true);
        } else if tab.facts().await.is_none() {
            tabs::discard(tab);
            tabs::fall_back(job);
            job.say("  The tab closed itself, so the one before it is worked on.");
            (*seen, *is_elsewhere, is_changed) = (tabs::current(job).unwrap_or(tab).look(job).await.ok(), true, true);
        } else if !tab.has_dialog() {
            let after = after?;
            let found = changes(&self.outline, &after, reported);
            let is_new_page = self.outline.page.nodes[0].backend != after.page.nodes[0].backend
                || (place(&self.outline) != place(&after) && reported.is_none());
            is_changed |= is_new_page || !found.is_empty();
            is_faulted |= faults(&after) > 0 && (is_new_page || faults(&after) >= faults(&self.outline));
            shown = found.added.words();
            if is_new_page {
                job.say(format!("  Now at {}", cut(after.page.url(), 200)));
                pop_ups::hold_back().await?;
            } else if kind != ActionKind::Scroll {
                let removed = found.removed.map(|(first, count)| {
                    format!(
                        "Gone: {first:?}{}",
                        if count > 1 { format!(" and {} more", count - 1) } else { String::new() }
                    )
                });
                if found.is_reordered {
                    job.say("  The order changed. These have moved:");
                }
                let added = read::render(job, tab, &after, &found.added).await;
                let added = added
                    .lines()
                    .map(|line| format!("+ {line}"))
                    .chain((!found.added.note.is_empty()).then_some(found.added.note));
                added.chain(removed).for_each(|line| job.say(format!("  {line}")));
            }
            *is_elsewhere |= is_new_page || matches!(kind, ActionKind::Scroll | ActionKind::HandOver);
            *seen = Some(after);
        }
        self.objections.iter().take(10).for_each(|objection| job.say(format!("  The browser objects: {objection}")));
        let has_file = job.result(|result| result.downloads.len()) > files_before;
        if !is_changed && !has_file && self.expects_change() && self.objections.is_empty() {
            job.say("  Nothing on the page changed.");
        }
        if let Some(site) = self.sends_to {
            let outcome = match (is_faulted, is_changed) {
                (true, _) => Sent::Rejected,
                (false, true) => Sent::Accepted,
                (false, false) => Sent::NothingHappened,
            };
            tab.with(|tab| tab.has_input &= outcome != Sent::Accepted);
            job.result(|result| result.submissions.push(Submission { site, outcome, shown: cut(&shown, 300) }));
        }
        match tab.has_dialog() {
            true => tab.live(|live| live.behind_dialog = Some(self.outline)),
            false => tab.live(|live| (live.allowed, live.behind_dialog) = (None, None)),
        }
        if kind == ActionKind::Download && !has_file {
            return Err(Failure::error("No file came of it. If the page is preparing one, wait and try again."));
        }
        mismatch.map_or(Ok(()), Err)
    }

    fn expects_change(&self) -> bool {
        use ActionKind::{Click, DoubleClick, Download, Drag, Hover, Press, RightClick};
        matches!(self.action.action, Click | DoubleClick | RightClick | Hover | Press | Drag | Download)
    }

    /// The page once it has settled, or once it has had time to and has not changed.
    async fn watch(&self) -> Result<Outline> {
        let (tab, page) = (self.tab, &self.outline.page);
        let is_suggesting = self.action.action == ActionKind::Type
            && self.target().is_ok_and(|id| {
                page.nodes[id].role() == "combobox" || page.nodes[id].attribute("aria-autocomplete").is_some()
            });
        let patience = match self.action.action {
            ActionKind::Download => 12,
            _ if self.sends_to.is_some() => 3,
            _ => usize::from(self.expects_change() || is_suggesting),
        };
        let mut tries = 0;
        loop {
            tab.settle().await;
            let after = tab.look(self.job).await?;
            let found = changes(&self.outline, &after, None);
            // A control's own new state often comes before what it opens.
            let is_quiet = found.added_count <= usize::from(is_suggesting) && found.removed.is_none()
                || self.action.action == ActionKind::Download;
            let has_news = tab.live(|it| {
                it.blocked.is_some() || it.chooser.is_some() || !it.downloads.is_empty() || !it.pop_ups.is_empty()
            });
            if tries == patience || !is_quiet || has_news || place(&after) != place(&self.outline) {
                return Ok(after);
            }
            tries += 1;
            chrome::sleep(LATE_MS).await;
        }
    }

    /// Fails if the field did not take the value at all. A mask may well spell it its own way.
    fn say_done(&self, done: &Done, field: Option<(&Outline, Id)>) -> Option<Failure> {
        let (Some((after, id)), Some(expected)) = (field, &done.expected) else {
            self.job.say(&done.line);
            return None;
        };
        let is_signed = matches!(expected, Expected::Value(it) if it.parse::<f64>().is_ok() && it.contains(['.', '-']));
        let plain = |text: &str| match text.replace([',', ' '], "").parse::<f64>() {
            Ok(number) if is_signed => number.to_string(),
            _ => fold(text).replace(|letter: char| !letter.is_alphanumeric(), ""),
        };
        // A mask may add a prefix, and a code may be spread over boxes of one letter.
        let is_spelled = |shown: &str, wanted: &str| {
            shown == wanted
                || (!is_signed && wanted.len() > 6 && shown.ends_with(wanted) && shown.len() <= wanted.len() + 3)
                || after.page.nodes[id].has("maxlength", "1")
        };
        let value = after.page.value(id);
        let (is_same, is_lost) = match expected {
            Expected::Checked(wanted) => (true, after.page.is_checked(id) != Some(*wanted)),
            Expected::Value(wanted) => (
                is_spelled(&plain(&value), &plain(wanted)),
                value == self.target().map_or(String::new(), |id| self.outline.page.value(id)),
            ),
        };
        let remark = if is_same { "" } else { "  ← not what was given" };
        self.job.say(format!("{}{}{remark}", done.line, after.element_state(id)));
        let is_lost = is_lost && (!is_same || matches!(expected, Expected::Checked(_)));
        let has_moved_on = || changes(&self.outline, after, Some(id)).added_count > 0;
        (is_lost && !has_moved_on())
            .then(|| Failure::error("The field did not take that value. Try another spelling, or its picker."))
    }

    /// The pop-up to go on in, if one opened and holds a page.
    async fn follow_pop_ups(&self, index: Option<usize>) -> Result<Option<Tab>> {
        let mut followed = None;
        for pop_up in self.tab.live(|live| live.pop_ups.split_off(0)).into_iter().map(Tab) {
            chrome::sleep(LATE_MS / 2).await;
            pop_up.settle().await;
            let url = pop_up.url().await;
            if self.action.action == ActionKind::Download && url.starts_with("blob:") {
                let download = downloads::fetch(&url, false).await?;
                pop_up.live(|live| live.downloads.push(download));
            }
            let has_files = pop_up.live(|live| !live.downloads.is_empty());
            let news = report_news(self.job, pop_up, index);
            match pop_up.facts().await {
                Some(facts) if news.is_ok() && !has_files && !facts.text("url").is_empty() => followed = Some(pop_up),
                _ => tabs::discard(pop_up),
            }
            news?;
        }
        followed.iter().for_each(|pop_up| tabs::make_current(self.job, *pop_up));
        Ok(followed)
    }
}
