//! Lists the folders of `skills/`, so that adding a built-in skill takes no code.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=../../skills");
    let mut names = Vec::new();
    for entry in fs::read_dir("../../skills")? {
        let entry = entry?;
        if entry.path().join("SKILL.md").is_file() {
            names.push(entry.file_name().to_string_lossy().into_owned());
        }
    }
    names.sort();
    let row = |name: &String| {
        format!(r#"("{name}", include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../skills/{name}/SKILL.md"))),"#)
    };
    let out = env::var("OUT_DIR").map_err(io::Error::other)?;
    fs::write(Path::new(&out).join("skills.rs"), format!("&[{}]", names.iter().map(row).collect::<String>()))
}
