use deskhand_office_testing::assert_has;
use lopdf::{Object, Stream, dictionary};

use crate::{Folder, document, folder, line, saved};

fn read(content: &str) -> String {
    folder(&[content]).ok("read a.pdf").stdout
}

fn prose(side: &str, row: u32) -> String {
    format!("{side} line {row} of some running prose")
}

#[test]
fn columns_of_prose_are_read_in_turn() {
    let column = |x, side| (0..5).map(|row| line(x, 700 - 12 * row, &prose(side, row))).collect::<String>();
    let text = read(&(column(50, "left") + &column(320, "right") + &line(50, 620, "The end")));
    let lines = |side| (0..5).map(|row| prose(side, row)).collect::<Vec<_>>().join("\n");
    assert_eq!(text, format!("## Page 1\n\n{}\n\n{}\n\nThe end\n", lines("left"), lines("right")));
}

#[test]
fn the_same_text_drawn_row_by_row_is_a_table() {
    let row = |row| line(50, 700 - 12 * row, &prose("left", row)) + &line(320, 700 - 12 * row, &prose("right", row));
    assert_has(
        &read(&(0..5).map(row).collect::<String>()),
        &[&format!("| {} | {} |", prose("left", 3), prose("right", 3))],
    );
}

#[test]
fn an_empty_cell_keeps_the_next_in_its_column() {
    let cells = [(50, 700, "Item"), (200, 700, "Debit"), (300, 700, "Credit"), (50, 686, "Rent"), (200, 686, "900")];
    let cells = cells.into_iter().chain([(300, 672, "50"), (50, 672, "Refund")]);
    let text = read(&cells.map(|(x, y, text)| line(x, y, text)).collect::<String>());
    assert_has(&text, &["| Rent | 900 |  |\n| Refund |  | 50 |"]);
}

#[test]
fn overprinted_letters_and_accents_read_as_they_look() {
    let bold = line(50, 700, "Bold") + "1 0 0 1 0.3 0 cm " + &line(50, 700, "Bold");
    assert_eq!(read(&(bold + r"BT /F 10 Tf 50 688 Td [(caf) -110 (\302) 445 (e)] TJ ET")), "## Page 1\n\nBold\ncafé\n");
}

#[test]
fn a_letter_is_not_taken_for_a_repeat_of_one_in_another_size() {
    assert_has(&read(&(line(50, 700, "10") + "BT /F 20 Tf 100 600 Td (10) Tj ET")), &["10\n\n10"]);
}

#[test]
fn an_embedded_japanese_font_needs_no_table_of_its_text() {
    let mut pdf = document(&["BT /J 10 Tf 50 700 Td <938c8b9e> Tj ET"]);
    let (outlines, _) = hayro::hayro_interpret::font::StandardFont::Helvetica.get_font_data();
    let file = pdf.add_object(Stream::new(dictionary! { "Subtype" => "CIDFontType0C" }, (*outlines).as_ref().into()));
    let collection =
        dictionary! { "Registry" => Object::string_literal("Adobe"), "Ordering" => Object::string_literal("Japan1") };
    let glyphs = dictionary! {
        "Subtype" => "CIDFontType0", "CIDSystemInfo" => collection, "FontDescriptor" => dictionary! { "FontFile3" => file },
    };
    let font = pdf.add_object(dictionary! {
        "Subtype" => "Type0", "BaseFont" => "ABCDEF+Mincho", "Encoding" => "90ms-RKSJ-H", "DescendantFonts" => vec![glyphs.into()],
    });
    let page = pdf.get_pages()[&1];
    pdf.get_dictionary_mut(page).unwrap().set("Resources", dictionary! { "Font" => dictionary! { "J" => font } });
    assert_eq!(Folder::with("a.pdf", saved(pdf)).ok("read a.pdf").stdout, "## Page 1\n\n東京\n");
}

#[test]
fn a_scan_is_told_from_a_blank_page_and_from_text() {
    let folder = folder(&["600 0 0 800 0 0 cm /P Do", "", &line(50, 700, "Words")]);
    assert_has(&folder.ok("read a.pdf --pages 1").stdout, &["is a scan"]);
    assert_has(
        &folder.ok("read a.pdf --pages 2- --max-rows 1").stdout,
        &["is blank", "1 more page not shown, from page 3"],
    );
    assert_eq!(folder.ok("read a.pdf --pages 3").stdout, "## Page 3\n\nWords\n");
}

#[test]
fn check_finds_text_that_runs_off_the_page() {
    let output = folder(&[&line(50, 700, "Fits"), &line(580, 700, "Does not fit")]).run("check a.pdf");
    assert_eq!((output.exit_code, &output.stdout[..]), (1, &b"a.pdf: page 2: text runs off the edge\n"[..]));
}
