class_name Ability
extends AbilityReachProfile
## A raider's attack: a ball that appears ahead of it, and that an archer's sends flying.

var clip: StringName
var _color: Color


func _init(radius: float, flight_speed: float, color: Color, pose: StringName) -> void:
	speed = flight_speed
	lifetime = 0.6 if speed > 0.0 else 0.2
	spawn_target = AbilityReach.SPAWN_FORWARD
	clip = pose
	_color = color
	var hitbox := CombatHitbox3D.new()
	hitbox.shape = Props.sphere_shape(radius)
	scene = PackedScene.new()
	scene.pack(hitbox)
	hitbox.free()


func cast(caster: Node3D, caster_radius: float) -> CombatHitbox3D:
	var hitbox: CombatHitbox3D = scene.instantiate()
	var radius := AbilityReach.get_half_extent(hitbox)
	hitbox.combatant = caster
	hitbox.position = caster.position + Vector3.UP + caster.basis.z * (caster_radius + radius)
	Props.show(hitbox, Props.ball(radius), _color, Vector3.ZERO, true)
	caster.add_sibling(hitbox)
	var flight := hitbox.create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	(
		flight
		. tween_property(hitbox, "position", caster.basis.z * speed * lifetime, lifetime)
		. as_relative()
	)
	flight.tween_callback(hitbox.queue_free)
	return hitbox
