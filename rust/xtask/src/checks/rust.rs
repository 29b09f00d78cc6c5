//! The Rust tests, counted one by one.

use anyhow::{Result, ensure};
use duct::cmd;

use super::succeed;
use crate::tally::{Plan, Tally};

pub fn add(plan: &mut Plan) {
    let wants_all = plan.wants("rust/");
    plan.job("rust", move |tally| {
        let filter = if wants_all { "" } else { tally.filter().trim_start_matches("rust/") };
        // One package at a time: together their features would merge, and everything would build again.
        let test = |package: &str| {
            let command = cmd!(env!("CARGO"), "test", "--no-fail-fast", "--package", package, "--", filter);
            count_cargo_tests(tally, "rust", command)
        };
        test("hitcone-core").and(test("xtask"))
    });
}

/// Runs `cargo test`, records each test that passed, and fails with the output if any did not.
pub fn count_cargo_tests(tally: &Tally, label: &str, command: duct::Expression) -> Result<()> {
    let outcome = succeed(command);
    let output = outcome.as_ref().map_or_else(ToString::to_string, Clone::clone);
    for line in output.lines() {
        if let Some(name) = line.strip_prefix("test ").and_then(|line| line.strip_suffix(" ... ok")) {
            tally.record(&format!("{label}/{name}"), Ok(()));
        }
    }
    ensure!(outcome.is_err() || output.contains("test result: ok"), "no test program ran:\n{output}");
    outcome.map(drop)
}
