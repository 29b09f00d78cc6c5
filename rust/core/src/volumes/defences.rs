//! The windows of hurtboxes and of targets: parries and i-frames.
//!
//! Each follows its mixer as a hitbox's window does. Few boxes have one, so they are kept here and not
//! in the boxes. A sweep asks for a hurtbox's [`Exposure`], and tests only those parts of the step.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::settings::{DefenceWindow, HurtboxId, ListedWindows, WindowOwner};
use crate::combatants::{CombatantId, Combatants};
use crate::hash::StateHasher;
use crate::timeline::{BoxKind, Clip, Frame, MixerId, WindowSpans, WindowState, WindowTracker};

/// A mixer, and a hash of a window's name.
type Source = (MixerId, u64);

#[derive(Clone)]
struct DefenceState {
    /// What the tracker follows. It differs from the settings only while the game restores those after a load.
    source: Option<Source>,
    tracker: WindowTracker,
    /// True if the window was open at the end of the last step.
    was_open: bool,
}

impl DefenceState {
    fn new(source: Option<Source>) -> Self {
        Self { source, tracker: WindowTracker::new(BoxKind::Hurtbox), was_open: false }
    }
}

#[derive(Clone)]
struct Defence {
    /// None only while it is being restored.
    window: Option<DefenceWindow>,
    is_paused: bool,
    state: DefenceState,
    /// When in the last step the window was open.
    open: WindowSpans,
}

impl Defence {
    fn new() -> Self {
        Self { window: None, is_paused: false, state: DefenceState::new(None), open: WindowSpans::default() }
    }

    fn wanted_source(&self) -> Option<Source> {
        self.window.as_ref().map(|window| (window.mixer, FxBuildHasher.hash_one(&window.name)))
    }

    fn is_immune_inside(&self) -> bool {
        self.window.as_ref().is_some_and(|window| window.is_immune_inside)
    }

    /// Whether it kept blows off at the end of the last step.
    fn shields(&self) -> bool {
        self.window.is_some() && self.state.was_open == self.is_immune_inside()
    }
}

/// The parts of a step in which a hurtbox can be struck, in order.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Exposure {
    pub spans: Vec<[f32; 2]>,
    /// True if it can still be struck as the step ends.
    pub lasts: bool,
}

impl Exposure {
    pub fn is_whole(&self) -> bool {
        self.lasts && self.spans == [[0.0, 1.0]]
    }

    pub fn holds(&self, fraction: f32) -> bool {
        if fraction >= 1.0 {
            return self.lasts;
        }
        self.spans.iter().any(|[start, end]| (*start..=*end).contains(&fraction))
    }

    /// The parts of `span` in which it can be struck.
    pub fn within(&self, [start, end]: [f32; 2]) -> impl Iterator<Item = [f32; 2]> {
        let shared = self.spans.iter().map(move |span| [span[0].max(start), span[1].min(end)]);
        shared.filter(|[start, end]| start <= end)
    }

    fn leave_out(&mut self, open: &WindowSpans) {
        for gap in open.spans.iter().filter(|gap| gap.start < gap.end) {
            let count = self.spans.len();
            for place in 0..count {
                let [start, end] = self.spans[place];
                if end < gap.start || start > gap.end {
                    self.spans.push([start, end]);
                    continue;
                }
                let rests = [[start, gap.start], [gap.end, end]];
                self.spans.extend(rests.into_iter().filter(|[start, end]| start < end));
            }
            self.spans.drain(..count);
        }
    }
}

#[derive(Clone, Default)]
pub struct Defences {
    defences: FxHashMap<WindowOwner, Defence>,
    followers: FxHashMap<MixerId, Vec<WindowOwner>>,
}

#[derive(Clone)]
pub(crate) struct SavedDefences(FxHashMap<WindowOwner, DefenceState>);

