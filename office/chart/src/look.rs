//! Colours and type. Colours are named from the theme, so that a chart follows its file.

use deskhand_office_core::editor::Editor;
use deskhand_office_core::xml::escape;

/// Stand-ins for the six accents, in a file with no theme.
const PALETTE: [&str; 6] = ["1F5C99", "1B9AAA", "E08E2B", "6B7A8F", "8A5FA8", "C8553D"];

pub struct Look {
    pub has_theme: bool,
    /// Of the labels, in points.
    pub text_size: u32,
    /// A tag such as `ja-JP`, which picks the East Asian font.
    pub language: String,
}

impl Default for Look {
    fn default() -> Self {
        Self { has_theme: true, text_size: 10, language: "en-US".into() }
    }
}

impl Look {
    pub fn of(editor: &Editor) -> Self {
        Self { has_theme: editor.names().iter().any(|name| name.contains("/theme/theme")), ..Self::default() }
    }

    fn fill(&self, scheme: &str, plain: &str, change: &str) -> String {
        let (element, value) = if self.has_theme { ("schemeClr", scheme) } else { ("srgbClr", plain) };
        format!(r#"<a:solidFill><a:{element} val="{value}">{change}</a:{element}></a:solidFill>"#)
    }

    /// The six accents, then darker ones, then lighter ones.
    pub(crate) fn accent(&self, index: usize) -> String {
        let changes = ["", r#"<a:lumMod val="60000"/>"#, r#"<a:lumMod val="60000"/><a:lumOff val="40000"/>"#];
        self.fill(&format!("accent{}", index % 6 + 1), PALETTE[index % 6], changes[index / 6 % 3])
    }

    /// An accent that lets what is behind it show.
    pub(crate) fn veil(&self, index: usize) -> String {
        self.fill(&format!("accent{}", index % 6 + 1), PALETTE[index % 6], r#"<a:alpha val="60000"/>"#)
    }

    pub(crate) fn ink(&self) -> String {
        self.fill("tx1", "333333", "")
    }

    pub(crate) fn background(&self) -> String {
        self.fill("bg1", "FFFFFF", "")
    }

    /// See-through, so that it is faint on a dark background too.
    pub(crate) fn faint(&self) -> String {
        self.fill("tx1", "333333", r#"<a:alpha val="18000"/>"#)
    }

    /// `body` has the attributes of `a:bodyPr`.
    pub(crate) fn text(&self, fill: &str, body: &str) -> String {
        let (size, language) = (self.text_size * 100, escape(&self.language));
        let style = format!(r#"<a:pPr><a:defRPr sz="{size}">{fill}</a:defRPr></a:pPr>"#);
        format!(r#"<c:txPr><a:bodyPr{body}/><a:lstStyle/><a:p>{style}<a:endParaRPr lang="{language}"/></a:p></c:txPr>"#)
    }

    pub(crate) fn title(&self, text: &str) -> String {
        self.caption(text, &format!(r#"sz="{}" b="1""#, (self.text_size + 2) * 100), "")
    }

    pub(crate) fn axis_title(&self, text: &str, is_upright: bool) -> String {
        let turn = if is_upright { r#" rot="-5400000" vert="horz""# } else { "" };
        self.caption(text, &format!(r#"sz="{}" b="0""#, self.text_size * 100), turn)
    }

    fn caption(&self, text: &str, style: &str, turn: &str) -> String {
        let (ink, language, text) = (self.ink(), escape(&self.language), escape(text));
        format!(
            "<c:title><c:tx><c:rich><a:bodyPr{turn}/><a:lstStyle/><a:p><a:pPr><a:defRPr {style}/></a:pPr>\
             <a:r><a:rPr lang=\"{language}\" {style}>{ink}</a:rPr><a:t>{text}</a:t></a:r></a:p></c:rich></c:tx>\
             <c:overlay val=\"0\"/></c:title>"
        )
    }
}
