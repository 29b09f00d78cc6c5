class_name Raider
extends Foe
## An enemy that closes in until its ability can reach, and then strikes.

const SPEED := 1.8
const RADIUS := 0.35
const NOTICE_RANGE := 10.0
const WIND_UP := 0.5
## Each kind's colour, then its ability's radius, speed, colour and clip.
const KINDS := {
	"Puncher": [Color(0.9, 0.3, 0.25), 0.35, 0.0, Color(1.0, 0.9, 0.8, 0.5), &"attack_1"],
	"Caster": [Color(0.65, 0.35, 0.85), 1.3, 0.0, Color(1.0, 0.5, 0.1, 0.45), &"attack_3"],
	"Archer": [Color(0.9, 0.6, 0.15), 0.1, 11.0, Color(1.0, 0.3, 0.2), &"shoot"],
}

var _kind: String
var _puppet: Puppet
var _ability: Ability
var _rest := 1.0
var _wind_up := INF


func _init(kind: String) -> void:
	super(kind, 90)
	var traits: Array = KINDS[kind]
	_kind = kind
	_puppet = Puppet.new(traits[0])
	_ability = Ability.new(traits[1], traits[2], traits[3], traits[4])
	Props.collide(self, Props.capsule_shape(RADIUS, 1.7), Vector3.UP * 0.85)
	add_child(_puppet)


func _physics_process(delta: float) -> void:
	_rest -= delta
	_wind_up -= delta
	var gap := (get_tree().get_first_node_in_group("player") as Node3D).position - position
	velocity = velocity.move_toward(Vector3.ZERO, 25.0 * delta)
	if _wind_up <= 0.0:
		_wind_up = INF
		_ability.cast(self, RADIUS).hit_landed.connect(_on_hit_landed)
	if _rest <= 0.0 and gap.length() < NOTICE_RANGE:
		rotation.y = atan2(gap.x, gap.z)
		_puppet.stride(true)
		velocity = gap.normalized() * SPEED
		if gap.length() <= AbilityReach.resolve(_ability, RADIUS):
			happened.emit("%s attacks from %.1f m" % [_kind, gap.length()])
			_puppet.perform(_ability.clip, WIND_UP / 0.4)
			_wind_up = WIND_UP
			_rest = 3.0
	elif not _puppet.player.is_playing() or _rest <= 0.0:
		_puppet.stride(false)
	move_and_slide()


func _on_hit_landed(hit: CombatHit) -> void:
	happened.emit(_kind + " struck the hero")
	(hit.victim as Hero).take_hit(8, basis.z * 2.0, 100, "", 0)


func _react(knockback: Vector3) -> void:
	velocity = knockback
	_puppet.perform("flinch", 0.4)
	_wind_up = INF
	_rest = 0.7
