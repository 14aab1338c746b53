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
    /// Whether the party works a trigger by hand, and does not fire it on arrival.
    Pulled,
    /// Whether a trigger acts every time, and not only the first.
    Repeats,
    StartsOn,
    /// Whether a switch stays where it is pulled, and is not a button.
    TwoPositions,
    /// Whether the party may leave a weight on a plate.
    TakesWeight,
}

impl DerivedKey {
    const ALL: [Self; 10] = [
        Self::Opening,
        Self::LeadsTo,
        Self::StartsOpen,
        Self::Landing,
        Self::FiresFrom,
        Self::Pulled,
        Self::Repeats,
        Self::StartsOn,
        Self::TwoPositions,
        Self::TakesWeight,
    ];

    /// Those that a kind has, in the order that they are written.
    pub(crate) fn of(kind: Kind) -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(move |key| match key {
            Self::Opening => kind == Kind::Door,
            Self::LeadsTo => kind.leads_elsewhere(),
            Self::StartsOpen => kind.is_gate() || kind.is_barrier(),
            Self::Landing => kind.is_hazard(),
            Self::FiresFrom | Self::Pulled | Self::Repeats => kind.entry().trigger.is_some(),
            Self::StartsOn => kind.can_be_on(),
            Self::TwoPositions => kind == Kind::Switch,
            Self::TakesWeight => kind == Kind::Plate,
        })
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Opening => "opening",
            Self::LeadsTo => "leads_to",
            Self::StartsOpen => "starts_open",
            Self::Landing => "landing",
            Self::FiresFrom => "fires_from",
            Self::Pulled => "pulled",
            Self::Repeats => "repeats",
            Self::StartsOn => "starts_on",
            Self::TwoPositions => "two_positions",
            Self::TakesWeight => "takes_weight",
        }
    }
}
