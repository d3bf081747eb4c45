//! Judges a click, by the control's label first and then by what surrounds it.

use super::context::Context;
use super::label::{Label, Meaning, act, differ};
use super::{Control, RiskKind, Role, link};
use crate::text::{Tags, fold, label_hits, split_identifier, topic_tags};

pub fn judge(control: &Control, context: &Context) -> Option<RiskKind> {
    // Whatever it claims to be, a control that sends something is a button.
    let role = if control.form.is_submitted || control.posts { Role::Button } else { control.role };
    let is_like_link = matches!(role, Role::Link | Role::Opener);
    let mut labels: Vec<_> = [&control.name, &control.text].map(|it| Label::read(it, is_like_link)).into();
    labels.sort_by_key(|label| !matches!(label.meaning, Meaning::Act(_)));
    // A name in words explains an icon, and a label in known words explains one that it agrees with.
    let clarity = |label: &Label| match label.meaning {
        Meaning::Empty => 0,
        Meaning::Act(_) => 3,
        _ if label.words == 0 && label.amounts == 0 => 1,
        Meaning::Unknown if label.amounts == 0 && !differ(&control.text, &control.name) => 2,
        _ => 3,
    };
    let clearest = labels.iter().map(clarity).max()?;
    let click = Click { control, context };
    labels.iter().filter(|label| clarity(label) == clearest).find_map(|label| click.judge(role, label))
}

/// For a button that is known only by its label.
pub fn judge_button(control: &Control, context: &Context, label: &str) -> Option<RiskKind> {
    Click { control, context }.button(&Label::read(label, false))
}

pub struct Click<'a> {
    pub control: &'a Control,
    pub context: &'a Context,
}

