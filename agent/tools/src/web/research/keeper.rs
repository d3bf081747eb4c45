//! Turning what one call has read into numbered sources for the log.

use deskhand_bridge::Article;
use deskhand_policy::Address;
use deskhand_protocol::{Source, SourceState, SourceText};

use super::present::Entry;
use super::shelf::{Shelf, key, tidy};
use super::{MAX_AUTHORS, TAB, one_line};
use crate::{Context, Outcome};

const MAX_TEXT_BYTES: usize = 2 << 20;

pub struct Keeper<'a> {
    pub context: Context<'a>,
    pub shelf: Shelf,
    pub outcome: Outcome,
}

impl Keeper<'_> {
    pub fn keep(&mut self, asked: String, mut article: Article) -> Entry {
        let is_blank = article.text.trim().is_empty();
        let failure = article.failure.take().or_else(|| is_blank.then(|| "It has no text.".into()));
        if article.is_denied {
            return Entry::denied(asked, failure.unwrap_or_default());
        }
        // A failed page may have led to a wall that many pages share, so it stays under the address that was asked for.
        let is_reached = Address::parse(&article.url).is_ok() && (failure.is_none() || asked.starts_with(TAB));
        let address = tidy(if is_reached { &article.url } else { &asked });
        if let Some(cause) = &failure
            && Address::parse(&address).is_err()
        {
            return Entry::unread(asked, cause);
        }
        let known = self.shelf.find(&address).or_else(|| self.shelf.find(&asked)).cloned();
        let number = known.as_ref().map_or_else(|| self.shelf.next_number(), |known| known.number);
        let was_read = known.as_ref().is_some_and(|known| known.state == SourceState::Read);
        let accessed = day(self.context.host.workspace().now_ms());
        let source = Source { number, address, accessed, state: SourceState::Failed, ..Source::default() };
        match failure {
            Some(cause) if was_read => {
                Entry::unread(asked, format!("{cause} What was read before stays as [{number}]."))
            }
            Some(cause) => {
                self.log(SourceText { source: source.clone(), text: String::new() });
                Entry::Failed { source, cause }
            }
            None => {
                let kept = filled(source, article);
                let stored = || self.context.browser.research().stored_text(number);
                if known.as_ref() != Some(&kept.source) || stored() != kept.text {
                    self.log(kept.clone());
                }
                if !asked.starts_with(TAB) && key(&asked) != key(&kept.source.address) {
                    self.shelf.lead(&asked, number);
                    self.outcome.redirects.push((asked, number));
                }
                Entry::Read(kept)
            }
        }
    }

    fn log(&mut self, kept: SourceText) {
        self.shelf.put(kept.source.clone());
        match self.outcome.sources.iter_mut().find(|earlier| earlier.source.number == kept.source.number) {
            Some(earlier) => *earlier = kept,
            None => self.outcome.sources.push(kept),
        }
    }
}

/// Everything here comes from a site, so each part is bounded.
fn filled(source: Source, Article { title, authors, publisher, date, mut text, .. }: Article) -> SourceText {
    if text.len() > MAX_TEXT_BYTES {
        text.truncate(text.floor_char_boundary(MAX_TEXT_BYTES));
        text += "\n\n[The rest is too long to keep.]";
    }
    let name = |name: &String| Some(one_line(name, 200)).filter(|name| !name.is_empty());
    let source = Source {
        title: one_line(&title, 500),
        authors: authors.iter().filter_map(name).take(MAX_AUTHORS).collect(),
        publisher: publisher.as_ref().and_then(name),
        date: date.as_deref().and_then(super::html::iso_date),
        state: SourceState::Read,
        ..source
    };
    SourceText { source, text }
}

/// `YYYY-MM-DD`, in UTC.
fn day(ms: u64) -> String {
    let is_leap = |year: u64| year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
    let (mut year, mut month, mut days) = (1970, 1, ms / 86_400_000);
    loop {
        let length = match month {
            2 => 28 + u64::from(is_leap(year)),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        };
        if days < length {
            return format!("{year}-{month:02}-{:02}", days + 1);
        }
        days -= length;
        (year, month) = if month == 12 { (year + 1, 1) } else { (year, month + 1) };
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_time_gives_its_day() {
        assert_eq!(
            [0, 1_709_251_199_999, 1_735_689_600_000].map(super::day),
            ["1970-01-01", "2024-02-29", "2025-01-01"]
        );
    }
}
