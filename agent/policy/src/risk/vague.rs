//! Judges a button whose label does not say what it agrees to: "OK", "Save", or words that are in no list.

use super::click::Click;
use super::label::{Label, Meaning};
use super::{RiskKind, link};
use crate::text::Tags;

/// More buttons than this in no list are a palette, a keypad or a set of categories.
const MAX_UNKNOWN_RIVALS: usize = 3;

impl Click<'_> {
    pub fn by_context(&self, label: &Label) -> Option<RiskKind> {
        let (control, context, fields) = (self.control, self.context, &self.context.fields);
        let (meaning, is_submitted) = (label.meaning, control.form.is_submitted);
        let is_request = is_submitted || control.posts;
        if !is_request && self.only_browses(label) {
            return None;
        }
        let is_stranger = meaning == Meaning::Unknown && !control.form.is_real && context.stated_stake().is_some();
        if fields.is_search && !context.warns() && !is_stranger {
            return link::act_of(&control.address);
        }
        let is_main = is_request || self.is_main(label);
        let contents = fields.contents().filter(|_| is_main);
        if contents.is_none() && (context.is_about_cookies() || (!is_request && self.only_dismisses(label))) {
            return None;
        }
        let is_saving = meaning == Meaning::Save && context.topics.has(Tags::PROFILE) && is_main;
        let is_offer = context.has_amount && !matches!(meaning, Meaning::Step | Meaning::Save) && is_main;
        let is_form = control.posts
            || (is_submitted && (control.form.is_post || fields.are_several()))
            || (is_main && fields.typed > 1);
        let has_stake = match meaning {
            Meaning::Enter => control.is_in_dialog || is_submitted,
            _ => is_main || context.warns() || control.is_in_dialog,
        };
        let is_firm = label.tags.has(Tags::COMMIT | Tags::STOP | Tags::WIPE) && !label.tags.has(Tags::NEUTRAL);
        (fields.credentials().filter(|_| is_main))
            .or(is_saving.then_some(RiskKind::Account))
            .or_else(|| context.stated_stake().filter(|_| has_stake))
            .or(contents)
            .or_else(|| link::act_of(&control.address))
            .or_else(|| self.hinted().filter(|kind| matches!(kind, RiskKind::Delete | RiskKind::Pay)))
            .or(is_offer.then_some(RiskKind::Pay))
            .or(is_form.then_some(RiskKind::Form))
            .or_else(|| context.stake().filter(|_| has_stake))
            .or((is_firm && context.could_confirm()).then_some(RiskKind::Authorise))
            .or_else(|| self.by_default(label, is_firm))
    }

    /// No list has every verb, so what may be a command asks unless something shows that it is harmless.
    fn by_default(&self, label: &Label, is_firm: bool) -> Option<RiskKind> {
        let (control, context) = (self.control, self.context);
        let is_unknown = label.meaning == Meaning::Unknown;
        let names_object = label.tags.has(Tags::HOLDING | Tags::STORED | Tags::DEAL);
        let is_like = |other: &Meaning| matches!(other, Meaning::Unknown | Meaning::Place | Meaning::Search);
        let is_choice = is_unknown && !names_object && context.buttons.iter().any(is_like);
        let is_day = control.text.parse::<u8>().is_ok();
        let is_button = control.is_declared_button || names_object;
        let stands_out = is_button && (is_unknown || is_firm) && !is_choice && !is_day;
        let could_change = label.may_be_command && (is_unknown || label.meaning == Meaning::Save);
        let by_subject = context.subject().filter(|_| is_firm || stands_out || could_change);
        let by_draft = (stands_out && context.fields.has_long_text).then_some(RiskKind::Send);
        let kind = if names_object { RiskKind::Account } else { RiskKind::Authorise };
        (by_subject.or(by_draft).filter(|_| self.is_main(label)))
            .or((stands_out && label.may_be_command).then_some(kind))
    }

    /// Whether it is the button that would send the fields beside it, and not a helper such as "Add a row".
    fn is_main(&self, label: &Label) -> bool {
        let is_helper = label.meaning == Meaning::Save && label.words > 1 && self.control.form.is_real;
        !((label.meaning == Meaning::Unknown || is_helper) && self.has_sender())
    }

    fn only_browses(&self, label: &Label) -> bool {
        let (control, context) = (self.control, self.context);
        let count = |test: fn(&Meaning) -> bool| context.buttons.iter().filter(|meaning| test(meaning)).count();
        let rivals = count(|other| matches!(other, Meaning::Unknown | Meaning::Mark));
        let is_calm = !control.is_in_dialog && !context.warns();
        control.is_in_navigation
            || match label.meaning {
                Meaning::Unknown if is_calm && label.words == 1 => rivals > 1,
                // Beside "Delete" and nothing else, it is the way out.
                Meaning::Unknown if control.is_in_dialog && !context.offers_choice && rivals == 0 => {
                    count(|other| matches!(other, Meaning::Act(_))) > 0
                }
                Meaning::Unknown => rivals > MAX_UNKNOWN_RIVALS,
                // A pager, unless it is under a bill or a form.
                Meaning::Step => {
                    let is_paired = context.offers_choice || rivals > 0;
                    is_calm && is_paired && context.fields.typed == 0 && !context.topics.has(Tags::TOTAL)
                }
                _ => false,
            }
    }

    /// "OK" closes a notice, while "Confirm" beside "Cancel" shows that there is more to it.
    fn only_dismisses(&self, label: &Label) -> bool {
        let context = self.context;
        let is_plain = matches!(label.meaning, Meaning::Neutral | Meaning::Step);
        let is_decision = context.offers_choice && label.meaning != Meaning::Step;
        context.is_notice() && !is_decision && (is_plain || (self.control.is_in_dialog && !context.has_amount))
    }
}
