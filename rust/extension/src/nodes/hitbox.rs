//! Declares the members that the hitboxes of 2D and 3D have in common.

/// `seat` declares the members of a box in that space. The class must also have `meets_one_way`.
macro_rules! hitbox_class {
    (
        $(#[$($doc:tt)*])* pub struct $class:ident { $($walls:tt)* }
        setters { $($setters:tt)* }
        seat: $seat:ident, hit: $hit:ident, hurtbox: $hurtbox:ident, pose: $pose:ident, layers: $layers:ident,
    ) => {
        use hitcone_core::boxes::HitRules;
        use hitcone_core::timeline::BoxKind;
        use $crate::boxes::{BoxRules, WallSettings};
        use $crate::debug::explain_pair;
        use $crate::engine::convert::count;
        use $crate::engine::thread::refused_off_main;
        use $crate::engine::{Amount, complain};
        use $crate::nodes::{$hit, $hurtbox};
        use $crate::timeline::Playheads;
        use $crate::world::Member;

        const MAX_SWEEP_POSES: i64 = 4096;

        $seat! {
            $(#[$($doc)*])*
            pub struct $class {
                /// When it strikes: a clip's name, and an Array of `Vector2(start, end)` in seconds. The editor's Hit Windows panel writes it.
                #[export]
                #[var(get, set)]
                clip_windows: Table,
                /// Strikes only between a clip's markers `hitbox:NAME` and `hitbox:NAME:end`. Further windows are `hitbox:NAME:2` and so on.
                #[export]
                #[var(set, pub)]
                hit_window: StringName,
                /// The hurtbox layers that it strikes. 0 strikes nothing.
                #[export($layers)]
                #[var(set)]
                #[init(val = u32::MAX.into())]
                mask: i64,
                /// Tests the whole way from the last tick's pose. If false, only where it is at each tick.
                #[export]
                #[var(set)]
                #[init(val = true)]
                swept: bool,
                /// Plays the clips. If empty: the combatant's active `AnimationTree`, else its `AnimationPlayer`.
                #[export_group(name = "Animation")]
                #[export]
                #[var(set)]
                animation_mixer: Handle<AnimationMixer>,
                /// With a window: is swept along its clip's own path between ticks. If false, along the arc between two poses.
                #[export]
                #[var(set)]
                #[init(val = true)]
                follow_clip: bool,
                /// Keeps a window that reaches its clip's end open for as long as the clip holds its last frame.
                #[export]
                #[var(set)]
                hold_window: bool,
                /// The physics layers of the bodies that it meets.
                #[export_group(name = "Walls and Clashes")]
                #[export($layers)]
                #[var(set)]
                body_mask: i64,
                /// A body stops it for the rest of its swing. If false, or with `rehit_seconds` and no window, it emits `blocked` once for each body in a swing, and carries on.
                #[export]
                #[var(set)]
                #[init(val = true)]
                stops_at_walls: bool,
                /// Fighters' physics bodies stop it too, as walls do.
                #[export]
                #[var(set)]
                stops_at_fighters: bool,
                $($walls)*
                /// Meets the live hitboxes of foes that clash too, and emits `clashed`.
                #[export]
                #[var(set)]
                clashes: bool,
                /// A clash stops it for the rest of its swing.
                #[export]
                #[var(set)]
                #[init(val = true)]
                stops_at_clash: bool,
                /// Keeps its own record of whom it has struck, apart from the other hitboxes that its fighter carries: for two daggers that should each land.
                #[export_group(name = "Repeats")]
                #[export]
                #[var(set)]
                independent: bool,
                /// Strikes a victim that it still touches again after this long. 0 is never. Above 0 it implies `independent`.
                #[export(range = (0.0, 5.0, 0.001, or_greater, suffix = "s"))]
                #[var(set)]
                #[init(val = Amount::new(concat!(stringify!($class), ".rehit_seconds"), 0.0))]
                rehit_seconds: Amount,
                /// With no window: strikes a victim anew once it has been clear of that victim's whole body.
                #[export]
                #[var(set)]
                #[init(val = true)]
                rearm_on_exit: bool,
                /// The most victims that it strikes in one swing, earliest first. 0 is no limit.
                #[export(range = (0.0, 16.0, 1.0, or_greater, suffix = "victims"))]
                #[var(set)]
                max_victims: i64,
            }

            setters {
                set_mask(mask: i64) => mask;
                set_swept(swept: bool) => swept;
                set_body_mask(body_mask: i64) => body_mask;
                set_stops_at_walls(stops: bool) => stops_at_walls;
                set_stops_at_fighters(stops: bool) => stops_at_fighters;
                set_clashes(clashes: bool) => clashes;
                set_stops_at_clash(stops: bool) => stops_at_clash;
                set_independent(independent: bool) => independent;
                set_rehit_seconds(seconds: f64) => rehit_seconds;
                set_rearm_on_exit(rearm: bool) => rearm_on_exit;
                set_max_victims(victims: i64) => max_victims;
                set_hit_window(name: StringName) => hit_window;
                set_follow_clip(follow: bool) => follow_clip;
                $($setters)*
            }

            /// This box struck a victim. `hit.outcome` says whether the blow was guarded or parried.
            #[signal]
            fn hit_landed(hit: Gd<$hit>);

            /// This box still touches a hurtbox that it touched at the last step.
            #[signal]
            fn hit_stayed(hit: Gd<$hit>);

            /// This box stopped touching a hurtbox.
            #[signal]
            fn hit_ended(hit: Gd<$hit>);

            /// This box met a body on `body_mask`, which is `hit.collider`.
            #[signal]
            fn blocked(hit: Gd<$hit>);

            /// This box met a foe's, which is `hit.rival`. Both emit it.
            #[signal]
            fn clashed(hit: Gd<$hit>);
        }

        #[godot_api(secondary)]
        impl $class {
            /// Starts a new swing, in which every victim can be struck again.
            #[func]
            fn begin_swing(&self) {
                if let Some(Member { world, id, .. }) = self.member_for("begin_swing") {
                    world.simulation.borrow_mut().boxes.begin_swing(*id);
                }
            }

            /// Has the next step sweep the box from where it is now, however far it goes, even if it has only just entered the tree or been enabled.
            #[func]
            fn sweep_from_here(&self) {
                if let Some(Member { world, id, .. }) = self.member_for("sweep_from_here") {
                    world.boxes.borrow().sweep_from_here(&mut world.simulation.borrow_mut(), *id, true);
                }
            }

            /// `count` evenly timed global poses, ends included, along the way that it took in the latest frame that had a step. Draw a trail with them.
            #[func]
            fn get_sweep_poses(&self, count: i64) -> Array<$pose> {
                if !(2..=MAX_SWEEP_POSES).contains(&count) {
                    complain(&self.to_gd(), format!("get_sweep_poses: count must be from 2 to {MAX_SWEEP_POSES}"));
                    return Array::new();
                }
                if refused_off_main(concat!(stringify!($class), ".get_sweep_poses")) {
                    return Array::new();
                }
                let swept = |Member { world, id, .. }: &BoxMember| {
                    world.trails.poses(&world.simulation.borrow().boxes, *id, count as usize)
                };
                match self.member.as_ref().and_then(swept) {
                    Some(poses) => poses.iter().map($pose::from_core).collect(),
                    None => std::iter::repeat_n(self.get_volume_transform(), count as usize).collect(),
                }
            }

            /// Whether it can strike: enabled, alive, not stopped by a body or a clash, and inside its window as of the last step.
            #[func]
            pub fn is_active(&self) -> bool {
                !refused_off_main(concat!(stringify!($class), ".is_active"))
                    && self
                        .member
                        .as_ref()
                        .is_some_and(|member| member.world.simulation.borrow().boxes.is_active(member.id))
            }

            /// Says what, other than distance, keeps this box from striking that one.
            #[func]
            fn explain(&self, hurtbox: Option<Gd<$hurtbox>>) -> GString {
                if refused_off_main(concat!(stringify!($class), ".explain")) {
                    return GString::new();
                }
                let verdict = || {
                    let (Member { world, id, .. }, hurtbox) = (self.member.as_ref()?, hurtbox?);
                    let ids = [*id, hurtbox.bind().common().member.filter(|other| other.world.id == world.id)?.id];
                    world.boxes.borrow_mut().follow_colliders(&mut world.simulation.borrow_mut(), ids);
                    let problem = self.window().warning();
                    explain_pair(&world.simulation.borrow(), &world.boxes.borrow(), &**world, ids, problem)
                };
                GString::from(&verdict().unwrap_or("they are not in one world".into()))
            }
        }

        impl $class {
            const KIND: BoxKind = BoxKind::Hitbox;

            pub fn window(&self) -> WindowSource {
                self.window_named(&self.hit_window)
            }

            /// Whether it would strike with the scene's clips where they are held.
            pub fn is_live_at(&self, playheads: &Playheads) -> bool {
                let window = self.window();
                !window.is_set() || playheads.is_inside(&window)
            }

            fn rules(&self) -> BoxRules {
                let rules = HitRules {
                    mask: self.mask as u32,
                    independent: self.independent,
                    rehit_seconds: self.rehit_seconds.get(),
                    rearm_on_exit: self.rearm_on_exit,
                    max_victims: count(self.max_victims),
                    swept: self.swept,
                    meets_walls: self.body_mask as u32 != 0,
                    stops_at_walls: self.stops_at_walls,
                    clashes: self.clashes,
                    stops_at_clash: self.stops_at_clash,
                    follows_clip: self.follow_clip,
                    ..HitRules::default()
                };
                BoxRules::Hit(
                    rules,
                    WallSettings {
                        mask: self.body_mask as u32,
                        meets_fighters: self.stops_at_fighters,
                        meets_one_way: self.meets_one_way(),
                    },
                )
            }

            fn ignores(&self, property: &str) -> bool {
                let has_clips = !self.hit_window.is_empty() || !self.clip_windows.is_empty();
                let has_frames = self.frames().is_some_and(|frames| !frames.table.is_empty());
                match property {
                    "animation_mixer" => !has_clips,
                    "hold_window" => !has_clips && !has_frames,
                    "follow_clip" => !has_clips || !self.swept,
                    "rearm_on_exit" => has_clips || has_frames,
                    "stops_at_walls" | "stops_at_fighters" | "stops_at_one_way" => self.body_mask as u32 == 0,
                    "stops_at_clash" => !self.clashes,
                    "independent" => self.rehit_seconds.get() > 0.0,
                    _ => false,
                }
            }

            fn own_problem(&self) -> Option<&str> {
                (self.mask == 0).then_some("its mask is empty, so it strikes nothing")
            }
        }
    };
}

pub(super) use hitbox_class;
