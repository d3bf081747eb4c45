//! The look of the default template, on a page of 960 by 540 points.

use super::{COLOUR_MAP, fill, outline};
use crate::deck::shape_tree;
use crate::geometry::{Rect, units};

const TITLE: Rect = Rect::new(54.0, 24.0, 852.0, 72.0);
const BODY: Rect = Rect::new(54.0, 120.0, 852.0, 378.0);
const LEFT: Rect = Rect { width: 408.0, ..BODY };
const RIGHT: Rect = Rect { x: 498.0, ..LEFT };
const RULE: Rect = Rect::new(54.0, 102.0, 48.0, 3.0);
const FOOTER: Rect = Rect::new(54.0, 506.0, 720.0, 20.0);
const NUMBER: Rect = Rect::new(834.0, 506.0, 72.0, 20.0);
/// Turns on the East Asian rules for punctuation at the ends of lines.
const LINE_BREAKS: &str = r#"eaLnBrk="1" latinLnBrk="0" hangingPunct="1""#;
const MUTED: &str =
    r#"<a:solidFill><a:schemeClr val="tx1"><a:lumMod val="70000"/><a:lumOff val="30000"/></a:schemeClr></a:solidFill>"#;

/// The shapes of one master or layout.
#[derive(Default)]
struct Shapes(Vec<String>);

