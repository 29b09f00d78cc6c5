## The grid's rules in typed GDScript, as a baseline: flat arrays, cheap tests first.

const SIZE := Vector3i(64, 8, 64)
const PARTS := 1000
const NEVER := 1 << 62
const WAYS: Array[Vector3i] = [Vector3i.RIGHT, Vector3i.BACK, Vector3i.LEFT, Vector3i.FORWARD]

var _solid := PackedByteArray()
var _teams := PackedByteArray()
var _costs := PackedFloat32Array()


func _init() -> void:
	_solid.resize(SIZE.x * SIZE.y * SIZE.z)
	_teams.resize(_solid.size())
	_costs.resize(_solid.size())
	_costs.fill(1.0)


func set_solid(cell: Vector3i) -> void:
	_solid[cell.x << 9 | cell.z << 3 | cell.y] = 1


func set_move_cost(cell: Vector3i, cost: float) -> void:
	_costs[cell.x << 9 | cell.z << 3 | cell.y] = cost


func place_unit(cell: Vector3i, team: int) -> void:
	_teams[cell.x << 9 | cell.z << 3 | cell.y] = team


## A cell that one place has in sight is not tested again.
func threatened_cells(start: Vector3i, move: int, reach: int) -> Array[Vector3i]:
	var cells: Array[Vector3i] = []
	var is_found := PackedByteArray()
	is_found.resize(_solid.size())
	for from: Vector3i in _walk(start, move):
		if from != start and _teams[from.x << 9 | from.z << 3 | from.y] != 0:
			continue
		for x: int in range(-reach, reach + 1):
			var across := reach - absi(x)
			for z: int in range(-across, across + 1):
				var rise := across - absi(z)
				var column := (from.x + x) << 9 | (from.z + z) << 3
				for y: int in range(maxi(1, from.y - rise), mini(SIZE.y, from.y + rise + 1)):
					var index := column + y
					if _solid[index - 1] == 1 and _solid[index] == 0 and is_found[index] == 0:
						var cell := Vector3i(from.x + x, y, from.z + z)
						if cell != from and _sees(from, cell):
							is_found[index] = 1
							cells.append(cell)
	return cells


## The whole range must lie inside the map.
func valid_cells(from: Vector3i, reach: int) -> Array[Vector3i]:
	var cells: Array[Vector3i] = []
	for x: int in range(-reach, reach + 1):
		var across := reach - absi(x)
		for z: int in range(-across, across + 1):
			var rise := across - absi(z)
			var column := (from.x + x) << 9 | (from.z + z) << 3
			for y: int in range(maxi(1, from.y - rise), mini(SIZE.y, from.y + rise + 1)):
				if _solid[column + y] == 0 and _solid[column + y - 1] == 1:
					var cell := Vector3i(from.x + x, y, from.z + z)
					if cell != from and _sees(from, cell):
						cells.append(cell)
	return cells


## The cost of each cell in reach, by steps that rise or drop a level at most. The map has no roofs.
func _walk(start: Vector3i, budget: float) -> Dictionary[Vector3i, float]:
	var team := _teams[start.x << 9 | start.z << 3 | start.y]
	var costs: Dictionary[Vector3i, float] = {start: 0.0}
	var queue: Array[Vector3i] = [start]
	for from: Vector3i in queue:
		for way: Vector3i in WAYS:
			for y: int in range(maxi(1, from.y - 1), mini(SIZE.y, from.y + 2)):
				var index := (from.x + way.x) << 9 | (from.z + way.z) << 3 | y
				if _solid[index - 1] == 0 or _solid[index] == 1 or _teams[index] == 3 - team:
					continue
				var cell := Vector3i(from.x + way.x, y, from.z + way.z)
				var cost := costs[from] + _costs[index]
				if cost <= budget and cost < costs.get(cell, INF):
					costs[cell] = cost
					queue.append(cell)
	return costs


## From 0.9 of a cell above the floor of one to the middle of the other.
func _sees(cell: Vector3i, to: Vector3i) -> bool:
	var way := (to - cell) * PARTS - Vector3i(0, 400, 0)
	var step := way.sign()
	var length := way.abs().maxi(1)
	var pace_x := length.y * length.z
	var pace_y := length.x * length.z
	var pace_z := length.x * length.y
	var next_x := 500 * pace_x if step.x != 0 else NEVER
	var next_y := (100 if step.y > 0 else 900) * pace_y
	var next_z := 500 * pace_z if step.z != 0 else NEVER
	while cell != to:
		var soonest := mini(next_x, mini(next_y, next_z))
		var jump := Vector3i.ZERO
		if next_x == soonest:
			jump.x = step.x
			next_x += pace_x * PARTS
		if next_y == soonest:
			jump.y = step.y
			next_y += pace_y * PARTS
		if next_z == soonest:
			jump.z = step.z
			next_z += pace_z * PARTS
		if jump.length_squared() > 1 and not _has_way_round(cell, jump):
			return false
		cell += jump
		if _solid[cell.x << 9 | cell.z << 3 | cell.y] == 1:
			return false
	return true


func _has_way_round(cell: Vector3i, jump: Vector3i) -> bool:
	for axis: int in 3:
		var step := Vector3i.ZERO
		step[axis] = jump[axis]
		var next := cell + step
		if step == jump:
			return true
		if next != cell and _solid[next.x << 9 | next.z << 3 | next.y] == 0:
			if _has_way_round(next, jump - step):
				return true
	return false
