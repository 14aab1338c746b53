//! Pages of text: help with its legend, reports, and what a check means.

use super::canvas::{Canvas, width, wrap};
use super::popups::centred;
use super::{Area, legend};
use crate::editor::{Page, PageRow};
use crate::look::{Role, Style, Theme};

/// Pieces of text, each at its column.
type PageLine = Vec<(u16, Style, String)>;

const WIDEST: u16 = 104;

/// The page's lines, and how many of them show at once.
fn lines(theme: &Theme, page: &Page, screen: Area) -> (Vec<PageLine>, usize) {
    let room = screen.width.min(WIDEST).saturating_sub(4);
    let terms = page.rows.iter().filter_map(|row| {
        if let PageRow::Entry(term, _) = row { Some(width(term) + 2) } else { None }
    });
    let indent = terms.max().unwrap_or(0).min(room / 5);
    let mut lines: Vec<PageLine> =
        page.rows.iter().flat_map(|row| lay_out(theme, row, room, indent)).collect();
    lines.drain(..usize::from(lines.first().is_some_and(Vec::is_empty)));

    let rows = lines.len().min(usize::from(screen.height.saturating_sub(2)));
    (lines, rows)
}

/// The scroll at which the page's last line shows.
pub(crate) fn last_scroll(theme: &Theme, page: &Page, screen: Area) -> usize {
    let (lines, rows) = lines(theme, page, screen);
    lines.len() - rows
}

pub(crate) fn draw(canvas: &mut Canvas, page: &Page, screen: Area) {
    let (lines, rows) = lines(canvas.theme, page, screen);
    let scroll = page.scroll.min(lines.len() - rows);
    let footer = match lines.len() - rows - scroll {
        0 => "Esc leaves".to_owned(),
        more => format!("{more} more lines: Down or Space   Esc leaves"),
    };
    let inside = canvas.frame(centred(screen, WIDEST, rows as u16 + 2), &page.title, &footer);
    for (row, line) in inside.rows().zip(&lines[scroll..]) {
        for (column, style, text) in line {
            canvas.write_styled(
                &mut Area { x: row.x + column, width: row.width.saturating_sub(*column), ..row },
                text,
                *style,
            );
        }
    }
}

fn lay_out(theme: &Theme, row: &PageRow, room: u16, indent: u16) -> Vec<PageLine> {
    let plain = theme.style(Role::Panel);
    let accent = theme.style(Role::Accent);
    match row {
        PageRow::Heading(text) => {
            vec![
                Vec::new(),
                vec![(0, Style { bold: true, ..theme.style(Role::Good) }, text.clone())],
            ]
        }
        PageRow::Text(text) => {
            wrap(text, room).into_iter().map(|line| vec![(0, plain, line)]).collect()
        }
        PageRow::Verbatim(text) => vec![vec![(0, plain, text.clone())]],
        PageRow::Entry(term, text) => {
            // What follows two spaces is an aside, such as a command's usage.
            let (text, aside) = text.split_once("  ").unwrap_or((text, ""));
            let mut lines: Vec<PageLine> = wrap(text, room - indent)
                .into_iter()
                .map(|line| vec![(indent, plain, line)])
                .collect();
            let end = lines
                .last()
                .and_then(|line| line.first())
                .map_or(0, |(_, _, text)| indent + width(text) + 2);
            match lines.last_mut() {
                _ if aside.is_empty() => {}
                Some(last) if end + width(aside) <= room => {
                    last.push((end, theme.style(Role::Muted), aside.to_owned()))
                }
                _ => lines.push(vec![(indent, theme.style(Role::Muted), aside.to_owned())]),
            }
            let terms = wrap(term, indent.saturating_sub(1));
            lines.resize(lines.len().max(terms.len()), Vec::new());
            for (line, term) in lines.iter_mut().zip(terms) {
                line.push((0, accent, term));
            }
            lines
        }
        PageRow::Legend(own_kinds) => {
            let entries = legend::entries(theme, own_kinds);
            let across = (room / 38).max(1);
            let entry = |(index, (glyphs, style, text)): (u16, &(String, Style, String))| {
                [
                    (index * (room / across), *style, glyphs.clone()),
                    (index * (room / across) + 3, plain, text.clone()),
                ]
            };
            entries
                .chunks(across.into())
                .map(|chunk| (0..).zip(chunk).flat_map(entry).collect())
                .collect()
        }
    }
}
