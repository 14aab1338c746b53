//! Maps that have a comma or a space between each square and the next.

use super::code::cells;
use super::lines::IsInLegend;
use super::page::Drawing;
use crate::exchange::importing::ImportError;

/// Fewer squares in a row could be spaced by chance.
const FEWEST_SQUARES: usize = 3;

/// The rows with their separators taken out, if every row has them.
pub(crate) fn close_up(
    drawing: &Drawing,
    is_in_legend: IsInLegend,
) -> Result<Option<Vec<String>>, ImportError> {
    let rows = &drawing.rows;
    let indent =
        rows.iter().map(|row| row.len() - row.trim_start_matches(' ').len()).min().unwrap_or(0);
    let is_spaced = |row: &&str| row[indent..].chars().skip(1).step_by(2).all(|each| each == ' ');
    let closed: Vec<String> =
        if rows.iter().all(|row| cells(row).count() >= FEWEST_SQUARES) && !is_in_legend(',') {
            let all = || rows.iter().flat_map(|row| cells(row));
            if all().all(|cell| cell.chars().count() == 1) {
                rows.iter().map(|row| cells(row).collect()).collect()
            } else if all().all(|cell| cell.parse::<i64>().is_ok()) {
                return Err("this is a table of tile numbers, and a square is one character; \
                            import the map that it was exported from"
                    .into());
            } else {
                return Ok(None);
            }
        } else if rows.iter().all(is_spaced) {
            rows.iter().map(|row| row[indent..].chars().step_by(2).collect()).collect()
        } else {
            return Ok(None);
        };
    Ok((rows.len() > 1 && closed.iter().any(|row| row.chars().count() >= FEWEST_SQUARES))
        .then_some(closed))
}
