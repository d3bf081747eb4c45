//! `@` mentions in the composer. Carets count UTF-16 units, as the browser does.

/// A mention that is being typed.
#[derive(Clone, Debug, PartialEq)]
pub struct Mention {
    /// The byte offset of its `@`.
    start: usize,
    pub query: String,
}

impl Mention {
    pub fn before(text: &str, caret: usize) -> Option<Self> {
        let mut units = 0;
        let past_caret = text.char_indices().find(|(_, character)| {
            units += character.len_utf16();
            units > caret
        });
        let (before, query) = text[..past_caret.map_or(text.len(), |(at, _)| at)].rsplit_once('@')?;
        // Only an ASCII word makes it an email address: Chinese and Japanese put no space before a mention.
        let is_mention = !before.ends_with(|last: char| last.is_ascii_alphanumeric());
        (is_mention && !query.contains(char::is_whitespace)).then(|| Self { start: before.len(), query: query.into() })
    }

    /// The text with `path` in place of the query, and the caret after it.
    pub fn complete(&self, text: &str, path: &str) -> Option<(String, usize)> {
        let quote = if path.contains(char::is_whitespace) { "\"" } else { "" };
        let head = format!("{}@{quote}{path}{quote} ", text.get(..self.start)?);
        let tail = text.get(self.start + 1 + self.query.len()..)?;
        let caret = head.encode_utf16().count();
        Some((head + tail.strip_prefix(' ').unwrap_or(tail), caret))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_word_that_starts_with_the_sign_is_a_mention() {
        let query = |text: &str| Mention::before(text, text.encode_utf16().count()).map(|mention| mention.query);
        assert_eq!(query("@").as_deref(), Some(""));
        assert_eq!(query("看@销售").as_deref(), Some("销售"));
        assert_eq!(query("write to ann@example.com"), None);
        assert_eq!(query("@done and more"), None);
    }

    #[test]
    fn completing_keeps_the_text_around_the_caret() {
        let text = "📈 @sa please";
        let completed = Mention::before(text, 6).unwrap().complete(text, "q1 sales.csv");
        assert_eq!(completed, Some(("📈 @\"q1 sales.csv\" please".into(), 19)));
    }
}
