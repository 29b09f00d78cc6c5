extends BenchCase

const ScriptGrid = preload("script_grid.gd")
const HOME = Vector3i(32, 1, 32)


## A floor, with a wall from one to six cells high on one column in twelve.
func bench_valid_cells():
	var grid = GridTargeter.new()
	var script = ScriptGrid.new()
	add_child(grid)
	for column in 64 * 64:
		var cell = Vector3i(column >> 6, 0, column & 63)
		var is_wall = random.randi() % 12 == 0 and cell + Vector3i.UP != HOME
		for level in random.randi_range(2, 7) if is_wall else 1:
			grid.set_solid(cell + Vector3i.UP * level, true)
			script.set_solid(cell + Vector3i.UP * level)
	var skill = GridSkill.new()
	skill.min_range = 1
	skill.max_range = 12
	skill.target_type = GridSkill.TARGET_EMPTY
	grid.place_unit(self, HOME, 1)
	var cells = grid.get_valid_cells(self, skill)
	require(cells.size() > 50 and cells == script.valid_cells(HOME, 12), "the same cells")
	await compare(
		"`get_valid_cells`, range 12, %d cells" % cells.size(),
		30,
		time_calls.bind(20, func(): script.valid_cells(HOME, 12)),
		time_calls.bind(200, func(): grid.get_valid_cells(self, skill))
	)
