class_name Vehicle
extends AnimatableBody3D
## Drives to and fro. Its place depends on the clock alone, so every peer has it in the same spot.

const SWAY := 160.0
const SIZE := Vector3(22, 9, 12)

var target := CombatTarget3D.new()
var _home: Vector3


func _init(title: String, team: int, home: Vector3) -> void:
	name = title
	_home = home
	sync_to_physics = false
	target.team = team
	target.radius = SIZE.x / 2.0
	target.height = SIZE.y * 1.4
	add_child(target)
	var color := Color(0.2, 0.5, 0.95) if team == 1 else Color(0.85, 0.2, 0.15)
	Props.collide(self, Props.box_shape(SIZE), Vector3.UP * SIZE.y / 2.0)
	Props.show(self, Props.box(SIZE), color, Vector3.UP * SIZE.y / 2.0)
	Props.show(self, Props.box(SIZE * 0.5), color.darkened(0.3), Vector3.UP * SIZE.y * 1.2)
	Props.show(self, Props.box(Vector3(16, 1.4, 1.4)), color.darkened(0.5), Vector3(10, 11, 0))


func drive(clock: float) -> void:
	position = _home + Vector3.RIGHT * SWAY * sin(clock * 0.12 + _home.z)
	visible = target.alive
	collision_layer = int(target.alive)
