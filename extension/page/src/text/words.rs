//! The words in class names, which say what a page's author took a part to be.

use crate::Node;

/// The words of `productCard__unit-price`, in lower case.
pub fn split(name: &str) -> Vec<String> {
    let (mut words, mut is_after_lower) = (vec![String::new()], false);
    for letter in name.chars() {
        if !letter.is_alphanumeric() || (letter.is_uppercase() && is_after_lower) {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| letter.is_alphanumeric()) {
            word.extend(letter.to_lowercase());
        }
        is_after_lower = letter.is_lowercase();
    }
    words.retain(|word| !word.is_empty());
    words
}

pub fn classes(node: &Node) -> impl Iterator<Item = &str> {
    node.attribute("class").unwrap_or_default().split_whitespace()
}

/// The words of each class, of the `id` and of a custom element's tag.
pub fn names(node: &Node) -> impl Iterator<Item = Vec<String>> {
    let custom = Some(node.tag.as_str()).filter(|tag| tag.contains('-'));
    classes(node).chain(node.attribute("id")).chain(custom).map(split)
}

/// Whether a list of words with single spaces between them has this one.
pub fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known == word)
}
