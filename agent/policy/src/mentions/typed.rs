//! Finds the addresses in what a person wrote.

use crate::Address;
use crate::address::is_plain_host;
use crate::text::is_unspaced;

/// `notes.md` and `backup.zip` are files, although their endings are also domains.
const FILE_ENDINGS: &str = "md py sh rs zip mov pl ps cc so txt csv tsv pdf doc docx xls xlsx ppt pptx json js ts html \
    png jpg toml yaml yml xml log";
const OPENERS: [char; 6] = ['(', '[', '{', '\'', '*', '_'];
const CLOSERS: [char; 9] = ['.', ',', ';', ':', '!', '?', '\'', '*', '_'];

pub struct Typed {
    pub address: Address,
    has_scheme: bool,
}

impl Typed {
    /// Whether `other` has the scheme and port that were typed or left open. HTTP may move up to HTTPS.
    pub fn covers_port(&self, other: &Address) -> bool {
        let (known, port) = (&self.address, other.url().port());
        let is_downgrade = self.has_scheme && known.scheme() == "https" && other.scheme() == "http";
        !is_downgrade && (known.url().port() == port || known.port() == other.port())
    }
}

/// Adds the addresses in `text` to `found`, and gives the rest of it, without any dotted name or email address.
pub fn take(text: &str, found: &mut Vec<Typed>) -> String {
    let mut rest = String::new();
    for piece in text.replace("](", "] (").split_inclusive(ends_address) {
        let word = piece.trim_end_matches(ends_address);
        // A path may be in an unspaced script, but so may the sentence that runs on after it. Both readings are kept.
        let whole = word.trim_start_matches(is_unspaced);
        if whole.split(is_unspaced).next().is_some_and(|start| start.replace("://", "").contains('/')) {
            found.extend(parse(whole));
        }
        for run in word.split_inclusive(is_unspaced) {
            let spaced = run.trim_end_matches(is_unspaced);
            found.extend(parse(spaced));
            let is_prose = !spaced.trim_end_matches(CLOSERS).contains(['@', '.']);
            rest += if is_prose { run } else { &run[spaced.len()..] };
        }
        rest += &piece[word.len()..];
    }
    rest
}

fn ends_address(letter: char) -> bool {
    letter.is_whitespace() || "<>\"`“”‘’«»，。、；：！？（）「」『』【】《》".contains(letter)
}

fn parse(word: &str) -> Option<Typed> {
    let lower = word.to_ascii_lowercase();
    let scheme = ["http://", "https://"].into_iter().filter_map(|scheme| lower.find(scheme)).min();
    let is_v6 = word.starts_with('[') && word.contains("::");
    let start = scheme.map_or(if is_v6 { word } else { word.trim_start_matches(OPENERS) }, |at| &word[at..]);
    let text = without_closers(start);
    let rest = text.split_once("://").filter(|_| scheme.is_some()).map_or(text, |(_, rest)| rest);
    let authority = rest.split(['/', '?', '#']).next()?.to_ascii_lowercase();
    if authority.is_empty() || !is_plain_host(&authority) {
        return None;
    }
    if scheme.is_some() {
        return Some(Typed { address: Address::parse(text).ok()?, has_scheme: true });
    }

    let (host, port) = authority.rsplit_once(':').unwrap_or((&authority, ""));
    let is_host = match host.rsplit_once('.') {
        _ if is_v6 || host.parse::<std::net::Ipv4Addr>().is_ok() => true,
        Some((_, last)) => {
            let is_file = FILE_ENDINGS.split(' ').any(|ending| ending == last) && !host.starts_with("www.");
            last.len() > 1 && last.starts_with(char::is_alphabetic) && (!is_file || authority.len() < text.len())
        }
        None => host == "localhost" || (host.starts_with(char::is_alphabetic) && port.len() > 1),
    };
    let address = Address::parse(&format!("http://{text}")).ok().filter(|_| is_host && !authority.contains('@'))?;
    Some(Typed { address, has_scheme: false })
}

/// Drops the punctuation of the sentence, and any bracket that the address did not open.
fn without_closers(mut text: &str) -> &str {
    let count = |letters: [char; 3]| text.matches(letters).count();
    let mut unopened = count([')', ']', '}']).saturating_sub(count(['(', '[', '{']));
    loop {
        text = text.trim_end_matches(CLOSERS);
        match text.strip_suffix([')', ']', '}']).filter(|_| unopened > 0) {
            Some(shorter) => (text, unopened) = (shorter, unopened - 1),
            None => return text,
        }
    }
}
