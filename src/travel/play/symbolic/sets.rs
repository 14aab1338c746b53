//! Sets of settings as binary decision diagrams, and what ops do to them. Every operation is paid
//! for from the budget.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use biodivine_lib_bdd::{Bdd, BddNode, BddPointer, BddValuation, BddVariable, op_function};
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use crate::travel::play::budget::{Budget, Stopped};
use crate::travel::play::rules::{Bit, BitChange, BitSettings, Cond, Op};

/// A set of settings.
pub(crate) type Set = Rc<Bdd>;

/// The most steps in one operation, whose tables take about 30 bytes for each.
const MOST_STEPS_AT_ONCE: usize = 2_000_000;
/// Steps are paid for in batches of this many.
const BATCH: usize = 4_096;
/// An operation's steps cost one more for each time this many that it has taken, since its tables
/// outgrow the cache.
const CHEAP_STEPS: usize = 400_000;
/// A condition that reads more bits than this is applied in parts.
const LARGE_COND: usize = 64;
/// What any operation costs to set up.
const OVERHEAD: usize = 24;

pub(crate) struct Sets<'a> {
    pub budget: &'a Budget<'a>,
    /// Each bit's variable.
    variables: Vec<BddVariable>,
    terminals: [BddNode; 2],
    conds: RefCell<FxHashMap<Cond, Set>>,
}

impl<'a> Sets<'a> {
    /// `order` has every bit, from the top of the diagrams down.
    pub(crate) fn new(order: &[Bit], budget: &'a Budget<'a>) -> Result<Self, Stopped> {
        let count = u16::try_from(order.len())
            .ok()
            .filter(|count| *count < u16::MAX - 1)
            .ok_or(Stopped::OverBudget)?;
        let mut variables = vec![BddVariable::from_index(0); order.len()];
        for (level, bit) in order.iter().enumerate() {
            variables[bit.index()] = BddVariable::from_index(level);
        }
        let terminals = [BddNode::mk_zero(count), BddNode::mk_one(count)];
        Ok(Self { budget, variables, terminals, conds: RefCell::default() })
    }

    pub(crate) fn empty(&self) -> Set {
        Rc::new(Bdd::from_nodes(&self.terminals[..1]).expect("this is the empty diagram"))
    }

    /// The set of just these settings.
    pub(crate) fn only(&self, settings: &BitSettings) -> Result<Set, Stopped> {
        let bits = (0..self.variables.len() as u32).map(Bit);
        self.at_least(self.variables.len(), bits.map(|bit| (bit, settings.get(bit))).collect())
    }

    pub(crate) fn contains(&self, set: &Set, settings: &BitSettings) -> bool {
        let mut valuation = BddValuation::all_false(self.variables.len() as u16);
        for bit in settings.0.ones() {
            valuation.set(self.variables[bit]);
        }
        set.eval_in(&valuation)
    }

    /// The member in which least has happened, unless the set is empty.
    pub(crate) fn plainest(&self, set: &Set) -> Option<BitSettings> {
        let (valuation, mut bits) =
            (set.most_negative_valuation()?, FixedBitSet::with_capacity(self.variables.len()));
        bits.extend((0..self.variables.len()).filter(|bit| valuation.value(self.variables[*bit])));
        Some(BitSettings(bits))
    }

    pub(crate) fn union(&self, left: &Set, right: &Set) -> Result<Set, Stopped> {
        if left.is_false() || right.is_false() {
            return Ok(Rc::clone(if left.is_false() { right } else { left }));
        }
        self.apply(left, (right, None), op_function::or)
    }

    pub(crate) fn intersection(&self, left: &Set, right: &Set) -> Result<Set, Stopped> {
        self.apply(left, (right, None), op_function::and)
    }

    pub(crate) fn difference(&self, left: &Set, right: &Set) -> Result<Set, Stopped> {
        self.apply(left, (right, None), op_function::and_not)
    }

    /// The members in which a condition holds.
    pub(crate) fn such_that(&self, set: &Set, cond: &Cond) -> Result<Set, Stopped> {
        match cond {
            // Each lock would otherwise get its own copy of the large diagram that counts the keys.
            Cond::AtLeast(1, parts) if parts.len() == 2 && cond.size() > LARGE_COND => {
                self.union(&self.such_that(set, &parts[0])?, &self.such_that(set, &parts[1])?)
            }
            _ => self.intersection(set, &self.of(cond)?),
        }
    }

    /// What the members of a set become by some ops.
    pub(crate) fn image(&self, set: &Set, ops: &[Op]) -> Result<Set, Stopped> {
        let mut set = Rc::clone(set);
        for op in ops {
            set = match op {
                _ if set.is_false() => break,
                Op::Require(cond) => self.such_that(&set, cond)?,
                Op::When(Cond::Always(true), changes) => self.changed(set, changes)?,
                Op::When(cond, changes) => {
                    let changed = self.changed(self.such_that(&set, cond)?, changes)?;
                    if changed.is_false() {
                        set
                    } else {
                        self.union(&self.difference(&set, &self.of(cond)?)?, &changed)?
                    }
                }
            };
        }
        Ok(set)
    }

