//! Sight through solid cells, in whole numbers, so that a graze is judged the same both ways.

use glam::{I64Vec3, IVec3, Vec3Swizzles};

use super::{Cell, Solids};

/// Heights are rounded to this many parts of a cell.
const PARTS: i64 = 1000;

/// The cell that holds the point, and the point's place within it.
#[inline]
fn point(cell: Cell, height: f64) -> (Cell, I64Vec3) {
    let parts = ((height * PARTS as f64 + 0.5) as i64).max(1);
    // A point on a cell's top counts as just inside it, so that no ray runs along a face.
    let parts = parts - i64::from(parts % PARTS == 0);
    (cell.with_y(cell.y + (parts / PARTS) as i32), I64Vec3::splat(PARTS / 2).with_y(parts % PARTS))
}

/// Whether the ray from `heights[0]` above the floor of `from` to `heights[1]` above that of `to`
/// meets no solid cell but those two.
///
/// A ray exactly through an edge or a corner passes if it can go round on any side.
pub fn sees(terrain: &impl Solids, from: Cell, to: Cell, heights: [f64; 2]) -> bool {
    let is_end = |cell: Cell| cell == from || cell == to;
    let ((mut cell, start), (last, end)) = (point(from, heights[0]), point(to, heights[1]));
    let way = (last.as_i64vec3() - cell.as_i64vec3()) * PARTS + end - start;
    let (step, length) = (way.signum().as_ivec3(), way.abs().max(I64Vec3::ONE));
    // The moments at which the ray crosses each axis's next face, over one common denominator.
    let pace = length.yzx() * length.zxy();
    let first = (step.max(IVec3::ZERO).as_i64vec3() * PARTS - start).abs() * pace;
    let (mut next, period) = (I64Vec3::select(step.cmpeq(IVec3::ZERO), I64Vec3::MAX, first), pace * PARTS);
    while !terrain.is_solid(cell) || is_end(cell) {
        if cell == last {
            return true;
        } else if next.x != next.z && next.x.min(next.z) < next.y {
            // No branch on the axis: a processor cannot guess it.
            let (x, z) = (i32::from(next.x < next.z), i32::from(next.z < next.x));
            (cell.x, next.x) = (cell.x + step.x * x, next.x + period.x * i64::from(x));
            (cell.z, next.z) = (cell.z + step.z * z, next.z + period.z * i64::from(z));
        } else {
            let crossed = next.cmpeq(I64Vec3::splat(next.min_element()));
            let jump = IVec3::select(crossed, step, IVec3::ZERO);
            let blocks = |cell| terrain.is_solid(cell) && !is_end(cell);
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
