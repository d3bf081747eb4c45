//! Settles whether `1.234` and `03/04/2026` are to be read one way or the other.

use super::Options;
use super::stack::Source;
use super::survey::{Evidence, Kind, Survey, classify};
use crate::error::{Error, Result};
use crate::text::{listed, quoted, shell_word};

/// One of the two questions. Each pair is in the order of `Readings`.
struct Question {
    evidence: fn(&Survey) -> &Evidence,
    answers: [&'static str; 2],
    flags: [&'static str; 2],
}

const DECIMAL_MARK: Question = Question {
    evidence: |survey| &survey.decimal_mark,
    answers: ["a decimal point", "a decimal comma"],
    flags: ["--decimal point", "--decimal comma"],
};
const DATE_ORDER: Question = Question {
    evidence: |survey| &survey.date_order,
    answers: ["the day first", "the month first"],
    flags: ["--dates dmy", "--dates mdy"],
};

/// Which of a cell's two readings holds in a column of `source`. Evidence is taken from the nearest place that
/// has any: the column, the rest of its file, then the same column of files that were saved the same way.
pub fn settle(
    sources: &[Source],
    source: &Source,
    column: usize,
    options: &Options,
    notes: &mut Vec<String>,
) -> Result<usize> {
    let kind = source.kinds[column];
    let (question, chosen) = match kind {
        Kind::Number => (DECIMAL_MARK, options.decimal.map(|mark| mark as usize)),
        Kind::Date => (DATE_ORDER, options.dates.map(|order| order as usize)),
        _ => return Ok(0),
    };
    let name = &source.table.columns[column];
    let Question { evidence, answers, flags } = question;
    let own = evidence(&source.surveys[column]);
    let refuse = |problem: String| {
        let next_step =
            format!("Pass {} or {}, or --text {} to keep it as it is", flags[0], flags[1], shell_word(name));
        Err(Error::new(format!("column {} {problem}", quoted(name)), next_step))
    };
    let doubt = match (own.proof, own.doubt, chosen) {
        (proof, doubt, Some(chosen)) => {
            // A flag is passed for one file of many. To obey it against proof would misread only some of the cells.
            if let (None, Some(row)) = (proof[chosen], proof[1 - chosen]) {
                let (name, cell, answer) = (quoted(name), source.describe(row, column), answers[1 - chosen]);
                let flag = flags[chosen];
                notes.push(format!(
                    "column {name}: {cell} can only be read with {answer}, so the whole column was, despite {flag}"
                ));
                return Ok(1 - chosen);
            }
            if let (None, Some(row), true) = (proof[chosen], doubt, sources.len() > 1) {
                let (name, cell, answer) = (quoted(name), source.describe(row, column), answers[chosen]);
                notes.push(format!("column {name}: read {cell} with {answer}, as {} says", flags[chosen]));
            }
            if let Some(row) = proof[1 - chosen] {
                let (cell, answer) = (source.describe(row, column), answers[1 - chosen]);
                notes.push(format!("column {}: {cell} can only be read with {answer}, and was", quoted(name)));
            }
            return Ok(chosen);
        }
        ([Some(first), Some(second)], ..) => {
            let [first, second] = [first, second].map(|row| source.describe(row, column));
            return refuse(format!("is inconsistent: {first} has {}, but {second} has {}", answers[0], answers[1]));
        }
        ([_, Some(_)], ..) => return Ok(1),
        ([Some(_), _], ..) | (_, None, _) => return Ok(0),
        (_, Some(doubt), _) => doubt,
    };

    let in_file = (0..source.kinds.len()).filter(|&other| source.kinds[other] == kind);
    let in_file = agreed(in_file.map(|other| evidence(&source.surveys[other])));
    let in_other_files =
        agreed(sources.iter().filter(|other| other.separator == source.separator).filter_map(|other| {
            let same_column = other.places.iter().position(|&place| place == source.places[column])?;
            Some(evidence(&other.surveys[same_column]))
        }));
    let text = source.table.rows[doubt].cell(column).to_string();
    let (answer, reason) = match (in_file, in_other_files) {
        // This is how programs write numbers, so it needs no remark.
        (None | Some(0), None | Some(0))
            if kind == Kind::Number && source.separator == Some(b',') && text.contains('.') =>
        {
            return Ok(0);
        }
        (Some(answer), _) => (answer, "like the file's other columns"),
        _ if kind == Kind::Date && text.matches('.').count() >= 2 => (0, "since dots put the day first"),
        (_, Some(answer)) => (answer, "like the other files"),
        _ if kind == Kind::Number && source.separator == Some(b',') => (0, "since the file is separated by commas"),
        _ => {
            let cell = source.describe(doubt, column);
            return refuse(format!("is ambiguous: {cell} can be read with {} or {}", answers[0], answers[1]));
        }
    };
    let value = classify(&text).1[answer].take().unwrap_or_default();
    let (name, text, flag) = (quoted(name), quoted(&text), flags[1 - answer]);
    notes.push(format!("column {name}: read {text} as {value}, {reason} (else pass {flag})"));
    Ok(answer)
}

/// Notes on the spellings that a file's own cells prove, and that someone who opens it could read otherwise.
pub fn proven(source: &Source, options: &Options) -> Vec<String> {
    let remarkable = [
        (Kind::Number, DECIMAL_MARK, 1, options.decimal.is_some()),
        (Kind::Date, DATE_ORDER, 0, options.dates.is_some()),
        (Kind::Date, DATE_ORDER, 1, options.dates.is_some()),
    ];
    let notes =
        remarkable.into_iter().filter(|&(.., is_chosen)| !is_chosen).filter_map(|(kind, question, answer, _)| {
            let columns = (0..source.kinds.len()).filter(|&column| source.kinds[column] == kind);
            let proofs = columns
                .filter_map(|column| Some(((question.evidence)(&source.surveys[column]).proof[answer]?, column)));
            let (row, column) = proofs.clone().next()?;
            let names = listed(proofs.map(|(_, column)| quoted(&source.table.columns[column])), 8);
            Some(format!(
                "read column {names} with {}, as in {}",
                question.answers[answer],
                source.describe(row, column)
            ))
        });
    notes.collect()
}

/// The reading that some columns prove and none contradicts.
fn agreed<'a>(columns: impl Iterator<Item = &'a Evidence>) -> Option<usize> {
    let proven =
        columns.fold([false; 2], |proven, column| [0, 1].map(|side| proven[side] || column.proof[side].is_some()));
    (proven[0] != proven[1]).then_some(usize::from(proven[1]))
}
