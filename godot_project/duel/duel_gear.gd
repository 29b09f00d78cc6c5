class_name DuelGear
extends RefCounted
## A duelist's boxes. The clips' markers switch them on and off, so no script does.

## The shield covers the whole body, and its arc decides which blows it takes.
const GUARD_DEGREES := 65.0

var sword := CombatHitbox3D.new()
var shield := CombatHurtbox3D.new()
var parry := CombatHurtbox3D.new()
var limbs: Array[CombatHurtbox3D] = []
## The blade's paint, which glows as a blow is wound up.
var steel: StandardMaterial3D


func _init(puppet: Puppet, blade_length: float) -> void:
	_add_limbs(puppet)
	_add_shield(puppet)
	_add_sword(puppet, blade_length)


func _add_limbs(puppet: Puppet) -> void:
	for bone: String in Puppet.BONES:
		var hurtbox := Puppet.make_hurtbox(bone)
		hurtbox.tag = bone
		hurtbox.priority = 1 if bone == "Head" else 0
		limbs.append(hurtbox)
		puppet.skeleton.add_child(hurtbox)


func _add_shield(puppet: Puppet) -> void:
	shield.tag = &"shield"
	shield.priority = 2
	shield.clip_windows = {"raise_guard": [Vector2(0.0, 0.3)], "guard": [Vector2(0.0, 1.0)]}
	parry.tag = &"parry"
	parry.priority = 3
	parry.hurt_window = &"parry"
	for box: CombatHurtbox3D in [shield, parry]:
		box.shape = Props.capsule_shape(0.62, 2.0)
		box.position = Vector3(0.0, 1.1, 0.15)
		box.guard_half_angle_deg = GUARD_DEGREES
		puppet.add_child(box)
	var plate := Props.box(Vector3(0.06, 0.6, 0.6))
	Props.show(puppet.socket("ForearmL"), plate, Color.LIGHT_STEEL_BLUE, Vector3(0.1, -0.16, 0.0))


func _add_sword(puppet: Puppet, length: float) -> void:
	sword.tag = &"sword"
	sword.body_mask = 3
	sword.stops_at_walls = false
	sword.stops_at_fighters = false
	sword.clashes = true
	steel = puppet.wield(sword, length).material_override
