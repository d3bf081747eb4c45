//! Slides that were added, removed, moved or changed.

use std::collections::{HashMap, HashSet, VecDeque};

use deskhand_office_core::error::Result;
use deskhand_office_core::package::Package;
use deskhand_office_core::xml::{self, Element};
use deskhand_protocol::{Comparison, Fate, Message, Section};

use crate::align::{Pair, align, overlap};
use crate::blocks::{self, Block};
use crate::{Version, conclude, fingerprint, passages, structure};

const LEAST_LIKENESS: f32 = 0.4;
/// How many of the slides that are left over are tried for each new one.
const MOST_TRIED: usize = 200;

/// Slides that have the same one are taken for the same slide.
type Key<'a> = &'a dyn Fn(&Slide) -> Option<u64>;

struct Slide {
    title: String,
    hidden: bool,
    /// The title is the first, if there is one.
    blocks: Vec<Block>,
    /// Of its XML.
    look: u64,
}

pub fn decks(old: &Version, new: &Version) -> Result<Comparison> {
    let (before, after) = (slides(old)?, slides(new)?);
    let origins = origins(&before, &after);
    let order: Vec<usize> = origins.iter().flatten().copied().collect();
    let mut sorted = order.clone();
    sorted.sort_unstable();
    // The slides that kept their order have not moved, though their numbers may differ.
    let moved = align(&sorted, &order, |_, _| 0.0).into_iter().filter_map(|pair| match pair {
        Pair::Added(at) => Some(order[at]),
        _ => None,
    });
    let moved: HashSet<usize> = moved.collect();

    let whole = |index: usize, slide: &Slide, fate| {
        let body = slide.blocks.iter().skip(usize::from(!slide.title.is_empty()));
        let passages = body.map(|block| passages::whole(block, fate)).collect();
        (index, Section { title: Some(title(index, slide)), fate, passages, ..Section::default() })
    };
    let removed = before.iter().enumerate().filter(|(index, _)| sorted.binary_search(index).is_err());
    let mut sections: Vec<_> = removed.map(|(index, slide)| whole(index, slide, Fate::Removed)).collect();
    for (index, slide) in after.iter().enumerate() {
        sections.extend(match origins[index] {
            None => Some(whole(index, slide, Fate::Added)),
            Some(origin) => changed(&before[origin], slide, moved.contains(&origin).then_some(origin))
                .map(|section| (index, Section { title: Some(title(index, slide)), ..section })),
        });
    }
    sections.sort_by_key(|(index, _)| *index);
    conclude(sections.into_iter().map(|(_, section)| section).collect(), Vec::new(), old.bytes, new.bytes)
}

fn title(index: usize, slide: &Slide) -> Message {
    let message = match slide.title.as_str() {
        "" => Message::new("compared-slide"),
        title => Message::new("compared-titled-slide").with("title", title),
    };
    message.with("number", index + 1)
}

fn changed(old: &Slide, new: &Slide, moved_from: Option<usize>) -> Option<Section> {
    let passages: Vec<_> = passages::compare(&old.blocks, &new.blocks).into_iter().map(|(_, found)| found).collect();
    let mut notes =
        Vec::from_iter(moved_from.map(|index| Message::new("compared-slide-was").with("number", index + 1)));
    if old.hidden != new.hidden {
        notes.push(if new.hidden { Message::new("compared-hidden") } else { Message::new("compared-shown") });
    }
    let fate = match moved_from {
        _ if !passages.is_empty() || old.hidden != new.hidden => Fate::Edited,
        Some(_) => Fate::Moved,
        None if old.look != new.look => Fate::Restyled,
        None => return None,
    };
    Some(Section { fate, notes, passages, ..Section::default() })
}

/// For each new slide, the old one that it is. Ids would not do: a deck that is made again numbers them afresh.
fn origins(old: &[Slide], new: &[Slide]) -> Vec<Option<usize>> {
    let text = |slide: &Slide| fingerprint(slide.blocks.iter().map(|block| &block.cells).collect::<Vec<_>>());
    let keys: [Key; 3] =
        [&|slide| Some(fingerprint((text(slide), slide.look))), &|slide| Some(text(slide)), &|slide| {
            (!slide.title.is_empty()).then(|| fingerprint(&slide.title))
        }];
    let (mut origins, mut free) = (vec![None; new.len()], vec![true; old.len()]);
    for key in keys {
        let mut waiting: HashMap<u64, VecDeque<usize>> = HashMap::new();
        for (index, key) in (0..old.len()).filter(|&index| free[index]).filter_map(|at| Some((at, key(&old[at])?))) {
            waiting.entry(key).or_default().push_back(index);
        }
        for (origin, slide) in origins.iter_mut().zip(new).filter(|(origin, _)| origin.is_none()) {
            *origin =
                key(slide).and_then(|key| waiting.get_mut(&key)?.pop_front()).inspect(|&index| free[index] = false);
        }
    }
    let mut left: Vec<_> = (0..old.len()).filter(|&index| free[index]).map(|at| (at, words(&old[at]))).collect();
    for (origin, slide) in origins.iter_mut().zip(new).filter(|(origin, _)| origin.is_none()) {
        let words = words(slide);
        let scored = left.iter().take(MOST_TRIED).map(|(_, other)| overlap(&words, other)).enumerate();
        let best = scored.filter(|(_, score)| *score >= LEAST_LIKENESS).max_by(|one, other| one.1.total_cmp(&other.1));
        *origin = best.map(|(at, _)| left.remove(at).0);
    }
    origins
}

fn words(slide: &Slide) -> Vec<u64> {
    let mut words: Vec<u64> = slide.blocks.iter().flat_map(passages::sorted_words).collect();
    words.sort_unstable();
    words
}

fn slides(deck: &Version) -> Result<Vec<Slide>> {
    let text = format!("\n{}", deck.markdown);
    let slide = |(text, look): (&str, u64)| {
        let (heading, body) = text.split_once('\n').unwrap_or((text, ""));
        let (number, title) = heading.split_once(": ").unwrap_or((heading, ""));
        let blocks = blocks::read(&if title.is_empty() { body.into() } else { format!("## {title}\n{body}") })?;
        let title = blocks.first().filter(|_| !title.is_empty()).map(|block| block.cells.concat()).unwrap_or_default();
        Ok(Slide { title, hidden: number.ends_with("(hidden)"), blocks, look })
    };
    text.split("\n## Slide ").skip(1).zip(looks(deck.bytes)?).map(slide).collect()
}

fn looks(bytes: &[u8]) -> Result<Vec<u64>> {
    let mut package = Package::open(bytes)?;
    let main = package.main_part()?.unwrap_or_default();
    let parts: HashMap<_, _> = package.relationships(&main)?.into_iter().map(|part| (part.id, part.target)).collect();
    let presentation = package.text(&main)?;
    let presentation = xml::parse(&presentation)?;
    let entries = presentation.root_element().all("sldIdLst").flat_map(|list| list.all("sldId"));
    let look = |part: &String| Ok(structure(xml::parse(&package.text(part)?)?.root_element()));
    entries.filter_map(|entry| parts.get(entry.relationship()?)).map(look).collect()
}
