//! The word before the cursor, and how its matches lengthen it.

use deskhand_protocol::WordKind;

const BEFORE_COMMAND: [&str; 10] = ["if", "then", "else", "elif", "do", "while", "until", "time", "!", "{"];

#[derive(Debug, PartialEq)]
pub struct Word {
    pub kind: WordKind,
    /// Without its quotes and backslashes.
    pub prefix: String,
    open_quote: Option<char>,
}

impl Word {
    pub fn ending(line: &str) -> Self {
        let (mut prefix, mut open_quote, mut is_command, mut variable) = (String::new(), None, true, None);
        let mut chars = line.chars();
        while let Some(c) = chars.next() {
            variable = variable.filter(|_| c.is_ascii_alphanumeric() || c == '_');
            match (open_quote, c) {
                (None | Some('"'), '\\') => prefix.extend(chars.next()),
                (None | Some('"'), '$') => {
                    prefix.push(c);
                    variable = Some(prefix.len());
                }
                (None, '"' | '\'') => open_quote = Some(c),
                (Some(quote), _) if c == quote => open_quote = None,
                (None, ' ' | '\t' | '<' | '>' | '=' | '|' | '&' | ';' | '(' | '`' | '\n') => {
                    let is_lead_in = c.is_whitespace() && (prefix.is_empty() || BEFORE_COMMAND.contains(&&*prefix));
                    is_command = "|&;(`\n".contains(c) || (is_command && is_lead_in);
                    prefix.clear();
                }
                _ => prefix.push(c),
            }
        }
        match variable {
            Some(start) => Self { kind: WordKind::Variable, prefix: prefix.split_off(start), open_quote: None },
            None if is_command && !prefix.contains('/') => Self { kind: WordKind::Command, prefix, open_quote },
            None => Self { kind: WordKind::Path, prefix, open_quote },
        }
    }

    /// What to type next: all that the matches share, quoted, and the end of the word if only one is left.
    pub fn addition(&self, matches: &[String]) -> String {
        let rests: Vec<_> = matches.iter().filter_map(|word| word.strip_prefix(&self.prefix)).collect();
        let Some(first) = rests.first() else { return String::new() };
        let is_shared = |(at, c): &(usize, char)| rests.iter().all(|rest| rest[*at..].starts_with(*c));
        let mut addition: String = first.char_indices().take_while(is_shared).map(|(_, c)| self.quoted(c)).collect();
        if rests.len() == 1 && !matches[0].ends_with('/') && self.kind != WordKind::Variable {
            addition.extend(self.open_quote.into_iter().chain([' ']));
        }
        addition
    }

    fn quoted(&self, c: char) -> String {
        match self.open_quote {
            Some('\'') if c == '\'' => r"'\''".into(),
            Some('"') if "\"$`\\".contains(c) => format!("\\{c}"),
            None if c.is_ascii() && !c.is_ascii_alphanumeric() && !"/._-+,:@%".contains(c) => format!("\\{c}"),
            _ => c.into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_place_of_a_word_tells_its_kind() {
        let word = |line| (Word::ending(line).kind, Word::ending(line).prefix);
        assert_eq!(word("cat a | if  gr"), (WordKind::Command, "gr".into()));
        assert_eq!(word("cat My\\ F"), (WordKind::Path, "My F".into()));
        assert_eq!(word("cat 'a | b"), (WordKind::Path, "a | b".into()));
        assert_eq!(word("./ru"), (WordKind::Path, "./ru".into()));
        assert_eq!(word("ls >ou"), (WordKind::Path, "ou".into()));
        assert_eq!(word("echo \"x $HO"), (WordKind::Variable, "HO".into()));
    }

    #[test]
    fn a_name_is_typed_so_that_it_stays_one_word() {
        let added = |line, matches: &[&str]| {
            Word::ending(line).addition(&matches.iter().map(ToString::to_string).collect::<Vec<_>>())
        };
        assert_eq!(added("cat a", &["a $(b);.txt"]), r"\ \$\(b\)\;.txt ");
        assert_eq!(added("cat 'a", &["a it's"]), r" it'\''s' ");
        assert_eq!(added("cat 报", &["报告一", "报告二"]), "告");
        assert_eq!(added("cd d", &["docs/"]), "ocs/");
    }
}
