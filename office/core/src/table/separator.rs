//! Guesses what stands between the fields of a text file.

use super::delimited::Records;
use super::is_number;

const SAMPLE_BYTES: usize = 200_000;
const SAMPLE_ROWS: usize = 200;

pub fn guess(text: &str) -> u8 {
    let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    if is_one_column_with_decimal_commas(sample) {
        return b';';
    }
    // On a tie the later one wins: commas turn up inside values far more often than tabs do.
    let scored =
        [b',', b'|', b';', b'\t'].into_iter().filter_map(|separator| Some((score(sample, separator)?, separator)));
    scored.max_by_key(|&(score, _)| score).map_or(b',', |(_, separator)| separator)
}

/// The true separator splits the header as well as the rows, so it has the longest run of split lines.
/// After that, it splits them most evenly, and into the most fields.
fn score(sample: &str, separator: u8) -> Option<(usize, usize, usize)> {
    let lengths: Vec<usize> = Records::new(sample, separator).take(SAMPLE_ROWS).map(|row| row.cells.len()).collect();
    let run = lengths.split(|&length| length == 1).max_by_key(|run| run.len())?;
    let (even, length) =
        run.iter().map(|length| (run.iter().filter(|&other| other == length).count(), *length)).max()?;
    (run.len() > 1 || lengths[0] > 1).then_some((run.len(), even, length))
}

fn is_one_column_with_decimal_commas(sample: &str) -> bool {
    let mut lines = sample.lines().map(str::trim).filter(|line| !line.is_empty()).take(SAMPLE_ROWS);
    let has_one_name = lines.next().is_some_and(|header| !header.contains([',', ';', '\t', '|']));
    has_one_name && lines.clone().any(|line| line.contains(',')) && lines.all(is_number)
}
