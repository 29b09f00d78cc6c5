//! Theme look-ups and text, shared by the controls.

use godot::classes::Control;
use godot::global::HorizontalAlignment;
use godot::prelude::*;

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
    pub fn draw(&self, control: &mut Gd<Control>) {
        let Some(font) = control.get_theme_font("font") else { return };
        let line = control.draw_string_ex(&font, self.at, self.text);
        line.alignment(self.alignment).width(self.width).font_size(self.size).modulate(self.color).done();
    }
}
