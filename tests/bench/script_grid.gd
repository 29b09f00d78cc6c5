## The rules for an empty cell in typed GDScript, as a baseline: a flat array, cheap tests first.

const SIZE := Vector3i(64, 8, 64)
const PARTS := 1000
const NEVER := 1 << 62

var _solid := PackedByteArray()


func _init() -> void:
	_solid.resize(SIZE.x * SIZE.y * SIZE.z)


func set_solid(cell: Vector3i) -> void:
	_solid[cell.x << 9 | cell.z << 3 | cell.y] = 1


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
