//! Sight through solid cells, in whole numbers, so that a graze is judged the same both ways.

use glam::{I64Vec3, IVec3, Vec3Swizzles};

use super::{Cell, Solids};

/// Heights are rounded to this many parts of a cell.
const PARTS: i64 = 1000;

fn point(cell: Cell, height: f64) -> I64Vec3 {
    let parts = ((height * PARTS as f64 + 0.5) as i64).max(1);
    // A point on a cell's top counts as just inside it, so that no ray runs along a face.
    cell.as_i64vec3() * PARTS + I64Vec3::new(PARTS / 2, parts - i64::from(parts % PARTS == 0), PARTS / 2)
}

/// Whether the ray from `heights[0]` above the floor of `from` to `heights[1]` above that of `to`
/// meets no solid cell but those two.
///
/// A ray exactly through an edge or a corner passes if it can go round on any side.
pub fn sees(terrain: &impl Solids, from: Cell, to: Cell, heights: [f64; 2]) -> bool {
    let blocks = |cell: Cell| terrain.is_solid(cell) && cell != from && cell != to;
    let (start, end) = (point(from, heights[0]), point(to, heights[1]));
    let [mut cell, last] = [start, end].map(|point| point.div_euclid(I64Vec3::splat(PARTS)).as_ivec3());
    let (step, length) = ((end - start).signum().as_ivec3(), (end - start).abs().max(I64Vec3::ONE));
    // The moments at which the ray crosses each axis's next face, over one common denominator.
    let pace = length.yzx() * length.zxy();
    let first = ((cell + step.max(IVec3::ZERO)).as_i64vec3() * PARTS - start).abs() * pace;
    let (mut next, period) = (I64Vec3::select(step.cmpeq(IVec3::ZERO), I64Vec3::MAX, first), pace * PARTS);
    while !blocks(cell) {
        if cell == last {
            return true;
        } else if next.x < next.y.min(next.z) {
            (cell.x, next.x) = (cell.x + step.x, next.x + period.x);
        } else if next.z < next.x.min(next.y) {
            (cell.z, next.z) = (cell.z + step.z, next.z + period.z);
        } else {
            let crossed = next.cmpeq(I64Vec3::splat(next.min_element()));
            let jump = IVec3::select(crossed, step, IVec3::ZERO);
            if !has_way_round(cell, jump, &blocks) {
                return false;
            }
            cell += jump;
            next += I64Vec3::select(crossed, period, I64Vec3::ZERO);
        }
    }
    false
}

/// Whether open cells lead, face to face, from `cell` to `cell + jump`.
fn has_way_round(cell: Cell, jump: IVec3, blocks: &impl Fn(Cell) -> bool) -> bool {
    let mut steps = IVec3::AXES.into_iter().map(|axis| axis * jump).filter(|step| *step != IVec3::ZERO);
    steps
        .any(|step| step == jump || (!blocks(cell + step) && has_way_round(cell + step, jump - step, blocks)))
}
