//! Takes a card apart into fields, each with a place that is the same in every card.

use std::collections::HashMap;

use super::classes::{ends_with, identity, name};
use super::columns::Cell;
use crate::Id;
use crate::text::spans::Span;
use crate::text::survey::{Kind, Survey, is_element, length};
use crate::text::words::{classes, is_among, names};

const MAX_LABEL_CHARS: usize = 40;
/// A card has any number of these, so they share a column. Model-written.
const MANY: &str = "tag chip pill keyword topic genre category author";
/// Model-written.
const WRITING: &str = "comment post message description summary answer review text markdown prose";
const PROSE: [&str; 6] = ["p", "pre", "ul", "ol", "blockquote", "br"];
const MIN_SENTENCE_LETTERS: u32 = 40;

pub struct Field {
    pub node: Id,
    /// Stands for the path of tags and classes from the card.
    pub place: usize,
    /// The same, by tags alone.
    pub position: usize,
    /// The same, whichever of its like siblings each step is.
    pub kind: usize,
    pub cell: Cell,
}

/// Numbers the paths within a list's cards. The card itself is 0.
#[derive(Default)]
pub struct Paths(HashMap<(usize, String, usize), usize>);

impl Paths {
    pub fn step(&mut self, from: usize, name: String, ordinal: usize) -> usize {
        let next = self.0.len() + 1;
        *self.0.entry((from, name, ordinal)).or_insert(next)
    }
}

/// The element whose field a node's text goes to.
#[derive(Clone, Copy, Default)]
struct Owner {
    node: Id,
    place: usize,
    position: usize,
    kind: usize,
}

pub fn fields(survey: &Survey, card: Id, paths: &mut Paths) -> Vec<Field> {
    let owners = owners(survey, card, paths);
    let mut texts = Vec::<(Owner, Vec<Span>)>::new();
    let (mut index_of, mut last) = (HashMap::new(), None);
    for span in survey.spans(card).into_iter().filter(Span::is_seen) {
        let owner = owners[span.node - card];
        let index = match (span.is_blank(), last) {
            (true, Some(last)) => last,
            (true, None) => continue,
            _ => *index_of.entry(owner.node).or_insert(texts.len()),
        };
        match texts.get_mut(index) {
            Some((_, spans)) if last == Some(index) => spans.push(span),
            Some((_, spans)) => spans.extend([survey.spacing(span.node, " "), span]),
            None => texts.push((owner, vec![span])),
        }
        last = Some(index);
    }
    let field = |(Owner { node, place, position, kind }, spans): (Owner, Vec<Span>)| {
        let cell = Cell::of(survey.page, &spans);
        let is_separator = cell.text.chars().all(|letter| " ·•|/,:".contains(letter));
        let is_ornament =
            spans.iter().all(|span| span.is_blank() || survey.page.nodes[span.node].tag.starts_with("::"));
        (!is_separator && !is_ornament).then_some(Field { node, place, position, kind, cell })
    };
    texts.into_iter().filter_map(field).collect()
}

fn owners(survey: &Survey, card: Id, paths: &mut Paths) -> Vec<Owner> {
    let nodes = &survey.page.nodes;
    let mut owners = vec![Owner { node: card, ..Owner::default() }; survey.page.subtree(card).len()];
    let mut settled = card;
    for parent in survey.page.subtree(card).filter(|id| nodes[*id].end > id + 1) {
        if parent < settled {
            continue;
        }
        let outer = owners[parent - card];
        let context = Context::of(survey, parent);
        let is_in_sentence = outer.node != parent && survey.size(parent).text < survey.size(outer.node).text;
        if is_in_sentence || (context.is_whole && parent != card) {
            settled = nodes[parent].end;
            owners[parent - card..settled - card].fill(outer);
            continue;
        }
        let mut counts = HashMap::<String, usize>::new();
        let mut ordinal = |name: &str| {
            let count = counts.entry(name.into()).or_default();
            *count += 1;
            *count
        };
        for child in survey.page.children(parent) {
            let node = &nodes[child];
            owners[child - card] = outer;
            if !is_element(node) || !survey.shows(child) || context.absorbs(survey, child) {
                continue;
            }
            let is_one_of_many = ends_with(node, MANY) || (node.tag == "li" && classes(node).next().is_none());
            let step = format!("{}.{}", node.tag, identity(node));
            let place = paths.step(outer.place, step.clone(), if is_one_of_many { 1 } else { ordinal(&step) });
            let position = paths.step(outer.position, node.tag.clone(), ordinal(&node.tag));
            owners[child - card] = Owner { node: child, place, position, kind: paths.step(outer.kind, step, 0) };
        }
    }
    owners
}

