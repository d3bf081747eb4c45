//! What an element's classes say about its place in a card. The word lists are model-written.

use crate::Node;
use crate::text::words::{classes, is_among, split};

/// These differ between cards that are otherwise alike.
const STATES: &str = "odd even first last active inactive selected current open closed read unread featured success \
    danger warning error positive negative up down paid unpaid pending shipped delivered cancelled \
    red green blue yellow orange amber gray grey purple";
/// A class that starts with one of these is about looks.
const UTILITIES: &str = "m mt mb ml mr ms me mx my p pt pb pl pr ps pe px py w h d fs fw gap flex grid col cols font \
    text bg border rounded shadow items justify align self space leading tracking truncate block inline relative \
    absolute float pull min max sm md lg xl xs small large bold muted uppercase whitespace overflow hover dark \
    css sc jsx svelte ng js u is has clearfix mui";
/// These say nothing of what a part holds.
const VAGUE: &str = "card item row cell body content wrapper wrap inner outer container box left right root value \
    field data list link info details styles module";

/// The words of a class, without its modifier, its states and what looks generated.
pub fn stem(class: &str) -> Vec<String> {
    let base = class.split("--").next().unwrap_or_default();
    let has_digit = |part: &&str| part.contains(|letter: char| letter.is_ascii_digit());
    let mut words: Vec<_> = base.split(['-', '_']).filter(|part| !has_digit(part)).flat_map(split).collect();
    words.retain(|word| !is_among(word, STATES));
    words
}

fn is_utility(class: &str) -> bool {
    class != "text"
        && (class.contains([':', '[']) || split(class).first().is_none_or(|first| is_among(first, UTILITIES)))
}

/// What tells an element from its siblings with the same tag, and is the same in every card.
pub fn identity(node: &Node) -> String {
    if let Some(name) = declared_name(node) {
        return name;
    }
    let mut own = classes(node).filter(|class| !is_utility(class)).map(stem).filter(|words| !words.is_empty());
    own.next().unwrap_or_else(|| classes(node).flat_map(stem).collect()).join("-")
}

fn declared_name(node: &Node) -> Option<String> {
    let given = ["data-label", "itemprop", "data-field"].into_iter().find_map(|name| node.attribute(name));
    given.map(crate::tidy).filter(|name| !name.is_empty())
}

/// A name for the column that an element fills.
pub fn name(node: &Node) -> Option<String> {
    let tests = ["data-testid", "data-test"].into_iter().filter_map(|name| node.attribute(name));
    let from_class = |class: &str| {
        // `card__price` in BEM, and `Card_price__x7Kq2` in CSS modules.
        let parts: Vec<_> = class.split("__").collect();
        let is_module = parts.len() == 2 && parts[0].contains('_');
        let mut words = stem(if is_module { parts[0].rsplit('_').next()? } else { parts.last()? });
        words.retain(|word| !is_among(word, VAGUE));
        let is_word =
            |word: &String| word.len() > 1 && (word.len() < 4 || word.contains(['a', 'e', 'i', 'o', 'u', 'y']));
        let is_generated = class.len() <= 7 && class.chars().filter(char::is_ascii_uppercase).count() > 1;
        (!words.is_empty() && words.iter().all(is_word) && !is_generated).then(|| words.join(" "))
    };
    declared_name(node).or_else(|| classes(node).filter(|class| !is_utility(class)).chain(tests).find_map(from_class))
}

/// Whether any class ends with one of the words.
pub fn ends_with(node: &Node, list: &str) -> bool {
    let names = classes(node).chain(node.attribute("id")).chain(Some(node.tag.as_str()).filter(|it| it.contains('-')));
    names.map(stem).any(|words| words.last().is_some_and(|last| is_among(last, list)))
}
