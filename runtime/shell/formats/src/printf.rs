//! One `%` conversion of C's `printf`: parsing it, and printing a value by it.

mod float;

pub use float::Float;

/// Larger widths and precisions are refused, as each is that many bytes of output.
pub const MAX_WIDTH: usize = 64 << 20;

/// Where a `*` takes its value from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Star {
    Next,
    /// `*2$`, counted from 1.
    At(usize),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spec {
    /// `%2$s`, counted from 1.
    pub position: Option<usize>,
    pub left: bool,
    pub plus: bool,
    pub space: bool,
    pub alternate: bool,
    pub zero: bool,
    /// `'`. Nothing is grouped in the C.UTF-8 locale.
    pub grouping: bool,
    pub width: usize,
    pub precision: Option<usize>,
    /// The caller fetches this argument and passes it to [`Self::set_width`].
    pub width_star: Option<Star>,
    pub precision_star: Option<Star>,
    /// The byte that ends it, which may be any: the caller decides what is valid.
    pub conversion: u8,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SpecError {
    /// The format ends before the conversion's letter.
    Unfinished,
    TooWide,
}

impl std::fmt::Display for SpecError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Unfinished => formatter.write_str("missing format character"),
            Self::TooWide => write!(formatter, "a width or precision is over the limit of {MAX_WIDTH}"),
        }
    }
}

impl Spec {
    /// Parses what follows a `%`, and gives how many bytes that took. Length modifiers such as `l` are skipped.
    pub fn parse(format: &[u8]) -> Result<(Self, usize), SpecError> {
        Self::parse_skipping(format, b"hjlLtz")
    }

    /// As [`Self::parse`], for a format in which some length modifiers are conversions, as `%h` is in `stat`.
    pub fn parse_skipping(format: &[u8], modifiers: &[u8]) -> Result<(Self, usize), SpecError> {
        let mut rest = format;
        let mut spec = Self { position: take_position(&mut rest), ..Self::default() };
        loop {
            match rest.first() {
                Some(b'-') => spec.left = true,
                Some(b'+') => spec.plus = true,
                Some(b' ') => spec.space = true,
                Some(b'#') => spec.alternate = true,
                Some(b'0') => spec.zero = true,
                Some(b'\'') => spec.grouping = true,
                _ => break,
            }
            rest = &rest[1..];
        }
        spec.width_star = take_star(&mut rest);
        if spec.width_star.is_none() {
            spec.width = bounded(take_number(&mut rest))?;
        }
        if let Some(after) = rest.strip_prefix(b".") {
            rest = after;
            spec.precision_star = take_star(&mut rest);
            if spec.precision_star.is_none() {
                spec.precision = Some(bounded(take_number(&mut rest))?);
            }
        }
        let skipped = rest.iter().take_while(|byte| modifiers.contains(byte)).count();
        spec.conversion = *rest.get(skipped).ok_or(SpecError::Unfinished)?;
        Ok((spec, format.len() - rest.len() + skipped + 1))
    }

    /// A negative width aligns to the left.
    pub fn set_width(&mut self, width: i64) -> Result<(), SpecError> {
        self.left |= width < 0;
        self.width = bounded(width.unsigned_abs())?;
        Ok(())
    }

    /// A negative precision is none.
    pub fn set_precision(&mut self, precision: i64) -> Result<(), SpecError> {
        self.precision = u64::try_from(precision).ok().map(bounded).transpose()?;
        Ok(())
    }

    /// `o u x X` print the value's bits as unsigned. Any other conversion is taken as `d`.
    pub fn integer(&self, out: &mut Vec<u8>, value: i64) {
        match self.conversion {
            b'o' | b'u' | b'x' | b'X' => self.unsigned(out, value.cast_unsigned()),
            _ => self.digits(out, value < 0, in_radix(value.unsigned_abs(), 10, false, &mut [0; 22])),
        }
    }

    pub fn unsigned(&self, out: &mut Vec<u8>, value: u64) {
        let buffer = &mut [0; 22];
        let digits = match self.conversion {
            b'o' => in_radix(value, 8, false, buffer),
            b'x' | b'X' => in_radix(value, 16, self.conversion == b'X', buffer),
            _ => in_radix(value, 10, false, buffer),
        };
        self.digits(out, false, digits);
    }

