//! The default template: a 16:9 deck with a master, layouts and no slides.

mod master;

use deskhand_office_core::editor::{CONTENT_TYPES, Editor};
use deskhand_office_core::error::Result;
use deskhand_office_core::package::pack;
use deskhand_office_core::xml::DECLARATION;

use crate::deck::{NAMESPACES, content_type};
use crate::geometry::Rect;

pub const THEME: &str = include_str!("theme.xml");
pub const CONTENT_TYPE: &str = "application/vnd.openxmlformats-officedocument.theme+xml";
pub const COLOUR_MAP: &str = concat!(
    r#"<p:clrMap bg1="lt1" tx1="dk1" bg2="lt2" tx2="dk2" accent1="accent1" accent2="accent2" accent3="accent3" "#,
    r#"accent4="accent4" accent5="accent5" accent6="accent6" hlink="hlink" folHlink="folHlink"/>"#
);
/// Masters and layouts share the ids from here up.
const MASTER_ID: u32 = 1 << 31;
const TYPES: &str = concat!(
    r#"<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">"#,
    r#"<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>"#,
    r#"<Default Extension="xml" ContentType="application/xml"/></Types>"#
);

/// The start of an `spPr` for a plain rectangle.
pub fn outline(rect: Rect) -> String {
    format!(r#"<a:xfrm>{}</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom>"#, rect.xml())
}

pub fn fill(colour: &str) -> String {
    format!(r#"<a:solidFill><a:schemeClr val="{colour}"/></a:solidFill>"#)
}

pub fn template() -> Result<Vec<u8>> {
    let empty = pack(&[(CONTENT_TYPES.into(), TYPES.into())])?;
    let mut editor = Editor::open(&empty)?;
    let part = |name: &str, attributes: &str, content: &str| {
        format!("{DECLARATION}<p:{name} {NAMESPACES}{attributes}>{content}</p:{name}>").into_bytes()
    };
    let main = editor.add("ppt/presentation.xml", &content_type("presentation.main"), Vec::new())?;
    let master = editor.add("ppt/slideMasters/slideMaster#.xml", &content_type("slideMaster"), Vec::new())?;
    let theme = editor.add("ppt/theme/theme#.xml", CONTENT_TYPE, THEME.into())?;
    let settings = editor.add("ppt/presProps.xml", &content_type("presProps"), part("presentationPr", "", ""))?;
    let mut entries = String::new();
    for ((attributes, content), id) in master::layouts().into_iter().zip(MASTER_ID + 1..) {
        let xml = part("sldLayout", &attributes, &content);
        let layout = editor.add("ppt/slideLayouts/slideLayout#.xml", &content_type("slideLayout"), xml)?;
        editor.relate(&layout, "slideMaster", &master)?;
        entries += &format!(r#"<p:sldLayoutId id="{id}" r:id="{}"/>"#, editor.relate(&master, "slideLayout", &layout)?);
    }
    editor.put(&master, part("sldMaster", "", &master::content(&entries)));
    let link = editor.relate(&main, "slideMaster", &master)?;
    let content = format!(
        "<p:sldMasterIdLst><p:sldMasterId id=\"{MASTER_ID}\" r:id=\"{link}\"/></p:sldMasterIdLst>\
         <p:sldSz cx=\"12192000\" cy=\"6858000\"/><p:notesSz cx=\"6858000\" cy=\"9144000\"/>\
         <p:defaultTextStyle>{}</p:defaultTextStyle>",
        master::plain_style()
    );
    editor.put(&main, part("presentation", "", &content));
    editor.relate("", "officeDocument", &main)?;
    editor.relate(&master, "theme", &theme)?;
    editor.relate(&main, "theme", &theme)?;
    editor.relate(&main, "presProps", &settings)?;
    editor.finish()
}
