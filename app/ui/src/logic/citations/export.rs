//! The sources and citations of an answer, as Markdown in which no stranger's text can be markup.

use deskhand_protocol::{Check, Citation, Ending, Message, Source};

use super::{Destination, by_report, check_name, destination, numbered, place, readable, shortcoming, title};
use crate::logic::catalogue::{Text, t};

pub fn blocks(ending: &Ending) -> Vec<String> {
    let cited = |citation| entry(citation, numbered(&ending.sources, citation.number));
    let in_answer = ending.citations.iter().filter(|citation| citation.file.is_none());
    let mut sections: Vec<(String, Vec<String>)> = vec![
        (t("export-sources"), ending.sources.iter().map(listed).collect()),
        (t("export-citations"), in_answer.map(cited).collect()),
    ];
    for (file, indices) in by_report(&ending.citations) {
        let heading = Message::new("export-citations-in").with("file", literal(file)).text();
        sections.push((heading, indices.into_iter().map(|index| cited(&ending.citations[index])).collect()));
    }
    sections.retain(|(_, entries)| !entries.is_empty());
    sections.into_iter().map(|(heading, entries)| format!("### {heading}\n\n{}", entries.join("\n"))).collect()
}

fn listed(source: &Source) -> String {
    let name = linked(&literal(title(source)), Some(source), None);
    let notes = [Some(place(source)), source.date.clone(), shortcoming(source)].into_iter().flatten();
    format!(
        "- \\[{}\\] {name}{}",
        source.number,
        notes.map(|note| format!(" · {}", literal(&note))).collect::<String>()
    )
}

fn entry(citation: &Citation, source: Option<&Source>) -> String {
    let mark = linked(&format!("\\[{}\\]", citation.number), source, citation.passage.as_deref());
    let mut lines =
        vec![format!("- {mark} {}", literal(&citation.claim)), format!("**{}**", check_name(citation.check))];
    lines.extend(citation.remark.iter().map(|remark| literal(&remark.text())));
    if let Some(passage) = &citation.passage {
        lines.extend((citation.check == Check::Unverified).then(|| t("passage-nearest")));
        lines.push(format!("> {}", literal(&readable(passage))));
    }
    lines.join("  \n  ")
}

fn linked(label: &str, source: Option<&Source>, passage: Option<&str>) -> String {
    match source.map(|source| destination(source, passage)) {
        Some(Destination::Page(address)) => format!("[{label}](<{}>)", address.replace('\\', "%5C")),
        _ => label.into(),
    }
}

/// On one line, with every sign that could start a link, an image, HTML or emphasis escaped.
fn literal(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.split_whitespace().collect::<Vec<_>>().join(" ").chars() {
        escaped.extend(r"\`*_[]<>#&~".contains(character).then_some('\\'));
        escaped.push(character);
    }
    escaped
}

#[cfg(test)]
mod tests {
    use deskhand_protocol::SourceState;

    use super::{
        super::tests::{citation, ending, source},
        *,
    };

    #[test]
    fn sources_passages_and_checks_are_exported() {
        let sources = vec![
            Source { date: Some("2026-03".into()), ..source(1, "https://a.example/") },
            Source { state: SourceState::Failed, ..source(2, "b.pdf") },
        ];
        let citations = vec![
            Citation { passage: Some("Up 4".into()), ..citation(1, "It rose 4.", Check::Figures) },
            Citation { file: Some("r.docx".into()), ..citation(2, "It fell.", Check::Unverified) },
        ];
        let expected = [
            "### Sources\n\n- \\[1\\] [Tea](<https://a.example/>) · a.example · 2026-03\n- \\[2\\] Tea · b.pdf · Could not be read",
            "### Citations\n\n- [\\[1\\]](<https://a.example/#:~:text=Up%204>) It rose 4.  \n  \
             **Figures and dates found in this passage**  \n  > Up 4",
            "### Citations in r.docx\n\n- \\[2\\] It fell.  \n  **Unverified**",
        ];
        assert_eq!(blocks(&ending(sources, citations)), expected);
    }

    #[test]
    fn a_passage_cannot_become_an_image_or_a_heading() {
        assert_eq!(literal("![a](b)\n# <img>"), r"!\[a\](b) \# \<img\>");
    }
}
