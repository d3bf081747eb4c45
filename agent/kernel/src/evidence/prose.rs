//! The sentences and words of a Markdown text, without its code blocks and addresses.

pub fn sentences(text: &str) -> Vec<String> {
    let mut sentences = Vec::new();
    let mut in_code = false;
    for line in text.lines().map(str::trim) {
        if line.starts_with("```") || line.starts_with("~~~") {
            in_code = !in_code;
        } else if !in_code {
            sentences.extend(split(&without_addresses(without_marker(line))));
        }
    }
    sentences
}

pub fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

/// A comma or a dash is the word `,`. A file's name is one word, so that `a.test.js` names no tests.
pub fn words(sentence: &str) -> Vec<String> {
    let spaced = sentence.replace('’', "'").replace("n't", " not").replace('\'', " '").replace([',', '—'], " , ");
    let spaced = spaced.replace(" out of ", " ").replace(" of the ", " ").replace(" of ", " ");
    let parts = spaced.split(|letter: char| !letter.is_alphanumeric() && !",'.-_".contains(letter));
    parts.map(|word| word.trim_matches(['.', '-', '_'])).filter(|word| !word.is_empty()).map(String::from).collect()
}

pub fn is_in(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

/// Drops the number of a list item or heading, which claims nothing.
fn without_marker(line: &str) -> &str {
    let body = line.trim_start_matches(['#', ' ']);
    let rest = body.trim_start_matches(|letter: char| letter.is_ascii_digit());
    if rest.len() < body.len() && (rest.starts_with(". ") || rest.starts_with(") ")) { &rest[2..] } else { line }
}

fn without_addresses(line: &str) -> String {
    let mut kept = String::new();
    let mut rest = line;
    while let Some(start) = ["https://", "http://", "www."].iter().filter_map(|scheme| rest.find(scheme)).min() {
        kept += &rest[..start];
        rest = rest[start..].trim_start_matches(|letter: char| letter.is_ascii_graphic() && letter != ')');
    }
    kept + rest
}

fn split(line: &str) -> Vec<String> {
    let mut sentences = vec![String::new()];
    let mut letters = line.chars().peekable();
    while let Some(letter) = letters.next() {
        if "。！？；".contains(letter) || (".!?;".contains(letter) && letters.peek().is_none_or(|next| *next == ' '))
        {
            sentences.push(String::new());
        } else if let Some(sentence) = sentences.last_mut() {
            sentence.push(letter);
        }
    }
    sentences.retain(|sentence| !sentence.trim().is_empty());
    sentences
}
