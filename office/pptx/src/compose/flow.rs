//! Fits a slide's content: shrinks it a little, or lets it flow to more slides.

use std::collections::BTreeSet;
use std::ops::Range;

use deskhand_office_core::dom::Element;
use deskhand_office_core::error::Result;

use super::pieces::{Content, Measurer, Piece, sources};
use super::plan::Plan;
use super::slot::Slot;
use crate::geometry::{Rect, units};
use crate::outline::{Draft, Kind};
use crate::text::{Doubt, Languages, Paragraph, Run};

// Sizes and gaps are in points on a slide of the usual size.
pub const GAP: f64 = 12.0;
const SMALLEST_TEXT: f64 = 16.0;
const TABLE_TEXT: Range<f64> = 12.0..16.0;
const SOURCE_TEXT: f64 = 10.0;
/// Of the template's own size.
const SMALLEST_SCALE: f64 = 0.55;
/// Of the height for content.
const TALLEST_FOOT: f64 = 0.4;

pub struct Flow<'a> {
    /// The pieces of each column.
    pub columns: Vec<Vec<Piece<'a>>>,
    /// How far each column's text is shrunk.
    pub scales: Vec<f64>,
    pub pages: Vec<Page>,
}

pub struct Page {
    /// The pieces of each column, and their place.
    pub columns: Vec<(Range<usize>, Rect)>,
    pub foot: Vec<Element>,
    pub foot_rect: Rect,
}

pub struct Fitter<'a> {
    pub foot: Slot,
    plan: &'a Plan<'a>,
    draft: &'a Draft,
    sources: &'a [Vec<Run>],
    languages: &'a Languages,
    /// The slide's size over the usual one.
    unit: f64,
}

pub fn unit(page: Rect) -> f64 {
    (page.height / 540.0).min(page.width / 720.0)
}

/// The height of these pieces, one shape under another.
pub fn height(pieces: &[Piece], gap: f64) -> f64 {
    let shape = |pieces: &[Piece]| pieces[0].overhead + pieces.iter().map(|piece| piece.height).sum::<f64>() + gap;
    pieces.chunk_by(Piece::joins).map(shape).sum::<f64>() - gap
}

impl<'a> Fitter<'a> {
    pub fn new(
        plan: &'a Plan,
        draft: &'a Draft,
        sources: &'a [Vec<Run>],
        languages: &'a Languages,
        page: Rect,
    ) -> Result<Self> {
        let slots = || plan.columns.iter().map(|(slot, _)| slot);
        let leftmost = slots().min_by_key(|slot| slot.rect.x as i64).unwrap_or(&plan.title);
        let right = slots().map(|slot| slot.rect.right()).fold(leftmost.rect.right(), f64::max);
        let lowest = slots().map(|slot| slot.rect.bottom()).fold(0.0, f64::max);
        let is_low = draft.kind == Kind::Content && lowest > page.height * 0.8;
        let bottom = if is_low { lowest } else { page.height * 0.93 };
        let height = (bottom - leftmost.rect.y).max(0.0) * TALLEST_FOOT;
        let rect = Rect::new(leftmost.rect.x, bottom - height, right - leftmost.rect.x, height);
        let body = format!(r#"lIns="{}" tIns="0" rIns="0" bIns="0" anchor="b""#, units(leftmost.frame.insets[0]));
        let style = format!(
            "<a:lvl1pPr><a:defRPr sz=\"{:.0}\"><a:solidFill><a:schemeClr val=\"tx1\"><a:lumMod val=\"75000\"/>\
             <a:lumOff val=\"25000\"/></a:schemeClr></a:solidFill></a:defRPr></a:lvl1pPr>",
            (SOURCE_TEXT * unit(page)).max(1.0) * 100.0
        );
        let foot = Slot::text_box(rect, &body, style, &plan.layout.design)?;
        Ok(Self { foot, plan, draft, sources, languages, unit: unit(page) })
    }

    /// The largest type that needs no more slides than the smallest does.
    pub fn fit(&self) -> Result<Flow<'a>> {
        let mut best = self.flow(1.0)?;
        let fewest = best.pages.len();
        for shrinking in [0.0, 0.25, 0.5, 0.75] {
            if let Some(flow) = self.flow(shrinking).ok().filter(|flow| flow.pages.len() <= fewest) {
                best = flow;
                break;
            }
        }
        // Evens out the slides, so that the last is not left with one line.
        let has_figure = best.columns.iter().flatten().any(|piece| matches!(piece.content, Content::Figure(_)));
        if best.pages.len() > 1 && !has_figure {
            let mut evened = (10..20).map(|twentieths| self.pages(&best.columns, f64::from(twentieths) / 20.0));
            best.pages = evened.find(|pages| pages.len() <= best.pages.len()).unwrap_or(best.pages);
        }
        Ok(best)
    }

