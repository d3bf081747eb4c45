//! A text as numbers, known phrases and other words.

use std::ops::Range;

use super::atoms::{Atom, Shape, atoms, mix};
use super::lexicon::{Class, Role, Sense, Term, Unit, look_up};
use super::numerals::{self, Number};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Number(Number),
    Sense(Sense),
    Sign(char),
}

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Range<usize>,
    pub is_glued: bool,
}

pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let atoms = atoms(text);
    let (mut tokens, mut at) = (Vec::<Token>::with_capacity(atoms.len()), 0);
    let mut han_run_end = usize::MAX;
    while let Some(atom) = atoms.get(at) {
        let (kind, length) = known(text, &atoms[at..], tokens.last()).unwrap_or_else(|| {
            let term = |id, class| Kind::Sense(Sense::Term(Term { id, class }));
            match atom.shape {
                Shape::Word { root, is_capital } => {
                    let (id, length) = code(text, &atoms[at..]).unwrap_or((root, 1));
                    let is_first = tokens.last().is_none_or(|last| matches!(last.kind, Kind::Sign(':' | '"' | '“')));
                    // An abbreviation may be spelled out in the other text.
                    let is_short = length == 1 && !text[atom.span.clone()].contains(char::is_lowercase);
                    let class = match is_capital && !is_short {
                        true if is_first => Class::Opening,
                        true => Class::Name,
                        false => Class::Plain,
                    };
                    (term(id, class), length)
                }
                // Without spaces to go by, each pair of neighbours is a word. The first pair replaces its lone start.
                Shape::Han(_) if std::mem::replace(&mut han_run_end, at + 1) == at => {
                    tokens.pop_if(|last| last.kind == term(atoms[at - 1].key, Class::Plain));
                    (term(mix(atoms[at - 1].key, atom.key), Class::Plain), 1)
                }
                Shape::Sign(sign) => (Kind::Sign(sign), 1),
                _ => (term(atom.key, Class::Plain), 1),
            }
        });
        let span = atom.span.start..atoms[at + length - 1].span.end;
        tokens.push(Token { kind, text: &text[span.clone()], span, is_glued: atom.is_glued });
        at += length;
    }
    tokens
}

fn known(text: &str, atoms: &[Atom], last: Option<&Token>) -> Option<(Kind, usize)> {
    // Only capitals tell the country from the pronoun.
    let is_country = &text[atoms[0].span.clone()] == "US";
    let phrase = look_up(atoms).or_else(|| is_country.then(|| look_up(&super::atoms::atoms("usa"))).flatten());
    let number = match atoms[0].shape {
        Shape::Digits { .. } => numerals::digits(atoms),
        Shape::Word { .. } if matches!(phrase, Some((Sense::Numeral(_), _))) => numerals::english(atoms),
        Shape::Han(_) => numerals::chinese(atoms).filter(|(number, length)| {
            let is_counting = match look_up(&atoms[*length..]) {
                Some((Sense::Unit(_) | Sense::Classifier | Sense::Scale(_), _)) => true,
                _ => atoms.get(*length).is_some_and(|next| next.shape == Shape::Han('成')),
            };
            let is_percent = last.is_some_and(|last| last.kind == Kind::Sense(Sense::PercentOf));
            phrase.is_none_or(|(_, taken)| taken < *length)
                && last.is_none_or(|last| !last.text.ends_with('第'))
                && (is_counting || is_percent || *length > 1 && number.value > 10.0 && number.step > 0.0)
        }),
        _ => None,
    };
    if let Some((number, length)) = number {
        return Some((Kind::Number(number), length));
    }
    let written = &text[atoms[0].span.clone()];
    let follows_number = last.is_some_and(|last| matches!(last.kind, Kind::Number(_)));
    // The 成 of 六成 must not pair with the word after it.
    let (sense, length) = phrase.or((follows_number && written == "成").then_some((Sense::Stop, 1)))?;
    let sense = match sense {
        Sense::Stop
            if written == "A" && atoms.get(1).is_some_and(|next| next.is_glued && next.shape == Shape::Sign('$')) =>
        {
            return Some((Kind::Sense(look_up(&super::atoms::atoms("aud"))?.0), 2));
        }
        // "After a year" is a length of time, and no rate.
        Sense::Per(_) if written == "a" && last.is_some_and(|last| ["after", "within"].contains(&last.text)) => {
            return Some((Kind::Number(Number { value: 1.0, step: 1.0, is_spelled: true, ..Number::default() }), 1));
        }
        Sense::Month(_) if !written.starts_with(char::is_uppercase) => Sense::Stop,
        Sense::Not if written == "t" && last.is_none_or(|last| last.kind != Kind::Sign('\'')) => {
            look_up(&super::atoms::atoms("tonne"))?.0
        }
        Sense::Not if written == "No" && atoms.get(1).is_some_and(|next| next.shape == Shape::Sign('.')) => Sense::Stop,
        // "A third plant" and "$5 a quarter" have no fraction.
        Sense::Fraction(_) if length == 2 && written.eq_ignore_ascii_case("a") && !announces_size(last) => {
            return Some((Kind::Sense(Sense::Stop), 1));
        }
        // The letter of A320 or B2B.
        Sense::Stop | Sense::Scale(_) | Sense::Unit(Unit { family: None, .. })
            if written.len() == 1 && !follows_number && code(text, atoms).is_some() =>
        {
            return None;
        }
        // 多 hedges a number only from behind, and 米 is otherwise rice.
        Sense::Hedge(_) if ["多", "余"].contains(&written) && length == 1 && !follows_number => {
            if last.is_some_and(|last| matches!(last.kind, Kind::Sense(Sense::Scale(_)))) {
                sense
            } else {
                Sense::Cue(super::lexicon::Cue::Gap)
            }
        }
        _ => sense,
    };
    Some((Kind::Sense(sense), length))
}

fn announces_size(token: Option<&Token>) -> bool {
    token.is_some_and(|token| {
        matches!(token.kind, Kind::Sense(Sense::Hedge(_) | Sense::Role(Role::By) | Sense::Rising(_)))
    })
}

/// A name with digits in it, such as A320 or COVID-19, whose digits are no figure.
fn code(text: &str, atoms: &[Atom]) -> Option<(u64, usize)> {
    let Shape::Word { is_capital, .. } = atoms[0].shape else { return None };
    let at = 1 + usize::from(is_capital && atoms.get(1)?.shape == Shape::Sign('-'));
    let is_glued = atoms.get(1..=at)?.iter().all(|atom| atom.is_glued);
    let (number, length) = numerals::digits(&atoms[at..]).filter(|_| is_glued)?;
    let is_year = number.bare_digits == 4 && (at == 2 || &text[atoms[0].span.clone()] == "FY");
    (!is_year).then(|| (mix(atoms[0].key, number.value.to_bits()), at + length))
}
