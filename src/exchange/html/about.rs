//! The card that tells all about a thing, when the reader points at it.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use maud::{Markup, PreEscaped, html};

use super::refer::{facts, listed, sentence_case};
use super::{PageFacts, pacing};
use crate::exchange::svg::ground::check_bytes;
use crate::exchange::svg::link::PageLink;
use crate::exchange::svg::names;
use crate::exchange::svg::wires::ArrowKind;
use crate::sheet::{FieldType, Id, Kind, Name, Presser, Thing, ThingKey, WireKind, words};
use crate::text::emit;
use crate::travel::{Body, pace};

/// Of each list of things that one thing is joined to, no more than this many are named, and lit.
const MOST_NAMED: usize = 12;
const MOST_LIT: usize = 200;

/// A card in the making.
struct ThingCard<'a> {
    page: &'a PageFacts<'a>,
    key: ThingKey,
    thing: &'a Thing,
    rows: Vec<(String, Markup)>,
    /// The things that light up with it.
    lit: BTreeSet<ThingKey>,
}

pub(super) fn cards(page: &PageFacts) -> Result<Markup, String> {
    let mut cards = String::new();
    for (key, thing) in page.map.floors.iter().flat_map(|floor| floor.things()) {
        if thing.kind != Kind::Room && page.map.shows(thing.place()) {
            let card = ThingCard { page, key, thing, rows: Vec::new(), lit: BTreeSet::new() };
            cards += &card.write().into_string();
            cards.push('\n');
            check_bytes(cards.len())?;
        }
    }
    Ok(PreEscaped(cards))
}

/// Each kind of monster in a pack, with its size.
fn members(page: &PageFacts, pack: &Thing) -> Markup {
    html! {
        @for (name, count) in words::tally(&pack.members) {
            div {
                (words::bare_or_count(count, name.as_str())) " "
                small {
                    @match Body::monster(page.plan.rules(), name) {
                        Some(body) => (body.measurements()),
                        None => "not in the rules",
                    }
                }
            }
        }
    }
}

/// What follows a thing's name in a list: ` (2 ogres) with a gem`.
pub(super) fn contents(page: &PageFacts, thing: &Thing) -> String {
    let mut text = String::new();
    if names::given(thing).is_some() && !thing.members.is_empty() {
        text += &format!(" ({})", names::of_members(thing));
    }
    if !thing.gives.is_empty() {
        text += &format!(" with {}", items(page, &thing.gives));
    }
    text
}

/// `2 gems and an iron key`.
fn items(page: &PageFacts, types: &[Name]) -> String {
    words::inventory(types.iter().map(|key_type| page.plan.item_name(key_type)))
}

