//! A page's main text as Markdown, for when there is no extension to see the page drawn.

mod about;
mod tokens;

use deskhand_bridge::Article;

pub use about::iso_date;
use tokens::{Tag, Token, tokens, unescape};

const SKIPPED: &str = "nav footer aside template svg select button dialog iframe";
const SKIPPED_ROLES: &str = "navigation banner contentinfo complementary dialog search";
/// They have no end tag, or need none, so skipping one might skip the rest of the page.
const UNCLOSED: &str = "area base br col embed hr img input link meta source track wbr html head body";
const SELF_ENDING: &str = "p li dt dd tr td th option";
const BLOCKS: &str = "p div section article main header blockquote ul ol dl table figure form details address hr pre";
const LINES: &str = "br dt dd caption figcaption summary";

/// `url` is the page's address, which its links may start from.
pub fn article(html: &str, url: &str) -> Article {
    let (mut article, mut writer) = (Article::default(), Writer::default());
    writer.origin = deskhand_policy::Address::parse(url).map(|address| address.site()).unwrap_or_default();
    // The element being skipped, and how many of its name are open.
    let mut skipped: Option<(String, usize)> = None;
    for token in tokens(html) {
        match (token, &mut skipped) {
            (Token::Open(tag), Some((name, depth))) if tag.name == *name && is_in(SELF_ENDING, name) => {
                *depth = usize::from(is_skipped(&tag));
                if *depth == 0 {
                    writer.open(&tag);
                }
            }
            (Token::Open(tag), Some((name, depth))) => *depth += usize::from(tag.name == *name && !tag.is_complete),
            (Token::Close(closed), Some((name, depth))) => {
                let is_ended = closed == *name || is_in(SELF_ENDING, name) && is_in(BLOCKS, &closed);
                *depth -= usize::from(is_ended);
            }
            (Token::Text(_), Some(_)) => {}
            (Token::Open(tag), None) if is_skipped(&tag) => skipped = Some((tag.name, 1)),
            (Token::Open(tag), None) => {
                about::note(&mut article, &tag);
                writer.open(&tag);
            }
            (Token::Close(name), None) => writer.close(&name),
            (Token::Text(text), None) => writer.write(&unescape(text)),
        }
        skipped.take_if(|(_, depth)| *depth == 0);
    }
    Article { text: writer.finish(), ..article }
}

