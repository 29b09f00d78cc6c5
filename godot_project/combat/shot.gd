class_name Shot
extends Node3D
## A projectile. It feels ahead with a short cone of its own, and a Slicer's turns to the next foe.

signal struck(victim: Node)
signal bounced(to: Node)

const SPEED := 20.0

var _direction: Vector3
var _damage: Dictionary
var _row: Dictionary
var _range_left: float
var _victims: Array[int] = []
var _feeler := ConeTargeter3D.new()


func _init(direction: Vector3, damage: Dictionary, row: Dictionary) -> void:
	_direction = direction
	_damage = damage
	_row = row
	_range_left = row.hit_h_dist


func _ready() -> void:
	var glow := Props.show(self, Props.ball(0.12), Color(1.0, 0.95, 0.5), Vector3.ZERO, true)
	if _row.bounce_targets > 0:
		glow.scale = Vector3(3.0, 0.3, 3.0)
	_feeler.team = 1
	_feeler.origin_height = 0.0
	_feeler.filter = func(foe: Node) -> bool: return foe.get_instance_id() not in _victims
	add_child(_feeler)


func _physics_process(delta: float) -> void:
	position += _direction * SPEED * delta
	_range_left -= SPEED * delta
	var victim := _nearest_within(0.2)
	if victim:
		_strike(victim)
	if _range_left <= 0.0 or _victims.size() >= _damage.max_targets:
		queue_free()


func _strike(victim: Node3D) -> void:
	_victims.append(victim.get_instance_id())
	struck.emit(victim)
	victim.call("take_hit", _damage.damage, _direction * _damage.knockback, 100, "", 0)
	var next := _nearest_within(_row.bounce_radius) if _row.bounce_targets > 0 else null
	if next and _victims.size() <= _row.bounce_targets:
		_direction = position.direction_to(Vector3(next.position.x, position.y, next.position.z))
		_range_left = _row.bounce_radius + 1.0
		bounced.emit(next)


func _nearest_within(reach: float) -> Node3D:
	_feeler.weapon_overrides = {
		"hit_h_dist": reach, "hit_v_dist": 0, "hit_h_angle_deg": 180, "hit_v_angle_deg": 90
	}
	_feeler.refresh()
	var found := _feeler.get_targets()
	return null if found.is_empty() else found[0]
