//! The keys that an exported thing has besides those of the sheet, so that a game need not work
//! them out.

use crate::sheet::Kind;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum DerivedKey {
    /// Where a door's opening sits in its span or its edge.
    Opening,
    /// Where stairs lead.
    LeadsTo,
    StartsOpen,
    /// Where a pit or a teleporter puts the party, if it can stand there.
    Landing,
    /// The squares from which the party fires a trigger.
    FiresFrom,
    /// Whether a trigger fires by being pulled, and not on arrival.
    Pulled,
    /// Whether a trigger acts every time, and not only the first.
    Repeats,
}

impl DerivedKey {
    const ALL: [Self; 7] = [
        Self::Opening,
        Self::LeadsTo,
        Self::StartsOpen,
        Self::Landing,
        Self::FiresFrom,
        Self::Pulled,
        Self::Repeats,
    ];

    /// Those that a kind has, in the order that they are written.
    pub(crate) fn of(kind: Kind) -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(move |key| match key {
            Self::Opening => kind == Kind::Door,
            Self::LeadsTo => kind.leads_elsewhere(),

            Self::StartsOpen => kind.is_gate() || kind.is_barrier(),
            Self::Landing => kind.is_hazard(),
            Self::FiresFrom | Self::Pulled | Self::Repeats => kind.entry().trigger.is_some(),
        })
    }

    pub(crate) fn name(self) -> &'static str {
        ["opening", "leads_to", "starts_open", "landing", "fires_from", "pulled", "repeats"]
            [self as usize]
    }
}
