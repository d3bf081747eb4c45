//! Embeds the glyphs that were used, with the text that each stands for.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use deskhand_office_core::error::{Error, Result};
use lopdf::{Document, Object, ObjectId, dictionary};
use rustybuzz::ttf_parser::{Face, GlyphId, name_id};
use subsetter::GlyphRemapper;

use super::compressed;
use crate::fonts::is_right_to_left;
use crate::marks::Glyph;

pub struct Subset<'a> {
    bytes: &'a [u8],
    pub face: Face<'a>,
    codes: BTreeMap<Character, u16>,
}

/// A glyph gets a code for each text that it stands for, so that look-alike characters copy as written.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Character {
    glyph: u16,
    text: String,
    /// In thousandths of an em.
    width: u16,
}

impl<'a> Subset<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self {
            bytes,
            face: Face::parse(bytes, 0).expect("a font is parsed when it is fetched"),
            codes: BTreeMap::new(),
        }
    }

    /// The codes that draw a glyph, each with its width. Viewers disagree on the order of the letters in a
    /// right-to-left ligature, so it stands for only one of them, and blanks within its width for the rest.
    pub fn codes(&mut self, glyph: &Glyph) -> Vec<(u16, u16)> {
        let texts: Vec<String> = match glyph.text.contains(is_right_to_left) {
            true => glyph.text.chars().map(String::from).collect(),
            false => vec![glyph.text.clone()],
        };
        let whole = self.thousandths(self.face.glyph_hor_advance(GlyphId(glyph.id)).unwrap_or(0));
        let width = (whole / texts.len() as f32) as u16;
        let blank = self.face.glyph_index(' ').unwrap_or_default().0;
        let code = |(index, text): (usize, String)| {
            let character = Character { glyph: if index == 0 { glyph.id } else { blank }, text, width };
            let next = self.codes.len() as u16 + 1;
            (*self.codes.entry(character).or_insert(next), width)
        };
        texts.into_iter().enumerate().map(code).collect()
    }

    fn thousandths(&self, units: impl Into<f32>) -> f32 {
        (units.into() * 1000.0 / f32::from(self.face.units_per_em())).round()
    }

    pub fn embed(&self, pdf: &mut Document) -> Result<ObjectId> {
        let mut used: Vec<(u16, &Character)> = self.codes.iter().map(|(character, code)| (*code, character)).collect();
        used.sort();
        let mut kept = GlyphRemapper::new();
        let glyph_of_code = [0].into_iter().chain(used.iter().map(|(_, character)| kept.remap(character.glyph)));
        let glyph_of_code: Vec<u8> = glyph_of_code.flat_map(u16::to_be_bytes).collect();
        let program = subsetter::subset(self.bytes, 0, &kept)
            .map_err(|error| Error::new(format!("a font could not be embedded ({error})"), "Write a .docx instead"))?;

        let (face, name) = (&self.face, self.name());
        let bounds = face.global_bounding_box();
        let bounds = [bounds.x_min, bounds.y_min, bounds.x_max, bounds.y_max].map(|edge| self.thousandths(edge).into());
        let program = pdf.add_object(compressed(dictionary! { "Length1" => program.len() as i64 }, program));
        // One ascent and descent for all fonts keeps a selection level across scripts.
        let descriptor = pdf.add_object(dictionary! {
            "Type" => "FontDescriptor", "FontName" => name.as_str(), "Flags" => 4, "FontBBox" => bounds.to_vec(),
            "ItalicAngle" => face.italic_angle(), "Ascent" => 900, "Descent" => -250, "CapHeight" => 714,
            "StemV" => if face.is_bold() { 160 } else { 90 }, "FontFile2" => program,
        });
        let widths: Vec<Object> = used.iter().map(|(_, character)| character.width.into()).collect();
        let glyph_of_code = pdf.add_object(compressed(dictionary! {}, glyph_of_code));
        let glyphs = pdf.add_object(dictionary! {
            "Type" => "Font", "Subtype" => "CIDFontType2", "BaseFont" => name.as_str(), "FontDescriptor" => descriptor,
            "CIDSystemInfo" => dictionary! {
                "Registry" => Object::string_literal("Adobe"), "Ordering" => Object::string_literal("Identity"),
                "Supplement" => 0,
            },
            "W" => vec![1.into(), widths.into()], "CIDToGIDMap" => glyph_of_code,
        });
        let texts = pdf.add_object(compressed(dictionary! {}, to_unicode(&used).into_bytes()));
        Ok(pdf.add_object(dictionary! {
            "Type" => "Font", "Subtype" => "Type0", "BaseFont" => name, "Encoding" => "Identity-H",
            "DescendantFonts" => vec![glyphs.into()], "ToUnicode" => texts,
        }))
    }

    /// Six letters before the name tell this subset from others of the same font.
    fn name(&self) -> String {
        let mut hasher = DefaultHasher::new();
        self.codes.hash(&mut hasher);
        let tag: String = hasher.finish().to_le_bytes()[..6].iter().map(|byte| char::from(b'A' + byte % 26)).collect();
        let mut names = self.face.names().into_iter().filter(|name| name.name_id == name_id::POST_SCRIPT_NAME);
        format!("{tag}+{}", names.find_map(|name| name.to_string()).unwrap_or_default())
    }
}

fn to_unicode(used: &[(u16, &Character)]) -> String {
    let mut map = String::from(
        "/CIDInit /ProcSet findresource begin\n12 dict begin\nbegincmap\n\
         /CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def\n\
         /CMapName /Adobe-Identity-UCS def\n/CMapType 2 def\n1 begincodespacerange\n<0000> <FFFF>\nendcodespacerange\n",
    );
    for section in used.chunks(100) {
        map += &format!("{} beginbfchar\n", section.len());
        for (code, Character { text, .. }) in section {
            let units: String = text.encode_utf16().map(|unit| format!("{unit:04X}")).collect();
            map += &format!("<{code:04X}> <{units}>\n");
        }
        map += "endbfchar\n";
    }
    map + "endcmap\nCMapName currentdict /CMap defineresource pop\nend\nend\n"
}
