//! Where an address came from. One that the model composed can carry data out, and one that it only repeats cannot.

use std::collections::BTreeSet;

use deskhand_policy::{Address, Firewall, judge_link};
use percent_encoding::percent_decode_str;
use url::Url;

use crate::cards::digest;
use crate::state;
use crate::work::Job;

const KEPT_FOUND: usize = 3_000;
/// What a composed address of a reference site may hold.
const PLAIN_BYTES: usize = 200;
const PLAIN_RUN: usize = 30;
const PLAIN_KEYS: [&str; 10] =
    ["q", "query", "search", "searchtype", "type", "tab", "activeTab", "page", "sort", "order"];

/// The label of the link to it, which is empty for a result or for an address in a text.
pub fn label(job: &Job, url: &str) -> Option<String> {
    let url = String::from(Url::parse(url).ok()?);
    state::thread(&job.thread, |thread| {
        thread.links.get(&url).cloned().or_else(|| thread.found.contains(&digest(&url)).then(String::new))
    })
}

pub fn was_found(job: &Job, url: &str) -> bool {
    !job.task().is_scripted && label(job, url).is_some()
}

/// For the addresses that the model is shown in answer to what it has `typed`.
pub fn remember<'a>(job: &Job, urls: impl Iterator<Item = &'a str>, typed: &Typed) {
    let spellings = |url: &str| {
        let address = Address::parse(url).ok().filter(|address| !typed.holds(address))?;
        Some([address.to_string(), Url::parse(url).ok()?.into()])
    };
    let urls: BTreeSet<_> = urls.filter_map(spellings).take(KEPT_FOUND / 3).flatten().collect();
    state::thread(&job.thread, |thread| {
        for url in urls {
            // A restart loses labels, so a link that acts by its label must be forgotten with them.
            if judge_link(thread.links.entry(url.clone()).or_default(), &url).is_none() {
                thread.found.push(digest(&url));
            }
        }
        thread.found.drain(..thread.found.len().saturating_sub(KEPT_FOUND));
    });
}

/// Each address in Markdown or prose, with and without the punctuation that may only follow it.
pub fn in_text(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|it: char| it.is_whitespace() || "<>\"`[]，。；（）、".contains(it));
    let addresses = words.filter_map(|word| word.get(word.find("http")?..)).filter(|word| word.contains("://"));
    addresses.flat_map(|word| {
        let bare = word.trim_end_matches(['.', ',', ';', ':', '!', '?', '\'', '*']);
        [bare].into_iter().chain(bare.strip_suffix(')'))
    })
}

/// What the model may have put before a page, and the page may only be repeating.
pub struct Typed(String);

impl Typed {
    pub fn query(query: &str) -> Self {
        Self(fold(query))
    }

    /// All that follows the site in each.
    pub fn addresses(addresses: &[&str]) -> Self {
        Self(addresses.iter().filter_map(|it| it.splitn(4, '/').nth(3)).map(fold).collect::<Vec<_>>().join(" "))
    }

    /// The page may have supplied the scheme, or added parameters of its own.
    pub fn holds(&self, address: &Address) -> bool {
        let address = fold(&address.to_string());
        let bare = address.split_once("://").map_or("", |(_, rest)| rest);
        let bare = bare.strip_prefix("www.").unwrap_or(bare).split('&').next().unwrap_or_default();
        let path = bare.split('?').next().unwrap_or_default().trim_end_matches('/');
        self.0.contains(bare.trim_end_matches('/')) || (path.contains('/') && self.0.contains(path))
    }
}

/// An address within an address is encoded twice.
fn fold(text: &str) -> String {
    let decode = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    decode(&decode(text)).to_lowercase().replace('+', " ")
}

/// Whether it is a page's name or a short search at one of these sites. A long one, a token or a parameter such as
/// `redirect_uri` could hand data to someone other than the site.
pub fn is_plain_reference(sites: &[String], address: &Address) -> bool {
    let whole = address.to_string();
    let rest = fold(whole.strip_prefix(&address.site()).unwrap_or(&whole));
    let query = whole.split_once('?').map_or("", |(_, query)| query);
    is_reference(sites, address)
        && rest.len() <= PLAIN_BYTES
        && !rest.contains("//")
        && rest.split(|it: char| !it.is_ascii_alphanumeric()).all(|run| run.len() <= PLAIN_RUN)
        && url::form_urlencoded::parse(query.as_bytes()).all(|(key, _)| PLAIN_KEYS.contains(&&*key))
}

pub fn is_reference(sites: &[String], address: &Address) -> bool {
    address.scheme() == "https" && !Firewall::new(&[], sites).permits(address)
}

#[cfg(test)]
mod tests {
    use deskhand_bridge::stored::Settings;

    use super::*;

    fn address(text: &str) -> Address {
        Address::parse(text).unwrap()
    }

    #[test]
    fn a_page_cannot_vouch_for_what_the_model_typed() {
        let query = Typed::query("see Notes.example/in?k=4711 and 4711.other.example site:docs.example");
        for echo in
            ["https://notes.example/in?k=4711", "http://www.notes.example/in?k=4711&r=1", "https://4711.other.example"]
        {
            assert!(query.holds(&address(echo)), "{echo}");
        }
        assert!(!query.holds(&address("https://docs.example/guide")));
        let page = Typed::addresses(&["https://a.example/docs/find?q=https%3A%2F%2Fb.example%2F%3Fk%3Da%2520b"]);
        assert!(page.holds(&address("https://b.example/?k=a%20b")));
        assert!(!page.holds(&address("https://a.example/docs")));
    }

    #[test]
    fn addresses_are_found_in_prose_and_links() {
        let found: Vec<_> =
            in_text("See https://a.example/x. Or [this](https://b.example/A_(b)), 见https://c.example/。").collect();
        for wanted in ["https://a.example/x", "https://b.example/A_(b)", "https://c.example/"] {
            assert!(found.contains(&wanted), "{wanted}");
        }
    }

    #[test]
    fn only_a_plain_address_of_a_reference_site_is_free() {
        let is_free = |text: &str| is_plain_reference(&Settings::default().reference_sites, &address(text));
        assert!(is_free("https://github.com/rust-lang/rust/issues?q=is%3Aopen"));
        assert!(is_free("https://www.npmjs.com/package/zod") && is_free("https://zh.wikipedia.org/wiki/港口"));
        assert!(!is_free("https://github.com/login/oauth/authorize?client_id=1&state=notes"));
        assert!(!is_free(&format!("https://github.com/a/b/{}", "c0ffee".repeat(6))));
        assert!(!is_free(&format!("https://pypi.org/search?q={}", "word+".repeat(50))));
        assert!(!is_free("http://github.com/a") && !is_free("https://a.github.com/") && !is_free("https://a.example/"));
        assert!(!is_plain_reference(&[], &address("https://github.com/a")));
    }
}
