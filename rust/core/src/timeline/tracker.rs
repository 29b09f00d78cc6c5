//! One hitbox's window, followed through the frames between two steps.

use super::{Stretch, Window};

/// Frames that no step collects, as while a box is paused, keep only this many spans.
const MAX_SPANS: usize = 64;

/// A part of a step in which the window was open.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    /// Fractions of the motion from the last step's pose to this one's.
    pub start: f32,
    pub end: f32,
    /// Whether the window opened anew at `start`.
    pub opens: bool,
}

/// When a window was open in one step.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Exposure {
    pub spans: Vec<Span>,
    /// Whether it is still open.
    pub is_open: bool,
}

#[derive(Clone, Debug, Default)]
pub struct WindowTracker {
    /// Measured in frames since the last step.
    spans: Vec<Span>,
    frames: f32,
    is_open: bool,
    /// A clip was cued while the window was open, and the next frame tells what that meant.
    in_doubt: bool,
    pieces: Vec<Span>,
}

impl WindowTracker {
    /// Takes a frame that only cued clips. Swapping to another clip at the same time position passes
    /// through its start, and must not end the swing. So an open window waits, striking nothing.
    /// False if it was closed, and the frame is an ordinary one.
    pub fn wait_on_cue(&mut self) -> bool {
        self.in_doubt = self.is_open;
        self.frames += f32::from(u8::from(self.in_doubt));
        self.in_doubt
    }

    /// Takes one frame: each stretch that was played, with each window of its clip.
    pub fn add_frame<'a>(&mut self, played: impl Iterator<Item = (&'a Stretch, Window)>) {
        let (was_open, in_doubt) = (std::mem::take(&mut self.is_open), std::mem::take(&mut self.in_doubt));
        self.pieces.clear();
        for (stretch, window) in played {
            let stretch =
                &Stretch { fresh: stretch.fresh || (in_doubt && stretch.leaves_the_start()), ..*stretch };
            if let Some((mut piece, stays_open)) = overlap(stretch, window) {
                // A clip that takes over inside its own window carries the open one on.
                if was_open && stretch.fresh && !piece.opens {
                    piece.start = 0.0;
                }
                self.pieces.push(piece);
                self.is_open |= stays_open && stretch.frame[1] >= 1.0;
            }
        }
        self.pieces.sort_unstable_by(|a, b| a.start.total_cmp(&b.start).then(a.opens.cmp(&b.opens)));
        // How far the window is known to be open. Blended clips open it once between them.
        let mut open_until = was_open.then_some(0.0);
        // The pose comes back from the cue by a jump, which is not swept.
        let resumes_at = if in_doubt { 1.0 } else { 0.0 };
        for (place, piece) in self.pieces.iter().enumerate() {
            let together = place > 0 && self.pieces[place - 1].start == piece.start;
            let continues = together
                || open_until
                    .is_some_and(|until| piece.start < until || (piece.start == until && !piece.opens));
            let end = open_until.unwrap_or(0.0).max(piece.end);
            match self.spans.last_mut() {
                Some(span) if continues && (place > 0 || !in_doubt) => span.end = self.frames + end,
                _ => self.spans.push(Span {
                    start: self.frames + if continues { end.min(resumes_at) } else { piece.start },
                    end: self.frames + end,
                    opens: !continues,
                }),
            }
            open_until = Some(end);
        }
        self.spans.drain(..self.spans.len().saturating_sub(MAX_SPANS));
        self.frames += 1.0;
    }

    /// Playback has stopped. What was played until now still counts.
    pub fn close(&mut self) {
        self.is_open = false;
    }

    /// Playback was cut off. Frames that no step has seen are dropped, as their poses are gone.
    pub fn abandon(&mut self) {
        self.close();
        self.spans.clear();
    }

    /// Hands over the frames since the last step. With none, the window is as it was.
    pub fn collect(&mut self, exposure: &mut Exposure) {
        let frames = std::mem::take(&mut self.frames);
        exposure.is_open = self.is_open;
        exposure.spans.clear();
        exposure.spans.extend(self.spans.drain(..).map(|span| Span {
            start: span.start / frames,
            end: span.end / frames,
            ..span
        }));
        if frames == 0.0 && self.is_open && !self.in_doubt {
            exposure.spans.push(Span { start: 0.0, end: 1.0, opens: false });
        }
    }
}

/// The part of the frame in which `stretch` lay in `window`, and whether it ended there.
fn overlap(stretch: &Stretch, window: Window) -> Option<(Span, bool)> {
    let (start, end) = (window.start.min(stretch.length), window.end.min(stretch.length));
    // Backward play is forward play with time turned round.
    let [from, to, start, end] = if stretch.backward {
        [-stretch.from, -stretch.to, -end, -start]
    } else {
        [stretch.from, stretch.to, start, end]
    };
    let opens = (from < start || (stretch.fresh && from == start)) && start <= to;
    if !opens && !(start..end).contains(&from) {
        return None;
    }
    let [first, last] = stretch.frame;
    let at = |time: f64, still: f64| if to > from { first + (last - first) * ((time - from) / (to - from)).clamp(0.0, 1.0) } else { still } as f32;
    Some((Span { start: at(start, first), end: at(end, last), opens }, to < end))
}
