//! Reference counting at its plainest. An object is its index.

use crate::step::{Observation, Place, Step};

struct Object {
    count: usize,
    hook_panics: bool,
    places: [Option<usize>; Place::ALL.len()],
}

#[derive(Default)]
pub(crate) struct Reference {
    objects: Vec<Object>,
    handles: Vec<usize>,
    weak_handles: Vec<usize>,
    pools: Vec<Vec<usize>>,
    deaths: Vec<usize>,
}

impl Reference {
    /// Brings a step's numbers into range, unless there is nothing for it to work on.
    pub(crate) fn fit(&self, mut step: Step) -> Option<Step> {
        let fit = |index: &mut usize, length| index.checked_rem(length).map(|rest| *index = rest);
        match &mut step {
            Step::Autorelease { .. } | Step::Store { place: Place::AutoreleasingField, .. }
                if self.pools.is_empty() =>
            {
                return Some(Step::Push);
            }
            Step::Allocate { .. } | Step::Push => {}
            Step::Retain { object } => {
                fit(object, self.objects.len())?;
                self.is_alive(*object).then_some(())?;
            }
            Step::Release { handle }
            | Step::MakeWeak { handle }
            | Step::Load { handle, .. }
            | Step::Autorelease { handle } => fit(handle, self.handles.len())?,
            Step::Store { handle, value, .. } => {
                for handle in value.iter_mut().chain([handle]) {
                    fit(handle, self.handles.len())?;
                }
            }
            Step::LoadWeak { weak } | Step::DropWeak { weak } => {
                fit(weak, self.weak_handles.len())?;
            }
            Step::Pop { pool } => fit(pool, self.pools.len())?,
        }
        Some(step)
    }

    /// The next step towards an empty heap: let go of everything, then cut what cycles remain.
    pub(crate) fn next_clean_up(&self) -> Option<Step> {
        if !self.pools.is_empty() {
            return Some(Step::Pop { pool: 0 });
        }
        let owning_place = |object: usize| {
            let places = self.objects[object].places;
            Place::ALL.into_iter().find(|&place| place.owns() && places[place as usize].is_some())
        };
        if self.handles.is_empty() {
            let owner = (0..self.objects.len()).find(|&object| owning_place(object).is_some());
            return owner.map(|object| Step::Retain { object });
        }
        Some(match owning_place(self.handles[0]) {
            Some(place) if self.handles.len() == 1 => Step::Store { handle: 0, place, value: None },
            _ => Step::Release { handle: 0 },
        })
    }

    pub(crate) fn run(&mut self, step: Step) -> Observation {
        match step {
            Step::Allocate { hook_panics } => {
                self.handles.push(self.objects.len());
                self.objects.push(Object { count: 1, hook_panics, places: [None; _] });
            }
            Step::Retain { object } => self.load(Some(object)),
            Step::Release { handle } => {
                let object = self.handles.remove(handle);
                self.release(object);
            }
            Step::MakeWeak { handle } => self.weak_handles.push(self.handles[handle]),
            Step::LoadWeak { weak } => self.load(Some(self.weak_handles[weak])),
            Step::DropWeak { weak } => drop(self.weak_handles.remove(weak)),
            Step::Store { handle, place, value } => {
                self.store(self.handles[handle], place, value.map(|value| self.handles[value]));
            }
            Step::Load { handle, place } => {
                self.load(self.objects[self.handles[handle]].places[place as usize]);
            }
            Step::Autorelease { handle } => {
                let object = self.handles.remove(handle);
                self.pools.last_mut().unwrap().push(object);
            }
            Step::Push => self.pools.push(Vec::new()),
            Step::Pop { pool } => {
                self.pools.remove(pool).into_iter().rev().for_each(|object| self.release(object));
            }
        }
        Observation {
            panicked: self.deaths.iter().any(|&object| self.objects[object].hook_panics),
            deaths: std::mem::take(&mut self.deaths),
            counts: self.objects.iter().map(|object| object.count).collect(),
            handles: self.handles.clone(),
            weak_is_nil: self.weak_handles.iter().map(|&object| !self.is_alive(object)).collect(),
            pending_releases: self.pools.iter().map(Vec::len).sum(),
        }
    }

    fn is_alive(&self, object: usize) -> bool {
        self.objects[object].count > 0
    }

    fn load(&mut self, object: Option<usize>) {
        if let Some(object) = object.filter(|&object| self.is_alive(object)) {
            self.objects[object].count += 1;
            self.handles.push(object);
        }
    }

    fn store(&mut self, holder: usize, place: Place, value: Option<usize>) {
        let old = std::mem::replace(&mut self.objects[holder].places[place as usize], value);
        if let Some(value) = value {
            if matches!(place, Place::AutoreleasingField) {
                self.pools.last_mut().unwrap().push(value);
                self.objects[value].count += 1;
            } else if place.owns() {
                self.objects[value].count += 1;
            }
        }
        if let Some(old) = old.filter(|_| place.owns()) {
            self.release(old);
        }
    }

    fn release(&mut self, object: usize) {
        self.objects[object].count -= 1;
        if !self.is_alive(object) {
            self.deaths.push(object);
            for place in Place::ALL {
                self.store(object, place, None);
            }
        }
    }
}