impl Defences {
    pub(crate) fn set_window(&mut self, owner: WindowOwner, window: Option<DefenceWindow>) {
        let defence = self.defences.entry(owner).or_insert_with(Defence::new);
        let is_restoring = defence.state.source != defence.wanted_source();
        defence.window = window;
        if !is_restoring {
            self.apply_settings(owner);
        }
    }

    /// The frames from before a pause wait for the step after it, as a hitbox's do.
    pub fn set_paused(&mut self, owner: WindowOwner, is_paused: bool) {
        if let Some(defence) = self.defences.get_mut(&owner) {
            defence.is_paused = is_paused;
        }
    }

    fn apply_settings(&mut self, owner: WindowOwner) {
        let Some(defence) = self.defences.get_mut(&owner) else { return };
        let (before, after) = (defence.state.source, defence.wanted_source());
        if before != after {
            defence.state = DefenceState::new(after);
            defence.open = WindowSpans::default();
            if let Some(followers) = before.and_then(|(mixer, _)| self.followers.get_mut(&mixer)) {
                followers.retain(|follower| *follower != owner);
            }
            if let Some((mixer, _)) = after {
                self.followers.entry(mixer).or_default().push(owner);
            }
        }
        if after.is_none() {
            self.defences.remove(&owner);
        }
    }

    /// Closes the window, until its mixer next plays inside it.
    pub(crate) fn reset(&mut self, owner: WindowOwner) {
        if let Some(defence) = self.defences.get_mut(&owner) {
            defence.state = DefenceState::new(defence.state.source);
        }
    }

    pub(super) fn end_restoring(&mut self) {
        for owner in self.defences.keys().copied().collect::<Vec<_>>() {
            self.apply_settings(owner);
        }
    }

    pub(super) fn follows(&self, mixer: MixerId) -> bool {
        self.followers.get(&mixer).is_some_and(|followers| !followers.is_empty())
    }

    pub(super) fn forget_mixer(&mut self, mixer: MixerId) {
        self.followers.remove(&mixer);
    }

    pub(super) fn add_frame(&mut self, mixer: MixerId, frame: &Frame, listed: ListedWindows) {
        for owner in self.followers.get(&mixer).into_iter().flatten() {
            let Some(Defence { window: Some(window), state, .. }) = self.defences.get_mut(owner) else {
                continue;
            };
            let name = (BoxKind::Hurtbox, window.name.as_str());
            let windows_of = |clip: &Clip| clip.windows_named(name).chain(listed(*owner, clip)).collect();
            state.tracker.add_frame(frame, window.holds, windows_of);
        }
    }

    /// Turns the frames since the last step into this step's spans.
    pub(super) fn begin_step(&mut self, is_halted: impl Fn(MixerId) -> bool) {
        for Defence { window, state, open, is_paused, .. } in self.defences.values_mut() {
            state.tracker.set_hold(window.as_ref().is_some_and(|window| window.holds));
            if state.source.is_some_and(|(mixer, _)| is_halted(mixer)) {
                state.tracker.suspend();
            }
            if *is_paused {
                state.tracker.stand_still(open);
            } else {
                state.tracker.collect(open);
            }
            state.was_open = open.state == WindowState::Open;
        }
    }

