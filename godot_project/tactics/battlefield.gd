class_name Battlefield
extends GridMap
## The map of the tactics room. Each digit is the number of solid cells above the ground.

const HEIGHTS: PackedStringArray = [
	"222000030000",
	"222100030000",
	"221000000000",
	"000000100000",
	"000030100100",
	"000030000100",
	"001000000000",
	"001000110000",
]
const COLORS: Array[Color] = [
	Color(0.36, 0.5, 0.36), Color(0.62, 0.5, 0.33), Color(0.5, 0.56, 0.64), Color(0.42, 0.4, 0.46)
]


func _init() -> void:
	cell_size = Vector3(1.5, 0.75, 1.5)
	mesh_library = MeshLibrary.new()
	for item: int in COLORS.size():
		var block := Props.box(cell_size * Vector3(0.97, 1.0, 0.97))
		block.material = Props.paint(COLORS[item])
		mesh_library.create_item(item)
		mesh_library.set_item_mesh(item, block)
	for z: int in HEIGHTS.size():
		for x: int in HEIGHTS[z].length():
			var height := top(x, z).y
			for y: int in range(-1, height):
				set_cell_item(Vector3i(x, y, z), 0 if y < 0 else height)


## The open cell on top of a column, or of the nearest one.
static func top(x: int, z: int) -> Vector3i:
	z = clampi(z, 0, HEIGHTS.size() - 1)
	x = clampi(x, 0, HEIGHTS[z].length() - 1)
	return Vector3i(x, int(HEIGHTS[z][x]), z)
