//! The parts of a report that are the writer's own: advice, and remarks on a source's date.
//!
//! The word lists are model-written.

use std::ops::Range;

use crate::marks;
use crate::page::Page;
use crate::reading::read;

const CLAUSE_BYTES: usize = 300;
const BREAKS: [&str; 12] = [", ", "; ", ": ", " (", "，", "；", "：", "（", " because ", " since ", " which ", "因为"];
const ORDERS: &str = "revisit reassess reconsider review launch enter start begin cap limit budget plan aim wait \
    pilot target keep reserve allocate decide set hold delay postpone defer";
const OBJECTS: &str = "the a an in at for with by until about to it aside again off";
const TELLING: &str = "is are was were has have had";
const ADVISING: &str = "we recommend|i recommend|we suggest|i suggest|we propose|i propose|you should|we should|建议|重新评估|再评估|为限|为宜";
const UNDATED: &str = "no date|undated|not dated|no publication date|未注明日期|未标注日期|未标明日期|没有日期|无日期|没有注明日期|日期不详";
const DATED: &str = "was published|is dated|dates from|was written|发布于|发表于";

/// The clause that holds `span`.
fn clause<'a>(text: &'a str, span: &Range<usize>) -> &'a str {
    let from = text.floor_char_boundary(span.start.saturating_sub(CLAUSE_BYTES));
    let (before, after) = (&text[from..span.start], &text[span.end..text.floor_char_boundary(span.end + CLAUSE_BYTES)]);
    let start = BREAKS.iter().filter_map(|sign| Some(before.rfind(sign)? + sign.len())).max().unwrap_or(0);
    let end = BREAKS.iter().filter_map(|sign| after.find(sign)).min().unwrap_or(after.len());
    &text[from + start..span.end + end]
}

fn has(text: &str, phrases: &str) -> bool {
    let text = text.to_lowercase();
    phrases.split('|').any(|phrase| text.contains(phrase))
}

/// Whether `span` of a sentence stands in a clause that cites nothing and tells the reader what to do.
pub fn is_advice(sentence: &str, span: &Range<usize>) -> bool {
    let clause = clause(sentence, span);
    let is_in = |list: &str, word: &str| list.split(' ').any(|known| known.eq_ignore_ascii_case(word));
    let words = clause.split_whitespace().map(|word| word.trim_matches('*'));
    let mut opening =
        words.clone().skip_while(|word| is_in("and then so but", word) || !word.contains(char::is_alphabetic));
    let is_order = opening.next().is_some_and(|verb| is_in(ORDERS, verb))
        && opening.next().is_some_and(|next| is_in(OBJECTS, next) || !next.starts_with(char::is_lowercase))
        && !words.clone().any(|word| is_in(TELLING, word));
    (is_order || has(clause, ADVISING)) && marks::find(clause).is_empty()
}

/// If the clause of the mark at `span` says only when its source was published, whether that is so.
pub fn dates_rightly(sentence: &str, span: &Range<usize>, page: &Page) -> Option<bool> {
    const NAMING_TERMS: usize = 8;
    let clause = clause(sentence, span);
    let reading = read(clause);
    if reading.terms.len() > NAMING_TERMS || reading.facts.iter().any(|fact| fact.amount().is_some()) {
        return None;
    }
    if has(clause, UNDATED) {
        return Some(page.published.is_none());
    }
    // A mark that follows the date cites the source for the date of something else.
    let after = &sentence[span.end..sentence.floor_char_boundary(span.end + 24)];
    let (published, claimed) = (page.published?, reading.dates().next().filter(|_| has(after, DATED))?);
    published.states(claimed).then_some(true)
}
