mod kennel {
    #[arc_runtime::ownership]
    pub struct Cage {
        locked: bool,
    }
}

fn main() {
    arc_runtime::new!(kennel::Cage { locked: true });
}
