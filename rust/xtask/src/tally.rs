//! Runs checks on every core, shows which are running, and counts them into one closing line.

use std::collections::VecDeque;
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;

/// How long the output may be silent before it names what is still running.
const HEARTBEAT: Duration = Duration::from_secs(20);

type Work<'a> = Box<dyn FnOnce(&Tally) -> Result<()> + Send + 'a>;

/// The checks that are to be run. They start in the order in which they are added.
pub struct Plan<'a> {
    tally: Tally,
    jobs: VecDeque<(String, Work<'a>)>,
}

pub struct Tally {
    filter: String,
    /// Each check's name, and whether it passed.
    results: Mutex<Vec<(String, bool)>>,
}

impl Tally {
    pub fn filter(&self) -> &str {
        &self.filter
    }

    pub fn record(&self, name: &str, outcome: Result<()>) {
        match &outcome {
            Ok(()) => println!("ok    {name}"),
            Err(error) => println!("FAIL  {name}\n{error:#}"),
        }
        self.results.lock().unwrap().push((name.to_owned(), outcome.is_ok()));
    }
}

impl<'a> Plan<'a> {
    pub fn new(filter: &str) -> Self {
        Self { tally: Tally { filter: filter.to_owned(), results: Mutex::default() }, jobs: VecDeque::new() }
    }

    pub fn wants(&self, name: &str) -> bool {
        name.contains(&self.tally.filter)
    }

    /// Adds one check, unless the filter leaves it out.
    pub fn check(&mut self, name: &str, check: impl FnOnce() -> Result<()> + Send + 'a) {
        if self.wants(name) {
            let own_name = name.to_owned();
            self.job(name, move |tally| {
                tally.record(&own_name, check());
                Ok(())
            });
        }
    }

    /// Adds checks that share one set-up, all or none.
    pub fn group(&mut self, name: &str, checks: impl FnOnce(&Tally) -> Result<()> + Send + 'a) {
        if self.wants(&format!("{name}/")) || self.tally.filter.starts_with(&format!("{name}/")) {
            self.job(name, checks);
        }
    }

    /// Adds work that records its own checks, whatever the filter. If it fails, that counts as one more.
    pub fn job(&mut self, name: &str, work: impl FnOnce(&Tally) -> Result<()> + Send + 'a) {
        self.jobs.push_back((name.to_owned(), Box::new(work)));
    }

    /// Runs everything, prints the closing line, and ends the process.
    pub fn run(self) -> ! {
        let (tally, jobs) = (self.tally, Mutex::new(self.jobs));
        let running = Mutex::new(Vec::<(String, Instant)>::new());
        let next_job = || jobs.lock().unwrap().pop_front();
        let (progress, heard) = mpsc::channel();
        thread::scope(|scope| {
            for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
                let (progress, tally, running) = (progress.clone(), &tally, &running);
                scope.spawn(move || {
                    while let Some((name, work)) = next_job() {
                        let start = Instant::now();
                        running.lock().unwrap().push((name.clone(), start));
                        println!("start {name}");
                        if let Err(error) = work(tally) {
                            tally.record(&name, Err(error));
                        }
                        running.lock().unwrap().retain(|(other, _)| *other != name);
                        println!("end   {name}, after {} s", start.elapsed().as_secs());
                        _ = progress.send(());
                    }
                });
            }
            drop(progress);
            loop {
                match heard.recv_timeout(HEARTBEAT) {
                    Ok(()) => {}
                    Err(mpsc::RecvTimeoutError::Timeout) => show_running(&running.lock().unwrap()),
                    Err(mpsc::RecvTimeoutError::Disconnected) => break,
                }
            }
        });
        std::process::exit(sum_up(tally))
    }
}

fn show_running(running: &[(String, Instant)]) {
    let names: Vec<_> =
        running.iter().map(|(name, start)| format!("{name} ({} s)", start.elapsed().as_secs())).collect();
    println!("...   {}", names.join(", "));
}

/// Gives the exit code.
fn sum_up(tally: Tally) -> i32 {
    let (passed, failed): (Vec<_>, Vec<_>) =
        tally.results.into_inner().unwrap().into_iter().partition(|result| result.1);
    for (name, _) in &failed {
        println!("failed: {name}");
    }
    if passed.is_empty() && failed.is_empty() {
        println!("No check has `{}` in its name.", tally.filter);
    }
    println!("{} passed, {} failed", passed.len(), failed.len());
    i32::from(passed.is_empty() || !failed.is_empty())
}
