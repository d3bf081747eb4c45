//! Finds known words in text of any of the supported languages, however it is dressed up.

mod fold;
mod letters;
mod lexicon;
mod tags;

pub use fold::{BREAK, fold, split_identifier, word_count};
pub use letters::{is_invisible, is_unspaced, plain};
pub use lexicon::{Hit, field_tags, label_hits, topic_tags};
pub use tags::Tags;
