//! Why a citation failed, for the user and for the model.

use deskhand_citations::Remark;
use deskhand_protocol::{Citation, Message};
use deskhand_tools::mark_as_data;

/// How many failing marks of one claim are explained.
const MARKS: usize = 8;

pub fn worded(remark: &Remark) -> (Message, String) {
    let plain = |message: Message, reason: &str| (message, reason.to_string());
    let about =
        |message: Message, figure: &str, reason: &str| (message.with("figure", figure), reason.replace("{}", figure));
    match remark {
        Remark::UnknownSource => {
            plain(Message::new("remark-unknown-source"), "No source has that number. Cite one that web_read gave you.")
        }
        Remark::OnlyListed => plain(
            Message::new("remark-only-listed"),
            "You have seen only its snippet. Read the page, or drop the claim.",
        ),
        Remark::FailedSource => plain(
            Message::new("remark-failed-source"),
            "That page could not be read, so it supports nothing. Cite another, or drop the claim.",
        ),
        Remark::Absent(figure) => about(
            Message::new("remark-absent"),
            figure,
            "The source does not have {}. Correct it, or if you computed it, give and cite the figures that it comes from in the same sentence.",
        ),
        Remark::OtherUnit(figure) => about(
            Message::new("remark-other-unit"),
            figure,
            "The source has the number of {} with another unit. Use the source's.",
        ),
        Remark::OtherSubject(figure) => about(
            Message::new("remark-other-subject"),
            figure,
            "In the source, {} is about something else. Correct the claim, or keep closer to the source's words.",
        ),
        Remark::OtherPeriod(figure) => about(
            Message::new("remark-other-period"),
            figure,
            "The source does not give {} for that date. Use the source's date.",
        ),
        Remark::Misquoted(words) => about(
            Message::new("remark-misquoted"),
            words,
            "The source does not have the words \"{}\". Quote it exactly, or take off the quotation marks.",
        ),
        Remark::Opposite => {
            plain(Message::new("remark-opposite"), "The source seems to say the opposite. Correct the claim.")
        }
        Remark::Unnamed => plain(
            Message::new("remark-unnamed"),
            "The source never names what this claim is about. Use the source's name for it, or cite another.",
        ),
        Remark::Dated => plain(Message::new("remark-dated"), "That source has a date. Read its first lines again."),
        Remark::NoPassage => plain(
            Message::new("remark-no-passage"),
            "No passage was found that says this. Keep closer to the source's words, quote it, or drop the mark. \
             A mark on a heading, a column's head or a lead-in covers nothing below it: put it on each row or item.",
        ),
        Remark::Working(working) => (Message::new("remark-working").with("working", working), String::new()),
    }
}

pub fn rejected() -> (Message, String) {
    (
        Message::new("remark-rejected"),
        "A second reader found that the source does not support this. Correct the claim.".into(),
    )
}

/// One complaint for each claim, however many of its marks fail. `failed` has each citation with its reason.
pub fn faults(secret: &str, failed: &[(Citation, String)]) -> Vec<String> {
    let of_claim = |marks: &[(Citation, String)]| {
        let (mut numbers, mut reasons, mut passages) = (Vec::new(), Vec::new(), Vec::new());
        let add = |list: &mut Vec<String>, new: String| list.extend((!list.contains(&new)).then_some(new));
        let is_alike = marks.iter().all(|(_, reason)| *reason == marks[0].1);
        for (citation, reason) in marks.iter().take(MARKS) {
            let number = format!("[{}]", citation.number);
            add(&mut reasons, if is_alike { reason.clone() } else { format!("{number}: {reason}") });
            if let Some(passage) = &citation.passage {
                add(&mut passages, format!("\nThe nearest passage in {number}:\n{}", mark_as_data(secret, passage)));
            }
            add(&mut numbers, number);
        }
        let Citation { file, claim, .. } = &marks[0].0;
        let place = file.as_deref().unwrap_or("your answer");
        format!("{} in {place}, on \"{claim}\": {}{}", numbers.concat(), reasons.join(" "), passages.concat())
    };
    failed.chunk_by(|(a, _), (b, _)| a.file == b.file && a.claim == b.claim).map(of_claim).collect()
}
