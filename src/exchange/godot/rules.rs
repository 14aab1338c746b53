//! All that the add-on needs to run the rules of play, and to say where a body can go.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use super::other_sheets::with_stand_ins;
use super::tables::Tables;
use crate::plan::{FloorPlan, Plan};
use crate::shape::{OpenSpace, Stack};
use crate::sheet::{Cell, Direction, Kind, Name, Place, Square, Thing, ThingKey};
use crate::travel::Body;
use crate::travel::falls::{self, Arrival};
use crate::travel::play::{self, Cond};

#[derive(Default)]
pub(super) struct CompiledRules {
    pub json: String,
    /// Whether some move is refused because it sets off too much to compile.
    pub has_given_up: bool,
}

pub(super) fn compile(drawn: &Plan, name: &str) -> CompiledRules {
    let things: Vec<_> = drawn.sheet().things_in_order().into_iter().map(|(key, _)| key).collect();
    let (plan, stand_ins) = with_stand_ins(drawn);
    let mut tables = Tables::new(&plan, things.iter().copied().zip(0..).collect());
    let mut bodies = vec![Body::party(plan.rules())];
    bodies.extend(Body::monsters(plan.rules()));

    let stack = Stack::of(drawn);
    let mut passages = IndexSet::new();
    let mut floors = Vec::new();
    let mut sites = Map::new();
    for floor in plan.floors() {
        let storey = stack.storey(floor.handle);
        let elevation = storey.height_over(stack.storey(plan.sheet().floors[0].handle));
        let mut squares = Vec::new();
        let mut levels = Vec::new();
        let mut known = FxHashMap::default();
        for square in floor.bounds().squares() {
            let place = square.on(floor.handle);
            let mut find = || passages.insert_full(tables.passage(&bodies, place)).0;
            squares.push(match plain_surroundings(floor, square) {
                Some(cells) => *known.entry(cells).or_insert_with(find),
                None => find(),
            });
            levels.push(OpenSpace::of(floor, square).centre[1].round() as i32);
            if is_site(floor, place) {
                let number = plan.sheet().floor_number(floor.handle);
                sites.insert(format!("{square},{number}"), tables.site(place));
            }
        }
        floors.push(json!({
            "size": [floor.size().width, floor.size().height],
            "elevation": elevation / 1000.0,
            "bottom": (elevation + storey.bottom()) / 1000.0,
            "passages": squares,
            "levels": levels,
        }));
    }

    let mut elsewhere = Map::new();
    for (link, stand_in) in stand_ins {
        let program = tables.program(tables.compiler.meet(stand_in).afterward);
        elsewhere.insert(link.as_str().to_owned(), program.into());
    }
    let mut items = Map::new();
    let mut key_types: Vec<_> = plan.key_types().collect();
    key_types.sort_unstable();
    for key_type in key_types {
        let carried = tables.sum(tables.compiler.keys_carried(&Name::new(key_type)));
        items.insert(key_type.to_owned(), carried);
    }
    let mut json = json!({
        "fingerprint": tables.fingerprint(name),
        "bits": tables.compiler.bits(),
        "square": plan.rules().measures.square.in_metres(),
        "start": play::start(drawn).ok().map(|start| tables.place(start)),
        "bodies": Map::from_iter(bodies.iter().enumerate().map(body)),
        "floors": floors,
        "passages": Vec::from_iter(passages),
        "sites": sites,
        "things": Vec::from_iter(things.iter().map(|key| tables.thing(*key))),
        "count_down": tables.program(tables.compiler.count_down()),
        "elsewhere": elsewhere,
        "items": items,
        "weights": tables.sum(tables.compiler.weights_carried()),
    });
    json["conditions"] = tables.conditions.into();
    json["programs"] = tables.programs.into();
    CompiledRules { json: json.to_string(), has_given_up: tables.has_given_up }
}

fn body((number, body): (usize, &Body)) -> (String, Value) {
    let entry = json!({
        "number": number,
        "width": body.width.in_metres(),
        "height": body.height.in_metres(),
        "crouched": body.lowest.in_metres(),
        "flies": body.flies,
    });
    (body.name.as_str().to_owned(), entry)
}

/// The cells of a square and its sides, if nothing else has a say in who can step from it. Most
/// squares of a floor share theirs with others, and need not be asked about again.
fn plain_surroundings(floor: FloorPlan, square: Square) -> Option<[Cell; 5]> {
    let [north, east, south, west] = square.sides();
    let squares = [square, north, east, south, west];
    let is_plain = |at: &Square| {
        floor.is_clear(*at) && !floor.is_air(*at) && floor.terrain(*at).uphill().is_none()
    };
    if squares.iter().all(is_plain) { Some(squares.map(|at| floor.grid.get(at))) } else { None }
}

/// Whether there is anything on a square for the party to do, or to have done to it.
fn is_site(floor: FloorPlan, place: Place) -> bool {
    let square = place.square;
    floor.is_open(square)
        && (floor.is_air(square)
            || floor.things_at(square).next().is_some()
            || !floor.triggers_fired_from(square).is_empty())
}

