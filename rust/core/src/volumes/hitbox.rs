//! What a hitbox has beyond a volume: its window, its part in a swing, and the obstacles that it has met.

use glam::Vec3;

use super::carriers::Carriers;
use super::clip_path::ClipSpace;
use super::settings::{HitRules, HitboxId};
use super::volume::{Status, Volume};
use crate::combatants::CombatantId;
use crate::geometry::{Envelope, Path, Shape, Touch};
use crate::timeline::{WindowSpans, WindowState, WindowTracker};

/// The most obstacles that a hitbox remembers in one swing.
const MAX_MET: usize = 256;
/// Metres. An envelope of a smaller radius is near too few hurtboxes to be worth narrowing.
const WIDE_ENVELOPE: f32 = 1.5;

/// What a hitbox can meet, other than a hurtbox.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    /// By the caller's number.
    Wall(u64),
    /// A hitbox that it clashes with.
    Rival(HitboxId),
}

/// Whose swing a hitbox takes part in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum SwingOwner {
    Combatant(CombatantId),
    Hitbox(HitboxId),
}

impl SwingOwner {
    pub fn of(id: HitboxId, status: &Status) -> Self {
        status.sharer().map_or(Self::Hitbox(id), Self::Combatant)
    }
}

/// How a hitbox keeps its swing from ending.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Hold {
    #[default]
    None,
    /// It cannot strike for now, because its clip is covered or halted inside the window.
    Suspended,
    Active,
}

#[derive(Clone, Default)]
pub(super) struct HitState {
    /// The frames that its mixer has played since the last step.
    pub tracker: WindowTracker,
    /// How its window stood at the end of the last step.
    pub window_state: WindowState,
    /// What stopped it at an earlier step of this swing.
    pub stopped_by: Option<Obstacle>,
    /// The obstacles that it has met and gone on from, oldest first, each with the swing that it had joined then.
    pub met: Vec<(Obstacle, u64)>,
    /// How the ledger last counted it.
    pub hold: Hold,
    /// The swing in which it became live, or its window last opened.
    pub joined_swing: u64,
    /// How many victims it has had since it joined the swing `counted_swing`.
    pub victim_count: usize,
    pub counted_swing: u64,
}

#[derive(Clone, Default)]
pub(super) struct Hitbox {
    pub volume: Volume,
    pub rules: HitRules,
    pub state: HitState,
    /// When in this step the window was open.
    pub window: WindowSpans,
    /// Its way through this step, if it followed its clip.
    pub clip_path: Option<(Path, ClipSpace)>,
    /// The fractions of this step at which it was stopped, and by what. Each holds until the window opens anew.
    pub stops: Vec<(f32, Obstacle)>,
}

impl Hitbox {
    pub fn is_windowed(&self) -> bool {
        self.volume.state.status.window.is_some()
    }

    pub fn is_active(&self) -> bool {
        self.volume.wanted.is_on && self.present_hold() == Hold::Active
    }

    pub fn present_hold(&self) -> Hold {
        if !self.volume.state.status.is_on || self.state.stopped_by.is_some() {
            return Hold::None;
        }
        match self.state.window_state {
            _ if !self.is_windowed() => Hold::Active,
            WindowState::Open => Hold::Active,
            WindowState::Suspended | WindowState::Cued => Hold::Suspended,
            WindowState::Closed => Hold::None,
        }
    }

    pub fn swing_owner(&self, id: HitboxId) -> SwingOwner {
        SwingOwner::of(id, &self.volume.state.status)
    }

    /// Whether it has had all the victims that it may have since it joined this swing.
    pub fn is_spent(&self, swing: u64) -> bool {
        self.rules.max_victims > 0
            && self.state.counted_swing == swing
            && self.state.victim_count >= self.rules.max_victims
    }

    /// Turns the frames since the last step into this step's spans.
    pub fn collect_window(&mut self, is_mixer_halted: bool) {
        self.state.tracker.set_hold(self.rules.holds_window);
        if is_mixer_halted {
            self.state.tracker.suspend();
        }
        // The frames from before a pause wait for the step after it.
        if self.volume.wanted.is_paused {
            self.window = WindowSpans::default();
            self.state.window_state = self.state.tracker.state();
            return;
        }
        self.state.tracker.collect(&mut self.window);
        self.state.window_state = self.window.state;
        // An obstacle holds only until the window opens anew.
        if self.state.stopped_by.is_some() && self.window.spans.iter().any(|span| span.opens) {
            self.state.stopped_by = None;
            self.window.spans.retain(|span| span.opens);
        }
    }

    /// Its shape, if it can strike in some part of `step`.
    #[inline]
    pub fn live_shape_in(&self, step: u64) -> Option<&Shape> {
        let shape = self.volume.shape_in(step)?;
        self.spans().next().map(|_| shape)
    }

