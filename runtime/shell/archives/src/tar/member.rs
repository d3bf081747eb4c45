//! A member's header: read, written and listed.

use std::io::{self, Read};

use deskhand_shell_formats::escapes::{ansi_c_quoted, has_unprintable};
use deskhand_shell_formats::mode;
use deskhand_shell_formats::time::{self, TimeZone};
use deskhand_shell_kit::{Outcome, Stat, text};
use tar::{Entry, EntryType, Header};

use super::Job;

pub const BLOCK: usize = 512;
const NAME_BYTES: usize = 100;
const OWNER_AND_SIZE_WIDTH: usize = 19;

#[derive(Clone)]
pub struct Owner {
    pub name: String,
    pub id: u64,
}

pub struct Member {
    /// A directory's ends with a slash.
    pub name: String,
    /// The first letter of its long listing.
    pub kind: char,
    pub stat: Stat,
    pub owners: [Owner; 2],
    pub link: Option<String>,
}

impl Member {
    pub fn read(entry: &mut Entry<impl Read>) -> io::Result<Self> {
        let mut records = entry.pax_extensions()?.into_iter().flatten().flatten();
        let exact_time =
            records.find(|record| record.key() == Ok("mtime")).and_then(|record| record.value().ok()?.parse().ok());
        let (header, name) = (entry.header(), text::decode(&entry.path_bytes()).into_owned());
        let kind = match header.entry_type() {
            EntryType::Directory => 'd',
            EntryType::Symlink => 'l',
            EntryType::Link => 'h',
            EntryType::Char => 'c',
            EntryType::Block => 'b',
            EntryType::Fifo => 'p',
            _ if name.ends_with('/') => 'd',
            _ => '-',
        };
        let owner = |name: Option<&[u8]>, id: io::Result<u64>| Owner {
            name: text::decode(name.unwrap_or_default()).into(),
            id: id.unwrap_or(0),
        };
        let modified_ms = (exact_time.unwrap_or(header.mtime().unwrap_or(0) as f64) * 1000.0) as u64;
        Ok(Self {
            stat: Stat { is_dir: kind == 'd', size: entry.size(), modified_ms, mode: header.mode().unwrap_or(0o644) },
            owners: [owner(header.username_bytes(), header.uid()), owner(header.groupname_bytes(), header.gid())],
            link: entry.link_name_bytes().map(|link| text::decode(&link).into()),
            name,
            kind,
        })
    }

    /// The `tar` crate would give such a file's map and data as if they were its contents.
    pub fn is_pax_sparse(entry: &mut Entry<impl Read>) -> bool {
        let mut records = entry.pax_extensions().into_iter().flatten().flatten().flatten();
        records.any(|record| record.key_bytes().starts_with(b"GNU.sparse."))
    }

    /// The blocks that come before the contents.
    pub fn header(&self, is_pax: bool) -> io::Result<Vec<u8>> {
        let block = |name: &[u8], kind, size| {
            let mut header = if is_pax { Header::new_ustar() } else { Header::new_gnu() };
            let kept = name.len().min(NAME_BYTES);
            // `set_path` would drop a leading `./`, which GNU keeps.
            header.as_old_mut().name[..kept].copy_from_slice(&name[..kept]);
            header.set_entry_type(kind);
            header.set_size(size);
            header.set_mode(self.stat.mode);
            header.set_mtime(self.stat.modified_ms / 1000);
            header.set_uid(self.owners[0].id);
            header.set_gid(self.owners[1].id);
            header.set_username(&self.owners[0].name)?;
            header.set_groupname(&self.owners[1].name)?;
            header.set_cksum();
            io::Result::Ok(header.as_bytes().to_vec())
        };
        let (name, mut blocks) = (text::encode(&self.name), Vec::new());
        if name.len() > NAME_BYTES {
            let (kind, record) = if is_pax {
                let rest = [b" path=", &name[..], b"\n"].concat();
                let length = rest.len() + (rest.len() + rest.len().to_string().len()).to_string().len();
                (EntryType::XHeader, [length.to_string().into_bytes(), rest].concat())
            } else {
                (EntryType::GNULongName, [&name[..], b"\0"].concat())
            };
            blocks = [block(b"././@LongLink", kind, record.len() as u64)?, record].concat();
            blocks.resize(blocks.len().next_multiple_of(BLOCK), 0);
        }
        blocks.extend(block(
            &name,
            if self.stat.is_dir { EntryType::Directory } else { EntryType::Regular },
            self.stat.size,
        )?);
        Ok(blocks)
    }
}

pub struct Lister<'a> {
    job: &'a Job<'a>,
    zone: TimeZone,
    /// Stdout is taken by the archive or by its contents.
    uses_stderr: bool,
    width: usize,
}

impl<'a> Lister<'a> {
    pub fn new(job: &'a Job, uses_stderr: bool) -> Self {
        let zone = if job.options.has("utc") { TimeZone::UTC } else { time::zone(job.process) };
        Self { job, zone, uses_stderr, width: OWNER_AND_SIZE_WIDTH }
    }

    pub async fn show(&mut self, member: &Member, name: &str) -> Outcome {
        let line = match self.job.verbosity() {
            0 => return Ok(0),
            1 => printable(name) + "\n",
            _ => self.long(member, name),
        };
        if self.uses_stderr {
            self.job.process.print_error(&line).await;
            return Ok(0);
        }
        self.job.process.out.print(&line).await.map(|()| 0)
    }

    fn long(&mut self, member: &Member, name: &str) -> String {
        let options = &self.job.options;
        let [user, group] = member.owners.clone().map(|owner| {
            if owner.name.is_empty() || options.has("numeric-owner") {
                owner.id.to_string()
            } else {
                printable(&owner.name)
            }
        });
        let (owners, size) = (format!("{user}/{group} "), member.stat.size.to_string());
        self.width = self.width.max(owners.len() + size.len());
        let when = time::strftime(
            if options.has("full-time") { "%F %T" } else { "%F %R" },
            &time::at_ms(member.stat.modified_ms, &self.zone),
        );
        let link = member
            .link
            .as_ref()
            .map(|link| format!(" {} {}", if member.kind == 'h' { "link to" } else { "->" }, printable(link)));
        let (letters, width) = (mode::letters(member.kind, member.stat.mode), self.width - owners.len());
        format!("{letters} {owners}{size:>width$} {when} {}{}\n", printable(name), link.unwrap_or_default())
    }
}

fn printable(name: &str) -> String {
    if has_unprintable(name) {
        let quoted = ansi_c_quoted(name);
        quoted[2..quoted.len() - 1].into()
    } else {
        name.replace('\\', r"\\")
    }
}
