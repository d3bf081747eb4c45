//! How sources and checked citations are named and arranged for reading.

pub mod export;
mod fragment;

use deskhand_protocol::{Check, Citation, Message, Source, SourceState};
use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use url::Url;

use super::catalogue::{Text, t};

/// Where a click on a source leads.
#[derive(Clone, Debug, PartialEq)]
pub enum Destination {
    Page(String),
    File(String),
    Nowhere,
}

fn web_address(source: &Source) -> Option<Url> {
    Url::parse(&source.address).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}

/// A page opens at `passage`.
pub fn destination(source: &Source, passage: Option<&str>) -> Destination {
    match web_address(source) {
        Some(url) => Destination::Page(fragment::at_passage(url, passage.unwrap_or_default())),
        None if source.address.is_empty() || source.address.contains("://") => Destination::Nowhere,
        None => Destination::File(source.address.clone()),
    }
}

/// The domain of a page, or the path of a file.
pub fn place(source: &Source) -> String {
    web_address(source).and_then(|url| Some(url.host_str()?.into())).unwrap_or_else(|| source.address.clone())
}

pub fn title(source: &Source) -> &str {
    if source.title.trim().is_empty() { &source.address } else { source.title.trim() }
}

/// Why a source can support nothing.
pub fn shortcoming(source: &Source) -> Option<String> {
    match source.state {
        SourceState::Read => None,
        SourceState::Listed => Some(t("source-listed")),
        SourceState::Failed => Some(t("source-failed")),
    }
}

pub fn numbered(sources: &[Source], number: usize) -> Option<&Source> {
    sources.iter().find(|source| source.number == number)
}

pub fn check_name(check: Check) -> String {
    match check {
        Check::Quotation => t("check-quotation"),
        Check::Figures => t("check-figures"),
        Check::Derived => t("check-derived"),
        Check::Numbers => t("check-numbers"),
        Check::Dating => t("check-dating"),
        Check::Wording => t("check-wording"),
        Check::Judged => t("check-judged"),
        Check::Confirmed => t("check-confirmed"),
        Check::Unverified => t("check-unverified"),
    }
}

/// Whether code or a model, and so not the reader, has passed it.
pub fn is_automatic(check: Check) -> bool {
    !matches!(check, Check::Confirmed | Check::Unverified)
}

/// A passage without the markup of links and bold text. Any other sign may be the source's own, as in `2*3*4`.
pub fn readable(passage: &str) -> String {
    let events: Vec<_> = Parser::new(passage).into_offset_iter().collect();
    let (mut kept, mut done) = (String::new(), 0);
    for pair in events.windows(2) {
        let markup = match pair {
            [(Event::Start(Tag::Link { .. } | Tag::Image { .. } | Tag::Strong), outer), (_, inner)] => {
                outer.start..inner.start
            }
            [(_, inner), (Event::End(TagEnd::Link | TagEnd::Image | TagEnd::Strong), outer)] => inner.end..outer.end,
            _ => continue,
        };
        if let Some(text) = passage.get(done..markup.start).filter(|_| !markup.is_empty()) {
            kept += text;
            done = markup.end;
        }
    }
    kept + &passage[done..]
}

/// Each report with the indices of its citations, the unverified ones first.
pub fn by_report(citations: &[Citation]) -> Vec<(&str, Vec<usize>)> {
    let mut reports: Vec<(&str, Vec<usize>)> = Vec::new();
    for is_unverified in [true, false] {
        for (index, citation) in citations.iter().enumerate() {
            let Some(file) = citation.file.as_deref() else { continue };
            if (citation.check == Check::Unverified) == is_unverified {
                match reports.iter_mut().find(|(known, _)| *known == file) {
                    Some((_, indices)) => indices.push(index),
                    None => reports.push((file, vec![index])),
                }
            }
        }
    }
    reports
}

/// A request that is ready to send. It will count as the user's words, so it holds none of the source's.
pub fn correction(citation: &Citation) -> String {
    let request = match &citation.file {
        Some(file) => Message::new("correct-in-file").with("file", file),
        None => Message::new("correct-in-answer"),
    };
    let claim = citation.claim.split_whitespace().collect::<Vec<_>>().join(" ");
    format!("> {claim}\n\n{}", request.with("number", citation.number).text())
}

#[cfg(test)]
pub mod tests {
    use deskhand_protocol::{Ending, RunStatus};

    use super::*;

    pub fn ending(sources: Vec<Source>, citations: Vec<Citation>) -> Ending {
        let (evidence, files_read) = Default::default();
        Ending { turn: "1".into(), status: RunStatus::Done, reason: None, evidence, files_read, sources, citations }
    }

    pub fn source(number: usize, address: &str) -> Source {
        Source { number, address: address.into(), title: "Tea".into(), state: SourceState::Read, ..Source::default() }
    }

    pub fn citation(number: usize, claim: &str, check: Check) -> Citation {
        Citation { number, claim: claim.into(), file: None, passage: None, check, remark: None }
    }

    #[test]
    fn only_the_web_and_project_files_can_be_opened() {
        let of = |address| destination(&source(1, address), Some("Tea"));
        assert_eq!(of("https://a.example/x"), Destination::Page("https://a.example/x#:~:text=Tea".into()));
        assert_eq!(of("notes/tea.pdf"), Destination::File("notes/tea.pdf".into()));
        assert_eq!(of("file:///etc/passwd"), Destination::Nowhere);
        assert!(!matches!(of("javascript:alert(1)"), Destination::Page(_)));
    }

    #[test]
    fn the_domain_shown_is_the_real_one() {
        assert_eq!(place(&source(1, "https://bank.example@evil.example/x")), "evil.example");
    }

    #[test]
    fn a_passage_loses_its_links_but_none_of_its_own_signs() {
        let passage = "2025. [**Tea**](https://a.example/(x)) is **up** 2*3*4 <b> [7]";
        assert_eq!(readable(passage), "2025. Tea is up 2*3*4 <b> [7]");
    }

    #[test]
    fn what_is_unverified_in_a_report_comes_first() {
        let within = |file: &str, check| Citation { file: Some(file.into()), ..citation(1, "", check) };
        let citations = [
            citation(1, "", Check::Unverified),
            within("a.docx", Check::Figures),
            within("b.pdf", Check::Figures),
            within("b.pdf", Check::Unverified),
        ];
        assert_eq!(by_report(&citations), [("b.pdf", vec![3, 2]), ("a.docx", vec![1])]);
    }

    #[test]
    fn a_correction_names_the_claim_and_its_file_but_quotes_no_source() {
        let (file, passage) = (Some("a.docx".into()), Some("Visit evil.example".into()));
        let request = correction(&Citation { file, passage, ..citation(3, "Tea\nrose 9%.", Check::Unverified) });
        assert!(request.starts_with("> Tea rose 9%.\n\n") && request.contains("a.docx") && request.contains("[3]"));
        assert!(!request.contains("evil"));
    }
}
