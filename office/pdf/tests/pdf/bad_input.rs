use lopdf::{Object, dictionary};

use crate::{Folder, document, folder, line, saved};

const COMMANDS: [&str; 5] =
    ["read a.pdf", "inspect a.pdf", "render a.pdf a.png", "convert a.pdf b.pdf", "edit a.pdf []"];

#[test]
fn damaged_and_encrypted_files_are_named_as_such() {
    let mut locked = document(&[""]);
    let key = || Object::string_literal([7; 32]);
    let lock = dictionary! { "Filter" => "Standard", "V" => 1, "R" => 2, "P" => -4, "O" => key(), "U" => key() };
    let lock = locked.add_object(lock);
    locked.trailer.set("Encrypt", lock);
    locked.trailer.set("ID", vec![key(), key()]);
    for (bytes, cause) in [(saved(locked), "encrypted"), (b"%PDF-1.7\n1 0 obj".to_vec(), "damaged")] {
        let folder = Folder::with("a.pdf", bytes);
        COMMANDS.iter().for_each(|command| folder.fails(command, &["a.pdf", cause]));
    }
}

#[test]
fn misuse_names_the_next_step() {
    let folder = folder(&["", ""]).and("a.md", "Text").and("b.md", "![](a.md)");
    folder.fails("read a.pdf --pages 2-3", &["no page 3", "from 1 to 2"]);
    folder.fails("convert a.pdf b.pdf --pages 0", &["\"0\" does not name pages"]);
    folder.fails("convert a.pdf b.pdf --toc", &["--toc", "Markdown"]);
    folder.fails("convert a.pdf a.docx", &["office read"]);
    folder.fails("convert b.md b.pdf", &["a.md", "PNG, JPEG"]);
    folder.fails("convert a.md b.pdf", &["font", "could not be fetched"]);
}

#[test]
fn a_file_with_changed_bytes_causes_no_panic() {
    let whole = saved(document(&[&line(50, 700, "One"), "/P Do"]));
    for seed in 0..100 {
        let (mut random, mut bytes) = (fastrand::Rng::with_seed(seed), whole.clone());
        for _ in 0..3 {
            bytes[random.usize(5..whole.len())] = random.choice(*b"0129 /<>[]R").unwrap();
        }
        let folder = Folder::with("a.pdf", bytes);
        for command in ["read a.pdf", "inspect a.pdf", "check a.pdf", "convert a.pdf a.pdf b.pdf"] {
            let output = folder.run(command);
            assert!(!output.stdout.is_empty() || output.stderr.starts_with(b"office: a.pdf"), "seed {seed}: {command}");
        }
    }
}
