//! Reads a list of cards as columns.

use std::collections::{HashMap, HashSet};

use super::classes::{ends_with, name};
use super::columns::{Cell, Column, address};
use super::fields::{Field, Paths, fields, is_label};
use super::{Candidate, Source};
use crate::Id;
use crate::text::survey::Survey;

/// With more, the parts are the sections of a page.
const MAX_COLUMNS: usize = 60;
const MAX_HEADER_NODES: usize = 200;

struct Card {
    node: Id,
    fields: Vec<Field>,
}

pub fn candidate(survey: &Survey, members: &[Id]) -> Option<Candidate> {
    let page = survey.page;
    let mut paths = Paths::default();
    let mut cards: Vec<_> =
        members.iter().map(|&node| Card { node, fields: fields(survey, node, &mut paths) }).collect();
    let header = take_header(survey, &mut cards);
    let mut names = apply_labels(survey, &mut cards, &mut paths);
    cards.iter_mut().for_each(|card| drop_repeated_descriptions(survey, card));
    join_variants(survey, &mut cards, &mut names);
    drop_strangers(&mut cards);
    let order = order(&cards)?;
    let mut columns: Vec<_> = order.iter().map(|_| Column { name: String::new(), cells: Vec::new() }).collect();
    let mut counts = vec![0; order.len()];
    for card in &cards {
        columns.iter_mut().for_each(|column| column.cells.push(Cell::default()));
        for field in &card.fields {
            let index = order.iter().position(|place| *place == field.place)?;
            let column = &mut columns[index];
            if counts[index] == 0 {
                column.name = names.remove(&field.place).unwrap_or_else(|| field_name(survey, card.node, field.node));
            }
            let cell = column.cells.last_mut()?;
            counts[index] += usize::from(cell.text.is_empty());
            cell.add(field.cell.clone());
        }
    }
    if let Some(header) = header.filter(|header| header.len() == columns.len()) {
        columns.iter_mut().zip(header).for_each(|(column, name)| column.name = name);
    }
    // Those that every card fills are numbered first, so that a page with no optional part numbers them alike.
    let mut unnamed: Vec<_> = columns.iter_mut().zip(&counts).filter(|(column, _)| column.name.is_empty()).collect();
    unnamed.sort_by_key(|(_, count)| **count < cards.len());
    for (index, (column, _)) in unnamed.into_iter().enumerate() {
        column.name = format!("column {}", index + 1);
    }
    settle_links(survey, &cards, &mut columns);
    let shared: usize = counts.iter().filter(|count| **count * 2 > cards.len()).sum();
    let likeness = shared as f32 / counts.iter().sum::<usize>().max(1) as f32;
    let (first, last) = (cards.first()?.node, cards.last()?.node);
    let node = page.ancestry(first).skip(1).find(|id| page.subtree(*id).contains(&last))?;
    let source = Source::Cards(cards.iter().map(|card| card.node).collect());
    (likeness >= 0.4).then_some(Candidate { node, title: String::new(), columns, source, likeness })
}

/// A table made of `div`s has its header as the first card, or just before it.
fn take_header(survey: &Survey, cards: &mut Vec<Card>) -> Option<Vec<String>> {
    let is_header = |id: &Id| ends_with(&survey.page.nodes[*id], "head header heading headings thead");
    let first = cards.first()?.node;
    let fields = if cards.len() > 1 && is_header(&first) && !is_header(&cards[1].node) {
        cards.remove(0).fields
    } else {
        let nodes = &survey.page.nodes;
        let is_sibling = |id: &Id| nodes[*id].parent == nodes[first].parent && survey.size(*id).text > 0;
        let before = (first.saturating_sub(MAX_HEADER_NODES)..first).rfind(is_sibling).filter(is_header)?;
        fields(survey, before, &mut Paths::default())
    };
    (fields.len() > 1).then(|| fields.into_iter().map(|field| field.cell.text).collect())
}

/// Makes each label the place and the name of the field after it. Gives the names by place.
fn apply_labels(survey: &Survey, cards: &mut [Card], paths: &mut Paths) -> HashMap<usize, String> {
    let page = survey.page;
    let is_label = |field: &Field| is_label(survey, field.node);
    let mut seen = HashMap::<usize, (usize, HashSet<String>)>::new();
    for field in cards.iter().flat_map(|card| &card.fields).filter(|field| is_label(field)) {
        let (count, texts) = seen.entry(field.kind).or_default();
        *count += 1;
        texts.insert(field.cell.text.clone());
    }
    // What differs from card to card, as the speaker does in "Ann: hello", is data.
    let is_constant = |field: &Field| seen.get(&field.kind).is_some_and(|(count, texts)| texts.len() * 2 <= *count + 1);
    let (mut names, is_short_list) = (HashMap::new(), cards.len() < 3);
    for card in cards {
        let mut fields = std::mem::take(&mut card.fields).into_iter().peekable();
        while let Some(field) = fields.next() {
            let scope = page.subtree(page.nodes[field.node].parent.unwrap_or(0));
            let is_value = |next: &Field| scope.contains(&next.node) && !is_label(next);
            if !is_label(&field) || !(is_short_list || is_constant(&field)) {
                card.fields.push(field);
            } else if let Some(value) = fields.next_if(is_value) {
                let name = field.cell.text.trim_end_matches([':', '：', ' ']).to_string();
                let place = paths.step(usize::MAX, name.clone(), 0);
                names.insert(place, name);
                card.fields.push(Field { place, position: place, ..value });
            } else if !field.cell.text.ends_with([':', '：']) && !page.nodes[field.node].is(&["dt", "th"]) {
                card.fields.push(field);
            }
        }
    }
    names
}

