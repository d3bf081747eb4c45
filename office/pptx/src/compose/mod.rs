//! Turns an outline into slides of a deck, on that deck's layouts.

mod flow;
mod layouts;
mod pictures;
mod pieces;
mod plan;
mod slide;
mod slot;
mod table;

use std::collections::HashMap;

use deskhand_office_core::error::Result;
use deskhand_office_core::text::quoted;

use crate::deck::Deck;
use crate::outline::{Draft, Kind, Outline};
use crate::text::{Languages, Paragraph, Run, plain};
use flow::Fitter;
use pictures::Picture;
use slide::SlideWriter;

pub use layouts::Layouts;

/// Of the template's size for titles.
const SMALLEST_TITLE: f64 = 0.5;

/// An outline with the files of its pictures, by their paths.
pub struct Manuscript {
    pub outline: Outline,
    pub images: Vec<(String, Vec<u8>)>,
}

struct Composer<'a, 'b> {
    deck: &'a mut Deck<'b>,
    layouts: &'a Layouts,
    outline: &'a Outline,
    pictures: HashMap<String, Picture>,
    languages: Languages,
    /// Where the next slide goes.
    index: usize,
}

/// Inserts the slides at `index`.
pub fn compose(
    deck: &mut Deck,
    manuscript: Manuscript,
    index: usize,
    language: Option<&str>,
    notes: &mut Vec<String>,
) -> Result<()> {
    let Manuscript { outline, images } = manuscript;
    let (layouts, folder) = (Layouts::of(deck)?, deck.folder());
    let pictures = pictures::store(&mut deck.editor, &folder, images)?;
    let languages = layouts.all[0].design.languages(&outline.text, language);
    let mut composer = Composer { deck, layouts: &layouts, outline: &outline, pictures, languages, index };
    for draft in &outline.drafts {
        let (first, title) = (composer.index + 1, quoted(&plain(&draft.title)));
        composer.add(draft).map_err(|error| error.about(&format!("the slide {title}")))?;
        if composer.index > first {
            notes.push(format!("{title} does not fit one slide, so it takes slides {first} to {}", composer.index));
        }
    }
    Ok(())
}

impl Composer<'_, '_> {
    fn add(&mut self, draft: &Draft) -> Result<()> {
        let languages = &self.languages;
        let plan = plan::plan(draft, self.layouts, self.deck.page)?;
        let fitter = Fitter::new(&plan, draft, &self.outline.sources, languages, self.deck.page)?;
        let flow = fitter.fit()?;
        for (page, number) in flow.pages.iter().zip(1..) {
            let part = self.deck.insert_slide(self.index, &plan.layout.design.part)?;
            self.index += 1;
            let mut slide = SlideWriter {
                deck: self.deck,
                part: part.clone(),
                pictures: &self.pictures,
                languages,
                shapes: Vec::new(),
            };
            if !draft.title.is_empty() {
                let count = (flow.pages.len() > 1).then(|| Run::plain(format!(" ({number}/{})", flow.pages.len())));
                let title = Paragraph::of(draft.title.iter().cloned().chain(count).collect());
                let title = [title.xml(&plan.title.frame.levels, languages)];
                let scale = plan.title.frame.largest_fit(&title, plan.title.rect, SMALLEST_TITLE);
                slide.text(&plan.title, "Title", plan.title.rect, &title, scale);
            }
            for (index, (range, room)) in page.columns.iter().enumerate() {
                slide.column(&plan.columns[index].0, *room, &flow.columns[index][range.clone()], flow.scales[index])?;
            }
            if !page.foot.is_empty() {
                slide.text(&fitter.foot, "Sources", page.foot_rect, &page.foot, 1.0);
            }
            if draft.kind != Kind::Cover {
                slide.furniture(&plan.layout.design, self.index);
            }
            slide.finish()?;
            if number == 1 && !draft.notes.is_empty() {
                self.deck.set_notes(&part, &draft.notes.join("\n"), languages)?;
            }
        }
        Ok(())
    }
}
