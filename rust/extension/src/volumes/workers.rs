//! Lends the engine's own pool of threads to the core.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use godot::classes::WorkerThreadPool;
use godot::prelude::*;
use hitcone_core::Workers;

use crate::scene::thread::callable_for_any_thread;

/// The most of the pool's threads that one step asks for.
const MOST_HELPERS: usize = 7;

/// A browser's main thread may not wait for another.
static HELPERS: LazyLock<usize> = LazyLock::new(|| match std::thread::available_parallelism() {
    Ok(threads) if !cfg!(target_family = "wasm") => (threads.get() - 1).min(MOST_HELPERS),
    _ => 0,
});

pub struct EnginePool;

impl Workers for EnginePool {
    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        let next = AtomicUsize::new(0);
        let work = || {
            while let index = next.fetch_add(1, Ordering::Relaxed)
                && index < count
            {
                job(index);
            }
        };
        let helpers = *HELPERS;
        if helpers == 0 {
            return work();
        }
        // SAFETY: `Waiting` keeps this function from returning or unwinding while the pool may call `work`.
        let lent = unsafe { std::mem::transmute::<&(dyn Fn() + Sync), &'static (dyn Fn() + Sync)>(&work) };
        let task = callable_for_any_thread("hitcone_sweeps", move |_| lent());
        let group =
            WorkerThreadPool::singleton().add_group_task_ex(&task, helpers as i32).high_priority(true).done();
        let _waiting = Waiting(group);
        work();
    }
}

struct Waiting(i64);

impl Drop for Waiting {
    fn drop(&mut self) {
        WorkerThreadPool::singleton().wait_for_group_task_completion(self.0);
    }
}
