//! Picks a layout by its placeholders, since layouts are named in any language.

use std::rc::Rc;

use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::text::{listed, quoted};

use super::slot::Slot;
use crate::deck::{Deck, Design, Placeholder, shapes_of};
use crate::geometry::Rect;
use crate::outline::Kind;

pub struct Layout {
    pub design: Rc<Design>,
    pub title: Option<Slot>,
    /// The placeholders for content, in reading order.
    pub slots: Vec<Slot>,
}

pub struct Layouts {
    pub all: Vec<Layout>,
    page: Rect,
}

impl Layout {
    fn of(design: Rc<Design>, page: Rect) -> Self {
        let shapes = shapes_of(&design.layout, &design);
        let family = |family: &str| -> Vec<Slot> {
            let found =
                shapes.iter().filter(|shape| Placeholder::of(shape.element).is_some_and(|it| it.family() == family));
            found.filter_map(|shape| Slot::of(shape, &design)).collect()
        };
        let (title, mut slots) = (family("title").into_iter().next(), family("body"));
        // Placeholders in one row are seldom exactly level.
        slots.sort_by_key(|slot| ((slot.rect.y / page.height * 12.0).round() as i64, slot.rect.x as i64));
        Self { design, title, slots }
    }

    fn is_type(&self, name: &str) -> bool {
        self.design.layout.get("type") == Some(name)
    }

    fn is_upright(&self) -> bool {
        self.title.iter().chain(&self.slots).all(|slot| slot.frame.is_measurable)
    }

    fn is_cover(&self) -> bool {
        self.is_type("title")
            || self.title.iter().chain(&self.slots).any(|it| ["ctrTitle", "subTitle"].contains(&&*it.kind))
    }
}

impl Layouts {
    pub fn of(deck: &mut Deck) -> Result<Self> {
        let page = deck.page;
        let all: Vec<_> = deck.layouts()?.into_iter().map(|design| Layout::of(design, page)).collect();
        if all.is_empty() {
            return Err(Error::new("it has no layouts", "Use another template, or none"));
        }
        Ok(Self { all, page })
    }

    /// By its name, or by its number in `office inspect`.
    pub fn named(&self, name: &str) -> Result<&Layout> {
        let by_name = self.all.iter().find(|layout| layout.design.name().trim().to_lowercase() == name.to_lowercase());
        by_name.or_else(|| self.all.get(name.parse::<usize>().ok()?.checked_sub(1)?)).ok_or_else(|| {
            let names = listed(self.all.iter().map(|layout| quoted(layout.design.name())), 40);
            Error::new(format!("there is no layout {}", quoted(name)), format!("Name one of {names}"))
        })
    }

    pub fn choose(&self, kind: Kind, columns: usize) -> &Layout {
        let find = |is_wanted: &dyn Fn(&Layout) -> bool| self.all.iter().find(|it| it.title.is_some() && is_wanted(it));
        let has_low_title = |layout: &Layout| {
            layout.is_upright() && layout.slots.iter().all(Slot::holds_text) && !self.has_top_title(layout)
        };
        let cover = || find(&|it| it.is_type("title")).or_else(|| find(&|it| it.is_cover() && has_low_title(it)));
        let bare = || find(&|it| it.slots.is_empty() && self.has_top_title(it));
        let special = match kind {
            Kind::Cover => cover().or_else(|| find(&has_low_title)).or_else(|| find(&Layout::is_cover)),
            Kind::Section => (find(&|it| it.is_type("secHead")))
                .or_else(|| find(&|it| has_low_title(it) && !it.is_cover()))
                .or_else(cover),
            Kind::Content if columns == 0 => bare(),
            Kind::Content => self.with_columns(columns),
        };
        special.or_else(|| self.with_columns(1)).or_else(bare).or_else(|| find(&|_| true)).unwrap_or(&self.all[0])
    }

    fn has_top_title(&self, layout: &Layout) -> bool {
        layout.title.as_ref().is_some_and(|title| title.rect.y + title.rect.height / 2.0 < self.page.height * 0.3)
    }

    /// The placeholders that could hold a column of content.
    pub fn main_slots<'a>(&self, layout: &'a Layout) -> Vec<&'a Slot> {
        let is_large =
            |slot: &&Slot| slot.rect.height > self.page.height * 0.35 && slot.rect.width > self.page.width * 0.2;
        layout.slots.iter().filter(is_large).collect()
    }

    /// The plainest layout with a title over this many equal columns.
    fn with_columns(&self, columns: usize) -> Option<&Layout> {
        let suits = |layout: &&Layout| {
            let slots = self.main_slots(layout);
            let is_like_first =
                |slot: &&Slot| slot.holds_text() && (slot.rect.width / slots[0].rect.width - 1.0).abs() < 0.2;
            self.has_top_title(layout)
                && layout.is_upright()
                && !layout.is_type("title")
                && slots.len() == columns
                && slots.iter().all(is_like_first)
        };
        self.all.iter().filter(suits).min_by_key(|layout| {
            let width: f64 = self.main_slots(layout).iter().map(|slot| slot.rect.width).sum();
            let is_standard = layout.is_type("obj") || layout.is_type("twoObj");
            (width < self.page.width * 0.7, !is_standard, layout.slots.len())
        })
    }
}