/// What an element's own text says about its inline children.
struct Context {
    /// Its first and last text nodes with words.
    words: Option<(Id, Id)>,
    is_title: bool,
    /// It is one field whatever it holds: a price in pieces, or a body of writing.
    is_whole: bool,
    is_sentence: bool,
    text: u32,
}

impl Context {
    fn of(survey: &Survey, parent: Id) -> Context {
        let (page, size) = (survey.page, survey.size(parent));
        let has_words =
            |id: &Id| page.nodes[*id].tag == "#text" && page.nodes[*id].text.contains(char::is_alphanumeric);
        let mut words = page.children(parent).filter(has_words);
        let words = words.next().map(|first| (first, words.last().unwrap_or(first)));
        let is_sign = |child: Id| {
            let inner = &page.nodes[page.subtree(child)];
            inner.len() <= 2
                && inner.iter().any(|node| matches!(node.text.trim(), "$" | "€" | "£" | "¥" | "￥" | "₹" | "%"))
        };
        let node = &page.nodes[parent];
        let is_amount = size.text <= 12 && size.blocks <= 1 && page.children(parent).any(is_sign);
        let is_prose = |child: Id| page.nodes[child].is(&PROSE) && classes(&page.nodes[child]).next().is_none();
        let is_writing = node.is(&["pre", "code", "kbd"])
            || (names(node).flatten().any(|word| is_among(&word, WRITING)) && survey.elements_in(parent).all(is_prose));
        let own_text: u32 = page.children(parent).map(|child| length(&page.nodes[child].text)).sum();
        let (is_title, is_sentence) = (node.tag == "a" || node.role() == "heading", own_text > MIN_SENTENCE_LETTERS);
        Context { words, is_title, is_whole: is_amount || is_writing, is_sentence, text: size.text }
    }

    /// Whether a child is part of its parent's sentence and no field of its own.
    fn absorbs(&self, survey: &Survey, child: Id) -> bool {
        let node = &survey.page.nodes[child];
        if node.is(&["em", "mark", "sup", "sub", "br", "wbr"]) && !is_label(survey, child) {
            return true;
        }
        if survey.size(child).blocks > 0 || node.is(&["img", "svg", "input", "select"]) || is_label(survey, child) {
            return false;
        }
        let is_named = name(node).is_some() && !ends_with(node, "highlight match hl");
        match self.words {
            Some((first, last)) => {
                self.is_sentence || (first..last).contains(&child) || !(is_named || node.is(&["s", "del", "time"]))
            }
            None if node.is(&["b", "strong"]) && self.is_title => true,
            None => node.is(&["a", "b", "strong"]) && !is_named && survey.size(child).text == self.text,
        }
    }
}

/// Whether an element names the value that follows it.
pub fn is_label(survey: &Survey, id: Id) -> bool {
    let node = &survey.page.nodes[id];
    let size = survey.size(id).text as usize;
    if size == 0 || size > MAX_LABEL_CHARS || node.end - id > 8 || survey.styles[id].kind != Kind::Text {
        return false;
    }
    let mut texts = survey.page.nodes[survey.page.subtree(id)].iter().map(|node| node.text.trim_end());
    // Bootstrap's `label label-info` is a badge.
    let is_badge = classes(node).any(|class| class.starts_with("label-"));
    node.is(&["dt", "th"])
        || texts.rfind(|text| !text.is_empty()).is_some_and(|text| text.ends_with([':', '：']))
        || (ends_with(node, "label key") && !is_badge && !node.is(&["a", "label"]) && !survey.styles[id].is_pressable)
}
