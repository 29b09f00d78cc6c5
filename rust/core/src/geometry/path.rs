//! A path chains motions across a step.
//!
//! Most paths are one screw. A limb that swings on a body that turns, or a blade that follows its clip,
//! takes as many as it needs to stay within [`PATH_TOLERANCE`] of the true way.

use glam::{Affine3A, Vec3, Vec3A};
use wide::f32x4;

use super::bounds::Envelope;
use super::{Motion, Shape, Sweeper, Touch};

/// Metres by which a piece may stray from the way that it stands for.
const PATH_TOLERANCE: f32 = 0.001;
const MAX_SPLITS: f32 = 24.0;

/// How the thing that a shape rides has moved in a step: in a straight line, while it turned.
#[derive(Clone, Copy, Debug)]
pub struct Carriage {
    pub motion: Motion,
    /// The whole step's displacement.
    pub(super) whole: Affine3A,
    /// At least the sine of half the angle turned.
    pub(super) half_sine: f32,
}

impl Carriage {
    pub fn new(from: &Affine3A, to: &Affine3A) -> Self {
        let motion = Motion::straight(from, to);
        Self { motion, whole: motion.displacement_at(1.0), half_sine: (motion.angle / 2.0).min(1.0) }
    }

    /// How far points that it carries may stray from the middles of their chords, if those are at most `chords` long and
    /// end at most `arms` from its origin's start. It is no less than what [`Envelope::carried`] allows for.
    #[inline]
    pub(crate) fn most_strays(&self, arms: f32x4, chords: f32x4) -> f32x4 {
        let ways = (arms + chords) * self.motion.angle + self.motion.drift.length();
        ways * 0.5 + (chords + ways) * (0.5 + self.half_sine)
    }

    /// Where a pose of the step's end would have been at its start, had it only been carried.
    pub(crate) fn undo(&self, pose: &Affine3A) -> Affine3A {
        self.whole.inverse() * *pose
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    /// Fractions of the step. The first is less than the second.
    pub span: [f32; 2],
    pub motion: Motion,
}

impl Piece {
    /// The piece's own fraction at a fraction of the step.
    pub fn own_fraction(&self, t: f32) -> f32 {
        ((t - self.span[0]) / (self.span[1] - self.span[0])).clamp(0.0, 1.0)
    }

    fn cut(&self, span: [f32; 2]) -> Self {
        Self { span, motion: self.motion.part(span.map(|t| self.own_fraction(t))) }
    }

    /// The piece's own touch, as one of the whole step.
    pub fn in_step(&self, touch: Touch) -> Touch {
        let length = self.span[1] - self.span[0];
        Touch { fraction: self.span[0] + touch.fraction * length, travel: touch.travel / length, ..touch }
    }
}

/// Once it has been traced, its pieces cover the fractions from 0 to 1. The pose may jump between two.
#[derive(Clone, Debug, Default)]
pub struct Path {
    pub(crate) pieces: Vec<Piece>,
}

/// How far apart the shape is at two poses, at most.
fn deviation(shape: &Shape, a: &Affine3A, b: &Affine3A) -> f32 {
    let [first, second] = shape.spine.map(|end| a.transform_point3(end).distance(b.transform_point3(end)));
    if shape.is_round() {
        return first.max(second);
    }
    let turned = a.matrix3 - b.matrix3;
    let most_turned = turned.x_axis.length().max(turned.y_axis.length()).max(turned.z_axis.length());
    first.max(second) + shape.radius * most_turned
}

impl Path {
    pub fn arc(from: &Affine3A, to: &Affine3A) -> Self {
        Self { pieces: vec![Piece { span: [0.0, 1.0], motion: Motion::new(from, to) }] }
    }

    /// Makes it the arc from one pose to the other, as seen from the carriage.
    pub(crate) fn trace(
        &mut self,
        shape: &Shape,
        from: &Affine3A,
        to: &Affine3A,
        carriage: Option<&Carriage>,
    ) {
        self.pieces.clear();
        let Some(carriage) = carriage else {
            return self.pieces.push(Piece { span: [0.0, 1.0], motion: Motion::new(from, to) });
        };
        let (body, end_on_board) = (&carriage.motion, carriage.undo(to));
        // Two turns at once leave one screw by about a quarter of the one's angle times the other's way.
        if body.angle * deviation(shape, from, &end_on_board) / 4.0 <= PATH_TOLERANCE {
            return self
                .pieces
                .push(Piece { span: [0.0, 1.0], motion: Motion::drifting(from, to, body.drift) });
        }
        let on_board = Motion::new(from, &end_on_board);
        self.fit(shape, [0.0, 1.0], [*from, *to], body.drift, |t| {
            body.displacement_at(t) * on_board.pose_at(t)
        });
    }

    /// Adds pieces for a span whose ends are known. `drift` is that of the whole step.
    pub(crate) fn fit(
        &mut self,
        shape: &Shape,
        [start, end]: [f32; 2],
        ends: [Affine3A; 2],
        drift: Vec3A,
        true_pose: impl Fn(f32) -> Affine3A,
    ) {
        if end <= start {
            return;
        }
        let whole = Motion::drifting(&ends[0], &ends[1], drift * (end - start));
        let error = deviation(shape, &whole.pose_at(0.5), &true_pose(start.midpoint(end)));
        // The error falls with the square of a piece's length.
        let count = (error / PATH_TOLERANCE).sqrt().ceil().min(MAX_SPLITS) as u8;
        if count <= 1 {
            return self.pieces.push(Piece { span: [start, end], motion: whole });
        }
        let (mut last_t, mut last_pose) = (start, ends[0]);
        for index in 1..=count {
            let t = if index == count {
                end
            } else {
                start + (end - start) * f32::from(index) / f32::from(count)
            };
            let pose = if index == count { ends[1] } else { true_pose(t) };
            if t > last_t {
                let motion = Motion::drifting(&last_pose, &pose, drift * (t - last_t));
                self.pieces.push(Piece { span: [last_t, t], motion });
                (last_t, last_pose) = (t, pose);
            }
        }
    }

