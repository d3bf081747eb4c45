//! A page's tables and lists as rows.

mod cards;
mod classes;
mod columns;
mod fields;
pub(crate) mod grid;
mod groups;
mod tabular;

use columns::Column;

use crate::text::clutter;
use crate::text::spans::plain;
use crate::text::survey::{Survey, heading_level, length};
use crate::{Id, Page, tidy};

/// Lists lie within lists, so reading them all could take the square of the page's size.
const MAX_READS_OF_A_NODE: usize = 10;
const MAX_TITLE_BYTES: usize = 120;
/// Text beyond this in a row or a card does not make the list more likely to be data.
const MAX_WEIGHT_OF_A_ROW: u32 = 300;

#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub node: Id,
    pub title: String,
    /// No two are the same, and none is empty.
    pub header: Vec<String>,
    /// Each is as long as the header.
    pub rows: Vec<Vec<String>>,
}

struct Candidate {
    node: Id,
    title: String,
    columns: Vec<Column>,
    source: Source,
    /// The share of its cells that are in columns which most rows fill.
    likeness: f32,
}

#[derive(PartialEq)]
enum Source {
    Headed,
    Bare,
    Cards(Vec<Id>),
}

/// The best candidate for the page's main data comes first.
pub fn tables(page: &Page) -> Vec<Table> {
    let survey = Survey::of(page);
    let is_clutter = clutter(&survey);
    let mut candidates = tabular::candidates(&survey);
    candidates.extend(lists(&survey, &is_clutter));
    candidates.retain(|candidate| candidate.height() > 0 || candidate.source == Source::Headed);
    let mut ranked: Vec<_> = candidates.into_iter().map(|it| (it.score(&survey, &is_clutter), it)).collect();
    ranked.sort_by(|(one, _), (other, _)| other.total_cmp(one));
    let is_heading = |id: &Id| heading_level(&page.nodes[*id]).is_some() && survey.size(*id).text > 0;
    let headings: Vec<_> = (0..page.nodes.len()).filter(is_heading).collect();
    let mut is_in_card = vec![false; page.nodes.len()];
    let mut tables = Vec::new();
    for (_, candidate) in ranked {
        if let Source::Cards(cards) = &candidate.source {
            // Within the cards of a better list, only a list of records, such as the lines of each order, is news.
            let is_records = candidate.columns.len() > 1 && cards.windows(2).any(|pair| are_siblings(page, pair));
            if is_in_card[cards[0]] && !is_records {
                continue;
            }
            cards.iter().for_each(|card| is_in_card[page.subtree(*card)].fill(true));
        } else if is_in_card[candidate.node] && page.nodes[candidate.node].tag == "dl" {
            continue;
        }
        let title = candidate.title(&survey, &headings);
        let (header, rows) = columns::assemble(candidate.columns);
        tables.extend((!header.is_empty()).then_some(Table { node: candidate.node, title, header, rows }));
    }
    tables
}

fn are_siblings(page: &Page, pair: &[Id]) -> bool {
    page.nodes[pair[0]].parent == page.nodes[pair[1]].parent
}

fn is_part_of_card(survey: &Survey, id: Id) -> bool {
    let mut holders = survey.page.ancestry(id).skip(1).take(3);
    survey.page.nodes[id].tag == "dl" && holders.any(|holder| groups::is_called_card(survey, holder))
}

fn lists(survey: &Survey, is_clutter: &[bool]) -> Vec<Candidate> {
    let mut groups = groups::groups(survey);
    groups.sort_by_cached_key(|group| {
        let weight: u32 = group.cards.iter().map(|card| survey.size(*card).text.min(MAX_WEIGHT_OF_A_ROW)).sum();
        (is_clutter[group.cards[0]], std::cmp::Reverse(weight))
    });
    let mut budget = survey.page.nodes.len() * MAX_READS_OF_A_NODE;
    let mut lists = Vec::new();
    for group in groups {
        let cost = group.cards.iter().map(|card| survey.page.subtree(*card).len()).sum();
        let Some(left) = budget.checked_sub(cost) else { continue };
        budget = left;
        let list = cards::candidate(survey, &group.cards);
        lists.extend(list.filter(|list| list.height() > 1 || list.columns.len() > 1 || group.is_marked_up(survey)));
    }
    lists
}

impl Candidate {
    fn height(&self) -> usize {
        self.columns.first().map_or(0, |column| column.cells.len())
    }

    /// Shape counts for more than size, so that the one row of a last page still beats what is around it.
    fn score(&self, survey: &Survey, is_clutter: &[bool]) -> f32 {
        let (height, width) = (self.height(), self.columns.len());
        let row_text = |row: usize| self.columns.iter().map(|column| length(&column.cells[row].text)).sum::<u32>();
        let text: u32 = (0..height).map(|row| row_text(row).min(MAX_WEIGHT_OF_A_ROW)).sum();
        let (first, source) = match &self.source {
            Source::Headed => (self.node, 3.0),
            Source::Bare if is_part_of_card(survey, self.node) => (self.node, 0.3),
            Source::Bare => (self.node, 1.0),
            // One card around a table or many blocks is a panel.
            Source::Cards(cards) if cards.len() == 1 && (width > 16 || survey.size(cards[0]).tables > 0) => {
                (cards[0], 0.2)
            }
            Source::Cards(cards) => (cards[0], 1.2),
        };
        let is_menu = width == 1 && survey.size(self.node).link_density() > 0.8 && text as usize <= height * 24;
        let shape = match width {
            _ if is_menu => 0.02,
            1 => 0.25,
            _ => (width.min(4) as f32).sqrt(),
        };
        let place = if is_clutter[first] { 0.005 } else { 1.0 };
        (text as f32 + 10.0).powf(0.4)
            * (height.max(1) as f32).powf(0.25)
            * shape
            * source
            * place
            * self.likeness.powi(2)
    }

    fn title(&self, survey: &Survey, headings: &[Id]) -> String {
        let page = survey.page;
        let start = if let Source::Cards(cards) = &self.source { cards[0] } else { self.node };
        let heading = headings[..headings.partition_point(|heading| *heading < start)].last();
        let sources: [&dyn Fn() -> String; _] = [
            &|| self.title.clone(),
            &|| page.referenced(self.node, "aria-labelledby"),
            &|| tidy(page.nodes[self.node].attribute("aria-label").unwrap_or_default()),
            &|| {
                let heading = heading.filter(|id| page.subtree(**id).len() < 100 && survey.size(**id).text < 300);
                heading.map(|id| plain(&survey.spans(*id))).unwrap_or_default()
            },
        ];
        let title = sources.iter().map(|source| source()).find(|title| !title.is_empty()).unwrap_or_default();
        title[..title.floor_char_boundary(MAX_TITLE_BYTES)].into()
    }
}
