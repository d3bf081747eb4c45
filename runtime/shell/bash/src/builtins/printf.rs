//! `echo` and `printf`.

use deskhand_shell_formats::escapes::{self, Dialect};
use deskhand_shell_formats::printf::{Float, Spec, SpecError};
use deskhand_shell_formats::time;
use deskhand_shell_kit::text;

use crate::interpreter::{Interpreter, Ran};
use crate::options::Flag;

pub fn echo(shell: &mut Interpreter, mut args: &[String]) -> Ran {
    let (mut ends_line, mut has_escapes) = (true, shell.has(Flag::XPG_ECHO));
    while let Some(letters) = args.first().and_then(|first| first.strip_prefix('-')) {
        if letters.is_empty() || !letters.bytes().all(|letter| b"neE".contains(&letter)) {
            break;
        }
        ends_line &= !letters.contains('n');
        has_escapes = letters.rfind(['e', 'E']).map_or(has_escapes, |at| letters[at..].starts_with('e'));
        args = &args[1..];
    }
    let mut out = Vec::with_capacity(args.iter().map(|arg| arg.len() + 1).sum());
    for (at, arg) in args.iter().enumerate() {
        out.extend((at > 0).then_some(b' '));
        if !has_escapes {
            out.extend_from_slice(&text::encode(arg));
        } else if !escapes::unescape(&text::encode(arg), Dialect::Echo, &mut out) {
            ends_line = false;
            break;
        }
    }
    out.extend(ends_line.then_some(b'\n'));
    shell.post(1, out, true);
    Ok(0)
}

struct Printer<'a> {
    shell: &'a mut Interpreter,
    args: &'a [String],
    out: Vec<u8>,
    status: i32,
}

pub fn printf(shell: &mut Interpreter, args: &[String]) -> Ran {
    let given = shell.options(args, "v:")?;
    let Some((format, args)) = given.operands.split_first() else { return Err(shell.show_usage()) };
    let (format, mut printer) = (text::encode(format), Printer { shell, args, out: Vec::new(), status: 0 });
    loop {
        let left = printer.args.len();
        if !printer.print_format(&format)? || printer.args.is_empty() || printer.args.len() == left {
            break;
        }
    }
    let Printer { out, status, .. } = printer;
    match given.value('v') {
        Some(name) => {
            shell.assign_reference(name, &*text::decode(out.split(|byte| *byte == 0).next().unwrap_or_default()))?
        }
        None => shell.post(1, out, true),
    }
    Ok(status)
}

impl<'a> Printer<'a> {
    /// False if the output is to end here.
    fn print_format(&mut self, mut format: &[u8]) -> Ran<bool> {
        while let Some(byte) = format.split_off_first() {
            let length = match (byte, format.first()) {
                (b'\\', _) => escapes::unescape_one(format, Dialect::Format, &mut self.out),
                (b'%', next) if next != Some(&b'%') => self.convert(format)?,
                _ => {
                    self.out.push(*byte);
                    Some(usize::from(*byte == b'%'))
                }
            };
            let Some(length) = length else { return Ok(false) };
            format = &format[length..];
        }
        Ok(true)
    }

    /// Prints the conversion that follows a `%`, and gives its length. `None` ends the output.
    fn convert(&mut self, format: &[u8]) -> Ran<Option<usize>> {
        self.shell.check_size("the output of printf", self.out.len())?;
        let (spec, mut length) = match self.spec(format) {
            Ok((spec, length)) if spec.position.is_none() => (spec, length),
            Ok(_) => return Ok(self.give_up("`$': invalid format character")),
            Err(SpecError::Unfinished) => {
                return Ok(self.give_up(&format!("`%{}': missing format character", text::decode(format))));
            }
            Err(error) => return Ok(self.give_up(&error.to_string())),
        };
        match spec.conversion {
            b's' => self.print_text(&spec, |text| text.into()),
            b'q' => self.print_text(&spec, |text| escapes::backslashed(text).into()),
            b'Q' => self.print_text(&Spec { precision: None, ..spec }, |text| {
                escapes::backslashed(&text.chars().take(spec.precision.unwrap_or(usize::MAX)).collect::<String>())
                    .into()
            }),
            b'c' => {
                let byte = text::encode(self.next().unwrap_or_default()).first().copied().unwrap_or(0);
                spec.padded(&mut self.out, &[byte], 1);
            }
            b'b' => {
                let mut bytes = Vec::new();
                let goes_on =
                    escapes::unescape(&text::encode(self.next().unwrap_or_default()), Dialect::Argument, &mut bytes);
                spec.bytes(&mut self.out, &bytes);
                return Ok(goes_on.then_some(length));
            }
            b'd' | b'i' | b'o' | b'u' | b'x' | b'X' => {
                let number = self.integer(matches!(spec.conversion, b'd' | b'i'));
                spec.integer(&mut self.out, number);
            }
            b'e' | b'E' | b'f' | b'F' | b'g' | b'G' | b'a' | b'A' => self.float().print(&spec, &mut self.out),
            b'n' => {
                let name = self.next().unwrap_or_default();
                self.shell.assign_reference(name, self.out.len().to_string())?;
            }
            b'(' => {
                let Some(end) = format[length..].windows(2).position(|pair| pair == b")T") else {
                    return Ok(self.give_up("`(': invalid time format specification"));
                };
                let shown = self.time(&text::decode(&format[length..length + end]));
                spec.bytes(&mut self.out, &text::encode(&shown));
                length += end + 2;
            }
            other => return Ok(self.give_up(&format!("`{}': invalid format character", text::decode(&[other])))),
        }
        Ok(Some(length))
    }

