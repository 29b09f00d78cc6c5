use std::f32::consts::TAU;

use godot::classes::control::MouseFilter;
use godot::classes::notify::ControlNotification;
use godot::classes::{Control, IControl};
use godot::prelude::*;
use hitcone_core::glam::Vec3;

use super::style;
use crate::cone::ConeTargeter3D;
use crate::scene::convert::to_godot;
use crate::scene::{Amount, Handle, in_editor, inspector};

#[derive(Clone, Copy)]
enum Look {
    Primary,
    Other,
}

/// Draws a reticle over each of a targeter's targets, and none for one behind the camera.
///
/// Theme colours: `primary_color`, `reticle_color` and `outline_color`.
#[derive(GodotClass)]
#[class(tool, base = Control)]
pub struct TargetReticles {
    /// A `ConeTargeter3D`.
    #[export]
    targeter: Handle<Node3D>,
    /// The distance from a reticle's centre to its marks.
    #[export(range = (4.0, 64.0, 1.0, or_greater, suffix = "px"))]
    radius: Amount,
    base: Base<Control>,
}

#[godot_api]
impl IControl for TargetReticles {
    fn init(base: Base<Control>) -> Self {
        base.to_init_gd().set_mouse_filter(MouseFilter::IGNORE);
        Self { targeter: Handle::default(), radius: Amount::new("TargetReticles.radius", 20.0), base }
    }

    fn on_notification(&mut self, what: ControlNotification) {
        match what {
            ControlNotification::ENTER_TREE => self.base_mut().set_process_internal(!in_editor()),
            ControlNotification::INTERNAL_PROCESS => self.base_mut().queue_redraw(),
            ControlNotification::DRAW if in_editor() => {
                self.paint(self.base().get_size() / 2.0, Look::Primary)
            }
            ControlNotification::DRAW => {
                self.on_screen().into_iter().rev().for_each(|(at, look)| self.paint(at, look))
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        inspector::warnings([(self.in_world().is_none(), "Set targeter to a ConeTargeter3D.")])
    }
}

#[godot_api]
impl TargetReticles {
    /// The centres of the reticles that are drawn, in this control's own coordinates.
    #[func]
    fn get_reticle_positions(&self) -> PackedVector2Array {
        self.on_screen().into_iter().map(|(at, _)| at).collect()
    }
}

impl TargetReticles {
    /// The targeter's reticles, if it is a targeter.
    fn in_world(&self) -> Option<Vec<(Vec3, Look)>> {
        let points = self.targeter.get()?.try_cast::<ConeTargeter3D>().ok()?.bind().reticle_points();
        Some(
            points
                .into_iter()
                .map(|(point, primary)| (point, if primary { Look::Primary } else { Look::Other }))
                .collect(),
        )
    }

    fn on_screen(&self) -> Vec<(Vector2, Look)> {
        let own_camera = || self.base().get_viewport()?.get_camera_3d();
        let camera = own_camera().or_else(|| self.targeter.in_tree()?.get_viewport()?.get_camera_3d());
        let (Some(camera), true) = (camera, self.base().is_inside_tree()) else { return Vec::new() };
        let to_canvas = self.base().get_global_transform_with_canvas();
        if !to_canvas.determinant().is_normal() {
            return Vec::new();
        }
        let points = self.in_world().into_iter().flatten().map(|(point, look)| (to_godot(point), look));
        let ahead = points.filter(|(point, _)| point.is_finite() && !camera.is_position_behind(*point));
        ahead
            .map(|(point, look)| (to_canvas.affine_inverse() * camera.unproject_position(point), look))
            .collect()
    }

    fn paint(&self, at: Vector2, look: Look) {
        let mut control = self.to_gd().upcast::<Control>();
        let outline = style::color(&control, "outline_color", Color::from_rgba(0.04, 0.06, 0.12, 0.85));
        let (color, scale) = match look {
            Look::Primary => (style::color(&control, "primary_color", Color::from_rgb(1.0, 0.85, 0.2)), 1.0),
            Look::Other => (style::color(&control, "reticle_color", Color::from_rgb(0.85, 0.95, 1.0)), 0.8),
        };
        let radius = self.radius.get() as f32 * scale;
        for third in [0.0, 1.0, 2.0] {
            let out = Vector2::UP.rotated(third * TAU / 3.0) * radius;
            let chevron: PackedVector2Array =
                [out * 1.2 + out.orthogonal() * 0.4, out * 0.6, out * 1.2 - out.orthogonal() * 0.4]
                    .map(|point| at + point)
                    .into();
            for (color, width) in [(outline, 6.0), (color, 3.0)] {
                control.draw_polyline_ex(&chevron, color).width(width).antialiased(true).done();
            }
        }
    }
}
