//! `cargo xtask test`: every check, counted into one closing line.

mod authoring;
mod docs;
mod lint;
mod projects;
mod rust;
mod shipping;
mod suites;

use anyhow::{Result, ensure};

use crate::addon::{self, Profile};
use crate::tools;

pub struct Tally {
    filter: String,
    passed: usize,
    failures: Vec<String>,
}

impl Tally {
    fn wants(&self, name: &str) -> bool {
        name.contains(&self.filter)
    }

    /// Runs a check, unless the filter leaves it out.
    fn check(&mut self, name: &str, check: impl FnOnce() -> Result<()>) {
        if self.wants(name) {
            self.record(name, check());
        }
    }

    /// Runs checks that share one set-up, all or none.
    fn group(&mut self, name: &str, checks: fn(&mut Self) -> Result<()>) {
        if (self.wants(&format!("{name}/")) || self.filter.starts_with(&format!("{name}/")))
            && let Err(error) = checks(self)
        {
            self.record(name, Err(error));
        }
    }

    fn record(&mut self, name: &str, outcome: Result<()>) {
        match outcome {
            Ok(()) => {
                println!("ok    {name}");
                self.passed += 1;
            }
            Err(error) => {
                println!("FAIL  {name}\n{error:#}");
                self.failures.push(name.to_owned());
            }
        }
    }
}

/// Runs a program in the checkout, and fails with its output.
fn succeed(program: duct::Expression) -> Result<String> {
    let output = program.dir(crate::root()).stderr_to_stdout().stdout_capture().unchecked().run()?;
    let text = String::from_utf8_lossy(&output.stdout).into_owned();
    ensure!(output.status.success(), "{text}");
    Ok(text)
}

pub fn run(filter: &str) -> Result<()> {
    let mut tally = Tally { filter: filter.to_owned(), passed: 0, failures: Vec::new() };
    tools::godot()?;
    addon::build(Profile::Debug)?;
    lint::run(&mut tally);
    rust::run(&mut tally);
    suites::run(&mut tally)?;
    projects::run(&mut tally);
    authoring::run(&mut tally);
    docs::run(&mut tally)?;
    shipping::run(&mut tally);
    for name in &tally.failures {
        println!("failed: {name}");
    }
    let ran_none = tally.passed + tally.failures.len() == 0;
    if ran_none {
        println!("No check has `{filter}` in its name.");
    }
    println!("{} passed, {} failed", tally.passed, tally.failures.len());
    std::process::exit(i32::from(ran_none || !tally.failures.is_empty()))
}
