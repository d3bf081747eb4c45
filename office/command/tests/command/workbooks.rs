//! Writing and reading workbooks. The browser tests have LibreOffice judge the same files.

use std::io::Cursor;

use calamine::{Data, Reader, Xlsx};
use rust_xlsxwriter::{Format, Workbook};

use crate::{Folder, assert_has, relationships, zipped};

fn open(folder: &Folder, name: &str) -> Xlsx<Cursor<Vec<u8>>> {
    Xlsx::new(Cursor::new(folder.bytes(name))).unwrap()
}

#[test]
fn cells_are_typed_and_formatted() {
    let text = "Cost,Rate,Paid,Post,Note,Year,Due,Born\n\"$1,200.5\",7.5%,true,01067,=1+1,2025,2025-01-31,1815-12-10\n";
    let folder = Folder::with("a.csv", text);
    let printed = folder.ok("convert a.csv out/new/a.xlsx");
    assert_eq!(printed.stdout, "Wrote out/new/a.xlsx: 1 sheet, \"a\" (1 row, 8 columns)\n");
    assert_has(&printed.stderr, &["starting with = as text"]);

    let mut book = open(&folder, "out/new/a.xlsx");
    let cells = book.worksheet_range("a").unwrap();
    let string = |text: &str| Data::String(text.into());
    let expected = [Data::Float(1200.5), Data::Float(0.075), Data::Bool(true), string("01067"), string("=1+1")];
    assert_eq!(cells[1][..5], expected);
    assert!(matches!(cells[1][6], Data::DateTime(day) if day.as_f64() == 45688.0));
    assert_eq!(cells[1][7], string("1815-12-10"));
    let styles = book.worksheet_style("a").unwrap();
    let code = |column| styles.get((1, column)).unwrap().number_format.clone().unwrap().format_code;
    assert_eq!([0, 1, 5, 6].map(code), ["\"$\"#,##0.00", "#,##0.0%", "0", "yyyy-mm-dd"]);
}

