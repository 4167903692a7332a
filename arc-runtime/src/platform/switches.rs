//! Switches in the environment, read once.

use once_cell::race::OnceBox;

use super::report;

pub(crate) const DISABLE_BIAS: &str = "ARC_DISABLE_BIAS";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Level {
    Off,
    On,
    Fatal,
}

pub(crate) struct Switches {
    pub(crate) missing_pools: Level,
    pub(crate) print_high_water: bool,
    pub(crate) disable_bias: bool,
    pub(crate) disable_caches: bool,
}

/// The cell never blocks, so a fork in the middle of the first call cannot hang the child.
pub(crate) fn get() -> &'static Switches {
    static SWITCHES: OnceBox<Switches> = OnceBox::new();
    SWITCHES.get_or_init(|| {
        let flag = |name| read(name, &[OFF, ON]) == Level::On;
        Box::new(Switches {
            missing_pools: read("ARC_DEBUG_MISSING_POOLS", &[OFF, ON, FATAL]),
            print_high_water: flag("ARC_PRINT_POOL_HIGHWATER"),
            disable_bias: flag(DISABLE_BIAS),
            // The model checker must see every free.
            disable_caches: cfg!(arc_loom) || flag("ARC_DISABLE_CACHES"),
        })
    })
}

type Spellings = (Level, &'static [&'static str]);
const OFF: Spellings = (Level::Off, &["no", "n", "false", "off", "0"]);
const ON: Spellings = (Level::On, &["yes", "y", "true", "on", "warn", "1"]);
const FATAL: Spellings = (Level::Fatal, &["fatal", "halt"]);

fn read(name: &str, levels: &[Spellings]) -> Level {
    let Some(value) = std::env::var_os(name).filter(|value| !value.is_empty()) else {
        return Level::Off;
    };
    let value = value.to_string_lossy();
    let is_value = |word: &&str| value.trim().eq_ignore_ascii_case(word);
    if let Some((level, _)) = levels.iter().find(|(_, words)| words.iter().any(is_value)) {
        return *level;
    }
    let valid: Vec<_> = levels.iter().map(|(_, words)| words.join(", ")).collect();
    report::log(format_args!("ignoring {name}={value:?}; valid values are {}", valid.join("; ")));
    Level::Off
}
