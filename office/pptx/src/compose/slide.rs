//! Writes the shapes of one slide.

use std::collections::HashMap;

use deskhand_office_chart::Look;
use deskhand_office_core::dom::Element;
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::xml::escape;

use super::flow::{self, GAP};
use super::pictures::Picture;
use super::pieces::{Content, Piece};
use super::slot::Slot;
use crate::deck::{Deck, Design, NAMESPACES, Placeholder, at, shape_tree, shapes_of, text_of, written};
use crate::geometry::{Rect, number};
use crate::outline::Figure;
use crate::text::Languages;

const DRAWING: &str = "http://schemas.openxmlformats.org/drawingml/2006";

pub struct SlideWriter<'a, 'b> {
    pub deck: &'a mut Deck<'b>,
    pub part: String,
    pub pictures: &'a HashMap<String, Picture>,
    pub languages: &'a Languages,
    pub shapes: Vec<String>,
}

impl SlideWriter<'_, '_> {
    /// The group that holds all shapes has the id 1.
    fn next_id(&self) -> usize {
        self.shapes.len() + 2
    }

    pub fn text(&mut self, slot: &Slot, name: &str, rect: Rect, paragraphs: &[Element], scale: f64) {
        let paragraphs: String = paragraphs.iter().map(written).collect();
        self.shapes.push(slot.shape(self.next_id(), name, rect, &paragraphs, scale));
    }

    pub fn column(&mut self, slot: &Slot, room: Rect, pieces: &[Piece], scale: f64) -> Result<()> {
        let gap = GAP * flow::unit(self.deck.page);
        let groups: Vec<&[Piece]> = pieces.chunk_by(Piece::joins).collect();
        let figures = pieces.iter().filter(|piece| matches!(piece.content, Content::Figure(_))).count();
        let spare = (room.height - flow::height(pieces, gap)).max(0.0);
        // A table or figure that is alone takes the placeholder, as it would in PowerPoint.
        let placeholder = |kinds: &[&str]| {
            if groups.len() == 1 && kinds.contains(&slot.kind.as_str()) { slot.placeholder.as_str() } else { "" }
        };
        let mut y = room.y;
        for (index, group) in groups.iter().enumerate() {
            let mut rect = Rect { y, height: flow::height(group, gap), ..room };
            match &group[0].content {
                Content::Text(_) => {
                    if index + 1 == groups.len() {
                        rect.height = room.height - (y - room.y);
                    }
                    let mut paragraphs: Vec<Element> = (group.iter())
                        .filter_map(
                            |piece| if let Content::Text(xml) = &piece.content { Some(xml.clone()) } else { None },
                        )
                        .collect();
                    join_numbering(&mut paragraphs);
                    self.text(
                        slot,
                        if slot.kind == "subTitle" { "Subtitle" } else { "Text" },
                        rect,
                        &paragraphs,
                        scale,
                    );
                }
                Content::Row(grid, _) => {
                    let rows: Vec<_> = (group.iter())
                        .filter_map(|piece| if let Content::Row(_, row) = &piece.content { Some(row) } else { None })
                        .collect();
                    self.graphic(("Table", ""), placeholder(&["obj", "tbl"]), rect, "table", &grid.xml(&rows));
                }
                Content::Figure(figure) => {
                    rect.height += spare / figures as f64;
                    self.figure(figure, placeholder(&["obj", "chart", "pic", "clipArt"]), rect, slot.kind == "pic")?;
                }
            }
            y = rect.bottom() + gap;
        }
        Ok(())
    }

