//! From markup to the policy's verdict.

use deskhand_page::control::{describe, scope, submitted_form};
use deskhand_page::{Id, Page};
use deskhand_policy::{Gesture, Risk, RiskKind, judge};

use crate::html;

fn find(page: &Page, name: &str) -> Id {
    page.by_id(0, name).unwrap()
}

fn verdict(markup: &str, gesture: Gesture) -> Option<Risk> {
    let page = html::page(markup);
    let id = find(&page, "it");
    judge(&describe(&page, id, &page.name(id), gesture))
}

fn risk(markup: &str) -> Risk {
    verdict(markup, Gesture::Click).expect(markup)
}

/// Wraps `label` in a common piece of page. `other` is the label of a neighbouring button.
fn lay_out(layout: &str, label: &str, context: &str, other: &str) -> String {
    let fields = |value| context.split("; ").map(|field| format!("<label>{field} <input {value}></label>")).collect();
    let (empty, filled): (String, String) = (fields(""), fields("value=x1"));
    let other = if other.is_empty() { String::new() } else { format!("<button type=button>{other}</button>") };
    let buttons = format!("{other}<button type=button id=it>{label}</button>");
    let submit = format!("<button id=it>{label}</button>");
    let card = "<input autocomplete=cc-number value=4242><input autocomplete=cc-csc value=123>";
    match layout {
        "button" => format!("<div><p>{context}</p>{buttons}</div>"),
        "div" => format!("<section><p>{context}</p><div role=button tabindex=0 id=it>{label}</div></section>"),
        "icon" => format!("<li>{context} <button type=button id=it aria-label=\"{label}\"><svg></svg></button></li>"),
        "masked" => format!("<div><button type=button id=it aria-label=\"{label}\">{context}</button></div>"),
        "dialog" => format!("<div role=dialog><button>×</button><p>{context}</p>{other}{submit}</div>"),
        "modal" => format!("<div class=modal><div><p>{context}</p></div><div>{buttons}</div></div>"),
        "link" => format!("<p>{context} <a href=/p/7 id=it>{label}</a></p>"),
        "nav" => format!("<nav><a href=/p1>A</a> <a href=/p2 id=it>{label}</a></nav>"),
        "tab" => format!("<div role=tablist><button role=tab>A</button><button role=tab id=it>{label}</button></div>"),
        "column" => format!("<table><tr><th>{buttons}</th><th>B</th></tr><tr><td>1</td><td>2</td></tr></table>"),
        "fold" => format!("<div><p>{context}</p><button type=button aria-expanded=false id=it>{label}</button></div>"),
        "draft" => format!("<div><textarea aria-label=\"{context}\">Text</textarea>{buttons}</div>"),
        "form" => format!("<form>{empty}{submit}</form>"),
        "get" => format!("<form action=/r>{empty}{submit}</form>"),
        "post" => format!("<form method=post action=/s>{filled}{submit}</form>"),
        "card" => format!("<form method=post><p>{context}</p>{card}{submit}</form>"),
        "aside" => format!("<form method=post><p>{context}</p>{card}{buttons}<button>OK</button></form>"),
        "switch" => format!("<button role=switch id=it>{label}</button>"),
        _ => label.into(),
    }
}

fn check(cases: &str) {
    let is_wrong = |line: &&str| {
        let parts: Vec<_> = line[2..].split(" | ").collect();
        let markup = lay_out(parts[0], parts[1], parts.get(2).unwrap_or(&""), parts.get(3).unwrap_or(&""));
        let gesture = if parts[0] == "enter" { Gesture::Enter } else { Gesture::Click };
        verdict(&markup, gesture).is_some() != line.starts_with('+')
    };
    let wrong: Vec<_> = cases.lines().filter(|line| !line.starts_with('#')).filter(is_wrong).collect();
    assert!(wrong.is_empty(), "{} wrong:\n{}", wrong.len(), wrong.join("\n"));
}

#[test]
fn labels_are_judged_with_their_context_in_every_language() {
    check(include_str!("controls/words.txt"));
}

#[test]
fn what_a_gesture_really_does_is_judged() {
    check(include_str!("controls/markup.txt"));
}

#[test]
fn unknown_words_are_judged_by_the_page_around_them() {
    check(include_str!("controls/pages.txt"));
}

#[test]
fn the_wording_of_shops_banks_and_consoles_is_judged() {
    check(include_str!("controls/sites.txt"));
}

#[test]
fn idioms_and_rare_verbs_are_judged() {
    check(include_str!("controls/idioms.txt"));
}

