//! The sections of a word list.

use std::ops::BitOr;

/// The sections in which a word is listed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tags(u64);

macro_rules! tags {
    ($($(#[$comment:meta])* $name:ident),* $(,)?) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Bit { $($name),* }

        impl Tags {
            $($(#[$comment])* pub const $name: Self = Self(1 << Bit::$name as u32);)*

            pub(super) fn named(section: &str) -> Option<Self> {
                let all = [$((stringify!($name), Self::$name)),*];
                all.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(section)).map(|(_, tags)| tags)
            }
        }
    };
}

tags! {
    // Verbs of a label that are risky by themselves.
    PAY, ORDER, SEND, PUBLISH, SHARE, INSTALL, DELETE, AUTHORISE, ACCOUNT,
    /// Risky with a `HOLDING`: "cancel".
    STOP,
    /// Risky with something `STORED`: "clear".
    WIPE,
    /// Risky with a `DEAL`: "confirm".
    COMMIT,
    /// Risky with a `SETTING`: "update".
    SAVE,
    /// Leads to a form, or sends it: "sign in".
    ENTER,
    /// Says yes to whatever is asked: "OK".
    NEUTRAL,
    /// As `NEUTRAL`, but also turns pages: "next".
    STEP,
    BACK, VIEW, SEARCH,
    /// The `BACK` that any dialog has, even one that asks nothing.
    CLOSE,
    /// Marks an explanation: "how to".
    ABOUT,
    /// Turns down the verb beside it.
    NOT,
    /// Makes a refusal of an acceptance: "necessary only".
    MINIMAL,
    /// Joins two verbs.
    AND,
    /// May come before the verb of a command: "click here to".
    FILLER,
    /// Makes a noun of the verb after it: "my".
    DETERMINER,
    /// A part of a site. It makes a noun of the verb that qualifies it: "history".
    PLACE,
    /// A `PLACE` that can be paid for, so that on a button the verb stays one: "fees".
    GOODS,
    /// What is changed at no cost: "filter", "cart".
    TRIVIAL,
    /// Makes publishing of any verb: "to everyone".
    AUDIENCE,
    DEAL, HOLDING, STORED, SETTING,

    // What the text around a control speaks of.
    ERASING, MONEY, GRANTING, SENDING, PUBLISHING, PROFILE,
    /// It matters, though the text may not say how: "cannot be undone".
    GRAVE,
    /// Something is about to happen: "will be".
    WARNING,
    /// Something has happened, or is only being explained.
    NOTICE,
    TOTAL, SUBTOTAL, COOKIES,

    // What a field is for.
    PERSONAL, PHONE, IDENTITY, CARD, SECRET, MESSAGE, QUERY,
    /// The name of a thing, which hides the `PERSONAL` word in it.
    IMPERSONAL,

    // Set by a list's `grammar` section on each of its words.
    /// A label ends with its verb.
    VERB_LAST,
    /// A noun comes before the word that qualifies it.
    NOUN_FIRST,
}

impl Tags {
    pub const fn of(all: &[Self]) -> Self {
        match all {
            [] => Self(0),
            [first, rest @ ..] => Self(first.0 | Self::of(rest).0),
        }
    }

    /// Whether any of `other` is among these.
    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Tags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl FromIterator<Tags> for Tags {
    fn from_iter<All: IntoIterator<Item = Tags>>(all: All) -> Self {
        all.into_iter().fold(Self::default(), BitOr::bitor)
    }
}
