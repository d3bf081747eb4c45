//! `office cite`

use deskhand_office_cite::{Item, Style, Styler};
use deskhand_office_core::cli::{Context, Flags};
use deskhand_office_core::error::Result;
use deskhand_office_core::text::decode;

pub const HELP: &str = r#"office cite FILE.json [--style apa|mla|chicago|gb-t-7714|plain]

Prints one reference per line, in the file's order. FILE is an array of CSL items, or - for stdin:
  [{"id": "1", "type": "webpage", "title": "Port yearbook", "URL": "https://example.org/yearbook",
    "author": [{"family": "Okoye", "given": "Ada"}, {"literal": "Harbour Board"}],
    "issued": {"date-parts": [[2026, 3]]}}]
The default style is apa; plain prints only the address. Leave out a date that is not known.
This conversation's sources are in /tmp/sources/sources.json. To cite them in a report, see
`office help convert`.
"#;

pub async fn run(context: &mut Context<'_>, words: &[String]) -> Result<Vec<u8>> {
    let (mut flags, mut style) = (Flags::new("cite", words), Style::Apa);
    while let Some(option) = flags.next_option()? {
        match option.as_str() {
            "--style" => style = flags.parsed(Style::NAMES, Style::named)?,
            _ => return Err(flags.unknown()),
        }
    }
    let [path] = &flags.paths[..] else { return Err(flags.misuse("cite takes one file")) };
    let (items, styler) = (read_items(context, path).await?, Styler::new(style));
    Ok(items.iter().flat_map(|item| (styler.reference(item).text() + "\n").into_bytes()).collect())
}

pub async fn read_items(context: &mut Context<'_>, path: &str) -> Result<Vec<Item>> {
    let input = context.input(path).await?;
    context.about(&input, |notes| Item::parse_all(&decode(&input.bytes, None, notes)))
}
