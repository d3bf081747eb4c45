//! Gives a shape or cell new text in the format of its old text, and makes it fit.

use deskhand_office_core::dom::Element;

use crate::deck::{Design, paragraphs};
use crate::geometry::{Rect, number, units};
use crate::outline::inline;
use crate::text::{Doubt, Frame, Languages, plain, show_bullet};

/// Of the size that the shape's text is set in.
const SMALLEST_SCALE: f64 = 0.7;
const BODY_ORDER: [&str; 4] = ["bodyPr", "lstStyle", "p", "extLst"];

/// Each line is a paragraph. `- ` starts a bullet, which each two spaces before it put one level deeper.
pub fn fill(body: &mut Element, text: &str, frame: &Frame, languages: &Languages) {
    let old: Vec<Element> = paragraphs(body).cloned().collect();
    body.remove(|child| child.local_name() == "p");
    for (index, line) in text.trim_end().split('\n').enumerate() {
        let item = line.trim_start().strip_prefix("- ");
        let depth = item.map_or(0, |_| (line.len() - line.trim_start().len()) / 2).min(8);
        let depth_of =
            |old: &&Element| old.child("pPr").and_then(|own| number(own, "lvl")).unwrap_or_default() as usize;
        let alike = || old.iter().enumerate().filter(|(_, old)| depth_of(old) == depth && old.child("r").is_some());
        let model = alike().take_while(|(at, _)| *at <= index).last().or_else(|| alike().next()).map(|(_, old)| old);
        let mut properties = model
            .or(old.first().filter(|_| depth == 0))
            .and_then(|it| it.child("pPr"))
            .cloned()
            .unwrap_or_else(|| Element::new("a:pPr"));
        if depth > 0 {
            properties.set("lvl", depth);
        }
        let mut paragraph = Element::new("a:p");
        paragraph.push(properties);
        let level = frame.level_of(&paragraph);
        if let Some(properties) = paragraph.child_mut("pPr").filter(|_| item.is_some() && !level.has_bullet) {
            show_bullet(properties, &level, depth);
        }
        let (runs, format) = (
            inline(item.unwrap_or(line)),
            model.or(old.first()).map(run_format).unwrap_or_else(|| Element::new("a:rPr")),
        );
        for run in &runs {
            let mut properties = format.clone();
            run.format(&mut properties, &plain(&runs), languages);
            run.append_to(&mut paragraph, &properties);
        }
        // An empty paragraph would otherwise fall back to 18 points, and make its row taller.
        paragraph.push(Element { name: "a:endParaRPr".into(), ..format });
        body.insert_in_order(paragraph, &BODY_ORDER);
    }
}

/// That of the longest run, so that a bold lead-in does not make everything bold.
fn run_format(paragraph: &Element) -> Element {
    let longest = paragraph.elements().rev().filter(|run| run.local_name() == "r").max_by_key(|run| run.text().len());
    let format = longest.map_or(paragraph.child("endParaRPr"), |run| run.child("rPr"));
    let mut format = Element { name: "a:rPr".into(), ..format.cloned().unwrap_or_default() };
    format.remove(|child| child.local_name().starts_with("hlink"));
    format.unset("err");
    format
}

/// Does what PowerPoint does only when somebody types: grows the shape or shrinks its text.
pub fn refit(shape: &mut Element, rect: Rect, design: &Design) {
    let frame = design.frame(shape, Doubt::Large);
    let texts: Vec<Element> = shape.child("txBody").into_iter().flat_map(paragraphs).cloned().collect();
    let needed = frame.height(&texts, rect.width);
    let is_one_line = needed < frame.height(texts.first(), f64::INFINITY) * 1.2;
    if !frame.is_measurable || (frame.scale == 1.0 && (needed <= rect.height || is_one_line)) {
        return;
    }
    let own_rect = design.rect(shape);
    let extent = shape.child_mut("spPr").and_then(|own| own.child_mut("xfrm")?.child_mut("ext"));
    if let Some(extent) = extent.filter(|_| frame.grows && own_rect == Some(rect)) {
        return extent.set("cy", units(needed));
    }
    let scale = frame.largest_fit(&texts, rect, SMALLEST_SCALE.min(frame.scale));
    if let Some(properties) = shape.child_mut("txBody").and_then(|body| body.child_mut("bodyPr")) {
        properties.remove(|child| child.local_name().to_lowercase().ends_with("autofit"));
        let fit = Element::new("a:normAutofit").with("fontScale", (scale * 100_000.0).round());
        properties.insert_in_order(fit, &["prstTxWarp", "normAutofit", "scene3d", "sp3d", "flatTx", "extLst"]);
    }
}
