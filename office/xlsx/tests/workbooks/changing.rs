//! Sorting, and changing what a workbook already has.

use rust_xlsxwriter::{Chart, ChartType, Note, Workbook};

use super::*;

const CHART: &str = "xl/charts/chart1.xml";

fn fails(folder: &Folder, operation: &str, phrases: &[&str]) {
    folder.fails(&format!("edit b.xlsx '[{operation}]'"), phrases);
}

/// As another program writes one: a list with a note and a link, and a chart with a title in its own font.
fn foreign() -> Folder {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write_row(0, 0, ["Shop", "Plan", "Sold"]).unwrap().write_column(1, 0, ["Zug", "Écully"]).unwrap();
    sheet.write_column_matrix(1, 1, [[5, 7], [6, 9]]).unwrap();
    sheet.insert_note(1, 2, &Note::new("Counted\ntwice").set_author("Ann")).unwrap();
    sheet.write_url_with_text(1, 0, "https://example.com/", "Zug").unwrap();
    let mut chart = Chart::new(ChartType::Line);
    chart.add_series().set_categories("Sheet1!$A$2:$A$3").set_values("Sheet1!$B$2:$B$3");
    chart.title().set_name("Plan").set_font(rust_xlsxwriter::ChartFont::new().set_name("Georgia"));
    sheet.insert_chart(5, 0, &chart).unwrap();
    Folder::with("b.xlsx", workbook.save_to_buffer().unwrap())
}

#[test]
fn a_table_is_sorted_by_several_columns_and_by_results_of_the_same_edit() {
    let folder = sales();
    edit(
        &folder,
        r#"[{"op":"set","range":"Data!C3","value":100},{"op":"sort","range":"Sales","by":["region desc","Revenue DESC"]}]"#,
    );
    let revenue: Vec<_> = cells(&folder, "Sales[Revenue]")
        .lines()
        .skip(2)
        .map(|row| row.split('|').nth(2).unwrap().trim().to_owned())
        .collect();
    assert_eq!(revenue, ["300", "30", "18", "75", "50", "25"]);
    assert_has(&cells(&folder, "Data!2:2"), &["| 2026-01-31 | South | 100 | 3 | 300 |"]);
    folder.ok("check b.xlsx");
}

