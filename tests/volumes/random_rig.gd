extends CharacterBody3D
## A fighter with a random animation graph, or a player, and random things that a game does to it.
##
## Each clip has a bone and a hitbox of its own. It puts its bone at (time, 1, 0), so that a blend
## leaves it at (time, 1, 0) times the clip's weight, and the pose alone tells both.

const Dice = preload("random_dice.gd")
const Graph = preload("random_graph.gd")
const WINDOWS = [Vector2(0.4, 0.6), Vector2(0.48, 0.49), Vector2(0.42, 0.5)]

var mixer: AnimationMixer
var hitboxes := []
var windows := []
## What the graph is made of, and what was last done to it, for a failure's message.
var kinds := []
var last_call := ""
var _skeleton := Skeleton3D.new()
var _library := AnimationLibrary.new()
var _dice: Dice
var _graph: Graph


func _init(number):
	_dice = Dice.new(number)
	_skeleton.name = "Skeleton"
	add_child(_skeleton)
	if number % 4 == 0:
		_make_player()
	else:
		_make_tree(Graph.KINDS[number % 13 % 12])
	_dice.invoke(mixer, "add_animation_library", [[""], [_library]])
	mixer.deterministic = true
	_dice.vary(mixer, {callback_mode_process = [0, 1, 2]})
	_dice.calls["active"] = _dice.choose.bind(mixer, "active", [false])
	_dice.calls["libraries"] = _change_libraries
	_dice.offer(mixer, "clear_caches")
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
		_dice.invoke(mixer, "advance", [[1 / 60.0]])


## Mostly does nothing. True if it made a call.
func meddle():
	if not _dice.chance(0.05 if mixer.active else 0.2):
		return false
	if mixer.active:
		last_call = _dice.pick(_dice.calls.keys())
		_dice.calls[last_call].call()
	else:
		last_call = "active again"
		mixer.active = true
	return true


func new_clip():
	var title = "c%d" % windows.size()
	var clip = Animation.new()
	clip.loop_mode = _dice.pick([0, 0, 1, 2])
	clip.add_track(Animation.TYPE_POSITION_3D)
	clip.track_set_path(0, "Skeleton:" + title)
	clip.track_set_interpolation_loop_wrap(0, false)
	for time in [0.0, 1.0]:
		clip.position_track_insert_key(0, time, Vector3(time, 1, 0))
	var window = _dice.pick(WINDOWS)
	clip.add_marker("hitbox:w%d" % windows.size(), window.x)
	clip.add_marker("hitbox:w%d:end" % windows.size(), window.y)
	clip.add_marker("early", 0.2)
	clip.add_marker("late", 0.8)
	windows.append(window)
	_skeleton.add_bone(title)
	_library.add_animation(title, clip)
	return title


## The calls hold the dice that hold them.
func _notification(what):
	if what == NOTIFICATION_PREDELETE:
		_dice.calls.clear()


func _make_tree(kind):
	mixer = AnimationTree.new()
	_graph = Graph.new(self, _dice)
	var root = _graph.branch(kind, "parameters/", 3)
	_dice.choose(mixer, "tree_root", [root])
	var replant = func():
		_dice.choose(mixer, "tree_root", [null])
		_dice.choose(mixer, "tree_root", [root])
	_dice.calls["replant"] = replant


func _change_libraries():
	if mixer.has_animation_library("spare"):
		_dice.invoke(mixer, "remove_animation_library", [["spare"]])
	else:
		mixer.add_animation_library("new", AnimationLibrary.new())
		_dice.invoke(mixer, "rename_animation_library", [["new"], ["spare"]])


func _make_player():
	var clips = [new_clip(), new_clip(), new_clip()]
	var fades = [0.0, 0.15]
	var times = [[0, 0.2], [0.35, 0.8]]
	var markers = [["", "early"], ["", "late"]]
	mixer = AnimationPlayer.new()
	kinds.append("Player")
	_dice.choose(mixer, "autoplay", clips)
	_dice.vary(mixer, {speed_scale = [0.0, 0.5, 1.0, 1.0, 1.0, 2.0, -1.0]})
	_dice.vary(mixer, {playback_default_blend_time = fades, playback_auto_capture = [true, false]})
	for property in ["current_animation", "assigned_animation"]:
		_dice.calls[property] = _dice.choose.bind(mixer, property, clips)
	var offers = {
		play = [clips, fades, [1.0, 2.0]],
		play_backwards = [clips],
		play_with_capture = [clips],
		play_section = [clips] + times,
		play_section_backwards = [clips] + times,
		play_section_with_markers = [clips] + markers,
		play_section_with_markers_backwards = [clips] + markers,
		queue = [clips],
		clear_queue = [],
		animation_set_next = [clips, clips + [""]],
		set_blend_time = [clips, clips, fades],
		reset_section = [],
		pause = [],
		stop = [[false, true]],
	}
	for method in offers:
		_dice.offer(mixer, method, offers[method])
	var while_playing = {
		seek = [range(20).map(func(_index): return _dice.fraction()), [false, true]],
		set_section = times,
		set_section_with_markers = markers,
	}
	for method in while_playing:
		_dice.calls[method] = _invoke_if_playing.bind(method, while_playing[method])


func _invoke_if_playing(method, choices):
	if mixer.is_playing():
		_dice.invoke(mixer, method, choices)
