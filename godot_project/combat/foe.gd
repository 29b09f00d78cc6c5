class_name Foe
extends CharacterBody3D
## Anything in the combat room that has HP. Hitcone finds and strikes it; the health is kept here.

signal happened(event: String)
signal died

var target := CombatTarget3D.new()
## What a ConeSwing calls `take_hit` on.
var hurtbox: Object = self


func _init(title: String, hp: int) -> void:
	name = title
	motion_mode = MOTION_MODE_FLOATING
	axis_lock_linear_y = true
	target.display_name = title
	target.team = 2
	target.max_hp = hp
	target.hp = hp
	add_child(target)


func take_hit(
	damage: int, knockback: Vector3, _accuracy: int, _element: String, _level: int
) -> void:
	if not target.alive:
		return
	var above := Vector3(randf_range(-0.3, 0.3), target.height + 0.3, 0)
	Props.shout(get_parent(), str(damage), position + above, Color(1.0, 0.95, 0.6))
	target.hp = maxi(target.hp - damage, 0)
	target.alive = target.hp > 0
	_react(knockback)
	if not target.alive:
		died.emit()
		queue_free()


func _react(_knockback: Vector3) -> void:
	pass
