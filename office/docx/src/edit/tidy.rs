//! What has to be put right after a batch of operations, whichever they were.

use std::collections::{BTreeSet, HashSet};

use deskhand_office_core::dom::Element;
use deskhand_office_core::error::Result;

use super::insert::FOLLOWS;
use super::{OURS, comments};
use crate::address;
use crate::markup::{Markup, free_id, is_revision};
use crate::word::Word;

/// Holds a content control's text from before the edit.
const OLD_TEXT: &str = "deskhand-text";

pub struct Snapshot {
    /// The relationships that each story used.
    links: Vec<(String, BTreeSet<String>)>,
    /// The ids of the footnotes, endnotes and comments that had a mark in the text.
    marked: [BTreeSet<String>; 3],
    /// The stories that had two revisions with one id, which is not ours to mend.
    ambiguous: HashSet<String>,
}

const NOTES: [&str; 3] = ["footnote", "endnote", "comment"];

fn marked(word: &mut Word) -> Result<[BTreeSet<String>; 3]> {
    let mut marked = <[BTreeSet<String>; 3]>::default();
    for story in word.stories()? {
        for (ids, kind) in marked.iter_mut().zip(NOTES) {
            let kind = format!("{kind}Reference");
            ids.extend(word.part(&story.part)?.within(&kind).filter_map(|mark| Some(mark.get("id")?.to_owned())));
        }
    }
    Ok(marked)
}

fn content(control: &Element) -> String {
    control.within("t").map(Element::text).collect()
}

impl Snapshot {
    pub fn take(word: &mut Word) -> Result<Self> {
        let (mut links, mut ambiguous) = (Vec::new(), HashSet::new());
        for story in word.stories()? {
            links.push((story.part.clone(), word.used_links(&story.part)?));
            let mut ids = HashSet::new();
            word.part(&story.part)?.visit_mut(&mut |found| {
                if found.kind() == "sdt" {
                    found.set(OLD_TEXT, content(found));
                } else if is_revision(found) && !ids.insert(found.get("id").map(String::from)) {
                    ambiguous.insert(story.part.clone());
                }
            });
        }
        Ok(Self { links, marked: marked(word)?, ambiguous })
    }

    pub fn tidy(&self, word: &mut Word) -> Result<()> {
        self.drop_orphans(word)?;
        let (stories, mut next_id) = (word.stories()?, free_id(&word.copy_of("comments")?));
        for story in &stories {
            next_id = next_id.max(free_id(word.part(&story.part)?));
        }
        for story in stories {
            let mut ids = HashSet::new();
            word.part(&story.part)?.visit_mut(&mut |found| {
                // Cutting a run or an insertion in two repeats its id.
                let is_repeated = is_revision(found) && !ids.insert(found.get("id").map(String::from));
                if found.get(OURS).is_some() || (is_repeated && !self.ambiguous.contains(&story.part)) {
                    found.set("w:id", next_id);
                    next_id += 1;
                }
                if found.get(OLD_TEXT).is_some_and(|old| old != content(found)) {
                    release(found);
                }
                address::erase(found);
                [OURS, OLD_TEXT, FOLLOWS].into_iter().for_each(|mark| found.unset(mark));
            });
        }
        self.links.iter().try_for_each(|(part, used)| word.drop_unused_links(part, used))
    }

    /// A note or a comment goes with the text that its mark was in.
    fn drop_orphans(&self, word: &mut Word) -> Result<()> {
        for ((before, now), kind) in self.marked.iter().zip(marked(word)?).zip(NOTES) {
            let gone: Vec<_> = before.difference(&now).map(String::as_str).collect();
            if kind == "comment" {
                comments::remove(word, &gone)?;
            } else if let Some(part) = word.related(&format!("{kind}s"))? {
                word.part(&part)?.remove(|note| note.get("id").is_some_and(|id| gone.contains(&id)));
            }
        }
        Ok(())
    }
}

/// Word would otherwise show the new text as a prompt, or put back the value that the control is bound to.
fn release(control: &mut Element) {
    let settings = control.properties();
    let was_prompt = settings.child("showingPlcHdr").is_some();
    settings.remove(|setting| matches!(setting.local_name(), "showingPlcHdr" | "dataBinding"));
    if was_prompt {
        control.visit_mut(&mut |format| format.remove(|setting| setting.kind() == "rStyle"));
    }
}
