//! `office render`: pages as PNG pictures.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, mpsc};

use deskhand_office_core::cli::Context;
use deskhand_office_core::cli::render::{LONGER_SIDE, Request};
use deskhand_office_core::error::{Error, Result};
use deskhand_process::System;
use hayro::hayro_interpret::InterpreterSettings;
use hayro::hayro_interpret::font::{FontData, FontQuery};
use hayro::hayro_interpret::hayro_cmap::CidFamily;
use hayro::hayro_syntax::page::Page;
use hayro::vello_cpu::Pixmap;
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};

use crate::fonts::{Family, Font};
use crate::open;

pub async fn run(context: &mut Context<'_>, words: &[String]) -> Result<Vec<u8>> {
    let request = Request::parse(words)?;
    request.refuse_sheets()?;
    let pdf = open::pages(&context.input(&request.path).await?)?;
    let (total, mut report, mut fetched) = (pdf.pages().len(), String::new(), BTreeMap::new());
    let chosen = request.chosen(total)?;
    for (done, &index) in chosen.iter().enumerate() {
        request.report_progress(context, done, chosen.len());
        let picture = draw(&pdf.pages()[index], context.system, &mut fetched).await?;
        let (output, width, height) = (request.output(index), picture.width(), picture.height());
        context.write(&output, picture.into_png().map_err(|error| Error::damaged(error).about(&request.path))?).await?;
        report += &format!("Wrote {output}: page {} of {total}, {width} x {height} pixels\n", index + 1);
    }
    Ok(report.into_bytes())
}

/// East Asian files often leave their fonts to the viewer. The first attempt finds out which, if any.
async fn draw<'a>(page: &'a Page<'a>, system: &dyn System, fetched: &mut BTreeMap<Font, FontData>) -> Result<Pixmap> {
    let (width, height) = page.render_dimensions();
    let scale = LONGER_SIDE / width.max(height);
    let size = PixmapSettings { x_scale: scale.max(1.5 / width), y_scale: scale.max(1.5 / height), bg_color: WHITE };
    loop {
        let (sender, wanted) = mpsc::channel();
        let (at_hand, built_in) = (fetched.clone(), InterpreterSettings::default().font_resolver);
        let font_resolver = Arc::new(move |query: &FontQuery| {
            let Some(font) = stand_in(query) else { return built_in(query) };
            at_hand.get(&font).map(|bytes| (bytes.clone(), 0)).or_else(|| sender.send(font).ok().and(None))
        });
        let settings = InterpreterSettings { font_resolver, ..InterpreterSettings::default() };
        let picture = hayro::render(page, &RenderCache::new(), &settings, &RenderSettings::default(), &size);
        let wanted: BTreeSet<Font> = wanted.try_iter().collect();
        if wanted.is_empty() {
            return Ok(picture);
        }
        for font in wanted {
            fetched.insert(font, Arc::new(font.fetch(system).await?));
        }
    }
}

fn stand_in(query: &FontQuery) -> Option<Font> {
    let FontQuery::Fallback(query) = query else { return None };
    let family = match query.character_collection.as_ref()?.family {
        CidFamily::AdobeGB1 => Family::Simplified,
        CidFamily::AdobeCNS1 => Family::Traditional,
        CidFamily::AdobeJapan1 => Family::Japanese,
        CidFamily::AdobeKorea1 => Family::Korean,
        _ => return None,
    };
    Some(Font::new(family, query.is_bold, false))
}
