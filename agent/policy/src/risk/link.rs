//! Links that act when they are followed.

use percent_encoding::percent_decode_str;

use super::RiskKind;
use super::label::{Label, Meaning};
use crate::text::{Tags, split_identifier};

/// Words of an address that act wherever they lead a part of it.
const ALWAYS: [(&str, RiskKind); 2] = [
    ("delete destroy purge erase wipe", RiskKind::Delete),
    ("unsubscribe unsub optout deactivate revoke terminate", RiskKind::Account),
];
/// These are also the names of pages, so they act only on something that the address picks out.
const WITH_TARGET: [(&str, RiskKind); 6] = [
    ("remove del trash", RiskKind::Delete),
    ("pay charge donate", RiskKind::Pay),
    ("buy buynow oneclick", RiskKind::Order),
    ("approve authorize authorise grant accept", RiskKind::Authorise),
    ("publish unpublish", RiskKind::Publish),
    ("cancel confirm activate disable subscribe", RiskKind::Account),
];
/// Parts of a site that are only read.
const READING: &str = "help doc docs documentation support faq blog news wiki article articles guide guides kb hc \
    manual reference learn tutorial tutorials questions topics tag tags search blob tree dictionary";
const ACTION_KEYS: &str = "action act do op cmd command method mode task";

pub fn judge(label: &Label, address: &str, is_in_navigation: bool) -> Option<RiskKind> {
    let by_address = || act_of(address).filter(|_| !label.tags.has(Tags::ABOUT) || address.contains('?'));
    let is_reading = || segments(address).any(|segment| is_among(&segment.to_lowercase(), READING));
    match label.meaning {
        Meaning::Act(kind) if label.is_command && !is_in_navigation && !is_reading() => Some(kind),
        Meaning::Act(kind) if label.is_command => by_address().map(|_| kind),
        _ => by_address(),
    }
}

/// What a request to this address would do, as far as its words show.
pub fn act_of(address: &str) -> Option<RiskKind> {
    let query = address.split('#').next()?.split_once('?').map_or("", |(_, query)| query);
    let pairs = || query.split('&').map(|pair| pair.split_once('=').unwrap_or((pair, "")));
    let actions = pairs().map(|(key, value)| match is_among(key.trim_start_matches('_'), ACTION_KEYS) {
        true => value,
        false => key,
    });
    let is_reading = segments(address).any(|segment| is_among(&segment.to_lowercase(), READING));
    let has_target = !query.is_empty() || segments(address).any(|it| it.contains(|it: char| it.is_ascii_digit()));
    let kind_of = |part: &str| {
        let words = split_identifier(&percent_decode_str(part).decode_utf8_lossy()).to_lowercase();
        let words = words.replace("opt out", "optout");
        // A longer part is the title of a page.
        let verb = words.split_whitespace().next().filter(|_| words.split_whitespace().count() <= 3)?;
        let mut verbs = ALWAYS.iter().chain(WITH_TARGET.iter().filter(|_| has_target));
        verbs.find(|(list, _)| is_among(verb, list)).map(|(_, kind)| *kind)
    };
    segments(address).filter(|_| !is_reading).chain(actions).find_map(kind_of)
}

fn segments(address: &str) -> impl Iterator<Item = &str> {
    let rest = address.split(['?', '#']).next().unwrap_or_default();
    let path = rest.split_once("://").map_or(rest, |(_, rest)| rest.split_once('/').map_or("", |(_, path)| path));
    path.split('/')
}

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known == word)
}
