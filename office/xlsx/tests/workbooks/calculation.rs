use super::*;

const NUMBERS: &str = r#"[{"op":"set","range":"A1","rows":[[1,10],[2,20],[3,30]]}]"#;

#[test]
fn formulas_are_stored_as_a_file_spells_them() {
    let folder = book(NUMBERS);
    folder.ok("set b.xlsx 'D1==xlookup(2,a1:a3,B1:B3)' 'D2==LET(x,A2,x*x)' 'D3==SUM(A1:A3*B1:B3)' 'D4==SUMPRODUCT(LEN(B1:B3)*A1:A3)'");
    assert_has(
        &folder.part("b.xlsx", SHEET),
        &[
            "<f>_xlfn.XLOOKUP(2,A1:A3,B1:B3)</f><v>20<",
            "_xlfn.LET(_xlpm.x,A2,_xlpm.x*_xlpm.x)</f><v>4<",
            r#"<f t="array" ref="D3">SUM(A1:A3*B1:B3)</f><v>140<"#,
            "<f>SUMPRODUCT(LEN(B1:B3)*A1:A3)</f><v>12<",
        ],
    );
}

#[test]
fn a_spill_grows_and_shrinks_and_its_readers_follow() {
    let folder = book(NUMBERS);
    folder.ok("set b.xlsx 'D1==SEQUENCE(A2)' 'E1==SUM(D1#)' 'F1==D4*2'");
    folder.ok("set b.xlsx A2=4");
    assert_has(&cells(&folder, "D:F"), &["| 1 | 1 | 10 | 8 |", "| 4 | 4 |"]);
    folder.fails("set b.xlsx D3=0", &["formula in D1"]);
    folder.ok("set b.xlsx A2=1");
    assert_has(&cells(&folder, "D1:F1"), &["| 1 | 1 | 1 | 0 |"]);
    assert_has(&cells(&folder, "D2:D9"), &["is empty"]);
}

