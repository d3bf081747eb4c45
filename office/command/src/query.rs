//! `office query`

use deskhand_office_core::cli::{Context, Flags, Input, check_named_columns};
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::format::extension;
use deskhand_office_core::table::{Table, name_key};
use deskhand_office_core::text::{listed, quoted};
use deskhand_office_query::Tables;

use crate::tables::{Request, named, stem, summary};

pub const HELP: &str = r#"office query 'SQL' [NAME=]FILE... [--csv|--tsv|--json|--md] [--pivot COLUMN]

Runs one SELECT on files that are cleaned as by `office import`, whose options all apply.
  t             all files without a NAME=, stacked by column name
  NAME          the files given as NAME=FILE, or as NAME='exports/*.csv'
  sales         the file sales.csv or sales.xlsx; sales."Q1" is one sheet of it
  --md          a Markdown table with thousands separators, to paste in a report
  --pivot COLUMN   each value of COLUMN becomes a column, filled from the last one selected

office query "SELECT Region, strftime('%Y-%m', Date) AS Month, sum(Amount) FROM t GROUP BY 1, 2" \
  exports/*.csv --pivot Month --md
office query "SELECT Region, round(100 * sum(Amount) / max(Target), 1) AS Percent
  FROM t LEFT JOIN goals USING (Region) GROUP BY Region" exports/*.csv goals=targets.xlsx

The SQL is like SQLite's: JOIN, GROUP BY, HAVING, ORDER BY, LIMIT, DISTINCT, WITH, UNION, CASE, CAST,
IN, LIKE, BETWEEN, and subqueries that do not refer to the outer query. Sums are exact, 1/2 is 0.5
and x/0 is NULL. Dates are text, 'YYYY-MM-DD'. unit_price means the column "Unit Price".
  groups    count sum avg min max median stddev group_concat; DISTINCT, FILTER (WHERE ...)
  OVER      those, and row_number rank dense_rank lag lead; ROWS n PRECEDING
  numbers   round abs floor ceil trunc sqrt power ln exp least greatest
  text      lower upper trim length substr replace instr split_part concat ||
  dates     strftime year quarter month week day hour julianday date_trunc date(x, '+1 month')
  NULL      coalesce nullif iif typeof try_cast
"#;

/// The table that stacks all files without a name.
const ALL: &str = "t";

pub async fn run(context: &mut Context<'_>, words: &[String]) -> Result<Vec<u8>> {
    // SQL that opens with a -- comment is no option.
    let is_sql = |word: &String| word.starts_with("--") && word.contains('\n');
    let words: Vec<String> =
        words.iter().map(|word| if is_sql(word) { format!(" {word}") } else { word.clone() }).collect();
    let mut flags = Flags::new("query", &words);
    let (mut request, mut pivot) = (Request::default(), None);
    while let Some(option) = flags.next_option()? {
        match option.as_str() {
            "--pivot" => pivot = Some(flags.value()?),
            _ => request.take_option(&option, &mut flags)?,
        }
    }
    let Some((sql, words)) = flags.paths.split_first() else { return Err(flags.misuse("query needs SQL and files")) };
    if !extension(sql).is_empty() && context.exists(sql).await {
        return Err(flags.misuse(format!("the SQL comes first, and {sql} is a file")));
    }
    let mut files = Vec::new();
    for word in words {
        let (name, pattern) = named(context, word).await;
        for path in expand(context, pattern).await {
            files.push(File { name: name.map(String::from), input: context.input(&path).await?, is_used: false });
        }
    }

    let mut folder = Files { context, request: &request, files, columns: Vec::new() };
    let result = deskhand_office_query::run(sql, pivot.as_deref(), &mut folder)?;
    let Files { files, columns, .. } = folder;
    check_named_columns(&request.options, &Vec::from_iter(&columns))?;
    let unused = listed(files.iter().filter(|file| !file.is_used).map(|file| &file.input.name), 8);
    if !unused.is_empty() {
        context.notes.push(format!("the query did not use {unused}; FROM {ALL} stacks all files without a NAME="));
    }
    Ok(request.print(&result, &mut context.notes))
}

/// The shell cannot expand the `*` in `NAME=exports/*.csv`. A pattern that matches nothing stays as it is.
async fn expand(context: &Context<'_>, pattern: &str) -> Vec<String> {
    let (folder, name) = pattern.split_at(pattern.rfind('/').map_or(0, |slash| slash + 1));
    let mut paths = Vec::new();
    if name.contains('*') && !context.exists(pattern).await {
        let entries = context.system.list(&context.resolve(folder)).await.unwrap_or_default();
        // Excel leaves a ~$ file beside a workbook that is open.
        let files = entries.iter().filter(|entry| !entry.stat.is_dir && !entry.name.starts_with(['.', '~']));
        paths.extend(files.filter(|file| fits(name, &file.name)).map(|file| format!("{folder}{}", file.name)));
        paths.sort();
    }
    if paths.is_empty() { vec![pattern.into()] } else { paths }
}

fn fits(pattern: &str, name: &str) -> bool {
    let pieces: Vec<&str> = pattern.split('*').collect();
    let [first, middle @ .., last] = &pieces[..] else { return pattern == name };
    let inner = name.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    inner.and_then(|inner| middle.iter().try_fold(inner, |rest, piece| Some(rest.split_once(piece)?.1))).is_some()
}

struct File {
    name: Option<String>,
    input: Input,
    is_used: bool,
}

struct Files<'a, 'job> {
    context: &'a mut Context<'job>,
    request: &'a Request,
    files: Vec<File>,
    /// Of all tables that were loaded.
    columns: Vec<String>,
}

impl Files<'_, '_> {
    fn called(&self, name: &str) -> Vec<usize> {
        let key = |name: &str| name_key(&name.replace('-', " "));
        let those = |is_meant: &dyn Fn(&File) -> bool| {
            Vec::from_iter((0..self.files.len()).filter(|&at| is_meant(&self.files[at])))
        };
        let meanings = [
            those(&|file| file.name.as_deref().is_some_and(|given| key(given) == key(name))),
            those(&|file| file.name.is_none() && key(name) == ALL),
            those(&|file| file.input.name == name || (file.name.is_none() && key(stem(&file.input.name)) == key(name))),
        ];
        meanings.into_iter().find(|files| !files.is_empty()).unwrap_or_default()
    }

    fn no_table(&self, name: &str) -> Error {
        let mut names: Vec<&str> = self.files.iter().map(|file| file.name.as_deref().unwrap_or(ALL)).collect();
        names.dedup();
        names.extend(self.files.iter().filter(|file| file.name.is_none()).map(|file| stem(&file.input.name)));
        let next_step = match listed(names.into_iter().map(quoted), 20) {
            names if names.is_empty() => format!("Give the files after the SQL, and select FROM {ALL}"),
            names => format!("Use one of {names}, or give a file as {name}=FILE"),
        };
        Error::new(format!("there is no table {}", quoted(name)), next_step)
    }
}

impl Tables for Files<'_, '_> {
    fn load(&mut self, name: &[String]) -> Result<Table> {
        let whole = name.join(".");
        let (chosen, sheet) = match (self.called(&whole), name) {
            (none, [table, sheet]) if none.is_empty() => (self.called(table), Some(sheet.as_str())),
            (chosen, _) => (chosen, None),
        };
        if chosen.is_empty() {
            return Err(self.no_table(&whole));
        }
        chosen.iter().for_each(|&at| self.files[at].is_used = true);
        let inputs: Vec<&Input> = chosen.iter().map(|&at| &self.files[at].input).collect();
        let table = self.request.stack(self.context, &inputs, sheet.or(self.request.sheet.as_deref()))?;
        self.note(format!("Table {whole} has {}", summary(&table, chosen.len())));
        self.columns.extend_from_slice(&table.columns);
        Ok(table)
    }

    fn note(&mut self, note: String) {
        self.context.notes.push(note);
    }
}
