//! Pictures and charts, sized to fit the page.

use deskhand_office_chart::{Look, embed_with};
use deskhand_office_core::chart::{Chart, Kind};
use deskhand_office_core::editor::RELATIONSHIPS;
use deskhand_office_core::error::Result;
use deskhand_office_core::image;
use deskhand_office_core::xml::escape;

use super::Writer;
use crate::markup::UNITS_PER_TWIP;
use crate::word::Word;

const DRAWING: &str = "http://schemas.openxmlformats.org/drawingml/2006";
/// A pixel is taken as 1/96 inch.
const TWIPS_PER_PIXEL: f64 = 15.0;
/// Leaves room on the page for a heading and a caption.
const MOST_OF_PAGE_HEIGHT: f64 = 0.75;
const CHART_HEIGHT: f64 = 4100.0;

#[derive(Clone)]
pub struct Image {
    part: String,
    width: f64,
    height: f64,
}

impl Image {
    pub fn add(word: &mut Word, bytes: Vec<u8>) -> Result<Self> {
        let (part, size) = image::add(&mut word.editor, "word", bytes)?;
        let [width, height] = size.map(|pixels| pixels * TWIPS_PER_PIXEL);
        Ok(Self { part, width, height })
    }
}

impl Writer<'_, '_> {
    pub(super) fn picture(&mut self, path: &str, description: &str, room: usize) -> Result<()> {
        let Some(image) = self.images.get(path).cloned() else { return Ok(()) };
        let scale = (room as f64 / image.width).min(self.tallest() / image.height).min(1.0);
        let size = extent(image.width * scale, image.height * scale);
        let picture = format!(
            r#"<pic:pic xmlns:pic="{DRAWING}/picture"><pic:nvPicPr><pic:cNvPr id="0" name="Picture"/><pic:cNvPicPr/>
            </pic:nvPicPr><pic:blipFill><a:blip r:embed="{}"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill>
            <pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext {size}/></a:xfrm><a:prstGeom prst="rect"><a:avLst/>
            </a:prstGeom></pic:spPr></pic:pic>"#,
            self.relate("image", &image.part)?
        );
        self.inline("picture", &size, description, &picture);
        Ok(())
    }

    pub(super) fn chart(&mut self, chart: &Chart, room: usize) -> Result<()> {
        let look = Look { language: self.languages.main().into(), ..Look::of(&self.word.editor) };
        let part = embed_with(&mut self.word.editor, "word", chart, &look)?;
        let reference = format!(r#"<c:chart xmlns:c="{DRAWING}/chart" r:id="{}"/>"#, self.relate("chart", &part)?);
        // Bars lie one under another, and each needs a line for its label.
        let bars = if chart.kind == Kind::Bar { chart.categories.len() } else { 0 };
        let height = CHART_HEIGHT.max(1200.0 + 320.0 * bars as f64).min(self.tallest());
        self.inline("chart", &extent(room as f64, height), chart.title.as_deref().unwrap_or(""), &reference);
        Ok(())
    }

    fn tallest(&self) -> f64 {
        self.text_height as f64 * MOST_OF_PAGE_HEIGHT
    }

    fn inline(&mut self, kind: &str, size: &str, description: &str, content: &str) {
        let (id, description) = (self.new_id(), escape(description));
        self.xml += &format!(
            r#"<w:r><w:drawing><wp:inline xmlns:wp="{DRAWING}/wordprocessingDrawing" xmlns:r="{RELATIONSHIPS}"
            distT="0" distB="0" distL="0" distR="0"><wp:extent {size}/>
            <wp:docPr id="{id}" name="{kind} {id}" descr="{description}"/><a:graphic xmlns:a="{DRAWING}/main">
            <a:graphicData uri="{DRAWING}/{kind}">{content}</a:graphicData></a:graphic></wp:inline></w:drawing></w:r>"#
        );
    }
}

fn extent(width: f64, height: f64) -> String {
    format!(r#"cx="{:.0}" cy="{:.0}""#, width * UNITS_PER_TWIP, height * UNITS_PER_TWIP)
}