#[test]
fn shared_formulas_and_names_are_computed() {
    let folder = book(NUMBERS);
    edit(
        &folder,
        r#"[{"op":"set","range":"C1:C2","value":"=A1*Both"},{"op":"name","name":"Both","range":"=SUM(Sheet1!$B$1:$B$2)"}]"#,
    );
    let folder = altered(&folder, SHEET, "<f>A1*Both", r#"<f t="shared" ref="C1:C2" si="0">A1*Both"#);
    let folder = altered(&folder, SHEET, "<f>A2*Both</f>", r#"<f t="shared" si="0"/>"#);
    folder.ok("set b.xlsx C1=0 B1=80");
    assert_has(&cells(&folder, "C2"), &["| 200 |"]);
}

#[test]
fn what_cannot_be_computed_is_reported_and_not_left_stale() {
    let folder = book(NUMBERS);
    folder.ok("set b.xlsx 'C1==ABS(A1)' 'C2==IFERROR(C1,0)+1'");
    let folder = altered(&folder, SHEET, "ABS(", "MYMACRO(");
    assert_has(&folder.ok("check b.xlsx").stderr, &["Sheet1!C1 could not be confirmed"]);
    assert_has(
        &folder.ok("set b.xlsx A1=5 'D1==D1+1' 'E1==1/0'").stderr,
        &["C1: the function MYMACRO", "C2: it depends", "circular", "#DIV/0! in Sheet1!E1"],
    );
    assert_has(&cells(&folder, "C1:C2"), &["=MYMACRO(A1)", "=IFERROR"]);
}

#[test]
fn check_finds_stale_results_errors_and_narrow_columns() {
    let folder = book(NUMBERS);
    folder.ok("set b.xlsx 'C1==A1+B1' 'C2==NA()' 'C3==RAND()' D1=2026-03-31");
    let folder = altered(&folder, SHEET, "<v>11</v>", "<v>12</v>");
    let faults = |folder: &Folder| String::from_utf8(folder.run("check b.xlsx").stdout).unwrap();
    assert_has(&faults(&folder), &["C1 has a stale result", "C2 shows the error #N/A"]);
    edit(&folder, r#"[{"op":"recalculate"},{"op":"clear","range":"C2"},{"op":"width","range":"D:D","width":5}]"#);
    assert_eq!(
        faults(&folder),
        "b.xlsx: Sheet1!D1 is too wide for column D and shows as ####; the width operation fits it\n"
    );
}

#[test]
fn brackets_keep_their_meaning() {
    let folder = book(NUMBERS);
    folder.ok(r#"set b.xlsx 'A5==2*(A1&A2)' 'B5==(A1+1)%' 'C5==(A1=1)&"a""b"' 'D5==(A1>2)=(A3>1)' 'E5==A1-(A2-A3)'"#);
    assert_has(&cells(&folder, "5:5"), &[r#"| 24 | 0.02 | TRUEa"b | FALSE | 2 |"#]);
}

#[test]
fn the_formulas_that_analysts_write_give_excels_results() {
    let cases: Vec<_> = include_str!("formulas.txt").lines().filter_map(|line| line.split_once('\t')).collect();
    let rows: Vec<_> = cases.iter().map(|(formula, _)| [format!("={formula}")]).collect();
    let (inputs, rows) = (include_str!("formulas.json"), serde_json::to_string(&rows).unwrap());
    let folder =
        book(&format!(r#"[{{"op":"set","range":"A1","rows":{inputs}}},{{"op":"set","range":"H1","rows":{rows}}}]"#));
    let shown = cells(&folder, "H:H");
    let results: Vec<_> =
        shown.lines().skip(2).map(|row| row.split('|').nth(2).unwrap().trim().replace('\\', "")).collect();
    assert_eq!(results.len(), cases.len());
    for ((formula, expected), result) in cases.into_iter().zip(results) {
        match (expected.parse::<f64>(), result.parse::<f64>()) {
            (Ok(one), Ok(other)) => assert!((one - other).abs() <= 1e-9 * one.abs(), "{formula} gives {other}"),
            _ => assert_eq!(result, expected.trim_matches('"'), "{formula}"),
        }
    }
    assert!(!String::from_utf8(folder.run("check b.xlsx").stdout).unwrap().contains("stale"));
}

#[test]
fn only_the_functions_that_are_newer_than_the_format_get_a_prefix() {
    let folder = book(NUMBERS);
    folder.ok("set b.xlsx 'D1==CEILING(A1,2)+DAYS(B1,A1)' 'D2==AGGREGATE(9,6,A1:A3)'");
    assert_has(&folder.part("b.xlsx", SHEET), &["<f>CEILING(A1,2)+_xlfn.DAYS(B1,A1)<", "<f>_xlfn.AGGREGATE("]);
}

#[test]
fn a_lookup_of_a_whole_row_spills() {
    let folder = book(NUMBERS);
    folder.ok("set b.xlsx 'D1==XLOOKUP(2,A1:A3,A1:B3)'");
    assert_has(&cells(&folder, "D1:E1"), &["| 2 | 20 |"]);
}

#[test]
fn a_result_that_the_engine_may_have_wrong_is_neither_called_stale_nor_replaced_in_silence() {
    let folder = book(NUMBERS);
    let said = folder.ok(r#"set b.xlsx 'C1==SUMSQ("2",A3)' 'C2==C1+100' 'C3==A1+1000'"#).stderr;
    assert_has(&said, &["new result of Sheet1!C1 could not be confirmed: SUMSQ"]);
    // What Excel stores, and one result that is truly stale.
    let stored = [("<v>9<", "<v>13<"), ("<v>109<", "<v>113<"), ("<v>1001<", "<v>7<")];
    let folder = stored.iter().fold(folder, |folder, (old, new)| altered(&folder, SHEET, old, new));
    let output = folder.run("check b.xlsx");
    let [faults, notes] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(faults, "b.xlsx: Sheet1!C3 has a stale result: \"7\" is stored, but its formula gives \"1001\"\n");
    assert_has(&notes, &["Sheet1!C1 could not be confirmed"]);
    assert_has(&edit(&folder, r#"[{"op":"recalculate"}]"#).stderr, &["kept the stored result of Sheet1!C1"]);
    assert_has(&cells(&folder, "C:C"), &["| 1 | 13 |", "| 2 | 113 |", "| 3 | 1001 |"]);
}

#[test]
fn a_name_with_a_new_meaning_reaches_the_formulas_that_use_it_through_another() {
    let folder = book(NUMBERS);
    let name = |name: &str, range: &str| format!(r#"{{"op":"name","name":"{name}","range":"{range}"}}"#);
    let user = r#"{"op":"set","range":"C1","value":"=SUMSQ(Twice)"}"#;
    edit(&folder, &format!("[{},{},{user}]", name("Base", "A1"), name("Twice", "=Base*2")));
    edit(&folder, &format!("[{}]", name("Base", "A3")));
    assert_has(&cells(&folder, "C1"), &["| 36 |"]);
}
