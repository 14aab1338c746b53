//! A thing's keys by name, so that the reader, the writer, `set` and the form all agree.

use toml::Value;

use super::{
    Axis, Direction, Kind, Link, Name, Presser, Thing, ValueError, WireAction, WireKind, value,
    words,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Field {
    Id,
    At,
    Rule,
    Across,
    Span,
    Open,
    To,
    Members,
    Formation,
    Size,
    Type,
    Name,
    Note,
    Allow,
    Props,
    Wire(WireKind),
    Once,
    Lock,
    Keep,
    OneWay,
    Secret,
    Drops,
    Facing,
    Side,
    /// The table of all the wires of the kind [`WireKind::Releases`].
    Release,
    PressedBy,
    On,
    Takes,
    Needs,
    Most,
    Count,
    Moves,
    Gives,
}

/// The most that a counter can need.
const MOST_NEEDED: u8 = 99;

impl Field {
    pub fn name(self) -> &'static str {
        match self {
            Self::Id => "id",
            Self::At => "at",
            Self::Rule => "rule",
            Self::Across => "across",
            Self::Span => "span",
            Self::Open => "open",
            Self::To => "to",
            Self::Members => "members",
            Self::Formation => "formation",
            Self::Size => "size",
            Self::Type => "type",
            Self::Name => "name",
            Self::Note => "note",
            Self::Allow => "allow",
            Self::Props => "props",
            Self::Wire(kind) => kind.name(),
            Self::Once => "once",
            Self::Lock => "lock",
            Self::Keep => "keep",
            Self::OneWay => "one_way",
            Self::Secret => "secret",
            Self::Drops => "drops",
            Self::Facing => "facing",
            Self::Side => "side",
            Self::Release => "release",
            Self::PressedBy => "pressed_by",
            Self::On => "on",
            Self::Takes => "takes",
            Self::Needs => "needs",
            Self::Most => "most",
            Self::Count => "count",
            Self::Moves => "moves",
            Self::Gives => "gives",
        }
    }

    pub(crate) fn is_list(self) -> bool {
        matches!(self, Self::Wire(_) | Self::Members | Self::Allow | Self::Gives)
    }

    /// Whether its value is true or false.
    pub(crate) fn is_flag(self) -> bool {
        matches!(self, Self::Open | Self::Once | Self::Keep | Self::Secret | Self::Drops | Self::On)
    }

    /// Whether a thing whose kind has this key does nothing without it.
    pub(crate) fn is_required(self) -> bool {
        matches!(self, Self::Takes | Self::Needs | Self::Moves)
    }

    /// The value as a sheet holds it; `None` where the key would be left out.
    pub fn get(self, thing: &Thing) -> Option<Value> {
        let flag = |is_set: bool| is_set.then_some(true.into());
        match self {
            Self::Wire(kind) => {
                value::list_if_any(thing.wires.of(kind).map(Link::as_str).collect())
            }
            Self::Release => release_of(thing),
            Self::PressedBy => thing.pressed_by.map(|presser| presser.name().into()),
            Self::On => flag(thing.on),
            Self::Takes => thing.takes.as_ref().map(|item| item.as_str().into()),
            Self::Needs => thing.needs.map(Value::from),
            Self::Most => thing.most.map(Value::from),
            Self::Count => thing.count.map(Value::from),
            Self::Moves => thing.moves.map(Value::from),
            Self::Gives => value::list_if_any(thing.gives.iter().map(Name::as_str).collect()),
            Self::Once => flag(thing.once),
            Self::Lock => thing.lock.as_ref().map(|lock| lock.as_str().into()),
            Self::Keep => flag(thing.keep),
            Self::OneWay => thing.one_way.map(|way| way.name().into()),
            Self::Secret => flag(thing.secret),
            Self::Drops => flag(thing.drops),
            Self::Facing => thing.facing.map(|way| way.name().into()),
            Self::Side => thing.side.map(|side| side.name().into()),
            Self::Id => thing.id.as_ref().map(|id| id.as_str().into()),
            Self::At => Some(vec![thing.at.x, thing.at.y].into()),
            Self::Rule => thing.rule.as_ref().map(|rule| rule.as_str().into()),
            Self::Across => thing.across.map(|axis| axis.name().into()),
            Self::Span => thing.span.map(Value::from),
            Self::Open => thing.open.map(Value::from),
            Self::To => thing.to.as_ref().map(|link| link.as_str().into()),
            Self::Members => value::list_if_any(thing.members.iter().map(Name::as_str).collect()),
            Self::Formation => thing.formation.as_deref().map(Value::from),
            Self::Size => thing.size.map(|size| vec![size.width, size.height].into()),
            Self::Type => thing.type_name.as_deref().map(Value::from),
            Self::Name => thing.name.as_deref().map(Value::from),
            Self::Note => thing.note.as_deref().map(Value::from),
            Self::Allow => value::list_if_any(thing.allow.iter().map(Name::as_str).collect()),
            Self::Props => (!thing.props.is_empty()).then(|| thing.props.clone().into()),
        }
    }

    /// Sets the key, or with `None` leaves it out. On an error the thing is as it was.
    pub fn set(self, thing: &mut Thing, new: Option<&Value>) -> Result<(), ValueError> {
        fn list<T>(new: Option<&Value>, make: fn(&str) -> T) -> Result<Vec<T>, ValueError> {
            Ok(new.map(value::texts).transpose()?.into_iter().flatten().map(make).collect())
        }
        let text = || new.map(value::text).transpose();
        let axis = |word| words::choose("axis", word, &Axis::ALL, Axis::name);
        let flag = || new.map_or(Ok(false), value::truth);
        let direction = || text()?.map(str::parse::<Direction>).transpose();
        let number = |range| new.map(|new| value::small(new, range)).transpose();
        let presser = |word| words::choose("presser", word, &Presser::ALL, Presser::name);
        match self {
            Self::Wire(kind) => thing.wires.set(kind, list(new, Link::new)?),
            Self::Release => set_release(thing, new)?,
            Self::PressedBy => thing.pressed_by = text()?.map(presser).transpose()?,
            Self::On => thing.on = flag()?,
            Self::Takes => thing.takes = text()?.map(Name::new),
            Self::Needs => thing.needs = number(1..=MOST_NEEDED)?,
            Self::Most => thing.most = number(1..=u8::MAX)?,
            Self::Count => thing.count = number(0..=u8::MAX)?,
            Self::Moves => thing.moves = number(1..=u8::MAX)?,
            Self::Gives => thing.gives = list(new, Name::new)?,
            Self::Once => thing.once = flag()?,
            Self::Lock => thing.lock = text()?.map(Name::new),
            Self::Keep => thing.keep = flag()?,
            Self::OneWay => thing.one_way = direction()?,
            Self::Secret => thing.secret = flag()?,
            Self::Drops => thing.drops = flag()?,
            Self::Facing => thing.facing = direction()?,
            Self::Side => thing.side = direction()?,
            // A cover is shut unless it says otherwise, so `false` says nothing.
            Self::Open if thing.kind == Kind::Cover => thing.open = flag()?.then_some(true),
            Self::Id => thing.id = text()?.map(|id| id.trim().parse()).transpose()?,
            Self::At => {
                thing.at = value::square(new.ok_or(ValueError::Invalid("a thing needs `at`"))?)?
            }
            Self::Rule => thing.rule = text()?.map(Name::new),
            Self::Across => thing.across = text()?.map(axis).transpose()?,
            Self::Span => thing.span = new.map(value::squares).transpose()?,
            Self::Open => thing.open = new.map(value::truth).transpose()?,
            Self::To => thing.to = text()?.map(Link::new),
            Self::Members => thing.members = list(new, Name::new)?,
            Self::Formation => thing.formation = text()?.map(str::to_owned),
            Self::Size => thing.size = new.map(value::size).transpose()?,
            Self::Type => thing.type_name = text()?.map(str::to_owned),
            Self::Name => thing.name = text()?.map(str::to_owned),
            Self::Note => thing.note = text()?.map(str::to_owned),
            Self::Allow => thing.allow = list(new, Name::new)?,
            Self::Props => {
                thing.props = new.map(value::table).transpose()?.cloned().unwrap_or_default()
            }
        }
        Ok(())
    }
}

fn release_of(thing: &Thing) -> Option<Value> {
    if !thing.wires.has_release() {
        return None;
    }
    let list =
        |action: WireAction| (action.name(), Field::Wire(WireKind::Releases(action)).get(thing));
    Some(value::table_of(WireAction::ALL.map(list)).into())
}

fn set_release(thing: &mut Thing, new: Option<&Value>) -> Result<(), ValueError> {
    let mut wires = thing.wires.clone();
    wires.retain(|kind, _| !matches!(kind, WireKind::Releases(_)));
    for (name, targets) in new.map(value::table).transpose()?.into_iter().flatten() {
        let action = words::choose("action", name, &WireAction::ALL, WireAction::name)?;
        for target in value::texts(targets)? {
            wires.push(WireKind::Releases(action), Link::new(target));
        }
    }
    thing.wires = wires;
    Ok(())
}