    fn of_targets<'a>(
        &'a self,
        combatant: CombatantId,
        combatants: &'a Combatants,
    ) -> impl Iterator<Item = &'a Defence> {
        let targets = if self.defences.is_empty() { &[] } else { combatants.targets_of(combatant) };
        targets.iter().filter_map(|target| self.defences.get(&WindowOwner::Target(*target)))
    }

    /// As of each mixer's latest frame, which no step need have seen.
    pub(crate) fn is_invulnerable_now(
        &self,
        combatant: CombatantId,
        combatants: &Combatants,
        is_halted: impl Fn(MixerId) -> bool,
    ) -> bool {
        let is_open = |Defence { state, .. }: &Defence| {
            state.tracker.state() == WindowState::Open
                && state.source.is_some_and(|(mixer, _)| !is_halted(mixer))
        };
        combatants.is_set_invulnerable(combatant) || self.of_targets(combatant, combatants).any(is_open)
    }

    /// With its windows as they were at the end of the last step.
    #[inline]
    pub(super) fn is_invulnerable(&self, combatant: CombatantId, combatants: &Combatants) -> bool {
        combatants.is_set_invulnerable(combatant)
            || self.of_targets(combatant, combatants).any(Defence::shields)
    }

    /// If the hurtbox's own window kept blows off at the end of the last step: whether that was by being open.
    #[inline]
    pub(super) fn shielding_of(&self, hurtbox: HurtboxId) -> Option<bool> {
        let defence = self.defences.get(&WindowOwner::Hurt(hurtbox))?;
        defence.shields().then_some(defence.state.was_open)
    }

    /// Fills in when the hurtbox of this combatant could be struck in the last step.
    #[inline]
    pub(super) fn expose(
        &self,
        (hurtbox, combatant): (HurtboxId, CombatantId),
        combatants: &Combatants,
        exposure: &mut Exposure,
    ) {
        exposure.spans.clear();
        exposure.lasts = !combatants.is_set_invulnerable(combatant);
        if !exposure.lasts {
            return;
        }
        exposure.spans.push([0.0, 1.0]);
        let own = self.defences.get(&WindowOwner::Hurt(hurtbox));
        for defence in own.into_iter().chain(self.of_targets(combatant, combatants)) {
            exposure.lasts &= !defence.shields();
            if defence.is_immune_inside() {
                exposure.leave_out(&defence.open);
            } else if defence.window.is_some() {
                // Only a hurtbox's own window is of this kind, and that comes first.
                exposure.spans.clear();
                exposure.spans.extend(defence.open.spans.iter().map(|span| [span.start, span.end]));
            }
        }
    }

    pub(crate) fn save(&self) -> SavedDefences {
        SavedDefences(self.defences.iter().map(|(owner, defence)| (*owner, defence.state.clone())).collect())
    }

    pub(crate) fn load(&mut self, saved: &SavedDefences) {
        self.followers.values_mut().for_each(Vec::clear);
        for defence in self.defences.values_mut() {
            defence.state = DefenceState::new(None);
        }
        for (owner, state) in &saved.0 {
            self.defences.entry(*owner).or_insert_with(Defence::new).state.clone_from(state);
            if let Some((mixer, _)) = state.source {
                self.followers.entry(mixer).or_default().push(*owner);
            }
        }
    }
}

impl SavedDefences {
    pub fn has_targets(&self) -> bool {
        self.0.iter().any(|(owner, state)| matches!(owner, WindowOwner::Target(_)) && state.source.is_some())
    }

    /// Of the hurtboxes and targets that the hash has met. Without `steps`, it leaves out what depends on
    /// when the boxes were last stepped.
    pub fn hash(
        &self,
        hasher: &mut StateHasher,
        steps: bool,
        hash_mixer: impl Fn(&mut StateHasher, MixerId),
    ) {
        let mut known = Vec::new();
        for (owner, state) in &self.0 {
            let number = match *owner {
                WindowOwner::Hit(id) => hasher.known_number(id),
                WindowOwner::Hurt(id) => hasher.known_number(id),
                WindowOwner::Target(id) => hasher.known_number(id),
            };
            if let (Some(number), Some((mixer, _))) = (number, state.source) {
                known.push((number, mixer, state));
            }
        }
        known.sort_unstable_by_key(|(number, ..)| *number);
        for (number, mixer, state) in known {
            hasher.integer(number);
            hasher.integer(state.tracker.state() as u8);
            if steps {
                hasher.flags(&[state.was_open]);
                state.tracker.hash(hasher);
            }
            hash_mixer(hasher, mixer);
        }
    }
}
