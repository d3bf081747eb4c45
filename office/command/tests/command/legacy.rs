//! XLS files, whole and damaged.

use std::io::{Cursor, Write};

use fastrand::Rng;

use crate::{Folder, assert_has};

fn record(kind: u16, parts: &[&[u8]]) -> Vec<u8> {
    let data = parts.concat();
    [&kind.to_le_bytes()[..], &(data.len() as u16).to_le_bytes(), &data].concat()
}

/// One sheet, with each kind of record that has a count of its own inside.
fn stream() -> Vec<u8> {
    let begin = |kind: u8| record(0x809, &[&[0, 6, kind, 0], &[0; 12]]);
    let globals = |sheet_start: u32| {
        [
            begin(5),
            record(0x85, &[&sheet_start.to_le_bytes(), &[0, 0, 1, 0], b"S"]),
            record(0x18, &[&[0, 0, 0, 1, 7, 0], &[0; 9], b"N", &[0x3a, 0, 0, 1, 0, 1, 0]]),
            // The second string has a format run, and goes on in wide letters.
            record(0xfc, &[&[2, 0, 0, 0, 2, 0, 0, 0], &[5, 0, 0], b"Units", &[4, 0, 8, 1, 0], b"Co"]),
            record(0x3c, &[&[1], b"s\0t\0", &[0; 4]]),
            record(0xa, &[]),
        ]
        .concat()
    };
    let sheet = [
        begin(0x10),
        record(0xfd, &[&[0; 10]]),
        record(0xfd, &[&[0, 0, 1, 0, 0, 0, 1, 0, 0, 0]]),
        record(0xbd, &[&[1, 0, 0, 0], &[0, 0, 3 << 2 | 2, 0, 0, 0], &[0, 0, 9 << 2 | 2, 0, 0, 0], &[1, 0]]),
        record(6, &[&[2, 0, 0, 0, 0, 0], &2.5_f64.to_le_bytes(), &[0; 6], &[7, 0, 0x1e, 1, 0, 0x1e, 2, 0, 3]]),
        record(0x205, &[&[2, 0, 1, 0, 0, 0, 7, 1]]),
        record(0xe5, &[&[1, 0], &[4, 0, 4, 0, 0, 0, 1, 0]]),
        record(0xa, &[]),
    ];
    [globals(globals(0).len() as u32), sheet.concat()].concat()
}

fn folder(stream: &[u8]) -> Folder {
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    file.create_stream("Workbook").unwrap().write_all(stream).unwrap();
    Folder::with("a.xls", file.into_inner().into_inner())
}

#[test]
fn values_are_read_and_error_cells_fail_the_check() {
    let folder = folder(&stream());
    assert_eq!(folder.ok("import a.xls").stdout, "Units,Cost\n3,9\n2.5,\n");
    let output = folder.run("check a.xls");
    assert_eq!(output.exit_code, 1);
    assert_has(&String::from_utf8(output.stdout).unwrap(), &["sheet \"S\", row 3, column 2 holds the error #DIV/0!"]);
}

#[test]
fn a_changed_byte_gives_cells_or_a_message() {
    let mut random = Rng::with_seed(12);
    for at in 0..stream().len() {
        for byte in [0, 1, 0xff, random.u8(..)] {
            let mut stream = stream();
            stream[at] = byte;
            let output = folder(&stream).run("read a.xls");
            assert!(output.exit_code == 0 || output.stderr.starts_with(b"office: a.xls: "), "byte {at}");
        }
    }
}

#[test]
fn a_small_file_that_would_fill_the_memory_is_refused() {
    let book = |strings: Vec<u8>, cells: Vec<u8>| {
        let begin = |kind: u8| record(0x809, &[&[0, 6, kind, 0], &[0; 12]]);
        let start = (20 + 13 + strings.len() + 4) as u32;
        let sheet = record(0x85, &[&start.to_le_bytes(), &[0, 0, 1, 0], b"S"]);
        folder(&[begin(5), sheet, strings, record(0xa, &[]), begin(0x10), cells, record(0xa, &[])].concat())
    };
    let long_text = record(0xfc, &[&[1, 0, 0, 0, 1, 0, 0, 0], &8000_u16.to_le_bytes(), &[0], &[b'z'; 8000]]);
    book(long_text, record(0xfd, &[&[0; 10]]).repeat(40_000)).fails("read a.xls", &["300 MB of text"]);
    let corners = [0, 0xff].map(|place| record(0x203, &[&[place; 4], &[0; 10]]));
    book(Vec::new(), corners.concat()).fails("read a.xls", &["10 million cells"]);
}
