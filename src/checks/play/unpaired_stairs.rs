use crate::checks::check::{CheckContext, Finder, Findings, Violation};
use crate::checks::{Check, Fix, Message, Safety};
use crate::edit::Action;
use crate::plan::Plan;
use crate::sheet::{Id, Place, Severity, Thing, ThingKey};
use crate::travel::play::Plays;
use crate::travel::{Cancel, Cancelled};

pub(crate) static CHECK: Check = Check {
    code: "unpaired-stairs",
    severity: Severity::Info,
    doc: "\
These stairs lead to stairs that lead somewhere else, so a party that turns round does not come
back.

That happens when a house is copied one floor at a time, because the copy's stairs still lead into
the first house. The fix pairs them with the most likely unpaired stairs on the floor that they
lead to, which are usually those that lie most nearly over them. For a chute that is meant to be
one way, write `allow = [\"unpaired-stairs\"]` on it.",
    bad: r#"
        #######
        #.....#
        #######
        stairs 1,1 id = "west"; to = "west-top"
        stairs 5,1 id = "east"; to = "west-top"
        floor
        #######
        #..#..#
        #######
        stairs 1,1 id = "west-top"; to = "west"
        stairs 5,1 id = "east-top"; to = "west"
    "#,
    good: r#"
        #######
        #.....#
        #######
        stairs 1,1 id = "west"; to = "west-top"
        stairs 5,1 id = "east"; to = "east-top"
        floor
        #######
        #..#..#
        #######
        stairs 1,1 id = "west-top"; to = "west"
        stairs 5,1 id = "east-top"; to = "east"
    "#,
    finders: &[Finder::Search(find)],
    has_fix: true,
};

struct UnpairedStairs(ThingKey);

/// The thing that stairs lead to.
fn far<'a>(plan: &'a Plan, stairs: &Thing) -> Option<(ThingKey, &'a Thing)> {
    plan.find(stairs.to.as_ref().filter(|_| stairs.kind.leads_elsewhere())?.as_str())
}

/// Whether any stairs on the square that these lead to lead back to their square.
fn is_paired(plan: &Plan, stairs: &Thing) -> bool {
    far(plan, stairs).is_some_and(|(_, end)| {
        let mut there = plan.floor(end.floor).things_at(end.at);
        there.any(|(_, other)| {
            far(plan, other).is_some_and(|(_, back)| back.place() == stairs.place())
        })
    })
}

fn find(plan: &Plan, _: Option<&Plays>, _: &Cancel, found: &mut Findings) -> Result<(), Cancelled> {
    for (key, stairs) in plan.sheet().things.iter() {
        if far(plan, stairs).is_some_and(|(_, end)| far(plan, end).is_some())
            && !is_paired(plan, stairs)
        {
            found.add_thing(plan, *key, UnpairedStairs(*key));
        }
    }
    Ok(())
}

impl UnpairedStairs {
    /// The stairs that it was probably meant to lead to.
    fn partner<'a>(&self, plan: &'a Plan) -> Option<(ThingKey, &'a Thing)> {
        let stairs = plan.thing(self.0);
        let (_, end) = far(plan, stairs)?;
        let original =
            far(plan, end).map(|(_, back)| back).filter(|back| back.floor == stairs.floor);
        let expected = original.map_or(stairs.at, |original| end.at + (stairs.at - original.at));
        let is_free = |(key, other): &(ThingKey, &Thing)| {
            other.kind.leads_elsewhere() && *key != self.0 && !is_paired(plan, other)
        };
        let leads_here = |other: &Thing| far(plan, other).is_some_and(|(key, _)| key == self.0);
        let free = plan.floor(end.floor).things().filter(is_free);
        free.min_by_key(|(_, other)| (!leads_here(other), other.at.distance(expected)))
    }
}

/// Makes stairs and their likeliest partner lead to each other.
pub(crate) fn pair(plan: &Plan, key: ThingKey) -> Option<Fix> {
    let stairs = plan.thing(key);
    let (other, partner) = UnpairedStairs(key).partner(plan)?;
    let [near_id, far_id] = [key, other].map(|key| plan.id_for_link(key));
    let lead = |key, stairs: &Thing, id: &Id, to: &Id| {
        Action::changing(key, stairs, |stairs| {
            (stairs.id, stairs.to) = (Some(id.clone()), Some(to.link()))
        })
    };
    let far = plan.sheet().describe(partner.place(), stairs.floor);
    Some(Fix {
        title: format!("pair the stairs at {} with those at {far}", stairs.at),
        actions: vec![
            lead(key, stairs, &near_id, &far_id),
            lead(other, partner, &far_id, &near_id),
        ],
        safety: Safety::Unsafe,
    })
}

impl Violation for UnpairedStairs {
    fn message(&self, context: CheckContext) -> Message {
        let placed = context.thing(self.0);
        let plan = context.plan;
        let end = far(plan, placed.thing).map_or(placed.thing, |(_, end)| end);
        let onward = far(plan, end).map_or(end, |(_, onward)| onward).place();
        let text = format!(
            "stairs at {} lead to the stairs at {}, which lead to {} and not back",
            placed.thing.at,
            placed.describe(end.place()),
            placed.describe(onward)
        );
        Message::new("no way back", text).relating([end.place(), onward])
    }

    fn fix(&self, context: CheckContext) -> Option<Fix> {
        pair(context.plan, self.0)
    }

    fn lost_squares(&self, plan: &Plan) -> Vec<Place> {
        vec![plan.thing(self.0).place()]
    }
}
