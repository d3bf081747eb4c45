//! Pages and messages can hold anything.

use std::time::Instant;

use deskhand_policy::*;

use crate::address;

const PIECES: &str = "delete|pay |and|not|, |.|?| |\n|$|€|Rp|1|0|42 |-|(|)|[|]|+|@|/|:|://|http://|a.example|*|%|%ff|=|\
    削除|して|しない|円|ลบ|การ|İ|ß|é|\u{301}|\u{200b}|𝐁|🗑|Via |路|号|DE89|A|order |history|X |my |slack|'";

fn use_everywhere(text: &str, is_entered: bool) {
    let field = Field { label: text.into(), name: text.into(), ..Field::default() };
    let form = Form { fields: vec![field.clone()], hints: text.into(), ..Form::default() };
    let control = Control { name: text.into(), context: text.into(), form, ..Control::default() };
    let risk = judge(&Control { entered: is_entered.then_some(field), address: text.into(), ..control });
    assert!(risk.and_then(|risk| risk.amount).is_none_or(|amount| text.contains(&amount)));
    judge_dialog(text);
    judge_link(text, text);
    personal_data(text);
    Mentions::new(&[text.into()]).names_site(&address("a.example"));
    if let Some(pattern) = Firewall::normalise_pattern(text) {
        assert_eq!(Firewall::normalise_pattern(&pattern), Some(pattern), "{text}");
    }
}

#[test]
fn no_text_panics() {
    let pieces: Vec<_> = PIECES.split('|').collect();
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..3000 {
        let mut text: String = (0..random.usize(..10)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        text.extend(random.bool().then(|| random.char(..)));
        use_everywhere(&text, random.bool());
    }
}

#[test]
fn time_grows_with_the_length_of_the_text() {
    for piece in ["delete ", "the pay ", "and ", "1 ", "$1 ", "a.example)", "x ", "削除", "12-", "a@", "close z "] {
        let time = |count: usize| {
            let (text, start) = (piece.repeat(count), Instant::now());
            use_everywhere(&text, false);
            start.elapsed()
        };
        let (short, long) = (time(150).max(time(150)), time(2400));
        assert!(long < short * 100 || time(2400) < short * 100, "{piece}: {short:?}, then {long:?}");
    }
}