impl Tables<'_> {
    /// Five programs for each body: a step north, east, south and west, and standing still. Rock
    /// has none.
    fn passage(&mut self, bodies: &[Body], place: Place) -> Vec<usize> {
        let mut programs = Vec::new();
        if !self.plan.floor(place.floor).is_open(place.square) {
            return programs;
        }
        for body in bodies {
            for direction in Direction::ALL {
                let step = self.compiler.step(body, place, direction);
                programs.push(self.program(step));
            }
            let stand = self.compiler.stand(body, place);
            programs.push(self.program(stand));
        }
        programs
    }

    fn site(&mut self, place: Place) -> Value {
        let plan = self.plan;
        let floor = plan.floor(place.floor);
        let mut meets = Vec::new();
        for (key, trigger) in floor.triggers_fired_from(place.square) {
            if trigger.fires_on_arrival() {
                meets.push(self.things[&key]);
            }
        }
        let mut pulls = Vec::new();
        let mut flights = Vec::new();
        let mut exits = Vec::new();
        let mut weights = Vec::new();
        let mut plates = Vec::new();
        for (key, thing) in floor.things_at(place.square) {
            let number = self.things[&key];
            if thing.is_worked_by_hand() {
                let program = self.program(self.compiler.work(key));
                pulls.push(json!({ "thing": number, "program": program }));
            } else if thing.kind == Kind::Exit {
                let to = thing.exit_target().map(|(sheet, id)| format!("{sheet}/{id}"));
                exits.push(json!({ "thing": number, "to": to.unwrap_or_default() }));
            } else if thing.kind == Kind::Weight {
                weights.push(json!({ "thing": number }));
            } else if plan.takes_a_weight(key) {
                plates.push(json!({ "thing": number }));
            } else if let Some(to) = plan.far_end(thing).filter(|_| thing.kind.leads_elsewhere()) {
                let flight = self.compiler.flight(place, flights.len(), to);
                let program = self.program(flight);
                flights.push(json!({ "thing": number, "program": program, "to": self.place(to) }));
            }
        }
        json!({
            "meets": meets,
            "leave": self.halves(self.compiler.leave(place)),
            "pulls": pulls,
            "flights": flights,
            "weights": weights,
            "plates": plates,
            "take": self.program(self.compiler.take(place)),
            "put": self.program(self.compiler.put(place)),
            "carriers_after_step": self.carriers(place, Arrival::ByStep),
            "carriers": self.carriers(place, Arrival::Otherwise),
            "exits": exits,
        })
    }

    fn carriers(&mut self, place: Place, arrival: Arrival) -> Vec<Value> {
        let mut carriers = Vec::new();
        for carrier in falls::carriers(self.plan, place, arrival) {
            carriers.push(json!({
                "thing": carrier.gate.map(|gate| self.things[&gate]),
                "to": self.place(carrier.landing),
            }));
        }
        carriers
    }

    fn thing(&mut self, key: ThingKey) -> Value {
        let thing = self.plan.thing(key);
        let is_on = self.compiler.is_on(key);
        let can_be_moved = self.plan.circuit().gate(key).can_be_shut() || thing.one_way.is_some();
        let mut entry = json!({
            "can_change": can_be_moved || thing.is_trigger() || thing.kind.is_hazard() || thing.kind == Kind::Weight,
            "is_on": self.condition(&is_on),
            "has_fired": self.condition(&self.compiler.has_fired(key)),
            "number": self.sum(self.compiler.number_of(key)),
        });
        if thing.is_trigger() && thing.fires_on_arrival() {
            entry["meet"] = json!(self.halves(self.compiler.meet(key)));
            entry["is_pack"] = (thing.kind == Kind::Pack).into();
        }
        if thing.kind.is_gate() || thing.kind.is_barrier() {
            let is_open = self.compiler.is_open(key);
            entry["is_open"] = self.condition(&is_open).into();
            let is_solid = self.is_solid(key, thing, is_open);
            entry["is_solid"] = self.condition(&is_solid).into();
        }
        entry
    }

    /// When a gate's leaf or lid has to stop a body. The party may walk off a gate that has changed
    /// under it, and a one-way door opens only to a party that is on the right side.
    fn is_solid(&mut self, key: ThingKey, gate: &Thing, is_open: Cond) -> Cond {
        let mut on_it = Vec::new();
        let mut before_it = Vec::new();
        if let Some(side) = gate.edge() {
            for side in [side, side.reversed()] {
                if gate.one_way == Some(side.direction) {
                    before_it.push(self.compiler.party_is_at(side.square.on(gate.floor)));
                }
            }
        } else {
            for place in self.plan.extent(key).squares().map(|square| square.on(gate.floor)) {
                on_it.push(self.compiler.party_is_at(place));
                if let Some(way) = gate.one_way {
                    before_it.push(self.compiler.party_is_at(place.toward(way.opposite())));
                }
            }
        }
        if gate.kind.is_hazard() {
            return Cond::any([is_open.negated(), Cond::any(on_it)]);
        }
        let admits = if gate.one_way.is_some() {
            Cond::all([is_open, Cond::any(before_it)])
        } else {
            is_open
        };
        Cond::any([admits, Cond::any(on_it)]).negated()
    }

    /// It changes when a bit comes to mean something else, and a saved game no longer fits.
    fn fingerprint(&self, sheet: &str) -> String {
        let mut meanings = Vec::new();
        for (key, bit) in self.compiler.things_with_bits() {
            meanings.push(format!("{} {}", bit.index(), self.plan.address(key)));
        }
        meanings.sort_unstable();
        meanings.push(format!("{} bits in {sheet}", self.compiler.bits()));
        let digest = Sha256::digest(meanings.join("\n"));
        digest[..8].iter().map(|byte| format!("{byte:02x}")).collect()
    }
}
