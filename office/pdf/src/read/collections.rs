//! The text of embedded East Asian fonts that have no table for it, from Adobe's character collections.

use std::collections::HashMap;

use hayro::hayro_interpret::font::OutlineGlyph;
use hayro::hayro_interpret::hayro_cmap::{BfString, CMap, CMapName, CidFamily, load_embedded};
use hayro::hayro_syntax::Pdf;
use hayro::hayro_syntax::object::{self, Array, Dict, Name, Stream};

pub struct Collections {
    fonts: Vec<Font>,
    /// From character ids to text, by the collection's name.
    texts: HashMap<Vec<u8>, Option<CMap>>,
}

struct Font {
    name: String,
    encoding: CMap,
    collection: Vec<u8>,
}

impl Collections {
    pub fn of(pdf: &Pdf) -> Self {
        let fonts: Vec<Font> = pdf.objects().into_iter().filter_map(|object| font(&object.into_dict()?)).collect();
        let mut texts = HashMap::new();
        for Font { collection, .. } in &fonts {
            let family = CidFamily::from_registry_ordering(b"Adobe", collection);
            texts.entry(collection.clone()).or_insert_with(|| built_in(family.ucs2_cmap()?));
        }
        Self { fonts, texts }
    }

    pub fn text(&self, glyph: &OutlineGlyph) -> Option<BfString> {
        if self.fonts.is_empty() {
            return None;
        }
        let name = glyph.font_data()?.postscript_name?;
        self.fonts.iter().filter(|font| font.name.ends_with(&name)).find_map(|font| {
            let id = (1..=4).find_map(|length| font.encoding.lookup_cid_code(glyph.char_code(), length))?;
            self.texts[&font.collection].as_ref()?.lookup_bf_string(id)
        })
    }
}

fn font(font: &Dict) -> Option<Font> {
    let glyphs = font.get::<Array>(b"DescendantFonts")?.iter::<Dict>().next()?;
    let collection = glyphs.get::<Dict>(b"CIDSystemInfo")?.get::<object::String>(b"Ordering")?.as_bytes().to_vec();
    CidFamily::from_registry_ordering(b"Adobe", &collection).ucs2_cmap()?;
    let encoding = match font.get::<Name>(b"Encoding") {
        Some(name) if name.starts_with(b"Identity") => CMap::identity_h(),
        Some(name) => built_in(CMapName::from_bytes(&name))?,
        None => CMap::parse(&font.get::<Stream>(b"Encoding")?.decoded_data().ok()?, load_embedded)?,
    };
    Some(Font { name: font.get::<Name>(b"BaseFont")?.as_str().into(), encoding, collection })
}

fn built_in(name: CMapName) -> Option<CMap> {
    CMap::parse(load_embedded(name)?, load_embedded)
}
