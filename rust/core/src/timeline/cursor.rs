//! Follows one playing clip from frame to frame.

/// Seconds by which a position may differ from the predicted one and still be play, not a seek.
const AGREEMENT: f64 = 1e-4;
/// The most laps of a loop that one frame is followed through.
const MAX_LAPS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Looping {
    Once,
    Repeat,
    PingPong,
}

impl Looping {
    /// The position in a clip of `length` that a time past either end stands for.
    pub fn fold(self, time: f64, length: f64) -> f64 {
        match self {
            _ if (0.0..=length).contains(&time) => time,
            Self::Repeat => time.rem_euclid(length),
            Self::PingPong => length - (time.rem_euclid(2.0 * length) - length).abs(),
            Self::Once => time.max(0.0).min(length),
        }
    }
}

/// A clip as its mixer reports it after a frame. Times are seconds of the clip.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    pub clip: u64,
    pub position: f64,
    /// How far it should have moved; negative in backward play.
    pub delta: f64,
    pub length: f64,
    pub looping: Looping,
}

/// A part of a clip that was played without a break.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stretch {
    pub clip: u64,
    pub length: f64,
    /// Seconds of the clip.
    pub from: f64,
    pub to: f64,
    /// The part of the frame that it took, from 0 to 1.
    pub frame: [f64; 2],
    /// Whether play came to `from` by a start, a seek or a wrap, and not by passing through.
    pub fresh: bool,
    pub backward: bool,
}

impl Stretch {
    pub(super) fn leaves_the_start(&self) -> bool {
        self.from == if self.backward { self.length } else { 0.0 }
    }

    /// Whether the clip has only been put at its start, and has not played yet.
    pub fn is_cue(&self) -> bool {
        self.fresh && self.from == self.to && self.leaves_the_start()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Cursor {
    last: Option<Reading>,
}

impl Cursor {
    pub fn last(&self) -> Option<&Reading> {
        self.last.as_ref()
    }

    /// Adds the stretches that lead to `now`. After a seek, that is only the place where it landed.
    pub fn follow(&mut self, mut now: Reading, stretches: &mut Vec<Stretch>) {
        // Mixers call a clip ended when summed frames leave it a hair short.
        if now.looping == Looping::Once && now.delta > 0.0 && now.length - now.position < AGREEMENT {
            now.position = now.length;
        }
        let last = self.last.replace(now);
        let edge = if now.delta < 0.0 { now.length } else { 0.0 };
        // Another clip taken up at the same time position goes on; one at its edge starts.
        let carried = last
            .filter(|last| last.clip == now.clip || last.position != edge)
            .map(|last| (last.position, false));
        let reversed = (now.looping == Looping::PingPong).then_some(-now.delta);
        let still = last.filter(|last| last.clip == now.clip).map(|_| 0.0);
        let ways = [Some(now.delta), reversed, still]
            .into_iter()
            .flatten()
            .filter_map(|delta| Some((carried?, delta)));
        let first = stretches.len();
        for ((from, fresh), delta) in ways.chain([((edge, true), now.delta)]) {
            if (travel(&Reading { delta, ..now }, from, fresh, stretches) - now.position).abs() <= AGREEMENT {
                // The mixer's own figure stands, so that the next stretch begins where this one ends.
                return stretches.last_mut().map_or((), |stretch| stretch.to = now.position);
            }
            stretches.truncate(first);
        }
        let Reading { clip, position, length, delta, .. } = now;
        stretches.push(Stretch {
            clip,
            length,
            from: position,
            to: position,
            frame: [1.0; 2],
            fresh: true,
            backward: delta < 0.0,
        });
    }
}

/// Adds the stretches of playing `reading.delta` from `from`, and gives the position reached.
fn travel(reading: &Reading, mut from: f64, mut fresh: bool, stretches: &mut Vec<Stretch>) -> f64 {
    let Reading { clip, length, looping, delta, .. } = *reading;
    let (mut backward, mut left) = (delta < 0.0, delta.abs());
    if looping == Looping::Once {
        // The pose stops where the clip does, so that is the end of the frame's motion.
        left = left.min(if backward { from } else { length - from }).max(0.0);
    }
    let total = left;
    for _ in 0..MAX_LAPS {
        let room = if backward { from } else { length - from };
        let played = left.min(room.max(0.0));
        let to = if backward { from - played } else { from + played };
        let frame = if total > 0.0 {
            [1.0 - left / total, 1.0 - (left - played) / total]
        } else {
            [f64::from(u8::from(fresh)), 1.0]
        };
        stretches.push(Stretch { clip, length, from, to, frame, fresh, backward });
        left -= played;
        let wraps = looping == Looping::Repeat
            && played > 0.0
            && room - played < AGREEMENT
            && (reading.position - to).abs() > AGREEMENT;
        if left <= 0.0 && !wraps {
            return to;
        }
        (from, fresh, backward) = match looping {
            Looping::PingPong => (to, false, !backward),
            _ => (if backward { length } else { 0.0 }, true, backward),
        };
    }
    f64::NAN
}
