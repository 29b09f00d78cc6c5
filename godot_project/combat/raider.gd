class_name Raider
extends Foe
## An enemy that closes in and strikes back.

const SPEED := 1.8
const NOTICE_RANGE := 7.0

var _puppet := Puppet.new(Color(0.9, 0.3, 0.25))
var _targeter := ConeTargeter3D.new()
var _swing := ConeSwing.new()
var _rest := 1.0


func _init() -> void:
	super("Raider", 90)
	Props.collide(self, Props.capsule_shape(0.35, 1.7), Vector3.UP * 0.85)
	_targeter.weapon_type = 3
	_targeter.add_child(_swing)
	add_child(_targeter)
	add_child(_puppet)


func _physics_process(delta: float) -> void:
	_rest -= delta
	var gap := (get_tree().get_first_node_in_group("player") as Node3D).position - position
	velocity = velocity.move_toward(Vector3.ZERO, 25.0 * delta)
	if _rest <= 0.0 and gap.length() < NOTICE_RANGE:
		rotation.y = atan2(gap.x, gap.z)
		_puppet.stride(true)
		velocity = gap.normalized() * SPEED
		if gap.length() < 1.6:
			_swing.start(1, 1.2, {"damage": 8, "hits": 1})
			_puppet.perform("attack_3", 1.2)
			_rest = 2.2
	elif not _puppet.player.is_playing() or _rest <= 0.0:
		_puppet.stride(false)
	move_and_slide()


func _react(knockback: Vector3) -> void:
	velocity = knockback
	_swing.interrupt()
	_puppet.perform("flinch", 0.4)
	_rest = 0.7
