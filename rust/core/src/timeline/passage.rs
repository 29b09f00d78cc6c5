//! One pass through one clip.

use super::Stretch;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Passage {
    /// The fraction played, once the clip has begun. One lap of a loop is the whole of it.
    pub progress: Option<f64>,
    /// Whether play has left the clip, or gone back in it.
    pub left: bool,
}

impl Passage {
    /// Takes the stretches of this clip that one frame played.
    pub fn add_frame<'a>(&mut self, stretches: impl IntoIterator<Item = &'a Stretch>) {
        if self.left {
            return;
        }
        let mut seen = false;
        for stretch in stretches {
            let share = |time: f64| {
                if stretch.backward { 1.0 - time / stretch.length } else { time / stretch.length }
            };
            let (from, to) = (share(stretch.from), share(stretch.to));
            // Going back is a restart, and a clip that rests at its end belongs to an earlier pass.
            if self.progress.map_or(from < 1.0, |progress| to >= progress) {
                (self.progress, seen) = (Some(to), true);
            }
        }
        self.left = self.progress.is_some() && !seen;
    }
}
