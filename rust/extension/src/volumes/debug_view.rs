//! Draws a world's boxes, the paths that they swept and contacts, and why a touching pair does not hit.

use godot::classes::mesh::PrimitiveType;
use godot::classes::node::InternalMode;
use godot::classes::{MeshInstance3D, Viewport};
use godot::prelude::*;
use hitcone_core::Simulation;
use hitcone_core::geometry::{Path, Shape, Touch};
use hitcone_core::glam::{Affine3A, Vec3};
use hitcone_core::volumes::{Event, EventKind, Guard, Obstacle, ShotEventKind, Verdict, VolumeId};

use super::debug_labels::{Labels, MAX_LABELS, Note};
use super::events::ToldBlock;
use super::explain::explain;
use super::registry::{Registry, SharedRegistry};
use super::shot_events::ToldShot;
use super::walls::wall_node;
use crate::scene::convert::to_godot;
use crate::scene::{Handle, World, overlay};

pub const LIVE_COLOR: Color = Color::from_rgb(1.0, 0.2, 0.15);
pub const IDLE_COLOR: Color = Color::from_rgba(1.0, 0.7, 0.3, 0.45);
pub const HURT_COLOR: Color = Color::from_rgba(0.3, 1.0, 0.55, 0.6);
pub const OFF_COLOR: Color = Color::from_rgba(0.8, 0.8, 0.8, 0.2);
pub const IMMUNE_COLOR: Color = Color::from_rgba(0.85, 0.55, 1.0, 0.7);
pub const GUARD_COLOR: Color = Color::from_rgba(0.3, 0.85, 1.0, 0.8);
const BLOCK_COLOR: Color = Color::WHITE;
const CONTACT_COLOR: Color = Color::from_rgb(1.0, 1.0, 0.3);
/// Seconds for which an arc or a contact stays.
const LINGER: f64 = 0.8;
const MAX_TRAIL_LINES: usize = 20_000;

type Line = ([Vec3; 2], Color);

#[derive(Default)]
pub struct DebugView {
    canvas: Handle<MeshInstance3D>,
    labels: Labels,
    /// What recent hitboxes have met, with the seconds since.
    blocks: Vec<(Note, f64)>,
    /// Lines that fade, with their ages.
    trail: Vec<(Line, f64)>,
}

impl Drop for DebugView {
    fn drop(&mut self) {
        let Some(mut canvas) = self.canvas.get() else { return };
        // One that a busy viewport refused has no parent to free it.
        if canvas.get_parent().is_none() { canvas.free() } else { canvas.queue_free() }
    }
}

impl DebugView {
    pub fn update(
        &mut self,
        shown: bool,
        world: &World,
        (events, blocks, shots): (&[Event], &[ToldBlock], &[ToldShot]),
        delta: f64,
    ) {
        let registry = world.store::<SharedRegistry>();
        let viewport = shown.then(|| {
            registry.borrow().entries().find_map(|(_, entry)| entry.identity.node.peek()?.get_viewport())
        });
        let Some(viewport) = viewport.flatten() else { return *self = Self::default() };
        self.trail.retain_mut(|(_, age)| std::mem::replace(age, *age + delta) < LINGER);
        self.blocks.retain_mut(|(_, age)| std::mem::replace(age, *age + delta) < LINGER);
        let mut lines = self.sketch(&registry.borrow(), &world.simulation.borrow());
        for event in events.iter().filter(|event| matches!(event.kind, EventKind::Landed(_))) {
            self.add_star(&event.touch, CONTACT_COLOR);
        }
        for ToldShot { event, .. } in shots {
            match event.kind {
                ShotEventKind::Landed { .. } => self.add_star(&event.touch, CONTACT_COLOR),
                ShotEventKind::Blocked(_) => self.add_star(&event.touch, BLOCK_COLOR),
                ShotEventKind::Expired => {}
            }
        }
        lines.extend(shot_lines(&world.simulation.borrow(), delta as f32));
        for told in blocks {
            self.add_block(told);
        }
        self.trail.drain(..self.trail.len().saturating_sub(MAX_TRAIL_LINES));
        lines.extend(self.trail.iter().map(|((line, color), age)| {
            (*line, color.with_alpha(color.a * (1.0 - age / LINGER).max(0.0) as f32))
        }));
        let mut notes = refusals(&registry.borrow(), &mut world.simulation.borrow_mut());
        notes.extend(self.blocks.iter().rev().map(|(note, _)| note.clone()));
        let camera = viewport.get_camera_3d();
        self.draw(viewport, &lines);
        self.labels.show(&self.canvas, camera, notes);
    }

    fn add_star(&mut self, &Touch { point, normal, .. }: &Touch, color: Color) {
        let star = Vec3::AXES.map(|axis| [point - axis * 0.06, point + axis * 0.06]);
        let lines = star.into_iter().chain([[point, point + normal * 0.3]]);
        self.trail.extend(lines.map(|line| ((line, color), 0.0)));
    }

