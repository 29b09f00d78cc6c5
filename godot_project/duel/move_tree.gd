class_name MoveTree
extends AnimationTree
## A duelist's state machine, with one state for each of the puppet's clips.

const COMBO: Array[StringName] = [&"attack_1", &"attack_2", &"attack_3"]

var playback: AnimationNodeStateMachinePlayback:
	get:
		return get("parameters/moves/playback")


func _init(clips: PackedStringArray) -> void:
	var machine := AnimationNodeStateMachine.new()
	for clip: String in clips:
		var node := AnimationNodeAnimation.new()
		node.animation = clip
		machine.add_node(clip, node)
	var start := _link(machine, &"Start", &"idle")
	start.xfade_time = 0.0
	start.advance_mode = AnimationNodeStateMachineTransition.ADVANCE_MODE_AUTO
	_link(machine, &"idle", &"run")
	_link(machine, &"run", &"idle")
	for clip: StringName in COMBO + [&"dodge", &"flinch", &"shoot", &"raise_guard"]:
		var ending := _link(machine, clip, &"guard" if clip == &"raise_guard" else &"idle")
		ending.advance_mode = AnimationNodeStateMachineTransition.ADVANCE_MODE_AUTO
		ending.switch_mode = AnimationNodeStateMachineTransition.SWITCH_MODE_AT_END
	var graph := AnimationNodeBlendTree.new()
	graph.add_node(&"moves", machine)
	graph.add_node(&"tempo", AnimationNodeTimeScale.new())
	graph.connect_node(&"tempo", 0, &"moves")
	graph.connect_node(&"output", 0, &"tempo")
	tree_root = graph
	anim_player = ^"../AnimationPlayer"


## The state that it is in, or is on its way to.
func state() -> StringName:
	var path := playback.get_travel_path()
	return playback.get_current_node() if path.is_empty() else path[-1]


func go(next: StringName) -> void:
	playback.start(next)
	# The playback names its new state only after the next frame, and that tick must not walk over it.
	advance(0.0)


func set_tempo(tempo: float) -> void:
	set("parameters/tempo/scale", tempo)


func _link(
	machine: AnimationNodeStateMachine, from: StringName, to: StringName
) -> AnimationNodeStateMachineTransition:
	var transition := AnimationNodeStateMachineTransition.new()
	transition.xfade_time = 0.08
	machine.add_transition(from, to, transition)
	return transition
