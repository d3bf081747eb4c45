//! Replaces text that may be spread over several runs.

use deskhand_office_core::dom::{Element, Node};

use crate::text::{Languages, Run};

/// Returns how often `find` occurred. The new text takes the format of the run where the old one began.
pub fn replace(root: &mut Element, find: &str, with: &str, languages: &Languages) -> usize {
    let mut found = 0;
    root.visit_mut(&mut |element| {
        if element.local_name() == "p" {
            found += in_paragraph(element, find, with, languages);
        }
    });
    found
}

/// A field reads as a character that no search holds, since its text is not ours to change.
fn text_of(node: &Node) -> String {
    let Node::Element(element) = node else { return String::new() };
    match element.local_name() {
        "r" => element.child("t").map(Element::text).unwrap_or_default(),
        "br" => "\n".into(),
        "fld" => "\0".into(),
        _ => String::new(),
    }
}

fn in_paragraph(paragraph: &mut Element, find: &str, with: &str, languages: &Languages) -> usize {
    let whole: String = paragraph.children.iter().map(text_of).collect();
    let starts: Vec<usize> = whole.match_indices(find).map(|(start, _)| start).collect();
    if starts.is_empty() {
        return 0;
    }
    let (line, mut offset) = (whole.replace(find, with), 0);
    for node in std::mem::take(&mut paragraph.children) {
        let old = text_of(&node);
        let mut new = String::new();
        for (index, letter) in old.char_indices() {
            match starts[..starts.partition_point(|start| *start <= offset + index)].last() {
                Some(start) if *start == offset + index => new.push_str(with),
                Some(start) if offset + index < start + find.len() => {}
                _ => new.push(letter),
            }
        }
        offset += old.len();
        match node {
            Node::Element(run) if new != old => {
                let mut properties = run.child("rPr").cloned().unwrap_or_else(|| Element::new("a:rPr"));
                languages.mark(&mut properties, &new, &line);
                Run::plain(new).append_to(paragraph, &properties);
            }
            node => paragraph.children.push(node),
        }
    }
    starts.len()
}
