#[path = "common/crowd.rs"]
mod crowd;

use allocation_counter::measure;
use crowd::{BOXES_EACH, Crowd};

#[test]
fn a_steady_step_allocates_nothing() {
    let mut crowd = Crowd::new(200);
    (0..200).for_each(|_| crowd.step());
    assert_eq!(measure(|| (0..100).for_each(|_| crowd.step())).count_total, 0);
    assert!(crowd.events.len() > 20, "the fight goes on");
}

#[test]
fn a_volume_takes_under_a_kibibyte() {
    // The second has just made every array double.
    for count in [900, 1030] {
        let mut kept = None;
        let used = measure(|| {
            let crowd = kept.insert(Crowd::new(count));
            (0..40).for_each(|_| crowd.step());
        });
        let each = used.bytes_current as usize / (count as usize * BOXES_EACH);
        assert!(each < 1024, "{each} bytes among {count} fighters");
    }
}
