//! Names and sizes of files.

use deskhand_protocol::Message;

use super::catalogue::Text;

pub fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The directory that holds `path`; the project's root is `""`.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

pub fn extension(path: &str) -> String {
    name(path).rsplit_once('.').map(|(_, extension)| extension.to_lowercase()).unwrap_or_default()
}

/// Follows a link from `directory`. The workspace is what refuses a path that leaves the project.
pub fn resolve(directory: &str, link: &str) -> String {
    let mut parts: Vec<_> = if link.starts_with('/') { vec![""] } else { directory.split_terminator('/').collect() };
    for part in link.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| !["", ".."].contains(last)) => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// `name`, or else the first of "name (2).ext", "name (3).ext" and so on that is not `taken`, whatever its case.
pub fn unused_name(name: &str, taken: &[String]) -> String {
    let is_taken = |name: &str| taken.iter().any(|other| other.to_lowercase() == name.to_lowercase());
    let (stem, extension) = name.split_at(name.rfind('.').filter(|dot| *dot > 0).unwrap_or(name.len()));
    let mut candidate = name.to_string();
    for copy in 2.. {
        if !is_taken(&candidate) {
            break;
        }
        candidate = format!("{stem} ({copy}){extension}");
    }
    candidate
}

pub fn size(bytes: u64) -> String {
    match bytes {
        0..1000 => Message::new("size-bytes").count("count", bytes as usize),
        1000..999_500 => Message::new("size-kilobytes").with("size", (bytes + 500) / 1000),
        _ => {
            let tenths = (bytes + 50_000) / 100_000;
            Message::new("size-megabytes").with("whole", tenths / 10).with("tenth", tenths % 10)
        }
    }
    .text()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_resolve_from_their_directory() {
        assert_eq!(resolve("", "./a/b.md"), "a/b.md");
        assert_eq!(resolve("docs/guide", "../b.md"), "docs/b.md");
        assert_eq!(resolve("docs", "/tmp/out.txt"), "/tmp/out.txt");
        assert_eq!(resolve("", "../../x"), "../../x");
    }

    #[test]
    fn a_taken_name_gets_a_number() {
        let taken = ["Sales.csv", "sales (2).csv", ".env"].map(String::from);
        assert_eq!(unused_name("sales.csv", &taken), "sales (3).csv");
        assert_eq!(unused_name(".env", &taken), ".env (2)");
        assert_eq!(unused_name("new.csv", &taken), "new.csv");
    }

    #[test]
    fn sizes_round_into_the_next_unit() {
        assert_eq!([1, 999, 1500, 999_500, 12_340_000].map(size), ["1 byte", "999 bytes", "2 KB", "1.0 MB", "12.3 MB"]);
    }
}
