//! A request's effect on the marks. Offline, on a host and for a client, it is this same code.

use super::{Change, LockRules, Marks, Ray, Reason, Request, Sensor, Situation, Subject, Track};

impl Marks {
    pub fn apply(&mut self, request: &Request<u64>, situation: &Situation, rules: &LockRules) {
        let marked = |subject| self.find(subject, situation.sensor.position);
        let (choice, toggles) = match *request {
            Request::Listen | Request::Acknowledge => return,
            Request::Remove(mark) => return self.remove(mark, Reason::Cleared),
            Request::Clear => return self.clear(Reason::Cleared),
            Request::Release => return self.clear(Reason::Toggled),
            Request::Assign { mark, weapon_mask } => return self.assign(mark, weapon_mask),
            Request::Aim(aim) => (situation.choose(&aim), true),
            // What is marked can be unmarked, even if it could not be marked now.
            Request::Mark { subject, toggles } if marked(subject).is_some() => (Ok(subject), toggles),
            Request::Mark { subject: Subject::Target(track), toggles } => {
                (situation.named_track(track), toggles)
            }
            Request::Mark { subject: Subject::Point(point), toggles } => {
                (situation.named_point(point), toggles)
            }
        };
        match choice.map(|subject| (subject, marked(subject))) {
            Ok((subject, None)) => self.add(subject, rules),
            Ok((_, Some(mark))) if toggles => self.remove(mark, Reason::Toggled),
            Ok(_) => {}
            Err(reason) => self.changes.push(Change::Rejected(reason)),
        }
    }

    /// The marks that the pending changes lost to the world, and not to the player's own choice.
    pub fn losses(&self) -> Vec<u64> {
        let lost = self.changes.iter().filter_map(|change| match *change {
            Change::Removed(mark, Reason::TargetGone | Reason::Range | Reason::Friendly)
            | Change::Lost(mark, Reason::Sight) => Some(mark),
            _ => None,
        });
        lost.collect()
    }

    /// Replaces a lost mark with one on the best unmarked track in sight, at any angle, if there is one.
    pub fn retarget(&mut self, lost: u64, ray: &Ray, situation: &Situation, rules: &LockRules) {
        let is_free = |track: &&Track| self.find(Subject::Target(track.id), ray.origin).is_none();
        let tracks: Vec<_> = situation.tracks.iter().filter(is_free).copied().collect();
        let sensor = Sensor { needs_sight: !rules.has_datalink, ..situation.sensor };
        if let Some(track) =
            (Situation { tracks: &tracks, sensor, ..*situation }).best_track(ray, None, 180.0)
        {
            self.remove(lost, Reason::Sight);
            self.add(Subject::Target(track), rules);
        }
    }
}
