//! The smallest parts of a text, without its Markdown, addresses and reference marks.

use std::ops::Range;

const TRADITIONAL: &str = "萬億兩個噸點幣圓歐鎊長減約過為與從於較佔營戶員廠產銷價額國資計達漲這沒無來場業車電發運貨";
const SIMPLIFIED: &str = "万亿两个吨点币元欧镑长减约过为与从于较占营户员厂产销价额国资计达涨这没无来场业车电发运货";
/// Words that agree in this many letters count as one: "produces" and "producer".
const ROOT_BYTES: usize = 7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Word { root: u64, is_capital: bool },
    Han(char),
    Digits { value: f64, count: usize },
    Sign(char),
}

#[derive(Clone, Debug)]
pub struct Atom {
    pub shape: Shape,
    pub span: Range<usize>,
    /// The same for every case and ending of a word.
    pub key: u64,
    /// No space comes before it.
    pub is_glued: bool,
}

pub const fn hash(bytes: &[u8]) -> u64 {
    let (mut hash, mut at) = (0xcbf2_9ce4_8422_2325, 0);
    while at < bytes.len() {
        hash = (hash ^ bytes[at] as u64).wrapping_mul(0x100_0000_01b3);
        at += 1;
    }
    hash
}

pub fn mix(first: u64, second: u64) -> u64 {
    (first.rotate_left(23) ^ second).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Scripts that are written without spaces.
pub fn is_han(letter: char) -> bool {
    matches!(letter, '〇' | '\u{3041}'..='\u{30fa}' | '\u{3400}'..='\u{9fff}')
}

/// Full-width and traditional forms become plain ones. The Chinese comma stays, as it never groups digits.
pub fn fold(letter: char) -> char {
    static PAIRS: std::sync::LazyLock<Vec<(char, char)>> = std::sync::LazyLock::new(|| {
        let mut pairs: Vec<_> = TRADITIONAL.chars().zip(SIMPLIFIED.chars()).collect();
        pairs.sort_unstable();
        pairs
    });
    match letter {
        '\0'..='\x7f' | '，' => letter,
        '！'..='～' => char::from_u32(letter as u32 - 0xfee0).unwrap_or(letter),
        '’' => '\'',
        '−' | '–' | '‑' | '‐' => '-',
        _ => PAIRS.binary_search_by_key(&letter, |pair| pair.0).map_or(letter, |at| PAIRS[at].1),
    }
}

/// The length of the address or reference mark that `rest` starts with.
pub fn skipped(rest: &str) -> Option<usize> {
    let address = || rest.find(|letter: char| !letter.is_ascii_graphic() || letter == ')').unwrap_or(rest.len());
    match rest.as_bytes() {
        [b']', b'(', ..] => Some(address() + usize::from(rest[address()..].starts_with(')'))),
        [b'h', ..] if rest.starts_with("http://") || rest.starts_with("https://") => Some(address()),
        [b'[', ..] | [0xe3, 0x80, 0x90, ..] => crate::marks::parse(rest).map(|(length, _)| length),
        _ => None,
    }
}

pub fn atoms(text: &str) -> Vec<Atom> {
    let (mut atoms, mut at, mut is_glued) = (Vec::with_capacity(text.len() / 4), 0, false);
    let mut word = String::new();
    while let Some(written) = text[at..].chars().next() {
        let rest = &text[at..];
        let run = |belongs: fn(char) -> bool| rest.find(|letter| !belongs(fold(letter))).unwrap_or(rest.len());
        let letter = fold(written);
        if let Some(length) = skipped(rest) {
            (at, is_glued) = (at + length, false);
            continue;
        }
        let (shape, key, length) = if letter.is_whitespace() || "*_`\\[]\u{ad}\u{200b}".contains(letter) {
            is_glued &= !letter.is_whitespace();
            at += written.len_utf8();
            continue;
        } else if letter.is_ascii_digit() {
            let length = run(|letter| letter.is_ascii_digit());
            let digits = rest[..length].chars().filter_map(|digit| fold(digit).to_digit(10));
            let (value, count) =
                digits.fold((0.0, 0), |(value, count), digit| (value * 10.0 + digit as f64, count + 1));
            (Shape::Digits { value, count }, mix(1, f64::to_bits(value)), length)
        } else if is_han(letter) {
            (Shape::Han(letter), mix(2, letter as u64), written.len_utf8())
        } else if letter.is_alphabetic() {
            let length = run(|letter| letter.is_alphabetic() && !is_han(letter));
            word.clear();
            word.extend(rest[..length].chars().map(fold).flat_map(char::to_lowercase));
            stem(&mut word);
            let root = hash(&word.as_bytes()[..word.len().min(ROOT_BYTES)]);
            (Shape::Word { root, is_capital: letter.is_uppercase() }, hash(word.as_bytes()), length)
        } else {
            (Shape::Sign(letter), mix(3, letter as u64), written.len_utf8())
        };
        atoms.push(Atom { shape, span: at..at + length, key, is_glued });
        (at, is_glued) = (at + length, true);
    }
    atoms
}

/// Takes off English endings.
fn stem(word: &mut String) {
    if !word.is_ascii() || word.len() < 4 || ["times", "seconds"].contains(&word.as_str()) {
        return;
    }
    if word.ends_with("ies") || word.ends_with("ied") {
        word.replace_range(word.len() - 3.., "y");
    } else if word.ends_with('s') && !word.ends_with("ss") {
        word.pop();
    }
    let bare = word.strip_suffix("ing").or_else(|| word.strip_suffix("ed").filter(|bare| !bare.ends_with('e')));
    if let Some(length) = bare.map(str::len).filter(|length| *length >= 3) {
        word.truncate(length);
        match word.as_bytes() {
            [_, first, second] if first != second && !b"wxy".contains(second) => word.push('e'),
            [_, _, .., first, second] if first == second && !b"lsf".contains(first) => _ = word.pop(),
            _ => {}
        }
    }
    if word.len() > 8 && word.ends_with("ment") {
        word.truncate(word.len() - 4);
    }
    if word.len() > 4 && word.ends_with('e') || word.len() > 5 && word.ends_with("ll") {
        word.pop();
    }
}
