//! JSON as text.

mod parse;
mod print;

pub use parse::{Parser, number, parse_all, parse_one, unescape};
pub use print::{Palette, Style};

#[cfg(test)]
mod tests {
    use super::{Parser, parse_all, parse_one};

    const PIECES: [&str; 20] = [
        "[",
        "]",
        "{",
        "}",
        ",",
        ":",
        " ",
        "\n",
        "\"a\"",
        "\"é\\n\\ud83d\\ude00\"",
        "\"k\":",
        "-12",
        "1.5e3",
        "true",
        "null",
        "[]",
        "{}",
        "\"",
        "\\",
        "x",
    ];

    fn texts() -> impl Iterator<Item = String> {
        let mut random = fastrand::Rng::with_seed(1);
        (0..40_000).map(move |_| (0..random.usize(1..8)).map(|_| PIECES[random.usize(..PIECES.len())]).collect())
    }

    #[test]
    fn it_reads_and_writes_what_serde_does() {
        let mut valid = 0;
        for text in texts().filter(|text| serde_json::from_str::<serde_json::Value>(text).is_ok()) {
            let read =
                |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap().to_string().replace(".0", "");
            assert_eq!(read(&parse_one(&text).unwrap().to_json()), read(&text));
            valid += 1;
        }
        assert!(valid > 1_000);
    }

    #[test]
    fn where_the_input_is_cut_makes_no_difference() {
        for text in texts() {
            let (bytes, mut parser, mut at, mut values) = (text.as_bytes(), Parser::default(), 0, Vec::new());
            let outcome = (0..=bytes.len()).try_for_each(|end| {
                loop {
                    let (value, used) = parser.next(&bytes[at..end], end == bytes.len())?;
                    at += used;
                    let Some(value) = value else { return Ok(()) };
                    values.push(value);
                }
            });
            assert_eq!(outcome.map(|()| values), parse_all(bytes), "{text}");
        }
    }

    #[test]
    fn deep_nesting_is_refused() {
        assert!(parse_one(&"[".repeat(1_000_000)).unwrap_err().starts_with("Exceeds depth limit"));
    }
}