fn is_in(names: &str, name: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

fn is_skipped(tag: &Tag<'_>) -> bool {
    let style = tag.get("style").unwrap_or_default().to_ascii_lowercase().replace(' ', "");
    let is_hidden =
        tag.get("hidden").is_some() || style.contains("display:none") || style.contains("visibility:hidden");
    let is_aside = is_in(SKIPPED, &tag.name) || tag.get("role").is_some_and(|role| is_in(SKIPPED_ROLES, &role));
    (is_hidden || is_aside) && !tag.is_complete && !is_in(UNCLOSED, &tag.name)
}

#[derive(Default)]
struct Writer {
    text: String,
    origin: String,
    /// Where the first `main` or `article` starts, and the last one ends.
    main: (Option<usize>, Option<usize>),
    /// Where the open link's words start, and its target.
    link: Option<(usize, String)>,
    is_in_row: bool,
    is_preformatted: bool,
}

impl Writer {
    fn open(&mut self, tag: &Tag<'_>) {
        match tag.name.as_bytes() {
            [b'h', level @ b'1'..=b'6'] => self.start(2, &format!("{} ", "#".repeat(usize::from(level - b'0')))),
            b"li" => self.start(1, "- "),
            b"tr" => {
                self.end_row();
                self.start(1, "");
                self.is_in_row = true;
            }
            b"td" | b"th" => self.write(" | "),
            // Or a footnote's number would join the figure before it.
            b"sup" => self.write("^"),
            b"a" => {
                let href = tag.get("href").unwrap_or_default();
                let is_rooted = href.starts_with('/') && !href.starts_with("//");
                let target = if is_rooted { format!("{}{href}", self.origin) } else { href };
                let is_plain = target.starts_with("http") && !target.contains([' ', '\n', ')']);
                self.link = is_plain.then_some((self.text.len(), target));
            }
            _ => self.edge(&tag.name),
        }
        self.is_preformatted |= tag.name == "pre";
        if is_in("main article", &tag.name) {
            self.main.0.get_or_insert(self.text.len());
        }
    }

    fn close(&mut self, name: &str) {
        match name.as_bytes() {
            [b'h', b'1'..=b'6'] => self.start(2, ""),
            b"tr" | b"table" => self.end_row(),
            b"pre" => self.is_preformatted = false,
            b"main" | b"article" => self.main.1 = Some(self.text.len()),
            b"a" => {
                let link = self.link.take().filter(|(start, _)| self.text.len() > *start);
                if let Some((start, target)) = link.filter(|(start, _)| !self.text[*start..].contains('\n')) {
                    self.text.insert(start, '[');
                    self.text.extend(["](", &target, ")"]);
                }
            }
            _ => {}
        }
        self.edge(name);
    }

    fn edge(&mut self, name: &str) {
        if is_in(BLOCKS, name) {
            self.start(2, "");
        } else if is_in(LINES, name) {
            self.start(1, "");
        }
    }

    fn end_row(&mut self) {
        if std::mem::take(&mut self.is_in_row) {
            self.write(" |");
        }
    }

    /// Begins a line after that many line ends. A table's row stays on one.
    fn start(&mut self, ends: usize, prefix: &str) {
        if self.is_in_row || self.text.ends_with("\n- ") {
            return self.write(" ");
        }
        let present = self.text.bytes().rev().take(ends).take_while(|byte| *byte == b'\n').count();
        self.text.extend([&"\n\n"[present..ends], prefix]);
    }

    fn write(&mut self, words: &str) {
        for letter in words.chars().filter(|letter| *letter != '\u{AD}') {
            if self.is_preformatted || !letter.is_ascii_whitespace() {
                self.text.push(letter);
            } else if !self.text.ends_with([' ', '\n']) {
                self.text.push(' ');
            }
        }
    }

    fn finish(self) -> String {
        let main = self.main.0.and_then(|start| self.text.get(start..self.main.1.unwrap_or(self.text.len())));
        // Some pages mark only a teaser as an article.
        let text = main.filter(|main| main.len() * 3 >= self.text.len()).unwrap_or(&self.text);
        text.trim().lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
    }
}

#[cfg(test)]
mod tests {
    use super::article;

    #[test]
    fn a_page_gives_its_main_text_and_what_it_states_of_itself() {
        let page = article(
            r#"<!doctype html><TITLE>Port &amp; town</TITLE><meta name=author content="Ada > Bo"><style>p{}</style>
            <script type="application/ld+json">{"datePublished": "2025-03-04T10:00Z", "author": [{"name": "Cy"}]}</script>
            <nav><nav>Home</nav>Menu</nav><div>Banner</div><main><h1>Caf&eacute;</h1><!-- <p>old --><p hidden>Secret<p>1 < 2,
            48&#44;300<sup>4</sup> <a href="/c?a=1&amp;b">boxes</a><script>"<p>"</script><ul><li><p>One<li>Two</ul>
            <table><tr><th>Year<th>Sum<tr><td>2025<td><p>7</table><div style="display: none"><div>x</div>y</div></main>"#,
            "https://a.example/x",
        );
        let text = "# Café\n\n1 < 2, 48,300^4 [boxes](https://a.example/c?a=1&b)\n\n- One\n- Two\n\n| Year | Sum |\n| 2025 | 7 |";
        assert_eq!((page.text.as_str(), page.title.as_str()), (text, "Port & town"));
        assert_eq!((page.authors, page.date), (vec!["Ada > Bo".into(), "Cy".into()], Some("2025-03-04".into())));
        assert_eq!(article("<p>© 2024, updated <time datetime=2024-01-01>then</time>", "").date, None);
    }

    #[test]
    fn a_page_that_is_cut_anywhere_is_still_read() {
        let page = "<p>长 &#x957f;<a href='http://a.example' é=长 =/>链<main></a></é><title>长</titl长><nav x=\"";
        for (end, _) in page.char_indices().skip(4) {
            assert!(article(&page[..end], "").text.starts_with('长'), "{end}");
        }
    }
}
