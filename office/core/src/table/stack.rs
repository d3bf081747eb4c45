//! Makes one typed table out of one or more grids, matching their columns by name.

use std::collections::HashMap;

use super::survey::{Kind, Survey, Tally};
use super::{Grid, Options, Origin, Purpose, Table, Value, check_size, layout, spelling, typing};
use crate::error::{Error, Result};
use crate::text::{count, listed, quoted};

/// One grid on its way to being typed.
pub(super) struct Source {
    name: String,
    row_word: &'static str,
    /// For each column, its place in the stacked table.
    pub places: Vec<usize>,
    notes: Vec<String>,
    pub separator: Option<u8>,
    pub table: Table,
    pub surveys: Vec<Survey>,
    pub kinds: Vec<Kind>,
}

impl Source {
    fn new(grid: Grid, options: &Options) -> Result<Self> {
        let (name, separator, row_word) = (grid.name.clone(), grid.separator, grid.row_word());
        let has_types = grid.origin != Origin::Text;
        let mut notes = Vec::new();
        let mut table = layout::cut(grid, options, &mut notes).map_err(|error| error.about(&name))?;
        rename(&mut table.columns, options, &mut notes).map_err(|error| error.about(&name))?;
        let surveys = Survey::of_columns(&table.rows, table.columns.len(), has_types);
        Ok(Self { name, row_word, places: Vec::new(), notes, separator, table, surveys, kinds: Vec::new() })
    }

    /// A cell and where to find it, for a message.
    pub fn describe(&self, row: usize, column: usize) -> String {
        let row = &self.table.rows[row];
        format!("{} on {} {}", quoted(&row.cell(column).to_string()), self.row_word, row.line)
    }
}

fn rename(columns: &mut [String], options: &Options, notes: &mut Vec<String>) -> Result<()> {
    for (old, new) in &options.renames {
        let find = |wanted: &str| columns.iter().position(|name| name_key(name) == name_key(wanted));
        let Some(column) = find(old) else { continue };
        if find(new).is_some_and(|other| other != column) {
            let cause = format!("it has both a column {} and a column {}", quoted(old), quoted(new));
            return Err(Error::new(cause, "Leave out that --rename, and combine them with coalesce in `office query`"));
        }
        notes.push(format!("took column {} as {}", quoted(&columns[column]), quoted(new)));
        columns[column].clone_from(new);
    }
    Ok(())
}

