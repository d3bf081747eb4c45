//! Tables in JSON, and in HTML or XML that is named .xls.

use fastrand::Rng;

use crate::{Folder, assert_has};

#[track_caller]
fn imports(content: impl AsRef<[u8]>, flags: &str, expected: &str, report: &[&str]) {
    let printed = Folder::with("a.xls", content).ok(&format!("import a.xls {flags}"));
    assert_eq!(printed.stdout, expected, "{}", printed.stderr);
    assert_has(&printed.stderr, report);
}

const RECORDS: &str = r#"[
  {"zip": "10115", "id": 12345678901234567891, "buyer": {"name": "Bo", "vip": true}, "on": "2026-03-25"},
  {"id": 7, "cost": 1.234, "tags": ["a", {"b": null}], "buyer": {"name": null}}
]"#;

#[test]
fn json_keys_become_columns_in_their_order() {
    let expected = r#"[
{"zip":"10115","id":"12345678901234567891","buyer.name":"Bo","buyer.vip":true,"on":"2026-03-25","cost":null,"tags":null},
{"zip":null,"id":"7","buyer.name":null,"buyer.vip":null,"on":null,"cost":1.234,"tags":"[\"a\",{\"b\":null}]"}
]
"#;
    imports(RECORDS, "--json", expected, &["\"tags\" holds lists"]);
}

#[test]
fn json_comes_in_several_shapes() {
    let expected = "a,b\nx,1\ny,2\n";
    imports("{\"a\":\"x\",\"b\":1}\r\n\r\n{\"b\":2,\"a\":\"y\"}\r\n", "", expected, &[]);
    imports("\u{feff}[[\"a\",\"b\"],[\"x\",1],[\"y\",2]]", "", expected, &[]);
    imports(r#"{"page":1,"data":{"rows":[{"a":"x","b":1},{"a":"y","b":2}]}}"#, "", expected, &["\"page\""]);
    imports("```json\n// May\n{\"a\":\"x\",\"b\":1}\n{\"a\":\"y\",\"b\":2}\n```\n", "", expected, &[]);
    imports(r#"{"a":"x","b":1}"#, "", "a,b\nx,1\n", &[]);

    let two = Folder::with("a.json", r#"{"shops":[{"a":1,"b":2}],"staff":[{"c":3,"d":4}]}"#);
    two.fails("import a.json", &["\"shops\", \"staff\"", "--sheet"]);
    assert_eq!(two.ok("import a.json --sheet staff").stdout, "c,d\n3,4\n");
}

#[test]
fn a_record_is_never_taken_for_a_header_or_a_remark() {
    imports(r#"[{"7":"kg"},{"7":"a","8":2},{"7":"Note: b"}]"#, "", "7,8\nkg,\na,2\nNote: b,\n", &[]);
}

#[test]
fn json_that_is_no_table_is_refused() {
    for (json, phrase) in [
        ("[]", "no table"),
        ("{\"a\":1}\n{\"a\":", "line 2"),
        (r#"[{"a":1},2]"#, "item 2 is not an object"),
        (r#"[{"a":1},{"a":2},{"a":"n b"}]"#, "\"n b\" on record 3"),
        (&"[".repeat(10_000), "recursion limit"),
    ] {
        Folder::with("a.json", json).fails("import a.json", &["a.json", phrase]);
    }
}

const PAGE: &str = r#"<html><head><meta charset="windows-1252"><style>td { color: red }</style></head><body>
<table><tr><td>Logo<tr><td>
  <TABLE border=1>
    <tr><th rowspan=2>Area<th rowspan=2>Shop<th colspan=2>Spring<th colspan=2>Autumn
    <tr><th>Units<th>Cost<th>Units<th>Cost
    <tr><td rowspan="2">North<td><b>Caf&eacute;</b> &amp;
        co<td>3<td x:num="1200.456">1,200.46<td>&nbsp;<td>1.5
    <tr><td>Œuf<br>bar<script>"<td>"</script></td><td>4</td><td>2.25</td><td>5</td><td>2</td></tr>
  </TABLE>
</table>"#;

#[test]
fn html_is_read_as_a_browser_shows_it() {
    let expected = "Area,Shop,Spring Units,Spring Cost,Autumn Units,Autumn Cost\n\
                    North,Café & co,3,1200.456,,1.5\nNorth,\"Œuf\nbar\",4,2.25,5,2\n";
    let bytes = encoding_rs::WINDOWS_1252.encode(PAGE).0;
    imports(bytes, "", expected, &["filled 1 cell", "one-column sheet \"Table 2\""]);
}

#[test]
fn digits_in_html_are_numbers_and_a_missing_end_is_reported() {
    let expected = "[\n{\"N\":12,\"Zip\":\"01067\"}\n]\n";
    imports("<table><tr><td>N<td>Zip<tr><td>12<td x:num=1067>01067", "--json", expected, &["cut short"]);
}

const SPREADSHEET: &str = r#"<?xml version="1.0"?><?mso-application progid="Excel.Sheet"?>
<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet" xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet">
<Worksheet ss:Name="May"><Table>
  <Row><Cell ss:MergeAcross="2"><Data ss:Type="String">Sales</Data></Cell></Row>
  <Row ss:Index="3"><Cell><Data ss:Type="String">Day</Data></Cell><Cell><Data ss:Type="String">Shop</Data></Cell>
    <Cell><ss:Data ss:Type="String"><B>Co</B>st</ss:Data><Comment><Data>Net</Data></Comment></Cell></Row>
  <Row><Cell><Data ss:Type="DateTime">2026-05-04T00:00:00.000</Data></Cell>
    <Cell ss:Index="3"><Data ss:Type="Number">1.234</Data></Cell></Row>
</Table></Worksheet></Workbook>"#;

#[test]
fn an_xml_spreadsheet_is_read_like_any_workbook() {
    imports(SPREADSHEET, "--sheet may", "Day,Shop,Cost\n2026-05-04,,1.234\n", &["row 1 \"Sales\""]);
    let folder = Folder::with("a.xls", SPREADSHEET);
    assert!(folder.ok("read a.xls").stdout.starts_with("## May\n\nSales\n\n| Day | Shop | Cost |"));
    folder.ok("convert a.xls a.xlsx");
    assert_has(&folder.part("a.xlsx", "xl/styles.xml"), &["#,##0.000"]);
}

#[test]
fn whatever_is_left_of_a_mangled_file_is_read_or_refused() {
    let mut random = Rng::with_seed(11);
    let splices =
        ["", "", "<td rowspan=99 colspan=4000000000>", "</table>", "<table>", "</tr>", "9999999999", "{", "["];
    for _ in 0..1500 {
        let mut bytes = random.choice([RECORDS, PAGE, SPREADSHEET]).unwrap().as_bytes().to_vec();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..bytes.len());
            bytes.splice(at..bytes.len().min(at + random.usize(..20)), random.choice(splices).unwrap().bytes());
        }
        let output = Folder::with("a.xls", bytes).run("import a.xls --json --lenient --all-sheets");
        assert!(output.exit_code == 1 || serde_json::from_slice::<serde_json::Value>(&output.stdout).is_ok());
    }
}
