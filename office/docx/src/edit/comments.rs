//! Adds and deletes comments.

use deskhand_office_core::dom::{Element, Node};
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::text::count;

use super::locate::total;
use super::runs::{map_range, new_run};
use super::{Address, SEE_INSPECT, Session, Text};
use crate::markup::{Markup, element, free_id, valued};
use crate::word::Word;

impl Session<'_> {
    pub(super) fn comment(&mut self, text: &str, find: Option<&str>, within: Option<&Address>) -> Result<String> {
        let (place, range) = match (find, within) {
            (Some(find), _) => {
                let mut matches = self.matches(find, within)?;
                if total(&matches) > 1 {
                    return Err(self.ambiguous(find, &matches, r#"Add "paragraph": N, or give more of the text"#)?);
                }
                let (place, mut ranges) = matches.remove(0);
                (place, ranges.pop())
            }
            (None, Some(address)) => (self.paragraphs(address)?.remove(0), None),
            (None, None) => return Err(Error::new("the comment has no place", r#"Give "find" or "paragraph""#)),
        };
        if place.in_text_box || place.story.kind != "body" {
            let cause = "a comment cannot go in a header, a footer, a note or a text box";
            return Err(Error::new(cause, "Put it on a paragraph of the body"));
        }
        let part = self.word.ensure("comments")?;
        let id = free_id(self.word.part(&part)?).max(free_id(self.word.root()?));
        let styled = |owner: &str, kind: &str, name: &str| {
            self.pen.styles.named(name).map(|style| element(owner).holding([valued(kind, style)]))
        };
        let sign = |content| element("r").holding(styled("rPr", "rStyle", "annotation reference")).holding([content]);
        let paragraphs = text.split('\n').enumerate().map(|(index, line)| {
            let paragraph = element("p").holding(styled("pPr", "pStyle", "annotation text"));
            paragraph
                .holding((index == 0).then(|| sign(element("annotationRef"))))
                .holding([new_run(element("rPr"), line)])
        });
        let initials: String =
            self.pen.author.split_whitespace().filter_map(|name| name.chars().next()).take(4).collect();
        let comment =
            element("comment").with("w:id", id).with("w:author", &self.pen.author).with("w:initials", initials);
        self.word.part(&part)?.push(comment.holding(paragraphs));

        let mark = |kind| element(kind).with("w:id", id);
        let (mut start, end) =
            (Some(mark("commentRangeStart")), [mark("commentRangeEnd"), sign(mark("commentReference"))]);
        let paragraph = place.element(&mut self.word)?;
        match range {
            Some(range) => map_range(paragraph, &range, |run, is_last| {
                start.take().into_iter().chain([run]).chain(end.iter().filter(|_| is_last).cloned()).collect()
            }),
            None => {
                let first = usize::from(paragraph.child("pPr").is_some());
                paragraph.children.splice(first..first, start.map(Node::Element));
                paragraph.children.extend(end.map(Node::Element));
            }
        }
        Ok(format!("added comment {id}"))
    }

    pub(super) fn delete_comments(&mut self, ids: Option<&[Text]>) -> Result<String> {
        let comments = self.word.copy_of("comments")?;
        let known: Vec<_> = comments.all("comment").filter_map(|comment| comment.get("id")).collect();
        let ids = ids.map_or_else(|| known.clone(), |ids| ids.iter().map(|id| id.0.as_str()).collect());
        if let Some(id) = ids.iter().find(|id| !known.contains(id)) {
            return Err(Error::new(format!("there is no comment {id}"), SEE_INSPECT));
        }
        remove(&mut self.word, &ids)?;
        Ok(format!("deleted {}", count(ids.len(), "comment")))
    }
}

/// Takes out comments with their marks in the text.
pub fn remove(word: &mut Word, ids: &[&str]) -> Result<()> {
    let Some(part) = word.related("comments")?.filter(|_| !ids.is_empty()) else { return Ok(()) };
    let is_gone =
        |found: &Element| found.kind().starts_with("comment") && found.get("id").is_some_and(|id| ids.contains(&id));
    for story in word.stories()? {
        word.part(&story.part)?.visit_mut(&mut |parent| {
            let is_only_a_mark = |run: &Element| {
                run.kind() == "r"
                    && run.elements().any(is_gone)
                    && run.elements().all(|inner| inner.kind() == "rPr" || is_gone(inner))
            };
            parent.remove(|child| is_gone(child) || is_only_a_mark(child));
        });
    }
    let used = word.used_links(&part)?;
    let comments = word.part(&part)?;
    let paragraphs = comments.elements().filter(|comment| is_gone(comment)).flat_map(|comment| comment.within("p"));
    let paragraphs: Vec<String> = paragraphs.filter_map(|paragraph| Some(paragraph.get("paraId")?.into())).collect();
    comments.remove(is_gone);
    let is_empty = comments.elements().next().is_none();
    word.drop_unused_links(&part, &used)?;

    // Newer versions of Word keep threads and dates in parts of their own.
    let (main, is_listed) =
        (word.main.clone(), |id: Option<&str>| paragraphs.iter().any(|gone| Some(gone.as_str()) == id));
    for link in word.editor.relationships(&main)?.into_iter().filter(|link| link.kind.starts_with("comments")) {
        if is_empty {
            word.editor.unrelate(&main, &link.id)?;
        } else if link.kind != "comments" {
            word.editor.change(&link.target, |list| {
                list.remove(|entry| is_listed(entry.get("paraId")));
                let replies = list.elements_mut().filter(|entry| is_listed(entry.get("paraIdParent")));
                replies.for_each(|reply| reply.attributes.retain(|(name, _)| !name.ends_with("paraIdParent")));
            })?;
        }
    }

    Ok(())
}
