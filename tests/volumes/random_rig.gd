extends CharacterBody3D
## A fighter with a random animation graph, or a player, and random things that a game does to it.
##
## Each clip has a bone and a hitbox of its own. It puts its bone at (time, 1, 0), so that a blend
## leaves it at (time, 1, 0) times the clip's weight, and the pose alone tells both.

const KINDS = [
	"OneShot",
	"Blend2",
	"Blend3",
	"Add2",
	"Add3",
	"Sub2",
	"TimeScale",
	"TimeSeek",
	"Transition",
	"StateMachine",
	"BlendSpace1D",
	"BlendSpace2D",
]
const WINDOWS = [Vector2(0.4, 0.6), Vector2(0.48, 0.49), Vector2(0.42, 0.5)]

var mixer: AnimationMixer
var hitboxes := []
var windows := []
## What the graph is made of, and what was last done to it, for a failure's message.
var kinds := []
var last_call := ""
var _skeleton := Skeleton3D.new()
var _library := AnimationLibrary.new()
var _calls := {}
var _dice := RandomNumberGenerator.new()


func _init(number):
	_dice.seed = number
	_skeleton.name = "Skeleton"
	add_child(_skeleton)
	if number % 4 == 0:
		_make_player()
	else:
		mixer = AnimationTree.new()
		# A browser's stack holds only a few nested script calls of a debug template.
		var depth = 1 if OS.has_feature("web") else 3
		mixer.tree_root = _branch(KINDS[number % 13 % 12], "parameters/", depth)
	mixer.add_animation_library("", _library)
	mixer.deterministic = true
	mixer.callback_mode_process = _dice.randi_range(0, 2)
	_calls["active"] = func(): mixer.active = false
	add_child(mixer)
	for clip in windows.size():
		var box = CombatHitbox3D.new()
		box.shape = Props.sphere_shape(0.1)
		box.hit_window = "w%d" % clip
		box.independent = true
		add_child(box)
		hitboxes.append(box)


## The clip's time and weight in the present pose.
func read(clip):
	var at = _skeleton.get_bone_pose_position(clip)
	return {time = at.x / at.y if at.y else NAN, weight = at.y}


func advance_if_manual():
	var is_running = mixer.active and (mixer is AnimationTree or mixer.is_playing())
	if is_running and mixer.callback_mode_process == mixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL:
		mixer.advance(1 / 60.0)


## Mostly does nothing. True if it made a call.
func meddle():
	if _dice.randf() > (0.04 if mixer.active else 0.2):
		return false
	if mixer.active:
		last_call = _pick(_calls.keys())
		_calls[last_call].call()
	else:
		last_call = "active again"
		mixer.active = true
	return true


func _pick(choices):
	return choices[_dice.randi() % choices.size()]


func _coin():
	return _dice.randf() < 0.5


func _new_clip():
	var title = "c%d" % windows.size()
	var clip = Animation.new()
	clip.loop_mode = _pick([0, 0, 1, 2])
	clip.add_track(Animation.TYPE_POSITION_3D)
	clip.track_set_path(0, "Skeleton:" + title)
	clip.track_set_interpolation_loop_wrap(0, false)
	for time in [0.0, 1.0]:
		clip.position_track_insert_key(0, time, Vector3(time, 1, 0))
	var window = _pick(WINDOWS)
	clip.add_marker("hitbox:w%d" % windows.size(), window.x)
	clip.add_marker("hitbox:w%d:end" % windows.size(), window.y)
	windows.append(window)
	_skeleton.add_bone(title)
	_library.add_animation(title, clip)
	return title


func _make_player():
	var player = AnimationPlayer.new()
	var clips = [_new_clip(), _new_clip(), _new_clip()]
	mixer = player
	kinds.append("Player")
	player.autoplay = clips[0]
	var seek = func():
		if player.is_playing():
			player.seek(_dice.randf(), _coin())
	_calls = {
		play = func(): player.play(_pick(clips), _pick([0.0, 0.15]), _pick([1.0, 2.0])),
		backwards = func(): player.play_backwards(_pick(clips)),
		queue = func(): player.queue(_pick(clips)),
		section = func(): player.play_section(_pick(clips), _pick([0, 0.2]), _pick([0.35, 0.8])),
		speed = func(): player.speed_scale = _pick([0.0, 0.5, 1.0, 1.0, 2.0, -1.0]),
		seek = seek,
		pause = player.pause,
		stop = player.stop,
	}


func _leaf(path):
	var leaf = Swordsman.leaf(_new_clip())
	leaf.play_mode = _pick([0, 0, 1])
	leaf.advance_on_start = _coin()
	if _dice.randf() < 0.3:
		leaf.use_custom_timeline = true
		leaf.timeline_length = _pick([0.8, 1.0, 1.3])
		leaf.stretch_time_scale = _coin()
		leaf.start_offset = _pick([0.0, 0.1])
		leaf.loop_mode = _pick([0, 1, 2])
	if _dice.randf() < 0.2:
		var clips = [leaf.animation, _new_clip()]
		_calls[path + "swap"] = func(): leaf.animation = _pick(clips)
	return leaf


