//! What the mark key would mark, and which track a switch moves to.

use glam::{Affine3A, Vec2, Vec3};

use super::{Ray, Reason, Subject, tolerance};

/// A stick's direction finds tracks up to this cosine away from it: about 70 degrees.
const SWITCH_SPREAD: f32 = 0.35;

/// A living target, as the sensor has it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Track {
    pub id: u64,
    pub center: Vec3,
    /// Metres from the centre to its farthest part.
    pub size: f32,
    pub priority: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weights {
    pub angle: f32,
    pub distance: f32,
    pub priority: f32,
    pub stickiness: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sensor {
    pub position: Vec3,
    /// Where the combatant is, which a ray must start near.
    pub home: Vec3,
    pub max_origin_offset: f32,
    pub aim_range: f32,
    pub range: f32,
    pub cone_deg: f32,
    pub allows_points: bool,
    pub friendly_clearance: f32,
    /// Whether a track must be in sight to be chosen at all.
    pub needs_sight: bool,
    pub weights: Weights,
}

/// A press of the mark key, as its player saw it. A server takes none of it on trust.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Aim<Id> {
    pub ray: Ray,
    /// Where the ray met something, and the target that was.
    pub hit: Option<(Vec3, Option<Id>)>,
    pub cursor: Option<Id>,
    /// The track that was best a moment ago.
    pub favourite: Option<Id>,
}

impl<Id> Aim<Id> {
    pub fn map<Other>(self, rename: impl Fn(Id) -> Other) -> Aim<Other> {
        let hit = self.hit.map(|(point, target)| (point, target.map(&rename)));
        Aim { ray: self.ray, hit, cursor: self.cursor.map(&rename), favourite: self.favourite.map(&rename) }
    }
}

type Choice = Subject<u64>;

pub struct Situation<'a> {
    pub sensor: Sensor,
    /// Hostile tracks. Of equals, the first wins.
    pub tracks: &'a [Track],
    pub friends: &'a [Vec3],
    /// Whether the sensor sees a point, which may be the centre of a track.
    pub sees: &'a dyn Fn(Vec3, Option<u64>) -> bool,
}

impl Situation<'_> {
    fn track(&self, id: u64) -> Result<&Track, Reason> {
        self.tracks.iter().find(|track| track.id == id).ok_or(Reason::NoTarget)
    }

    fn distance(&self, track: &Track) -> f32 {
        self.sensor.position.distance(track.center)
    }

    fn check(&self, track: &Track) -> Result<Choice, Reason> {
        require(self.distance(track) <= self.sensor.range, Reason::Range)?;
        require(!self.sensor.needs_sight || (self.sees)(track.center, Some(track.id)), Reason::Sight)?;
        Ok(Choice::Target(track.id))
    }

    /// A track that is named outright, as from a map.
    pub(crate) fn named_track(&self, id: u64) -> Result<Choice, Reason> {
        self.check(self.track(id)?)
    }

    /// A point that is named outright, as from a map. It needs no sight.
    pub(crate) fn named_point(&self, point: Vec3) -> Result<Choice, Reason> {
        require(point.is_finite(), Reason::BadRay)?;
        require(self.sensor.allows_points, Reason::NoTarget)?;
        require(self.sensor.position.distance(point) <= self.sensor.range, Reason::Range)?;
        require(
            self.friends
                .iter()
                .all(|friend| friend.distance(point) >= self.sensor.friendly_clearance || friend.is_nan()),
            Reason::Friendly,
        )?;
        Ok(Choice::Point(point))
    }

    /// In order: what the ray hit, the best track in the cone, the cursor, the ground.
    pub fn choose(&self, aim: &Aim<u64>) -> Result<Choice, Reason> {
        require(aim.ray.starts_near(self.sensor.home, self.sensor.max_origin_offset), Reason::BadRay)?;
        if let Some((point, target)) = aim.hit {
            let along = aim.ray.distance_along(point).ok_or(Reason::BadRay)?;
            require(along <= self.sensor.aim_range * 1.001, Reason::Range)?;
            if let Some(id) = target {
                let track = self.track(id)?;
                require(track.center.distance(point) <= track.size + tolerance(along), Reason::BadRay)?;
                return self.check(track);
            }
        }
        let tracked = self.best_track(&aim.ray, aim.favourite, self.sensor.cone_deg).map(Choice::Target);
        if let Some(choice) = tracked.or_else(|| self.named_track(aim.cursor?).ok()) {
            return Ok(choice);
        }
        let (point, _) = aim.hit.ok_or(Reason::NoTarget)?;
        let choice = self.named_point(point)?;
        require((self.sees)(point, None), Reason::Sight).map(|()| choice)
    }

    /// The first track by `cost` that can be marked. Sight is asked for only until one is found.
    fn cheapest(&self, cost: impl Fn(&Track) -> Option<f32>) -> Option<u64> {
        let in_range = self.tracks.iter().filter(|track| self.distance(track) <= self.sensor.range);
        let mut ranked: Vec<_> = in_range.filter_map(|track| Some((cost(track)?, track))).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranked.into_iter().find(|(_, track)| self.check(track).is_ok()).map(|(_, track)| track.id)
    }

    pub(crate) fn best_track(&self, ray: &Ray, favourite: Option<u64>, cone_deg: f32) -> Option<u64> {
        let Weights { angle, distance, priority, stickiness } = self.sensor.weights;
        self.cheapest(|track| {
            let off = ray.angle_to(track.center).to_degrees();
            let bonus =
                priority * track.priority + if favourite == Some(track.id) { stickiness } else { 0.0 };
            let cost = angle * off / cone_deg.max(1e-3)
                + distance * self.distance(track) / self.sensor.range.max(1e-3);
            (off <= cone_deg).then_some(cost - bonus)
        })
    }

    /// The next track farther off than `current`, and after the farthest the nearest.
    pub fn next_track(&self, current: Option<u64>) -> Option<u64> {
        let mut ranked: Vec<_> = self.tracks.iter().collect();
        ranked.sort_by(|a, b| self.distance(a).total_cmp(&self.distance(b)));
        let after = ranked.iter().position(|track| Some(track.id) == current).map_or(0, |place| place + 1);
        ranked.rotate_left(after);
        ranked.into_iter().find(|track| self.check(track).is_ok()).map(|track| track.id)
    }

    /// The nearest track on the screen that lies in `direction` (Y down) from `current`, or from the
    /// middle. `view` is the camera's pose; it looks along -Z.
    pub fn track_toward(&self, current: Option<u64>, view: &Affine3A, direction: Vec2) -> Option<u64> {
        let (to_view, direction) = (view.inverse(), direction.try_normalize()?);
        let on_screen = |track: &Track| {
            let seen = to_view.transform_point3(track.center);
            (seen.z < 0.0).then(|| Vec2::new(seen.x, -seen.y) / -seen.z)
        };
        let start = current.and_then(|id| on_screen(self.track(id).ok()?)).unwrap_or_default();
        self.cheapest(|track| {
            let (way, length) =
                (on_screen(track).filter(|_| Some(track.id) != current)? - start).normalize_and_length();
            let agreement = way.dot(direction);
            (length > 0.0 && agreement > SWITCH_SPREAD).then(|| length / (agreement * agreement))
        })
    }
}

fn require(holds: bool, otherwise: Reason) -> Result<(), Reason> {
    holds.then_some(()).ok_or(otherwise)
}
