use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::classes::{Camera3D, GridMap};
use godot::prelude::*;
use hitcone_core::glam::Affine3A;
use hitcone_core::grid::{Board, Caster, Cell, Flow, Reason, Rules, Skill, Solids, Terrain, Wanted};

use super::skill::GridSkill;
use super::{casting, from_cell, from_cells, to_cell};
use crate::scene::convert::{from_key, global_pose, key, object, to_affine, to_core, to_godot};
use crate::scene::{Amount, Handle, complain, inspector};

/// Checks, previews and executes `GridSkill`s on a grid of cells, with or without a `GridMap`.
///
/// Cells are `Vector3i` with Y up, and a unit stands in the open cell above a solid one. A unit is any Object.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct GridTargeter {
    /// Its used cells are solid. They are read at the first use, and again by `refresh_grid`.
    #[export]
    #[var(set)]
    grid_map: Handle<GridMap>,
    /// An empty cell is a target only on top of a solid one.
    #[export]
    #[init(val = true)]
    require_floor: bool,
    /// Levels add to a distance.
    #[export]
    #[init(val = true)]
    count_height: bool,
    /// Where sight starts, above the floor of the unit's cell.
    #[export(range = (0.0, 8.0, 0.001, suffix = "cells"))]
    #[init(val = Amount::new("GridTargeter.eye_height", 0.9).at_most(8.0))]
    eye_height: Amount,
    /// Where sight ends, above the floor of the target cell.
    #[export(range = (0.0, 8.0, 0.001, suffix = "cells"))]
    #[init(val = Amount::new("GridTargeter.center_height", 0.5).at_most(8.0))]
    center_height: Amount,
    /// The unit's property that costs are paid from. A unit without it pays nothing.
    #[export]
    #[init(val = "action_points".into())]
    pub(super) points_property: StringName,
    /// A skill ends with its last effect. If false, input stays locked until `finish`.
    #[export]
    #[init(val = true)]
    pub(super) auto_finish: bool,
    /// One of the `STATE_` constants.
    #[var(get, no_set)]
    state: PhantomVar<i64>,
    /// Behind a lock, because an AI may ask for cells from several threads at once.
    #[init(val = Mutex::new(Board::new(|unit| InstanceId::from_i64(unit as i64).lookup_validity())))]
    board: Mutex<Board<Gd<GridSkill>>>,
    map_is_unread: AtomicBool,
    pub(super) flow: Flow<Gd<GridSkill>>,
    pub(super) told_state: i64,
    /// Rises whenever the highlights may have changed.
    pub(super) revision: u64,
    base: Base<Node>,
}

#[godot_api]
impl INode for GridTargeter {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        let is_bare = self.grid_map.peek().is_some_and(|map| map.get_used_cells().is_empty());
        inspector::warnings([
            (is_bare && self.require_floor, "grid_map has no cells, so there is no floor to aim at."),
            (self.points_property.is_empty(), "points_property is empty, so no skill costs anything."),
        ])
    }
}

/// The number by which the board knows a unit; 0 for what is no living object.
fn unit_key(unit: &Variant) -> u64 {
    object::<Object>(unit).map_or(0, |unit| key(&unit))
}

#[godot_api]
impl GridTargeter {
    /// No skill is selected.
    #[constant]
    const STATE_IDLE: i64 = 0;
    /// A skill is selected, and waits for `confirm` or `cancel`.
    #[constant]
    const STATE_TARGETING: i64 = 1;
    /// A skill is executing, and input is locked.
    #[constant]
    const STATE_EXECUTING: i64 = 2;
    /// The target is valid.
    #[constant]
    const REASON_OK: i64 = 0;
    /// The cell is too near or too far.
    #[constant]
    const REASON_RANGE: i64 = Reason::Range as i64;
    /// A solid cell is in the way.
    #[constant]
    const REASON_SIGHT: i64 = Reason::Sight as i64;
    /// The cell does not hold what the skill wants, or there is no cell or no usable skill.
    #[constant]
    const REASON_CONTENT: i64 = Reason::Content as i64;
    /// The unit has too few points.
    #[constant]
    const REASON_COST: i64 = Reason::Cost as i64;
    /// The skill is still cooling down.
    #[constant]
    const REASON_COOLDOWN: i64 = Reason::Cooldown as i64;
    /// The unit is not on the grid.
    #[constant]
    const REASON_NO_UNIT: i64 = Reason::NoUnit as i64;

