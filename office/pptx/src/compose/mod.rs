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

use deskhand_office_core::dom::Element;
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::text::quoted;

use crate::deck::Deck;
use crate::outline::{Draft, Kind, Outline};
use crate::text::{Languages, Paragraph, Run, plain};
use flow::Fitter;
use pictures::Picture;
use slide::SlideWriter;
use slot::Slot;

pub use layouts::Layouts;

/// Of the template's size for titles.
const SMALLEST_TITLE: f64 = 0.5;
/// Titles share the size that the longest needs. One that needs less than both of these is made small alone: a part of
/// the template's size, and points on a slide of the usual size.
const SMALLEST_SHARED_TITLE: (f64, f64) = (0.7, 24.0);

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
    let about = |draft: &Draft, error: Error| error.about(&format!("the slide {}", quoted(&plain(&draft.title))));
    let mut sizes = Vec::new();
    for draft in outline.drafts.iter().filter(|draft| draft.kind == Kind::Content) {
        sizes.extend(composer.title_scale(draft).map_err(|error| about(draft, error))?);
    }
    let shared = sizes.into_iter().fold(1.0, f64::min);
    for draft in &outline.drafts {
        let (first, title) = (composer.index + 1, quoted(&plain(&draft.title)));
        composer
            .add(draft, if draft.kind == Kind::Content { shared } else { 1.0 })
            .map_err(|error| about(draft, error))?;
        if composer.index > first {
            notes.push(format!("{title} does not fit one slide, so it takes slides {first} to {}", composer.index));
        }
    }
    Ok(())
}

impl Composer<'_, '_> {
    /// The title of the slide `number` of the `pages` that a draft takes, and the largest scale at which it fits.
    fn title(draft: &Draft, slot: &Slot, languages: &Languages, number: usize, pages: usize) -> ([Element; 1], f64) {
        let count = (pages > 1).then(|| Run::plain(format!(" ({number}/{pages})")));
        let title =
            [Paragraph::of(draft.title.iter().cloned().chain(count).collect()).xml(&slot.frame.levels, languages)];
        let scale = slot.frame.largest_fit(&title, slot.rect, SMALLEST_TITLE);
        (title, scale)
    }

    /// `None` for a title that is too long to set the size of the others.
    fn title_scale(&self, draft: &Draft) -> Result<Option<f64>> {
        let plan = plan::plan(draft, self.layouts, self.deck.page)?;
        let pages =
            Fitter::new(&plan, draft, &self.outline.sources, &self.languages, self.deck.page)?.fit()?.pages.len();
        let scale = Self::title(draft, &plan.title, &self.languages, pages, pages).1;
        let points = scale * plan.title.frame.levels[0].size / flow::unit(self.deck.page);
        Ok((scale >= SMALLEST_SHARED_TITLE.0 || points >= SMALLEST_SHARED_TITLE.1).then_some(scale))
    }

    fn add(&mut self, draft: &Draft, largest_title: f64) -> Result<()> {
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
                let (mut title, scale) = Self::title(draft, &plan.title, languages, number, flow.pages.len());
                // Programs undo the shrinking of a title that would fit without it, so the size is given outright.
                title[0].visit_mut(&mut |run| {
                    if run.local_name() == "rPr" && largest_title < 1.0 {
                        let size = run.get("sz").and_then(|size| size.parse().ok());
                        let size = size.unwrap_or(plan.title.frame.levels[0].size * 100.0);
                        run.set("sz", (size * largest_title / 50.0).floor().max(2.0) * 50.0);
                    }
                });
                slide.text(&plan.title, "Title", plan.title.rect, &title, (scale / largest_title).min(1.0));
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
