//! The keys that format 2 gives to things: what a trigger does, and what a gate waits for.

use std::ops::{Deref, DerefMut};

use super::{Direction, Link, Name};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Mechanism {
    pub opens: Vec<Link>,
    pub shuts: Vec<Link>,
    pub toggles: Vec<Link>,
    /// A switch or a plate acts only the first time.
    pub once: bool,
    /// The plates that hold a gate while all are weighed down.
    pub held_by: Vec<Link>,
    /// The type of key that opens a door.
    pub lock: Option<Name>,
    /// A key is never spent.
    pub keep: bool,
    /// The only way that a body may be heading when it steps onto a door.
    pub one_way: Option<Direction>,
    pub secret: bool,
    /// A pit lands on the same square of the floor below.
    pub drops: bool,
    pub facing: Option<Direction>,
}

/// What a trigger does to a gate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum GateAction {
    Opens,
    Shuts,
    Toggles,
}

/// A [`Mechanism`] that takes no memory until it is written to, since most things have none.
#[derive(Debug, Clone, Default)]
pub struct LazyMechanism(Option<Box<Mechanism>>);

static NONE: Mechanism = Mechanism {
    opens: Vec::new(),
    shuts: Vec::new(),
    toggles: Vec::new(),
    once: false,
    held_by: Vec::new(),
    lock: None,
    keep: false,
    one_way: None,
    secret: false,
    drops: false,
    facing: None,
};

impl GateAction {
    /// In the order that a trigger does them.
    pub const ALL: [Self; 3] = [Self::Opens, Self::Shuts, Self::Toggles];

    pub fn name(self) -> &'static str {
        match self {
            Self::Opens => "opens",
            Self::Shuts => "shuts",
            Self::Toggles => "toggles",
        }
    }
}

impl Mechanism {
    pub fn targets(&self, action: GateAction) -> &Vec<Link> {
        match action {
            GateAction::Opens => &self.opens,
            GateAction::Shuts => &self.shuts,
            GateAction::Toggles => &self.toggles,
        }
    }

    pub fn targets_mut(&mut self, action: GateAction) -> &mut Vec<Link> {
        match action {
            GateAction::Opens => &mut self.opens,
            GateAction::Shuts => &mut self.shuts,
            GateAction::Toggles => &mut self.toggles,
        }
    }

    /// Each action with the gate that it names, in the order that they are done.
    pub fn actions(&self) -> impl Iterator<Item = (GateAction, &Link)> {
        GateAction::ALL
            .into_iter()
            .flat_map(|action| self.targets(action).iter().map(move |link| (action, link)))
    }

    pub fn has_actions(&self) -> bool {
        self.actions().next().is_some()
    }

    pub fn links(&self) -> impl Iterator<Item = &Link> {
        self.lists().into_iter().flatten()
    }

    pub fn lists(&self) -> [&Vec<Link>; 4] {
        [&self.opens, &self.shuts, &self.toggles, &self.held_by]
    }

    /// In the order of [`Mechanism::lists`].
    pub fn lists_mut(&mut self) -> [&mut Vec<Link>; 4] {
        [&mut self.opens, &mut self.shuts, &mut self.toggles, &mut self.held_by]
    }
}

impl LazyMechanism {
    pub fn is_empty(&self) -> bool {
        self.0.as_deref().is_none_or(|mechanism| *mechanism == NONE)
    }
}

impl Deref for LazyMechanism {
    type Target = Mechanism;

    fn deref(&self) -> &Mechanism {
        self.0.as_deref().unwrap_or(&NONE)
    }
}

impl DerefMut for LazyMechanism {
    fn deref_mut(&mut self) -> &mut Mechanism {
        self.0.get_or_insert_default()
    }
}

impl PartialEq for LazyMechanism {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}
