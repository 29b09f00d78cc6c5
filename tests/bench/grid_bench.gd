extends BenchCase
## A floor of 64 x 64, with a wall from one to six cells high on one column in twelve.

const ScriptGrid = preload("script_grid.gd")
const HOME = Vector3i(32, 1, 32)

var _grid := GridTargeter.new()
var _script := ScriptGrid.new()


func _ready():
	add_child(_grid)
	for column in 64 * 64:
		var cell = Vector3i(column >> 6, 0, column & 63)
		var is_wall = random.randi() % 12 == 0 and cell + Vector3i.UP != HOME
		for level in random.randi_range(2, 7) if is_wall else 1:
			_grid.set_solid(cell + Vector3i.UP * level, true)
			_script.set_solid(cell + Vector3i.UP * level)


func bench_valid_cells():
	var skill = _skill(12)
	_grid.place_unit(self, HOME, 1)
	var cells = _grid.get_valid_cells(self, skill)
	require(cells.size() > 50 and cells == _script.valid_cells(HOME, 12), "the same cells")
	await compare(
		"`get_valid_cells`, range 12, %d cells" % cells.size(),
		40,
		time_calls.bind(20, func(): _script.valid_cells(HOME, 12)),
		time_calls.bind(200, func(): _grid.get_valid_cells(self, skill))
	)
	_grid.remove_unit(self)


func bench_threatened_cells():
	var move = _skill(6)
	move.by_route = true
	var attack = _skill(5)
	for patch in 300:
		var cell = Vector3i(random.randi() % 64, 1, random.randi() % 64)
		_grid.set_move_cost(cell, 2)
		_script.set_move_cost(cell, 2)
	var places = {}
	while places.size() < 20:
		var cell = Vector3i(random.randi_range(12, 51), 1, random.randi_range(12, 51))
		if not _grid.is_solid(cell) and _grid.get_unit_at(cell) == null:
			var unit = RefCounted.new()
			_grid.place_unit(unit, cell, 1 + places.size() % 2)
			_script.place_unit(cell, 1 + places.size() % 2)
			places[unit] = cell
	var count = 0
	for unit in places:
		var cells = _grid.get_threatened_cells(unit, move, attack)
		var expected = _script.threatened_cells(places[unit], 6, 5)
		cells.sort()
		expected.sort()
		require(cells.size() > 50 and cells == expected, "the same cells")
		count += cells.size()
	var baseline = func():
		for unit in places:
			_script.threatened_cells(places[unit], 6, 5)
	var ours = func():
		for unit in places:
			_grid.get_threatened_cells(unit, move, attack)
	await compare(
		"`get_threatened_cells` of 20 units, move 6, attack 5, %d cells" % count,
		50,
		time_calls.bind(1, baseline),
		time_calls.bind(20, ours)
	)


func _skill(reach):
	var skill = GridSkill.new()
	skill.min_range = 1
	skill.max_range = reach
	skill.target_type = GridSkill.TARGET_EMPTY
	return skill
