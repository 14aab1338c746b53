//! Reads XML as a tree. It expands no entity that a file declares, so a file cannot grow as it is
//! read.

use std::error::Error;
use std::str::FromStr;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::sheet::words;

#[derive(Debug, Default)]
pub(crate) struct Element {
    pub name: String,
    attributes: Box<[(Box<str>, Box<str>)]>,
    pub children: Vec<Element>,
    pub text: String,
    /// The `gid` of each `<tile>` in a Tiled layer. There may be millions, which would not fit as
    /// elements.
    pub tile_ids: Vec<u32>,
}

/// No element of any map format has nearly so many.
const MOST_ATTRIBUTES: usize = 64;

/// Why a document cannot be parsed, and where.
#[derive(Debug, thiserror::Error)]
#[error("line {line} of the XML: {cause}")]
pub(crate) struct XmlError {
    line: usize,
    cause: String,
}

impl Element {
    /// Parses a document and returns its root. Before an element is kept, `check_limits` is called
    /// with its depth and its number of attributes.
    pub(crate) fn parse<E: Error>(
        text: &str,
        check_limits: impl FnMut(usize, usize) -> Result<(), E>,
    ) -> Result<Self, XmlError> {
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        Self::read_root(&mut reader, check_limits).map_err(|mut cause| {
            let read = text.bytes().take(reader.buffer_position() as usize);
            let line = read.filter(|byte| *byte == b'\n').count() + 1;
            cause.truncate(cause.floor_char_boundary(200));
            XmlError { line, cause }
        })
    }

    fn read_root<E: Error>(
        reader: &mut Reader<&[u8]>,
        mut check_limits: impl FnMut(usize, usize) -> Result<(), E>,
    ) -> Result<Self, String> {
        const CUT_SHORT: &str = "the file is cut short";
        let mut open: Vec<Self> = Vec::new();
        loop {
            let event = reader.read_event().map_err(|error| match error {
                quick_xml::Error::Syntax(_) => {
                    format!("{CUT_SHORT}, or a tag or a quote is never closed")
                }
                error => error_message(&error),
            })?;
            match (event, open.last_mut()) {
                (Event::Start(tag), Some(layer))
                    if tag.name().0 == "tile" && layer.holds_tiles() =>
                {
                    layer.tile_ids.push(Self::from_start_tag(&tag)?.number("gid")?.unwrap_or(0));
                    reader.read_to_end(tag.name()).map_err(|_| CUT_SHORT)?;
                }
                (Event::Start(tag), _) => {
                    let element = Self::from_start_tag(&tag)?;
                    check_limits(open.len() + 1, element.attributes.len())
                        .map_err(|error| error.to_string())?;
                    open.push(element);
                }
                (Event::End(_), _) => {
                    let mut closed = open.pop().unwrap_or_default();
                    closed.children.shrink_to_fit();
                    let Some(parent) = open.last_mut() else {
                        return closed.expect_end(reader.get_ref());
                    };
                    parent.children.push(closed);
                }
                (Event::Text(text), Some(parent)) if parent.children.is_empty() => {
                    parent.text += &text
                }
                (Event::CData(text), Some(parent)) => parent.text += &text,
                (Event::GeneralRef(name), Some(parent)) => {
                    parent.text += &quick_xml::escape::unescape(&format!("&{};", &*name))
                        .map_err(|error| error_message(&error))?;
                }
                (Event::DocType(text), _) if text.contains("<!ENTITY") => {
                    return Err("it declares entities, which no map needs".to_owned());
                }
                (Event::Eof, _) => return Err(CUT_SHORT.to_owned()),
                _ => {}
            }
        }
    }

    fn holds_tiles(&self) -> bool {
        self.name == "data" || self.name == "chunk"
    }

    /// Rejects anything after the root element. Otherwise two joined files would be read as only
    /// the first.
    fn expect_end(self, rest: &[u8]) -> Result<Self, String> {
        let rest = rest.trim_ascii();
        if rest.is_empty() || rest.starts_with(b"<!--") {
            Ok(self)
        } else {
            Err("more follows the end".to_owned())
        }
    }

    fn from_start_tag(tag: &BytesStart) -> Result<Self, String> {
        let mut attributes = Vec::new();
        for attribute in tag.attributes() {
            if attributes.len() == MOST_ATTRIBUTES {
                return Err(format!("over the limit of {MOST_ATTRIBUTES} attributes an element"));
            }
            let attribute = attribute.map_err(|error| error_message(&error))?;
            let value = attribute
                .normalized_value(XmlVersion::Implicit1_0)
                .map_err(|error| error_message(&error))?;
            attributes.push((attribute.key.0.into(), value.into()));
        }
        Ok(Self { name: tag.name().0.to_owned(), attributes: attributes.into(), ..Self::default() })
    }

    pub(crate) fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| **key == *name).map(|(_, value)| &**value)
    }

    /// An attribute's text; empty if it is not there.
    pub(crate) fn attribute_or_empty(&self, name: &str) -> String {
        self.attribute(name).unwrap_or_default().to_owned()
    }

    pub(crate) fn number<T: FromStr>(&self, name: &str) -> Result<Option<T>, String> {
        let read = |text: &str| {
            let refuse =
                |_| format!("`{name}` of a <{}> cannot be {}", self.name, words::quoted(text));
            text.trim().parse().map_err(refuse)
        };
        self.attribute(name).map(read).transpose()
    }

    /// Takes out the children of this name.
    pub(crate) fn take<'a>(&'a mut self, name: &'a str) -> impl Iterator<Item = Self> + 'a {
        self.children.iter_mut().filter(move |child| child.name == name).map(std::mem::take)
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.children.iter().any(|child| child.name == name)
    }
}

/// An error with its causes, which hold the details.
fn error_message(error: &dyn Error) -> String {
    let causes = std::iter::successors(Some(error), |error| (*error).source());
    causes.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
