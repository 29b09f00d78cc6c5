//! One hitbox's window, followed through the frames between two steps.
//!
//! One rule decides between a new swing and the old one. A window *opens anew* when a play crosses its
//! start. A play that is found inside a window in any other way, by a seek, a swap of clips or being
//! uncovered, *carries on* the swing that is under way, and opens one only if there is none.

use super::{Clip, Frame, Stretch, Window};

/// Frames that no step collects, as in a world that is not stepped, keep only this many spans.
const MAX_SPANS: usize = 64;

/// A part of a step in which the window was open.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    /// Fractions of the motion from the last step's pose to this one's.
    pub start: f32,
    pub end: f32,
    /// True if the window opened anew at `start`.
    pub opens: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum WindowPhase {
    #[default]
    Closed,
    Open,
    /// The swing is not over, but cannot strike: its clip is covered, or its mixer is halted.
    Suspended,
    /// The same, after a frame that only put a clip at its start. Swapping to another clip at the same
    /// position passes through that, so only the next frame tells a swap from a restart.
    Cued,
}

/// When a window was open in one step, and how it stood at the end.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WindowSpans {
    pub spans: Vec<Span>,
    pub phase: WindowPhase,
}

#[derive(Clone, Debug, Default)]
pub struct WindowTracker {
    phase: WindowPhase,
    /// Their ends count frames since the last step, and become fractions when they are collected.
    spans: Vec<Span>,
    frames: f32,
}

impl WindowTracker {
    /// `windows_of` gives the hitbox's windows in a clip.
    pub fn add_frame(&mut self, frame: &Frame, windows_of: impl Fn(&Clip) -> Vec<Window>) {
        let Frame::Played { stretches, is_last } = frame else {
            // The poses of frames that no step has seen are gone, so those frames cannot strike.
            self.phase = WindowPhase::Closed;
            return self.spans.clear();
        };
        let mut visible = stretches.iter().filter(|stretch| !stretch.is_covered).peekable();
        let only_cues = visible.peek().is_some() && visible.all(Stretch::is_cue);
        if only_cues && self.phase != WindowPhase::Closed {
            self.phase = WindowPhase::Cued;
        } else {
            self.add_stretches(stretches, windows_of);
        }
        self.frames += 1.0;
        if *is_last {
            self.phase = WindowPhase::Closed;
        }
    }

    fn add_stretches(&mut self, stretches: &[Stretch], windows_of: impl Fn(&Clip) -> Vec<Window>) {
        let before = self.phase;
        let (mut pieces, mut ends_open, mut is_covered_inside) = (Vec::new(), false, false);
        for stretch in stretches {
            let is_jump = stretch.is_jump || (before == WindowPhase::Cued && stretch.leaves_the_start());
            for window in windows_of(&stretch.clip) {
                let Some((mut piece, ends_inside)) = overlap(stretch, is_jump, window) else { continue };
                let lasts = ends_inside && stretch.frame[1] >= 1.0;
                if stretch.is_covered {
                    is_covered_inside |= lasts && !piece.opens;
                    continue;
                }
                // A clip that takes over inside its own window leaves no gap in the swing.
                if before != WindowPhase::Closed && is_jump && !piece.opens {
                    piece.start = 0.0;
                }
                ends_open |= lasts;
                pieces.push(piece);
            }
        }
        self.phase = if ends_open {
            WindowPhase::Open
        } else if is_covered_inside && before != WindowPhase::Closed {
            WindowPhase::Suspended
        } else {
            WindowPhase::Closed
        };
        pieces.sort_unstable_by(|a, b| a.start.total_cmp(&b.start).then(a.opens.cmp(&b.opens)));
        self.merge(&pieces, before);
    }

    /// Joins one frame's pieces, which are in order, to the spans. Blended clips open a window once between them.
    fn merge(&mut self, pieces: &[Span], before: WindowPhase) {
        let mut open_until = (before != WindowPhase::Closed).then_some(0.0);
        let mut is_resuming = matches!(before, WindowPhase::Suspended | WindowPhase::Cued);
        for (index, piece) in pieces.iter().enumerate() {
            let starts_with_the_last = index > 0 && pieces[index - 1].start == piece.start;
            let carries_on = starts_with_the_last
                || open_until
                    .is_some_and(|until| piece.start < until || (piece.start == until && !piece.opens));
            let end = open_until.unwrap_or(0.0).max(piece.end);
            let start = if !carries_on {
                piece.start
            } else if is_resuming {
                // The pose comes back to the swing by a jump, which is not swept.
                end
            } else {
                0.0
            };
            match self.spans.last_mut() {
                Some(span) if carries_on && !is_resuming => span.end = self.frames + end,
                _ => self.spans.push(Span {
                    start: self.frames + start,
                    end: self.frames + end,
                    opens: !carries_on,
                }),
            }
            open_until = Some(end);
            is_resuming = false;
        }
        self.spans.drain(..self.spans.len().saturating_sub(MAX_SPANS));
    }

    /// The mixer cannot play for now. What it played until now still counts.
    pub fn suspend(&mut self) {
        if self.phase != WindowPhase::Closed {
            self.phase = WindowPhase::Suspended;
        }
    }

    /// Hands over the frames since the last step. With none, an open window is open all through the step.
    pub fn collect(&mut self, window: &mut WindowSpans) {
        let frames = std::mem::take(&mut self.frames);
        window.phase = self.phase;
        window.spans.clear();
        for span in self.spans.drain(..) {
            window.spans.push(Span { start: span.start / frames, end: span.end / frames, ..span });
        }
        if frames == 0.0 && self.phase == WindowPhase::Open {
            window.spans.push(Span { start: 0.0, end: 1.0, opens: false });
        }
    }
}

/// The part of the frame in which `stretch` lay in `window`, and whether it ended there.
fn overlap(stretch: &Stretch, is_jump: bool, window: Window) -> Option<(Span, bool)> {
    let (start, end) = (window.start.min(stretch.clip.length), window.end.min(stretch.clip.length));
    // Backward play is forward play with time turned round.
    let [from, to, start, end] = if stretch.is_backward {
        [-stretch.from, -stretch.to, -end, -start]
    } else {
        [stretch.from, stretch.to, start, end]
    };
    let opens = (from < start || (is_jump && from == start)) && start <= to;
    if !opens && !(start..end).contains(&from) {
        return None;
    }
    let [first, last] = stretch.frame;
    let [piece_start, piece_end] = if to > from {
        [start, end].map(|time| first + (last - first) * ((time - from) / (to - from)).clamp(0.0, 1.0))
    } else {
        [first, last]
    };
    Some((Span { start: piece_start as f32, end: piece_end as f32, opens }, to < end))
}
