//! What must hold for any bytes at all. The fuzzer and the seeded tests both call these.

use hitcone_core::authoring::{ClipExtras, VolumeExtras};
use hitcone_core::cone::weapons::{Timing, WeaponTable};
use hitcone_core::glam::{Vec3, vec3};
use hitcone_core::lock::{LockRules, Marks, Report, Request, Sensor, Situation, Subject, Track, Weights};
use hitcone_core::timeline::windows_from_markers;

/// A file is refused with a message, or every weapon in it can be swung.
pub fn weapon_file(bytes: &[u8]) {
    match WeaponTable::parse(bytes) {
        Err(error) => assert!(!error.to_string().is_empty()),
        Ok(table) => {
            for weapon in table.iter().map(|(_, weapon)| weapon).chain([table.get(i64::MIN)]) {
                assert!(weapon.cone.aim(Vec3::ZERO, 1.0).length().is_finite());
                for step in [1, 2, i64::MAX].map(|step| weapon.step(step)) {
                    match &step.damaging_frac {
                        Timing::Single(open) => assert!((0.0..=step.damage_end_frac).contains(open)),
                        Timing::Each(fractions) => assert!(!fractions.is_empty() && fractions.is_sorted()),
                    }
                    assert!(step.damage_end_frac <= 1.0 && step.knockback.is_finite());
                }
            }
        }
    }
}

/// Whatever markers come out, Godot can hold them all, and they read back as whole windows.
pub fn gltf_extras(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    _ = VolumeExtras::parse(&text);
    let Ok(marks) = ClipExtras::parse(&text) else { return };
    let (markers, _) = marks.place(0.25, 2.0);
    assert!(markers.iter().all(|(_, time)| (0.0..2.1).contains(time)));
    assert!(markers.windows(2).all(|pair| pair[1].1 - pair[0].1 > 5e-5));
    let windows = windows_from_markers(markers.iter().map(|(name, time)| (name.as_str(), *time)));
    assert!(windows.iter().all(|(_, window)| window.is_ok()), "{windows:?}");
    assert_eq!(windows.len() * 2, markers.len());
}

/// Requests, each after a byte that gives its length, can mark only what an honest client could.
pub fn mark_requests(mut bytes: &[u8]) {
    let weights = Weights { angle: 1.0, distance: 0.5, priority: 1.0, stickiness: 0.15 };
    let sensor = Sensor {
        position: Vec3::ZERO,
        home: Vec3::ZERO,
        max_origin_offset: 15.0,
        aim_range: 2000.0,
        range: 5000.0,
        cone_deg: 5.0,
        allows_points: true,
        friendly_clearance: 50.0,
        needs_sight: false,
        weights,
    };
    let track = |id, distance: f32| Track { id, center: Vec3::NEG_Z * distance, size: 3.0, priority: 0.0 };
    let (tracks, friend) = ([track(1, 100.0), track(2, 3000.0), track(3, 9000.0)], vec3(200.0, 0.0, 0.0));
    let situation = Situation { sensor, tracks: &tracks, friends: &[friend], sees: &|_, _| true };
    let (near, far) = ((500.0, 1.0), (5000.0, 8.0));
    let rules = LockRules {
        single: false,
        max_marks: 3,
        range: 5000.0,
        has_datalink: false,
        near,
        far,
        decay_seconds: 1.5,
    };
    let mut marks = Marks::default();
    while let Some((length, rest)) = bytes.split_first() {
        let (message, rest) = rest.split_at(rest.len().min((*length).into()));
        bytes = rest;
        _ = Report::from_bytes(message);
        if let Ok(request) = Request::from_bytes(message) {
            marks.apply(&request.map(|name| name.part.into()), &situation, &rules);
        }
        assert!(marks.list().len() <= rules.max_marks);
        for mark in marks.list() {
            match mark.subject {
                Subject::Target(id) => assert!([1, 2].contains(&id) && !mark.is_locked()),
                Subject::Point(point) => assert!(point.length() <= 5100.0 && point.distance(friend) >= 50.0),
            }
        }
    }
}
