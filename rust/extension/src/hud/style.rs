//! Theme look-ups and text, shared by the controls.

use godot::classes::Control;
use godot::classes::control::MouseFilter;
use godot::global::HorizontalAlignment;
use godot::prelude::*;

pub const GOLD: Color = Color::from_rgb(1.0, 0.85, 0.2);

/// Gives a new control its default layout. A reload of the library makes the Rust side of a placed one anew.
pub fn lay_out(mut control: Gd<Control>, place: impl FnOnce(&mut Gd<Control>)) {
    const BY_ANCHORS: i64 = 1;
    if !control.is_node_ready() && control.get_parent().is_none() {
        control.set_mouse_filter(MouseFilter::IGNORE);
        // In the default mode, a scene saves a control below another without its anchors.
        control.set("layout_mode", &BY_ANCHORS.to_variant());
        place(&mut control);
    }
}

/// The dark edge that keeps a mark readable over any scene.
pub fn outline(control: &Gd<Control>) -> Color {
    color(control, "outline_color", Color::from_rgba(0.04, 0.06, 0.12, 0.85))
}

/// The theme's colour of that name for this control, if it has one.
pub fn color(control: &Gd<Control>, name: &str, default: Color) -> Color {
    if control.has_theme_color(name) { control.get_theme_color(name) } else { default }
}

/// One line of plain text.
pub struct Text<'a> {
    pub text: &'a GString,
    /// The left end of the baseline.
    pub at: Vector2,
    pub width: f32,
    pub size: i32,
    pub color: Color,
    pub alignment: HorizontalAlignment,
}

impl Text<'_> {
    pub fn draw_outlined(&self, control: &mut Gd<Control>, outline: Color) {
        let Some(font) = control.get_theme_font("font") else { return };
        let line = control.draw_string_outline_ex(&font, self.at, self.text);
        line.alignment(self.alignment)
            .width(self.width)
            .font_size(self.size)
            .size(5)
            .modulate(outline)
            .done();
        self.draw(control);
    }

    pub fn draw(&self, control: &mut Gd<Control>) {
        let Some(font) = control.get_theme_font("font") else { return };
        let line = control.draw_string_ex(&font, self.at, self.text);
        line.alignment(self.alignment).width(self.width).font_size(self.size).modulate(self.color).done();
    }
}
