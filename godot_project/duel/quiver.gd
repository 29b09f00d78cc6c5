class_name Quiver
extends Node3D
## A pool of arrows. Each is a small hitbox that crosses most of a metre in a tick.

signal happened(event: String)

const SIZE := 6
const SPEED := 45.0

var _next := 0


func _init(archer: Node) -> void:
	for index: int in SIZE:
		var arrow := CombatHitbox3D.new()
		arrow.tag = &"arrow"
		arrow.shape = Props.sphere_shape(0.03)
		arrow.combatant = archer
		arrow.independent = true
		arrow.max_victims = 1
		arrow.body_mask = 1
		arrow.payload = 8
		arrow.enabled = false
		arrow.hide()
		arrow.hit_landed.connect(_on_arrow_landed)
		arrow.blocked.connect(_on_arrow_blocked)
		Props.show(arrow, Props.box(Vector3(0.03, 0.03, 0.7)), Color.WHEAT, Vector3.BACK * 0.35)
		add_child(arrow)


func _physics_process(delta: float) -> void:
	for arrow: CombatHitbox3D in get_children():
		if arrow.enabled:
			arrow.position -= arrow.basis.z * SPEED * delta


func loose(from: Vector3, toward: Vector3) -> void:
	var arrow: CombatHitbox3D = get_child(_next)
	_next = (_next + 1) % SIZE
	arrow.look_at_from_position(from, toward)
	arrow.enabled = true
	arrow.reset_sweep()
	arrow.begin_swing()
	arrow.show()


func _on_arrow_landed(hit: CombatHit) -> void:
	hit.hitbox.enabled = false
	hit.hitbox.hide()


func _on_arrow_blocked(hit: CombatHit) -> void:
	hit.hitbox.enabled = false
	hit.hitbox.position = hit.point
	happened.emit("An arrow stuck in a wall")
