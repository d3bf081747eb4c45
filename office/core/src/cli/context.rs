//! What a subcommand works with: the caller's files, and the notes that go to stderr.

use deskhand_process::{Action, FileError, FileErrorKind, Job, Progress, System, absolute};

use crate::error::{Error, Result};
use crate::format::{self, Format};
use crate::table::{Grid, Options, delimited};
use crate::text::{listed, quoted};
use crate::workbook::{Workbook, WorkbookFormat};

const MAX_FILE_MB: u64 = 200;
const MOST_NOTES: usize = 200;

pub struct Context<'a> {
    job: &'a Job,
    pub system: &'a dyn System,
    /// Everything that was guessed, changed or left out.
    pub notes: Vec<String>,
    pub(super) exit_code: i32,
}

pub struct Input {
    /// As the user typed it.
    pub name: String,
    pub bytes: Vec<u8>,
    pub format: Format,
}

impl<'a> Context<'a> {
    pub fn new(job: &'a Job, system: &'a dyn System) -> Self {
        Self { job, system, notes: Vec::new(), exit_code: 0 }
    }

    pub fn resolve(&self, path: &str) -> String {
        absolute(&self.job.cwd, path)
    }

    pub fn progress(&self, action: Action, file: &str, parts: Option<(u32, u32)>) {
        self.system.progress(Progress { action, file: file.into(), parts });
    }

    pub async fn exists(&self, path: &str) -> bool {
        self.system.stat(&self.resolve(path)).await.is_ok()
    }

    pub async fn bytes(&self, path: &str) -> Result<Vec<u8>> {
        self.progress(Action::Reading, path, None);
        let resolved = self.resolve(path);
        let stat = self.system.stat(&resolved).await.map_err(|error| file_error(path, error))?;
        if stat.size > MAX_FILE_MB * 1_000_000 {
            return Err(Error::too_large(format!("{MAX_FILE_MB} MB for one file")).about(path));
        }
        make_room(stat.size);
        let bytes = self.system.read(&resolved).await.map_err(|error| file_error(path, error))?;
        self.progress(Action::Working, path, None);
        Ok(bytes)
    }

    /// Reads a file, or stdin for `-`, and tells its format.
    pub async fn input(&self, path: &str) -> Result<Input> {
        let (name, bytes) = match path {
            "-" | "/dev/stdin" => ("stdin", self.job.stdin.clone()),
            _ => (path, self.bytes(path).await?),
        };
        let format = format::detect(name, &bytes).map_err(|error| error.about(name))?;
        Ok(Input { name: name.into(), bytes, format })
    }

    pub async fn write(&self, path: &str, bytes: Vec<u8>) -> Result<()> {
        self.progress(Action::Writing, path, None);
        let resolved = self.resolve(path);
        self.system.make_parents(&resolved).await.map_err(|error| file_error(path, error))?;
        self.system.write(&resolved, bytes).await.map_err(|error| file_error(path, error))
    }

    /// Runs `work`, and puts the name of `input` before its notes and its error.
    pub fn about<T>(&mut self, input: &Input, work: impl FnOnce(&mut Vec<String>) -> Result<T>) -> Result<T> {
        let mut notes = Vec::new();
        let result = work(&mut notes).map_err(|error| error.about(&input.name));
        self.notes.extend(notes.into_iter().map(|note| format!("{}: {note}", input.name)));
        result
    }

    pub fn text_grid(&mut self, input: &Input, options: &Options) -> Result<Grid> {
        let grid = self.about(input, |notes| delimited::read(&input.bytes, options, notes))?;
        Ok(Grid { name: input.name.clone(), ..grid })
    }

    /// The sheet that is `wanted`, or else every visible one that holds anything. Each grid has its sheet's name.
    pub fn sheet_grids(&mut self, input: &Input, format: WorkbookFormat, wanted: Option<&str>) -> Result<Vec<Grid>> {
        self.about(input, |notes| {
            let mut book = Workbook::open(&input.bytes, format)?;
            let (hidden, shown): (Vec<_>, Vec<_>) =
                book.sheets(wanted)?.into_iter().partition(|sheet| sheet.hidden && wanted.is_none());
            if !hidden.is_empty() {
                let names = listed(hidden.iter().map(|sheet| quoted(&sheet.name)), 8);
                notes.push(format!("left out the hidden sheet {names}; --sheet reads one"));
            }
            let (mut grids, mut cells) = (Vec::new(), 0);
            for sheet in shown {
                let grid = book.grid(&sheet.name, notes)?;
                cells += grid.rows.iter().map(|row| row.cells.len()).sum::<usize>();
                crate::table::check_size(cells, 0)?;
                grids.extend((!grid.rows.is_empty()).then_some(Grid { name: sheet.name, ..grid }));
            }
            if grids.is_empty() {
                return Err(Error::new("it has no cells to read there", "See what it holds with `office read`"));
            }
            Ok(grids)
        })
    }

    /// The last note is a summary, so it is kept when the middle is cut.
    pub fn report(mut self) -> Vec<u8> {
        if self.notes.len() > MOST_NOTES {
            let cut = MOST_NOTES - 2..self.notes.len() - 1;
            let note = format!("{} more notes are not shown; pass fewer files to see them", cut.len());
            self.notes.splice(cut, [note]);
        }
        self.notes.iter().flat_map(|note| note.bytes().chain([b'\n'])).collect()
    }
}

/// Grows the heap once by about what a file of this size will need. In wasm it otherwise grows in thousands of small
/// steps, each of which sets off the browser's garbage collector. Pages that stay untouched take no memory.
fn make_room(file_size: u64) {
    let mut room = Vec::<u8>::new();
    let _ = room.try_reserve_exact((file_size * 10).min(600_000_000) as usize);
    std::hint::black_box(room);
}

fn file_error(path: &str, error: FileError) -> Error {
    let next_step = match error.kind {
        FileErrorKind::NotFound | FileErrorKind::NotDir => "Check the path with ls",
        FileErrorKind::IsDir => "Name a file in it",
        _ => "Deal with that, or use another path",
    };
    Error::new(error.message.trim_end_matches('.'), next_step).about(path)
}
