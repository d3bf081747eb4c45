//! Decks, through the command line.

mod checking;
mod editing;
mod fitting;
mod making;

use deskhand_office_core::editor::Editor;

deskhand_office_testing::folder_for!(deskhand_office_pptx::run);

const PIXEL: &[u8] = b"GIF89a\x01\0\x01\0\x80\0\0\0\0\0\xff\xff\xff,\0\0\0\0\x01\0\x01\0\0\x02\x01D\0;";

/// A folder with `a.pptx`, made from this Markdown.
fn deck(markdown: &str) -> Folder {
    let folder = Folder::with("a.md", markdown).and("dot.gif", PIXEL);
    folder.ok("convert a.md a.pptx");
    folder
}

fn text(folder: &Folder, name: &str) -> String {
    deskhand_office_pptx::read(&folder.bytes(name)).unwrap()
}

fn slide(folder: &Folder, number: usize) -> String {
    folder.part("a.pptx", &format!("ppt/slides/slide{number}.xml"))
}

fn parts(folder: &Folder, name: &str) -> Vec<(String, Vec<u8>)> {
    let bytes = folder.bytes(name);
    let mut editor = Editor::open(&bytes).unwrap();
    editor.names().to_vec().into_iter().map(|part| (part.clone(), editor.bytes(&part).unwrap())).collect()
}

/// Changes `a.pptx` as another program might have.
fn patched(folder: Folder, part: &str, old: &str, new: &str) -> Folder {
    let (bytes, xml) = (folder.bytes("a.pptx"), folder.part("a.pptx", part));
    assert!(xml.contains(old), "{old} is not in {xml}");
    let mut editor = Editor::open(&bytes).unwrap();
    editor.put(part, xml.replace(old, new).into());
    folder.and("a.pptx", editor.finish().unwrap())
}
