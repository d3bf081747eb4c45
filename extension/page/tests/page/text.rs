use deskhand_page::text;

use crate::html::page;

#[test]
fn hidden_text_is_left_out() {
    assert_eq!(text::whole(&page("<p>Shown</p><p hidden>Hidden</p>")), "Shown");
}
