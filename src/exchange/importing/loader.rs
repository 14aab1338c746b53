//! Parses a map and the files that it names, within one budget of memory.

use std::path::Path;

use serde::de::DeserializeOwned;

use super::{FieldOwner, ImportError, Ledger, MapFolder, MapPart, json};
use crate::exchange::xml::Element;
use crate::text;

/// What the parsed files of one import may take together, in bytes. With the text itself, it stays
/// under 1 GiB.
const BUDGET: usize = 400 << 20;
/// The most that a record in a list, and a key in a record, take once parsed.
const RECORD_COST: usize = 320;
const KEY_COST: usize = 48;
/// Deeper nesting is refused before any parser can run out of stack on it.
const MAX_DEPTH: usize = 64;

pub(crate) struct Loader<'a> {
    pub folder: MapFolder<'a>,
    used: usize,
}

impl<'a> Loader<'a> {
    pub(crate) fn new(folder: MapFolder<'a>) -> Self {
        Self { folder, used: 0 }
    }

    /// Reads and parses a file that the map names. An error names it by its `role` in the map.
    pub(crate) fn open<T>(
        &mut self,
        role: &str,
        path: &Path,
        parse: impl FnOnce(&mut Self, &str) -> Result<T, ImportError>,
    ) -> Result<T, ImportError> {
        let name = path.to_string_lossy().replace('\\', "/");
        let parsed =
            self.folder.read(Path::new(&name)).and_then(decode).and_then(|text| parse(self, &text));
        parsed.map_err(|cause| MapPart::File { role: role.to_owned(), path: name }.error(cause))
    }

    pub(crate) fn json<T: DeserializeOwned>(&mut self, text: &str) -> Result<T, ImportError> {
        self.charge_json(text)?;
        json::parse(text)
    }

    /// As [`Loader::json`], for a format whose every key is a field. Those that `T` lacks are
    /// listed as dropped.
    pub(crate) fn json_listing_the_rest<T: DeserializeOwned>(
        &mut self,
        text: &str,
        owner: &FieldOwner,
        ledger: &mut Ledger,
    ) -> Result<T, ImportError> {
        self.charge_json(text)?;
        json::parse_noting_unread(text, |key| match key.split_once('.') {
            Some((table, rest)) => ledger.fields.list(&FieldOwner::called(table), rest),
            None => ledger.fields.list(owner, key),
        })
    }

    fn charge_json(&mut self, text: &str) -> Result<(), ImportError> {
        // A list of numbers takes twice its text.
        self.charge(2 * text.len())?;
        let mut in_list = Vec::new();
        for (_, byte) in json::outside_strings(text) {
            match byte {
                b':' => self.charge(KEY_COST)?,
                b'[' | b'{' => {
                    self.charge(if in_list.last() == Some(&true) { RECORD_COST } else { 0 })?;
                    in_list.push(byte == b'[');
                    check_depth(in_list.len())?;
                }
                b']' | b'}' => _ = in_list.pop(),
                _ => {}
            }
        }
        Ok(())
    }

    pub(crate) fn xml(&mut self, text: &str) -> Result<Element, ImportError> {
        self.charge(2 * text.len())?;
        let root = Element::parse(text, |depth, attributes| {
            check_depth(depth)?;
            self.charge(RECORD_COST + 2 * KEY_COST * attributes)
        })?;
        Ok(root)
    }

    /// Counts memory that is about to be taken.
    pub(crate) fn charge(&mut self, bytes: usize) -> Result<(), ImportError> {
        self.used = self.used.saturating_add(bytes);
        if self.used > BUDGET {
            return Err("over the limit on records in one map, which would take more than 400 \
                        MiB to read"
                .into());
        }
        Ok(())
    }
}

/// Refuses JSON that is nested too deeply, without parsing it.
pub(crate) fn check_nesting(text: &str) -> Result<(), ImportError> {
    let mut depth = 0_usize;
    for (_, byte) in json::outside_strings(text) {
        depth = (depth + usize::from(matches!(byte, b'[' | b'{')))
            .saturating_sub(usize::from(matches!(byte, b']' | b'}')));
        check_depth(depth)?;
    }
    Ok(())
}

fn check_depth(depth: usize) -> Result<(), ImportError> {
    if depth > MAX_DEPTH {
        Err(format!("over the limit of {MAX_DEPTH} levels of nesting").into())
    } else {
        Ok(())
    }
}

/// The text of a foreign file, with every kind of line end made `\n`.
pub(crate) fn decode(bytes: Vec<u8>) -> Result<String, ImportError> {
    let (mut text, _) = text::decode(bytes).map_err(|mut error| {
        // A picture or an archive fails within its first few bytes.
        if error.position.line == 1 {
            error.cause += "; a file that is not text cannot be imported";
        }
        MapPart::Line(error.position.line).error(error.cause)
    })?;
    if text.contains('\r') {
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    }
    // DOS ends a text with Ctrl-Z.
    text.truncate(text.trim_end_matches('\u{1a}').len());
    if text.trim().is_empty() {
        Err("the file is empty".into())
    } else if text.contains('\0') {
        Err("it holds a zero byte, so it is damaged or not text, or UTF-16 without its byte-order \
             mark"
            .into())
    } else {
        Ok(text)
    }
}