    /// `state` changed.
    #[signal]
    fn state_changed(state: i64);
    /// `get_range_cells` or `get_area_cells` changed.
    #[signal]
    fn highlights_changed();
    /// `select_skill`, `confirm` or `execute` was refused, and nothing was paid.
    #[signal]
    fn target_rejected(reason: i64);
    /// The points are taken and the cooldown is set.
    #[signal]
    fn costs_paid(unit: Gd<Object>, skill: Gd<GridSkill>);
    /// The skill goes off at `cell`, over `cells`.
    #[signal]
    fn skill_executed(unit: Gd<Object>, skill: Gd<GridSkill>, cell: Vector3i, cells: Array<Vector3i>);
    /// Once for each effect and each unit in the area. `unit` is null if an earlier effect freed it.
    #[signal]
    fn effect_applied(effect: Variant, unit: Gd<Object>, target: Gd<Object>);
    /// The skill is over and the state is idle, so a handler may start the next.
    #[signal]
    fn skill_finished();

    #[func]
    fn set_grid_map(&mut self, grid_map: Option<Gd<GridMap>>) {
        if self.grid_map.key() != 0 {
            self.board.get_mut().unwrap_or_else(PoisonError::into_inner).terrain = Terrain::default();
        }
        self.grid_map = grid_map.into();
        self.map_is_unread.store(true, Relaxed);
        self.revision += 1;
    }

    #[func]
    pub fn get_state(&self) -> i64 {
        match self.flow {
            Flow::Idle => Self::STATE_IDLE,
            Flow::Targeting(_) => Self::STATE_TARGETING,
            Flow::Executing { .. } => Self::STATE_EXECUTING,
        }
    }

    /// Replaces the solid cells, those of `set_solid` too, with the used cells of `grid_map`, if there is one.
    #[func(gd_self)]
    fn refresh_grid(this: Gd<Self>) {
        this.bind().map_is_unread.store(true, Relaxed);
        casting::tell_board_changed(&this);
    }

    /// Makes a cell solid or open. `grid_map` is left as it is.
    #[func(gd_self)]
    fn set_solid(this: Gd<Self>, cell: Vector3i, solid: bool) {
        let outcome = this.bind().board().terrain.set_solid(to_cell(cell), solid);
        outcome.unwrap_or_else(|cause| complain(&this, format!("set_solid: {cause}")));
        casting::tell_board_changed(&this);
    }

    /// Whether a cell is solid.
    #[func]
    fn is_solid(&self, cell: Vector3i) -> bool {
        self.board().terrain.is_solid(to_cell(cell))
    }

    /// Puts a unit on the grid, or moves it. A solid cell, or one that holds another unit, is refused.
    #[func(gd_self)]
    fn place_unit(this: Gd<Self>, unit: Variant, cell: Vector3i, team: i64) -> bool {
        let outcome = match unit_key(&unit) {
            0 => Err("the unit is freed, or is no Object".to_owned()),
            unit => this.bind().board().place(unit, to_cell(cell), team).map_err(|cause| cause.to_string()),
        };
        let is_placed =
            outcome.map_err(|cause| complain(&this, format!("place_unit at {cell}: {cause}"))).is_ok();
        casting::tell_board_changed(&this);
        is_placed
    }

    /// Takes a unit off the grid, with its cooldowns. A freed unit leaves by itself.
    #[func(gd_self)]
    fn remove_unit(this: Gd<Self>, unit: Variant) {
        this.bind().board().remove(unit_key(&unit));
        casting::tell_board_changed(&this);
    }

    /// The unit in a cell, or null.
    #[func]
    fn get_unit_at(&self, cell: Vector3i) -> Option<Gd<Object>> {
        self.board().unit_at(to_cell(cell)).and_then(from_key)
    }

    /// A unit's cell as a `Vector3i`, or null if it is not on the grid.
    #[func]
    fn get_unit_cell(&self, unit: Variant) -> Variant {
        self.board()
            .caster(unit_key(&unit))
            .map(|caster| from_cell(caster.cell).to_variant())
            .unwrap_or_default()
    }

    /// The global position of the middle of a cell's floor.
    #[func]
    fn get_cell_position(&self, cell: Vector3i) -> Vector3 {
        to_godot(self.to_world().transform_point3(to_core(cell.to_vector3() + Vector3::new(0.5, 0.0, 0.5))))
    }

