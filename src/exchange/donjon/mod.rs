//! donjon's random dungeons, which it saves as JSON or as a table of tab-separated codes.

mod json;
mod table;

pub use table::is_table;

use super::intake::{Intake, Source};
use super::sniff;

pub fn read(text: &str, source: &mut Source, intake: &mut Intake) -> Result<(), String> {
    if sniff::is_json(text) { json::read(source.json(text)?, intake) } else { table::read(text, intake) }
}
