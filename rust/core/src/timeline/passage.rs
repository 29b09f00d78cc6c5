//! How far one pass through one clip has come, for a cone swing that keeps pace with the clip.

use super::Frame;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Passage {
    /// The fraction played, once the clip has begun. One lap of a loop is the whole of it.
    pub progress: Option<f64>,
    /// True once play has left the clip, or gone back in it.
    pub has_left: bool,
}

impl Passage {
    pub fn add_frame(&mut self, clip: &str, frame: &Frame) {
        if self.has_left {
            return;
        }
        let (stretches, is_last) = match frame {
            Frame::Played { stretches, is_last, .. } => (stretches.as_slice(), *is_last),
            Frame::Stopped { .. } => (&[][..], true),
        };
        let mut goes_on = false;
        for stretch in stretches.iter().filter(|stretch| stretch.clip.name == clip && !stretch.is_covered) {
            let [from, to] = [stretch.from, stretch.to].map(|time| {
                let fraction = time / stretch.clip.length;
                if stretch.is_backward { 1.0 - fraction } else { fraction }
            });
            // Going back is a restart, and a clip that rests at its end belongs to an earlier pass.
            if self.progress.map_or(from < 1.0, |progress| to >= progress) {
                self.progress = Some(to);
                goes_on = true;
            }
        }
        self.has_left = self.progress.is_some() && (is_last || !goes_on);
    }
}
