//! `strftime` and `mktime`.

use deskhand_shell_formats::time::{self, TimeZone};

use crate::compile::code::Special;
use crate::data::value::Value;
use crate::vm::Vm;

impl Vm<'_> {
    fn zone(&self, is_utc: Option<Value>) -> TimeZone {
        match self.element_of(Special::ENVIRON, "TZ") {
            _ if is_utc.is_some_and(|flag| flag.is_true()) => time::zone_named("GMT0"),
            Some(name) => time::zone_named(&name.to_string()),
            None => time::zone(self.process),
        }
    }

    pub(super) fn strftime(&mut self, count: usize) -> Value {
        let is_utc = self.optional(count, 3);
        let seconds = self.optional(count, 2).map_or_else(|| self.seconds(), |seconds| seconds.number());
        let format = self
            .optional(count, 1)
            .map(|format| self.text(format))
            .or_else(|| self.element_of(Special::PROCINFO, "strftime"));
        let printed = format.zip(time::at_seconds(seconds as i64, &self.zone(is_utc)));
        printed.map(|(format, time)| time::strftime(&format.to_string(), &time)).unwrap_or_default().as_str().into()
    }

    pub(super) fn mktime(&mut self, count: usize) -> Value {
        let is_utc = self.optional(count, 2);
        let time = fields(&self.pop_text()).and_then(|fields| time::from_fields(fields, &self.zone(is_utc)));
        Value::Number(time.map_or(-1.0, |time| time.timestamp().as_second() as f64))
    }
}

/// Six integers, as `scanf` reads them: a sign may start the next without a space.
fn fields(mut rest: &[u8]) -> Option<[i64; 6]> {
    let mut fields = [0; 6];
    for field in &mut fields {
        rest = rest.trim_ascii_start();
        let sign = usize::from(matches!(rest.first(), Some(b'-' | b'+')));
        let (digits, after) =
            rest.split_at(sign + rest[sign..].iter().take_while(|byte| byte.is_ascii_digit()).count());
        (*field, rest) = (str::from_utf8(digits).ok()?.parse().ok()?, after);
    }
    Some(fields)
}
