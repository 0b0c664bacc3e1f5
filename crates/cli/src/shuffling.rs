//! `--shuffle`, and the variable that stands for it.

use clap::Args;
use jsloop_automation::Seed;

pub const VARIABLE: &str = "JSLOOP_SHUFFLE";

#[derive(Clone, Debug, Args)]
pub struct Shuffling {
    /// Take the loop's free choices at random, by a number or `random` [default: $JSLOOP_SHUFFLE]
    #[arg(long, value_name = "SEED", value_parser = seed)]
    shuffle: Option<Seed>,
}

fn seed(text: &str) -> Result<Seed, String> {
    match text.trim() {
        "random" => Ok(Seed::Random),
        number => {
            number.parse().map(Seed::Given).map_err(|_| "give a whole number, or `random`".into())
        }
    }
}

impl Shuffling {
    pub fn seed(&self) -> Result<Option<Seed>, String> {
        self.shuffle.map_or_else(|| from_variable(VARIABLE, seed), |given| Ok(Some(given)))
    }
}

/// An empty one counts as unset.
pub fn from_variable<T>(
    name: &str,
    parse: fn(&str) -> Result<T, String>,
) -> Result<Option<T>, String> {
    let Some(value) = std::env::var_os(name).filter(|value| !value.is_empty()) else {
        return Ok(None);
    };
    let value = value.to_string_lossy();
    parse(&value)
        .map(Some)
        .map_err(|problem| format!("invalid value '{value}' for {name}: {problem}"))
}
