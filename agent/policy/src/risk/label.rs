//! What the words on a control say that it does.

use super::clause::clauses;
use super::{RiskKind, amount};
use crate::text::{Tags, fold, is_unspaced, label_hits, word_count};

const ACTS: [(Tags, RiskKind); 9] = [
    (Tags::DELETE, RiskKind::Delete),
    (Tags::PAY, RiskKind::Pay),
    (Tags::ORDER, RiskKind::Order),
    (Tags::INSTALL, RiskKind::Install),
    (Tags::AUTHORISE, RiskKind::Authorise),
    (Tags::SEND, RiskKind::Send),
    (Tags::PUBLISH, RiskKind::Publish),
    (Tags::SHARE, RiskKind::Share),
    (Tags::ACCOUNT, RiskKind::Account),
];
/// Anything longer on a link is a title.
const MAX_COMMAND_WORDS: usize = 8;
/// Headlines often start with "buy" or "share", so those need to be shorter, or to name what they act on.
const MAX_TERSE_WORDS: usize = 4;
/// How a command ends in the Romance languages, German, Russian and Indonesian.
const VERB_ENDINGS: [&str; 9] = ["ar", "er", "ir", "en", "ern", "eln", "ть", "ться", "kan"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning {
    Act(RiskKind),
    /// A button does it, while a link leads to the page for it: "Change password".
    Approach(RiskKind),
    Enter,
    Save,
    Neutral,
    Step,
    Search,
    /// It changes a filter, a cart or the like.
    Adjust,
    Back,
    View,
    Place,
    Unknown,
    /// A number or a sign.
    Mark,
    Empty,
}

impl Meaning {
    /// Of a label's clauses, the one with the lowest rank decides.
    fn rank(self) -> u8 {
        match self {
            Self::Act(RiskKind::Authorise) => 1,
            Self::Act(_) => 0,
            Self::Approach(_) => 2,
            Self::Enter => 3,
            Self::Save => 4,
            Self::Neutral => 5,
            Self::Step => 6,
            Self::Search => 7,
            Self::Adjust => 8,
            Self::Back => 9,
            Self::View => 10,
            Self::Place => 11,
            Self::Unknown => 12,
            Self::Mark => 13,
            Self::Empty => 14,
        }
    }

    /// Whether it could be the button that sends the fields beside it.
    pub fn goes_ahead(self) -> bool {
        self.rank() <= Self::Step.rank()
    }
}

pub struct Label {
    pub meaning: Meaning,
    /// It is short and its verb leads, so it is no headline or question.
    pub is_command: bool,
    /// It could be a command whose verb is in no list. One word alone is more often a name, unless it ends as verbs do.
    pub may_be_command: bool,
    pub words: usize,
    pub tags: Tags,
    pub amounts: usize,
}

impl Label {
    pub fn read(text: &str, is_link: bool) -> Self {
        let folded = fold(text);
        let hits = label_hits(&folded);
        let tags: Tags = hits.iter().map(|hit| hit.tags).collect();
        let readings = clauses(&folded, &hits).into_iter().map(|clause| (clause.meaning(is_link), clause.is_led()));
        let (meaning, is_led) =
            readings.min_by_key(|(meaning, is_led)| (meaning.rank(), !is_led)).unwrap_or((Meaning::Empty, false));
        let words = word_count(&folded);
        let amounts = amount::count(text);
        let is_specific = amounts > 0
            || tags.has(Tags::DEAL | Tags::HOLDING | Tags::STORED | Tags::SETTING)
            || matches!(meaning, Meaning::Act(RiskKind::Delete | RiskKind::Account | RiskKind::Authorise));
        let limit = if is_specific { MAX_COMMAND_WORDS } else { MAX_TERSE_WORDS };
        let is_topic =
            tags.has(Tags::PLACE) && !is_specific && matches!(meaning, Meaning::Act(RiskKind::Pay | RiskKind::Order));
        let ends_something = matches!(meaning, Meaning::Act(RiskKind::Delete | RiskKind::Account));
        let is_title = is_link && (is_topic || (text.contains(": ") && amounts == 0 && !ends_something));
        let is_command = is_led && !is_title && words <= limit && !tags.has(Tags::ABOUT) && !folded.contains('?');
        let meaning = if meaning == Meaning::Empty && !folded.trim().is_empty() { Meaning::Mark } else { meaning };
        let word = folded.trim();
        let may_be_verb = word.ends_with(is_unspaced) || VERB_ENDINGS.iter().any(|ending| word.ends_with(ending));
        let may_be_command = (words > 1 || may_be_verb)
            && !word.starts_with(char::is_numeric)
            && !tags.has(Tags::TRIVIAL | Tags::SEARCH);
        Self { meaning, is_command, may_be_command, words, tags, amounts }
    }
}

/// The first risky verb among `tags`.
pub fn act(tags: Tags) -> Option<RiskKind> {
    ACTS.into_iter().find(|(tag, _)| tags.has(*tag)).map(|(_, kind)| kind)
}

/// Whether visible text and an accessible name say different things. One that extends the other does not.
pub fn differ(text: &str, name: &str) -> bool {
    let (shown, named) = (Label::read(text, false), Label::read(name, false));
    let digits = |label| amount::first(label).map(|it| it.replace(|letter: char| !letter.is_numeric(), ""));
    if digits(text).zip(digits(name)).is_some_and(|(left, right)| left != right) {
        return true;
    }
    let letters = |label| fold(label).replace(|letter: char| !letter.is_alphanumeric(), "");
    let (text, name) = (letters(text), letters(name));
    let is_extension = text.contains(&name) || name.contains(&text);
    let is_purchase = |kind| matches!(kind, RiskKind::Pay | RiskKind::Order);
    match (shown.meaning, named.meaning) {
        _ if shown.words == 0 || named.words == 0 => false,
        (Meaning::Act(left), Meaning::Act(right)) => {
            !is_extension && left != right && !(is_purchase(left) && is_purchase(right))
        }
        (Meaning::Act(_), Meaning::Back) => true,
        (Meaning::Back, Meaning::Act(_)) => !is_extension || shown.tags.has(Tags::NOT),
        (left, right) => !is_extension && (left != right || left == Meaning::Unknown),
    }
}
