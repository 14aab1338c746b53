//! How a pack shows whether the party must fight it. The letters say so even with no colour.

use super::{Role, Style, Theme};
use crate::sheet::Thing;
use crate::travel::play::{Fights, Necessity};

/// What was last proved of a sheet's packs.
#[derive(Clone, Copy)]
pub struct PackVerdicts<'a> {
    pub fights: &'a Fights,
    /// Whether the sheet has been edited since, so that it may no longer be true.
    pub is_stale: bool,
}

impl Theme {
    /// A pack's two glyphs and its style, given those that it has with no verdict: `OG` if it is
    /// forced, `og` if it is optional, and `O?` if neither was proved. A game's own glyph keeps its
    /// case, and a forced one gets a `!`.
    pub(crate) fn judged_pack(
        &self,
        pack: &Thing,
        necessity: Necessity,
        [first, second]: [char; 2],
        style: Style,
    ) -> ([char; 2], Style) {
        let has_letters = pack.own.is_none();
        match necessity {
            _ if pack.members.is_empty() => ([first, second], style),
            Necessity::Forced if second == ' ' => ([first, '!'], self.style(Role::Forced)),
            Necessity::Forced => ([first, second.to_ascii_uppercase()], self.style(Role::Forced)),
            Necessity::Optional => {
                let first = if has_letters { first.to_ascii_lowercase() } else { first };
                ([first, second], Style { bold: false, ..style })
            }
            Necessity::NotProven => ([first, '?'], style),
            Necessity::NoWayOut => ([first, second], style),
        }
    }
}