impl Shapes {
    fn shape(mut self, name: &str, role: &str, properties: &str, body: &str) -> Self {
        let identity = format!(r#"<p:cNvPr id="{}" name="{name}"/><p:cNvSpPr/>{role}"#, self.0.len() + 2);
        self.0.push(format!("<p:sp><p:nvSpPr>{identity}</p:nvSpPr><p:spPr>{properties}</p:spPr>{body}</p:sp>"));
        self
    }

    fn band(self, rect: Rect, colour: &str) -> Self {
        let properties = format!("{}{}<a:ln><a:noFill/></a:ln>", outline(rect), fill(colour));
        self.shape("Band", r#"<p:nvPr userDrawn="1"/>"#, &properties, "")
    }

    /// `place` has a rectangle, how text is anchored in it, and a list style. Without it all are the master's.
    fn placeholder(self, name: &str, role: &str, place: Option<(Rect, &str, String)>) -> Self {
        let (properties, format) = place.map_or((String::new(), "<a:bodyPr/>".into()), |(rect, anchor, style)| {
            let frame = format!(r#"lIns="0" tIns="0" rIns="0" bIns="0" anchor="{anchor}""#);
            (outline(rect), format!("<a:bodyPr {frame}><a:normAutofit/></a:bodyPr><a:lstStyle>{style}</a:lstStyle>"))
        });
        let text = match name {
            "Slide Number" => {
                r#"<a:fld id="{7C1B6A52-3E0D-4F58-9A41-52D0E6B8C913}" type="slidenum"><a:t>‹#›</a:t></a:fld>"#.into()
            }
            "Footer" => String::new(),
            _ => format!("<a:r><a:t>{name}</a:t></a:r>"),
        };
        let body = format!("<p:txBody>{format}<a:p>{text}</a:p></p:txBody>");
        self.shape(name, &format!("<p:nvPr><p:ph {role}/></p:nvPr>"), &properties, &body)
    }

    fn titled() -> Self {
        Self::default().placeholder("Title", r#"type="title""#, None)
    }

    fn footed(self) -> Self {
        self.placeholder("Footer", r#"type="ftr" sz="quarter" idx="11""#, None).placeholder(
            "Slide Number",
            r#"type="sldNum" sz="quarter" idx="12""#,
            None,
        )
    }
}

fn unbulleted(size: u32, fill: &str, alignment: &str) -> String {
    let run = format!(r#"<a:defRPr sz="{size}00">{fill}</a:defRPr>"#);
    format!(r#"<a:lvl1pPr marL="0" indent="0" algn="{alignment}"><a:buNone/>{run}</a:lvl1pPr>"#)
}

/// `fonts` is `mj` for the theme's heading fonts, or `mn` for its body fonts.
fn level(depth: usize, margins: &str, paragraph: &str, run: &str, colour: &str, fonts: &str) -> String {
    let fonts = ["latin", "ea", "cs"].map(|script| {
        format!(r#"<a:{script} typeface="+{fonts}-{}"/>"#, if script == "latin" { "lt" } else { script })
    });
    let run = format!("<a:defRPr {run}>{}{}</a:defRPr>", fill(colour), fonts.concat());
    format!(r#"<a:lvl{depth}pPr {margins} algn="l" {LINE_BREAKS}>{paragraph}{run}</a:lvl{depth}pPr>"#)
}

pub fn plain_style() -> String {
    level(1, r#"marL="0""#, "", r#"sz="1800""#, "tx1", "mn")
}

fn body_style() -> String {
    let bulleted = |depth: usize| {
        let (size, before, bullet) = [(20, 12, '•'), (18, 5, '–'), (16, 4, '•')][depth.min(3) - 1];
        let margins = format!(r#"marL="{}" indent="{}""#, units(20.0 * depth as f64), units(-20.0));
        let paragraph = format!(
            "<a:spcBef><a:spcPts val=\"{before}00\"/></a:spcBef><a:buClr><a:schemeClr val=\"accent2\"/></a:buClr>\
             <a:buFont typeface=\"Arial\"/><a:buChar char=\"{bullet}\"/>"
        );
        level(depth, &margins, &paragraph, &format!(r#"sz="{size}00""#), "tx1", "mn")
    };
    (1..=9).map(bulleted).collect()
}

fn background(colour: &str) -> String {
    format!("<p:bg><p:bgPr>{}<a:effectLst/></p:bgPr></p:bg>", fill(colour))
}

/// The master, given the entries of its list of layouts.
pub fn content(layouts: &str) -> String {
    let shapes = (Shapes::default().band(RULE, "accent2"))
        .placeholder("Title", r#"type="title""#, Some((TITLE, "b", String::new())))
        .placeholder("Text", r#"type="body" idx="1""#, Some((BODY, "t", String::new())))
        .placeholder("Footer", r#"type="ftr" sz="quarter" idx="3""#, Some((FOOTER, "ctr", unbulleted(11, MUTED, "l"))))
        .placeholder(
            "Slide Number",
            r#"type="sldNum" sz="quarter" idx="4""#,
            Some((NUMBER, "ctr", unbulleted(11, MUTED, "r"))),
        );
    let tight = r#"<a:lnSpc><a:spcPct val="90000"/></a:lnSpc><a:buNone/>"#;
    format!(
        "{}{COLOUR_MAP}<p:sldLayoutIdLst>{layouts}</p:sldLayoutIdLst><p:txStyles><p:titleStyle>{}</p:titleStyle>\
         <p:bodyStyle>{}</p:bodyStyle><p:otherStyle>{}</p:otherStyle></p:txStyles>",
        shape_tree("", &background("bg1"), &shapes.0.concat()),
        level(1, r#"marL="0""#, tight, r#"sz="2800" b="1""#, "tx2", "mj"),
        body_style(),
        plain_style(),
    )
}

/// The attributes and the content of each layout.
pub fn layouts() -> [(String, String); 5] {
    let wide = |y, height| Rect::new(72.0, y, 816.0, height);
    let cover = (Shapes::default().band(Rect::new(0.0, 0.0, 960.0, 356.0), "tx2"))
        .band(Rect::new(0.0, 356.0, 960.0, 6.0), "accent2")
        .placeholder("Title", r#"type="ctrTitle""#, Some((wide(110.0, 212.0), "b", unbulleted(44, &fill("bg1"), "l"))))
        .placeholder(
            "Subtitle",
            r#"type="subTitle" idx="1""#,
            Some((wide(390.0, 116.0), "t", unbulleted(20, MUTED, "l"))),
        );
    let section = (Shapes::default().band(Rect::new(0.0, 0.0, 18.0, 540.0), "tx2"))
        .band(Rect::new(72.0, 290.0, 64.0, 4.0), "accent2")
        .placeholder("Title", r#"type="title""#, Some((wide(130.0, 146.0), "b", unbulleted(38, "", "l"))))
        .placeholder("Text", r#"type="body" idx="1""#, Some((wide(310.0, 130.0), "t", unbulleted(20, MUTED, "l"))));
    let two = (Shapes::titled().placeholder("Left", r#"sz="half" idx="1""#, Some((LEFT, "t", String::new()))))
        .placeholder("Right", r#"sz="half" idx="2""#, Some((RIGHT, "t", String::new())));
    let layout = |kind: &str, name: &str, own_background: Option<&str>, shapes: Shapes| {
        let attributes =
            format!(r#" showMasterSp="{}" type="{kind}" preserve="1""#, u8::from(own_background.is_none()));
        let background = own_background.map(background).unwrap_or_default();
        let tree = shape_tree(&format!(r#" name="{name}""#), &background, &shapes.0.concat());
        (attributes, tree + "<p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr>")
    };
    [
        layout("title", "Title Slide", Some("bg1"), cover),
        layout("obj", "Title and Content", None, Shapes::titled().placeholder("Content", r#"idx="1""#, None).footed()),
        layout("secHead", "Section Header", Some("bg2"), section.footed()),
        layout("twoObj", "Two Content", None, two.footed()),
        layout("titleOnly", "Title Only", None, Shapes::titled().footed()),
    ]
}
