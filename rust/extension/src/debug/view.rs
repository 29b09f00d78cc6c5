//! Draws a world's boxes, the paths that they swept and contacts, and why a touching pair does not hit.

use godot::classes::Viewport;
use godot::prelude::*;
use hitcone_core::boxes::Guard;
use hitcone_core::explain::diagnose;
use hitcone_core::geometry::{Impact, Path, Shape};
use hitcone_core::glam::{Affine3A, Vec3};
use hitcone_core::{BoxId, Event, Outcome, Scene, Simulation, Striker, Verdict};

use super::canvas::{Canvas, Line};
use super::explain::explain;
use super::labels::{MAX_LABELS, Note};
use crate::boxes::BoxTable;
use crate::engine::Space;
use crate::scene::CombatantNodes;
use crate::walls::wall_node;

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

/// What one step draws, and where.
pub struct Sketch {
    viewport: Gd<Viewport>,
    lines: Vec<Line>,
    notes: Vec<Note>,
}

#[derive(Default)]
pub struct DebugView {
    canvas: Canvas,
    /// What recent blows have met, with the seconds since.
    blocks: Vec<(Note, f64)>,
    /// Lines that fade, with their ages.
    trail: Vec<(Line, f64)>,
}

impl DebugView {
    /// None if the world has nothing to show.
    pub fn sketch(
        &mut self,
        simulation: &Simulation,
        table: &BoxTable,
        nodes: &CombatantNodes,
        scene: &impl Scene,
        delta: f64,
    ) -> Option<Sketch> {
        let mut shown = table
            .entries
            .values()
            .map(|entry| &entry.identity.node)
            .chain(nodes.targets.iter().map(|(_, node)| node));
        let viewport = shown.find_map(|node| node.in_tree()?.get_viewport())?;
        self.trail.retain_mut(|(_, age)| std::mem::replace(age, *age + delta) < LINGER);
        self.blocks.retain_mut(|(_, age)| std::mem::replace(age, *age + delta) < LINGER);
        let mut lines = self.outlines(table, simulation);
        lines.extend(guard_lines(simulation, nodes));
        lines.extend(shot_lines(simulation));
        self.trail.drain(..self.trail.len().saturating_sub(MAX_TRAIL_LINES));
        self.blocks.drain(..self.blocks.len().saturating_sub(MAX_LABELS));
        lines.extend(self.trail.iter().map(|((line, color), age)| {
            (*line, color.with_alpha(color.a * (1.0 - age / LINGER).max(0.0) as f32))
        }));
        let mut notes = refusals(table, simulation, scene);
        notes.extend(self.blocks.iter().rev().map(|(note, _)| note.clone()));
        Some(Sketch { viewport, lines, notes })
    }

    pub fn add_ray(&mut self, line: [Vec3; 2]) {
        self.add_lines([line]);
    }

    pub fn add_blast(&mut self, center: Vec3, radius: f32, space: Space) {
        let outline = space
            .choose(Shape::sphere(radius), Shape::circle(radius))
            .map(|ball| ball.outline())
            .unwrap_or_default();
        self.add_lines(outline.into_iter().map(|line| line.map(|end| center + end)));
    }

    /// A world that is never stepped never lets its lines fade.
    fn add_lines(&mut self, lines: impl IntoIterator<Item = [Vec3; 2]>) {
        if self.trail.len() < MAX_TRAIL_LINES {
            self.trail.extend(lines.into_iter().map(|line| ((line, LIVE_COLOR), 0.0)));
        }
    }

    pub fn add_event(&mut self, table: &BoxTable, event: &Event, space: Space) {
        let size = space.choose(0.3, 0.125);
        let mut add = |striker: Option<Striker>,
                       &Impact { point, normal, .. }: &Impact,
                       color: Color,
                       what: Option<String>| {
            let star = Vec3::AXES.map(|axis| [point - axis * size / 5.0, point + axis * size / 5.0]);
            let lines = star.into_iter().chain([[point, point + normal * size]]);
            self.trail.extend(lines.map(|line| ((line, color), 0.0)));
            if let (Some(Striker::Hitbox(id)), Some(what)) = (striker, what) {
                self.blocks.push(((point, label(table, id, &what)), 0.0));
            }
        };
        let mut add_blow = |striker, impact, outcome| match outcome {
            Outcome::Hit => add(striker, impact, CONTACT_COLOR, None),
            Outcome::Guarded => add(striker, impact, GUARD_COLOR, Some("guarded".into())),
            Outcome::Parried => add(striker, impact, GUARD_COLOR, Some("parried".into())),
            Outcome::Evaded => add(striker, impact, IMMUNE_COLOR, Some("evaded".into())),
        };
        match event {
            Event::Hit(hit) => add_blow(Some(hit.striker), &hit.impact, hit.outcome),
            Event::ConeHit { impact, outcome, .. } => add_blow(None, impact, *outcome),
            Event::Blocked { striker, wall, impact, .. } => {
                let body = wall_node(*wall).map_or("a body".into(), |body| body.get_name().to_string());
                add(Some(*striker), impact, BLOCK_COLOR, Some(format!("blocked by {body}")));
            }
            Event::Bounced { impact, .. } | Event::ShotClashed { impact, .. } => {
                add(None, impact, BLOCK_COLOR, None)
            }
            Event::Clashed(sides) => {
                for (id, impact) in sides {
                    add(Some(Striker::Hitbox(*id)), impact, BLOCK_COLOR, Some("clashed".into()));
                }
            }
            _ => {}
        }
    }