    /// `shrinking` goes from 0, for the template's sizes, to 1 for the smallest that is easy to read.
    fn flow(&self, shrinking: f64) -> Result<Flow<'a>> {
        let plain_frame = self.plan.layout.design.frame(&Element::default(), Doubt::Large);
        let measure = |foot: f64| -> Result<(Vec<Vec<Piece<'a>>>, Vec<f64>)> {
            let column = |(slot, items): &'a (Slot, Vec<_>)| {
                let smallest = (SMALLEST_TEXT * self.unit / slot.frame.levels[0].size).clamp(SMALLEST_SCALE, 1.0);
                let scale = ((1.0 - shrinking * (1.0 - smallest)) * 40.0).round() / 40.0;
                let measurer = Measurer {
                    frame: slot.frame.scaled(scale),
                    plain_frame: &plain_frame,
                    table_size: (TABLE_TEXT.end - shrinking * (TABLE_TEXT.end - TABLE_TEXT.start)) * self.unit,
                    width: slot.rect.width,
                    room: self.above_foot(slot.rect, foot).height,
                    languages: self.languages,
                };
                Ok((measurer.pieces(items)?, scale))
            };
            self.plan.columns.iter().map(column).collect()
        };
        let (mut columns, mut scales) = measure(0.0)?;
        let tallest_foot = self.foot_of(columns.iter().flatten()).1;
        if tallest_foot > 0.0 {
            (columns, scales) = measure(tallest_foot)?;
        }
        Ok(Flow { pages: self.pages(&columns, 1.0), columns, scales })
    }

    /// Fills each slide to this share of its height.
    fn pages(&self, columns: &[Vec<Piece>], share: f64) -> Vec<Page> {
        let (mut pages, mut starts) = (Vec::new(), vec![0; columns.len()]);
        while pages.is_empty() || starts.iter().zip(columns).any(|(start, pieces)| *start < pieces.len()) {
            let page = self.page(columns, &starts, share);
            starts = page.columns.iter().map(|(range, _)| range.end).collect();
            pages.push(page);
        }
        pages
    }

    /// The foot and the content compete for room, so the foot grows until it holds the sources of what is above it.
    fn page(&self, columns: &[Vec<Piece>], starts: &[usize], share: f64) -> Page {
        let mut reserved = 0.0;
        loop {
            let place = |((pieces, start), (slot, _)): ((&Vec<Piece>, &usize), &(Slot, _))| {
                let rect = self.above_foot(slot.rect, reserved);
                (*start..start + self.fitting(&pieces[*start..], rect.height * share), rect)
            };
            let placed: Vec<_> = columns.iter().zip(starts).zip(&self.plan.columns).map(place).collect();
            let (foot, needed) =
                self.foot_of(placed.iter().zip(columns).flat_map(|((range, _), all)| &all[range.clone()]));
            if needed <= reserved {
                let foot_rect = Rect { y: self.foot.rect.bottom() - reserved, height: reserved, ..self.foot.rect };
                return Page { columns: placed, foot, foot_rect };
            }
            reserved = needed.min(reserved + SOURCE_TEXT * self.unit);
        }
    }

    /// How many pieces fit. Never none, so that the flow ends.
    fn fitting(&self, pieces: &[Piece], room: f64) -> usize {
        let fits = |count: &usize| *count == 1 || height(&pieces[..*count], GAP * self.unit) <= room;
        let most = (1..=pieces.len()).take_while(fits).count();
        (1..=most).rev().find(|count| *count == pieces.len() || !pieces[count - 1].leads).unwrap_or(most)
    }

    fn above_foot(&self, rect: Rect, foot: f64) -> Rect {
        let limit = self.foot.rect.bottom() - foot - GAP * self.unit / 2.0;
        if foot > 0.0 && limit < rect.bottom() && limit > rect.y {
            Rect { height: limit - rect.y, ..rect }
        } else {
            rect
        }
    }

    /// The paragraphs at the foot of a slide with these pieces, and their height.
    fn foot_of<'b>(&self, pieces: impl Iterator<Item = &'b Piece<'b>>) -> (Vec<Element>, f64) {
        let mut numbers: BTreeSet<usize> = pieces.flat_map(|piece| piece.sources.iter().copied()).collect();
        numbers.extend(sources(self.draft.title.iter().chain(self.draft.credits.iter().flatten())));
        let lines = numbers.iter().map(|number| &self.sources[number - 1]).chain(&self.draft.credits);
        let foot: Vec<_> =
            lines.map(|runs| Paragraph::of(runs.clone()).xml(&self.foot.frame.levels, self.languages)).collect();
        let height = self.foot.frame.height(&foot, self.foot.rect.width).min(self.foot.rect.height);
        (foot, height)
    }
}