/// A picture is mostly described by the card's title.
fn drop_repeated_descriptions(survey: &Survey, card: &mut Card) {
    let is_image = |field: &Field| survey.page.nodes[field.node].tag == "img";
    let texts: HashSet<_> = card.fields.iter().filter(|it| !is_image(it)).map(|it| it.cell.text.clone()).collect();
    card.fields.retain(|field| !is_image(field) || !texts.contains(&field.cell.text));
}

/// Where every card has one of several classes, such as `state-new` or `state-used`, those are one column.
fn join_variants(survey: &Survey, cards: &mut [Card], names: &mut HashMap<usize, String>) {
    let mut at_position = HashMap::<usize, Vec<(Id, Id, usize)>>::new();
    let mut positions = HashMap::<usize, HashSet<usize>>::new();
    for (card, field) in cards.iter().flat_map(|card| card.fields.iter().map(|field| (card.node, field))) {
        at_position.entry(field.position).or_default().push((card, field.node, field.place));
        positions.entry(field.place).or_default().insert(field.position);
    }
    at_position.retain(|_, all| {
        all.len() == cards.len()
            && all.iter().any(|(.., place)| *place != all[0].2)
            && all.iter().all(|(.., place)| positions[place].len() == 1)
    });
    for all in at_position.values() {
        let first_word = |&(card, node, _): &(Id, Id, usize)| {
            field_name(survey, card, node).split(' ').next().unwrap_or_default().to_string()
        };
        let word = first_word(&all[0]);
        names.insert(all[0].2, if all.iter().all(|other| first_word(other) == word) { word } else { String::new() });
    }
    for field in cards.iter_mut().flat_map(|card| &mut card.fields) {
        field.place = at_position.get(&field.position).map_or(field.place, |all| all[0].2);
    }
}

/// A pager or an advertisement among the cards has none of the fields that most have.
fn drop_strangers(cards: &mut Vec<Card>) {
    let mut counts = HashMap::<usize, usize>::new();
    for card in cards.iter() {
        let places: HashSet<_> = card.fields.iter().map(|field| field.place).collect();
        places.into_iter().for_each(|place| *counts.entry(place).or_default() += 1);
    }
    let total = cards.len();
    let is_usual = |card: &Card| card.fields.iter().any(|field| counts[&field.place] * 2 > total);
    let is_rich = counts.values().filter(|count| **count * 2 > total).count() > 1;
    cards.retain(|card| !card.fields.is_empty() && (!is_rich || is_usual(card)));
}

/// The places in the order of the page. An optional one comes after the field that it followed.
fn order(cards: &[Card]) -> Option<Vec<usize>> {
    let mut order = Vec::new();
    for card in cards {
        let mut next = 0;
        for field in &card.fields {
            let known = order.iter().position(|place| *place == field.place);
            if known.is_none() {
                order.insert(next, field.place);
            }
            next = next.max(known.unwrap_or(next) + 1);
            if order.len() > MAX_COLUMNS {
                return None;
            }
        }
    }
    Some(order)
}

/// From the element alone and what wraps it, so that it does not depend on the other cards.
fn field_name(survey: &Survey, card: Id, field: Id) -> String {
    let (page, text) = (survey.page, survey.size(field).text);
    let within = || page.ancestry(field).take(4).take_while(|id| *id != card);
    let wrappers = || within().take_while(|id| survey.size(*id).text == text).map(|id| &page.nodes[id]);
    let by_role = wrappers().find_map(|node| match node.role() {
        "heading" => Some("title"),
        "img" => Some("image"),
        "button" => Some("button"),
        _ => (node.tag == "time").then_some("date"),
    });
    let of_list = || within().take(2).find(|id| page.nodes[*id].role() == "list").and_then(|id| name(&page.nodes[id]));
    wrappers().find_map(name).or(by_role.map(String::from)).or_else(of_list).unwrap_or_default()
}

/// Leaves each card's address on one field, or adds it if no field is a link.
fn settle_links(survey: &Survey, cards: &[Card], columns: &mut [Column]) {
    let page = survey.page;
    // The title should have it, so the picture comes last.
    let mut order: Vec<_> = (0..columns.len()).collect();
    order.sort_by_key(|index| (!columns[*index].name.contains("title"), columns[*index].name == "image"));
    for (row, card) in cards.iter().enumerate() {
        let mut given = HashSet::new();
        for index in &order {
            columns[*index].cells[row].address.take_if(|address| !given.insert(address.clone()));
        }
        if let Some(first) = order.first().filter(|_| given.is_empty()) {
            let mut links =
                page.subtree(card.node).filter(|id| survey.styles[*id].link == Some(*id) && survey.shows(*id));
            columns[*first].cells[row].address = links.find_map(|link| address(page, link));
        }
    }
}
