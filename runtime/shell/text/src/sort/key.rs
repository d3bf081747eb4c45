//! The keys of `sort`: reading `-k`, and finding each key in a line.

use deskhand_shell_kit::{Failure, Options, text};

use super::encode;
use crate::words::{choice, is_blank, quoted};

const MODIFIERS: &str = "bdfgiMhnRrV";

pub struct Keys {
    keys: Vec<Key>,
    separator: Option<u8>,
    seed: u64,
    /// Whether lines with equal keys are then compared whole.
    pub breaks_ties: bool,
    pub is_reversed: bool,
}

#[derive(Clone, Copy, Default)]
struct Position {
    /// How many fields come before it.
    field: usize,
    /// From 1. At the end of a key, 0 is the end of the field.
    character: usize,
    skips_blanks: bool,
}

#[derive(Clone, Default)]
struct Key {
    start: Position,
    end: Option<Position>,
    /// The letter of the option that says how to compare, or 0 for text.
    order: u8,
    /// `d`, `i` or 0.
    filter: u8,
    folds_case: bool,
    is_reversed: bool,
}

impl Keys {
    pub fn parse(options: &Options, seed: u64) -> Result<Self, Failure> {
        let mut global: String =
            options.given.iter().map(|(name, _)| *name).filter(|name| MODIFIERS.contains(name)).collect();
        for word in options.values("sort") {
            let word =
                choice(word, "sort", &["general-numeric", "human-numeric", "month", "numeric", "random", "version"])?;
            global.extend("ghMnRV".chars().find(|letter| word.starts_with(letter.to_ascii_lowercase())));
        }
        let mut keys = options.values("k").map(|spec| Key::parse(spec, &global)).collect::<Result<Vec<_>, _>>()?;
        if keys.is_empty() && global.contains(|letter| letter != 'r') {
            keys.push(Key::parse("1", &global)?);
        }
        let separator = match options.value("t").map(text::encode).as_deref() {
            None => None,
            Some([]) => return Err("empty tab".into()),
            Some([byte]) => Some(*byte),
            Some(b"\\0") => Some(0),
            Some(long) => {
                return Err(format!("multi-character tab {}", quoted(&text::decode(long).replace('\\', "\\\\"))).into());
            }
        };
        let breaks_ties = keys.is_empty() || options.last_of(&["s", "u"]).is_none();
        Ok(Self { keys, separator, seed, breaks_ties, is_reversed: options.has("r") })
    }

    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    pub fn encode(&self, line: &[u8], scratch: &mut Vec<u8>, out: &mut Vec<u8>) {
        for key in &self.keys {
            let mut text = self.find(key, line);
            if key.folds_case || key.filter != 0 {
                scratch.clear();
                scratch.extend(text.iter().filter(|byte| match key.filter {
                    b'd' => byte.is_ascii_alphanumeric() || is_blank(**byte),
                    b'i' => matches!(byte, b' '..=b'~'),
                    _ => true,
                }));
                if key.folds_case {
                    scratch.make_ascii_uppercase();
                }
                text = scratch;
            }
            let start = out.len();
            match key.order {
                b'n' => encode::number(text, out),
                b'g' => encode::float(text, out),
                b'h' => encode::size(text, out),
                b'M' => encode::month(text, out),
                b'V' => encode::version(text, out),
                b'R' => encode::random(text, self.seed, out),
                _ => encode::text(text, out),
            }
            if key.is_reversed {
                encode::invert(&mut out[start..]);
            }
        }
    }

    fn find<'a>(&self, key: &Key, line: &'a [u8]) -> &'a [u8] {
        let offset = |position: Position, field_start: usize, characters: usize| {
            let at = if position.skips_blanks { skip(line, field_start, is_blank) } else { field_start };
            at.saturating_add(characters).min(line.len())
        };
        let first = self.skip_fields(line, 0, key.start.field);
        let start = offset(key.start, first, key.start.character - 1);
        let end = key.end.map_or(line.len(), |end| {
            let last = match end.field.checked_sub(key.start.field) {
                Some(further) => self.skip_fields(line, first, further),
                None => self.skip_fields(line, 0, end.field),
            };
            if end.character == 0 { self.field_end(line, last) } else { offset(end, last, end.character) }
        });
        &line[start..end.max(start)]
    }

    fn skip_fields(&self, line: &[u8], mut at: usize, count: usize) -> usize {
        for _ in 0..count.min(line.len()) {
            at = (self.field_end(line, at) + usize::from(self.separator.is_some())).min(line.len());
        }
        at
    }

    fn field_end(&self, line: &[u8], start: usize) -> usize {
        match self.separator {
            Some(separator) => skip(line, start, |byte| byte != separator),
            None => skip(line, skip(line, start, is_blank), |byte| !is_blank(byte)),
        }
    }
}

fn skip(line: &[u8], from: usize, is_skipped: impl Fn(u8) -> bool) -> usize {
    line[from..].iter().position(|byte| !is_skipped(*byte)).map_or(line.len(), |length| from + length)
}

impl Key {
    fn parse(spec: &str, global: &str) -> Result<Self, Failure> {
        let (from, to) = spec.split_once(',').map_or((spec, None), |(from, to)| (from, Some(to)));
        let (mut start, start_letters) = Position::parse(from, spec, 1)?;
        let end = to.map(|to| Position::parse(to, spec, 0)).transpose()?;
        let mut letters = format!("{start_letters}{}", end.map_or("", |(_, letters)| letters));
        let mut end = end.map(|(position, _)| position);
        if letters.is_empty() {
            letters = global.into();
            end.iter_mut().chain([&mut start]).for_each(|position| position.skips_blanks = global.contains('b'));
        }
        let first_of =
            |choices: &str| choices.bytes().find(|letter| letters.contains(char::from(*letter))).unwrap_or(0);
        if ["n", "g", "h", "M", "VRdi"].iter().filter(|group| first_of(group) != 0).count() > 1 {
            let given: String = "dfgihMnRV".chars().filter(|letter| letters.contains(*letter)).collect();
            return Err(format!("options '-{given}' are incompatible").into());
        }
        let (folds_case, is_reversed) = (letters.contains('f'), letters.contains('r'));
        Ok(Self { start, end, order: first_of("nghMRV"), filter: first_of("di"), folds_case, is_reversed })
    }
}

impl Position {
    /// Reads `FIELD[.CHARACTER][MODIFIERS]`, and gives the modifiers too.
    fn parse<'a>(text: &'a str, spec: &str, first_character: usize) -> Result<(Self, &'a str), String> {
        let invalid = |why: &str| format!("{why}: invalid field specification {}", quoted(spec));
        let count = |text: &'a str, place: &str| {
            let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
            if digits.is_empty() {
                return Err(format!("invalid number {place}: invalid count at start of {}", quoted(text)));
            }
            Ok((digits.parse().unwrap_or(usize::MAX), rest))
        };
        let (field, rest) = count(text, if first_character == 1 { "at field start" } else { "after ','" })?;
        let field = field.checked_sub(1).ok_or_else(|| invalid("field number is zero"))?;
        let (character, letters) = match rest.strip_prefix('.') {
            Some(rest) => count(rest, "after '.'")?,
            None => (first_character, rest),
        };
        if character < first_character {
            return Err(invalid("character offset is zero"));
        }
        if letters.contains(|letter| !MODIFIERS.contains(letter)) {
            return Err(invalid("stray character in field spec"));
        }
        Ok((Self { field, character, skips_blanks: letters.contains('b') }, letters))
    }
}
