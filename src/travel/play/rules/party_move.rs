//! The moves that the party can make, and where each leads.

use std::fmt;

use crate::plan::Plan;
use crate::sheet::{Direction, Place, ThingKey, words};
use crate::travel::{Body, Gates, Mover, PitRule};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum PartyMove {
    Step(Direction),
    /// With which of the square's flights, counting from 0.
    Stairs(usize),
    /// With which of the square's switches and sockets, counting from 0.
    Pull(usize),
    Take,
    Put,
    Wait,
}

/// The rules of play deal with gates, so the passage function is asked only about the terrain.
pub(crate) static ONLY_TERRAIN: Gates = Gates::open_with(PitRule::AllAreFloor);

impl PartyMove {
    /// Reads moves as `moves` spells them. Spaces and commas between them are passed over.
    pub(crate) fn read_all(text: &str) -> Result<Vec<Self>, String> {
        let mut moves = Vec::new();
        let mut rest = text;
        while let Some(letter) = rest.chars().next() {
            rest = &rest[letter.len_utf8()..];
            moves.push(match letter {
                'N' => Self::Step(Direction::North),
                'E' => Self::Step(Direction::East),
                'S' => Self::Step(Direction::South),
                'W' => Self::Step(Direction::West),
                '>' => Self::Stairs(take_number(&mut rest)?),
                'p' => Self::Pull(take_number(&mut rest)?),
                't' => Self::Take,
                'd' => Self::Put,
                '.' => Self::Wait,
                _ if letter == ',' || letter.is_whitespace() => continue,
                _ => {
                    return Err(format!(
                        "{} is not a move; the moves are N, E, S, W, >, p, t, d and .",
                        words::quoted(&letter.to_string())
                    ));
                }
            });
        }
        Ok(moves)
    }

    /// A move for each flight of stairs on a square.
    pub(crate) fn flights(plan: &Plan, from: Place) -> impl Iterator<Item = Self> {
        let mut count = 0;
        for (_, thing) in plan.floor(from.floor).things_at(from.square) {
            if thing.kind.leads_elsewhere() && plan.far_end(thing).is_some() {
                count += 1;
            }
        }
        (0..count).map(Self::Stairs)
    }

    /// The move that works a switch or a socket, from its own square.
    pub(crate) fn pulling(plan: &Plan, switch: ThingKey) -> Self {
        let place = plan.thing(switch).place();
        let switches = plan.floor(place.floor).switches_at(place.square);
        let earlier = switches.take_while(|(key, _)| *key != switch);
        Self::Pull(earlier.count())
    }

    /// The doors and covers that it meets on its way onto a square, in the order that they are asked.
    pub(crate) fn barriers(self, plan: &Plan, onto: Place) -> Vec<ThingKey> {
        let floor = plan.floor(onto.floor);
        match self {
            Self::Step(direction) => {
                let step = onto.square.side(direction.opposite()).reversed();
                floor.barriers_across(step).map(|(key, _)| key).collect()
            }
            _ => floor.barriers_at(onto.square).map(|(key, _)| key).collect(),
        }
    }

    /// Those, and the pits and teleporters on the square.
    pub(crate) fn gates(self, plan: &Plan, onto: Place) -> Vec<ThingKey> {
        let mut gates = self.barriers(plan, onto);
        let things = plan.floor(onto.floor).things_at(onto.square);
        gates.extend(things.filter(|(_, thing)| thing.kind.is_hazard()).map(|(key, _)| key));
        gates
    }

    /// The square that a step or a flight leads onto, if the party fits with every gate out of its
    /// way.
    pub fn target(self, plan: &Plan, from: Place) -> Option<Place> {
        let floor = plan.floor(from.floor);
        let mover = Mover { plan, body: &Body::party(plan.rules()), gates: &ONLY_TERRAIN };
        match self {
            Self::Step(direction) => {
                mover.step(floor, from.square, direction).ok()?;
                Some(from.toward(direction))
            }
            Self::Stairs(number) => {
                let flight = mover.stairs_moves(floor, from.square).nth(number)?;
                flight.outcome.ok()?;
                Some(flight.to)
            }
            Self::Pull(_) | Self::Take | Self::Put | Self::Wait => None,
        }
    }
}

/// Takes the number of a flight or a switch off the text, if it has one, and counts it from 0.
fn take_number(text: &mut &str) -> Result<usize, String> {
    let rest = text.trim_start_matches(|it: char| it.is_ascii_digit());
    let digits = &text[..text.len() - rest.len()];
    *text = rest;
    if digits.is_empty() {
        return Ok(0);
    }
    let number = digits.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
    number.ok_or_else(|| {
        format!(
            "{} is not the number of a flight or a switch; they count from 1",
            words::quoted(digits)
        )
    })
}

/// Spells it as `moves` does.
impl fmt::Display for PartyMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Step(direction) => f.write_str(&direction.name()[..1].to_uppercase()),
            Self::Stairs(0) => f.write_str(">"),
            Self::Stairs(flight) => write!(f, ">{}", flight + 1),
            Self::Pull(0) => f.write_str("p"),
            Self::Pull(switch) => write!(f, "p{}", switch + 1),
            Self::Take => f.write_str("t"),
            Self::Put => f.write_str("d"),
            Self::Wait => f.write_str("."),
        }
    }
}
