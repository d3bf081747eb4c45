//! Numbering sources, so that a page has one number however its address is spelled.

use std::collections::{BTreeMap, HashMap};

use deskhand_policy::Address;
use deskhand_protocol::Source;

use crate::Outcome;

/// Model-written: parameters that tell a site where a visitor came from, besides `utm_*`.
const TRACKING: &str = "gclid gclsrc dclid gbraid wbraid fbclid msclkid yclid twclid ttclid igshid srsltid mc_cid \
    mc_eid _ga _gl _hsenc _hsmi mkt_tok ref_src spm";

#[derive(Default)]
pub struct Shelf {
    sources: BTreeMap<usize, Source>,
    /// By [`key`].
    numbers: HashMap<String, usize>,
}

impl Shelf {
    pub fn of<'a>(outcomes: impl IntoIterator<Item = &'a Outcome>) -> Self {
        let mut shelf = Self::default();
        for outcome in outcomes {
            outcome.sources.iter().for_each(|kept| shelf.put(kept.source.clone()));
            outcome.redirects.iter().for_each(|(address, number)| shelf.lead(address, *number));
        }
        shelf
    }

    pub(super) fn find(&self, address: &str) -> Option<&Source> {
        self.sources.get(self.numbers.get(&key(address))?)
    }

    pub(super) fn next_number(&self) -> usize {
        self.sources.last_key_value().map_or(1, |(number, _)| number.saturating_add(1))
    }

    pub(super) fn put(&mut self, source: Source) {
        self.lead(&source.address, source.number);
        self.sources.insert(source.number, source);
    }

    pub(super) fn lead(&mut self, address: &str, number: usize) {
        self.numbers.insert(key(address), number);
    }
}

/// An address without its tracking parameters, and without its fragment unless that is an app's route.
pub fn tidy(given: &str) -> String {
    let Ok(address) = Address::parse(given).map(|address| address.to_string()) else { return given.into() };
    let (page, query) = address.split_once('?').unwrap_or((&address, ""));
    let is_kept = |pair: &&str| {
        let name = pair.split('=').next().unwrap_or_default().to_ascii_lowercase();
        !pair.is_empty() && !name.starts_with("utm_") && !TRACKING.split(' ').any(|known| known == name)
    };
    let query = query.split('&').filter(is_kept).collect::<Vec<_>>().join("&");
    let is_route = |part: &&str| {
        part.len() > 2 && part.contains(['/', '!', '=']) && !part.contains(":~:") && !part.starts_with("#page=")
    };
    let route = given.find('#').map(|at| &given[at..]).filter(is_route);
    let route: String = route.unwrap_or_default().split_whitespace().collect();
    format!("{page}{}{query}{route}", if query.is_empty() { "" } else { "?" })
}

/// The same for all spellings of an address. A file's path is its own key.
pub fn key(address: &str) -> String {
    let tidy = tidy(address);
    let Some((_, rest)) = tidy.split_once("://") else { return tidy };
    let (page, tail) = rest.split_at(rest.find(['?', '#']).unwrap_or(rest.len()));
    format!("//{}{tail}", page.strip_prefix("www.").unwrap_or(page).trim_end_matches('/'))
}

#[cfg(test)]
mod tests {
    use super::key;

    #[test]
    fn only_what_picks_the_content_tells_addresses_apart() {
        let page = key("https://a.example/p?id=1");
        for same in ["http://WWW.a.example/p/?id=1#top", "https://a.example:443/p?utm_source=x&id=1&gclid=2"] {
            assert_eq!(key(same), page, "{same}");
        }
        for other in ["https://a.example/p?id=2", "https://a.example:8/p?id=1", "https://a.example/p?id=1#/route"] {
            assert_ne!(key(other), page, "{other}");
        }
        assert_ne!(key("a.example/p"), key("https://a.example/p"));
    }
}
