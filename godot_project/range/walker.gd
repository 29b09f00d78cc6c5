class_name Walker
extends CharacterBody3D
## A two-legged launcher. Its own torso and pods are in the way of its camera, as they should be.

const SPEED := 12.0

var lock := LockOnTargeter3D.new()
var eye := Node3D.new()


func _init(title: String, at: Vector3) -> void:
	name = title
	position = at
	var steel := Color(0.3, 0.45, 0.65)
	Props.collide(self, Props.box_shape(Vector3(7, 3, 4)), Vector3.UP * 6.5)
	Props.show(self, Props.box(Vector3(3.2, 2.4, 3.6)), steel, Vector3.UP * 6.2)
	for side: float in [-1.0, 1.0]:
		Props.show(self, Props.pill(0.55, 6.0), steel.darkened(0.4), Vector3(side * 1.3, 2.8, 0))
		Props.show(
			self, Props.box(Vector3(1.5, 1.5, 3)), Color.GOLDENROD, Vector3(side * 2.6, 7.4, 0)
		)
	var badge := CombatTarget3D.new()
	badge.team = 1
	lock.name = "Lock"
	lock.position.y = 9.0
	lock.max_origin_offset = 35.0
	eye.position.y = 11.0
	for part: Node in [badge, lock, eye]:
		add_child(part)


func steer(walk: Vector3, look: Vector2, delta: float) -> void:
	rotation.y -= look.x * 0.35 * delta
	eye.rotation.x = clampf(eye.rotation.x - look.y * 0.2 * delta, -0.6, 0.3)
	position += basis * walk * SPEED * delta
	if not multiplayer.is_server():
		_report_place.rpc_id(1, position, rotation.y)


@rpc("any_peer", "unreliable_ordered")
func _report_place(at: Vector3, yaw: float) -> void:
	if (
		multiplayer.get_remote_sender_id() == lock.controlling_peer
		and at.is_finite()
		and is_finite(yaw)
	):
		position = position.move_toward(at, 1.0)
		rotation.y = yaw
