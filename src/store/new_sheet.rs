//! The sheet that a new file starts as.

use std::path::Path;
use std::sync::Arc;

use super::sheet_name;
use crate::sheet::{Floor, Kind, Sheet, Size, Square, Thing};
use crate::text;

/// The text of a new sheet: one room with a start in it, named after its file.
pub(crate) fn new_sheet(path: &Path, size: Option<Size>) -> String {
    let floor = Floor::room(size.unwrap_or(Size::new(16, 10)));
    let start = floor
        .grid
        .nearest_open(Square::default())
        .map(|square| Thing::new(Kind::Start, square.on(floor.handle)));
    let mut sheet =
        Sheet { name: Some(sheet_name(path)), floors: vec![Arc::new(floor)], ..Sheet::default() };
    if let Some(start) = start {
        sheet.push_thing(start);
    }
    text::print(&sheet, "")
}