    /// An integer of any size, from its digits in the conversion's radix.
    pub fn digits(&self, out: &mut Vec<u8>, is_negative: bool, digits: &[u8]) {
        let is_zero = digits == b"0";
        let digits = if is_zero && self.precision == Some(0) { &[][..] } else { digits };
        let zeros = self.precision.unwrap_or(0).saturating_sub(digits.len());
        let prefix: &[u8] = match self.conversion {
            b'o' if self.alternate && zeros == 0 && digits != b"0" => b"0",
            b'x' if self.alternate && !is_zero => b"0x",
            b'X' if self.alternate && !is_zero => b"0X",
            b'o' | b'u' | b'x' | b'X' => b"",
            _ => self.sign(is_negative),
        };
        let start = out.len();
        out.extend_from_slice(prefix);
        out.resize(out.len() + zeros, b'0');
        out.extend_from_slice(digits);
        self.pad(out, start, (self.zero && self.precision.is_none()).then_some(prefix.len()));
    }

    /// `e E f F g G a A`, of a `double`. For a `long double`, see [`Float::parse`].
    pub fn float(&self, out: &mut Vec<u8>, value: f64) {
        Float::from(value).print(self, out);
    }

    /// `%s`, with the width and precision in bytes, as C and Bash count them.
    pub fn bytes(&self, out: &mut Vec<u8>, value: &[u8]) {
        let value = &value[..value.len().min(self.precision.unwrap_or(usize::MAX))];
        self.padded(out, value, value.len());
    }

    /// `%s`, with the width and precision in characters, as awk counts them.
    pub fn characters(&self, out: &mut Vec<u8>, value: &[u8]) {
        if (self.width == 0 && self.precision.is_none()) || value.is_ascii() {
            return self.bytes(out, value);
        }
        let lengths = value
            .utf8_chunks()
            .flat_map(|chunk| chunk.valid().chars().map(char::len_utf8).chain(chunk.invalid().iter().map(|_| 1)));
        let kept = lengths.take(self.precision.unwrap_or(usize::MAX));
        let (count, end) = kept.fold((0, 0), |(count, end), length| (count + 1, end + length));
        self.padded(out, &value[..end], count);
    }

    /// Pads `value`, which counts as `length` wide, and ignores the precision, as `%c` does.
    pub fn padded(&self, out: &mut Vec<u8>, value: &[u8], length: usize) {
        let missing = self.width.saturating_sub(length);
        let (before, after) = if self.left { (0, missing) } else { (missing, 0) };
        out.resize(out.len() + before, b' ');
        out.extend_from_slice(value);
        out.resize(out.len() + after, b' ');
    }

    fn sign(&self, is_negative: bool) -> &'static [u8] {
        match () {
            () if is_negative => b"-",
            () if self.plus => b"+",
            () if self.space => b" ",
            () => b"",
        }
    }

    /// Widens what was written from `start` on, with zeros if they have a place.
    fn pad(&self, out: &mut Vec<u8>, start: usize, zeros_at: Option<usize>) {
        let missing = self.width.saturating_sub(out.len() - start);
        let (at, filler) = match zeros_at {
            _ if missing == 0 => return,
            _ if self.left => (out.len(), b' '),
            Some(offset) => (start + offset, b'0'),
            None => (start, b' '),
        };
        out.resize(out.len() + missing, filler);
        out[at..].rotate_right(missing);
    }
}

#[inline(always)]
fn in_radix(mut value: u64, radix: u64, is_upper: bool, buffer: &mut [u8; 22]) -> &[u8] {
    let symbols = if is_upper { b"0123456789ABCDEF" } else { b"0123456789abcdef" };
    let mut at = buffer.len();
    loop {
        at -= 1;
        buffer[at] = symbols[(value % radix) as usize];
        value /= radix;
        if value == 0 {
            return &buffer[at..];
        }
    }
}

/// Appends `value` as `%d` would.
pub fn push_integer(out: &mut Vec<u8>, value: i64) {
    if value < 0 {
        out.push(b'-');
    }
    out.extend_from_slice(in_radix(value.unsigned_abs(), 10, false, &mut [0; 22]));
}

fn bounded(number: u64) -> Result<usize, SpecError> {
    usize::try_from(number).ok().filter(|number| *number <= MAX_WIDTH).ok_or(SpecError::TooWide)
}

fn take_number(rest: &mut &[u8]) -> u64 {
    let (digits, after) = rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_digit()).count());
    *rest = after;
    digits.iter().fold(0, |number: u64, digit| number.saturating_mul(10).saturating_add(u64::from(digit - b'0')))
}

fn take_position(rest: &mut &[u8]) -> Option<usize> {
    let mut after = *rest;
    let position = usize::try_from(take_number(&mut after)).ok().filter(|position| *position > 0)?;
    *rest = after.strip_prefix(b"$")?;
    Some(position)
}

fn take_star(rest: &mut &[u8]) -> Option<Star> {
    *rest = rest.strip_prefix(b"*")?;
    Some(take_position(rest).map_or(Star::Next, Star::At))
}
