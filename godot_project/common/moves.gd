class_name Moves
## The puppet's clips. A pose gives bones' angles in degrees; a bone it leaves out keeps the stance.

const STANCE := {
	"Chest": Vector3(4, 0, 0),
	"ArmR": Vector3(-15, 0, -12),
	"ForearmR": Vector3(-45, 0, 0),
	"HandR": Vector3(15, 0, 0),
	"ArmL": Vector3(-5, 0, 12),
	"ForearmL": Vector3(-35, 0, 0),
	"ThighR": Vector3(-12, 0, -5),
	"ShinR": Vector3(14, 0, 0),
	"ThighL": Vector3(8, 0, 5),
	"ShinL": Vector3(8, 0, 0),
}
const FLINCH := {
	"Chest": Vector3(-28, 0, 0), "Head": Vector3(-20, 0, 0), "ArmL": Vector3(-30, 0, 50)
}
const GUARD := {"ArmL": Vector3(-80, -10, 0), "ForearmL": Vector3(0, 0, -80)}
const CROUCH := {
	"Chest": Vector3(55, 0, 0), "ThighR": Vector3(-70, 0, 0), "ShinL": Vector3(80, 0, 0)
}


static func library() -> AnimationLibrary:
	var clips := {
		"idle": _clip(1.6, {0.0: {}, 0.5: {"Chest": Vector3(8, 0, 0)}, 1.0: {}}, true),
		"run": _clip(0.55, {0.0: _step(1), 0.5: _step(-1), 1.0: _step(1)}, true),
		"attack_1": _attack(_reach(-85, -85), _reach(-80, 65)),
		"attack_2": _attack(_reach(-85, 70), _reach(-80, -80)),
		"attack_3": _attack(_reach(-175, 15), _reach(-50, 15)),
		"shoot":
		_clip(
			0.5, {0.0: {}, 0.2: _reach(-90, 8), 0.4: _reach(-90, 8), 0.55: _reach(-110, 8), 1.0: {}}
		),
		"flinch": _clip(0.4, {0.0: {}, 0.25: FLINCH, 1.0: {}}),
		"guard": _clip(1.0, {0.0: GUARD, 1.0: GUARD}, true),
		"raise_guard": _clip(0.3, {0.0: {}, 0.25: GUARD, 1.0: GUARD}),
		"dodge": _clip(0.45, {0.0: {}, 0.2: CROUCH, 0.8: CROUCH, 1.0: {}}),
	}
	_mark(clips["raise_guard"], "hurtbox:parry", 0.0, 0.22)
	_mark(clips["dodge"], "hurtbox:dodge", 0.0, 0.33)
	var all := AnimationLibrary.new()
	for title: String in clips:
		all.add_animation(title, clips[title])
	return all


static func _step(side: int) -> Dictionary:
	return {
		"Chest": Vector3(14, 8 * side, 0),
		"ThighR": Vector3(-42 * side, 0, 0),
		"ThighL": Vector3(42 * side, 0, 0),
		"ShinR": Vector3(35 - 22 * side, 0, 0),
		"ShinL": Vector3(35 + 22 * side, 0, 0),
		"ArmL": Vector3(-35 * side, 0, 10),
	}


## The weapon arm held straight, with the blade in line.
static func _reach(pitch: float, yaw: float) -> Dictionary:
	return {
		"Chest": Vector3(6, yaw * 0.35, 0),
		"ArmR": Vector3(pitch, yaw * 0.65, 0),
		"ForearmR": Vector3.ZERO,
		"HandR": Vector3(85, 0, 0),
		"ThighR": Vector3(-30, 0, -5),
		"ThighL": Vector3(22, 0, 5),
	}


static func _attack(from: Dictionary, to: Dictionary) -> Animation:
	var clip := _clip(0.6, {0.0: {}, 0.25: from, 0.34: from, 0.46: to, 0.7: to, 1.0: {}})
	_mark(clip, "hitbox:swing", 0.2, 0.3)
	return clip


static func _mark(clip: Animation, window: String, start: float, end: float) -> void:
	clip.add_marker(window, start)
	clip.add_marker(window + ":end", end)


## `poses` maps a fraction of the clip to a pose.
static func _clip(seconds: float, poses: Dictionary, looping := false) -> Animation:
	var clip := Animation.new()
	clip.length = seconds
	clip.loop_mode = Animation.LOOP_LINEAR if looping else Animation.LOOP_NONE
	for bone: String in STANCE.keys() + ["Head"]:
		var track := clip.add_track(Animation.TYPE_ROTATION_3D)
		clip.track_set_path(track, "Skeleton:" + bone)
		for fraction: float in poses:
			var angles: Vector3 = poses[fraction].get(bone, STANCE.get(bone, Vector3.ZERO))
			var turn := Quaternion.from_euler(angles * PI / 180.0)
			clip.rotation_track_insert_key(track, fraction * seconds, turn)
	return clip
