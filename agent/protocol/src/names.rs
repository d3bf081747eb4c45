//! Telling a person's name, which a citation style turns round, from a body's, which it leaves alone.

use serde_json::{Value, json};

use crate::Source;

/// Model-written: words that mark the name of a body or of a desk.
const BODIES: &str = "the agency analytics association associates authority bank board bureau capital center centre co \
    college commission committee company consulting contributors corp corporation council daily data department desk \
    economics editor editorial editors energy european federal federation finance forum foundation fund global government \
    group guest health inc insights institute intelligence international journal lab labs limited llc ltd magazine market \
    markets media ministry national nations network news newsroom office organisation organization partners port post \
    press reporter reports research review school service services society solutions staff statistics systems team \
    technologies times trade union united university weekly world writer";

/// In doubt a name is kept whole, which is at worst out of style.
pub fn csl(name: &str, source: &Source) -> Value {
    let is_word = |word: &str| {
        let bare = word.trim_end_matches('.');
        let is_initial = bare.split(['.', '-']).all(|part| part.chars().count() == 1);
        word.starts_with(char::is_uppercase)
            && word.chars().all(|letter| letter.is_alphabetic() || ".-'’".contains(letter))
            && (is_initial || word.contains(char::is_lowercase))
            && !BODIES.split(' ').any(|body| body.eq_ignore_ascii_case(bare))
    };
    let words: Vec<_> = name.split([' ', ',']).filter(|word| !word.is_empty()).collect();
    let is_publisher = source.publisher.as_ref().is_some_and(|publisher| publisher.contains(name));
    let is_person = (2..=3).contains(&words.len()) && words.iter().all(|word| is_word(word)) && !is_publisher;
    let parts = name.split_once(',').or_else(|| name.rsplit_once(' ').map(|(given, family)| (family, given)));
    match parts.map(|(family, given)| (family.trim(), given.trim())) {
        Some((family, given)) if is_person && !given.is_empty() && family.len() > 1 && !family.ends_with('.') => {
            json!({ "family": family, "given": given })
        }
        _ => json!({ "literal": name }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_plainly_a_person_is_split() {
        let source = Source { publisher: Some("Morgan Stanley".into()), ..Source::default() };
        for (name, family, given) in [("Ada J. Moreno", "Moreno", "Ada J."), ("O'Neil, Éva", "O'Neil", "Éva")] {
            assert_eq!(csl(name, &source), json!({ "family": family, "given": given }));
        }
        for name in ["World Bank", "Morgan Stanley", "BBC Sport", "Reuters", "王 小明", "Ada M.", "Bo and Cy", ""] {
            assert_eq!(csl(name, &source), json!({ "literal": name }));
        }
    }
}
