//! Seeded checks of the matchers against plain definitions of what they must give.

use deskhand_shell_patterns::{
    Dialect, Extent, Ignore, PathGlob, Regex, Syntax, Wildcard, WildcardOptions, expand_braces,
};
use fastrand::Rng;

fn string(random: &mut Rng, pieces: &[&str], most: usize) -> String {
    (0..random.usize(..=most)).map(|_| pieces[random.usize(..pieces.len())]).collect()
}

fn places(text: &str) -> impl DoubleEndedIterator<Item = usize> + Clone {
    (0..=text.len()).filter(|at| text.is_char_boundary(*at))
}

/// The longest part of `text` that fits, of those that start first.
fn leftmost_longest(text: &str, fits: impl Fn(&str) -> bool) -> Option<std::ops::Range<usize>> {
    let from = |start| places(text).rev().filter(move |end| *end >= start).map(move |end| start..end);
    places(text).flat_map(from).find(|range| fits(&text[range.clone()]))
}

fn whole(pattern: &str) -> Result<Regex, String> {
    Regex::new(pattern, Dialect { extent: Extent::Whole, ..Syntax::Extended.into() })
}

#[test]
fn posix_patterns_take_the_leftmost_longest_match() {
    let mut random = Rng::with_seed(1);
    let pieces = ["a", "b", "é", ".", "a?", "b*", "[ab]+", ".?", "|", "(a|ab)", "(ab)?", "(b|ba)*", "a{1,2}"];
    for _ in 0..500 {
        let pattern = string(&mut random, &pieces, 5);
        let (regex, whole) = (Regex::new(&pattern, Syntax::Extended).unwrap(), whole(&pattern).unwrap());
        for _ in 0..8 {
            let text = string(&mut random, &["a", "b", "ab", "é"], 5);
            let expected = leftmost_longest(&text, |part| whole.is_match(part.as_bytes()).unwrap());
            assert_eq!(regex.find_at(text.as_bytes(), 0).unwrap(), expected, "{pattern} in {text}");
            assert_eq!(regex.captures_at(text.as_bytes(), 0).unwrap().map(|groups| groups.whole()), expected);
        }
    }
}

#[test]
fn a_block_is_searched_as_its_lines_would_be() {
    let mut random = Rng::with_seed(2);
    let pieces = ["a", "b", "^", "$", r"\s", "[^a]*", "|", r"\b", "(?<=a)", "(?=b)", "(?!a)", r"\K", r"(.)\1", r"\z"];
    for _ in 0..500 {
        let pattern = string(&mut random, &pieces, 4);
        let by_line = Regex::new(&pattern, Dialect { is_by_line: true, ..Syntax::Perl.into() }).unwrap();
        let alone = Regex::new(&pattern, Syntax::Perl).unwrap();
        let text = string(&mut random, &["a", "b", " ", "\n"], 12);
        let found = by_line.find_line(text.as_bytes(), 0, b'\n').unwrap().map(|line| &text[line]);
        assert_eq!(found, text.lines().find(|line| alone.is_match(line.as_bytes()).unwrap()), "{pattern} in {text:?}");
    }
}

#[test]
fn any_pattern_is_refused_or_matches_within_its_haystack() {
    let mut random = Rng::with_seed(3);
    let pieces: Vec<&str> =
        r"a é \ ( ) [ ] { } 1 , * + ? | ^ $ - : . < > = ! x Q k [: :] (? (.)\1 (?<=.) \K \( \) \{ \}"
            .split(' ')
            .collect();
    for _ in 0..1_500 {
        let pattern = string(&mut random, &pieces, 7);
        for syntax in [Syntax::Basic, Syntax::Extended, Syntax::Egrep, Syntax::Awk, Syntax::Emacs, Syntax::Perl] {
            let dialect = Dialect { is_bytes: random.bool(), ..syntax.into() };
            let Ok(regex) = Regex::new(&pattern, dialect) else { continue };
            let haystack = b"a1,\xff\xc3\xa9 (x)\xf0";
            assert!(regex.scan(haystack).all(|found| haystack.get(found.unwrap()).is_some()), "{pattern}");
        }
    }
}

