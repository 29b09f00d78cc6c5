class_name BladeTrail
extends MeshInstance3D
## A fading ribbon behind a fast blade. The swept path keeps it smooth at any frame rate.

const FADE_SECONDS := 0.3
## Metres a second of the tip, below which there is no ribbon.
const LEAST_SPEED := 22.0
const POSES_A_TICK := 6
const QUAD: Array[Vector2i] = [
	Vector2i(0, 0), Vector2i(0, 1), Vector2i(1, 1), Vector2i(0, 0), Vector2i(1, 1), Vector2i(1, 0)
]

var _sword: CombatHitbox3D
var _last_tick := Engine.get_physics_frames()
## Each is the blade's poses in one frame, and the tick at their end.
var _strips: Array[Dictionary] = []


func _init(sword: CombatHitbox3D) -> void:
	_sword = sword
	top_level = true
	cast_shadow = SHADOW_CASTING_SETTING_OFF
	mesh = ImmediateMesh.new()
	var paint := Props.paint(Color(1.0, 0.95, 0.7, 0.99), true)
	paint.vertex_color_use_as_albedo = true
	paint.cull_mode = BaseMaterial3D.CULL_DISABLED
	material_override = paint


func _process(_delta: float) -> void:
	var tick := Engine.get_physics_frames()
	if tick > _last_tick:
		var poses := _sword.get_sweep_poses(mini(tick - _last_tick, 8) * POSES_A_TICK + 1)
		_strips.append({"poses": poses, "tick": tick})
		_last_tick = tick
	while not _strips.is_empty() and _age(_strips[0]["tick"]) > FADE_SECONDS:
		_strips.pop_front()
	var ribbon := mesh as ImmediateMesh
	ribbon.clear_surfaces()
	for strip: Dictionary in _strips:
		_draw_strip(ribbon, strip["poses"], strip["tick"])


func _age(tick: float) -> float:
	return (_last_tick - tick) / Engine.physics_ticks_per_second


func _draw_strip(ribbon: ImmediateMesh, poses: Array[Transform3D], tick: int) -> void:
	var tip := Vector3.UP * (_sword.shape as CapsuleShape3D).height / 2.0
	var least_move := LEAST_SPEED / Engine.physics_ticks_per_second / POSES_A_TICK
	var is_begun := false
	for index: int in range(1, poses.size()):
		if (poses[index] * tip).distance_to(poses[index - 1] * tip) < least_move:
			continue
		if not is_begun:
			ribbon.surface_begin(Mesh.PRIMITIVE_TRIANGLES)
			is_begun = true
		# A corner's x picks one of the two poses, and its y the tip or the middle of the blade.
		for corner: Vector2i in QUAD:
			var moment := tick - float(poses.size() - index - corner.x) / POSES_A_TICK
			var opacity := maxf(1.0 - _age(moment) / FADE_SECONDS, 0.0) * corner.y
			ribbon.surface_set_color(Color(Color.WHITE, opacity * 0.85))
			ribbon.surface_add_vertex(poses[index - 1 + corner.x] * (tip * corner.y))
	if is_begun:
		ribbon.surface_end()
