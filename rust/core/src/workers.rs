//! How a step borrows the caller's threads. The core starts none of its own.

/// Any number of threads. A step's results do not depend on how many there are.
pub trait Workers {
    /// Calls `job` once for each index below `count`, in any order, and returns when all have returned.
    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync));
}

pub struct OneThread;

impl Workers for OneThread {
    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        (0..count).for_each(job);
    }
}