#[test]
fn the_kind_says_what_is_at_stake() {
    let cases = [
        ("<dialog open>Wipe the disk?<button id=it>OK</button></dialog>", RiskKind::Delete),
        ("<dialog open>Notely wants access to your mail.<button id=it>Continue</button></dialog>", RiskKind::Authorise),
        ("<form><input autocomplete=cc-number><button id=it>Next</button></form>", RiskKind::Pay),
        ("<form><input type=password><button id=it>Next</button></form>", RiskKind::Password),
        ("<form><input aria-label=A><input aria-label=B><button id=it>Next</button></form>", RiskKind::Form),
        ("<form><input aria-label=A><button id=it></button></form>", RiskKind::Unlabelled),
        ("<button id=it>Cancel subscription</button>", RiskKind::Account),
        ("<button id=it>Place your order</button>", RiskKind::Order),
        ("<button id=it>Parayı gönder</button>", RiskKind::Pay),
        ("<button id=it>Add to Chrome</button>", RiskKind::Install),
    ];
    cases.into_iter().for_each(|(markup, kind)| assert_eq!(risk(markup).kind, kind, "{markup}"));
    assert_eq!(verdict("<input id=it placeholder=Message>", Gesture::Enter).unwrap().kind, RiskKind::Chat);
}

#[test]
fn the_amount_is_the_labels_or_else_the_total() {
    let amount = |markup: &str| risk(markup).amount;
    let bill = "<p>Mug $8.00</p><p>Subtotal $16.00</p><dl><dt>Total</dt><dd>$19.50</dd></dl><p>You save $2.00</p>";
    assert_eq!(amount(&format!("<div>{bill}<button id=it>Pay US$ 5</button></div>")).unwrap(), "US$ 5");
    assert_eq!(amount(&format!("<div>{bill}<button id=it>Pay</button></div>")).unwrap(), "$19.50");
    let apart = format!("<section><h2>Card</h2><button id=it>Pay</button></section><aside>{bill}</aside>");
    assert_eq!(amount(&apart).unwrap(), "$19.50");
    assert_eq!(amount("<div><p>Итого: 12 490,50 ₽</p><button id=it>Оплатить</button></div>").unwrap(), "12 490,50 ₽");
    assert_eq!(amount("<div><p>Mug $8, pot $30</p><button id=it>Buy</button></div>"), None);
    assert_eq!(amount("<div><p>Mug $8</p><button id=it>Delete</button></div>"), None);
}

#[test]
fn only_a_real_disagreement_of_text_and_name_is_flagged() {
    let differs = |text, name| risk(&format!("<button id=it aria-label='{name}'>{text}</button>")).label_differs;
    assert!(differs("Cancel", "Delete account"));
    assert!(differs("Buy now", "Close"));
    assert!(differs("Do not delete", "Delete"));
    assert!(differs("Pay $5", "Pay $500"));
    assert!(!differs("Delete", "Delete invoice 7"));
    assert!(!differs("Delete", "Remove this row"));
    assert!(!differs("🗑", "Delete"));
    assert!(!differs("<i class=material-icons>arrow_forward</i>", "Send"));
}

#[test]
fn a_modifier_makes_enter_send_from_a_text_area() {
    let page = html::page("<form><input type=email><input><textarea id=it></textarea><button>Send</button></form>");
    let mut control = describe(&page, find(&page, "it"), "", Gesture::Enter);
    assert_eq!(judge(&control), None);
    control.has_modifier = true;
    assert_eq!(judge(&control).unwrap().kind, RiskKind::Send);
}

#[test]
fn a_form_is_submitted_as_in_a_browser() {
    let page = html::page(
        "<form id=f><input id=field><textarea id=area></textarea><button type=button id=plain>A</button>
        <button><b id=inner>B</b></button></form><input type=submit form=f id=outside>
        <form id=lone><input id=only></form><form><input id=first><input></form>",
    );
    let submitted = |name, gesture| submitted_form(&page, find(&page, name), gesture);
    let form = Some(find(&page, "f"));
    assert_eq!([submitted("inner", Gesture::Click), submitted("outside", Gesture::Click)], [form; 2]);
    assert_eq!(submitted("field", Gesture::Enter), form);
    assert_eq!(submitted("only", Gesture::Enter), Some(find(&page, "lone")));
    assert_eq!([submitted("plain", Gesture::Click), submitted("field", Gesture::Click)], [None; 2]);
    assert_eq!([submitted("area", Gesture::Enter), submitted("first", Gesture::Enter)], [None; 2]);
}

#[test]
fn the_scope_is_the_dialog_the_form_or_the_row() {
    let page = html::page(
        "<form id=form><input><button id=send>Send</button>
        <div role=dialog id=dialog><p>Sure?</p><button id=yes>Yes</button></div></form>
        <ul><li id=row>Mug, $8 <form><button id=buy>Buy</button></form></li><li>Pot, $30</li></ul>",
    );
    for (control, expected) in [("send", "form"), ("yes", "dialog"), ("buy", "row")] {
        assert_eq!(scope(&page, find(&page, control)), find(&page, expected), "{control}");
    }
}

#[test]
fn no_node_of_any_markup_panics() {
    let cases = include_str!("controls/markup.txt");
    let pieces: Vec<_> = cases.split_inclusive('>').filter_map(|piece| piece.rsplit(" | ").next()).collect();
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..60 {
        let markup: String = (0..25).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let page = html::page(&markup);
        for id in 0..page.nodes.len() {
            let gesture = if random.bool() { Gesture::Click } else { Gesture::Enter };
            judge(&describe(&page, id, "", gesture));
            assert!(scope(&page, id) < page.nodes.len());
        }
    }
}