    pub fn shift(&mut self, offset: Vec3A) {
        for piece in &mut self.pieces {
            piece.motion = piece.motion.relative_to(-offset);
        }
    }

    pub(crate) fn index_at(&self, t: f32) -> usize {
        self.pieces.partition_point(|piece| piece.span[1] <= t).min(self.pieces.len() - 1)
    }

    /// The pose at `t`, from 0 to 1.
    pub fn pose_at(&self, t: f32) -> Affine3A {
        let piece = &self.pieces[self.index_at(t)];
        piece.motion.pose_at(piece.own_fraction(t))
    }

    /// The velocity at `t` of the shape's point that is then at `point`, in metres a step.
    pub fn velocity_at(&self, t: f32, point: Vec3) -> Vec3 {
        let piece = &self.pieces[self.index_at(t)];
        piece.motion.velocity_at(piece.own_fraction(t), point) / (piece.span[1] - piece.span[0])
    }

    /// Radians turned on the whole way.
    pub fn angle(&self) -> f32 {
        self.pieces.iter().map(|piece| piece.motion.angle).sum()
    }

    pub fn is_still(&self) -> bool {
        self.pieces.iter().all(|piece| piece.motion.angle == 0.0 && piece.motion.slide == Vec3A::ZERO)
    }

    /// The way that it takes on a vehicle, with that standing where it is at the fraction `moment`.
    pub fn on_board(&self, vehicle: &Carriage, moment: f32) -> Self {
        let parked = vehicle.motion.displacement_at(moment);
        let seen_on_board = |piece: &Piece| {
            let [first, second] = piece.span.map(|t| parked * vehicle.motion.displacement_at(t).inverse());
            let from = piece.motion.pose_at(0.0);
            let drift = second.transform_point3a(from.translation + piece.motion.drift)
                - first.transform_point3a(from.translation);
            Piece {
                span: piece.span,
                motion: Motion::drifting(&(first * from), &(second * piece.motion.pose_at(1.0)), drift),
            }
        };
        Self { pieces: self.pieces.iter().map(seen_on_board).collect() }
    }

    pub(crate) fn envelope(&self, shape: &Shape) -> Envelope {
        let of_piece = |piece: &Piece| {
            Envelope::drifting(
                shape,
                &piece.motion.pose_at(0.0),
                &piece.motion.pose_at(1.0),
                piece.motion.drift,
            )
        };
        let middle = of_piece(&self.pieces[self.index_at(0.5)]);
        self.pieces.iter().fold(middle, |all, piece| all.around(&of_piece(piece)))
    }

    /// A capsule that lies along the way, and not along the shape. For a long flight it is far the thinner.
    pub(crate) fn corridor(&self, shape: &Shape) -> Envelope {
        let [start, end] = [0.0, 1.0].map(|t| self.pose_at(t).translation);
        let mut widest = 0.0_f32;
        for Piece { span, motion } in &self.pieces {
            let [from, to] = [0.0, 1.0].map(|t| motion.pose_at(t));
            let off_the_line = from
                .translation
                .distance(start.lerp(end, span[0]))
                .max(to.translation.distance(start.lerp(end, span[1])));
            // An arc of 180 degrees or less stays within half its chord of that chord.
            let chord = (to.translation - from.translation - motion.slide).length();
            widest = widest.max(off_the_line + chord / 2.0 + shape.reach_at(&to));
        }
        Envelope::of_segment(start, end).grown(widest)
    }

    /// The ends and the radius of the thinner of those two.
    pub fn hull_of(&self, shape: &Shape) -> ([Vec3; 2], f32) {
        let [envelope, corridor] = [self.envelope(shape), self.corridor(shape)];
        let thinner = if corridor.radius() < envelope.radius() / 2.0 { corridor } else { envelope };
        (thinner.ends().map(Vec3::from), thinner.radius())
    }

    /// The centre and the radius of a ball around all that the shape passes through.
    pub fn ball(&self, shape: &Shape) -> (Vec3, f32) {
        self.envelope(shape).ball()
    }
}

impl Sweeper {
    /// The first touch from fraction `start` to `end` of the two paths.
    pub fn first_touch_along(
        &mut self,
        (striker, striker_path): (&Shape, &Path),
        (struck, struck_path): (&Shape, &Path),
        [start, end]: [f32; 2],
    ) -> Option<Touch> {
        let mut t = start;
        loop {
            let [a, b] = [striker_path, struck_path].map(|path| &path.pieces[path.index_at(t)]);
            let span = [a.span[0].max(b.span[0]), a.span[1].min(b.span[1])];
            let (a, b) = (a.cut(span), b.cut(span));
            let own_span = [start, end].map(|t| a.own_fraction(t));
            if let Some(touch) = self.first_touch((striker, &a.motion), (struck, &b.motion), own_span) {
                let touch = a.in_step(touch);
                return Some(Touch { fraction: touch.fraction.max(start).min(end), ..touch });
            }
            if span[1] >= end.min(1.0) || span[1] <= t {
                return None;
            }
            t = span[1];
        }
    }
}