    fn figure(&mut self, figure: &Figure, placeholder: &str, rect: Rect, fills: bool) -> Result<()> {
        match figure {
            Figure::Chart(chart) => {
                let names = chart.series.iter().map(|series| &series.name);
                let words: String =
                    chart.title.iter().chain(&chart.categories).chain(names).map(String::as_str).collect();
                let is_crowded = rect.width / (chart.categories.len() as f64) < self.deck.page.width / 16.0;
                let text_size = (if is_crowded { 12.0 } else { 14.0 } * flow::unit(self.deck.page)).max(1.0) as u32;
                let look =
                    Look { text_size, language: self.languages.tag(&words).into(), ..Look::of(&self.deck.editor) };
                let folder = self.deck.folder();
                let part = deskhand_office_chart::embed_with(&mut self.deck.editor, &folder, chart, &look)?;
                let link = self.deck.editor.relate(&self.part, "chart", &part)?;
                let reference = format!(r#"<c:chart xmlns:c="{DRAWING}/chart" r:id="{link}"/>"#);
                self.graphic(
                    ("Chart", chart.title.as_deref().unwrap_or_default()),
                    placeholder,
                    rect,
                    "chart",
                    &reference,
                );
            }
            Figure::Picture { path, description } => {
                let picture = self
                    .pictures
                    .get(path)
                    .ok_or_else(|| Error::new("it was not loaded", "Check the path").about(path))?;
                let link = self.deck.editor.relate(&self.part, "image", &picture.part)?;
                self.shapes.push(format!(
                    "<p:pic><p:nvPicPr>{}<p:cNvPicPr><a:picLocks noChangeAspect=\"1\"/></p:cNvPicPr>\
                     <p:nvPr>{placeholder}</p:nvPr></p:nvPicPr>{}</p:pic>",
                    self.identity(("Picture", description)),
                    picture.xml(&link, rect, fills),
                ));
            }
        }
        Ok(())
    }

    fn identity(&self, (name, description): (&str, &str)) -> String {
        format!(r#"<p:cNvPr id="{}" name="{name}" descr="{}"/>"#, self.next_id(), escape(description))
    }

    fn graphic(&mut self, names: (&str, &str), placeholder: &str, rect: Rect, kind: &str, content: &str) {
        self.shapes.push(format!(
            "<p:graphicFrame><p:nvGraphicFramePr>{}<p:cNvGraphicFramePr/><p:nvPr>{placeholder}</p:nvPr>\
             </p:nvGraphicFramePr><p:xfrm>{}</p:xfrm><a:graphic><a:graphicData uri=\"{DRAWING}/{kind}\">{content}\
             </a:graphicData></a:graphic></p:graphicFrame>",
            self.identity(names),
            rect.xml(),
        ));
    }

    /// A layout's slide number and footer show only on slides that have their own.
    pub fn furniture(&mut self, design: &Design, position: usize) {
        let switches = design.layout.child("hf").or(design.master.child("hf"));
        let has_footer = switches.is_some_and(|switches| !matches!(switches.get("ftr"), Some("0" | "false")));
        for shape in shapes_of(&design.layout, design) {
            let Some(slot) = Slot::of(&shape, design) else { continue };
            let (name, content) = match Placeholder::of(shape.element).as_ref().map(Placeholder::family) {
                Some("sldNum") => {
                    let field = r#"id="{7C1B6A52-3E0D-4F58-9A41-52D0E6B8C913}" type="slidenum""#;
                    ("Slide Number", format!("<a:fld {field}><a:t>{position}</a:t></a:fld>"))
                }
                Some("ftr") if has_footer && !text_of(shape.element).is_empty() => {
                    ("Footer", format!("<a:r><a:t>{}</a:t></a:r>", escape(&text_of(shape.element))))
                }
                _ => continue,
            };
            self.shapes.push(slot.shape(self.next_id(), name, slot.rect, &format!("<a:p>{content}</a:p>"), 1.0));
        }
    }

    pub fn finish(self) -> Result<()> {
        let tree = shape_tree("", "", &self.shapes.concat());
        let colours = "<p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr>";
        let mut root = Element::parse(&format!("<p:sld {NAMESPACES}>{tree}{colours}</p:sld>"))?;
        self.deck.relate_links(&self.part, &mut root)?;
        self.deck.editor.put(&self.part, root.to_part());
        Ok(())
    }
}

/// Each numbered paragraph comes with its own number. PowerPoint wants the first of its list, and counts from there.
fn join_numbering(paragraphs: &mut [Element]) {
    // For each depth, the number that its list began with and the one that comes next.
    let mut lists: Vec<Option<(f64, f64)>> = Vec::new();
    for paragraph in paragraphs {
        let depth = paragraph.child("pPr").and_then(|own| number(own, "lvl")).unwrap_or_default() as usize;
        let own = at(paragraph, &["pPr", "buAutoNum"]).and_then(|numbering| number(numbering, "startAt"));
        lists.resize(depth + 1, None);
        lists[depth] =
            own.map(|own| (lists[depth].filter(|(_, next)| *next == own).map_or(own, |(first, _)| first), own + 1.0));
        if let Some((first, _)) = lists[depth]
            && let Some(numbering) = paragraph.child_mut("pPr").and_then(|own| own.child_mut("buAutoNum"))
        {
            numbering.set("startAt", first);
        }
    }
}
