use deskhand_office_testing::assert_has;
use lopdf::{Dictionary, Document, Object, Stream, dictionary, text_string};

use crate::{Folder, document, folder, line, rectangle, saved};

fn holds(bytes: &[u8], text: &str) -> bool {
    bytes.windows(text.len()).any(|window| window == text.as_bytes())
}

#[test]
fn pages_are_taken_from_several_files_in_the_order_given() {
    let [one, two, three] = ["One", "Two", "Three"].map(|text| line(50, 700, text));
    let folder = folder(&[&one, &two]).and("b.pdf", saved(document(&[&three])));
    assert_eq!(folder.ok("convert a.pdf b.pdf c.pdf --pages 3,1,1").stdout, "Wrote c.pdf: 3 pages\n");
    assert_eq!(folder.ok("read c.pdf").stdout, "## Page 1\n\nThree\n\n## Page 2\n\nOne\n\n## Page 3\n\nOne\n");
}

#[test]
fn a_page_that_is_left_out_is_not_in_the_file_though_a_link_led_to_it() {
    let mut pdf = document(&[&line(50, 700, "Public"), &(line(50, 700, "Salaries") + "/P Do")]);
    let pages = pdf.get_pages();
    let link = pdf.add_object(dictionary! { "Subtype" => "Link", "Dest" => vec![pages[&2].into(), "Fit".into()] });
    pdf.get_dictionary_mut(pages[&1]).unwrap().set("Annots", vec![link.into()]);
    let folder = Folder::with("a.pdf", saved(pdf));
    folder.ok("convert a.pdf first.pdf --pages 1");
    folder.ok("convert a.pdf second.pdf --pages 2");
    let found = |name| ["Public", "Salaries", "pixels"].map(|text| holds(&folder.bytes(name), text));
    assert_eq!([found("first.pdf"), found("second.pdf")], [[true, false, false], [false, true, true]]);
}

/// A checkbox `agree`, radio buttons `size` and a text field `code`.
fn form() -> Folder {
    let mut pdf = document(&[&line(70, 702, "I accept the terms")]);
    let look = pdf.add_object(Stream::new(Dictionary::new(), Vec::new()));
    let widget = |pdf: &mut Document, mut widget: Dictionary, state: &str| {
        widget.set("Subtype", "Widget");
        widget.set("Rect", rectangle([50, 700, 60, 710]));
        widget.set("AP", dictionary! { "N" => dictionary! { state => look, "Off" => look } });
        Object::from(pdf.add_object(widget))
    };
    let size = pdf.new_object_id();
    let buttons = ["S", "L"].map(|state| widget(&mut pdf, dictionary! { "Parent" => size }, state)).to_vec();
    pdf.set_object(
        size,
        dictionary! { "FT" => "Btn", "Ff" => 1 << 15, "T" => text_string("size"), "Kids" => buttons.clone() },
    );
    let agree = widget(&mut pdf, dictionary! { "FT" => "Btn", "T" => text_string("agree") }, "Yes");
    let code = widget(&mut pdf, dictionary! { "FT" => "Tx", "T" => text_string("code"), "MaxLen" => 3 }, "Yes");
    let page = pdf.get_pages()[&1];
    pdf.get_dictionary_mut(page).unwrap().set("Annots", [buttons, vec![agree.clone(), code.clone()]].concat());
    pdf.catalog_mut().unwrap().set("AcroForm", dictionary! { "Fields" => vec![size.into(), agree, code] });
    Folder::with("a.pdf", saved(pdf))
}

fn fill(field: &str, value: &str) -> String {
    format!(
        r#"edit a.pdf '[{{"op":"fill","field":"agree","value":true}},{{"op":"fill","field":"{field}","value":{value}}}]'"#
    )
}

#[test]
fn buttons_are_filled_and_keep_their_values_through_a_merge() {
    let folder = form();
    assert_has(&folder.ok("inspect a.pdf").stdout, &["near \"I accept the terms\"", "options \"S\", \"L\""]);
    folder.ok(&fill("size", "\"L\""));
    let pdf = Document::load_mem(&folder.bytes("a.pdf")).unwrap();
    let widgets = pdf.get_page_annotations(pdf.get_pages()[&1]).unwrap();
    let shown: Vec<_> = widgets.iter().filter_map(|widget| widget.get(b"AS").and_then(Object::as_name).ok()).collect();
    assert_eq!(shown, [&b"Off"[..], b"L", b"Yes"]);
    folder.ok("convert a.pdf a.pdf both.pdf");
    assert_has(&folder.ok("read both.pdf").stdout, &["- form1.size: L", "- form2.agree: Yes"]);
}

#[test]
fn one_bad_operation_leaves_the_form_as_it_was() {
    let folder = form();
    folder.fails(&fill("size", "\"XL\""), &["operation 2", "has no option \"XL\"", "\"S\", \"L\""]);
    folder.fails(&fill("code", "1234"), &["holds 3 characters"]);
    folder.fails(&fill("colour", "1"), &["\"colour\"", "office inspect"]);
}
