//! Draws a world's boxes, their swept arcs and contacts, and why a touching pair does not hit.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::base_material_3d::BillboardMode;
use godot::classes::mesh::PrimitiveType;
use godot::classes::node::InternalMode;
use godot::classes::{Label3D, MeshInstance3D, Viewport};
use godot::prelude::*;
use hitcone_core::geometry::{Motion, Shape, Touch};
use hitcone_core::glam::Vec3;
use hitcone_core::volumes::{Event, Phase, Verdict, VolumeId};

use super::registry::{BoxIdentity, Registry};
use crate::scene::convert::to_godot;
use crate::scene::{Handle, overlay};

pub const LIVE_COLOR: Color = Color::from_rgb(1.0, 0.2, 0.15);
pub const IDLE_COLOR: Color = Color::from_rgba(1.0, 0.7, 0.3, 0.45);
pub const HURT_COLOR: Color = Color::from_rgba(0.3, 1.0, 0.55, 0.6);
pub const OFF_COLOR: Color = Color::from_rgba(0.8, 0.8, 0.8, 0.2);
const CONTACT_COLOR: Color = Color::from_rgb(1.0, 1.0, 0.3);
/// Seconds for which an arc or a contact stays.
const LINGER: f64 = 0.8;
const MAX_TRAIL_LINES: usize = 20_000;
const MAX_NOTES: usize = 16;

type Line = ([Vec3; 2], Color);

#[derive(Default)]
pub struct DebugView {
    canvas: Handle<MeshInstance3D>,
    notes: Vec<Handle<Label3D>>,
    /// Lines that fade, with their ages.
    trail: Vec<(Line, f64)>,
}

impl Drop for DebugView {
    fn drop(&mut self) {
        if let Some(mut canvas) = self.canvas.in_tree() {
            canvas.queue_free();
        }
    }
}

impl DebugView {
    pub fn update(
        &mut self,
        shown: bool,
        registry: &RefCell<Registry>,
        events: &[Event<Rc<BoxIdentity>>],
        delta: f64,
    ) {
        let viewport = shown.then(|| {
            registry.borrow().entries().find_map(|(_, entry)| entry.label.node.peek()?.get_viewport())
        });
        let Some(viewport) = viewport.flatten() else { return *self = Self::default() };
        self.trail.retain_mut(|(_, age)| std::mem::replace(age, *age + delta) < LINGER);
        let mut lines = self.sketch(&registry.borrow());
        for event in events.iter().filter(|event| matches!(event.phase, Phase::Landed(_))) {
            let Touch { point, normal, .. } = event.touch;
            let star = Vec3::AXES.map(|axis| [point - axis * 0.06, point + axis * 0.06]);
            self.trail.extend(
                star.into_iter()
                    .chain([[point, point + normal * 0.3]])
                    .map(|line| ((line, CONTACT_COLOR), 0.0)),
            );
        }
        self.trail.drain(..self.trail.len().saturating_sub(MAX_TRAIL_LINES));
        lines.extend(self.trail.iter().map(|((line, color), age)| {
            (*line, color.with_alpha(color.a * (1.0 - age / LINGER).max(0.0) as f32))
        }));
        let verdicts = registry.borrow_mut().core.diagnose();
        let refusals =
            verdicts.into_iter().filter(|(_, _, verdict)| *verdict != Verdict::Ready).take(MAX_NOTES);
        let tag = |id| registry.borrow().hitboxes[id].entry.label.details.borrow().tag.clone();
        let notes: Vec<_> =
            refusals.map(|(id, touch, verdict)| (touch.point, format!("{}: {verdict}", tag(id)))).collect();
        self.draw(viewport, &lines);
        self.write(notes.into_iter());
    }

    /// Outlines every box, and adds this step's arcs to the trail.
    fn sketch(&mut self, registry: &Registry) -> Vec<Line> {
        let mut lines = Vec::new();
        for (id, entry) in registry.entries() {
            let (Some((_, shape)), Some(motion)) = (&entry.placed, registry.core.motion(id)) else {
                continue;
            };
            let color = match id {
                _ if !entry.enabled => OFF_COLOR,
                VolumeId::Hurt(_) => HURT_COLOR,
                VolumeId::Hit(id) => {
                    let arcs = registry.core.live_spans(id).flat_map(|span| arc(shape, &motion, span));
                    self.trail.extend(arcs.map(|line| ((line, LIVE_COLOR), 0.0)));
                    if registry.core.is_active(id) { LIVE_COLOR } else { IDLE_COLOR }
                }
            };
            let pose = motion.pose_at(1.0);
            lines.extend(
                shape.outline().into_iter().map(|line| (line.map(|end| pose.transform_point3(end)), color)),
            );
        }
        lines
    }

    fn draw(&mut self, mut viewport: Gd<Viewport>, lines: &[Line]) {
        if self.canvas.peek().is_none() {
            let canvas = overlay::new_canvas("HitconeDebugView", true);
            (self.canvas, self.notes) = (Handle::new(&canvas), Vec::new());
            viewport.add_child_ex(&canvas).internal(InternalMode::BACK).done();
        }
        let ends = lines.iter().flat_map(|(line, color)| line.map(|end| (to_godot(end), *color)));
        self.canvas.peek().inspect(|canvas| overlay::paint(canvas, PrimitiveType::LINES, ends));
    }

    fn write(&mut self, notes: impl Iterator<Item = (Vec3, String)>) {
        let mut spare = std::mem::take(&mut self.notes).into_iter().filter_map(|note| note.get());
        for (point, text) in notes {
            let Some(mut note) = spare.next().or_else(|| Some(new_note(self.canvas.get()?))) else { return };
            note.set_text(&text);
            note.set_position(to_godot(point));
            self.notes.push(Handle::new(&note));
        }
        spare.for_each(|mut note| note.queue_free());
    }
}

/// The way of the shape's long axis through a span: its two edges, and rungs between them.
fn arc(shape: &Shape, motion: &Motion, [start, end]: [f32; 2]) -> Vec<[Vec3; 2]> {
    let [low, high] = shape.extents();
    let half = (high - low) * Vec3::AXES[(high - low).max_position()] / 2.0;
    let count = (motion.angle() * (end - start) / 0.08).ceil().max(1.0);
    let rung = |step: f32| {
        let pose = motion.pose_at(start + (end - start) * step / count);
        [-half, half].map(|end| pose.transform_point3(low.midpoint(high) + end))
    };
    let rungs = (0..count as u16).map(|step| (rung(step.into()), rung(f32::from(step) + 1.0)));
    rungs.filter(|(a, b)| a != b).flat_map(|(a, b)| [[a[0], b[0]], [a[1], b[1]], b]).collect()
}

fn new_note(mut canvas: Gd<MeshInstance3D>) -> Gd<Label3D> {
    use godot::classes::label_3d::DrawFlags;
    let mut note = Label3D::new_alloc();
    note.set_billboard_mode(BillboardMode::ENABLED);
    note.set_draw_flag(DrawFlags::DISABLE_DEPTH_TEST, true);
    note.set_draw_flag(DrawFlags::FIXED_SIZE, true);
    note.set_pixel_size(0.0006);
    note.set_render_priority(2);
    note.set_outline_render_priority(1);
    note.set_offset(Vector2::new(0.0, 48.0));
    canvas.add_child(&note);
    note
}