    /// The open cell on top of the solid one under a point of the screen, as a `Vector3i`, or null.
    ///
    /// With no solid cells at all, the ground is level 0.
    #[func]
    fn pick_cell(&self, camera: Option<Gd<Camera3D>>, screen_position: Vector2) -> Variant {
        let Some(camera) = camera.filter(|camera| camera.is_inside_tree() && screen_position.is_finite())
        else {
            complain(&self.to_gd(), "pick_cell needs a camera that is in the tree, and a finite position");
            return Variant::nil();
        };
        let to_grid = self.to_world().as_daffine3().inverse();
        let origin = to_grid.transform_point3(to_core(camera.project_ray_origin(screen_position)).as_dvec3());
        let direction =
            to_grid.transform_vector3(to_core(camera.project_ray_normal(screen_position)).as_dvec3());
        self.board()
            .terrain
            .pick(origin, direction)
            .map(|cell| from_cell(cell).to_variant())
            .unwrap_or_default()
    }

    /// `{valid, reason}`. The tests go in this order: the unit, range, sight, content, cost, cooldown.
    #[func(gd_self)]
    fn validate_target(
        this: Gd<Self>,
        unit: Variant,
        cell: Vector3i,
        skill: Option<Gd<GridSkill>>,
    ) -> VarDictionary {
        let verdict = casting::judge(&Handle::new(&this), unit_key(&unit), skill, Some(to_cell(cell)));
        vdict! { "valid" => verdict.is_ok(), "reason" => verdict.map_or_else(|reason| reason as i64, |()| Self::REASON_OK) }
    }

    /// Whether the unit is on the grid, can pay for the skill, and is not waiting for it.
    #[func(gd_self)]
    fn can_use(this: Gd<Self>, unit: Variant, skill: Option<Gd<GridSkill>>) -> bool {
        casting::judge(&Handle::new(&this), unit_key(&unit), skill, None).is_ok()
    }

    /// The cells that pass range, sight and content. Cost and cooldown are `can_use`'s to test.
    #[func]
    fn get_valid_cells(&self, unit: Variant, skill: Option<Gd<GridSkill>>) -> Array<Vector3i> {
        from_cells(&self.valid_cells(unit_key(&unit), None, self.usable(skill.as_ref())))
    }

    /// The same, as if the unit had moved to `from_cell`.
    #[func]
    fn get_valid_cells_from(
        &self,
        unit: Variant,
        from_cell: Vector3i,
        skill: Option<Gd<GridSkill>>,
    ) -> Array<Vector3i> {
        from_cells(&self.valid_cells(unit_key(&unit), Some(to_cell(from_cell)), self.usable(skill.as_ref())))
    }

    /// The skill's area when it is aimed from one cell at another.
    #[func]
    fn get_affected_cells(
        &self,
        source_cell: Vector3i,
        cell: Vector3i,
        skill: Option<Gd<GridSkill>>,
    ) -> Array<Vector3i> {
        from_cells(&self.area(to_cell(source_cell), to_cell(cell), skill.as_ref()))
    }

    /// The units in that area, of every team.
    #[func]
    fn get_units_in_area(
        &self,
        source_cell: Vector3i,
        cell: Vector3i,
        skill: Option<Gd<GridSkill>>,
    ) -> VarArray {
        let cells = self.area(to_cell(source_cell), to_cell(cell), skill.as_ref());
        cells.into_iter().filter_map(|cell| Some(self.get_unit_at(from_cell(cell))?.to_variant())).collect()
    }

    /// While targeting: the cells in range and in sight where a unit is or could be.
    #[func]
    fn get_range_cells(&self) -> Array<Vector3i> {
        from_cells(&self.selected_cells(Some(Wanted::Any)))
    }

    /// While targeting: the area at the hovered cell, whether that is a valid target or not.
    #[func]
    fn get_area_cells(&self) -> Array<Vector3i> {
        from_cells(&self.hovered_area().map(|(cells, _)| cells).unwrap_or_default())
    }

    /// Starts targeting, if the unit `can_use` the skill.
    #[func(gd_self)]
    fn select_skill(this: Gd<Self>, unit: Variant, skill: Option<Gd<GridSkill>>) -> bool {
        casting::select(&Handle::new(&this), unit_key(&unit), skill).is_some()
    }

    /// Moves the cursor to a `Vector3i`, or with null off the grid. It does nothing unless targeting.
    #[func(gd_self)]
    fn hover(mut this: Gd<Self>, cell: Variant) {
        let cursor = cell.try_to().ok().map(to_cell);
        if cursor.is_none() && !cell.is_nil() {
            complain(&this, "hover takes a Vector3i or null");
        } else if this.bind_mut().flow.hover(cursor) {
            casting::tell_highlights(&Handle::new(&this));
        }
    }

    /// Executes the selected skill at the hovered cell. After a refusal, targeting goes on.
    #[func(gd_self)]
    fn confirm(this: Gd<Self>) -> bool {
        casting::confirm(&Handle::new(&this)).is_some()
    }

