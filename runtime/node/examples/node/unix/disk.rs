//! File operations on the real disk.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::time::{Duration, UNIX_EPOCH};

use deskhand_process::{FileError, FileErrorKind, FileOp, FileReply, Stat};

pub fn perform(op: FileOp) -> Result<FileReply, FileError> {
    try_perform(op).map_err(|error| match error.kind() {
        ErrorKind::NotFound => FileErrorKind::NotFound.into(),
        ErrorKind::AlreadyExists => FileErrorKind::Exists.into(),
        ErrorKind::IsADirectory => FileErrorKind::IsDir.into(),
        ErrorKind::NotADirectory => FileErrorKind::NotDir.into(),
        ErrorKind::DirectoryNotEmpty => FileErrorKind::NotEmpty.into(),
        ErrorKind::PermissionDenied => FileErrorKind::Denied.into(),
        ErrorKind::InvalidInput | ErrorKind::InvalidFilename => FileErrorKind::InvalidName.into(),
        _ => FileError::new(FileErrorKind::Other, error.to_string()),
    })
}

fn try_perform(op: FileOp) -> io::Result<FileReply> {
    match op {
        FileOp::Read(path) => return fs::read(path).map(FileReply::Bytes),
        FileOp::ReadRange { path, at, length } => {
            let (mut file, mut bytes) = (File::open(path)?, Vec::new());
            file.seek(SeekFrom::Start(at))?;
            file.take(length.into()).read_to_end(&mut bytes)?;
            return Ok(FileReply::Bytes(bytes));
        }
        FileOp::Stat(path) => {
            let data = fs::metadata(path)?;
            let modified_ms = data.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64;
            let mode = data.mode() & 0o7777;
            return Ok(FileReply::Stat(Stat { is_dir: data.is_dir(), size: data.len(), modified_ms, mode }));
        }
        FileOp::Names(path) => {
            let describe = |entry: fs::DirEntry| (entry.file_name().to_string_lossy().into(), entry.path().is_dir());
            let mut names = fs::read_dir(path)?.map(|entry| entry.map(describe)).collect::<io::Result<Vec<_>>>()?;
            names.sort();
            return Ok(FileReply::Names(names));
        }
        FileOp::RealPath(path) => return Ok(FileReply::Path(fs::canonicalize(path)?.to_string_lossy().into())),
        FileOp::Write(path, bytes) => fs::write(path, bytes)?,
        FileOp::Append(path, bytes) => File::options().append(true).create(true).open(path)?.write_all(&bytes)?,
        FileOp::MakeDir { path, parents } => fs::DirBuilder::new().recursive(parents).create(path)?,
        FileOp::Remove { path, recursive } => match (fs::symlink_metadata(&path)?.is_dir(), recursive) {
            (false, _) => fs::remove_file(path)?,
            (true, false) => fs::remove_dir(path)?,
            (true, true) => fs::remove_dir_all(path)?,
        },
        FileOp::Rename { from, to } => fs::rename(from, to)?,
        FileOp::Copy { from, .. } if fs::metadata(&from)?.is_dir() => return Err(ErrorKind::IsADirectory.into()),
        FileOp::Copy { from, to } => drop(fs::copy(from, to)?),
        FileOp::SetMode { path, mode } => fs::set_permissions(path, Permissions::from_mode(mode))?,
        FileOp::SetModified { path, ms } => File::open(path)?.set_modified(UNIX_EPOCH + Duration::from_millis(ms))?,
        _ => return Err(io::Error::other("`node` has no such operation")),
    }
    Ok(FileReply::Done)
}
