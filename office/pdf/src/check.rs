//! `office check`: what would keep a PDF from showing as it should.

use deskhand_office_core::cli::Context;
use deskhand_office_core::error::Result;
use deskhand_office_core::text::count;

use crate::open;
use crate::read::Reader;

pub async fn run(context: &mut Context<'_>, words: &[String]) -> Result<Vec<u8>> {
    let input = open::only_input(context, "check", words).await?;
    let pdf = open::pages(&input)?;
    let mut faults = Vec::from_iter(open::is_cut_short(&input.bytes).then(|| "the file is cut short".to_owned()));
    let reader = Reader::new(&pdf);
    for (page, number) in pdf.pages().iter().zip(1..) {
        let content = reader.content(page);
        let found = [
            content.is_damaged.then(|| "its content is missing or cannot be unpacked".to_owned()),
            content.has_bad_font.then(|| "a font cannot be loaded".to_owned()),
            (content.boxes > 0)
                .then(|| format!("{} drawn as a box, for want of a font", count(content.boxes, "character"))),
            content.runs_off_page.then(|| "text runs off the edge".to_owned()),
        ];
        faults.extend(found.into_iter().flatten().map(|fault| format!("page {number}: {fault}")));
    }
    Ok(context.verdict(&input.name, &faults))
}
