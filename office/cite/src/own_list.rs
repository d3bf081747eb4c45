//! Takes out the list of sources that a report already has, whether its author wrote it or an earlier conversion did.

use std::collections::BTreeMap;

use pulldown_cmark::{Event, Tag};

use crate::item::Item;
use crate::{marks, wording};

/// Model-written.
#[rustfmt::skip]
const HEADINGS: [&str; 25] = [
    "sources", "source list", "sources cited", "references", "bibliography", "works cited", "citations",
    "sources and references", "quellen", "fuentes", "références", "参考文献", "参考资料", "参考来源", "资料来源",
    "信息来源", "数据来源", "引用来源", "来源", "參考文獻", "參考資料", "資料來源", "來源", "出典", "참고문헌",
];

pub struct Stripped {
    pub markdown: String,
    /// Whether it ends in the old list's heading, kept for the lines under it that are not our sources.
    pub ends_in_list: bool,
    pub had_list: bool,
}

pub fn strip(markdown: &str, sources: &BTreeMap<usize, &Item>) -> Stripped {
    let is_definition = |line: &&str| line.trim().is_empty() || (is_numbered(line) && line.contains("]: http"));
    // `[1]: https://…` would make every `[1]` a link.
    let definitions: usize = markdown.split_inclusive('\n').rev().take_while(is_definition).map(str::len).sum();
    let (markdown, definitions) = markdown.split_at(markdown.len() - definitions);
    let had_list = !definitions.trim().is_empty();
    let unchanged = || Stripped { markdown: markdown.into(), ends_in_list: false, had_list };
    let Some(start) = last_heading(markdown) else { return unchanged() };
    let mut lines = markdown[start..].split_inclusive('\n').peekable();
    let mut heading = lines.next().unwrap_or_default().to_owned();
    heading.extend(lines.next_if(|line| line.starts_with("---") || line.starts_with("===")));
    let section: Vec<&str> =
        std::iter::from_fn(|| lines.next_if(|line| !line.starts_with('#') && !line.starts_with("[^"))).collect();
    let after: String = lines.collect();

    let is_table_of_sources = section.iter().any(|line| line.starts_with('|') && is_entry(line, sources));
    let (mut kept, mut is_in_entry, mut has_entries) = (String::new(), false, false);
    for line in section {
        let continues = is_in_entry && line.starts_with([' ', '\t']) && !line.trim().is_empty();
        is_in_entry = continues || is_entry(line, sources) || (is_table_of_sources && line.starts_with('|'));
        has_entries |= is_in_entry;
        kept += if is_in_entry { "" } else { line };
    }
    let kept = kept.trim_matches('\n');
    if !has_entries && !kept.is_empty() {
        return unchanged();
    }
    let before = markdown[..start].trim_end();
    let (markdown, ends_in_list) = match kept.trim().is_empty() {
        true => (format!("{}\n\n{after}", before.strip_suffix("\n\n---").unwrap_or(before)), false),
        false => (format!("{before}\n\n{heading}\n{kept}\n\n{after}"), after.is_empty()),
    };
    Stripped { markdown, ends_in_list, had_list: true }
}

/// Where the last heading, or line in place of one, that names a list of sources starts.
fn last_heading(markdown: &str) -> Option<usize> {
    let starts = marks::parser(markdown).into_offset_iter().filter_map(|(event, range)| {
        let is_block = matches!(event, Event::Start(Tag::Heading { .. } | Tag::Paragraph));
        let line = markdown[range.clone()].lines().next().filter(|_| is_block)?;
        let name = line.trim_matches(|it: char| !it.is_alphabetic());
        let name = name.split_once('、').map_or(name, |(_, name)| name).to_lowercase();
        let is_named = HEADINGS.contains(&name.as_str()) && !line.contains(['[', '【']);
        (is_named && markdown[..range.start].ends_with('\n')).then_some(range.start)
    });
    starts.last()
}

fn is_numbered(text: &str) -> bool {
    marks::leading(text).is_some()
}

/// A section of that name may also hold claims, which must stay. Their marks come after their words.
fn is_entry(line: &str, sources: &BTreeMap<usize, &Item>) -> bool {
    let text = line.trim().trim_start_matches(['-', '*', '+', '|', '\\', ' ']);
    if is_numbered(text) || wording::ALL.iter().any(|words| text.trim_end_matches('*') == words.explanation) {
        return true;
    }
    let names = |item: &Item| [item.url.as_ref(), item.path.as_ref()].into_iter().flatten().any(|it| text.contains(it));
    let has_mark = text.match_indices(['[', '【']).any(|(start, _)| is_numbered(&text[start..]));
    let number = text.split_once(['.', ')', '、', '|']).and_then(|(number, _)| number.trim().parse().ok());
    let is_listed = number.is_some_and(|number: usize| sources.contains_key(&number));
    !has_mark && (is_listed || sources.values().any(|item| names(item) || text.starts_with(&item.title)))
}