impl Click<'_> {
    fn judge(&self, role: Role, label: &Label) -> Option<RiskKind> {
        let command = match label.meaning {
            Meaning::Act(kind) if label.is_command => Some(kind),
            _ => None,
        };
        match role {
            Role::Button => self.button(label),
            Role::Link => self.link(label),
            Role::MenuItem if matches!(label.meaning, Meaning::Act(_)) => self.button(label),
            Role::Toggle => command.or_else(|| self.setting(label).filter(|_| label.meaning.goes_ahead())),
            Role::MenuItem | Role::Opener | Role::Text => command,
            Role::Choice => command.filter(|_| label.amounts > 0),
            Role::Switch => self.setting(label),
            // With a button to send it, ticking a box does nothing yet.
            Role::Checkbox if self.control.form.is_real || self.has_sender() => None,
            Role::Checkbox => self.setting(label).filter(|_| self.context.topics.has(Tags::PROFILE)),
        }
    }

    pub fn has_sender(&self) -> bool {
        self.context.buttons.iter().any(|meaning| meaning.goes_ahead())
    }

    fn link(&self, label: &Label) -> Option<RiskKind> {
        let (control, context) = (self.control, self.context);
        link::judge(label, &control.address, control.is_in_navigation).or_else(|| match label.meaning {
            _ if control.is_in_navigation => None,
            Meaning::Approach(kind) if control.is_in_dialog || context.warns() => Some(kind),
            Meaning::Neutral | Meaning::Step if !label.is_command || context.is_notice() => None,
            Meaning::Neutral => context.stake(),
            Meaning::Step if control.is_in_dialog || context.warns() => context.stake(),
            Meaning::Unknown if control.is_in_dialog && context.offers_choice && !self.has_sender() => context.stake(),
            Meaning::Empty | Meaning::Mark => self.hinted(),
            _ => None,
        })
    }

    fn setting(&self, label: &Label) -> Option<RiskKind> {
        let topics = topic_tags(&fold(&format!("{}. {}", self.control.name, self.control.text)));
        let is_cosmetic = label.tags.has(Tags::TRIVIAL) || self.context.is_about_cookies();
        let is_weighty = |topics: Tags| topics.has(Tags::PROFILE | Tags::GRANTING | Tags::PUBLISHING | Tags::GRAVE);
        match label.meaning {
            _ if is_cosmetic && !is_weighty(topics) => None,
            Meaning::Act(_) | Meaning::Approach(RiskKind::Account | RiskKind::Delete) => Some(RiskKind::Account),
            _ => (is_weighty(topics) || is_weighty(self.context.topics)).then_some(RiskKind::Account),
        }
    }

    fn button(&self, label: &Label) -> Option<RiskKind> {
        let (control, context, fields) = (self.control, self.context, &self.context.fields);
        let is_submitted = control.form.is_submitted;
        let sent = |kind: Option<RiskKind>| kind.filter(|_| is_submitted);
        let by_address = || link::act_of(&control.address);
        match label.meaning {
            // "Submit" is what browsers write on a search form's button.
            Meaning::Act(RiskKind::Send) if fields.is_search && is_submitted && label.words == 1 => by_address(),
            Meaning::Act(RiskKind::Send) if is_submitted => fields.credentials().or(Some(RiskKind::Send)),
            Meaning::Act(kind) => Some(kind),
            Meaning::Approach(_) if control.is_in_navigation && !is_submitted => None,
            Meaning::Approach(_) if context.is_about_cookies() => None,
            Meaning::Approach(kind) => Some(kind),
            Meaning::Back if control.form.skips_validation => None,
            Meaning::Back if self.cancels_something(label) => Some(RiskKind::Account),
            // "Got it" closes a notice, but beside the only "Back" it agrees.
            Meaning::Back if label.tags.has(Tags::NEUTRAL) && context.offers_choice && !self.has_sender() => {
                self.by_context(label)
            }
            Meaning::Search if fields.could_search() => sent(by_address()),
            Meaning::Adjust => sent(fields.credentials().or((fields.personal > 1).then_some(RiskKind::Form))),
            Meaning::Place if control.is_in_dialog && context.topics.has(Tags::GRAVE) => context.stake(),
            // "Watch for $3.99" buys, while "View cart, $42" and "See plans from $9" do not.
            Meaning::View if label.amounts == 1 && !label.tags.has(Tags::TRIVIAL | Tags::PLACE | Tags::SEARCH) => {
                Some(RiskKind::Pay)
            }
            Meaning::Place if label.amounts == 1 && label.tags.has(Tags::PAY | Tags::ORDER) => Some(RiskKind::Pay),
            Meaning::Search | Meaning::Back | Meaning::View | Meaning::Place => {
                let is_long_post = control.form.is_post && fields.typed > 1;
                let kind = fields.contents().or(is_long_post.then_some(RiskKind::Form)).filter(|_| !fields.is_search);
                sent(kind.or_else(|| by_address().filter(|_| label.meaning != Meaning::Back)))
            }
            _ if label.amounts == 1 && !fields.is_search => Some(RiskKind::Pay),
            Meaning::Empty => self.unlabelled(),
            Meaning::Mark => self.hinted().or_else(|| sent(self.by_context(label))),
            _ => self.by_context(label),
        }
    }

    /// With nothing to back out of, "Cancel" on the card of a subscription ends it.
    fn cancels_something(&self, label: &Label) -> bool {
        let context = self.context;
        let has_way_out = !self.control.is_in_dialog || context.offers_choice;
        let has_other_task =
            self.has_sender() || context.fields.count > 0 || context.buttons.contains(&Meaning::Unknown);
        let is_held = context.words.has(Tags::HOLDING) || context.topics.has(Tags::PROFILE);
        let is_stop = label.tags.has(Tags::STOP) && !label.tags.has(Tags::CLOSE | Tags::NOT);
        is_stop
            && is_held
            && has_way_out
            && !has_other_task
            && !context.is_about_cookies()
            && !context.topics.has(Tags::GRANTING)
    }

    fn hints(&self) -> Tags {
        label_hits(&fold(&split_identifier(&self.control.hints))).iter().map(|hit| hit.tags).collect()
    }

    /// What its classes and icon say that it does.
    pub fn hinted(&self) -> Option<RiskKind> {
        let hints = self.hints();
        let is_mild = hints.has(Tags::TRIVIAL | Tags::SEARCH) || self.context.fields.is_search;
        act(hints).filter(|_| !is_mild)
    }

    fn unlabelled(&self) -> Option<RiskKind> {
        let (form, fields) = (&self.control.form, &self.context.fields);
        let looks_harmless = self.hints().has(Tags::BACK | Tags::VIEW | Tags::SEARCH | Tags::TRIVIAL);
        if fields.is_search || (looks_harmless && !form.is_submitted) {
            return self.hinted();
        }
        let has_stake = fields.contents().is_some() || (self.control.is_in_dialog && self.context.stake().is_some());
        self.hinted().or((form.is_real || has_stake || self.control.posts).then_some(RiskKind::Unlabelled))
    }
}
