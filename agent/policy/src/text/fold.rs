//! The one spelling in which text and word lists are compared.

use super::letters::{bare, is_invisible, is_unspaced, plain};

/// Stands for any punctuation that ends a clause.
pub const BREAK: char = ',';
/// Accents tell short words apart, as with the Vietnamese for "buy" and "rain". Longer words are known without them.
const MAX_ACCENTED_LETTERS: usize = 4;

/// Lower-case words and symbols, each with a space on both sides. A run of an unspaced script is one word.
pub fn fold(text: &str) -> String {
    let mut folder = Folder { folded: " ".into(), ..Folder::default() };
    let mut letters = text.chars().filter(|letter| !is_invisible(*letter)).map(plain).peekable();
    while let Some(letter) = letters.next() {
        let next = letters.peek().copied().unwrap_or(' ');
        match letter {
            '\u{307}' => {}
            '\u{300}'..='\u{36f}' => folder.marks.push(letter),
            _ if is_unspaced(letter) => folder.add_unspaced(letter),
            '0' | '1' | '3' if next.is_alphabetic() && folder.word.ends_with(char::is_alphabetic) => {
                folder.word.push(['o', 'l', 'z', 'e'][letter as usize - '0' as usize]);
            }
            _ if letter.is_alphanumeric() => letter.to_lowercase().for_each(|letter| folder.add_letter(letter)),
            '.' | ',' | ':' if next.is_ascii_digit() => folder.end_word(),
            '-' | '/' | '.' if !next.is_whitespace() => folder.end_word(),
            ',' | '.' | ';' | ':' | '!' | '&' | '|' | '-' | '/' | '(' | ')' | '–' | '—' | '·' | '•' | '、' | '。'
            | '・' => {
                folder.add_symbol(BREAK);
            }
            '?' | '¿' => folder.add_symbol('?'),
            '×'
            | '‹'
            | '›'
            | '«'
            | '»'
            | '<'
            | '>'
            | '+'
            | '…'
            | '\u{2190}'..='\u{2bff}'
            | '\u{1f300}'..='\u{1faff}' => {
                folder.add_symbol(letter);
            }
            _ => folder.end_word(),
        }
    }
    folder.end_word();
    join_spelt_out(&folder.folded)
}

#[derive(Default)]
struct Folder {
    folded: String,
    word: String,
    marks: Vec<char>,
}

impl Folder {
    fn add_letter(&mut self, letter: char) {
        match letter {
            'ß' => self.word += "ss",
            '\u{307}' => {}
            _ => self.word.push(bare(letter, &mut self.marks)),
        }
    }

    fn add_unspaced(&mut self, letter: char) {
        self.end_word();
        if self.folded.trim_end().ends_with(is_unspaced) {
            self.folded.pop();
        }
        self.folded.extend([letter, ' ']);
    }

    fn add_symbol(&mut self, symbol: char) {
        self.end_word();
        self.folded.extend([symbol, ' ']);
    }

    fn end_word(&mut self) {
        if !self.word.is_empty() {
            self.folded += &self.word;
            if self.word.chars().count() <= MAX_ACCENTED_LETTERS {
                self.marks.sort_unstable();
                self.folded.extend(&self.marks);
            }
            self.folded.push(' ');
        }
        self.word.clear();
        self.marks.clear();
    }
}

/// Makes one word of `p a y`.
fn join_spelt_out(folded: &str) -> String {
    let is_letter = |word: &str| word.len() == 1 && word.starts_with(char::is_alphabetic);
    let words: Vec<_> = folded.split_whitespace().collect();
    let mut joined = String::from(" ");
    for run in words.chunk_by(|left, right| is_letter(left) && is_letter(right)) {
        joined += &run.join(if run.len() > 2 { "" } else { " " });
        joined.push(' ');
    }
    joined
}

/// Puts a space before each hump of `camelCase`, and in place of punctuation.
pub fn split_identifier(text: &str) -> String {
    let (mut split, mut previous) = (String::new(), ' ');
    for letter in text.chars() {
        if (previous.is_lowercase() && letter.is_uppercase()) || previous.is_ascii_digit() != letter.is_ascii_digit() {
            split.push(' ');
        }
        split.push(if letter.is_ascii_punctuation() { ' ' } else { letter });
        previous = letter;
    }
    split
}

/// About how many words folded text would have in English.
pub fn word_count(folded: &str) -> usize {
    let words = |word: &str| match word.chars().next() {
        Some('\u{e01}'..='\u{e4e}') => word.chars().count().div_ceil(6),
        Some('\u{4e00}'..='\u{9fff}') if word.chars().all(|it| matches!(it, '\u{4e00}'..='\u{9fff}')) => {
            word.chars().count().div_ceil(2)
        }
        Some(first) if is_unspaced(first) => word.chars().count().div_ceil(3),
        first => usize::from(first.is_some_and(char::is_alphabetic)),
    };
    folded.split_whitespace().map(words).sum()
}
