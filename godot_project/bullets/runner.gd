class_name Runner
extends Puppet
## A fighter that runs where it is told, and flushes red when it is struck.

const SPEED := 4.5

var wounds := 0
var _flush := 0.0
var _skin: StandardMaterial3D


func _ready() -> void:
	_skin = (skeleton.get_child(0) as MeshInstance3D).material_override
	for hurtbox: CombatHurtbox3D in CombatRig.generate_hurtboxes(skeleton):
		hurtbox.hit_received.connect(_on_struck)


## `way` is at most of unit length.
func run(way: Vector3, delta: float) -> void:
	position = (position + way * SPEED * delta).limit_length(21.0)
	if not way.is_zero_approx():
		rotation.y = lerp_angle(rotation.y, atan2(way.x, way.z), 0.25)
	stride(not way.is_zero_approx())
	_flush = maxf(_flush - delta * 6.0, 0.0)
	_skin.albedo_color = Color.WHITE.lerp(Color(1.6, 0.3, 0.3), _flush)


func _on_struck(_hit: CombatHit) -> void:
	wounds += 1
	_flush = 1.0
