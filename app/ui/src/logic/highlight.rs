//! Colours code by its words, strings, numbers and comments. Real grammars would double the page's size.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token {
    Plain,
    Keyword,
    Text,
    Number,
    Comment,
    Added,
    Removed,
}

impl Token {
    pub fn class(self) -> Option<&'static str> {
        Some(match self {
            Self::Plain => return None,
            Self::Keyword => "code-keyword",
            Self::Text => "code-text",
            Self::Number => "code-number",
            Self::Comment => "code-comment",
            Self::Added => "code-added",
            Self::Removed => "code-removed",
        })
    }
}

struct Language {
    /// Fence labels and file extensions.
    names: &'static str,
    /// What opens and closes each kind of comment.
    comments: &'static [(&'static str, &'static str)],
    quotes: &'static [&'static str],
    keywords: &'static str,
}

const HASH: &[(&str, &str)] = &[("#", "\n")];
const SLASHES: &[(&str, &str)] = &[("//", "\n"), ("/*", "*/")];
const QUOTES: &[&str] = &["\"", "'"];

const LANGUAGES: &[Language] = &[
    Language {
        names: "bash sh shell zsh console",
        comments: HASH,
        quotes: QUOTES,
        keywords: "if then elif else fi for while until do done case esac in function return local export exit",
    },
    Language {
        names: "python py",
        comments: HASH,
        quotes: &["\"\"\"", "'''", "\"", "'"],
        keywords: "and as assert async await break class continue def del elif else except False finally for from if \
                   import in is lambda None not or pass raise return True try while with yield",
    },
    Language {
        names: "javascript js mjs cjs jsx typescript ts tsx json jsonc",
        comments: SLASHES,
        quotes: &["\"", "'", "`"],
        keywords: "async await break case catch class const continue default delete else enum export extends false \
                   finally for from function if import in instanceof interface let new null of return static switch \
                   this throw true try type typeof undefined var while yield",
    },
    Language {
        names: "rust rs",
        comments: SLASHES,
        quotes: &["\""],
        keywords: "as async await break const continue crate dyn else enum false fn for if impl in let loop match mod \
                   move mut pub ref return self Self static struct trait true type unsafe use where while",
    },
    Language {
        names: "c h cpp c++ cs csharp java kotlin kt go swift php",
        comments: SLASHES,
        quotes: QUOTES,
        keywords: "bool break case catch char class const continue default double else enum false float for fun func \
                   function if import int interface let long namespace new nil null package private protected public \
                   return static struct switch this throw true try type using val var void while",
    },
    Language {
        names: "sql",
        comments: &[("--", "\n"), ("/*", "*/")],
        quotes: &["'"],
        keywords: "AND AS BY CASE CREATE DELETE DESC DISTINCT ELSE END FROM GROUP HAVING IN INSERT INTO IS JOIN LEFT \
                   LIMIT NOT NULL ON OR ORDER SELECT SET TABLE THEN UNION UPDATE VALUES WHEN WHERE WITH",
    },
    Language { names: "yaml yml toml ini", comments: HASH, quotes: &["\""], keywords: "true false null" },
    Language { names: "css scss", comments: &[("/*", "*/")], quotes: QUOTES, keywords: "important media import" },
    Language { names: "html xml svg", comments: &[("<!--", "-->")], quotes: &["\""], keywords: "" },
];

/// `code` in pieces, which join up to it exactly.
pub fn highlight<'a>(label: &str, code: &'a str) -> Vec<(Token, &'a str)> {
    let label = label.to_lowercase();
    if label == "diff" || label == "patch" {
        return code.split_inclusive('\n').map(|line| (diff_token(line), line)).collect();
    }
    let Some(language) = LANGUAGES.iter().find(|language| language.names.split(' ').any(|name| name == label)) else {
        return vec![(Token::Plain, code)];
    };
    let mut pieces = Vec::new();
    let (mut plain_from, mut at) = (0, 0);
    while at < code.len() {
        let (token, length) = language.token(&code[..at], &code[at..]);
        if token != Token::Plain {
            pieces.extend([(Token::Plain, &code[plain_from..at]), (token, &code[at..at + length])]);
            plain_from = at + length;
        }
        at += length;
    }
    pieces.push((Token::Plain, &code[plain_from..]));
    pieces.retain(|(_, text)| !text.is_empty());
    pieces
}

