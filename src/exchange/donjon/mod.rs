//! donjon's random dungeons, which it saves as JSON or as a table of tab-separated codes.

mod json;
mod table;

pub(crate) use table::is_table;

use super::importing::{ImportError, Loader, SheetBuilder, is_json};

pub(crate) fn read(
    text: &str,
    loader: &mut Loader,
    builder: &mut SheetBuilder,
) -> Result<(), ImportError> {
    if is_json(text) { json::read(text, loader, builder) } else { table::read(text, builder) }
}
