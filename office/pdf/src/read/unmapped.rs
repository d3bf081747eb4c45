//! The text of glyphs for which the PDF has no table: from Adobe's East Asian collections, or the font's own file.

use std::cell::RefCell;
use std::collections::HashMap;

use hayro::hayro_interpret::font::OutlineGlyph;
use hayro::hayro_interpret::hayro_cmap::{BfString, CMap, CMapName, CidFamily, load_embedded};
use hayro::hayro_syntax::Pdf;
use hayro::hayro_syntax::object::{self, Array, Dict, Name, Stream};
use rustybuzz::ttf_parser::{RawFace, Tag, cmap};

pub struct Unmapped {
    fonts: Vec<Font>,
    /// From character ids to text, by the collection's name.
    texts: HashMap<Vec<u8>, Option<CMap>>,
    /// From glyphs to letters, by the hash of the font's file.
    letters: RefCell<HashMap<u128, HashMap<u32, char>>>,
}

struct Font {
    name: String,
    encoding: CMap,
    collection: Vec<u8>,
}

impl Unmapped {
    pub fn of(pdf: &Pdf) -> Self {
        let fonts: Vec<Font> = pdf.objects().into_iter().filter_map(|object| font(&object.into_dict()?)).collect();
        let mut texts = HashMap::new();
        for Font { collection, .. } in &fonts {
            let family = CidFamily::from_registry_ordering(b"Adobe", collection);
            texts.entry(collection.clone()).or_insert_with(|| built_in(family.ucs2_cmap()?));
        }
        Self { fonts, texts, letters: RefCell::default() }
    }

    pub fn text(&self, glyph: &OutlineGlyph) -> Option<BfString> {
        let Some(file) = glyph.font_data() else {
            // Only a font with one byte to a code has no such file, and those mostly keep to ASCII.
            return char::from_u32(glyph.char_code()).filter(char::is_ascii_graphic).map(BfString::Char);
        };
        file.postscript_name.and_then(|name| self.in_collection(glyph, &name)).or_else(|| {
            let mut letters = self.letters.borrow_mut();
            let letters = letters.entry(file.cache_key).or_insert_with(|| letters_of((*file.data).as_ref()));
            letters.get(&glyph.glyph_id().to_u32()).copied().map(BfString::Char)
        })
    }

    fn in_collection(&self, glyph: &OutlineGlyph, name: &str) -> Option<BfString> {
        self.fonts.iter().filter(|font| font.name.ends_with(name)).find_map(|font| {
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

fn letters_of(file: &[u8]) -> HashMap<u32, char> {
    let table = RawFace::parse(file, 0).ok().and_then(|face| cmap::Table::parse(face.table(Tag::from_bytes(b"cmap"))?));
    let Some(table) = table.and_then(|table| table.subtables.into_iter().find(cmap::Subtable::is_unicode)) else {
        return HashMap::new();
    };
    // Where letters share a glyph, the last one here wins, which is the plainest.
    let letters = ('\u{2e80}'..'\u{3000}').chain(('\u{3000}'..='\u{ffff}').rev()).chain((' '..'\u{2e80}').rev());
    letters
        .filter_map(|letter| Some((table.glyph_index(letter.into())?.0.into(), letter)))
        .filter(|(glyph, _)| *glyph != 0)
        .collect()
}

fn built_in(name: CMapName) -> Option<CMap> {
    CMap::parse(load_embedded(name)?, load_embedded)
}