    /// Outlines every box and its guard, and adds this step's arcs to the trail.
    fn outlines(&mut self, table: &BoxTable, simulation: &Simulation) -> Vec<Line> {
        let (boxes, mut lines) = (&simulation.boxes, Vec::new());
        for id in table.entries.keys() {
            let Some((shape, path)) = boxes.sweep(id) else { continue };
            let arcs = boxes.live_spans(id).flat_map(|span| ribbon(shape, &poses_along(&path, span)));
            self.trail.extend(arcs.map(|line| ((line, LIVE_COLOR), 0.0)));
            let color = match boxes.is_hitbox(id) {
                _ if !boxes.is_on(id) => OFF_COLOR,
                true if boxes.is_active(id) => LIVE_COLOR,
                true => IDLE_COLOR,
                false if simulation.is_immune(id) => IMMUNE_COLOR,
                false => HURT_COLOR,
            };
            let pose = path.pose_at(1.0);
            let mut add = |outline: Vec<[Vec3; 2]>, color: Color| {
                lines.extend(
                    outline.into_iter().map(|line| (line.map(|end| pose.transform_point3(end)), color)),
                );
            };
            add(shape.outline(), color);
            if color == HURT_COLOR
                && let Some(guard) = boxes.guard(id)
            {
                add(guard_outline(guard, shape), GUARD_COLOR);
            }
        }
        lines
    }

    /// Adding its nodes emits the tree's signals, so no borrow may be held.
    pub fn draw(&mut self, Sketch { viewport, lines, notes }: Sketch, space: Space) {
        match space {
            Space::Solid => self.canvas.draw_solid(viewport, &lines, notes),
            Space::Flat => self.canvas.draw_flat(viewport, &lines, notes),
        }
    }
}

fn label(table: &BoxTable, id: BoxId, what: &str) -> String {
    table.identity(id).map_or(what.into(), |identity| format!("{}: {what}", identity.tag))
}

/// The arc of each fighter's guard that is up, a little clear of its body.
fn guard_lines(simulation: &Simulation, nodes: &CombatantNodes) -> Vec<Line> {
    let mut lines = Vec::new();
    for (id, _) in nodes.targets.iter() {
        if let Some((guard, target)) = simulation.guard_of(id).zip(simulation.combatants.target(id)) {
            let color = if guard.outcome == Outcome::Parried { BLOCK_COLOR } else { GUARD_COLOR };
            let outline = guard.outline(target.radius as f32 * 1.25, target.height as f32 / 2.0);
            lines.extend(outline.into_iter().map(|line| (line, color)));
        }
    }
    lines
}

/// Each shot's way through the last step, or a dot as wide as it is.
fn shot_lines(simulation: &Simulation) -> Vec<Line> {
    let mut lines = Vec::new();
    for pool in simulation.projectiles.pools.values() {
        for shot in pool.flying().take(MAX_TRAIL_LINES.saturating_sub(lines.len())) {
            let nose = shot.velocity.normalize_or(Vec3::Y) * pool.rules.radius;
            lines.push(([shot.last_position - nose, shot.position + nose], LIVE_COLOR));
        }
    }
    lines
}

/// Where two boxes overlap and do not strike, and why.
fn refusals(table: &BoxTable, simulation: &Simulation, scene: &impl Scene) -> Vec<Note> {
    let will_land =
        |verdict| matches!(verdict, Verdict::Ready | Verdict::WillBeGuarded | Verdict::WillBeParried);
    let refused =
        diagnose(simulation, scene).into_iter().filter(|(.., verdict)| !will_land(*verdict)).take(MAX_LABELS);
    refused
        .map(|(id, touch, verdict)| {
            (touch.point, label(table, id, &explain(verdict, simulation.boxes.stopped_by(id))))
        })
        .collect()
}

/// The arc stands a little clear of its hurtbox.
pub fn guard_outline(guard: &Guard, shape: &Shape) -> Vec<[Vec3; 2]> {
    let length = shape.reach() * 1.25;
    if shape.is_flat() { guard.flat_outline(length) } else { guard.outline(length) }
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
