//! A search engine's page, read by its structure: blocks that each have a heading, a link to another site and a
//! snippet. Class names play no part, since engines change them often. The phrases are model-written.

mod target;

use std::collections::HashSet;

use url::Url;

use crate::walls::{Wall, wall};
use crate::{Id, Node, Page, text, tidy};

const TITLE_BYTES: usize = 300;
const SNIPPET_BYTES: usize = 600;
const LEAST_SNIPPET_BYTES: usize = 12;
const AD_LABELS: [&str; 10] =
    ["ad", "ads", "sponsored", "sponsored results", "广告", "推广", "広告", "anzeige", "gesponsert", "sponsorisé"];
const NOTHING_FOUND: &str = "did not match any|no results|didn't find any results|没有找到|未找到|找不到和|没有与此相关的结果|\
    一致する情報は見つかりません|keine ergebnisse|aucun résultat|no se han encontrado resultados";

#[derive(Debug, PartialEq)]
pub struct Hit {
    pub url: String,
    pub title: String,
    pub snippet: String,
}

#[derive(Debug, PartialEq)]
pub enum Results {
    Hits(Vec<Hit>),
    /// The page says that nothing was found.
    Nothing,
    Wall(Wall),
    NotUnderstood,
}

/// A heading that is, or is in, a link.
struct Title {
    heading: Id,
    link: Id,
}

pub fn read(page: &Page, query: &str) -> Results {
    let query = tidy(query).to_lowercase();
    let hits = hits(page);
    // Any page may have one such block, so a single one counts only beside the search box.
    let has_box = || page.nodes.iter().any(|node| node.is_visible && tidy(&node.value).to_lowercase() == query);
    if hits.len() > 1 || (hits.len() == 1 && has_box()) {
        return Results::Hits(hits);
    }
    let whole = text::whole(page).to_lowercase().replace('’', "'");
    // The page repeats the query, which may hold any of the phrases.
    let says =
        |phrase: &str| whole.matches(phrase).count() > query.matches(phrase).count() * whole.matches(&query).count();
    if NOTHING_FOUND.split('|').any(says) {
        return Results::Nothing;
    }
    let is_consent =
        Url::parse(page.url()).is_ok_and(|url| url.host_str().is_some_and(|it| it.starts_with("consent.")));
    let found = wall(page, &text::main(page)).or_else(|| wall(page, &whole)).or(is_consent.then_some(Wall::Consent));
    found.map_or(Results::NotUnderstood, Results::Wall)
}

fn hits(page: &Page) -> Vec<Hit> {
    let Ok(engine) = Url::parse(page.url()) else { return Vec::new() };
    let (titles, mut found) = (titles(page), Vec::new());
    for (at, title) in titles.iter().enumerate() {
        let Some(url) = page.address(title.link, "href").and_then(|link| target::target(&engine, &link)) else {
            continue;
        };
        let neighbours = [at.checked_sub(1), Some(at + 1)].map(|at| Some(titles.get(at?)?.heading));
        let block = block(page, title, neighbours);
        if !is_ad(page, title, block) {
            let hit =
                Hit { url, title: page.text_of(title.heading, TITLE_BYTES), snippet: snippet(page, title, block) };
            found.push(((&page.nodes[title.heading].tag, page.nodes[block].parent), hit));
        }
    }
    // One without a snippet is a result if it stands among others that have one.
    let lists: HashSet<_> = found.iter().filter(|(_, hit)| !hit.snippet.is_empty()).map(|(list, _)| *list).collect();
    let mut seen = HashSet::new();
    found.retain(|(list, hit)| lists.contains(list) && !hit.title.is_empty() && seen.insert(hit.url.clone()));
    found.into_iter().map(|(_, hit)| hit).collect()
}

fn titles(page: &Page) -> Vec<Title> {
    let is_link = |id: &Id| page.nodes[*id].tag == "a" && page.nodes[*id].attribute("href").is_some();
    let (mut titles, mut at, mut last_link) = (Vec::new(), 0, None);
    while let Some(node) = page.nodes.get(at) {
        last_link = Some(at).filter(is_link).or(last_link);
        let is_heading = node.is(&["h2", "h3", "h4"]) || node.has("role", "heading");
        if is_heading && page.shows(at) {
            let around = last_link.filter(|link| page.subtree(*link).contains(&at));
            titles.extend(around.or_else(|| page.subtree(at).find(is_link)).map(|link| Title { heading: at, link }));
        }
        at = if is_heading || is_beside_results(node) { node.end } else { at + 1 };
    }
    titles
}

fn is_beside_results(node: &Node) -> bool {
    node.is(&["nav", "aside", "footer", "iframe"])
        || ["navigation", "complementary", "contentinfo"].iter().any(|role| node.has("role", role))
        || node.attribute("aria-label").is_some_and(is_ad_label)
}

/// The largest part of the page that has this title and no other.
fn block(page: &Page, title: &Title, neighbours: [Option<Id>; 2]) -> Id {
    let mut block = title.heading;
    for id in page.ancestry(title.heading).skip(1) {
        let is_shared = neighbours.iter().flatten().any(|other| page.subtree(id).contains(other));
        if is_shared || page.nodes[id].is(&["body", "main", "ol", "ul"]) || page.nodes[block].is(&["li", "article"]) {
            break;
        }
        block = id;
    }
    block
}

fn is_ad_label(text: &str) -> bool {
    AD_LABELS.contains(&text.trim_matches(|it: char| !it.is_alphabetic()).to_lowercase().as_str())
}

fn is_ad(page: &Page, title: &Title, block: Id) -> bool {
    // The words of the query are emphasised, and so stand alone as a label does.
    let is_emphasised = |node: &Node| node.parent.is_some_and(|it| page.nodes[it].is(&["b", "strong", "em", "mark"]));
    let is_label = |node: &Node| node.is_visible && is_ad_label(&node.text) && !is_emphasised(node);
    page.nodes[title.link].attributes.iter().any(|(_, value)| value.contains("/aclk?"))
        || page.nodes[page.subtree(block)].iter().any(is_label)
}

/// The longest run of text in the block that is neither its title nor its address.
fn snippet(page: &Page, title: &Title, block: Id) -> String {
    let (mut runs, mut run, mut ends, mut at) = (Vec::new(), String::new(), Vec::new(), block);
    while at < page.nodes[block].end {
        let node = &page.nodes[at];
        let is_skipped = at == title.heading || at == title.link || node.is(&["cite", "button", "nav", "footer"]);
        let mut is_break = node.is_block || is_skipped;
        while ends.pop_if(|end| *end <= at).is_some() {
            is_break = true;
        }
        runs.extend(is_break.then(|| tidy(&std::mem::take(&mut run))));
        ends.extend(node.is_block.then_some(node.end));
        if node.tag == "br" || (node.tag == "#text" && node.text.trim().is_empty()) {
            run.push(' ');
        } else if node.tag == "#text" && node.is_visible {
            run += &node.text;
        }
        at = if is_skipped { node.end } else { at + 1 };
    }
    let is_address = |run: &str| run.contains('›') || (run.is_ascii() && !run.contains(' '));
    let runs = runs.into_iter().chain([tidy(&run)]).filter(|run| run.len() >= LEAST_SNIPPET_BYTES && !is_address(run));
    let mut longest = runs.max_by_key(String::len).unwrap_or_default();
    longest.truncate(longest.floor_char_boundary(SNIPPET_BYTES));
    longest
}