/// Column names match whatever their case and spacing.
pub fn name_key(name: &str) -> String {
    name.to_lowercase().split([' ', '_']).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

pub(super) fn is_among(name: &str, names: &[String]) -> bool {
    names.iter().any(|other| name_key(other) == name_key(name))
}

pub fn stack(grids: Vec<Grid>, options: &Options, notes: &mut Vec<String>) -> Result<Table> {
    let mut sources = grids.into_iter().map(|grid| Source::new(grid, options)).collect::<Result<Vec<_>>>()?;
    let columns = match_columns(&mut sources, options)?;
    let kinds = choose_kinds(&sources, &columns, options);
    for source in &mut sources {
        source.kinds = source.places.iter().map(|&place| kinds[place]).collect();
    }
    convert_cells(&mut sources, options)?;

    let computing = options.purpose == Purpose::Compute;
    let rows: usize = sources.iter().map(|source| source.table.rows.len()).sum();
    check_size(rows.saturating_mul(columns.len()), 0)?;
    let mut table = Table { columns, rows: Vec::with_capacity(rows) };
    let several = sources.len() > 1;
    let rare = rare_columns(&sources, &table.columns, notes);
    let mut parts = Vec::new();
    for source in sources {
        parts.push((source.name.clone(), table.rows.len()..table.rows.len() + source.table.rows.len()));
        if several {
            notes.push(format!("{}: {}", source.name, count(source.table.rows.len(), "row")));
        }
        notes.extend(source.notes.iter().map(|note| format!("{}: {note}", source.name)));
        append(&mut table, source, &rare, options.source.is_some(), notes);
    }
    for (column, kind) in kinds.into_iter().enumerate() {
        match kind {
            Kind::Number if computing => {
                typing::check_units(&table, &parts, column, options, notes)?;
                typing::check_serial_dates(&table, column, notes);
            }
            Kind::Text if computing && !is_among(&table.columns[column], &options.text_columns) => {
                typing::check_figures_in_text(&table, column, notes);
                typing::check_labels(&table, column, notes);
            }
            Kind::Identifier => {
                let name = quoted(&table.columns[column]);
                notes.push(format!("column {name} holds identifiers and stays text (else pass --number COLUMN)"));
            }
            _ => {}
        }
    }
    table.columns.extend(options.source.clone());
    Ok(table)
}

/// Fills in each source's `places`, and returns the names as most sources spell them.
fn match_columns(sources: &mut [Source], options: &Options) -> Result<Vec<String>> {
    let mut columns: Vec<String> = Vec::new();
    let mut places = HashMap::new();
    for source in &mut *sources {
        let known = columns.len();
        for name in &source.table.columns {
            let place = places.get(&name_key(name)).copied().filter(|&place| place < known).unwrap_or(columns.len());
            if place == columns.len() {
                places.insert(name_key(name), place);
                columns.push(name.clone());
            }
            source.places.push(place);
        }
        if known > 0 && !options.lenient && source.places.iter().all(|&place| place >= known) {
            let (own, others) = (listed(&source.table.columns, 8), listed(&columns[..known], 8));
            let cause = format!("its columns ({own}) share no name with those before it ({others})");
            let next_step = "Import it by itself, or pass --lenient to stack it all the same";
            return Err(Error::new(cause, next_step).about(&source.name));
        }
    }
    let mut spellings: Vec<Vec<&String>> = vec![Vec::new(); columns.len()];
    for source in &*sources {
        source.places.iter().zip(&source.table.columns).for_each(|(&place, name)| spellings[place].push(name));
    }
    for (column, spellings) in columns.iter_mut().zip(spellings) {
        let uses = |name: &&&String| spellings.iter().filter(|other| other == name).count();
        // Reversed, because the last of equals is the maximum and a tie should go to the first file.
        if let Some(usual) = spellings.iter().rev().max_by_key(uses) {
            column.clone_from(usual);
        }
    }
    match &options.source {
        Some(name) if places.contains_key(&name_key(name)) => {
            Err(Error::new(format!("there is already a column {}", quoted(name)), "Give --source another name"))
        }
        _ => Ok(columns),
    }
}

/// A column has one type in all files: a zip code stays text even in the file where none starts with a zero.
fn choose_kinds(sources: &[Source], columns: &[String], options: &Options) -> Vec<Kind> {
    let mut tallies = vec![Tally::default(); columns.len()];
    for source in sources {
        source.places.iter().zip(&source.surveys).for_each(|(&place, survey)| tallies[place].merge(&survey.tally));
    }
    let choose = |(name, tally): (&String, Tally)| {
        if is_among(name, &options.text_columns) {
            Kind::Text
        } else if is_among(name, &options.number_columns) {
            Kind::Number
        } else {
            tally.kind(options.purpose)
        }
    };
    columns.iter().zip(tallies).map(choose).collect()
}

fn convert_cells(sources: &mut [Source], options: &Options) -> Result<()> {
    for index in 0..sources.len() {
        let name = sources[index].name.clone();
        let mut notes = spelling::proven(&sources[index], options);
        let columns = 0..sources[index].kinds.len();
        let readings = columns.map(|column| spelling::settle(sources, &sources[index], column, options, &mut notes));
        let readings = readings.collect::<Result<Vec<_>>>().map_err(|error| error.about(&name))?;
        for (column, leftovers) in typing::convert(&mut sources[index], &readings, options).into_iter().enumerate() {
            typing::finish(&mut sources[index], column, leftovers, options, &mut notes)
                .map_err(|error| error.about(&name))?;
        }
        sources[index].notes.append(&mut notes);
    }
    Ok(())
}

/// Marks the columns that most files lack, and reports each once instead of once for every such file.
fn rare_columns(sources: &[Source], columns: &[String], notes: &mut Vec<String>) -> Vec<bool> {
    let mut holders = vec![Vec::new(); columns.len()];
    for source in sources {
        source.places.iter().for_each(|&place| holders[place].push(&source.name));
    }
    let is_rare = |(name, holders): (&String, Vec<&String>)| {
        let is_rare = holders.len() * 2 < sources.len();
        if is_rare {
            let (name, holders) = (quoted(name), listed(holders, 4));
            notes.push(format!(
                "column {name} is only in {holders}; if it is another column's other name, pass --rename OLD=NEW"
            ));
        }
        is_rare
    };
    columns.iter().zip(holders).map(is_rare).collect()
}

fn append(table: &mut Table, source: Source, rare: &[bool], with_source: bool, notes: &mut Vec<String>) {
    let width = table.columns.len();
    let mut excused = rare.to_vec();
    source.places.iter().for_each(|&place| excused[place] = true);
    let missing = table.columns.iter().zip(excused).filter(|(_, excused)| !excused);
    let missing = listed(missing.map(|(name, _)| quoted(name)), 8);
    if !missing.is_empty() {
        notes.push(format!("{}: has no column {missing}, so those cells are empty", source.name));
    }
    let names = source.table.columns.iter().zip(source.places.iter().map(|&place| &table.columns[place]));
    let renamed = names.filter(|(own, usual)| own != usual);
    let renamed = listed(renamed.map(|(own, usual)| format!("{} as {}", quoted(own), quoted(usual))), 8);
    if !renamed.is_empty() {
        notes.push(format!("{}: took column {renamed}", source.name));
    }
    let in_place = source.places.iter().enumerate().all(|(column, &place)| column == place);
    for mut row in source.table.rows {
        if !in_place {
            let mut cells = vec![Value::Empty; width];
            row.cells.into_iter().zip(&source.places).for_each(|(cell, &place)| cells[place] = cell);
            row.cells = cells;
        }
        if with_source {
            row.cells.resize(width, Value::Empty);
            row.cells.push(Value::Text(source.name.as_str().into()));
        }
        table.rows.push(row);
    }
}
