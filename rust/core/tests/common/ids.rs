//! Ids by number, for rules that only compare them.

use slotmap::{Key, KeyData};

pub fn id<Id: Key>(number: u32) -> Id {
    KeyData::from_ffi(number.into()).into()
}
