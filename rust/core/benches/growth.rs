//! What ten times the work costs the core, at equal density. It prints a Markdown table.

#[path = "../tests/common/crowd.rs"]
mod crowd;
#[path = "../tests/common/ids.rs"]
mod ids;

use std::hint::black_box;
use std::time::Instant;

use hitcone_core::cone::{Body, Cone, TargetField};
use hitcone_core::glam::vec3;
use hitcone_core::lock::{LockRules, Marks, Sighting, Subject};

type Work = Box<dyn FnMut()>;

fn fighters(count: u32) -> Work {
    let mut crowd = crowd::Crowd::new(count, true);
    Box::new(move || crowd.step())
}

/// The work is exactly in proportion, so any growth beyond ten is the processor's caches.
fn squads(count: u32) -> Work {
    let mut worlds: Vec<_> = (0..count / 100).map(|_| crowd::Crowd::new(100, true)).collect();
    Box::new(move || worlds.iter_mut().for_each(crowd::Crowd::step))
}

/// Ten targets to each.
fn targeters(count: u32) -> Work {
    let (side, mut field) = ((count * 10).isqrt(), TargetField::default());
    let foot = move |place: u32| vec3((place % side) as f32, 0.0, (place / side) as f32) * 1.6;
    Box::new(move || {
        field.rebuild((0..count * 10).map(|place| Body { foot: foot(place), radius: 0.5, height: 1.5 }));
        for place in 0..count {
            field.scan(&Cone::default().aim(foot(place * 10), place.into()), |found, _| _ = black_box(found));
        }
    })
}

fn marks(count: u32) -> Work {
    let rules = LockRules { max_marks: 1024, ..LockRules::default() };
    let mut marks = Marks::default();
    (0..count).for_each(|target| marks.add(Subject::Target(ids::id(target)), None, &rules));
    Box::new(move || {
        marks.advance(1e-9, &rules, |_, _| Ok(Sighting { distance: black_box(100.0), visible: true }));
    })
}

fn quartiles(mut values: Vec<f64>) -> [f64; 3] {
    values.sort_by(f64::total_cmp);
    [1, 2, 3].map(|quarter| values[values.len() * quarter / 4])
}

fn compare(title: &str, count: u32, repeats: u32, make: fn(u32) -> Work) {
    let mut sides = [count, count * 10].map(|count| {
        let mut kept = None;
        let used = allocation_counter::measure(|| {
            let work = kept.insert(make(count));
            (0..40).for_each(|_| work());
        });
        (kept.expect("it was just made"), used.bytes_current as f64 / 1024.0)
    });
    let mut milliseconds = |side: usize| {
        let start = Instant::now();
        (0..repeats).for_each(|_| sides[side].0());
        start.elapsed().as_secs_f64() * 1000.0 / f64::from(repeats)
    };
    let rounds: Vec<_> = (0..15).map(|_| [milliseconds(0), milliseconds(1)]).collect();
    let [few, many] = [0, 1].map(|side| quartiles(rounds.iter().map(|round| round[side]).collect())[1]);
    let [low, ratio, high] = quartiles(rounds.iter().map(|[few, many]| many / few).collect());
    let [less, more] = sides.map(|(_, kibibytes)| kibibytes);
    println!(
        "| {count} to {} {title} | {few:.4} to {many:.4} ms | {ratio:.1} ({low:.1} to {high:.1}) | {less:.0} to {more:.0} KiB | {:.1} |",
        count * 10,
        more / less
    );
}

fn main() {
    println!("| Core alone | Time of a step | Growth | Memory | Growth |\n|---|---|---|---|---|");
    compare("fighters", 100, 100, fighters);
    compare("fighters", 1000, 16, fighters);
    compare("fighters, with a world for each 100", 100, 100, squads);
    compare("targeters", 100, 100, targeters);
    compare("marks", 100, 2000, marks);
}
