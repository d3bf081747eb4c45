//! The `%` placeholders of `--format`.

use deskhand_shell_kit::text;

use super::pretty::{Pretty, Visit};
use crate::Result;
use crate::color::{Palette, RESET, YELLOW, escape_for};
use crate::dates::date;
use crate::objects::Person;
use crate::repo::short_name;

/// What `%<(20,trunc)` and its kin ask of the next placeholder.
struct Column<'a> {
    alignment: &'a str,
    width: usize,
    cut: &'a str,
}

impl<'a> Column<'a> {
    fn parse(code: &'a str) -> Option<Self> {
        let (alignment, inside) = code.strip_suffix(')')?.split_once('(')?;
        let (width, cut) = inside.split_once(',').unwrap_or((inside, ""));
        let is_known = ["<", ">", "><"].contains(&alignment) && ["", "trunc", "ltrunc", "mtrunc"].contains(&cut);
        is_known.then_some(Self { alignment, width: width.trim().parse::<u16>().ok()?.into(), cut })
    }

    /// `plain` is `text` without its colours.
    fn fit(&self, text: &str, plain: &str) -> String {
        let (letters, kept): (Vec<char>, _) = (plain.chars().collect(), self.width.saturating_sub(2));
        let Some(room) = self.width.checked_sub(letters.len()) else {
            let start = match self.cut {
                "trunc" => kept,
                "mtrunc" => kept / 2,
                "ltrunc" => 0,
                _ => return text.into(),
            };
            return letters[..start]
                .iter()
                .chain(&['.', '.'])
                .chain(&letters[letters.len() + start - kept..])
                .collect();
        };
        let before = match self.alignment {
            "<" => 0,
            ">" => room,
            _ => room / 2,
        };
        format!("{}{text}{}", " ".repeat(before), " ".repeat(room - before))
    }
}

/// The placeholder at the start of `rest`.
fn code_at(rest: &str) -> &str {
    let length = match rest.as_bytes() {
        [b'C', b'(', ..] | [b'<' | b'>' | b'(', ..] => rest.find(')').map_or(1, |end| end + 1),
        [b'C', ..] => {
            ["Cred", "Cgreen", "Cblue", "Creset"].iter().find(|it| rest.starts_with(*it)).map_or(1, |it| it.len())
        }
        [b'x', ..] => 3,
        [b'a' | b'c' | b'g' | b'G', ..] => 2,
        _ => 1,
    };
    rest.get(..length).unwrap_or_default()
}

impl Pretty<'_> {
    pub async fn expand(&self, visit: &Visit, mut template: &str) -> Result<String> {
        let (mut out, mut automatic, mut column) = (String::new(), Palette::default(), None::<Column>);
        while let Some((plain, rest)) = template.split_once('%') {
            out += plain;
            let (sign, rest) = rest.split_at(usize::from(rest.starts_with(['+', '-', ' '])));
            let code = code_at(rest);
            template = &rest[code.len()..];
            if let Some(color) = code.strip_prefix('C') {
                let color = color.trim_matches(['(', ')']);
                automatic.is_on = color == "auto" && self.palette.is_on;
                if color == "auto" {
                    out.extend((automatic.is_on && !out.is_empty()).then_some(RESET));
                } else if self.palette.is_on || color.starts_with("always,") {
                    let words = color.trim_start_matches("always,").trim_start_matches("auto,");
                    out += &escape_for(words).ok_or(format!("the color '{words}' is not available"))?;
                }
                continue;
            } else if let Some(next) = Column::parse(code) {
                column = Some(next);
                continue;
            }
            let mut value = self.placeholder(visit, code, automatic).await?;
            if let Some(column) = column.take_if(|_| code != "%") {
                value = column.fit(&value, &self.placeholder(visit, code, Palette::default()).await?);
            }
            match (sign, value.is_empty()) {
                ("+", false) => out.push('\n'),
                (" ", false) => out.push(' '),
                ("-", true) => out.truncate(out.trim_end_matches('\n').len()),
                _ => {}
            }
            out += &value;
        }
        Ok(out + template)
    }

    async fn placeholder(
        &self,
        Visit { commit, is_left, reflog }: &Visit,
        code: &str,
        palette: Palette,
    ) -> Result<String> {
        Ok(match (code, reflog) {
            ("%", _) => "%".into(),
            ("n", _) => "\n".into(),
            ("H" | "h", _) => palette.paint(YELLOW, &self.ids(&[commit.id], code == "h").await?),
            ("T" | "t", _) => self.ids(&[commit.tree], code == "t").await?,
            ("P" | "p", _) => self.ids(&commit.parents, code == "p").await?,
            ("s", _) => commit.subject(),
            ("b", _) => commit.subject_and_body().1,
            ("B", _) => commit.message.clone(),
            ("D" | "d", _) => self.decorations(commit.id, palette, code == "d"),
            ("m", _) => if *is_left { "<" } else { ">" }.into(),
            ("gd", Some((name, number, step))) => self.selector(short_name(name), *number, step)?,
            ("gD", Some((name, number, step))) => self.selector(name, *number, step)?,
            ("gs", Some((.., step))) => step.message.clone(),
            ("gd" | "gD" | "gs", None) => String::new(),
            _ if let Some(Ok(byte)) = code.strip_prefix('x').map(|digits| u8::from_str_radix(digits, 16)) => {
                text::decode(&[byte]).into()
            }
            _ => {
                let of = |letter, person| code.strip_prefix(letter).and_then(|part| self.about(person, part));
                of('a', &commit.author).or_else(|| of('c', &commit.committer)).ok_or(format!(
                    "the placeholder %{code} is not available. \
                    Use %H %h %T %P %p %s %b %B %d %an %ae %ad %ar %ai %as %at or %c…"
                ))??
            }
        })
    }

    fn about(&self, person: &Person, part: &str) -> Option<Result<String>> {
        let person = if ["N", "E", "L"].contains(&part) { &self.mailmap.proper(person) } else { person };
        let style = match part {
            "n" | "N" => return Some(Ok(person.name.clone())),
            "e" | "E" => return Some(Ok(person.email.clone())),
            "l" | "L" => return person.email.split('@').next().map(|local| Ok(local.into())),
            "d" => return Some(self.date(person)),
            "D" => "rfc",
            "r" => "relative",
            "i" => "iso",
            "I" => "iso-strict",
            "s" => "short",
            "t" => "unix",
            _ => return None,
        };
        Some(date(self.repo, person, style))
    }
}
