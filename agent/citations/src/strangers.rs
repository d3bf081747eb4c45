//! Claims about a name that their source never mentions.

use std::sync::LazyLock;

use crate::reading::{Class, Term, read};
use crate::subjects::Search;

/// Model-written. A page that has one of these may be about a country without naming it.
static AT_HOME: LazyLock<Vec<Term>> = LazyLock::new(|| read("domestic, national, nationwide, 我国, 全国").terms);
static NO_NAMES: LazyLock<Vec<Term>> = LazyLock::new(|| read("fiscal, calendar, today, yesterday").terms);
const LEAD_BYTES: usize = 200;

impl Search<'_> {
    /// Whether `terms` name something, and the page has none of those names. `cited` has all of the claim's pages.
    pub fn is_stranger(&self, terms: &[Term], cited: &[(usize, Search)]) -> bool {
        let (page, text) = (self.page, self.claim.text);
        let has = |term: &Term| page.has(term) || term.is_in(&page.imprint.terms);
        let lead = &text[..text.floor_char_boundary(LEAD_BYTES)];
        // A publisher has many names, and the words of a label or a column's head have capitals without being names.
        let credit = lead.split_once("ccording to ").map(|(_, rest)| rest).or(lead.strip_prefix("Per "));
        let credit = credit.and_then(|rest| rest.split(',').next());
        let credited = read(credit.unwrap_or_default()).terms;
        let label = read(lead.split_once(':').map_or("", |(label, _)| label)).terms;
        let is_subject = |term: &Term| cited.iter().any(|(_, search)| search.page.subject == Some(term.id));
        let is_name = |term: &&Term| match term.class {
            _ if term.is_in(&credited) || term.is_in(&NO_NAMES) => false,
            Class::Place => has(term) || !AT_HOME.iter().any(has),
            Class::Name | Class::Opening if self.is_translated => has(term),
            Class::Name | Class::Opening if (self.is_known_name)(term) || is_subject(term) => true,
            Class::Name => !self.claim.is_row && !term.is_in(&label),
            Class::Opening => opens_with_doer(lead, &has) && terms.iter().all(|other| other == *term || has(other)),
            _ => false,
        };
        // A sentence that compares two subjects may give their figures far from their names.
        let compared = if cited.len() > 1 && !self.claim.is_row { &self.claim.reading.terms[..] } else { &[] };
        terms.iter().any(|term| is_name(&term))
            && !terms.iter().chain(compared).filter(is_name).any(has)
            && !read(&initials(lead)).terms.iter().any(has)
    }
}

/// "ECB" for "The European Central Bank".
fn initials(text: &str) -> String {
    let words = text.split_whitespace().filter(|word| !["The", "of", "and", "for"].contains(word));
    words
        .map(|word| word.chars().next().filter(char::is_ascii_uppercase).unwrap_or(' '))
        .collect::<String>()
        .split(' ')
        .filter(|run| run.len() > 1)
        .collect::<Vec<_>>()
        .join(", ")
}

/// "Acme handled" or "Acme's", but not "Volumes doubled" or "Newly built". The deed must be one that the page tells of.
fn opens_with_doer(text: &str, is_in_page: &dyn Fn(&Term) -> bool) -> bool {
    let mut words = text.split_whitespace().map(|word| word.trim_matches('*'));
    let (first, second) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    let acts = matches!(&read(second).terms[..], [verb] if verb.class == Class::Plain && is_in_page(verb))
        && second.ends_with("ed");
    first.ends_with("'s")
        || first.ends_with("’s")
        || acts && !first.ends_with(['s', ',', ':']) && !first.ends_with("ly")
}
