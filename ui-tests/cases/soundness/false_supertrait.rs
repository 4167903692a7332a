use arc_runtime::prelude::*;

#[ownership]
trait Shape {}

// An upcast through this `Deref` would pass a handle's count to another object.
#[ownership]
#[meddle::replace(trait Square: Object { fn other(&self) -> &(dyn Shape + Send + Sync + 'static); })]
trait Square: Shape {}

impl std::ops::Deref for dyn Square {
    type Target = dyn Shape;
    fn deref(&self) -> &Self::Target {
        self.other()
    }
}

impl std::ops::Deref for dyn Square + Send + Sync {
    type Target = dyn Shape + Send + Sync;
    fn deref(&self) -> &Self::Target {
        self.other()
    }
}

fn main() {}
