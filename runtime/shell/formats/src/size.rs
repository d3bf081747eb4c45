//! Sizes as people write and read them: `10K`, `1MiB`, `1.5G`.

const UNITS: &str = "KMGTPEZY";

/// Reads digits and a unit, of which one may be missing. `K` and `KiB` are 1024, `KB` is 1000, and `b` is 512.
pub fn parse(text: &str) -> Option<u64> {
    let (digits, unit) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let count: u64 = if digits.is_empty() && !unit.is_empty() { 1 } else { digits.parse().ok()? };
    let scale = match unit.as_bytes() {
        [] => 1,
        [b'b'] => 512,
        [letter, ending @ ..] => {
            let base: u64 = match ending {
                b"" | b"iB" => 1024,
                b"B" => 1000,
                _ => return None,
            };
            base.checked_pow(UNITS.find(char::from(letter.to_ascii_uppercase()))? as u32 + 1)?
        }
    };
    count.checked_mul(scale)
}

/// As `-h` prints it: in powers of 1024, rounded up.
pub fn human(bytes: u64) -> String {
    scaled(bytes, 1024)
}

/// As `--si` prints it: in powers of 1000, rounded up.
pub fn si(bytes: u64) -> String {
    scaled(bytes, 1000).replace('K', "k")
}

fn scaled(bytes: u64, base: u128) -> String {
    let (bytes, mut scale) = (u128::from(bytes), 1);
    for unit in UNITS.chars().filter(|_| bytes >= base) {
        scale *= base;
        match ((bytes * 10).div_ceil(scale), bytes.div_ceil(scale)) {
            (tenths @ ..100, _) => return format!("{}.{}{unit}", tenths / 10, tenths % 10),
            (_, whole) if whole < base => return format!("{whole}{unit}"),
            _ => {}
        }
    }
    bytes.to_string()
}

#[cfg(test)]
mod tests {
    use super::{human, parse, si};

    #[test]
    fn units_are_read() {
        let sizes = ["7", "2k", "2KB", "1MiB", "M", "3b", "", "1x", "1.5K", "99999999E"].map(parse);
        let mib = Some(1 << 20);
        assert_eq!(sizes, [Some(7), Some(2048), Some(2000), mib, mib, Some(1536), None, None, None, None]);
    }

    #[test]
    fn sizes_round_up() {
        assert_eq!([1023, 1025, 10_239, 1_048_575, u64::MAX].map(human), ["1023", "1.1K", "10K", "1.0M", "16E"]);
        assert_eq!(si(1500), "1.5k");
    }
}
