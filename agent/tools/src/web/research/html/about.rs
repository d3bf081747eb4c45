//! What a page states of itself: its title, authors, publisher and date.

use deskhand_bridge::Article;
use serde_json::Value;

use super::tokens::{Tag, unescape};
use crate::web::research::MAX_AUTHORS;

const DATES: [&str; 8] = [
    "article:published_time",
    "datepublished",
    "citation_publication_date",
    "citation_date",
    "dc.date",
    "dcterms.issued",
    "date",
    "pubdate",
];

pub fn note(article: &mut Article, tag: &Tag<'_>) {
    let first = |names: &[&str]| names.iter().find_map(|name| tag.get(name)).unwrap_or_default();
    match tag.name.as_str() {
        "title" if article.title.is_empty() => article.title = unescape(tag.raw).trim().into(),
        "script" if first(&["type"]) == "application/ld+json" => {
            let data: Value = serde_json::from_str(tag.raw).unwrap_or_default();
            many(data.get("@graph").unwrap_or(&data)).iter().for_each(|item| note_linked(article, item));
        }
        "meta" | "time" => {
            let value = first(&["content", "datetime"]).trim().to_string();
            match first(&["property", "name", "itemprop"]).to_ascii_lowercase().as_str() {
                _ if value.is_empty() => {}
                "og:title" | "citation_title" => article.title = value,
                "og:site_name" | "citation_journal_title" => article.publisher = Some(value),
                "author" | "citation_author" | "dc.creator" | "article:author" => add_author(article, &value),
                name if DATES.contains(&name) && article.date.is_none() => article.date = iso_date(&value),
                _ => {}
            }
        }
        _ => {}
    }
}

fn note_linked(article: &mut Article, item: &Value) {
    let Some(date) = item["datePublished"].as_str() else { return };
    article.date = article.date.take().or_else(|| iso_date(date));
    let names = many(&item["author"]).iter().filter_map(|author| author.get("name").unwrap_or(author).as_str());
    names.for_each(|name| add_author(article, name));
}

fn many(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn add_author(article: &mut Article, name: &str) {
    if article.authors.len() < MAX_AUTHORS
        && !name.contains("://")
        && !article.authors.iter().any(|known| known == name)
    {
        article.authors.push(name.into());
    }
}

/// `YYYY`, `YYYY-MM` or `YYYY-MM-DD`, from a date that starts with its year.
pub fn iso_date(text: &str) -> Option<String> {
    let day = text.trim().split(['T', ' ']).next()?;
    let parts: Vec<u32> = day.split(['-', '/', '.']).map(|part| part.parse().ok()).collect::<Option<_>>()?;
    match parts[..] {
        [year @ 1000..=2999] => Some(year.to_string()),
        [year @ 1000..=2999, month @ 1..=12] => Some(format!("{year}-{month:02}")),
        [year @ 1000..=2999, month @ 1..=12, day @ 1..=31] => Some(format!("{year}-{month:02}-{day:02}")),
        _ => None,
    }
}
