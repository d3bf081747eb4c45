//! The variables that steer awk itself.

use super::{Flow, Target, Vm};
use crate::compile::code::{SPECIALS, Special, Variable};
use crate::data::number::NumberFormat;
use crate::data::text::Text;
use crate::data::value::Value;
use crate::io::{Separator, Splitter};
use crate::syntax::lexer::{name_length, unescape};

pub struct Settings {
    pub splitter: Splitter,
    /// Which of `FS`, `FPAT` and `FIELDWIDTHS` was set last.
    splits_by: Special,
    pub separator: Separator,
    pub field_separator: Text,
    pub record_separator: Text,
    pub subscript_separator: Text,
    pub convert: NumberFormat,
    pub output: NumberFormat,
    pub ignores_case: bool,
    /// Each byte is a character.
    pub is_bytes: bool,
    pub is_csv: bool,
    pub is_in_place: bool,
}

impl Settings {
    pub fn new(is_bytes: bool, is_csv: bool, is_in_place: bool) -> Self {
        Self {
            splitter: if is_csv { Splitter::Csv } else { Splitter::Blanks },
            splits_by: Special::FS,
            separator: if is_csv { Separator::Csv } else { Separator::Byte(b'\n') },
            field_separator: " ".into(),
            record_separator: "\n".into(),
            subscript_separator: "\x1C".into(),
            convert: NumberFormat::new(b"%.6g"),
            output: NumberFormat::new(b"%.6g"),
            ignores_case: false,
            is_bytes,
            is_csv,
            is_in_place,
        }
    }
}

impl Vm<'_> {
    /// Carries out `NAME=VALUE` from the command line. False if it is not of that form.
    pub fn assign_operand(&mut self, operand: &Text) -> Flow<bool> {
        let (name, rest) = operand.split_at(name_length(operand));
        let Some(value) = rest.strip_prefix(b"=").filter(|_| !name.is_empty()) else { return Ok(false) };
        let value = match value {
            [b'@', b'/', source @ .., b'/'] => Value::Regex(self.pattern(Value::input(source))?),
            _ => Value::Input(unescape(value, &mut drop)),
        };
        let Some(&global) = self.program.globals.get(&*String::from_utf8_lossy(name)) else { return Ok(true) };
        let target = match SPECIALS.get(global as usize) {
            Some((special, _)) if *special <= Special::NF => Target::Setting(*special),
            _ => Target::Variable(Variable::Global(global)),
        };
        self.write(target, value).map(|()| true)
    }

    pub(super) fn configure(&mut self, special: Special, value: Value) -> Flow {
        let text = value.text(&self.settings.convert);
        match special {
            Special::NF if value.number() < 0.0 => return Err("NF set to negative value".into()),
            Special::NF => return self.record.set_count(value.number() as usize, &self.settings),
            Special::OFS => {
                self.record.line(&self.settings)?;
                self.settings.field_separator = text;
            }
            Special::ORS => self.settings.record_separator = text,
            Special::SUBSEP => self.settings.subscript_separator = text,
            Special::CONVFMT => self.settings.convert = NumberFormat::new(&text),
            Special::OFMT => self.settings.output = NumberFormat::new(&text),
            _ => {
                // The present record is split by the rules that it was read under.
                self.record.count(&self.settings)?;
                match special {
                    Special::IGNORECASE => self.settings.ignores_case = value.is_true(),
                    Special::RS => {}
                    _ => self.settings.splits_by = special,
                }
                self.set(special, value);
                return self.choose_separators();
            }
        }
        self.set(special, value);
        Ok(())
    }

    fn choose_separators(&mut self) -> Flow {
        if self.settings.is_csv {
            return Ok(());
        }
        let records = self.get(Special::RS).clone();
        self.settings.separator = match *records.text(&self.settings.convert) {
            [] => Separator::Paragraph,
            [byte] => Separator::Byte(byte),
            _ => Separator::Regex(self.pattern(records)?.regex(self.settings.ignores_case)?.clone()),
        };
        let splits_by = self.settings.splits_by;
        let fields = self.get(splits_by).clone();
        self.settings.splitter = match splits_by {
            Special::FPAT => Splitter::Content(self.pattern(fields)?.regex(self.settings.ignores_case)?.clone()),
            Special::FIELDWIDTHS => Splitter::of_widths(&self.text(fields).to_string())?,
            _ => match self.splitter(fields)? {
                Splitter::Byte(byte) if matches!(self.settings.separator, Separator::Paragraph) => {
                    Splitter::ByteOrNewline(byte)
                }
                splitter => splitter,
            },
        };
        if let Some(facts) = self.get(Special::PROCINFO).array() {
            facts.set("FS".into(), SPECIALS[splits_by as usize].1.into());
        }
        Ok(())
    }

    /// What a value of `FS` means.
    pub fn splitter(&mut self, separator: Value) -> Flow<Splitter> {
        Ok(match (&*separator.text(&self.settings.convert), &separator) {
            ([], _) => Splitter::Characters,
            ([b' '], Value::String(_) | Value::Input(_)) => Splitter::Blanks,
            ([byte], Value::String(_) | Value::Input(_)) => Splitter::Byte(*byte),
            _ => Splitter::Regex(self.pattern(separator)?.regex(self.settings.ignores_case)?.clone()),
        })
    }
}
