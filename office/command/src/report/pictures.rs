//! Keeps a report's pictures findable when its text reaches the writer on stdin.

use deskhand_office_core::cli::Context;
use deskhand_office_core::markdown::print::{escape, link};
use deskhand_process::absolute;
use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// Gives each picture that lies beside the file `input` its whole path.
pub async fn anchored(context: &Context<'_>, markdown: &str, input: &str) -> String {
    let folder = context.resolve(&format!("{input}/.."));
    let (mut anchored, mut done) = (String::new(), 0);
    let mut events = Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES).into_offset_iter();
    while let Some((event, range)) = events.next() {
        let Event::Start(Tag::Image { dest_url, .. }) = event else { continue };
        let inside = events.by_ref().map(|(event, _)| event).take_while(|event| *event != Event::End(TagEnd::Image));
        let description: String = inside
            .filter_map(
                |event| if let Event::Text(text) | Event::Code(text) = event { Some(escape(&text)) } else { None },
            )
            .collect();
        let path = absolute(&folder, &percent_decode_str(&dest_url).decode_utf8_lossy());
        if range.start >= done && context.exists(&path).await {
            anchored.extend([&markdown[done..range.start], "!", &link(&description, &path.replace('%', "%25"))]);
            done = range.end;
        }
    }
    anchored + &markdown[done..]
}
