//! Edits to the list of floors, and to what a floor or the sheet is called.

use std::sync::Arc;

use super::change::Change;
use super::{Draft, Refusal};
use crate::sheet::limits::{self, Limit};
use crate::sheet::{Floor, FloorKey, Heading, Length};

impl Draft<'_> {
    pub(crate) fn add_floor(&mut self, index: usize, floor: Floor) -> Result<FloorKey, Refusal> {
        if self.sheet().floors.len() >= limits::FLOORS {
            return Err(Limit::Floors.into());
        }
        limits::check_floor(floor.size(), self.sheet().area())?;
        self.raise_format(self.sheet().format.with_squares_of(&floor))?;
        let key = floor.handle;
        self.apply(Change::Floor(index.min(self.sheet().floors.len()), Some(Arc::new(floor))));
        Ok(key)
    }

    /// Removes a floor with its things.
    pub(crate) fn remove_floor(&mut self, key: FloorKey) -> Result<(), Refusal> {
        let index = self.sheet().floor_index(key).filter(|_| self.sheet().floors.len() > 1);
        let index = index.ok_or("a sheet needs one floor")?;
        for thing in self.sheet().things_on(key).map(|(thing, _)| thing).collect::<Vec<_>>() {
            self.remove_thing(thing);
        }
        self.apply(Change::Floor(index, None));
        Ok(())
    }

    pub(crate) fn move_floor(&mut self, key: FloorKey, to: usize) {
        if let Some(from) = self
            .sheet()
            .floor_index(key)
            .filter(|from| *from != to && to < self.sheet().floors.len())
        {
            let floor = Arc::clone(&self.sheet().floors[from]);
            self.apply(Change::Floor(from, None));
            self.apply(Change::Floor(to, Some(floor)));
        }
    }

    pub(crate) fn set_heading(&mut self, key: FloorKey, heading: Heading) -> Result<(), Refusal> {
        if heading.ceiling.is_some_and(|ceiling| ceiling <= Length::ZERO) {
            return Err(Limit::Ceiling.into());
        }
        if self.floor(key).heading != heading {
            self.apply(Change::Heading(key, Box::new(heading)));
        }
        Ok(())
    }

    pub(crate) fn set_name(&mut self, name: Option<String>) {
        if self.sheet().name != name {
            self.apply(Change::Name(name));
        }
    }
}
