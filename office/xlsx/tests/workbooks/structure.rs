use super::*;

#[test]
fn everything_follows_inserted_rows_and_columns_and_a_new_name() {
    let folder = sales();
    edit(
        &folder,
        r#"[{"op":"conditional","range":"Summary!B5:B6","when":"=B5<100"},{"op":"validate","range":"Summary!A5:A6","list":"Data!B2:B3"},
            {"op":"merge","range":"Summary!A1:C1"},{"op":"name","name":"Grand","range":"Summary!B7"},
            {"op":"insert","range":"Summary!2:3"},{"op":"insert","range":"Summary!B:B"},{"op":"delete","range":"Data!2:2"},
            {"op":"insert","range":"Data!C:C"},{"op":"rename_sheet","name":"Summary","to":"Q1 view"},
            {"op":"move_sheet","name":"Data","position":1}]"#,
    );
    assert_has(
        &folder.part("b.xlsx", SHEET),
        &["sqref=\"C7:C8\"", "C7&lt;100", "Data!$B$2:$B$2", "ref=\"A1:D1\"", "SUM(C7:C8)</f><v>185<"],
    );
    assert_has(&folder.part("b.xlsx", "xl/drawings/drawing1.xml"), &["<xdr:col>5<", "<xdr:row>5<"]);
    assert_has(
        &folder.ok("inspect b.xlsx").stdout,
        &["Grand = 'Q1 view'!$C$9", "of 'Q1 view'!$C$7:$C$8", "A1:F6", "\"Column1\", \"Units\""],
    );
    assert_has(&cells(&folder, "Pivot"), &["| 125 | 60 | 185 |"]);
    folder.ok("check b.xlsx");
}

#[test]
fn a_new_header_renames_the_column_in_formulas() {
    let folder = sales();
    folder.ok("set b.xlsx 'Data!E1=Net [USD]'");
    assert_has(&cells(&folder, "B5 --formulas"), &["SUMIFS(Sales[Net '[USD']],"]);
    folder.ok("check b.xlsx");
}

#[test]
fn rows_are_appended_above_a_total_and_running_sums_stay() {
    let folder = book(
        r#"[{"op":"set","range":"A1","rows":[["Day","N","So far"],["a",1,"=SUM(B$2:B2)"],["b",2,"=SUM(B$2:B3)"],["Total","=SUM(B2:B3)"]]},
            {"op":"append","to":"Sheet1","rows":[["c",4]]}]"#,
    );
    assert_has(&cells(&folder, "A:C"), &["| b | 2 | 3 |", "| c | 4 | 7 |", "| 5 | Total | 7 |"]);
}

#[test]
fn a_deleted_sheet_takes_its_parts_along() {
    let folder = sales();
    edit(&folder, r#"[{"op":"delete_sheet","name":"Pivot"},{"op":"delete_sheet","name":"Summary"}]"#);
    let types = folder.part("b.xlsx", "[Content_Types].xml");
    assert!(!types.contains("pivot") && !types.contains("chart"), "{types}");
    folder.ok("check b.xlsx");
}
