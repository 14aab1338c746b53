//! Several triggers that are being joined into one puzzle.

use crate::sheet::ThingKey;

#[derive(Debug, Clone)]
pub struct TriggerGroup {
    /// The triggers that were selected.
    pub members: Vec<ThingKey>,
    pub rule: GroupRule,
}

/// What the triggers must do to move the gate.
#[derive(Debug, Clone)]
pub enum GroupRule {
    AnyOf(u8),
    /// With the triggers that have been pointed at so far.
    InOrder(Vec<ThingKey>),
}

impl TriggerGroup {
    /// What to point at next, for the status line.
    pub(crate) fn prompt(&self) -> String {
        match &self.rule {
            GroupRule::AnyOf(_) => "point at the door".to_owned(),
            GroupRule::InOrder(order) if order.is_empty() => "point at the first".to_owned(),
            GroupRule::InOrder(order) if self.members.iter().all(|it| order.contains(it)) => {
                format!("{} in order; point at the door", order.len())
            }
            GroupRule::InOrder(order) => format!("point at number {}", order.len() + 1),
        }
    }
}
