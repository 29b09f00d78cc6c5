//! The hash of a saved state, by which two peers find out that they have drifted apart.
//!
//! Ids differ between peers, and between a run that was rolled back and one that was not. So an id is
//! never hashed. In its place goes a number that counts the ids of its kind in the order in which the
//! hash meets them, and the state is walked in the order in which things entered the world.

use std::any::TypeId;

use glam::{Affine3, Vec3};
use rustc_hash::FxHashMap;
use slotmap::Key;

/// FNV-1a, which gives the same result whatever the platform's word size and byte order.
pub(crate) struct StateHasher {
    hash: u64,
    numbers: FxHashMap<(TypeId, u64), u64>,
}

impl StateHasher {
    pub fn new() -> Self {
        Self { hash: 0xcbf2_9ce4_8422_2325, numbers: FxHashMap::default() }
    }

    pub fn finish(&self) -> u64 {
        self.hash
    }

    fn bytes(&mut self, bytes: &[u8]) {
        for byte in bytes {
            self.hash = (self.hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
        }
    }

    pub fn integer(&mut self, value: impl Into<i128>) {
        self.bytes(&(value.into() as u64).to_le_bytes());
    }

    pub fn count(&mut self, count: usize) {
        self.integer(count as u64);
    }

    pub fn flags(&mut self, flags: &[bool]) {
        for flag in flags {
            self.bytes(&[u8::from(*flag)]);
        }
    }

    pub fn float(&mut self, value: impl Into<f64>) {
        let value = value.into();
        // Processors disagree on the bits of a NaN.
        self.integer(if value.is_nan() { u64::MAX } else { value.to_bits() });
    }

    pub fn text(&mut self, text: &str) {
        self.count(text.len());
        self.bytes(text.as_bytes());
    }

    pub fn vector(&mut self, vector: Vec3) {
        for part in vector.to_array() {
            self.float(part);
        }
    }

    pub fn pose(&mut self, pose: &Affine3) {
        for part in pose.to_cols_array() {
            self.float(part);
        }
    }

    /// The number that stands for an id. An id that has none yet gets the next.
    fn number<Id: Key + 'static>(&mut self, id: Id) -> u64 {
        let next = self.numbers.len() as u64;
        *self.numbers.entry((TypeId::of::<Id>(), id.data().as_ffi())).or_insert(next)
    }

    /// None for an id that the hash has not met.
    pub fn known_number<Id: Key + 'static>(&self, id: Id) -> Option<u64> {
        self.numbers.get(&(TypeId::of::<Id>(), id.data().as_ffi())).copied()
    }

    pub fn id<Id: Key + 'static>(&mut self, id: Id) {
        let number = self.number(id);
        self.integer(number);
    }

    /// For an id that may name something that has left the world. All such ids hash alike.
    pub fn known_id<Id: Key + 'static>(&mut self, id: Id) {
        self.integer(self.known_number(id).unwrap_or(u64::MAX));
    }

    /// Hashes whether there is a value, and then the value.
    pub fn optional<T>(&mut self, value: Option<T>, add: impl FnOnce(&mut Self, T)) {
        self.flags(&[value.is_some()]);
        if let Some(value) = value {
            add(self, value);
        }
    }
}
