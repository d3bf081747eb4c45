//! Which cells of a sheet go in its picture, and how large.

use deskhand_office_core::cli::Context;
use deskhand_office_core::cli::render::{LONGER_SIDE, Request};
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::text::{listed, quoted};
use deskhand_office_xlsx::Area;
use serde::Deserialize;
use serde_json::json;

use super::painter::Drawing;
use super::{Page, Picture};

/// The most of a sheet that one picture takes in, in pixels at 100%. More would shrink its text past reading.
const MOST: Size = Size { width: 2000.0, height: 1600.0 };
/// Room for a title that runs on past the used columns.
const LEAST_WIDTH: f32 = 640.0;
/// The row numbers and column letters.
const HEADINGS: Size = Size { width: 50.0, height: 22.0 };
const CHART_SHEET: Size = Size { width: 1000.0, height: 700.0 };
const MOST_ZOOM: f32 = 1.5;
const MOST_MEASURED_DRAWINGS: usize = 20;

#[derive(Clone, Copy, Deserialize)]
struct Size {
    width: f32,
    height: f32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Contents {
    last_row: u32,
    last_column: u32,
    drawings: Vec<Corner>,
    is_chart: bool,
}

/// Where a chart, picture or shape ends: `beyond` the top left corner of a cell.
#[derive(Deserialize)]
struct Corner {
    row: u32,
    column: u32,
    beyond: Size,
}

pub async fn draw_chosen(
    context: &mut Context<'_>,
    drawing: &Drawing<'_>,
    request: &Request,
    sheets: &[Page],
) -> Result<Vec<Picture>> {
    let about = |error: Error| error.about(&request.path);
    let (name, range) = place(request)?;
    let mut chosen = request.chosen(sheets.len())?;
    if let Some(name) = name {
        chosen = vec![find(sheets, &name).map_err(about)?];
    } else if request.all {
        let hidden = sheets.iter().filter(|sheet| sheet.hidden).map(|sheet| quoted(&sheet.name));
        let hidden = Some(listed(hidden, 8)).filter(|names| !names.is_empty());
        context.notes.extend(hidden.map(|names| format!("left out the hidden sheet {names}; --sheet draws one")));
        chosen.retain(|&index| !sheets[index].hidden);
    } else if !request.names_pages() {
        chosen = vec![sheets.iter().position(|sheet| !sheet.hidden).unwrap_or(0)];
    }
    let mut pictures = Vec::new();
    for &index in &chosen {
        request.report_progress(context, pictures.len(), chosen.len());
        let (cells, png) =
            Sheet { drawing, index, last_row: sheets[index].last_row }.draw(range).await.map_err(about)?;
        let subject = format!("sheet {} of {}, {}{cells}", index + 1, sheets.len(), quoted(&sheets[index].name));
        pictures.push(Picture { index, subject, png });
    }
    Ok(pictures)
}

/// The sheet and the cells that were asked for. A range may name its sheet, as in a formula.
fn place(request: &Request) -> Result<(Option<String>, Option<Area>)> {
    let Some(range) = &request.range else { return Ok((request.sheet.clone(), None)) };
    let (sheet, cells) = match range.rsplit_once('!') {
        Some((sheet, cells)) => (Some(sheet.trim_matches('\'').replace("''", "'")), cells),
        None => (request.sheet.clone(), range.as_str()),
    };
    let refusal = || Error::new(format!("--range cannot be {}", quoted(range)), "Give it cells such as A1:H40");
    Ok((sheet, Some(Area::parse(&cells.to_uppercase()).ok_or_else(refusal)?)))
}

fn find(sheets: &[Page], name: &str) -> Result<usize> {
    let key = |name: &str| name.trim().to_lowercase();
    sheets.iter().position(|sheet| key(&sheet.name) == key(name)).ok_or_else(|| {
        let names = listed(sheets.iter().map(|sheet| quoted(&sheet.name)), 40);
        Error::new(format!("there is no sheet {}", quoted(name)), format!("Give --sheet one of {names}"))
    })
}

struct Sheet<'a> {
    drawing: &'a Drawing<'a>,
    index: usize,
    last_row: Option<u32>,
}

