//! The extension's words.

use deskhand_catalogue::Catalogue;
use deskhand_protocol::{Argument, Message};

const ENGLISH: [&str; 2] =
    [include_str!("../../../app/locales/en/extension.ftl"), include_str!("../../../app/locales/en/cards.ftl")];

thread_local! {
    static CATALOGUE: Catalogue = Catalogue::new("en", &ENGLISH);
}

/// The text of an entry without arguments. Always pass a literal: a test looks for them.
pub fn t(id: &str) -> String {
    text(&Message::new(id))
}

/// Its arguments may come from a site, so they are made [`plain`].
pub fn text(message: &Message) -> String {
    let mut message = message.clone();
    for argument in message.args.values_mut() {
        if let Argument::Text(text) = argument {
            *text = plain(text);
        }
    }
    CATALOGUE.with(|catalogue| catalogue.text(&message))
}

/// Spells out what could reorder the text around it, and keeps blank lines from pushing the rest out of sight.
pub fn plain(value: &str) -> String {
    let (mut shown, mut follows_blank) = (String::new(), false);
    for line in value.trim().lines().map(str::trim_end) {
        if !(follows_blank && line.is_empty()) {
            for character in line.chars() {
                let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
                if reorders || (character.is_control() && character != '\t') {
                    shown.extend(character.escape_unicode());
                } else {
                    shown.push(character);
                }
            }
            shown.push('\n');
        }
        follows_blank = line.is_empty();
    }
    shown.pop();
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_cannot_reverse_or_hide_text() {
        assert_eq!(plain("\u{202e}moc.knab\u{8}"), "\\u{202e}moc.knab\\u{8}");
        assert_eq!(plain("\nsafe();\r\n\n \n\n\tsteal();\n"), "safe();\n\n\tsteal();");
        assert_eq!(plain("ادفع الآن 支付"), "ادفع الآن 支付");
        assert_eq!(text(&Message::new("options-remove-named").with("name", "a\u{2067}")), "Remove a\\u{2067}");
    }
}
