//! What the picture and the page call things, for a reader who has never seen the sheet.

use crate::plan::{FloorPlan, Plan};
use crate::sheet::{Id, Kind, Place, Sheet, Thing, words};

pub(crate) fn of_sheet(sheet: &Sheet) -> Option<&str> {
    not_blank(sheet.name.as_deref())
}

/// `Floor 2 · Gallery · storey 1`.
pub(crate) fn of_floor(floor: FloorPlan) -> String {
    let mut name = format!("Floor {}", floor.plan.sheet().floor_number(floor.handle));
    if let Some(own) = not_blank(floor.heading.name.as_deref()) {
        name += &format!(" · {own}");
    }
    if let Some(storey) = floor.heading.storey {
        name += &format!(" · storey {storey}");
    }
    name
}

pub(crate) fn of_room(room: &Thing) -> String {
    let name = given(room).or(chosen_id(room)).or(not_blank(room.type_name.as_deref()));
    name.unwrap_or("Room").to_owned()
}

/// `The Steward`, `2 goblins and rat`, `iron key`, `stairs to floor 2`, or else its kind.
pub(crate) fn of_thing(plan: &Plan, thing: &Thing) -> String {
    if thing.kind == Kind::Room {
        return of_room(thing);
    }
    if let Some(name) = given(thing) {
        return name.to_owned();
    }
    let kind = thing.kind_name();
    if !thing.members.is_empty() {
        return of_members(thing);
    }
    if let Some(key_type) = thing.key_type() {
        return plan.item_name(&key_type);
    }
    if let Some(floor) = other_floor(plan, thing) {
        return format!("{kind} to floor {floor}");
    }
    if let Some((sheet, _)) = thing.exit_target() {
        return format!("{kind} to {sheet}");
    }
    match chosen_id(thing) {
        Some(id) if !matches!(thing.kind, Kind::Start | Kind::Exit) => format!("{kind} “{id}”"),
        _ if thing.secret => format!("secret {kind}"),
        _ => kind.to_owned(),
    }
}

/// The lines that are written beside a thing on the map. Most things have none, because their sign
/// says as much.
pub(crate) fn on_the_map(plan: &Plan, thing: &Thing) -> Vec<String> {
    let mut lines = Vec::from_iter(given(thing).map(str::to_owned));
    if !thing.members.is_empty() {
        lines.push(of_members(thing));
    } else if let Some(floor) = other_floor(plan, thing).filter(|_| !thing.drops_straight_down()) {
        lines.push(format!("to floor {floor}"));
    } else if let Some((sheet, _)) = thing.exit_target() {
        lines.push(format!("to {sheet}"));
    } else if lines.is_empty() && matches!(thing.kind, Kind::Start | Kind::Exit | Kind::Rest) {
        lines.push(thing.kind_name().to_owned());
    }
    lines
}

/// `2 goblins and rat`.
pub(crate) fn of_members(pack: &Thing) -> String {
    let sorts = words::tally(&pack.members).into_iter();
    words::list(sorts.map(|(name, count)| words::bare_or_count(count, name.as_str())))
}

/// Where stairs, a pit or a teleporter lead.
pub(crate) fn destination(plan: &Plan, thing: &Thing) -> Option<Place> {
    if thing.kind.leads_elsewhere() { plan.far_end(thing) } else { plan.landing(thing) }
}

fn other_floor(plan: &Plan, thing: &Thing) -> Option<usize> {
    let far = destination(plan, thing).filter(|far| far.floor != thing.floor)?;
    Some(plan.sheet().floor_number(far.floor))
}

/// The name that the designer gave it.
pub(crate) fn given(thing: &Thing) -> Option<&str> {
    not_blank(thing.name.as_deref())
}

fn chosen_id(thing: &Thing) -> Option<&str> {
    thing.id.as_ref().map(Id::as_str).filter(|id| !Id::is_made_up(id))
}

pub(crate) fn not_blank(text: Option<&str>) -> Option<&str> {
    text.filter(|text| !text.trim().is_empty())
}
