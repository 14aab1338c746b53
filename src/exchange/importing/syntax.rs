//! Tells JSON and XML from other text, by how it starts.

pub(crate) fn is_json(text: &str) -> bool {
    let Some(inside) = text.trim_start().strip_prefix('{') else { return false };
    let inside = inside.trim_start();
    inside.is_empty() || inside.starts_with(['"', '}'])
}

pub(crate) fn is_xml(text: &str) -> bool {
    let Some(inside) = text.trim_start().strip_prefix('<') else { return false };
    inside.starts_with(|first: char| first.is_ascii_alphabetic() || "?!".contains(first))
}
