//! Makes a new deck of a template: its design stays, and what described its slides goes.

use deskhand_office_core::dom::Element;
use deskhand_office_core::error::Result;
use deskhand_office_core::xml::{DECLARATION, escape};

use super::{Deck, content_type};

const PROPERTIES: &str = "http://schemas.openxmlformats.org/package/2006/relationships/metadata/core-properties";

impl Deck<'_> {
    pub fn clear(&mut self) -> Result<()> {
        self.delete_slides(0..self.slides.len())?;
        self.editor.change(&self.main, |root| {
            root.remove(|child| child.local_name() == "custShowLst");
            root.visit_mut(&mut |list| list.remove(|extension| extension.child("sectionLst").is_some()));
        })?;
        // These hold a picture of the first slide, the slides' titles, the template's author, and macros.
        let stale = ["thumbnail", "extended-properties", "core-properties", "vbaProject"];
        for part in [String::new(), self.main.clone()] {
            for link in self.editor.relationships(&part)?.iter().filter(|link| stale.contains(&link.kind.as_str())) {
                self.editor.unrelate(&part, &link.id)?;
            }
        }
        if let Some(settings) = self.editor.related(&self.main, "presProps")? {
            let is_show = |child: &Element| ["custShow", "sldRg"].contains(&child.local_name());
            self.editor.change(&settings, |root| root.visit_mut(&mut |element| element.remove(is_show)))?;
        }
        Ok(())
    }

    pub fn describe(&mut self, title: &str, author: &str) -> Result<()> {
        let xml = format!(
            "{DECLARATION}<cp:coreProperties xmlns:dc=\"http://purl.org/dc/elements/1.1/\" \
             xmlns:cp=\"http://schemas.openxmlformats.org/package/2006/metadata/core-properties\">\
             <dc:title>{}</dc:title><dc:creator>{}</dc:creator></cp:coreProperties>",
            escape(title),
            escape(author)
        );
        let part = self.editor.add(
            "docProps/core.xml",
            "application/vnd.openxmlformats-package.core-properties+xml",
            xml.into(),
        )?;
        self.editor.relate("", PROPERTIES, &part).map(drop)
    }

    /// PowerPoint refuses a file whose main part is not of the kind that its extension promises.
    pub fn save_as(mut self, extension: &str) -> Result<Vec<u8>> {
        let kind = match extension {
            "potx" => "template.main",
            "ppsx" => "slideshow.main",
            _ => "presentation.main",
        };
        self.editor.set_content_type(&self.main, &content_type(kind))?;
        self.editor.finish()
    }
}
