#[path = "common/crowd.rs"]
mod crowd;

use std::f32::consts::TAU;
use std::sync::Arc;

use allocation_counter::measure;
use crowd::{BOXES_EACH, Crowd};
use hitcone_core::boxes::{ClipBase, ClipKeys, ClipSpace, HitRules, HurtRules, Poses, Setup};
use hitcone_core::geometry::Shape;
use hitcone_core::glam::{Affine3A, Vec3, vec3};
use hitcone_core::server::{News, Server, ServerScene};
use hitcone_core::timeline::{Advance, Clip, Leg, Looping, MixerReport, Reading};
use hitcone_core::windows::{WindowOwner, WindowSettings};
use hitcone_core::{BoxId, Event, Few, Scene};

/// Makes a shape of a radius and a height.
type Maker = fn(f32, f32) -> Shape;

const SHAPES: [(&str, Maker); 5] = [
    ("capsules", |radius, height| Shape::capsule(radius, height).unwrap()),
    ("spheres", |radius, _| Shape::sphere(radius + 0.17).unwrap()),
    ("cylinders", |radius, height| Shape::cylinder(radius, height).unwrap()),
    ("boxes", |radius, height| Shape::cuboid(vec3(2.0 * radius, height, 2.0 * radius)).unwrap()),
    ("hulls", |radius, height| {
        let corners = Vec3::AXES.map(|axis| axis * vec3(radius, height / 2.0, radius));
        Shape::hull(&[corners, corners.map(|corner| -corner)].concat()).unwrap()
    }),
];

#[test]
fn a_steady_step_allocates_nothing() {
    for ((title, shape), has_skeletons) in
        SHAPES.into_iter().flat_map(|shape| [(shape, false), (shape, true)])
    {
        let mut crowd = Crowd::of(100, has_skeletons, shape);
        (0..100).for_each(|_| crowd.step());
        assert_eq!(measure(|| (0..40).for_each(|_| crowd.step())).count_total, 0, "{title}");
        assert!(crowd.events > 0, "the fight of {title} goes on");
    }
}

/// A blade that a looping clip turns through a post, and has live for half of each turn.
struct Windmill {
    boxes: [BoxId; 2],
    position: f64,
}

impl Windmill {
    fn blade_at(position: f64) -> Affine3A {
        Affine3A::from_rotation_y(position as f32 * TAU) * Affine3A::from_translation(Vec3::Z)
    }
}

impl Scene for Windmill {
    fn read_poses(&self, poses: &mut Poses) {
        poses.set_box(self.boxes[0], &Self::blade_at(self.position)).unwrap();
        poses.set_box(self.boxes[1], &Self::blade_at(0.5)).unwrap();
    }

    fn clip_keys(&self, _: BoxId, _: &Affine3A, leg: &Leg, keys: &mut ClipKeys) -> Option<ClipBase> {
        let [from, to] = leg.times;
        keys.extend([from, from.midpoint(to), to].map(|time| (time, Self::blade_at(time))));
        Some(ClipBase { space: ClipSpace::Carrier, pose: Affine3A::IDENTITY })
    }
}

impl ServerScene for Windmill {}

#[test]
fn a_steady_step_allocates_nothing_while_it_follows_a_clip() {
    let (mut server, mut hits) = (Server::default(), 0);
    let world = server.simulation();
    let [blade, post] = [(); 2].map(|()| Setup::new(Shape::sphere(0.1).unwrap(), world.combatants.add()));
    let boxes = [
        world.boxes.add_hitbox(blade, HitRules::default()),
        world.boxes.add_hurtbox(post, HurtRules::default()),
    ];
    let mixer = world.add_mixer();
    let window = WindowSettings { mixer, name: "cut".into(), holds: false, is_paused: false };
    world.set_window(WindowOwner::Hitbox(boxes[0]), Some(window));
    let clip =
        Arc::new(Clip::new("turn", 1.0, Looping::Repeat, [("hitbox:cut", 0.25), ("hitbox:cut:end", 0.75)]));
    let mut play = |turns: u32| {
        for frame in 1..=turns * 32 {
            let position = f64::from(frame % 32) / 32.0;
            let report = MixerReport::of_one(Reading::new(&clip, position, Advance::By(1.0 / 32.0)));
            server.simulation().report_mixer(mixer, report, &|_, _| Few::new());
            server.step(1.0 / 32.0, &Windmill { boxes, position }, |_, news| {
                hits += u32::from(matches!(news, News::Event(Event::Hit(_))));
            });
        }
    };
    play(2);
    assert_eq!(measure(|| play(3)).count_total, 0);
    assert_eq!(hits, 5);
}

#[test]
fn a_box_takes_under_1200_bytes_or_1400_on_a_bone() {
    // The second count has just made every array double.
    let crowds = |shape| [(shape, 225, false), (shape, 258, false), (shape, 225, true), (shape, 258, true)];
    for ((title, shape), count, has_skeletons) in SHAPES.into_iter().flat_map(crowds) {
        let mut kept = None;
        let used = measure(|| {
            let crowd = kept.insert(Crowd::of(count, has_skeletons, shape));
            (0..40).for_each(|_| crowd.step());
        });
        let each = used.bytes_current as usize / (count as usize * BOXES_EACH);
        assert!(
            each < if has_skeletons { 1400 } else { 1200 },
            "{each} bytes among {count} fighters of {title}"
        );
    }
}

#[test]
fn history_takes_under_sixty_bytes_for_a_moving_box_in_a_step_and_gives_them_back() {
    let mut crowd = Crowd::new(100, true);
    (0..40).for_each(|_| crowd.step());
    crowd.server.simulation().history_seconds = 10.0;
    let grown = measure(|| (0..700).for_each(|_| crowd.step())).bytes_current;
    assert!(grown / (600 * 800) < 60, "{grown} bytes");
    crowd.server.simulation().history_seconds = 0.1;
    let left = grown + measure(|| crowd.step()).bytes_current;
    assert!(left < grown / 20, "{left} of {grown} bytes");
}
