//! The definitions behind bullets and numbers.

pub const DEEPEST_LEVEL: usize = 8;
pub const INDENT: usize = 400;

const BULLETS: [&str; 2] = ["•", "–"];
const BULLET_LIST: usize = 1;

/// Each numbered list has a definition of its own. That is the one way of restarting that all programs honour.
#[derive(Default)]
pub struct Numbering {
    /// The level and first number of each numbered list.
    lists: Vec<(usize, u64)>,
}

impl Numbering {
    /// Returns the id for the list's paragraphs to refer to.
    pub fn start_list(&mut self, first: Option<u64>, level: usize) -> usize {
        let Some(first) = first else { return BULLET_LIST };
        self.lists.push((level, first));
        BULLET_LIST + self.lists.len()
    }

    pub fn xml(&self) -> String {
        let bullets = definition(BULLET_LIST, |level| (1, "bullet", BULLETS[level % BULLETS.len()].into()));
        let numbers = (BULLET_LIST + 1..).zip(&self.lists).map(|(id, &(used_level, first))| {
            definition(id, |level| (if level == used_level { first } else { 1 }, "decimal", format!("%{}.", level + 1)))
        });
        let instances = (BULLET_LIST..=BULLET_LIST + self.lists.len())
            .map(|id| format!(r#"<w:num w:numId="{id}"><w:abstractNumId w:val="{id}"/></w:num>"#));
        std::iter::once(bullets).chain(numbers).chain(instances).collect()
    }
}

/// `describe` gives a level's first number, its format and its text.
fn definition(id: usize, describe: impl Fn(usize) -> (u64, &'static str, String)) -> String {
    let levels = (0..=DEEPEST_LEVEL).map(|level| {
        let (start, format, text) = describe(level);
        let left = (level + 1) * INDENT;
        let hanging = if format == "bullet" { 280 } else { INDENT };
        format!(
            r#"<w:lvl w:ilvl="{level}"><w:start w:val="{start}"/><w:numFmt w:val="{format}"/>
            <w:lvlText w:val="{text}"/><w:lvlJc w:val="left"/><w:pPr><w:ind w:left="{left}" w:hanging="{hanging}"/>
            </w:pPr><w:rPr><w:color w:val="1F3864"/></w:rPr></w:lvl>"#
        )
    });
    let levels: String = levels.collect();
    format!(r#"<w:abstractNum w:abstractNumId="{id}"><w:multiLevelType w:val="multilevel"/>{levels}</w:abstractNum>"#)
}
