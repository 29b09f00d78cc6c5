class_name DuelCamera
extends Node
## Follows the hero from behind. Under a lock it swings round, and backs off until both are in view.

## Radians by which it stands beside the line between the two, so that neither hides the other.
const SHOULDER := 0.62

## The locked foe, if there is one.
var foe: Node3D
## Radians. At 0 it looks along -Z.
var yaw := 0.0
var _camera: Camera3D
var _hero: Node3D
var _focus: Vector3
var _distance := 6.0


func _init(camera: Camera3D, hero: Node3D) -> void:
	_camera = camera
	_hero = hero
	_focus = hero.position
	camera.fov = 45.0


func _process(delta: float) -> void:
	var focus := _hero.position
	var distance := 6.0
	var ease_in := 1.0 - exp(-6.0 * delta)
	if is_instance_valid(foe):
		var gap := foe.position - _hero.position
		yaw = lerp_angle(yaw, atan2(-gap.x, -gap.z) + SHOULDER, ease_in)
		focus += gap * 0.45
		distance = 3.6 + gap.length() * 0.75
	else:
		yaw -= Input.get_axis("look_left", "look_right") * 2.5 * delta
	_focus = _focus.lerp(focus, ease_in)
	_distance = lerpf(_distance, distance, ease_in)
	var middle := _focus + Vector3.UP * 1.1
	var back := Vector3(0.0, 0.38, 0.92).rotated(Vector3.UP, yaw)
	_camera.look_at_from_position(middle + back * _distance, middle)
