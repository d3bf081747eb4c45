//! The subcommands, run on files held in memory.

mod calculation;
mod changing;
mod structure;

use deskhand_office_testing::{Printed, assert_has};

deskhand_office_testing::folder_for!(deskhand_office_xlsx::run);

const SHEET: &str = "xl/worksheets/sheet1.xml";
const SALES: &str = "Date,Region,Units,Price\n2026-01-31,North,10,2.50\n2026-01-31,South,4,3.00\n2026-02-28,North,20,2.50\n\
    2026-02-28,South,6,3.00\n2026-03-31,North,30,2.50\n2026-03-31,South,10,3.00\n";

fn edit(folder: &Folder, operations: &str) -> Printed {
    folder.files.borrow_mut().insert("/tmp/operations.json".into(), operations.into());
    folder.ok("edit b.xlsx /tmp/operations.json")
}

fn book(operations: &str) -> Folder {
    let folder = Folder::with("/tmp/all.csv", SALES);
    edit(&folder, operations);
    folder
}

/// The workbook that the skill teaches.
fn sales() -> Folder {
    book(include_str!("../../../../skills/xlsx/SKILL.md").split("EOF").nth(1).unwrap().trim_start_matches('\''))
}

/// The rows of a range, each with its number.
fn cells(folder: &Folder, range: &str) -> String {
    folder.ok(&format!("inspect b.xlsx {range}")).stdout
}

/// The workbook with one passage of one part replaced, as another program might have written it.
fn altered(folder: &Folder, part: &str, old: &str, new: &str) -> Folder {
    let (bytes, xml) = (folder.bytes("b.xlsx"), folder.part("b.xlsx", part));
    assert_has(&xml, &[old]);
    let mut editor = deskhand_office_core::editor::Editor::open(&bytes).unwrap();
    editor.put(part, xml.replace(old, new).into());
    Folder::with("b.xlsx", editor.finish().unwrap())
}

#[test]
fn the_example_in_the_help_makes_a_sound_workbook() {
    let folder = book(deskhand_office_xlsx::HELP.split("EOF").nth(1).unwrap().trim_start_matches('\''));
    folder.ok("check b.xlsx");
    assert_has(
        &folder.ok("inspect b.xlsx").stdout,
        &["Table Sales at A1:B5", "Chart 1 \"North leads\"", "| Grand Total | 2095.5 |"],
    );
}

#[test]
fn appended_rows_reach_formulas_charts_and_pivots() {
    let folder =
        sales().and("april.csv", "region,Date,Price,Units\nNorth,2026-04-30,2.50,40\n=cmd,2026-04-30,1.00,7\n");
    edit(&folder, r#"[{"op":"chart","type":"line","data":"Data!E1:E7","categories":"Data!A2:A7","at":"Data!G1"}]"#);
    edit(&folder, r#"[{"op":"append","to":"Sales","csv":"april.csv"}]"#);
    assert_has(&cells(&folder, "Summary"), &["| North | 250 |"]);
    assert_has(
        &cells(&folder, "Data --formulas"),
        &["| 9 | 2026-04-30 | '=cmd | 7 | 1 | =Sales[[#This Row],[Units]]*"],
    );
    assert_has(&cells(&folder, "Pivot"), &["| Grand Total | 7 | 250 | 60 | 317 |"]);
    assert_has(&folder.part("b.xlsx", "xl/charts/chart1.xml"), &["<c:v>250</c:v>"]);
    assert_has(&folder.part("b.xlsx", "xl/charts/chart2.xml"), &["$E$2:$E$9", "<c:v>46142</c:v>"]);
    folder.ok("check b.xlsx");
}

#[test]
fn parts_that_an_edit_does_not_concern_keep_their_bytes() {
    let folder = sales();
    let parts = ["charts/chart1", "tables/table1", "pivotTables/pivotTable1", "styles", "worksheets/sheet2"];
    let read = || parts.map(|part| folder.part("b.xlsx", &format!("xl/{part}.xml")));
    let before = read();
    folder.ok("set b.xlsx Z90=5");
    assert_eq!(read(), before);
}

#[test]
fn set_types_its_values() {
    let folder = book(r#"[{"op":"add_sheet","name":"a=b's"}]"#);
    folder.ok(
        r#"set b.xlsx "a=b's!A1=007" B1=1.5e3 C1=8.5% D1=2026-03-31 E1=true "F1='=1" G1=_x0041_ 'H1==COUNT(A1:G1)'"#,
    );
    assert_has(&cells(&folder, "1:1"), &["| 007 | 1500 | 0.085 | 2026-03-31 | TRUE | =1 | _x0041_ | 3 |"]);
}

#[test]
fn bad_input_is_named_and_nothing_is_written() {
    let folder = sales();
    folder.fails("set b.xlsx A1=1 Dta!A1=2", &["no sheet \"Dta\"", "\"Data\""]);
    folder.fails("set b.xlsx 'H1==SUM(A1;A2)'", &["Summary!H1", "commas"]);
    folder.fails("set b.xlsx 'H1==SUM(A1'", &["brackets"]);
    folder.fails("set b.xlsx 'H1==ABS(1,2)'", &["Summary!H1", "arguments"]);
    folder.fails("set b.xlsx 'H1==SUM(Sales[Cost])'", &["no column \"Cost\""]);
    folder.fails("set b.xlsx Pivot!B3=1", &["pivot table"]);
    folder.fails(r#"edit b.xlsx '[{"op":"style","range":"A1","bolt":true}]'"#, &["operation 1", "bolt"]);
    folder.fails(r#"edit b.xlsx '[{"op":"delete_sheet","name":"Data"}]'"#, &["Summary!B5"]);
    folder.fails(r#"edit b.xlsx '[{"op":"insert","range":"Pivot!3:3"}]'"#, &["pivot table"]);
    folder.fails(r#"edit b.xlsx '[{"op":"delete","range":"Data!C:C"}]'"#, &["column of Sales"]);
    altered(&folder, SHEET, "</sheetData>", "").fails("set b.xlsx A1=1", &["damaged"]);
}

#[test]
fn a_chart_refers_to_dates_as_numbers_with_their_format() {
    let folder = book(
        r#"[{"op":"set","range":"A1","rows":[["Month","Sales"],["2025-01-01",5],["2025-02-01",7]]},
        {"op":"style","range":"A2:A3","format":"mmm yyyy"}, {"op":"chart","type":"line","data":"A1:B3","at":"D2"}]"#,
    );
    let chart = folder.part("b.xlsx", "xl/charts/chart1.xml");
    let categories = chart.split_once("<c:cat>").unwrap().1.split_once("</c:cat>").unwrap().0;
    assert_has(categories, &["<c:numRef>", "<c:formatCode>mmm yyyy<", "<c:v>45658<"]);
    assert_has(&chart, &[r#"<c:numFmt formatCode="mmm yyyy""#]);
}
