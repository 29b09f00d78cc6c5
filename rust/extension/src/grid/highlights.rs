use godot::classes::MeshInstance3D;
use godot::classes::mesh::PrimitiveType;
use godot::classes::node::InternalMode;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use hitcone_core::glam::{Affine3A, Vec2, Vec3};
use hitcone_core::grid::{Cell, Solids, Wanted};
use rustc_hash::FxHashSet;

use super::targeter::GridTargeter;
use crate::scene::convert::to_godot;
use crate::scene::{Handle, in_editor, inspector, overlay};

/// Cells: how wide the outline is, and how far above the floor everything is drawn.
const LINE: f32 = 0.07;
const LIFT: f32 = 0.02;

/// Draws a `GridTargeter`'s selected skill on the floor: its range outlined, its valid cells tinted and its area filled.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct GridHighlights3D {
    /// Whose skill is drawn. If empty, the parent.
    #[export]
    targeter: Handle<GridTargeter>,
    /// The outline of the range. Valid cells get a faint tint of it.
    #[export]
    #[init(val = Color::from_rgb(1.0, 0.85, 0.3))]
    range_color: Color,
    /// The area at a valid cell.
    #[export]
    #[init(val = Color::from_rgba(1.0, 0.15, 0.1, 0.7))]
    area_color: Color,
    /// The area at a cell that would be refused.
    #[export]
    #[init(val = Color::from_rgba(0.1, 0.1, 0.15, 0.45))]
    refused_color: Color,
    canvas: Handle<MeshInstance3D>,
    /// What the canvas shows: whose cells, at which revision, where and in what colours.
    drawn: Option<(u64, u64, Affine3A, [Color; 3])>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for GridHighlights3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE if !in_editor() => {
                if self.canvas.peek().is_none() {
                    let mut canvas = overlay::new_canvas("Cells", false);
                    canvas.set_as_top_level(true);
                    self.canvas = Handle::new(&canvas);
                    // Adding a child emits signals, whose handlers may free this node.
                    self.base().callable("add_child").call_deferred(&[
                        canvas.to_variant(),
                        false.to_variant(),
                        InternalMode::BACK.to_variant(),
                    ]);
                }
                self.base_mut().set_process_internal(true);
            }
            Node3DNotification::INTERNAL_PROCESS => self.redraw(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        inspector::warnings([(
            self.find_targeter().is_none(),
            "Set targeter to a GridTargeter, or make this node a child of one.",
        )])
    }
}

impl Drop for GridHighlights3D {
    fn drop(&mut self) {
        // It is still there only if it was never added.
        self.canvas.get().into_iter().for_each(Gd::free);
    }
}

impl GridHighlights3D {
    fn find_targeter(&self) -> Option<Gd<GridTargeter>> {
        self.targeter.get().or_else(|| self.base().get_parent()?.try_cast().ok())
    }

    fn redraw(&mut self) {
        let (targeter, colors) =
            (self.find_targeter(), [self.range_color, self.area_color, self.refused_color]);
        let now = targeter
            .as_ref()
            .map(|node| (Handle::new(node).key(), node.bind().revision, node.bind().to_world(), colors));
        if std::mem::replace(&mut self.drawn, now) != now
            && let Some(canvas) = self.canvas.peek()
        {
            let corners = targeter.map(|targeter| self.triangles(&targeter.bind())).unwrap_or_default();
            overlay::paint(canvas, PrimitiveType::TRIANGLES, corners.into_iter());
        }
    }

    fn triangles(&self, targeter: &GridTargeter) -> Vec<(Vector3, Color)> {
        let (to_world, mut corners) = (targeter.to_world(), Vec::new());
        let mut patch = |cell: Cell, low: Vec2, high: Vec2, color: Color| {
            let (near, far) = (Vec2::new(high.x, low.y), Vec2::new(low.x, high.y));
            let place =
                |at: Vec2| to_godot(to_world.transform_point3(cell.as_vec3() + Vec3::new(at.x, LIFT, at.y)));
            corners.extend([low, near, high, low, high, far].map(|at| (place(at), color)));
        };
        let (range, valid) = (targeter.selected_cells(Some(Wanted::Any)), targeter.selected_cells(None));
        let (inner, inside) = ([Vec2::splat(LINE), Vec2::splat(1.0 - LINE)], FxHashSet::from_iter(&range));
        for &cell in &valid {
            patch(cell, inner[0], inner[1], self.range_color.with_alpha(self.range_color.a * 0.3));
        }
        for &cell in &range {
            for out in [Cell::X, Cell::Z, Cell::NEG_X, Cell::NEG_Z]
                .into_iter()
                .filter(|out| !inside.contains(&(cell + out)))
            {
                let side = Vec2::new(out.x as f32, out.z as f32) * (1.0 - LINE);
                patch(cell, side.max(Vec2::ZERO), Vec2::ONE + side.min(Vec2::ZERO), self.range_color);
            }
        }
        if let Some((area, hovered)) = targeter.hovered_area() {
            let color = if valid.contains(&hovered) { self.area_color } else { self.refused_color };
            let (board, needs_floor) = (targeter.board(), targeter.rules().require_floor);
            let has_ground = |cell: &Cell| {
                !needs_floor || board.terrain.has_floor(*cell) || board.unit_at(*cell).is_some()
            };
            area.into_iter().filter(has_ground).for_each(|cell| patch(cell, inner[0], inner[1], color));
        }
        corners
    }
}
