//! Fuzzes the reader that `$HITCONE_FUZZ` names.
#![no_main]

#[path = "../core/tests/common/hostile.rs"]
mod readers;

use std::sync::LazyLock;

static READER: LazyLock<fn(&[u8])> = LazyLock::new(|| match std::env::var("HITCONE_FUZZ").as_deref() {
    Ok("weapon_file") => readers::weapon_file,
    Ok("gltf_extras") => readers::gltf_extras,
    Ok("mark_requests") => readers::mark_requests,
    _ => panic!("set HITCONE_FUZZ to weapon_file, gltf_extras or mark_requests"),
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| READER(bytes));
