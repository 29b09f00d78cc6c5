//! The plays of one animation mixer, from frame to frame.

use super::play::Play;
use super::{Reading, Stretch};

/// What the engine says of a mixer.
#[derive(Clone, Debug)]
pub enum MixerReport {
    /// It has posed a frame, in which these clips count or are covered.
    Posed(Vec<Reading>),
    /// Its clip has run to its end, which is the reading's position.
    Finished(Reading),
    /// It was stopped before its clip's end.
    Stopped,
}

/// What a report means for those that follow the mixer.
#[derive(Clone, Debug, PartialEq)]
pub enum Frame {
    Played {
        stretches: Vec<Stretch>,
        /// True if the clip has ended with this frame.
        is_last: bool,
    },
    Stopped,
}

#[derive(Clone, Default)]
pub struct Mixer {
    plays: Vec<Play>,
}

impl Mixer {
    /// Gives the frame to pass on to the mixer's followers.
    pub fn report(&mut self, report: &MixerReport) -> Frame {
        let earlier = std::mem::take(&mut self.plays);
        let (readings, is_last) = match report {
            MixerReport::Posed(readings) => (readings.as_slice(), false),
            MixerReport::Finished(reading) => (std::slice::from_ref(reading), true),
            MixerReport::Stopped => return Frame::Stopped,
        };
        let mut stretches = Vec::new();
        for reading in readings {
            let before = earlier.iter().find(|play| play.slot == reading.slot);
            let play = Play::follow(before, reading, &mut stretches);
            if !is_last {
                self.plays.push(play);
            }
        }
        Frame::Played { stretches, is_last }
    }
}