#[test]
fn the_header_is_frozen_and_the_filter_stops_above_the_total() {
    let folder = Folder::with("a.csv", "Report\n\nShop,Cost\nA,1\nB,2\nTotal,3\n");
    assert_has(&folder.ok("convert a.csv a.xlsx").stderr, &["line 1 \"Report\""]);
    let sheet = folder.part("a.xlsx", "xl/worksheets/sheet1.xml");
    assert_has(&sheet, &[r#"<pane ySplit="1""#, r#"state="frozen""#, r#"<autoFilter ref="A1:B3""#]);
    assert_has(&folder.ok("read a.xlsx").stdout, &["| Total | 3 |"]);
}

#[test]
fn wide_characters_get_twice_the_room() {
    let folder = Folder::with("a.csv", format!("A,B,C\n{},{},{}\n", "x".repeat(12), "字".repeat(12), "x".repeat(24)));
    folder.ok("convert a.csv a.xlsx");
    let widths = [r#"max="1" width="18."#, r#"max="2" width="31."#, r#"max="3" width="31."#];
    assert_has(&folder.part("a.xlsx", "xl/worksheets/sheet1.xml"), &widths);
}

#[test]
fn figures_in_a_mixed_summary_column_are_numbers() {
    let folder = Folder::with("a.csv", "Measure,Value\nBest shop,Oslo\nSales,1200.5\nPost,01067\n");
    folder.ok("convert a.csv a.xlsx");
    let cells = open(&folder, "a.xlsx").worksheet_range("a").unwrap();
    assert_eq!([&cells[2][1], &cells[3][1]], [&Data::Float(1200.5), &Data::String("01067".into())]);
}

#[test]
fn each_input_is_a_sheet_with_a_name_that_excel_allows() {
    let long = format!("{}.csv", "x".repeat(40));
    let names = ["a.csv", "old/A.csv", "y=1.csv", "[b].tsv", &long, "stdin"];
    let folder = names.iter().fold(Folder::default(), |folder, name| folder.and(name, "N\n1\n"));
    folder.ok(&format!("convert a.csv old/A.csv y=1.csv [b].tsv {long} Piped=- all.xlsx"));
    assert_eq!(open(&folder, "all.xlsx").sheet_names(), ["a", "A 2", "y=1", "b", &"x".repeat(31), "Piped"]);
}

#[test]
fn csv_is_safe_in_a_spreadsheet_and_plain_otherwise() {
    let plain = "Shop,Cost,Due\nA,-1.5,2025-01-31\n";
    let folder = Folder::with("a.csv", plain).and("b.csv", "Né\n=cmd|x\n@SUM(1)\n-2+3\n");
    folder.ok("convert a.csv b.csv all.xlsx");
    assert_has(&folder.ok("convert all.xlsx first.csv").stderr, &["--sheet takes another: \"b\""]);
    assert_eq!(folder.bytes("first.csv"), plain.as_bytes());
    folder.ok("convert all.xlsx second.csv --sheet B");
    assert_eq!(folder.bytes("second.csv"), "\u{feff}Né\n'=cmd|x\n'@SUM(1)\n'-2+3\n".as_bytes());
    folder.fails("convert all.xlsx x.csv --sheet c", &["no sheet \"c\"", "\"a\", \"b\""]);
}

fn ledger() -> Folder {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet().set_name("Sales").unwrap();
    sheet.write(1, 1, "Ledger").unwrap().write_row(3, 1, ["Shop", "Post", "Rate"]).unwrap();
    for (row, shop) in (4..).zip(["a|b", "*c*", "d\ne"]) {
        sheet.write(row, 1, shop).unwrap();
        sheet.write_with_format(row, 2, row, &Format::new().set_num_format("000")).unwrap();
        sheet.write_with_format(row, 3, 0.07, &Format::new().set_num_format("0%")).unwrap();
    }
    book.add_worksheet().set_name("Far").unwrap().write(0, 0, "near").unwrap().write(1_000_000, 16_000, "far").unwrap();
    book.add_worksheet().set_name("Spare").unwrap().set_hidden(true);
    Folder::with("a.xlsx", book.save_to_buffer().unwrap())
}

#[test]
fn read_shows_every_sheet_and_counts_the_rows_left_out() {
    let expected = r"## Sales

Ledger

| Shop | Post | Rate |
| --- | ---: | ---: |
| a\|b | 004 | 7% |
| \*c\* | 005 | 7% |

*1 more row not shown, of 3 in all.*

## Far

| near |  |
| --- | --- |
|  | far |

## Spare (hidden)

*Empty.*
";
    assert_eq!(ledger().ok("read a.xlsx --max-rows 2").stdout, expected);
}

#[test]
fn import_asks_which_of_several_tables() {
    let folder = Folder::with("a.csv", "Shop,Cost\nA,1\n");
    folder.ok("convert May=a.csv June=a.csv a.xlsx");
    folder.fails("import a.xlsx", &["\"May\", \"June\"", "--sheet NAME"]);
    let printed = folder.ok("import a.xlsx --all-sheets --source From");
    assert_eq!(printed.stdout, "Shop,Cost,From\nA,1,a.xlsx (May)\nA,1,a.xlsx (June)\n");
}

#[test]
fn import_takes_the_only_table() {
    let printed = ledger().ok("import a.xlsx --tsv");
    assert_has(&printed.stderr, &["one-column sheet \"Far\"", "hidden sheet \"Spare\""]);
    assert_eq!(printed.stdout, "Shop\tPost\tRate\na|b\t004\t0.07\n*c*\t005\t0.07\nd e\t006\t0.07\n");
}

#[test]
fn a_formula_without_a_result_does_not_pass_for_an_empty_cell() {
    let cells = r#"<c r="A1"><f>1+1</f><v/></c><c r="B1"><f>2+2</f><v>4</v></c><c r="C1" t="str"><f>""</f><v/></c>"#;
    let book = zipped(&[
        ("_rels/.rels", &relationships(&[("officeDocument", "xl/workbook.xml")])),
        ("xl/workbook.xml", r#"<workbook xmlns:r="urn:r"><sheets><sheet name="S" r:id="r0"/></sheets></workbook>"#),
        ("xl/_rels/workbook.xml.rels", &relationships(&[("worksheet", "worksheets/s.xml")])),
        ("xl/worksheets/s.xml", &format!(r#"<worksheet><sheetData><row r="1">{cells}</row></sheetData></worksheet>"#)),
    ]);
    let printed = Folder::with("a.xlsx", book).ok("read a.xlsx");
    assert_has(&printed.stdout, &["| =1+1 | 4 |\n"]);
    assert_has(&printed.stderr, &["no result for 1 formula"]);
}

#[test]
fn read_takes_any_csv_as_it_is_written() {
    let printed = Folder::with("a.csv", "Due;N\n01/02/2025;1.250;extra\n\"open\n").ok("read a.csv");
    assert_has(&printed.stdout, &["| 01/02/2025 | 1.250 | extra |", "| \"open |"]);
}

#[test]
fn any_text_survives_a_workbook() {
    let mut random = fastrand::Rng::with_seed(10);
    let pieces = ["a", "_", "_x0041_", "x", "00", "&", "&amp;", "<", "\"", "'", "\u{1b}", "\n", "字", "😀", " "];
    let mut text = || format!("a{}z", (0..5).map(|_| random.choice(pieces).unwrap()).collect::<String>());
    let texts: Vec<String> = (0..500).map(|_| text()).collect();
    let records: Vec<_> = texts.iter().map(|text| serde_json::json!({ "Note": text })).collect();
    let folder = Folder::with("a.json", serde_json::to_string(&records).unwrap());
    folder.ok(r#"convert "<Bo's & co>=a.json" a.xlsx"#);
    let cells = open(&folder, "a.xlsx").worksheet_range("<Bo's & co>").unwrap();
    assert_eq!(cells.rows().skip(1).map(|row| row[0].to_string()).collect::<Vec<_>>(), texts);
}

#[test]
fn a_sheet_prints_on_a4_and_on_its_side_only_when_wide() {
    for (columns, orientation) in [(6, "portrait"), (30, "landscape")] {
        let names: Vec<String> = (0..columns).map(|column| format!("Amount {column}")).collect();
        let folder = Folder::with("a.csv", format!("{}\n{}\n", names.join(","), vec!["1234567.5"; columns].join(",")));
        folder.ok("convert a.csv a.xlsx");
        assert_has(&folder.part("a.xlsx", "xl/worksheets/sheet1.xml"), &[r#"paperSize="9""#, orientation]);
        assert_eq!(open(&folder, "a.xlsx").worksheet_range("a").unwrap().width(), columns);
    }
}