impl Sheet<'_> {
    /// The words for what the picture shows, and the picture.
    async fn draw(&self, range: Option<Area>) -> Result<(String, Vec<u8>)> {
        let contents: Contents = self.drawing.ask("contents", json!({ "index": self.index })).await?;
        if contents.is_chart {
            return Ok((String::new(), self.png(up_to(100, 50), CHART_SHEET).await?));
        }
        let wanted = match range {
            Some(range) => range,
            None => self.used(&contents).await?,
        };
        let mut shown = wanted;
        if self.measure(wanted).await?.width > MOST.width {
            shown.right = self.last_column_within(wanted, MOST.width).await?;
        }
        if self.measure(wanted).await?.height > MOST.height {
            shown.bottom = self.last_row_within(wanted, MOST.height).await?;
        }
        let cut = match self.last_row {
            Some(last) if shown.bottom > last => {
                let cause = format!("the sheet is so large that only its first {last} rows can be drawn");
                return Err(Error::new(cause, "See the other cells with `office inspect FILE RANGE`"));
            }
            Some(last) => format!(" of a very large sheet (--range draws up to row {last})"),
            None if shown == wanted => String::new(),
            None => format!(" of {wanted} (--range draws the rest)"),
        };
        if range.is_none() && shown == wanted {
            let columns = Area { right: Area::WHOLE.right, ..shown };
            shown.right = shown.right.max(self.last_column_within(columns, LEAST_WIDTH).await?);
        }
        Ok((format!(", cells {shown}{cut}"), self.png(shown, self.measure(shown).await?).await?))
    }

    /// From A1 to the last cell that holds something or lies under a drawing.
    async fn used(&self, contents: &Contents) -> Result<Area> {
        let mut used = up_to(contents.last_row, contents.last_column);
        for (count, corner) in contents.drawings.iter().enumerate() {
            let mut end = up_to(corner.row, corner.column);
            // One that is anchored at its start only can reach over many more cells.
            if count < MOST_MEASURED_DRAWINGS && (corner.beyond.width > 20.0 || corner.beyond.height > 20.0) {
                let onward = Area { top: end.bottom, left: end.right, ..Area::WHOLE };
                let Size { width, height } =
                    self.measure(Area { bottom: onward.top, right: onward.left, ..onward }).await?;
                if corner.beyond.width + HEADINGS.width > width {
                    end.right = self.last_column_within(onward, corner.beyond.width + HEADINGS.width).await? + 1;
                }
                if corner.beyond.height + HEADINGS.height > height {
                    end.bottom = self.last_row_within(onward, corner.beyond.height + HEADINGS.height).await? + 1;
                }
            }
            used = used.joined(up_to(end.bottom, end.right));
        }
        Ok(used)
    }

    async fn last_column_within(&self, area: Area, width: f32) -> Result<u32> {
        let first_row = Area { bottom: area.top, ..area };
        let fits = async |right| Ok(self.measure(Area { right, ..first_row }).await?.width <= width);
        last_that(area.left, area.right, fits).await
    }

    async fn last_row_within(&self, area: Area, height: f32) -> Result<u32> {
        let first_column = Area { right: area.left, ..area };
        let fits = async |bottom| Ok(self.measure(Area { bottom, ..first_column }).await?.height <= height);
        last_that(area.top, area.bottom, fits).await
    }

    /// With the headings.
    async fn measure(&self, area: Area) -> Result<Size> {
        self.drawing.ask("measure", json!({ "index": self.index, "area": corners(area) })).await
    }

    async fn png(&self, area: Area, Size { width, height }: Size) -> Result<Vec<u8>> {
        let scale = (LONGER_SIDE / width.max(height)).min(MOST_ZOOM);
        let request =
            json!({ "index": self.index, "area": corners(area), "width": width, "height": height, "scale": scale });
        self.drawing.png("cells", request).await
    }
}

fn up_to(row: u32, column: u32) -> Area {
    Area { top: 1, left: 1, bottom: row.clamp(1, Area::WHOLE.bottom), right: column.clamp(1, Area::WHOLE.right) }
}

fn corners(area: Area) -> serde_json::Value {
    json!({ "top": area.top, "left": area.left, "bottom": area.bottom, "right": area.right })
}

/// The last number from `low` to `high` that fits, or `low`. The answer is mostly near `low`, so steps start small.
async fn last_that(mut low: u32, mut high: u32, fits: impl AsyncFn(u32) -> Result<bool>) -> Result<u32> {
    let mut step = 8;
    while low < high {
        let tried = low + step.min((high - low).div_ceil(2));
        if fits(tried).await? {
            (low, step) = (tried, step.saturating_mul(2));
        } else {
            high = tried - 1;
        }
    }
    Ok(low)
}
