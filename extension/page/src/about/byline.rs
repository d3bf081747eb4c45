//! The author and the date that stand by a page's main heading. The word lists are model-written.

use super::{About, credit, date};
use crate::text::words::{self, is_among};
use crate::{Id, Node, Page};

/// How much text after the heading may still be its byline.
const NEAR_BYTES: usize = 700;
const LINE_BYTES: usize = 200;
const AUTHOR_CUES: [&str; 8] = ["by ", "written by ", "posted by ", "author:", "authors:", "作者：", "作者:", "记者："];
const PUBLISHED: [&str; 9] =
    ["published", "posted", "released", "发布", "发表", "来源", "公開", "veröffentlicht", "publié"];
const OTHER_DATES: [&str; 12] = [
    "updated",
    "modified",
    "edited",
    "reviewed",
    "accessed",
    "retrieved",
    "today",
    "copyright",
    "©",
    "更新",
    "修改",
    "今天",
];
const DISCUSSION: [&str; 5] = ["comment", "replies", "responses", "评论", "留言"];
const ASIDES: &str = "comment comments reply replies related sidebar masthead teaser today clock";

pub fn read(page: &Page, site: Option<&str>) -> About {
    let is_heading = |id: &Id| page.nodes[*id].tag == "h1" && page.nodes[*id].frame == 0 && page.nodes[*id].is_visible;
    let headings = || (0..page.nodes.len()).filter(is_heading).take(8);
    let holder = |id: Id| page.closest(id, |node| node.is(&["article", "main"]));
    let Some(heading) = headings().find(|id| holder(*id).is_some()).or_else(|| headings().next()) else {
        return About::default();
    };
    let title = page.text_of(heading, 400);
    // A heading that the title does not repeat is often the name of the site.
    let is_title = page.title().is_empty() || page.title().contains(&title) && holder(heading).is_some();
    let mut about = About { title: if is_title { title } else { String::new() }, ..About::default() };
    for line in lines(page, heading) {
        let text = page.text_of(line, LINE_BYTES + 8);
        if text.len() <= LINE_BYTES {
            about.date = about.date.or_else(|| date_in(page, line, &text));
            if about.authors.is_empty() {
                (about.authors, about.publisher) = credit_in(page, line, &text, site);
            }
        }
    }
    about
}

/// The innermost blocks near the heading. What comes before it counts only within its own article.
fn lines(page: &Page, heading: Id) -> Vec<Id> {
    let article = page.closest(heading, |node| node.tag == "article");
    let mut at = article.map_or(page.nodes[heading].end, |article| article + 1);
    let (mut lines, mut bytes) = (Vec::new(), 0);
    while let Some(node) = page.nodes.get(at).filter(|_| bytes < NEAR_BYTES) {
        if at == heading || (is_aside(node) && !page.subtree(at).contains(&heading)) {
            at = node.end;
            continue;
        }
        if node.is(&["h1", "h2", "h3", "h4"]) && at > heading {
            let words = page.text_of(at, LINE_BYTES).to_lowercase();
            let is_teaser = page.nodes[page.subtree(at)].iter().any(|it| it.tag == "a");
            if is_teaser || DISCUSSION.iter().any(|word| words.contains(word)) {
                break;
            }
        }
        if node.tag == "#text" && node.is_visible && !node.text.trim().is_empty() {
            bytes += node.text.trim().len();
            let line = page.closest(at, |it| it.is_block).filter(|line| lines.last() != Some(line));
            lines.extend(line.filter(|line| !page.subtree(*line).contains(&heading)));
        }
        at += 1;
    }
    lines
}

fn is_aside(node: &Node) -> bool {
    node.is(&["nav", "aside", "footer", "article", "figure", "table", "blockquote", "iframe"])
        || words::names(node).flatten().any(|word| is_among(&word, ASIDES))
}

fn date_in(page: &Page, line: Id, text: &str) -> Option<String> {
    let time = page.subtree(line).find(|id| page.nodes[*id].tag == "time" && page.nodes[*id].is_visible);
    let marked = time.and_then(|id| {
        let shown = page.text_of(id, LINE_BYTES);
        let start = text.find(&shown)?;
        Some((date::stated(page.nodes[id].attribute("datetime").unwrap_or(&shown))?, start..start + shown.len()))
    });
    let (date, span) = marked.or_else(|| date::within(text))?;
    let (before, whole) = (text[..span.start].to_lowercase(), text.to_lowercase());
    if OTHER_DATES.iter().any(|word| before.contains(word)) {
        return None;
    }
    // A sentence can name any day, such as that of an event.
    let is_sentence = text[span.end..].ends_with(['.', '。']) && !whole.ends_with(".m.");
    let lead = before.trim_end();
    let stands_apart = lead.is_empty()
        || lead.ends_with(['|', '·', '•', '—'])
        || after_cue(text).or(credit::after_chinese_cue(text)).is_some();
    (!is_sentence && (stands_apart || PUBLISHED.iter().any(|word| before.contains(word)))).then_some(date)
}

/// The authors and the publisher.
fn credit_in(page: &Page, line: Id, text: &str, site: Option<&str>) -> (Vec<String>, Option<String>) {
    let is_author = |id: &Id| page.nodes[*id].has("rel", "author") || page.nodes[*id].has("itemprop", "author");
    let marked = page.subtree(line).filter(is_author).take(20).map(|id| page.text_of(id, LINE_BYTES));
    let marked: Vec<_> = marked.collect();
    if !marked.is_empty() {
        return (marked, None);
    }
    let in_chinese = || credit::after_chinese_cue(text);
    let Some(rest) = after_cue(text).or_else(in_chinese).filter(|_| !text.ends_with(['.', '。'])) else {
        return Default::default();
    };
    let rest = &rest[..date::within(rest).map_or(rest.len(), |(_, span)| span.start)];
    let ends = ["|", "·", "•", "—", " - ", " on ", " in ", " for ", "Published", "Updated", "来源", "发布", "时间"];
    let rest = ends.iter().fold(rest, |rest, end| rest.split(end).next().unwrap_or(rest));
    credit::split(&credit::with_commas(rest), site, page.title())
}

/// What follows a word such as "By" at the start.
pub fn after_cue(text: &str) -> Option<&str> {
    let after = |cue: &&str| text.split_at_checked(cue.len()).filter(|(start, _)| start.eq_ignore_ascii_case(cue));
    AUTHOR_CUES.iter().find_map(after).map(|(_, rest)| rest.trim())
}
