//! What the page makes of the extension's messages, and when it tries a lost connection again.

use deskhand_bridge::Status;
use serde_json::Value;

/// A hidden page's timers are throttled, so the first tries use none.
const RETRY_DELAYS_MS: [u32; 6] = [0, 0, 0, 200, 600, 1500];
/// A connection that ends sooner did not work, whatever it brought.
const STEADY_MS: f64 = 1000.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Extension {
    #[default]
    Unknown,
    Missing,
    Unpaired,
    Paired {
        version: String,
    },
    PairedElsewhere,
    Outdated,
}

impl Extension {
    /// From the [`answer`] to `Hello` or `Pair`.
    pub fn from_answer(answer: Option<&Value>) -> Self {
        let Some(answer) = answer else { return Self::Missing };
        match (answer.as_str(), serde_json::from_value(answer["status"].clone())) {
            (_, Ok(Status { is_paired: true, version, .. })) => Self::Paired { version },
            (Some("unpaired"), _) | (_, Ok(_)) => Self::Unpaired,
            (Some("paired-elsewhere"), _) => Self::PairedElsewhere,
            _ => Self::Outdated,
        }
    }

    pub fn is_paired(&self) -> bool {
        matches!(self, Self::Paired { .. })
    }

    /// Whether the zip of a site at `offered` would be an update.
    pub fn is_older_than(&self, offered: &str) -> bool {
        let numbers = |version: &str| version.split('.').map(|part| part.parse().unwrap_or(0)).collect::<Vec<u32>>();
        matches!(self, Self::Paired { version } if numbers(version) < numbers(offered)) || *self == Self::Outdated
    }
}

/// The id in a `FromExtension::Reply`. The rest can be many megabytes, and is not read.
pub fn reply_id(message: &str) -> Option<&str> {
    Some(message.strip_prefix(r#"{"reply":{"id":""#)?.split_once('"')?.0)
}

/// The `Reply` in such a message, as plain JSON: the code that reads the whole type would add to the first load.
pub fn answer(message: &str) -> Value {
    serde_json::from_str::<Value>(message).map(|message| message["reply"]["reply"].clone()).unwrap_or_default()
}

#[derive(Default)]
pub struct Retries {
    was_ever_heard: bool,
    /// Connections in a row that brought no message.
    silent: usize,
    /// Connections in a row that were not steady.
    brief: usize,
}

impl Retries {
    pub fn heard(&mut self) {
        self.was_ever_heard = true;
        self.silent = 0;
    }

    /// A connection has ended. Gives the wait before the next, or `None` to give up.
    pub fn next_delay_ms(&mut self, lasted_ms: f64) -> Option<u32> {
        // An extension that has answered before may be in the middle of an update. Any other is not waited for.
        let delay = RETRY_DELAYS_MS.get(self.silent).filter(|delay| **delay == 0 || self.was_ever_heard);
        if delay.is_none() {
            *self = Self::default();
            return None;
        }
        self.silent += 1;
        self.brief = if lasted_ms < STEADY_MS { self.brief + 1 } else { 1 };
        RETRY_DELAYS_MS.get(self.brief - 1).or(RETRY_DELAYS_MS.last()).copied()
    }
}

#[cfg(test)]
mod tests {
    use std::iter;

    use deskhand_bridge::{FromExtension, Reply};

    use super::*;

    fn message(reply: Reply) -> String {
        serde_json::to_string(&FromExtension::Reply { id: "a-1".into(), reply }).unwrap()
    }

    #[test]
    fn the_extensions_messages_are_understood() {
        assert_eq!(reply_id(&message(Reply::Done)), Some("a-1"));
        assert_eq!(reply_id(r#""alive""#), None);
        assert_eq!(answer(&message(Reply::Keys(Some("[]".into()))))["keys"], "[]");
        let status = |is_paired| Reply::Status(Status { is_paired, version: "1.2.0".into(), ..Status::default() });
        for (reply, expected) in [
            (status(true), Extension::Paired { version: "1.2.0".into() }),
            (status(false), Extension::Unpaired),
            (Reply::Unpaired, Extension::Unpaired),
            (Reply::PairedElsewhere, Extension::PairedElsewhere),
            (Reply::Outdated, Extension::Outdated),
        ] {
            assert_eq!(Extension::from_answer(Some(&answer(&message(reply)))), expected);
        }
    }

    #[test]
    fn versions_are_compared_as_numbers() {
        let paired = Extension::Paired { version: "0.9.0".into() };
        assert!(paired.is_older_than("0.10.0"));
        assert!(!paired.is_older_than("0.9.0"));
    }

    #[test]
    fn only_an_extension_that_has_answered_is_waited_for() {
        let mut retries = Retries::default();
        assert_eq!(iter::from_fn(|| retries.next_delay_ms(1.0)).collect::<Vec<_>>(), [0, 0, 0]);
        retries.heard();
        assert_eq!(iter::from_fn(|| retries.next_delay_ms(1.0)).collect::<Vec<_>>(), RETRY_DELAYS_MS);
    }

    #[test]
    fn a_worker_that_sleeps_is_woken_at_once_but_one_that_keeps_failing_is_not_hammered() {
        let mut retries = Retries::default();
        let mut last_of_twenty = |lasted_ms| {
            let delays = (0..20).map(|_| {
                retries.heard();
                retries.next_delay_ms(lasted_ms)
            });
            delays.collect::<Vec<_>>()[19]
        };
        assert_eq!(last_of_twenty(5.0), Some(1500));
        assert_eq!(last_of_twenty(30_000.0), Some(0));
    }
}
