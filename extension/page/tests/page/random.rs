//! Seeded pages of any shape, sensible or not.

use fastrand::Rng;

const TAGS: &str = "div div div span span p a a ul ol li li table tr tr td td th thead tfoot caption dl dt dd h1 h2 \
    pre code blockquote nav aside header footer main article sup b s br img input select option button details rt";
const ATTRIBUTES: [&str; 24] = [
    "class=card",
    "class='item odd'",
    "class=price",
    "class=label",
    "class='cookie-banner'",
    "class=ad",
    "class='-- __ é'",
    "class=header",
    "href=/next",
    "href=#top",
    "href='http://['",
    "hidden",
    "colspan=3",
    "colspan=99999999999",
    "rowspan=0",
    "rowspan=4",
    "role=grid",
    "role=row aria-rowindex=2",
    "role=gridcell aria-colindex=7",
    "role=heading aria-level=0",
    "start=9223372036854775807",
    "alt=picture",
    "type=password value=hunter2",
    "style='visibility:hidden'",
];
const TEXTS: [&str; 10] = ["word", "Total:", " ", "12", "価格", "İßﬁ", "a|b`", "$", "cookie\u{ad}s", "\n"];

pub fn html(seed: u64) -> String {
    let mut random = Rng::with_seed(seed);
    let tags: Vec<_> = TAGS.split_whitespace().collect();
    let (mut html, mut open) = (String::new(), Vec::new());
    for _ in 0..random.usize(1..200) {
        match random.u8(0..10) {
            0..4 => {
                let tag = tags[random.usize(..tags.len())];
                let attribute = ATTRIBUTES.get(random.usize(..ATTRIBUTES.len() * 3 / 2)).unwrap_or(&"");
                open.push((tag, html.len()));
                html += &format!("<{tag} {attribute}>");
            }
            4..7 => html += TEXTS[random.usize(..TEXTS.len())],
            step => {
                let Some((tag, start)) = open.pop() else { continue };
                html += &format!("</{tag}>");
                // A copy makes a list.
                if step == 9 && html.len() < 5000 {
                    html.extend_from_within(start..);
                }
            }
        }
    }
    html
}
