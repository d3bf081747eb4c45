//! Who wrote a page and when, as far as it says so.

mod byline;
mod credit;
mod date;
mod linked_data;

use crate::{Page, tidy};

const MAX_AUTHORS: usize = 50;
const MAX_NAME_BYTES: usize = 150;
const MAX_TITLE_BYTES: usize = 400;
/// Plain `date` and the dates of a change are left out, since many servers fill them with the time of the request.
const DATE_TAGS: &str = "article:published_time og:published_time datepublished dcterms.issued dc.date.issued dc.date \
    pubdate publishdate publish_date publish-date parsely-pub-date";

#[derive(Debug, Default, PartialEq)]
pub struct About {
    pub title: String,
    pub authors: Vec<String>,
    pub publisher: Option<String>,
    /// Of publication: `YYYY`, `YYYY-MM` or `YYYY-MM-DD`.
    pub date: Option<String>,
}

/// Each fact comes from the first that has it: tags for scholars, JSON-LD, other tags, and what stands by the heading.
pub fn about(page: &Page) -> About {
    let tagged = |title, authors, publisher, dates| About {
        title: tags(page, title).next().unwrap_or_default(),
        authors: tags(page, authors).collect(),
        publisher: tags(page, publisher).next(),
        date: tags(page, dates).find_map(|it| date::stated(&it)),
    };
    let mut accounts = vec![
        tagged(
            "citation_title",
            "citation_author",
            "citation_journal_title citation_conference_title citation_publisher",
            "citation_publication_date citation_date citation_online_date citation_year",
        ),
        linked_data::read(&page.head.json_ld),
        tagged(
            "og:title dc.title twitter:title",
            "author article:author dc.creator",
            "og:site_name dc.publisher",
            DATE_TAGS,
        ),
    ];
    let publisher_in =
        |accounts: &[About]| accounts.iter().find_map(|it| it.publisher.clone().filter(|name| is_name(name)));
    let site = publisher_in(&accounts);
    accounts.iter_mut().for_each(|account| move_publisher(account, site.as_deref()));
    accounts.push(byline::read(page, site.as_deref()));
    let publisher = site.or_else(|| publisher_in(&accounts));
    let titles = accounts.iter().map(|it| it.title.as_str()).chain([page.title()]);
    let title = titles.map(tidy).find(|title| !title.is_empty()).unwrap_or_default();
    let title = publisher.as_deref().and_then(|site| without_site(&title, site)).unwrap_or(&title);
    About {
        title: title[..title.floor_char_boundary(MAX_TITLE_BYTES)].into(),
        authors: accounts.iter().map(|it| names(&it.authors)).find(|names| !names.is_empty()).unwrap_or_default(),
        date: accounts.iter().find_map(|it| it.date.clone()),
        publisher,
    }
}

/// A tag may hold a whole byline, such as "Ann Lee, Coast News". "Lee, Ann" is one name.
fn move_publisher(account: &mut About, site: Option<&str>) {
    for author in &mut account.authors {
        let Some((name, body)) = author.split_once(", ") else { continue };
        if name.contains(' ') && !credit::is_body(name, site) && credit::is_body(body, site) {
            account.publisher.get_or_insert_with(|| body.into());
            *author = name.into();
        }
    }
}

/// The contents of the tags with these names, in the order of the names.
fn tags<'a>(page: &'a Page, names: &'a str) -> impl Iterator<Item = String> + 'a {
    let named = move |name: &'a str| page.head.metas.iter().filter(move |(known, _)| known == name);
    names.split_whitespace().flat_map(named).map(|(_, content)| tidy(content)).filter(|content| !content.is_empty())
}

fn is_name(text: &str) -> bool {
    text.len() <= MAX_NAME_BYTES && text.contains(char::is_alphabetic) && !text.contains("://")
}

fn names(given: &[String]) -> Vec<String> {
    let mut names = Vec::new();
    for name in given.iter().map(|name| byline::after_cue(name).unwrap_or(name)).filter(|name| is_name(name)) {
        if names.len() < MAX_AUTHORS && !names.iter().any(|known| known == name) {
            names.push(name.to_string());
        }
    }
    names
}

fn without_site<'a>(title: &'a str, site: &str) -> Option<&'a str> {
    let rest = title.strip_suffix(site)?.trim_end().strip_suffix(['|', '-', '–', '—', '·', '_'])?;
    Some(rest.trim_end()).filter(|rest| !rest.is_empty())
}