    fn add_block(&mut self, ToldBlock { block, identity, .. }: &ToldBlock) {
        self.add_star(&block.touch, BLOCK_COLOR);
        let what = match block.obstacle {
            Obstacle::Rival(_) => "clashed".to_owned(),
            Obstacle::Wall(wall) => {
                format!(
                    "blocked by {}",
                    wall_node(wall).map_or("a body".into(), |body| body.get_name().to_string())
                )
            }
        };
        self.blocks.push(((block.touch.point, format!("{}: {what}", identity.details.borrow().tag)), 0.0));
        self.blocks.drain(..self.blocks.len().saturating_sub(MAX_LABELS));
    }

    /// Outlines every box and guard, and adds this step's arcs to the trail.
    fn sketch(&mut self, registry: &Registry, simulation: &Simulation) -> Vec<Line> {
        let (volumes, mut lines) = (&simulation.volumes, Vec::new());
        for (id, entry) in registry.entries() {
            let Some((shape, path)) = volumes.sweep(id) else { continue };
            let color = match id {
                _ if !entry.enabled => OFF_COLOR,
                VolumeId::Hurt(id) if volumes.immunity(id, &simulation.combatants).is_some() => IMMUNE_COLOR,
                VolumeId::Hurt(_) => HURT_COLOR,
                VolumeId::Hit(id) => {
                    let arcs =
                        volumes.live_spans(id).flat_map(|span| ribbon(shape, &poses_along(&path, span)));
                    self.trail.extend(arcs.map(|line| ((line, LIVE_COLOR), 0.0)));
                    if volumes.is_active(id) { LIVE_COLOR } else { IDLE_COLOR }
                }
            };
            let pose = path.pose_at(1.0);
            let mut add = |outline: Vec<[Vec3; 2]>, color: Color| {
                lines.extend(
                    outline.into_iter().map(|line| (line.map(|end| pose.transform_point3(end)), color)),
                );
            };
            add(shape.outline(), color);
            if let VolumeId::Hurt(id) = id
                && let Some(guard) = volumes.guard(id)
                && color == HURT_COLOR
            {
                add(guard_outline(guard, shape), GUARD_COLOR);
            }
        }
        lines
    }

    fn draw(&mut self, mut viewport: Gd<Viewport>, lines: &[Line]) {
        if self.canvas.peek().is_none() {
            self.canvas = Handle::new(&overlay::new_canvas("HitconeDebugView", true));
        }
        // A viewport that was busy at the last try has refused it.
        if let Some(canvas) = self.canvas.get().filter(|canvas| canvas.get_parent().is_none()) {
            viewport.add_child_ex(&canvas).internal(InternalMode::BACK).done();
        }
        let ends = lines.iter().flat_map(|(line, color)| line.map(|end| (to_godot(end), *color)));
        self.canvas.peek().inspect(|canvas| overlay::paint(canvas, PrimitiveType::LINES, ends));
    }
}

/// Each shot's way through the last step, or a dot as wide as it is.
fn shot_lines(simulation: &Simulation, delta: f32) -> Vec<Line> {
    let mut lines = Vec::new();
    for pool in simulation.volumes.projectiles.pools.values() {
        for shot in pool.flying().take(MAX_TRAIL_LINES.saturating_sub(lines.len())) {
            let nose = shot.velocity.normalize_or(Vec3::Y) * pool.rules.radius;
            lines.push(([shot.position - shot.velocity * delta - nose, shot.position + nose], LIVE_COLOR));
        }
    }
    lines
}

/// Where two boxes overlap and do not strike, and why.
fn refusals(registry: &Registry, simulation: &mut Simulation) -> Vec<Note> {
    let mut notes = Vec::new();
    for (id, touch, verdict) in simulation.volumes.diagnose(&simulation.combatants) {
        if verdict != Verdict::Ready && notes.len() < MAX_LABELS {
            let tag = registry.hitboxes[id].entry.identity.details.borrow().tag.clone();
            notes.push((
                touch.point,
                format!("{tag}: {}", explain(verdict, simulation.volumes.stopped_by(id))),
            ));
        }
    }
    notes
}

/// The arc stands a little clear of its hurtbox.
pub fn guard_outline(guard: &Guard, shape: &Shape) -> Vec<[Vec3; 2]> {
    guard.outline(shape.reach() * 1.25)
}

fn poses_along(path: &Path, [start, end]: [f32; 2]) -> Vec<Affine3A> {
    let count = (path.angle() * (end - start) / 0.08).ceil().max(1.0) as u16;
    (0..=count)
        .map(|index| path.pose_at(start + (end - start) * f32::from(index) / f32::from(count)))
        .collect()
}

/// The way of the shape's long axis through these poses: its two edges, and rungs between them.
pub fn ribbon(shape: &Shape, poses: &[Affine3A]) -> Vec<[Vec3; 2]> {
    let [low, high] = shape.extents();
    let half = (high - low) * Vec3::AXES[(high - low).max_position()] / 2.0;
    let rung = |pose: &Affine3A| [-half, half].map(|end| pose.transform_point3(low.midpoint(high) + end));
    let rungs = poses.windows(2).map(|pair| (rung(&pair[0]), rung(&pair[1])));
    rungs.filter(|(a, b)| a != b).flat_map(|(a, b)| [[a[0], b[0]], [a[1], b[1]], b]).collect()
}
