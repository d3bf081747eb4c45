//! Speaker notes, and the master that they need.

use deskhand_office_core::dom::Element;
use deskhand_office_core::editor::sibling;
use deskhand_office_core::error::Result;
use deskhand_office_core::xml::DECLARATION;

use super::order::PRESENTATION_ORDER;
use super::{Deck, NAMESPACES, Placeholder, at, content_type, declare_prefixes, shape_tree};
use crate::geometry::Rect;
use crate::text::{Languages, Run};
use crate::theme;

pub fn notes_body(notes: &Element) -> Option<&Element> {
    at(notes, &["cSld", "spTree"])?.elements().find(|shape| is_body(shape))?.child("txBody")
}

fn is_body(shape: &Element) -> bool {
    Placeholder::of(shape).is_some_and(|placeholder| placeholder.kind == "body")
}

/// The picture of the slide, then the notes. Each has the `spPr` given for it.
fn page_shapes([picture, text]: [String; 2]) -> String {
    format!(
        "<p:sp><p:nvSpPr><p:cNvPr id=\"2\" name=\"Slide\"/><p:cNvSpPr/><p:nvPr><p:ph type=\"sldImg\" idx=\"2\"/>\
         </p:nvPr></p:nvSpPr><p:spPr>{picture}</p:spPr></p:sp>\
         <p:sp><p:nvSpPr><p:cNvPr id=\"3\" name=\"Notes\"/><p:cNvSpPr/><p:nvPr><p:ph type=\"body\" idx=\"1\"/></p:nvPr>\
         </p:nvSpPr><p:spPr>{text}</p:spPr><p:txBody><a:bodyPr/><a:p/></p:txBody></p:sp>"
    )
}

impl Deck<'_> {
    pub fn set_notes(&mut self, slide: &str, text: &str, languages: &Languages) -> Result<()> {
        let part = match self.editor.related(slide, "notesSlide")? {
            Some(part) if notes_body(&self.editor.xml(&part)?).is_some() => part,
            Some(part) => {
                self.editor.put(&part, empty_notes());
                part
            }
            None => self.add_notes(slide)?,
        };
        self.editor.change(&part, |root| {
            declare_prefixes(root);
            root.visit_mut(&mut |shape| {
                if is_body(shape)
                    && let Some(body) = shape.child_mut("txBody")
                {
                    body.remove(|child| child.local_name() == "p");
                    for line in text.split('\n') {
                        let mut paragraph = Element::new("a:p");
                        let properties = Element::new("a:rPr").with("lang", languages.tag(line));
                        Run::plain(line.trim()).append_to(&mut paragraph, &properties);
                        body.push(paragraph);
                    }
                }
            });
        })
    }

    fn add_notes(&mut self, slide: &str) -> Result<String> {
        let master = match self.editor.related(&self.main, "notesMaster")? {
            Some(master) => master,
            None => self.add_notes_master()?,
        };
        let pattern = format!("{}/notesSlides/notesSlide#.xml", self.folder());
        let part = self.editor.add(&pattern, &content_type("notesSlide"), empty_notes())?;
        self.editor.relate(&part, "notesMaster", &master)?;
        self.editor.relate(&part, "slide", slide)?;
        self.editor.relate(slide, "notesSlide", &part)?;
        Ok(part)
    }

    fn add_notes_master(&mut self) -> Result<String> {
        let picture = Rect::new(90.0, 54.0, 360.0, (360.0 * self.page.height / self.page.width).min(270.0));
        let places = [picture, Rect::new(54.0, 342.0, 432.0, 324.0)].map(theme::outline);
        let style = r#"<p:notesStyle><a:lvl1pPr><a:defRPr sz="1200"/></a:lvl1pPr></p:notesStyle>"#;
        let tree = shape_tree("", "", &page_shapes(places));
        let xml =
            format!("{DECLARATION}<p:notesMaster {NAMESPACES}>{tree}{}{style}</p:notesMaster>", theme::COLOUR_MAP);
        let folder = self.folder();
        let part = self.editor.add(
            &format!("{folder}/notesMasters/notesMaster#.xml"),
            &content_type("notesMaster"),
            xml.into(),
        )?;
        let own_theme =
            self.editor.add(&format!("{folder}/theme/theme#.xml"), theme::CONTENT_TYPE, theme::THEME.into())?;
        self.editor.relate(&part, "theme", &own_theme)?;
        let link = self.editor.relate(&self.main, "notesMaster", &part)?;
        self.editor.change(&self.main, |root| {
            declare_prefixes(root);
            let mut list = sibling(root, "notesMasterIdLst");
            list.push(sibling(root, "notesMasterId").with("r:id", link));
            root.remove(|child| child.local_name() == "notesMasterIdLst");
            root.insert_in_order(list, &PRESENTATION_ORDER);
        })?;
        Ok(part)
    }
}

fn empty_notes() -> Vec<u8> {
    let tree = shape_tree("", "", &page_shapes(Default::default()));
    format!("{DECLARATION}<p:notes {NAMESPACES}>{tree}</p:notes>").into()
}