#[test]
fn sorting_keeps_the_total_below_blanks_last_and_each_formula_true() {
    let folder = book(
        r#"[{"op":"set","range":"A1","rows":[["Item","N","So far","Share"],["a",null],["b",1],["c",3],["Total","=SUM(B2:B4)"]]},
            {"op":"set","range":"C2:C4","value":"=SUM(B$2:B2)"},
            {"op":"set","range":"D2","rows":[["=B2/B5"],["=B3/B5"],["=B4/SUM(B2:B4)"]]},
            {"op":"sort","range":"Sheet1","by":["N desc"]}]"#,
    );
    assert_has(
        &cells(&folder, "A:D"),
        &["| 2 | c | 3 | 3 | 0.75 |", "| 3 | b | 1 | 4 | 0.25 |", "| 4 | a |", "| 5 | Total | 4 |"],
    );
    fails(&folder, r#"{"op":"sort","range":"A1:B4","by":["N"]}"#, &["the column of C1 would stay behind"]);
    fails(&folder, r#"{"op":"sort","range":"A:D","by":["Count"]}"#, &["no column \"Count\"", "\"So far\""]);
    let filtered = altered(&folder, SHEET, r#"<row r="3""#, r#"<row r="3" hidden="1""#);
    fails(&filtered, r#"{"op":"sort","range":"A:D","by":["N"]}"#, &["row 3 is hidden"]);
}

#[test]
fn comments_are_shown_and_go_with_their_row_as_links_do() {
    let folder = foreign();
    assert_has(&folder.ok("inspect b.xlsx").stdout, &["- Comment on C2 by Ann: Counted twice"]);
    edit(&folder, r#"[{"op":"sort","range":"A1:C3","by":["Shop"]}]"#);
    assert_has(&cells(&folder, "3:3"), &["| Zug | 5 | 6 |", "Comment on C3"]);
    assert!(!cells(&folder, "2:2").contains("Comment"));
    assert_has(&folder.part("b.xlsx", SHEET), &[r#"<hyperlink ref="A3""#]);
    assert_has(&folder.part("b.xlsx", "xl/drawings/vmlDrawing1.vml"), &["<x:Row>2<"]);
}

#[test]
fn a_chart_takes_a_new_title_and_more_or_fewer_series_in_its_own_look() {
    let folder = foreign();
    edit(&folder, r#"[{"op":"change_chart","chart":"plan","title":"Sold <ahead>","data":"A1:C3"}]"#);
    assert_has(&folder.part("b.xlsx", CHART), &["Georgia", "<c:v>Sold</c:v>", "<c:v>9</c:v>", "<c:v>Écully</c:v>"]);
    let chart = || folder.ok("inspect b.xlsx").stdout.lines().find(|line| line.contains("Chart")).map(String::from);
    assert_eq!(chart().unwrap(), r#"- Chart 1 "Sold <ahead>" (line) of Sheet1!$B$2:$B$3, Sheet1!$C$2:$C$3"#);
    edit(&folder, r#"[{"op":"change_chart","chart":1,"title":"","data":"C1:C3","categories":"A2:A3"}]"#);
    assert_eq!(chart().unwrap(), "- Chart 1 (line) of Sheet1!$C$2:$C$3");
    edit(&folder, r#"[{"op":"change_chart","chart":1,"title":"Back"}]"#);
    assert_has(&chart().unwrap(), &["\"Back\""]);
    fails(&folder, r#"{"op":"delete_chart","chart":2}"#, &["no chart 2"]);
    edit(&folder, r#"[{"op":"delete_chart","chart":"Back"}]"#);
    assert_eq!(chart(), None);
    assert!(!folder.part("b.xlsx", "[Content_Types].xml").contains("chart"));
    folder.ok("check b.xlsx");
}

#[test]
fn a_pivot_is_replaced_in_one_edit() {
    let folder = sales();
    fails(&folder, r#"{"op":"delete_pivot","at":"Pivot!Z9"}"#, &["0 pivot tables"]);
    edit(
        &folder,
        r#"[{"op":"delete_pivot","at":"Pivot!B3"},
            {"op":"pivot","source":"Sales","at":"Pivot!A1","rows":["Region"],"values":[{"field":"Units"}]}]"#,
    );
    let pivot = cells(&folder, "Pivot");
    assert!(pivot.ends_with("| Grand Total | 80 |\n"), "{pivot}");
    edit(&folder, r#"[{"op":"delete_pivot","at":"Pivot"}]"#);
    assert!(!folder.part("b.xlsx", "[Content_Types].xml").contains("pivot"));
    assert!(!folder.part("b.xlsx", "xl/workbook.xml").contains("pivot"));
    folder.ok("check b.xlsx");
}

#[test]
fn a_rule_that_loses_some_cells_keeps_its_meaning_in_the_rest() {
    let folder = book(
        r#"[{"op":"conditional","range":"B2:C9","when":"=B2<$A2"},{"op":"validate","range":"D2:D9","min":"=C2"},
            {"op":"delete_conditional","range":"B2:C4"},{"op":"validate","range":"D1:D3","list":["a"]}]"#,
    );
    let sheet = folder.part("b.xlsx", SHEET);
    assert_has(&sheet, &[r#"sqref="B5:C9""#, "B5&lt;$A5", r#"sqref="D4:D9""#, "<formula1>C4<", r#"count="2""#]);
    edit(&folder, r#"[{"op":"delete_conditional","range":"Sheet1"},{"op":"delete_validation","range":"D:D"}]"#);
    let sheet = folder.part("b.xlsx", SHEET);
    assert!(!sheet.contains("conditionalFormatting") && !sheet.contains("dataValidation"), "{sheet}");
    fails(&folder, r#"{"op":"delete_validation","range":"D:D"}"#, &["no such rule"]);
}

#[test]
fn values_are_shown_as_formatted_on_request() {
    let folder = book(r#"[{"op":"set","range":"A1","rows":[[-1,2.5,-1234.5,0.125,"2026-03-31",1.005]]}]"#);
    for (cell, format) in ('A'..).zip(["0", "0", "#,##0.00;(#,##0.00)", "0.0%", "d mmm yy", "0.00"]) {
        edit(&folder, &format!(r#"[{{"op":"style","range":"{cell}1","format":"{format}"}}]"#));
    }
    assert_has(&cells(&folder, "1:1 --formatted"), &["| -1 | 3 | (1,234.50) | 12.5% | 31 Mar 26 | 1.01 |"]);
}

#[test]
fn a_new_list_repeats_its_header_in_print_and_aligns_it_past_a_blank() {
    let folder = book(
        r#"[{"op":"set","range":"A1","rows":[["Item","Cost"],["a",null],["b",2]]},{"op":"table","range":"A1:B3","name":"Costs"}]"#,
    );
    assert_has(&folder.part("b.xlsx", "xl/workbook.xml"), &[r#""_xlnm.Print_Titles" localSheetId="0">Sheet1!$1:$1<"#]);
    assert_has(&folder.part("b.xlsx", "xl/styles.xml"), &[r#"horizontal="right""#]);
}

#[test]
fn macros_keep_their_bytes_and_their_kind_of_file() {
    let bytes = sales().bytes("b.xlsx");
    let mut editor = deskhand_office_core::editor::Editor::open(&bytes).unwrap();
    let part =
        editor.add("xl/vbaProject.bin", "application/vnd.ms-office.vbaProject", b"Sub Auto_Open".into()).unwrap();
    editor
        .relate("xl/workbook.xml", "http://schemas.microsoft.com/office/2006/relationships/vbaProject", &part)
        .unwrap();
    editor.set_content_type("xl/workbook.xml", "application/vnd.ms-excel.sheet.macroEnabled.main+xml").unwrap();
    let folder = Folder::with("m.xlsm", editor.finish().unwrap());
    folder.ok(r#"edit m.xlsm '[{"op":"delete_sheet","name":"Pivot"},{"op":"set","range":"Data!C2","value":1}]'"#);
    assert_eq!(folder.part("m.xlsm", &part), "Sub Auto_Open");
    assert_has(&folder.part("m.xlsm", "[Content_Types].xml"), &["macroEnabled", "vbaProject"]);
    folder.fails(r#"edit m.xlsm '[{"op":"recalculate"}]' --out m.xlsx"#, &["End its name in .xlsm"]);
}
