//! What the text around a control says is at stake.

use super::form::Fields;
use super::label::{Label, Meaning};
use super::{Control, RiskKind, amount};
use crate::text::{Tags, fold, label_hits, topic_tags};

pub struct Context {
    pub topics: Tags,
    /// The words of the text that could also be on a label.
    pub words: Tags,
    pub fields: Fields,
    /// What the other buttons say.
    pub buttons: Vec<Meaning>,
    /// Another button says no, so there is something to decide.
    pub offers_choice: bool,
    pub has_amount: bool,
    is_question: bool,
    is_dialog: bool,
    /// What a sentence of the text proposes, as in "Cancel your plan?".
    proposal: Option<RiskKind>,
}

pub fn topic_kind(topics: Tags) -> Option<RiskKind> {
    let kinds = [
        (Tags::ERASING, RiskKind::Delete),
        (Tags::MONEY, RiskKind::Pay),
        (Tags::GRANTING, RiskKind::Authorise),
        (Tags::PUBLISHING, RiskKind::Publish),
        (Tags::SENDING, RiskKind::Send),
    ];
    kinds.into_iter().find(|(tag, _)| topics.has(*tag)).map(|(_, kind)| kind)
}

/// A saved card is shown as `•• 4242`.
fn shows_card(text: &str) -> bool {
    let digits = |rest: &str| rest.trim_start_matches(' ').bytes().take_while(u8::is_ascii_digit).count();
    ["••", "**", "●●"].iter().any(|mask| text.split(mask).skip(1).any(|rest| digits(rest) == 4))
}

impl Context {
    pub fn of(control: &Control) -> Self {
        let folded = fold(&control.context.replace('\n', ". "));
        let labels: Vec<_> = control.buttons.iter().map(|label| Label::read(label, false)).collect();
        let buttons: Vec<_> = labels.iter().map(|label| label.meaning).collect();
        let declines =
            |label: &Label| label.meaning == Meaning::Back && label.words > 0 && !label.tags.has(Tags::CLOSE);
        let proposes = |sentence: &str| {
            let label = Label::read(sentence, false);
            let is_put = control.is_in_dialog || label.is_command || sentence.ends_with(['?', '？']);
            match label.meaning {
                Meaning::Act(kind) if is_put => Some(kind),
                Meaning::Approach(kind) if control.is_in_dialog => Some(kind),
                _ => None,
            }
        };
        Self {
            topics: topic_tags(&folded) | if shows_card(&control.context) { Tags::MONEY } else { Tags::default() },
            words: label_hits(&folded).iter().map(|hit| hit.tags).collect(),
            fields: Fields::of(&control.form, &control.address, &buttons),
            offers_choice: labels.iter().any(declines),
            has_amount: amount::first(&control.context).is_some(),
            is_question: folded.contains('?'),
            is_dialog: control.is_in_dialog,
            proposal: control.context.split_inclusive(['\n', '.', '。', '?', '？']).find_map(proposes),
            buttons,
        }
    }

    pub fn warns(&self) -> bool {
        self.topics.has(Tags::WARNING | Tags::GRAVE)
    }

    /// Whether it only tells of something, so that there is nothing to agree to.
    pub fn is_notice(&self) -> bool {
        self.topics.has(Tags::NOTICE) && !self.warns() && !self.is_question
    }

    pub fn is_about_cookies(&self) -> bool {
        self.topics.has(Tags::COOKIES) && !self.has_amount && !self.topics.has(Tags::ERASING)
    }

    /// What saying yes here would do.
    pub fn stake(&self) -> Option<RiskKind> {
        self.stated_stake().or_else(|| self.seeks_consent().then_some(RiskKind::Authorise))
    }

    pub fn stated_stake(&self) -> Option<RiskKind> {
        let is_put = self.is_dialog || self.warns() || self.is_question;
        let is_bill = self.has_amount && (is_put || self.topics.has(Tags::TOTAL | Tags::MONEY));
        let topic = topic_kind(self.topics).filter(|kind| is_put || !matches!(kind, RiskKind::Send));
        match self.proposal.or(topic) {
            Some(RiskKind::Send) | None if is_bill => Some(RiskKind::Pay),
            Some(kind) => Some(kind),
            None if self.warns() && self.topics.has(Tags::PROFILE) => Some(RiskKind::Account),
            None if self.is_dialog && self.is_question && self.words.has(Tags::HOLDING) => Some(RiskKind::Account),
            None => self.topics.has(Tags::GRAVE).then_some(RiskKind::Authorise),
        }
    }

    /// A site stops to ask only when something matters, whatever words it does that in.
    fn seeks_consent(&self) -> bool {
        self.could_confirm() && (self.is_question || self.offers_choice || self.buttons.contains(&Meaning::Unknown))
    }

    /// Whether it is a dialog that is not there to pick a date, a filter or the like.
    pub fn could_confirm(&self) -> bool {
        let is_picker = self.fields.count > 0 || self.buttons.iter().filter(|it| **it == Meaning::Mark).count() > 3;
        self.is_dialog && !self.words.has(Tags::TRIVIAL) && (self.is_question || !is_picker)
    }

    /// What a button in unknown words is likely to touch here.
    pub fn subject(&self) -> Option<RiskKind> {
        let is_account = self.topics.has(Tags::PROFILE) || self.words.has(Tags::HOLDING);
        topic_kind(self.topics).or(is_account.then_some(RiskKind::Account))
    }
}
