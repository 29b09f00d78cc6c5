class_name RangeMap
extends Control
## The range from above.
##
## A click marks a vehicle or the ground; a right click gives a mark to one pod.

const METRES_PER_PIXEL := 26.0
const PODS := {1: "L", 2: "R"}

var lock: LockOnTargeter3D
var _vehicles: Array[Vehicle]
var _ridge: Rect2


func _init(vehicles: Array[Vehicle], ridge: Rect2) -> void:
	_vehicles = vehicles
	_ridge = ridge
	custom_minimum_size = Vector2(170, 230)


func _process(_delta: float) -> void:
	queue_redraw()


func _gui_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if not click or not click.pressed:
		return
	var is_near := func(at: Vector3) -> bool: return to_map(at).distance_to(click.position) < 7.0
	if click.button_index == MOUSE_BUTTON_RIGHT:
		for mark: LockMark in lock.get_marks():
			if is_near.call(mark.position):
				lock.assign(mark, {1: 2, 2: 3}.get(mark.weapon_mask, 1))
	elif click.button_index == MOUSE_BUTTON_LEFT:
		for vehicle: Vehicle in _vehicles:
			if vehicle.target.alive and is_near.call(vehicle.position):
				lock.mark_target(vehicle)
				return
		var ground := (click.position - to_map(Vector3.ZERO)) * METRES_PER_PIXEL
		lock.mark_point(Vector3(ground.x, 0.0, ground.y))


func _draw() -> void:
	PszPanel.draw_plate(self, size, true)
	var corner := to_map(Vector3(_ridge.position.x, 0.0, _ridge.position.y))
	draw_rect(Rect2(corner, _ridge.size / METRES_PER_PIXEL), Color(0.55, 0.47, 0.35))
	var here := to_map(lock.global_position)
	draw_line(
		here, to_map(lock.global_position - lock.global_basis.z * 1500.0), PszPanel.TEXT_LIGHT
	)
	draw_circle(here, 4.0, Color.WHITE)
	for vehicle: Vehicle in _vehicles:
		if vehicle.target.alive:
			var color := Color.DEEP_SKY_BLUE if vehicle.target.team == 1 else Color.TOMATO
			draw_circle(to_map(vehicle.position), 3.0, color)
	for mark: LockMark in lock.get_marks():
		var at := to_map(mark.position)
		draw_arc(at, 6.0, 0.0, TAU, 16, Color.SPRING_GREEN if mark.locked else Color.GOLD, 1.5)
		var pod: String = PODS.get(mark.weapon_mask, "")
		draw_string(
			get_theme_default_font(), at + Vector2(9, 4), pod, HORIZONTAL_ALIGNMENT_LEFT, -1, 11
		)


func to_map(at: Vector3) -> Vector2:
	return Vector2(size.x / 2.0, size.y - 18.0) + Vector2(at.x, at.z) / METRES_PER_PIXEL
