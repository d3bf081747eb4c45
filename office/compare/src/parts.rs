//! What changed in a file besides its cells and text.

use deskhand_office_core::error::Result;
use deskhand_office_core::package::Package;
use deskhand_protocol::Message;

use crate::fingerprint;

pub struct Others {
    pub notes: Vec<Message>,
    /// What to say if nothing else is found.
    pub verdict: Message,
}

pub fn compare(old: &[u8], new: &[u8]) -> Result<Others> {
    let (Ok(old), Ok(new)) = (Package::open(old), Package::open(new)) else {
        return Ok(Others { notes: Vec::new(), verdict: Message::new("compared-same-text") });
    };
    let (old, new) = (fingerprints(old)?, fingerprints(new)?);
    let kinds: [(&[&str], Message); 7] = [
        (&["/charts/chart"], Message::new("compared-charts")),
        (&["/media/"], Message::new("compared-pictures")),
        (&["xl/pivotTables/"], Message::new("compared-pivots")),
        (&["xl/tables/"], Message::new("compared-tables")),
        (&["xl/comments", "xl/threadedComments/", "ppt/comments/"], Message::new("compared-comments")),
        (&["xl/externalLinks/"], Message::new("compared-links")),
        (&["vbaProject"], Message::new("compared-macros")),
    ];
    let differs = |marks: &[&str]| {
        let [old, new] = [&old, &new].map(|parts| {
            let of_kind = parts.iter().filter(|(_, name)| marks.iter().any(|mark| name.contains(mark)));
            of_kind.map(|(content, _)| content).collect::<Vec<_>>()
        });
        old != new
    };
    Ok(Others {
        notes: kinds.into_iter().filter(|(marks, _)| differs(marks)).map(|(_, note)| note).collect(),
        verdict: if old == new { Message::new("compared-same") } else { Message::new("compared-formatting-only") },
    })
}

/// Sorted by content, so that a part which only has a new name counts as the same one.
fn fingerprints(mut package: Package) -> Result<Vec<(u64, String)>> {
    let names = package.names().into_iter().filter(|name| !name.ends_with('/') && !name.starts_with("docProps/"));
    let mut parts = names.map(|name| Ok((fingerprint(package.bytes(&name)?), name))).collect::<Result<Vec<_>>>()?;
    parts.sort();
    Ok(parts)
}