#[test]
fn awk_reads_string_escapes() {
    let find = |pattern, text: &str| Regex::new(pattern, Syntax::Awk).unwrap().find_at(text.as_bytes(), 0).unwrap();
    assert_eq!(find(r"[\t\]\/]+", "at\t]/"), Some(2..5));
    assert_eq!(find(r"\y\101\x42{", "xAB{ AB{"), Some(5..8));
}

#[test]
fn hopeless_patterns_end_in_an_error() {
    assert!(Regex::new(&format!("{}a{}", "(".repeat(5_000), ")".repeat(5_000)), Syntax::Extended).is_err());
    assert!(Regex::new(&format!("a{}", "*".repeat(5_000)), Syntax::Extended).is_err());
    assert!(Regex::new("a{99999}", Syntax::Extended).is_err());
}

#[test]
fn wildcards_agree_with_regular_expressions() {
    let mut random = Rng::with_seed(4);
    let pairs = [
        ("a", "a"),
        ("é", "é"),
        ("*", ".*"),
        ("?", "."),
        ("[!a]", "[^a]"),
        (r"\*", r"\*"),
        ("+(a|bé)", "(a|bé)+"),
        ("*(b*(a))", "(ba*)*"),
        ("?(ab)", "(ab)?"),
        ("@(b|)", "(b|)"),
        ("!(a)", "(|[^a]|..+)"),
    ];
    for round in 0..600 {
        let kinds = if round % 2 == 0 { 6 } else { pairs.len() };
        let (pattern, regex): (String, String) = (0..random.usize(..5)).map(|_| pairs[random.usize(..kinds)]).unzip();
        let wildcard = Wildcard::with(&pattern, WildcardOptions { extglob: true, ..Default::default() });
        let regex = whole(&regex).unwrap();
        let fits = |part: &str| regex.is_match(part.as_bytes()).unwrap();
        for _ in 0..8 {
            let text = &string(&mut random, &["a", "b", "é", "*"], 6);
            let ends: Vec<_> = places(text).filter(|at| fits(&text[..*at])).collect();
            let starts: Vec<_> = places(text).filter(|at| fits(&text[*at..])).collect();
            let got = [false, true].map(|longest| [wildcard.prefix(text, longest), wildcard.suffix(text, longest)]);
            let expected = [[ends.first(), starts.last()], [ends.last(), starts.first()]];
            assert_eq!(got, expected.map(|pair| pair.map(Option::<&usize>::copied)), "{pattern} on {text}");
            assert_eq!(wildcard.is_match(text), fits(text), "{pattern} on {text}");
            assert_eq!(wildcard.find_at(text, 0), leftmost_longest(text, fits), "{pattern} on {text}");
        }
    }
}

#[test]
fn many_stars_on_a_long_text_finish() {
    let (wildcard, text) = (Wildcard::new(&format!("{}b", "*a".repeat(30))), "a".repeat(100_000));
    assert!(!wildcard.is_match(&text));
    assert_eq!((wildcard.find_at(&text, 0), wildcard.prefix(&text, true)), (None, None));
}

#[test]
fn only_two_stars_cross_directories() {
    let matching = |glob| ["a", "a/b", "a/x/y/b", "x/a/b"].map(|path| PathGlob::new(glob, false).is_match(path));
    assert_eq!(matching("a/**/b"), [false, true, true, false]);
    assert_eq!(matching("**/a/*"), [false, true, false, true]);
    assert_eq!(matching("a/**"), [false, true, true, false]);
    assert_eq!(matching("*"), [true, false, false, false]);
}

#[test]
fn an_inner_ignore_file_overrules_an_outer() {
    let ignore = Ignore::default().with("", b"# note\n*.log\r\n/top\nbuild/\n").with("src", b"!keep.log\n");
    let paths = ["a.log", "src/x/keep.log", "srcs/keep.log", "top", "src/top", "src/build"];
    assert_eq!(paths.map(|path| ignore.is_ignored(path, false)), [true, false, true, true, false, false]);
    assert!(ignore.is_ignored("src/build", true));
}

#[test]
fn braces_nest() {
    let mut expanded = expand_braces(r"{a,b{,c}}[{]\{").unwrap();
    expanded.sort();
    assert_eq!(expanded, [r"a[{]\{", r"b[{]\{", r"bc[{]\{"]);
}