    /// Its stop in this step, between the openings of its window that lie on either side of a fraction.
    #[inline]
    pub fn stop_around(&self, fraction: f32) -> Option<(f32, Obstacle)> {
        let openings_by =
            |t: f32| self.window.spans.iter().filter(|span| span.opens && span.start <= t).count();
        self.stops.iter().copied().find(|(stopped_at, _)| openings_by(*stopped_at) == openings_by(fraction))
    }

    /// False if something has stopped it before this fraction of the step.
    pub fn gets_to(&self, fraction: f32) -> bool {
        self.stop_around(fraction).is_none_or(|(stopped_at, _)| stopped_at >= fraction)
    }

    pub fn has_met(&self, obstacle: Obstacle, swing: u64) -> bool {
        self.state.met.iter().any(|(met, met_in)| *met == obstacle && *met_in >= swing)
    }

    pub fn meet(&mut self, obstacle: Obstacle, fraction: f32, swing: u64) {
        let stops = match obstacle {
            Obstacle::Wall(_) => self.rules.stops_at_walls,
            Obstacle::Rival(_) => self.rules.stops_at_clash,
        };
        if stops {
            self.stops.push((fraction, obstacle));
            return;
        }
        let met = &mut self.state.met;
        met.retain(|(earlier, met_in)| *met_in >= swing && *earlier != obstacle);
        if met.len() == MAX_MET {
            met.remove(0);
        }
        met.push((obstacle, swing));
    }

    /// The last fraction at which it can strike in a span that begins at `start`. A clash wins a tie with a
    /// blow, so that two blades that are found crossed have parried each other.
    fn strikes_until(&self, start: f32) -> f32 {
        match self.stop_around(start) {
            None => 1.0,
            Some((fraction, Obstacle::Wall(_))) => fraction,
            Some((fraction, Obstacle::Rival(_))) if self.rules.swept => fraction.next_down(),
            Some(_) => f32::NEG_INFINITY,
        }
    }

    /// The spans of this step in which it can strike.
    pub fn spans(&self) -> impl Iterator<Item = [f32; 2]> {
        let (whole, windows) = if self.is_windowed() {
            (None, self.window.spans.as_slice())
        } else {
            (Some([0.0, 1.0]), &[][..])
        };
        let all = whole.into_iter().chain(windows.iter().map(|span| [span.start, span.end]));
        all.filter_map(|[start, end]| {
            let limit = self.strikes_until(start);
            (self.state.stopped_by.is_none() && start <= limit).then(|| [start, end.min(limit)])
        })
    }

    /// Its way through the last step. `spare` is used if it followed no clip.
    pub fn path<'a>(&'a self, shape: &Shape, carriers: &Carriers, spare: &'a mut Path) -> &'a Path {
        if let Some((path, _)) = &self.clip_path {
            return path;
        }
        self.volume.trace(shape, carriers, spare);
        spare
    }

    /// For a box that has flown far in the last step: a thinner bound than its envelope, which is then a ball.
    #[inline]
    pub fn corridor(&self, shape: &Shape, carriers: &Carriers, spare: &mut Path) -> Option<Envelope> {
        let radius = self.volume.envelope.radius();
        if radius < WIDE_ENVELOPE {
            return None;
        }
        let corridor = self.path(shape, carriers, spare).corridor(shape);
        (corridor.radius() < radius / 2.0).then_some(corridor)
    }

    /// Metres a second at a touch in a step of `delta` seconds, against a hurtbox or else a wall.
    pub fn speed_at(&self, touch: &Touch, struck: Option<&Volume>, carriers: &Carriers, delta: f64) -> f32 {
        self.per_second(touch.direction * touch.travel, touch, struck, carriers, delta).length()
    }

    /// Turns its velocity at a touch from metres a step into metres a second.
    ///
    /// Carriers move in each step. A clip moves in its own frames, which may each stand for many steps.
    pub fn per_second(
        &self,
        velocity: Vec3,
        touch: &Touch,
        struck: Option<&Volume>,
        carriers: &Carriers,
        delta: f64,
    ) -> Vec3 {
        let carried_velocity =
            |volume: &Volume| volume.carried_velocity(carriers, touch.fraction, touch.point);
        let mut carried = -struck.map(carried_velocity).unwrap_or_default();
        if !matches!(self.clip_path, Some((_, ClipSpace::World))) {
            carried += carried_velocity(&self.volume);
        }
        let leg = self.window.legs.iter().find(|leg| leg.seconds > 0.0 && touch.fraction <= leg.span[1]);
        let clip_seconds = leg.map_or(delta, |leg| leg.seconds / f64::from(leg.span[1] - leg.span[0]));
        let per_second = |seconds: f64| if seconds > 0.0 { seconds.recip() as f32 } else { 0.0 };
        carried * per_second(delta) + (velocity - carried) * per_second(clip_seconds)
    }

    /// Whether it was still striking when this step ended.
    pub fn ends_live(&self) -> bool {
        self.is_active() && self.stop_around(1.0).is_none()
    }
}
