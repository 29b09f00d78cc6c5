#[path = "common/crowd.rs"]
mod crowd;

use std::sync::atomic::{AtomicUsize, Ordering};

use crowd::Crowd;
use hitcone_core::{Systems, Workers};

struct Threads {
    count: usize,
    jobs: AtomicUsize,
}

impl Workers for Threads {
    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        self.jobs.fetch_add(count, Ordering::Relaxed);
        std::thread::scope(|scope| {
            for thread in 0..self.count {
                scope.spawn(move || (0..count).rev().skip(thread).step_by(self.count).for_each(job));
            }
        });
    }
}

#[test]
fn a_crowd_gives_the_same_events_and_hash_on_any_number_of_threads() {
    // A page has no threads to start.
    let counts: &[usize] = if cfg!(target_family = "wasm") { &[] } else { &[2, 5] };
    for &count in counts {
        let (mut alone, mut shared) = (Crowd::new(2100), Crowd::new(2100));
        let threads = Threads { count, jobs: AtomicUsize::new(0) };
        for _ in 0..4 {
            alone.step();
            shared.step_with(&threads);
            assert_eq!(alone.events, shared.events);
        }
        assert!(alone.events.len() > 500 && threads.jobs.into_inner() > 0);
        assert_eq!(alone.world.save(Systems::ALL).hash(), shared.world.save(Systems::ALL).hash());
    }
}
