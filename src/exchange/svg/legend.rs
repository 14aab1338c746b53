//! The legend, which explains only what the drawn floors hold.

use std::collections::BTreeSet;

use super::ground::arrow;
use super::pen::{Pen, text_width};
use super::things::draw_leaf;
use crate::look::Role;
use crate::plan::{FloorPlan, Plan};
use crate::sheet::{Direction, Kind, Length, Name, Terrain};

const LINE: i32 = 26;
/// From the left of a sign to its words.
const SIGN_WIDTH: i32 = 30;

enum Sign<'a> {
    Ground(Terrain),
    Ledge,
    Figure(&'static str, Role),
    Door { is_locked: bool, rule: Option<&'a Name> },
    Thing(Kind),
}

/// Lays the entries out in lines from `left` to `right`, and answers the y below the last.
pub fn draw(pen: &mut Pen, plan: &Plan, floors: &[FloorPlan], [left, right]: [i32; 2], top: i32) -> i32 {
    let (mut x, mut y) = (left, top + LINE / 2);
    for (sign, words) in ground_entries(plan, floors).into_iter().chain(thing_entries(plan, floors)) {
        let width = SIGN_WIDTH + text_width(&words) + 16;
        if x > left && x + width > right {
            (x, y) = (left, y + LINE);
        }
        draw_sign(pen, &sign, [x + 11, y]);
        pen.text("words", [x + SIGN_WIDTH, y + 4], &pen.ink(Role::Text), &words);
        x += width;
    }
    y + LINE / 2
}

fn ground_entries<'a>(plan: &Plan, floors: &[FloorPlan]) -> Vec<(Sign<'a>, String)> {
    let measures = plan.rules().measures;
    let (mut terrains, mut has_heights, mut has_ceilings) = ([false; Terrain::ALL.len()], false, false);
    for floor in floors {
        let usual = floor.plain(Terrain::Floor);
        for ground in
            floor.bounds().squares().map(|square| floor.ground(square)).filter(|ground| ground.terrain.is_open())
        {
            terrains[ground.terrain.uphill().map_or(ground.terrain, |_| Terrain::Ramp(Direction::East)).index()] = true;
            has_heights |= ground.height != Length::ZERO;
            has_ceilings |= ground.ceiling != usual.ceiling && ground.terrain != Terrain::Crawl;
        }
    }
    let used = Terrain::ALL.into_iter().filter(|terrain| terrains[terrain.index()]).map(|terrain| {
        let words = match terrain {
            Terrain::Floor => format!("floor, {} a square", measures.square),
            Terrain::Crawl => format!("crawl, {} high", measures.crawl_height),
            Terrain::Narrow => format!("narrow, {} wide", measures.narrow_width),
            Terrain::Ramp(_) => "ramp, pointing uphill".to_owned(),
            _ => terrain.name().to_owned(),
        };
        (Sign::Ground(terrain), words)
    });
    let figures = [
        (has_heights, Sign::Figure("+1", Role::Text), "height in metres".to_owned()),
        (has_heights, Sign::Ledge, format!("ledge over {}", measures.step)),
        (has_ceilings, Sign::Figure("↕3", Role::Info), "ceiling in metres".to_owned()),
    ];
    used.chain(figures.into_iter().filter_map(|(is_used, sign, words)| is_used.then_some((sign, words)))).collect()
}

fn thing_entries<'a>(plan: &'a Plan, floors: &[FloorPlan<'a>]) -> Vec<(Sign<'a>, String)> {
    let things = || floors.iter().flat_map(|floor| floor.things()).map(|(_, thing)| thing);
    let doors = || things().filter(|thing| thing.kind == Kind::Door);
    let locks: BTreeSet<_> = doors().map(|door| door.is_locked()).collect();
    let locks = locks.into_iter().map(|is_locked| {
        (Sign::Door { is_locked, rule: None }, if is_locked { "locked door" } else { "door" }.to_owned())
    });
    let rules: BTreeSet<_> = doors().filter_map(|door| plan.rule_of(door)).collect();
    let rules = rules.into_iter().filter_map(|name| {
        let rule = plan.rules().door_rules.get(name)?;
        let words = format!("{name}: {}", rule.figures());
        Some((Sign::Door { is_locked: false, rule: Some(name) }, words))
    });
    let kinds: BTreeSet<_> =
        things().map(|thing| thing.kind).filter(|kind| !matches!(kind, Kind::Door | Kind::Room)).collect();
    locks.chain(rules).chain(kinds.into_iter().map(|kind| (Sign::Thing(kind), kind.name().to_owned()))).collect()
}

fn draw_sign(pen: &mut Pen, sign: &Sign, [x, y]: [i32; 2]) {
    match *sign {
        Sign::Ground(terrain) => {
            let (fill, ink) = (pen.paper(Role::terrain(terrain)), pen.ink(Role::Muted));
            let half = if terrain.is_wide() { 9 } else { 4 };
            let (left, top, height) = (x - 9, y - half, 2 * half);
            pen.put(format_args!(
                r#"<rect x="{left}" y="{top}" width="18" height="{height}" fill="{fill}" stroke="{ink}"/>"#
            ));
            pen.strokes(
                &terrain.uphill().map(|uphill| arrow([x, y], uphill)).unwrap_or_default(),
                &pen.ink(Role::Ramp),
                1.5,
            );
        }
        Sign::Ledge => pen.strokes(&format!("M{} {y}h20m-15 0v3m10 0v-3", x - 10), &pen.ink(Role::Ledge), 2.0),
        Sign::Figure(text, role) => pen.text("figure", [x, y + 4], &pen.ink(role), text),
        Sign::Door { is_locked, rule } => draw_leaf(pen, [[x, y]; 2], [11, 4], [x, y], is_locked, rule),
        Sign::Thing(kind) => pen.badge([x, y], kind, 10),
    }
}
