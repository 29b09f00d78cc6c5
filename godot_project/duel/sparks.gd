class_name Sparks
## Bursts of sparks at a contact. A faster blow throws more of them, and farther.

const STEEL := Color(1.0, 0.9, 0.55)
const STONE := Color(1.0, 0.7, 0.3)
const WOUND := Color(1.0, 0.35, 0.2)
## Metres a second of a blow that gives the full burst.
const FULL_SPEED := 60.0


static func burst(parent: Node, hit: CombatHit, color: Color) -> void:
	var force := clampf(hit.speed / FULL_SPEED, 0.1, 1.0)
	var sparks := CPUParticles3D.new()
	sparks.mesh = Props.box(Vector3(0.014, 0.11, 0.014))
	sparks.material_override = Props.paint(color, true)
	sparks.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	sparks.amount = roundi(48.0 * force)
	sparks.one_shot = true
	sparks.explosiveness = 1.0
	sparks.lifetime = 0.35
	sparks.preprocess = 0.04
	sparks.particle_flag_align_y = true
	sparks.direction = hit.normal + hit.direction * 0.5
	sparks.spread = 70.0
	sparks.initial_velocity_min = 1.0 + 2.0 * force
	sparks.initial_velocity_max = 2.0 + 7.0 * force
	sparks.position = hit.point
	sparks.finished.connect(sparks.queue_free)
	parent.add_child(sparks)
