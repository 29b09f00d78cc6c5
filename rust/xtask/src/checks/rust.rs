//! The Rust tests, counted one by one.

use anyhow::anyhow;
use duct::cmd;

use super::{Tally, succeed};

pub fn run(tally: &mut Tally) {
    let filter = if tally.wants("rust/") {
        String::new()
    } else {
        tally.filter.trim_start_matches("rust/").to_owned()
    };
    // One package at a time: together their features would merge, and everything would build again.
    for package in ["hitcone-core", "xtask"] {
        let outcome =
            succeed(cmd!(env!("CARGO"), "test", "--no-fail-fast", "--package", package, "--", &filter));
        let output = outcome.as_ref().map_or_else(ToString::to_string, Clone::clone);
        for line in output.lines() {
            if let Some(name) = line.strip_prefix("test ").and_then(|line| line.strip_suffix(" ... ok")) {
                tally.record(&format!("rust/{name}"), Ok(()));
            }
        }
        if outcome.is_err() {
            tally.record(&format!("rust/{package}"), Err(anyhow!(output)));
        }
    }
}