/// Spells out the characters that could make a command look like another one.
pub fn reveal_hidden(code: &str) -> String {
    let shown = |character: char| match character {
        '\n' | '\t' => character.to_string(),
        '\0'..' ' | '\u{7f}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            character.escape_unicode().to_string()
        }
        _ => character.to_string(),
    };
    code.chars().map(shown).collect()
}

fn diff_token(line: &str) -> Token {
    match line.as_bytes().first() {
        Some(b'+') => Token::Added,
        Some(b'-') => Token::Removed,
        Some(b'@') => Token::Comment,
        _ => Token::Plain,
    }
}

impl Language {
    /// The kind and length of the token that starts `rest`.
    fn token(&self, before: &str, rest: &str) -> (Token, usize) {
        let starts_word = before.chars().next_back().is_none_or(char::is_whitespace);
        // In `$#` and in an address, `#` opens no comment.
        let opens = |open: &str| rest.starts_with(open) && (open != "#" || starts_word);
        if let Some((open, close)) = self.comments.iter().find(|(open, _)| opens(open)) {
            let end = rest[open.len()..].find(close).map(|at| open.len() + at + close.trim().len());
            return (Token::Comment, end.unwrap_or(rest.len()));
        }
        if let Some(quote) = self.quotes.iter().find(|quote| rest.starts_with(**quote)) {
            return (Token::Text, quoted_length(rest, quote));
        }
        let word = rest.split(|character: char| !character.is_alphanumeric() && character != '_').next().unwrap_or("");
        if word.is_empty() {
            (Token::Plain, rest.chars().next().map_or(1, char::len_utf8))
        } else if word.starts_with(|first: char| first.is_ascii_digit()) {
            (Token::Number, word.len())
        } else if self.is_keyword(word) {
            (Token::Keyword, word.len())
        } else {
            (Token::Plain, word.len())
        }
    }

    fn is_keyword(&self, word: &str) -> bool {
        let any_case = self.names == "sql";
        self.keywords.split(' ').any(|keyword| keyword == word || (any_case && keyword.eq_ignore_ascii_case(word)))
    }
}

fn quoted_length(rest: &str, quote: &str) -> usize {
    let mut characters = rest.char_indices().skip(quote.len());
    while let Some((at, character)) = characters.next() {
        if character == '\\' {
            characters.next();
        } else if rest[at..].starts_with(quote) {
            return at + quote.len();
        }
    }
    rest.len()
}

#[cfg(test)]
mod tests {
    use super::{Token::*, *};

    fn coloured<'a>(label: &str, code: &'a str) -> Vec<(Token, &'a str)> {
        highlight(label, code).into_iter().filter(|(token, _)| *token != Plain).collect()
    }

    #[test]
    fn each_kind_of_token_is_found() {
        let found = coloured("JS", "const iffy2 = \"a\\\" // b\" + 42; // if\nnull");
        let expected =
            [(Keyword, "const"), (Text, "\"a\\\" // b\""), (Number, "42"), (Comment, "// if"), (Keyword, "null")];
        assert_eq!(found, expected);
        assert_eq!(coloured("sh", "echo $# a#b # note"), [(Comment, "# note")]);
        assert_eq!(coloured("sql", "select x"), [(Keyword, "select")]);
        assert_eq!(coloured("diff", " a\n-b\n+c"), [(Removed, "-b\n"), (Added, "+c")]);
        assert_eq!(coloured("unknown", "if 1"), []);
    }

    #[test]
    fn characters_that_hide_or_reorder_text_are_spelt_out() {
        assert_eq!(reveal_hidden("rm\u{202e}a\r\n图"), "rm\\u{202e}a\\u{d}\n图");
    }

    #[test]
    fn no_text_is_lost_wherever_a_stream_is_cut() {
        let code = "if 图 'é\\é' \"\"\"x\"\"\" /* 😀 */ <!-- a --> # b\n`c` -- 1é\\";
        for language in LANGUAGES {
            for (cut, _) in code.char_indices() {
                let pieces = highlight(language.names.split(' ').next().unwrap(), &code[..cut]);
                assert_eq!(pieces.into_iter().map(|(_, text)| text).collect::<String>(), &code[..cut]);
            }
        }
    }
}