    fn spec(&mut self, format: &[u8]) -> Result<(Spec, usize), SpecError> {
        let (mut spec, length) = Spec::parse_skipping(format, b"hjlLtz")?;
        if spec.width_star.is_some() {
            spec.set_width(self.integer(true))?;
        }
        if spec.precision_star.is_some() {
            spec.set_precision(self.integer(true))?;
        }
        Ok((spec, length))
    }

    fn give_up(&mut self, message: &str) -> Option<usize> {
        self.status = self.shell.object(message);
        None
    }

    fn next(&mut self) -> Option<&'a str> {
        self.args.split_off_first().map(String::as_str)
    }

    fn print_text(&mut self, spec: &Spec, show: impl Fn(&str) -> std::borrow::Cow<'_, str>) {
        let shown = show(self.next().unwrap_or_default());
        spec.bytes(&mut self.out, &text::encode(&shown));
    }

    fn invalid(&mut self, arg: &str) {
        let kind = match arg.as_bytes() {
            [b'0', b'0'..=b'9', ..] => "octal ",
            [b'0', b'x', ..] => "hex ",
            _ => "",
        };
        self.status = self.shell.object(format_args!("{arg}: invalid {kind}number"));
    }

    fn integer(&mut self, is_signed: bool) -> i64 {
        let arg = self.next().unwrap_or_default();
        if let Some(code) = character_code(arg) {
            return code.into();
        }
        let signed = arg.trim_ascii_start();
        let unsigned = signed.strip_prefix(['-', '+']).unwrap_or(signed);
        let (radix, digits) = match unsigned.as_bytes() {
            [b'0', b'x' | b'X', next, ..] if next.is_ascii_hexdigit() => (16, &unsigned[2..]),
            [b'0', ..] => (8, unsigned),
            _ => (10, unsigned),
        };
        let values = digits.chars().map_while(|digit| digit.to_digit(radix));
        let (length, size) = values.fold((0, 0i128), |(length, size), digit| {
            (length + 1, (size * i128::from(radix) + i128::from(digit)).min(1 << 65))
        });
        let value = if signed.starts_with('-') { -size } else { size };
        let most = i128::from(u64::MAX);
        let fitted = if is_signed {
            value.clamp(i64::MIN.into(), i64::MAX.into())
        } else if size > most {
            most
        } else {
            value
        };
        if length < digits.len() || (length == 0 && !arg.is_empty()) {
            self.invalid(arg);
        } else if fitted != value {
            self.shell.object(format_args!("warning: {arg}: Numerical result out of range"));
        }
        fitted as i64
    }

    fn float(&mut self) -> Float {
        let arg = self.next().unwrap_or_default();
        if let Some(code) = character_code(arg) {
            return Float::parse(code.to_string().as_bytes()).0;
        }
        let (number, length) = Float::parse(arg.as_bytes());
        if length < arg.len() {
            self.invalid(arg);
        }
        number
    }

    fn time(&mut self, format: &str) -> String {
        let seconds = match if self.args.is_empty() { -1 } else { self.integer(true) } {
            -1 => self.shell.context.machine.host.now_ms() as i64 / 1000,
            -2 => self.shell.inherited.started_ms / 1000,
            seconds => seconds,
        };
        let time = time::at_seconds(seconds, &self.shell.zone());
        time.map(|time| time::strftime(if format.is_empty() { "%X" } else { format }, &time)).unwrap_or_default()
    }
}

/// For an argument like `'A`.
fn character_code(arg: &str) -> Option<u32> {
    let first = arg.strip_prefix(['\'', '"'])?.chars().next();
    Some(first.map_or(0, |c| text::stands_for(c).map_or(c.into(), u32::from)))
}
