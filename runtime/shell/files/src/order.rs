//! Ordering names that hold numbers.

/// A key by which `a2` comes before `a10`, as with `ls -v`.
pub fn version_key(name: &str) -> impl Ord + use<> {
    let rank = [".", ".."].iter().position(|dots| *dots == name).unwrap_or(if name.starts_with('.') { 2 } else { 3 });
    let is_extension = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphabetic() || c == '~')
            && part.chars().all(|c| c.is_ascii_alphanumeric() || c == '~')
    };
    let mut stem = name;
    while let Some((before, _)) =
        stem.rsplit_once('.').filter(|(before, part)| !before.is_empty() && is_extension(part))
    {
        stem = before;
    }
    (rank, weights(stem.as_bytes()), weights(name.as_bytes()))
}

/// `~` comes first, then the end of a run of text, then letters, then the rest. A number counts by length, then digits.
fn weights(mut rest: &[u8]) -> Vec<usize> {
    const END: usize = 1;
    let mut weights = Vec::new();
    while !rest.is_empty() {
        let (text, after) = rest.split_at(rest.iter().take_while(|byte| !byte.is_ascii_digit()).count());
        let (digits, after) = after.split_at(after.iter().take_while(|byte| byte.is_ascii_digit()).count());
        let digits = &digits[digits.iter().take_while(|digit| **digit == b'0').count()..];
        weights.extend(text.iter().map(|byte| match byte {
            b'~' => 0,
            _ => usize::from(*byte) + if byte.is_ascii_alphabetic() { 0 } else { 256 },
        }));
        weights.extend([END, digits.len()].into_iter().chain(digits.iter().map(|digit| usize::from(*digit))));
        rest = after;
    }
    weights.push(END);
    weights
}
