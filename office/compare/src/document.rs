//! Changed paragraphs, under the heading that they follow.

use std::collections::HashMap;

use deskhand_office_core::error::Result;
use deskhand_office_core::package::Package;
use deskhand_office_core::xml::{self, Element};
use deskhand_protocol::{Comparison, Fate, Message, Section};
use roxmltree::Node;

use crate::blocks::{self, Block, Kind};
use crate::{Version, conclude, fingerprint, passages, structure};

/// For Word documents, and for any other file that has only its text to compare.
pub fn documents(old: &Version, new: &Version) -> Result<Comparison> {
    let (mut before, mut after) = (blocks::read(&old.markdown)?, blocks::read(&new.markdown)?);
    let (old_looks, new_looks) = (looks(old.bytes)?, looks(new.bytes)?);
    let in_both = |text: &String| Some((old_looks.get(text).copied()??, new_looks.get(text).copied()??));
    for block in &mut before {
        block.look = block.cells.iter().filter_map(in_both).fold(block.look, |look, both| fingerprint((look, both.0)));
    }
    for block in &mut after {
        block.look = block.cells.iter().filter_map(in_both).fold(block.look, |look, both| fingerprint((look, both.1)));
    }

    let headings = headings(&after);
    let (mut sections, mut current) = (Vec::<Section>::new(), None);
    for (place, passage) in passages::compare(&before, &after) {
        let heading = place.and_then(|index| headings[index]);
        if current.replace(heading) != Some(heading) {
            let title = heading.map(|index| Message::new("compared-under").with("heading", &after[index].cells[0]));
            sections.push(Section { title, fate: Fate::Same, ..Section::default() });
        }
        sections.last_mut().into_iter().for_each(|section| section.passages.push(passage.clone()));
    }
    conclude(sections, Vec::new(), old.bytes, new.bytes)
}

/// For each block, the index of the last heading up to it.
fn headings(blocks: &[Block]) -> Vec<Option<usize>> {
    let mut last = None;
    let follow = |(index, block): (usize, &Block)| {
        last = if matches!(block.kind, Kind::Heading(_)) { Some(index) } else { last };
        last
    };
    blocks.iter().enumerate().map(follow).collect()
}

/// The formatting that Markdown cannot show, such as colour and alignment, of each paragraph by its text.
/// It is `None` for a text that several paragraphs share.
fn looks(bytes: &[u8]) -> Result<HashMap<String, Option<u64>>> {
    let mut looks = HashMap::new();
    let Ok(mut package) = Package::open(bytes) else { return Ok(looks) };
    let Some(main) = package.main_part()? else { return Ok(looks) };
    let source = package.text(&main)?;
    let properties = |node: Node, name| node.at(&[name]).map_or(0, structure);
    for paragraph in xml::parse(&source)?.root_element().all_within("p") {
        let text: String = paragraph.all_within("t").filter_map(|text| text.text()).collect();
        let runs = paragraph.all_within("r").filter(|run| run.at(&["t"]).is_some());
        let mut formats: Vec<u64> = runs.map(|run| properties(run, "rPr")).collect();
        formats.dedup();
        let look = fingerprint((properties(paragraph, "pPr"), formats));
        looks.entry(text.trim().to_owned()).and_modify(|shared| *shared = None).or_insert(Some(look));
    }
    Ok(looks)
}