    /// Stops targeting. It does nothing in the other states.
    #[func(gd_self)]
    fn cancel(this: Gd<Self>) {
        casting::cancel(&Handle::new(&this));
    }

    /// Executes a skill at once, with no targeting and no highlights.
    #[func(gd_self)]
    fn execute(this: Gd<Self>, unit: Variant, skill: Option<Gd<GridSkill>>, cell: Vector3i) -> bool {
        casting::execute(&Handle::new(&this), "execute", unit_key(&unit), skill, to_cell(cell)).is_some()
    }

    /// Ends the executing skill. Called from one of its signals, it waits for the last effect.
    #[func(gd_self)]
    fn finish(this: Gd<Self>) {
        casting::move_on(&Handle::new(&this), false, true);
    }

    /// The turns until the unit can use the skill again.
    #[func]
    fn get_cooldown(&self, unit: Variant, skill: Option<Gd<GridSkill>>) -> i64 {
        skill.map_or(0, |skill| self.board().cooldown(unit_key(&unit), &skill))
    }

    /// Sets those turns, as when loading a saved game.
    #[func]
    fn set_cooldown(&self, unit: Variant, skill: Option<Gd<GridSkill>>, turns: i64) {
        let caster = self.board().caster(unit_key(&unit));
        match caster.zip(skill) {
            Some((caster, skill)) => self.board().set_cooldown(caster.unit, skill, turns),
            None => complain(&self.to_gd(), "set_cooldown needs a skill, and a unit that is on the grid"),
        }
    }

    /// Takes a turn off every cooldown of that team's units.
    #[func]
    fn end_turn(&self, team: i64) {
        self.board().end_turn(team);
    }
}

impl GridTargeter {
    pub(super) fn board(&self) -> MutexGuard<'_, Board<Gd<GridSkill>>> {
        let mut board = self.board.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(map) = self.grid_map.peek().filter(|_| self.map_is_unread.swap(false, Relaxed)) {
            board.terrain = Terrain::default();
            // A GridMap's coordinates have 16 bits, so none is too far.
            map.get_used_cells()
                .iter_shared()
                .for_each(|cell| _ = board.terrain.set_solid(to_cell(cell), true));
        }
        board
    }

    pub(super) fn rules(&self) -> Rules {
        let heights = [self.eye_height.get(), self.center_height.get()];
        Rules { require_floor: self.require_floor, count_height: self.count_height, heights }
    }

    pub(super) fn usable(&self, skill: Option<&Gd<GridSkill>>) -> Option<Skill> {
        GridSkill::read(skill).map_err(|cause| complain(&self.to_gd(), cause)).ok()
    }

    /// From cells to world space. A cell is the box that the map's `local_to_map` gives it, whatever its centring.
    pub(super) fn to_world(&self) -> Affine3A {
        let of_map = |map: Gd<GridMap>| global_pose(&map.clone().upcast()).scaled_local(map.get_cell_size());
        to_affine(self.grid_map.get().map_or(Transform3D::IDENTITY, of_map))
    }

    fn valid_cells(&self, unit: u64, from: Option<Cell>, skill: Option<Skill>) -> Vec<Cell> {
        let board = self.board();
        let Some((caster, skill)) = board.caster(unit).zip(skill) else { return Vec::new() };
        board.valid_cells(&Caster { cell: from.unwrap_or(caster.cell), ..caster }, &skill, &self.rules())
    }

    fn area(&self, source: Cell, cell: Cell, skill: Option<&Gd<GridSkill>>) -> Vec<Cell> {
        let cells = |skill| self.board().affected_cells(source, cell, &skill, &self.rules());
        self.usable(skill).map(cells).unwrap_or_default()
    }

    /// The valid cells of the selected skill, or those that it would have if it wanted something else.
    pub(super) fn selected_cells(&self, wanted: Option<Wanted>) -> Vec<Cell> {
        let Ok(selection) = self.flow.selection() else { return Vec::new() };
        let skill = self.usable(Some(&selection.skill));
        self.valid_cells(
            selection.unit,
            None,
            skill.map(|skill| Skill { wanted: wanted.unwrap_or(skill.wanted), ..skill }),
        )
    }

    /// The area at the hovered cell, and that cell.
    pub(super) fn hovered_area(&self) -> Option<(Vec<Cell>, Cell)> {
        let selection = self.flow.selection().ok()?;
        let (source, cell) = (self.board().caster(selection.unit)?.cell, selection.hovered?);
        Some((self.area(source, cell, Some(&selection.skill)), cell))
    }
}
