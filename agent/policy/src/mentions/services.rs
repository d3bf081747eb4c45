//! Well-known services, known by name.

use crate::text::is_unspaced;

const SERVICES: &str = include_str!("../../words/services.txt");
/// Words before a name that show a place on the web.
const LEADS: &str = "on in into from at to open check search use using via my our visit en sur dans auf bei no na su \
    mi mon meu mein в на trên di";
/// Words after one that do.
const FOLLOWERS: &str = "account workspace website site app inbox channel channels dashboard orders order cart \
    calendar login";
/// After these a name is an ordinary noun or a place: "the Amazon".
const ARTICLES: &str = "the a an some this that";
/// "Target audience", "Zoom in".
const ORDINARY: &str = "in out audience market price date rainforest river basin axis ray column regression for of";
/// These are hardly ever meant as ordinary words, so they need no capital.
const MOSTLY_NAMES: [&str; 6] = ["amazon", "yahoo", "bing", "uber", "yelp", "asana"];

/// The hosts of the services that `text` names.
pub fn named_in(text: &str) -> Vec<String> {
    let lower = lower_in_place(text);
    let is_said = |name: &str| {
        let (is_ordinary, is_stem) = (name.starts_with('?'), name.ends_with('*'));
        let name = name.trim_matches(['?', '*']);
        lower.match_indices(name).any(|(at, _)| {
            let (before, after) = (&lower[..at], &lower[at + name.len()..]);
            let is_whole = (!before.ends_with(is_in_word) || name.starts_with(is_unspaced))
                && (!after.starts_with(is_in_word) || name.ends_with(is_unspaced) || is_stem);
            is_whole && (!is_ordinary || is_used_as_name(&text[at..at + name.len()], before, after))
        })
    };
    let named = rows().filter(|(names, _)| !names.starts_with('@') && names.split(", ").any(is_said));
    named.flat_map(|(_, hosts)| hosts.split(' ')).flat_map(expand).collect()
}

fn rows() -> impl Iterator<Item = (&'static str, &'static str)> {
    SERVICES.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(" = "))
}

fn expand(host: &str) -> Vec<String> {
    if host.starts_with('@') {
        return rows().filter(|(name, _)| *name == host).flat_map(|(_, it)| it.split(' ')).map(String::from).collect();
    }
    match host.split_once('{').and_then(|(start, rest)| Some((start, rest.split_once('}')?))) {
        Some((start, (choices, end))) => {
            choices.split(',').flat_map(|it| expand(&format!("{start}{it}{end}"))).collect()
        }
        None => vec![host.into()],
    }
}

/// Keeps each letter at its offset, so that its case can be looked up.
fn lower_in_place(text: &str) -> String {
    let lower = |letter: char| letter.to_lowercase().next().filter(|it| it.len_utf8() == letter.len_utf8());
    text.chars().map(|letter| lower(letter).unwrap_or(letter)).collect()
}

fn is_in_word(letter: char) -> bool {
    (letter.is_alphanumeric() && !is_unspaced(letter)) || "-_".contains(letter)
}

fn is_used_as_name(written: &str, before: &str, after: &str) -> bool {
    let (before, after) = (before.trim_end_matches(' '), after.trim_start_matches(' '));
    let previous = before.rsplit(|letter| !is_in_word(letter)).next().unwrap_or_default();
    let next = after.split(|letter| !is_in_word(letter)).next().unwrap_or_default();
    let is_in = |list: &str, word: &str| list.split(' ').any(|known| known == word);
    let (is_led, is_followed) = (is_in(LEADS, previous), is_in(FOLLOWERS, next));
    // A Latin word in a sentence of another script is a name.
    let is_foreign = before.ends_with(is_unspaced) || after.starts_with(is_unspaced);
    let is_capital = written.starts_with(char::is_uppercase);
    match written.to_lowercase().as_str() {
        "x" => is_capital && (["on", "my", "open"].contains(&previous) || next == "account") && !is_in(ORDINARY, next),
        _ if is_foreign => true,
        _ if is_in(ARTICLES, previous) => is_capital && is_followed,
        name if MOSTLY_NAMES.contains(&name) => !["rainforest", "river", "basin"].contains(&next),
        _ if is_capital => is_led || is_followed || (!previous.is_empty() && !is_in(ORDINARY, next)),
        "slack" | "notion" | "discord" | "outlook" if ["in", "on", "open", "check"].contains(&previous) => true,
        _ => is_followed && ["my", "our"].contains(&previous) && !["account", "orders", "order"].contains(&next),
    }
}
