//! From the world to a control's own coordinates, whichever viewport shows the world.

use godot::classes::{Camera3D, Control, SubViewportContainer, Viewport};
use godot::prelude::*;

pub struct Projector {
    camera: Gd<Camera3D>,
    /// From the camera's pixels to the control's.
    to_control: Transform2D,
}

impl Projector {
    /// The control's own viewport's camera is taken if it looks at the world of `subject`. Else `chosen` is,
    /// or the camera of the subject's viewport.
    pub fn new(control: &Gd<Control>, subject: &Gd<Node3D>, chosen: Option<Gd<Camera3D>>) -> Option<Self> {
        let (own, theirs) = (control.get_viewport()?, subject.get_viewport()?);
        let own_camera =
            if own.find_world_3d() == theirs.find_world_3d() { own.get_camera_3d() } else { None };
        let camera = own_camera.or(chosen).or_else(|| theirs.get_camera_3d())?;
        let (view, to_canvas) = (camera.get_viewport()?, control.get_global_transform_with_canvas());
        if !to_canvas.determinant().is_normal() {
            return None;
        }
        let to_control = match through_containers(view.clone(), &own) {
            Some(to_own) => to_canvas.affine_inverse() * to_own,
            // Nothing says where a viewport's texture is shown, so it is taken to fill the control, or else the screen.
            None if control.get_rect().has_area() => filling(&view, control.get_size()),
            None => to_canvas.affine_inverse() * filling(&view, own.get_visible_rect().size),
        };
        Some(Self { camera, to_control })
    }

    /// None for a point behind the camera.
    pub fn project(&self, point: Vector3) -> Option<Vector2> {
        let is_ahead = point.is_finite() && !self.camera.is_position_behind(point);
        is_ahead.then(|| self.to_control * self.camera.unproject_position(point))
    }
}

/// From the pixels of `inner` to those of `outer`, if `SubViewportContainer`s lead from the one to the other.
fn through_containers(mut inner: Gd<Viewport>, outer: &Gd<Viewport>) -> Option<Transform2D> {
    let mut to_outer = Transform2D::IDENTITY;
    while inner != *outer {
        let container = inner.get_parent()?.try_cast::<SubViewportContainer>().ok()?;
        let shrink = if container.is_stretch_enabled() { container.get_stretch_shrink() as f32 } else { 1.0 };
        let stretch = Transform2D::IDENTITY.scaled(Vector2::splat(shrink)) * inner.get_stretch_transform();
        to_outer = container.get_global_transform_with_canvas() * stretch * to_outer;
        inner = container.get_viewport()?;
    }
    Some(to_outer)
}

fn filling(view: &Viewport, size: Vector2) -> Transform2D {
    Transform2D::IDENTITY.scaled(size / view.get_visible_rect().size)
}