func _input_node(path, depth):
	return _leaf(path) if depth == 0 or _dice.randf() < 0.6 else _branch(_pick(KINDS), path, depth)


func _setter(parameter, values):
	_calls[parameter] = func(): mixer[parameter] = _pick(values)


func _branch(kind, path, depth):
	var node = ClassDB.instantiate("AnimationNode" + kind)
	kinds.append(kind)
	if "sync" in node:
		node.sync = _coin()
	if kind == "StateMachine":
		return _fill_machine(node, path, depth)
	if kind.begins_with("BlendSpace"):
		return _fill_space(node, path, depth)
	if kind == "Transition":
		node.input_count = 3
	var inputs = []
	for input in node.get_input_count():
		var first_clip = windows.size()
		var input_path = "%sin%d/" % [path, input]
		var is_subtracted = kind == "Sub2" and input == 1
		inputs.append(_input_node(input_path, 0 if is_subtracted else depth - 1))
		if input == 1 and kind in ["OneShot", "Blend2", "Add2"] and _coin():
			node.filter_enabled = true
			for clip in range(first_clip, windows.size()):
				node.set_filter_path("Skeleton:c%d" % clip, true)
	_set_options(kind, node, path + "n/")
	return Swordsman.graph(node, inputs)


func _set_options(kind, node, path):
	match kind:
		"OneShot":
			node.fadein_time = _pick([0.0, 0.1])
			node.fadeout_time = _pick([0.0, 0.2])
			node.mix_mode = _pick([0, 0, 1])
			node.autorestart = _coin()
			node.autorestart_delay = 0.3
			node.break_loop_at_end = _coin()
			_setter(path + "request", [1, 1, 1, 2, 3])
		"Blend2":
			_setter(path + "blend_amount", [0.0, 0.3, 1.0])
		"Blend3":
			_setter(path + "blend_amount", [-1.0, 0.0, 0.7, 1.0])
		"Add2":
			_setter(path + "add_amount", [0.0, 0.3, 1.0])
		"Add3":
			_setter(path + "add_amount", [-1.0, 0.0, 1.0])
		"Sub2":
			_setter(path + "sub_amount", [0.0, 1.0])
		"TimeScale":
			_setter(path + "scale", [0.0, 0.5, 1.0, 1.5, -1.0])
		"TimeSeek":
			node.explicit_elapse = _coin()
			_setter(path + "seek_request", [0.0, 0.2, 0.45, 0.7])
		"Transition":
			node.xfade_time = _pick([0.0, 0.15])
			node.allow_transition_to_self = _coin()
			for input in 3:
				node.set_input_name(input, str(input))
				node.set_input_reset(input, _coin())
				node.set_input_as_auto_advance(input, _coin())
				node.set_input_break_loop_at_end(input, _coin())
			_setter(path + "transition_request", ["0", "1", "2"])


func _fill_machine(machine, path, depth):
	var states = ["a", "b", "c"]
	machine.allow_transition_to_self = _coin()
	machine.reset_ends = _coin()
	machine.state_machine_type = 0 if path == "parameters/" else _pick([0, 1])
	for state in states:
		machine.add_node(state, _input_node("%s%s/" % [path, state], depth - 1))
	for link in [["Start", "a"], ["a", "b"], ["b", "c"], ["c", "a"], ["b", "a"]]:
		var transition = AnimationNodeStateMachineTransition.new()
		var is_entry = link[0] == "Start"
		transition.xfade_time = 0.0 if is_entry else _pick([0.0, 0.15])
		transition.switch_mode = 0 if is_entry else _pick([0, 1, 2])
		transition.reset = _dice.randf() < 0.8
		transition.break_loop_at_end = _coin()
		if is_entry or (transition.switch_mode == transition.SWITCH_MODE_AT_END and _coin()):
			transition.advance_mode = transition.ADVANCE_MODE_AUTO
		machine.add_transition(link[0], link[1], transition)
	for method in ["travel", "start"]:
		_calls[path + method] = func(): mixer[path + "playback"].call(method, _pick(states))
	return machine


func _fill_space(space, path, depth):
	var is_line = space is AnimationNodeBlendSpace1D
	var points = [0.0, 0.5, 1.0] if is_line else [Vector2.ZERO, Vector2.RIGHT, Vector2.DOWN]
	space.blend_mode = _pick([0, 0, 1, 2])
	for index in points.size():
		var point_path = "%s%d/" % [path, index]
		# Godot logs an error when it carries a position straight over to a clip that has never played.
		var node = (
			_branch("TimeScale", point_path, 1)
			if space.blend_mode == space.BLEND_MODE_DISCRETE_CARRY
			else _input_node(point_path, depth - 1)
		)
		space.add_blend_point(node, points[index])
	_setter(path + "blend_position", points + [points[1] * 0.7])
	return space