impl ThingCard<'_> {
    fn write(mut self) -> Markup {
        let Self { page, key, thing, .. } = self;
        self.add_contents();
        self.add_settings();
        self.add_destination();
        self.add_keys();
        self.add_wires();
        self.add_own_data();
        let puzzle = page.plan.puzzle(key).filter(|puzzle| !puzzle.is_plain());
        self.lit.extend(puzzle.iter().flat_map(|puzzle| &puzzle.parts));
        let lit: Vec<_> = self.lit.iter().map(|it| page.map.number_of(*it).to_string()).collect();
        let faults = page.checked.diagnostics().at(page.plan.sheet(), thing.place());
        html! {
            template id={ "about-" (page.map.number_of(key)) } data-lights=(lit.join(" "))
                data-leads=[self.far_end().filter(|_| thing.kind.leads_elsewhere())] {
                h3 { (sentence_case(&names::of_thing(page.plan, thing))) }
                p.where {
                    (sentence_case(thing.kind_name())) " at " (thing.at) (page.floor_suffix(thing.place()))
                    @if let Some(room) = page.map.room_at(thing.place()) {
                        " · " (page.room_link(room))
                    }
                }
                (page.note(thing))
                (facts(&self.rows))
                @if let Some(puzzle) = puzzle { p.puzzle { (puzzle.sentence(thing.floor)) } }
                @for found in faults.filter_map(|fault| page.checked.look_up(fault)) {
                    p class={ "trouble " (found.fault.severity.name()) } {
                        (sentence_case(&found.message().text))
                    }
                }
            }
        }
    }

    fn add(&mut self, label: &str, text: impl maud::Render) {
        self.rows.push((label.to_owned(), text.render()));
    }

    fn add_things(&mut self, label: &str, things: &[ThingKey]) {
        if things.is_empty() {
            return;
        }
        let named = &things[..things.len().min(MOST_NAMED)];
        self.lit.extend(things.iter().take(MOST_LIT));
        let list = html! {
            @for other in named { div { (self.page.located_link(*other)) } }
            @if things.len() > named.len() { "and " (things.len() - named.len()) " more" }
        };
        self.add(label, list);
    }

    fn add_contents(&mut self) {
        let Self { page, key, thing, .. } = *self;
        if !thing.members.is_empty() {
            self.add("members", members(page, thing));
            self.add("threat", pace::threat(page.plan, thing).to_string());
            if let Some(chip) = pacing::necessity(page, key) {
                self.add("the fight", chip);
            }
            self.add("refuge", pacing::refuge(page, key).unwrap_or(html! { "none" }));
        }
        if let Some(formation) = &thing.formation {
            self.add("formation", formation);
        }
        if !thing.gives.is_empty() {
            self.add("gives", items(page, &thing.gives));
        }
    }

    fn add_settings(&mut self) {
        let Self { page: PageFacts { plan, .. }, key, thing, .. } = *self;
        let is_worked = !plan.circuit().gate(key).conditions.is_empty();
        let flags = [
            (!plan.starts_open(key), "shut at first"),
            (plan.starts_open(key) && is_worked, "open at first"),
            (thing.secret, "secret"),
            (thing.on, "on at first"),
            (thing.once, "used once"),
            (thing.keep, "never spent"),
            (plan.has_two_positions(key), "two-position"),
            (thing.pressed_by == Some(Presser::Party), "pressed only by the party"),
            (thing.pressed_by == Some(Presser::Weight), "pressed only by a weight"),
        ];
        let mut qualities = Vec::new();
        for (_, quality) in flags.into_iter().filter(|(is_set, _)| *is_set) {
            qualities.push(quality.to_owned());
        }
        qualities.extend(thing.one_way.map(|way| format!("one-way, going {}", way.name())));
        qualities.extend(thing.side.map(|side| format!("in the {} edge", side.name())));
        match plan.floor(thing.floor).wall_under(thing) {
            Some(wall) => qualities.push(format!("on the {} wall", wall.direction.name())),
            None => qualities.extend(thing.facing.map(|way| format!("facing {}", way.name()))),
        }
        if !qualities.is_empty() {
            self.add("is", words::list_in_full(&qualities));
        }
        if let Some(name) = plan.rule_of(thing) {
            let figures = plan.rules().door_rules.get(name).map(|rule| rule.figures());
            self.add(
                "size",
                format!("{name}: {}", figures.as_deref().unwrap_or("not in the rules")),
            );
        }
        if let Some(needs) = thing.needs {
            let first = thing.first_count();
            self.add(
                "counts",
                format!("from {first}, is on at {needs}, and stops at {}", thing.greatest_count()),
            );
        }
        if let Some(moves) = thing.moves {
            self.add("runs for", words::count(moves.into(), "move"));
        }
    }

    /// The thing that it leads to, or else the square.
    fn far_end(&self) -> Option<PageLink> {
        let Self { page, thing, .. } = *self;
        let far = names::destination(page.plan, thing).filter(|far| page.map.shows(*far))?;
        let named = thing.to.as_ref().and_then(|to| page.plan.find(to.as_str()));
        let floor = page.plan.sheet().floor_number(far.floor);
        let square = PageLink::Square { floor, square: far.square };
        Some(named.and_then(|(key, _)| page.target_of(key)).unwrap_or(square))
    }

    fn add_destination(&mut self) {
        let Self { page, thing, .. } = *self;
        if let Some(far) = names::destination(page.plan, thing) {
            let label = if thing.kind == Kind::Pit { "lands" } else { "comes out" };
            self.add(label, super::refer::link(self.far_end(), &page.whereabouts(far)));
        }
        if let Some((sheet, id)) = thing.exit_target() {
            self.add("leads to", format!("“{id}” in the sheet {sheet}"));
        }
    }

    fn add_keys(&mut self) {
        let Self { page, thing, .. } = *self;
        if let Some(wanted) = thing.wanted_item() {
            self.add("takes", words::one(&page.plan.item_name(wanted)));
            self.add_things("found at", page.plan.keys_of(wanted));
        }
        let types: BTreeSet<_> = thing.key_type().into_iter().chain(thing.gives.clone()).collect();
        for key_type in &types {
            let label = format!("{} fits", page.plan.item_name(key_type));
            self.add_things(&label, page.plan.locks_of(key_type));
        }
    }

    fn add_wires(&mut self) {
        let circuit = self.page.plan.circuit();
        let mut lists = IndexMap::<_, Vec<_>>::new();
        for wire in circuit.wires_from(self.key) {
            lists.entry(ArrowKind::of(wire.kind).meaning()).or_default().push(wire.target);
        }
        for wire in circuit.wires_into(self.key) {
            lists.entry(seen_from_its_target(wire.kind)).or_default().push(wire.trigger);
        }
        for (label, things) in lists {
            self.add_things(&label, &things);
        }
        let elsewhere =
            self.thing.wires.awaited().filter(|it| self.page.plan.trigger(it).is_none());
        let elsewhere = words::list(elsewhere);
        if !elsewhere.is_empty() {
            self.add("waits for", format!("{elsewhere}, not on this sheet"));
        }
    }

    fn add_own_data(&mut self) {
        let Self { page, thing, .. } = *self;
        for field in thing.own_fields() {
            let Some(value) = thing.own_value(field) else { continue };
            if field.holds != FieldType::Link {
                self.add(&field.name, field.text(value));
                continue;
            }
            let ids = field.items(value).iter().filter_map(|item| item.as_str());
            let links = ids.map(|id| match page.plan.find(id) {
                Some((key, _)) => page.located_link(key),
                None => html! { (id) },
            });
            self.add(&field.name, listed(links));
        }
        for (name, value) in &thing.props {
            self.add(name, value.as_str().map_or_else(|| emit::value(value), str::to_owned));
        }
        if let Some(id) = thing.id.as_ref().filter(|id| !Id::is_made_up(id.as_str())) {
            self.add("id", html! { code { (id.as_str()) } });
        }
    }
}

/// The label on a gate, a counter, a sequence or a timer, for the triggers of one kind of wire.
fn seen_from_its_target(kind: WireKind) -> String {
    match kind {
        WireKind::Acts(action) => format!("what {} it", action.verb()),
        WireKind::Releases(action) => format!("what {} it on going off", action.verb()),
        WireKind::HeldBy => "held by".to_owned(),
        WireKind::OpenedBy => "waits for".to_owned(),
        WireKind::Order => "wants, in order".to_owned(),
    }
}
