//! The value of `--pages`.

use crate::error::{Error, Result};
use crate::text::{count, quoted};

/// The indices of the pages in the order given, or of all of them.
pub fn select(ranges: Option<&str>, total: usize) -> Result<Vec<usize>> {
    let Some(ranges) = ranges else { return Ok((0..total).collect()) };
    let mut indices = Vec::new();
    for range in ranges.split(',') {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let first: Option<usize> = first.trim().parse().ok();
        let last = if last.trim().is_empty() { first.max(Some(total)) } else { last.trim().parse().ok() };
        let Some((first, last)) = first.zip(last).filter(|(first, last)| (1..=*last).contains(first)) else {
            let next_step = "Give numbers from 1 and rising ranges, such as 1-3,7,10-";
            return Err(Error::new(format!("{} does not name pages", quoted(range)), next_step));
        };
        if last > total {
            let cause = format!("there is no page {last}, only {}", count(total, "page"));
            return Err(Error::new(cause, format!("Give pages from 1 to {total}")));
        }
        indices.extend(first - 1..last);
    }
    Ok(indices)
}
