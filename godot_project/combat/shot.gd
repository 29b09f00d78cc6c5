class_name Shot
extends Node3D
## A projectile. Its shooter's targeter tells it what is near, and a Slicer's chains on.

signal struck(victim: Node)
signal chained(to: Node)

const SPEED := 20.0
const RADIUS := 0.3

var _targeter: ConeTargeter3D
var _direction: Vector3
var _damage: Dictionary
var _row: Dictionary
var _range_left: float
var _victims: Array[int] = []


func _init(targeter: ConeTargeter3D, heading: Vector3, damage: Dictionary, row: Dictionary) -> void:
	_targeter = targeter
	_direction = heading
	_damage = damage
	_row = row
	_range_left = row.hit_h_dist


func _ready() -> void:
	var glow := Props.show(self, Props.ball(0.12), Color(1.0, 0.95, 0.5), Vector3.ZERO, true)
	if _row.bounce_targets > 0:
		glow.scale = Vector3(3.0, 0.3, 3.0)


func _physics_process(delta: float) -> void:
	position += _direction * SPEED * delta
	_range_left -= SPEED * delta
	var victim := _nearest_new_foe(RADIUS)
	if victim:
		_strike(victim)
	if _range_left <= 0.0 or _victims.size() >= _damage.max_targets:
		queue_free()


func _strike(victim: Node) -> void:
	_victims.append(victim.get_instance_id())
	struck.emit(victim)
	var part := _targeter.get_part(victim)
	var receiver := part if part.has_method("take_hit") else victim
	receiver.call("take_hit", _damage.damage, _direction * _damage.knockback, 100, "", 0)
	var next := _nearest_new_foe(_row.bounce_radius)
	if next and _victims.size() <= _row.bounce_targets:
		var aim := _targeter.get_part(next) as CombatTarget3D
		_direction = position.direction_to(aim.global_position + Vector3.UP * aim.height / 2.0)
		_range_left = _row.bounce_radius + 1.0
		chained.emit(next)


func _nearest_new_foe(radius: float) -> Node:
	for foe: Node in _targeter.get_targets_near(position, radius):
		if foe.get_instance_id() not in _victims:
			return foe
	return null
