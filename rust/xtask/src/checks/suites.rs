//! The engine suites: each scene `tests/**/*_suite.tscn`, run as its script's header asks.
//!
//! A line `## Runs: A B` in the script runs the suite once for each word. A number is a frame rate,
//! `jolt` is Jolt Physics, `drawn` has a window, and `live` keeps real time.
//! The default is 60 frames a second, headless.

use std::fs;

use anyhow::{Result, anyhow};

use super::Tally;
use crate::engine::{Godot, Log, faults};
use crate::project;
use crate::root;

pub fn run(tally: &mut Tally) -> Result<()> {
    let (mut rooms, mut jolt) = (None, None);
    for scene in project::files(&root().join("tests"), &["_suite.tscn"]) {
        let path = scene.strip_prefix(root())?.to_string_lossy().replace('\\', "/");
        let name = path.trim_start_matches("tests/").trim_end_matches("_suite.tscn");
        let script = fs::read_to_string(scene.with_extension("gd"))?;
        for mode in script.lines().find_map(|line| line.strip_prefix("## Runs: ")).unwrap_or("60").split(' ')
        {
            let label = if mode == "60" { name.to_owned() } else { format!("{name}@{mode}") };
            let tests = script.lines().filter_map(|line| line.strip_prefix("func test_")?.split('(').next());
            let wanted: Vec<_> = tests.filter(|test| tally.wants(&format!("{label}/{test}"))).collect();
            if wanted.is_empty() {
                continue;
            }
            let folder = match mode {
                "jolt" => made_once(&mut jolt, project::rooms_on_jolt)?.path(),
                _ => made_once(&mut rooms, project::rooms)?,
            };
            let godot = if mode == "drawn" { Godot::drawing(folder) } else { Godot::headless(folder) };
            let rate = if mode.parse::<u32>().is_ok() { mode } else { "60" };
            let only = format!("--only={}", wanted.join(","));
            let pace = if mode == "live" { "--max-fps" } else { "--fixed-fps" };
            count(tally, &label, &godot.args([pace, rate, &format!("res://{path}"), "--", &only]).run()?);
        }
    }
    Ok(())
}

fn made_once<T>(slot: &mut Option<T>, make: fn() -> Result<T>) -> Result<&T> {
    let value = slot.take().map_or_else(make, Ok)?;
    Ok(slot.insert(value))
}

/// Records each test of a suite's log. An error line fails the test during which it came.
pub fn count(tally: &mut Tally, label: &str, log: &Log) {
    let verdict = |faults: Vec<String>| {
        if faults.is_empty() { Ok(()) } else { Err(anyhow!(faults[..faults.len().min(8)].join("\n"))) }
    };
    let mut rest = &log.lines[..];
    while let Some(end) = rest.iter().position(|line| line.starts_with("PASS ") || line.starts_with("FAIL "))
    {
        let mut faults = faults(&rest[..end]);
        let (name, reason) = rest[end][5..].split_once(": ").unwrap_or((&rest[end][5..], ""));
        faults.extend(rest[end].starts_with("FAIL ").then(|| reason.to_owned()));
        tally.record(&format!("{label}/{name}"), verdict(faults));
        rest = &rest[end + 1..];
    }
    let mut faults = faults(rest);
    let failed_a_test = log.lines.iter().any(|line| line.starts_with("FAIL "));
    if !rest.iter().any(|line| line.starts_with("Suite over")) || (log.exit.is_some() && !failed_a_test) {
        faults.push(format!("the suite did not end well ({:?}):\n{}", log.exit, log.tail()));
    }
    if !faults.is_empty() {
        tally.record(label, verdict(faults));
    }
}
