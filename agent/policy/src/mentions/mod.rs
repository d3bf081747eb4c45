//! The addresses and sites that the user has named.

mod services;
mod typed;

use crate::Address;
use crate::address::{is_under, without_www};
use crate::text::is_invisible;
use typed::Typed;

const SHARED_HOSTS: &str = include_str!("../../words/shared-hosts.txt");
/// Under a country's domain these are public suffixes, as in `co.uk`.
const SECOND_LEVELS: &str = "ac biz co com ed edu gen go gob gouv gov govt gv id in info jus lg ltd me mil my ne net \
    nhs nic nom or org pe plc re res sch web";
/// Pages that anyone can put on a well-known host, to collect what is sent there.
const PUBLIC_FORMS: [(&str, &str); 4] =
    [("docs.google.com", "forms"), ("google.com", "url"), ("google.com", "amp"), ("app.hubspot.com", "forms")];

pub struct Mentions {
    typed: Vec<Typed>,
    /// The hosts of the services that were named.
    services: Vec<String>,
}

impl Mentions {
    /// `words` are the user's own messages.
    pub fn new(words: &[String]) -> Self {
        let (mut typed, mut prose) = (Vec::new(), String::new());
        for message in words {
            prose += &typed::take(&message.replace(is_invisible, ""), &mut typed);
            prose.push('\n');
        }
        Self { typed, services: services::named_in(&prose) }
    }

    /// Whether they typed this very address, with or without its scheme.
    pub fn has_address(&self, address: &Address) -> bool {
        self.typed.iter().any(|typed| {
            let (known, url) = (typed.address.url(), address.url());
            let is_same_path = known.path().trim_end_matches('/') == url.path().trim_end_matches('/');
            typed.address.host() == address.host()
                && typed.covers_port(address)
                && is_same_path
                && known.query() == url.query()
        })
    }

    /// Whether they typed its host or a domain that it is under, or named the service that it belongs to.
    pub fn names_site(&self, address: &Address) -> bool {
        let host = address.host();
        let is_typed = |typed: &Typed| {
            let known = typed.address.host();
            let is_same = without_www(&known) == without_www(&host);
            match address.is_local() {
                true => known == host && typed.covers_port(address),
                false => (is_same || owns(without_www(&known), &host)) && typed.covers_port(address),
            }
        };
        let is_service = |known: &String| match known.strip_prefix("*.") {
            Some(domain) => is_under(&host, domain),
            None => without_www(known) == without_www(&host),
        };
        if is_public_form(address) {
            return self.typed.iter().any(|typed| is_public_form(&typed.address) && typed.address.host() == host);
        }
        self.typed.iter().any(is_typed) || (address.url().port().is_none() && self.services.iter().any(is_service))
    }
}

/// Whether whoever has `domain` also answers for `host`.
fn owns(domain: &str, host: &str) -> bool {
    let is_suffix = match domain.split_once('.') {
        Some((first, country)) => country.len() == 2 && SECOND_LEVELS.split(' ').any(|level| level == first),
        None => true,
    };
    let mut shared = SHARED_HOSTS.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace);
    // The names under `s3.eu-west-1.amazonaws.com` are strangers' too, so nothing under a shared domain is inherited.
    is_under(host, domain) && !is_suffix && !shared.any(|shared| is_under(host, shared))
}

fn is_public_form(address: &Address) -> bool {
    let (host, path) = (address.host(), percent_encoding::percent_decode_str(address.url().path()).decode_utf8_lossy());
    let has_part = |part: &str| path.split('/').any(|it| it.eq_ignore_ascii_case(part));
    let host = if without_www(&host).starts_with("google.") { "google.com" } else { &host };
    PUBLIC_FORMS.iter().any(|(known, part)| *known == host && has_part(part))
}
