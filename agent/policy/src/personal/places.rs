//! Street addresses: a word for a street with a house number where that language puts it.

use crate::text::fold;

/// These follow a number and a name: "12 High Street".
const AFTER_NAME: &str = "street st avenue ave road rd boulevard blvd lane ln drive dr terrace parkway pkwy highway \
    hwy crescent court ct way place square";
/// These have a number just before them, or after the name: "3 rue Haute", "Calle Mayor 5".
const BEFORE_NAME: &str = "rue avenue boulevard allée chemin impasse quai calle avenida avda av paseo carrera plaza \
    rua travessa alameda rodovia viale piazza corso vicolo улица ул проспект переулок пер шоссе бульвар набережная \
    jalan jl đường phố ngõ hẻm sokak sokağı sok caddesi cad mahallesi mah bulvarı straße str allee platz";
const ENDINGS: [&str; 7] = ["strasse", "str", "weg", "platz", "allee", "gasse", "damm"];
/// Words between a number and "way" or "drive" that show a sentence or a product.
const NOT_NAMES: &str = "the a an of to on in for by and or is gb tb hard usb flash wheel best km miles minutes";
/// In an unspaced script: a mark of a street or district, and what follows the house number.
const MARKS: [(&str, &str); 2] = [("路街道巷弄", "号號"), ("区市町村目", "丁番号-−")];

pub fn has_street_address(text: &str) -> bool {
    let lists = [AFTER_NAME, BEFORE_NAME, NOT_NAMES].map(fold);
    text.lines().any(|line| has_spaced(line, &lists) || has_italian(line) || has_unspaced(line))
}

fn is_house_number(word: &str) -> bool {
    let digits = word.bytes().take_while(u8::is_ascii_digit).count();
    (1..=5).contains(&digits) && word.len() <= digits + 1
}

fn has_spaced(line: &str, [after_name, before_name, not_names]: &[String; 3]) -> bool {
    let folded = fold(line);
    let words: Vec<_> = folded.split_whitespace().filter(|word| *word != ",").collect();
    let is_in = |list: &str, word: &str| list.split(' ').any(|known| known == word);
    let is_year = |word: &str| word.len() == 4 && (word.starts_with("19") || word.starts_with("20"));
    let number_at = |at: usize| words.get(at).is_some_and(|word| is_house_number(word) && !is_year(word));
    words.iter().enumerate().any(|(at, word)| {
        let is_named =
            |from: usize| is_house_number(words[from]) && !words[from..at].iter().any(|it| is_in(not_names, it));
        let is_compound = ENDINGS.iter().any(|ending| word.len() > ending.len() + 2 && word.ends_with(ending));
        (is_in(after_name, word) && (2..=4).filter_map(|back| at.checked_sub(back)).any(is_named))
            || (is_in(before_name, word) && (number_at(at.wrapping_sub(1)) || (at + 1..at + 6).any(number_at)))
            || (is_compound && number_at(at + 1))
    })
}

/// "Via" is also English, so the name after it must have a capital.
fn has_italian(line: &str) -> bool {
    let words: Vec<_> = line.split([' ', ',']).filter(|word| !word.is_empty()).collect();
    (0..words.len()).filter(|at| words[*at] == "Via").any(|at| {
        let rest = &words[at + 1..words.len().min(at + 5)];
        let number = rest.iter().position(|word| is_house_number(word.trim_end_matches('.')));
        number.is_some_and(|number| rest[..number].iter().any(|word| word.starts_with(char::is_uppercase)))
    })
}

fn has_unspaced(line: &str) -> bool {
    let letters: Vec<_> = line.chars().filter(|letter| !letter.is_whitespace()).collect();
    let is_digit = |at: usize| letters.get(at).is_some_and(char::is_ascii_digit);
    let has_number = line.contains(|letter: char| letter.is_ascii_digit());
    let is_numbered = |end: usize| {
        let before = &letters[end.saturating_sub(9)..end];
        MARKS.iter().any(|(streets, ends)| ends.contains(letters[end]) && before.iter().any(|it| streets.contains(*it)))
    };
    let is_korean_road = |at: usize| {
        "로길".contains(letters[at])
            && is_digit(at + 1)
            && letters[at.saturating_sub(8)..at].iter().any(|letter| "시구군".contains(*letter))
    };
    (1..letters.len()).any(|at| (is_digit(at - 1) && !is_digit(at) && is_numbered(at)) || is_korean_road(at))
        || (has_number && ["ถนน", "ซอย", "แขวง", "ตำบล"].iter().any(|word| line.contains(word)))
}
