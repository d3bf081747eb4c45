//! XLSX, XLSB and ODS files as other programs write them: whole, huge and damaged.

use std::io::{Cursor, Write};

use calamine::{Reader, Xlsb};
use deskhand_office_testing::{relationships, zipped};
use fastrand::Rng;

use crate::{Folder, assert_has};

fn xlsx(rows: &str, more: &[(&str, &str)]) -> Folder {
    let sheet = format!(
        r#"<x:worksheet xmlns:x="x"><x:dimension ref="A1:XFD1048576"/><x:sheetData>{rows}</x:sheetData></x:worksheet>"#
    );
    let links = [("worksheet", "Sheet.xml"), ("sharedStrings", "texts.xml"), ("styles", "styles.xml")];
    let parts = [
        ("_rels/.rels", &*relationships(&[("officeDocument", "xl/workbook.xml")])),
        ("xl/_rels/workbook.xml.rels", &relationships(&links)),
        (
            "xl/workbook.xml",
            r#"<workbook><workbookPr date1904="1"/><sheets><sheet name="S" id="r0"/></sheets></workbook>"#,
        ),
        (
            "xl/texts.xml",
            "<sst><si><t>a_x000A_b</t></si><si/><si><r><t>東</t></r><r><t>京 &amp;</t></r><rPh><t>トウ</t></rPh></si></sst>",
        ),
        ("xl/styles.xml", r#"<styleSheet><cellXfs><xf/><xf numFmtId="14"/></cellXfs></styleSheet>"#),
        ("xl/sheet.xml", &sheet),
    ];
    Folder::with("a.xlsx", zipped(&[&parts[..], more].concat()))
}

#[test]
fn a_cell_means_the_same_however_it_is_spelled() {
    let rows = r#"<row r="1"><c r="A1" t="s"><v>0</v></c><c r="B1" t="s"><v>2</v></c><c r="C1" s="1"><v>1</v></c><c r="D1"/><c r="E1"><v>1.5E2</v></c></row>
        <x:row><x:c t='s'> <x:v> 0 </x:v></x:c><c t="inlineStr"><is><t><![CDATA[東京 &]]></t></is></c><c s="1" t="n"><f>2-1</f><v>1</v></c><c r="e2"><v>150</v></c></x:row>"#;
    let folder = xlsx(rows, &[]);
    folder.ok("convert a.xlsx a.csv");
    assert_eq!(
        String::from_utf8(folder.bytes("a.csv")).unwrap(),
        format!("\u{feff}{}", "\"a\nb\",東京 &,1904-01-02,,150\n".repeat(2))
    );
    xlsx(r#"<row><c r="A1" t="s"><v>3</v></c></row>"#, &[]).fails("read a.xlsx", &["damaged", "text that is missing"]);
}

#[test]
fn read_shows_a_thread_in_place_of_the_note_that_stands_in_for_it() {
    let notes = r#"<comments><authors><author>Bo</author></authors><commentList><comment ref="A1" authorId="0"><text><t>Old Excel</t></text></comment>
        <comment ref="B7" authorId="0"><text><r><t>Bo:</t></r><r><t> Ask Cy</t></r></text></comment></commentList></comments>"#;
    let parts = [
        ("xl/_rels/sheet.xml.rels", &*relationships(&[("comments", "notes.xml"), ("threadedComment", "threads.xml")])),
        ("xl/notes.xml", notes),
        (
            "xl/threads.xml",
            r#"<ThreadedComments><threadedComment ref="A1"><text>Why?</text></threadedComment></ThreadedComments>"#,
        ),
    ];
    let text = xlsx(r#"<row><c><v>1</v></c></row>"#, &parts).ok("read a.xlsx").stdout;
    assert!(text.ends_with("Comment on A1: Why?\n\nComment on B7 by Bo: Ask Cy\n"), "{text}");
}

fn ods(rows: &str) -> Folder {
    let content = format!(
        r#"<o:document-content><o:body><o:spreadsheet><t:table t:name="S">{rows}</t:table></o:spreadsheet></o:body></o:document-content>"#
    );
    Folder::with(
        "a.ods",
        zipped(&[("mimetype", "application/vnd.oasis.opendocument.spreadsheet"), ("content.xml", &content)]),
    )
}

fn repeated(rows: u64, columns: u64, cell: &str) -> String {
    format!(
        r#"<t:table-row t:number-rows-repeated="{rows}"><t:table-cell t:number-columns-repeated="{columns}">{cell}</t:table-cell></t:table-row>"#
    )
}

#[test]
fn an_ods_sheet_is_read_without_its_million_empty_rows() {
    let cells = r#"<t:table-row-group><t:table-row><t:table-cell o:value-type="percentage" o:value="0.5"><x:p>50%</x:p></t:table-cell>
        <t:covered-table-cell/><t:table-cell o:date-value="2026-03-31"/><t:table-cell o:time-value="PT14H30M00S"/>
        <t:table-cell><o:annotation><x:p>No</x:p></o:annotation><x:p>a<x:s x:c="2"/><x:span>b</x:span></x:p></t:table-cell></t:table-row></t:table-row-group>"#;
    let folder = ods(&[&repeated(2, 2, "<x:p>z</x:p>"), cells, &repeated(1_048_000, 16_384, "")].concat());
    folder.ok("convert a.ods a.csv");
    assert_eq!(folder.bytes("a.csv"), b"z,z,,,\nz,z,,,\n0.5,,2026-03-31,14:30:00,a  b\n");
}

#[test]
fn an_ods_that_repeats_itself_past_the_limits_is_refused() {
    ods(&repeated(1_000_000, 1_000, "<x:p>z</x:p>")).fails("import a.ods", &["a.ods", "10 million cells"]);
    ods(&repeated(1, 1 << 40, "<x:p>z</x:p>")).fails("import a.ods", &["10 million cells"]);
    ods(&repeated(1_000_000, 1, &format!("<x:p>{}</x:p>", "z".repeat(999)))).fails("read a.ods", &["300 MB of text"]);
    ods(&repeated(1, 1, r#"<x:p><x:s x:c="4000000000"/></x:p>"#)).fails("read a.ods", &["300 MB of text"]);
}

fn record(kind: u16, fields: &[&[u8]]) -> Vec<u8> {
    let data = fields.concat();
    let kind = if kind < 0x80 { vec![kind as u8] } else { vec![kind as u8 | 0x80, (kind >> 7) as u8] };
    [kind, vec![data.len() as u8], data].concat()
}

fn wide(text: &str) -> Vec<u8> {
    (text.len() as u32).to_le_bytes().into_iter().chain(text.encode_utf16().flat_map(u16::to_le_bytes)).collect()
}

/// The workbook, its texts, its styles and its sheet, whose dimension claims every cell.
fn xlsb_parts() -> [Vec<u8>; 4] {
    let cell = |kind, column: u8, style: u8, value: &[u8]| record(kind, &[&[column, 0, 0, 0, style, 0, 0, 0], value]);
    let sheet = [
        record(0x94, &[&[0; 4], &[0xff, 0xff, 0x0f, 0], &[0; 4], &[0xff, 0x3f, 0, 0]]),
        record(0x91, &[]),
        record(0, &[&[0; 4]]),
        cell(7, 0, 0, &[0; 4]),
        cell(6, 1, 0, &wide("Cost")),
        record(0, &[&[1, 0, 0, 0]]),
        cell(5, 0, 1, &46_023_f64.to_le_bytes()),
        record(0x0d, &[&[0; 4], &(250_u32 << 2 | 3).to_le_bytes()]),
        record(0x92, &[]),
    ];
    let styles = [
        record(0x269, &[&[2, 0, 0, 0]]),
        record(0x2f, &[&[0; 4]]),
        record(0x2f, &[&[0, 0, 14, 0]]),
        record(0x26a, &[]),
    ];
    [
        [record(0x9c, &[&[0; 8], &wide("r0"), &wide("S")]), record(0x90, &[]), record(0x84, &[])].concat(),
        [record(0x9f, &[&[1, 0, 0, 0, 1, 0, 0, 0]]), record(0x13, &[&[0], &wide("Day")])].concat(),
        styles.concat(),
        sheet.concat(),
    ]
}

fn xlsb(parts: [Vec<u8>; 4]) -> Folder {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let links = [
        ("_rels/.rels", ("officeDocument", "xl/workbook.bin")),
        ("xl/_rels/workbook.bin.rels", ("worksheet", "worksheets/s.bin")),
    ];
    let names = ["xl/workbook.bin", "xl/sharedStrings.bin", "xl/styles.bin", "xl/worksheets/s.bin"];
    for (name, bytes) in links
        .map(|(name, link)| (name, relationships(&[link]).into_bytes()))
        .into_iter()
        .chain(names.into_iter().zip(parts))
    {
        zip.start_file(name, zip::write::SimpleFileOptions::DEFAULT).unwrap();
        zip.write_all(&bytes).unwrap();
    }
    Folder::with("a.xlsb", zip.finish().unwrap().into_inner())
}

#[test]
fn an_xlsb_sheet_is_read_as_calamine_reads_it() {
    let folder = xlsb(xlsb_parts());
    assert_eq!(folder.ok("import a.xlsb").stdout, "Day,Cost\n2026-01-01,2.5\n");
    let theirs = Xlsb::new(Cursor::new(folder.bytes("a.xlsb"))).unwrap().worksheet_range("S").unwrap();
    assert_eq!(theirs.cells().map(|(.., cell)| cell.to_string()).collect::<Vec<_>>(), ["Day", "Cost", "46023", "2.5"]);
}

#[test]
fn a_changed_or_cut_xlsb_gives_cells_or_a_message() {
    let mut random = Rng::with_seed(13);
    for (part, bytes) in xlsb_parts().iter().enumerate() {
        for (at, byte) in
            (0..bytes.len()).flat_map(|at| [Some(0), Some(0xff), Some(random.u8(..)), None].map(|byte| (at, byte)))
        {
            let mut parts = xlsb_parts();
            match byte {
                Some(byte) => parts[part][at] = byte,
                None => parts[part].truncate(at),
            }
            let output = xlsb(parts).run("read a.xlsb");
            assert!(output.exit_code == 0 || output.stderr.starts_with(b"office: a.xlsb: "), "part {part}, byte {at}");
        }
    }
    let mut parts = xlsb_parts();
    parts[3].truncate(parts[3].len() - 3);
    assert_has(&String::from_utf8(xlsb(parts).run("import a.xlsb").stderr).unwrap(), &["cut short"]);
}
