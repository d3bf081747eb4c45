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
    let Meaning::Act(kind) = label.meaning else { return by_address() };
    // A menu or a manual has pages named after commands, but those have plain addresses.
    let is_plain = !address.is_empty() && !address.contains('?');
    let is_page = match kind {
        RiskKind::Delete | RiskKind::Account => {
            is_plain && (is_in_navigation || (is_reading(address) && label.words > 1))
        }
        _ => is_in_navigation || (is_plain && is_reading(address)),
    };
    if label.is_command && !is_page { Some(kind) } else { by_address() }
}

/// `/articles/delete-a-branch` is read, while `/articles/7/delete` acts on an article.
fn is_reading(address: &str) -> bool {
    let parts: Vec<_> = segments(address).filter(|part| !part.is_empty()).collect();
    let acts_on_item = matches!(parts[..], [.., item, verb] if item.parse::<u64>().is_ok() && !verb.contains('-'));
    !acts_on_item && parts.iter().any(|part| is_among(&part.to_lowercase(), READING))
}

/// What a request to this address would do, as far as its words show.
pub fn act_of(address: &str) -> Option<RiskKind> {
    let query = address.split('#').next()?.split_once('?').map_or("", |(_, query)| query);
    let pairs = || query.split('&').map(|pair| pair.split_once('=').unwrap_or((pair, "")));
    let actions = pairs().map(|(key, value)| match is_among(key.trim_start_matches('_'), ACTION_KEYS) {
        true => value,
        false => key,
    });
    let is_reading = is_reading(address);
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