    /// The settings that some ops make into members of a set.
    pub(crate) fn preimage(&self, set: &Set, ops: &[Op]) -> Result<Set, Stopped> {
        let mut set = Rc::clone(set);
        for op in ops.iter().rev() {
            set = match op {
                _ if set.is_false() => break,
                Op::Require(cond) => self.such_that(&set, cond)?,
                Op::When(Cond::Always(true), changes) => self.unchanged(set, changes)?,
                Op::When(cond, changes) => {
                    let untouched = self.difference(&set, &self.of(cond)?)?;
                    self.union(&untouched, &self.such_that(&self.unchanged(set, changes)?, cond)?)?
                }
            };
        }
        Ok(set)
    }

    fn changed(&self, mut set: Set, changes: &[BitChange]) -> Result<Set, Stopped> {
        for change in changes {
            set = match *change {
                BitChange::Set(bit, value) => {
                    self.such_that(&self.either_way(&set, bit)?, &Cond::Is(bit, value))?
                }
                BitChange::Flip(bit) => self.flipped(&set, bit)?,
            };
        }
        Ok(set)
    }

    fn unchanged(&self, mut set: Set, changes: &[BitChange]) -> Result<Set, Stopped> {
        for change in changes.iter().rev() {
            set = match *change {
                BitChange::Set(bit, value) => {
                    self.either_way(&self.such_that(&set, &Cond::Is(bit, value))?, bit)?
                }
                BitChange::Flip(bit) => self.flipped(&set, bit)?,
            };
        }
        Ok(set)
    }

    /// Each member with a bit clear, and with it set.
    fn either_way(&self, set: &Set, bit: Bit) -> Result<Set, Stopped> {
        self.apply(set, (set, Some(bit)), op_function::or)
    }

    fn flipped(&self, set: &Set, bit: Bit) -> Result<Set, Stopped> {
        self.apply(&self.empty(), (set, Some(bit)), op_function::or)
    }

    /// One operation, with a bit of the right operand flipped. The library asks `table` at each
    /// step, which is where the steps are counted. Once they run out it answers `false` to
    /// everything, which ends the operation at once.
    fn apply(
        &self,
        left: &Set,
        (right, flip): (&Set, Option<Bit>),
        table: impl Fn(Option<bool>, Option<bool>) -> Option<bool>,
    ) -> Result<Set, Stopped> {
        let (steps, outcome) = (Cell::new(0), Cell::new(Ok(())));
        let counted = |left, right| {
            steps.set(steps.get() + 1);
            if steps.get() % BATCH == 0 {
                let has_room = if steps.get() < MOST_STEPS_AT_ONCE {
                    Ok(())
                } else {
                    Err(Stopped::OverBudget)
                };
                outcome
                    .set(has_room.and(self.budget.spend(BATCH * (1 + steps.get() / CHEAP_STEPS))));
            }
            if outcome.get().is_ok() { table(left, right) } else { Some(false) }
        };
        let flip = flip.map(|bit| self.variables[bit.index()]);
        let result = Bdd::fused_binary_flip_op((left, None), (right, flip), None, counted);
        outcome.get()?;
        self.budget.spend(steps.get() % BATCH + OVERHEAD + left.size().max(right.size()) / 16)?;
        Ok(Rc::new(result))
    }

    fn of(&self, cond: &Cond) -> Result<Set, Stopped> {
        if let Some(set) = self.conds.borrow().get(cond) {
            return Ok(Rc::clone(set));
        }
        let as_bit =
            |part: &Cond| if let Cond::Is(bit, value) = part { Some((*bit, *value)) } else { None };
        let set = match cond {
            Cond::Always(false) => self.empty(),
            Cond::Always(true) => self.at_least(0, Vec::new())?,
            Cond::Is(bit, value) => self.at_least(1, vec![(*bit, *value)])?,
            Cond::AtLeast(count, parts) if (2..parts.len()).contains(count) => {
                self.at_least(*count, parts.iter().filter_map(as_bit).collect())?
            }
            Cond::AtLeast(count, parts) => {
                let join = if *count == 1 { Self::union } else { Self::intersection };
                parts[1..]
                    .iter()
                    .try_fold(self.of(&parts[0])?, |set, part| join(self, &set, &self.of(part)?))?
            }
        };
        self.conds.borrow_mut().insert(cond.clone(), Rc::clone(&set));
        Ok(set)
    }

    /// The settings in which at least `count` of some different bits have the value given. It is
    /// laid out node by node, from the bottom up, since building it by operations would take the
    /// square of the time.
    fn at_least(&self, count: usize, mut bits: Vec<(Bit, bool)>) -> Result<Set, Stopped> {
        bits.sort_unstable_by_key(|(bit, _)| self.variables[bit.index()]);
        let size = bits.len() * count.min(bits.len() + 1 - count);
        self.budget.spend(if size < MOST_STEPS_AT_ONCE { 4 * size } else { usize::MAX })?;
        let mut nodes = self.terminals.to_vec();
        // For each number that is still needed, the node that asks the bits below.
        let mut below = vec![BddPointer::zero(); count + 1];
        below[0] = BddPointer::one();
        for (above, (bit, value)) in bits.iter().enumerate().rev() {
            for needed in (count.saturating_sub(above).max(1)..=count.min(bits.len() - above)).rev()
            {
                let (counts, does_not) = (below[needed - 1], below[needed]);
                let (low, high) = if *value { (does_not, counts) } else { (counts, does_not) };
                below[needed] = BddPointer::from_index(nodes.len());
                nodes.push(BddNode::mk_node(self.variables[bit.index()], low, high));
            }
        }
        Ok(Rc::new(Bdd::from_nodes(&nodes).expect("each node points only to those below it")))
    }
}
