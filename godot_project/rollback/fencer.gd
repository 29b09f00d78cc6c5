class_name Fencer
extends Node3D
## A fighter on a line, whose whole state is one small Dictionary that the game can put back.

const SPEED := 2.4
const FULL_HP := 100
const DAMAGE := 10
const LEFT := 1
const RIGHT := 2
const ATTACK := 4

var state := {"x": 0.0, "clip": &"idle", "time": 0.0, "hp": FULL_HP}
var _puppet: Puppet
var _label := Label3D.new()


func _init(title: String, color: Color, x: float) -> void:
	name = title
	state.x = x
	rotation.y = -signf(x) * PI / 2.0
	_puppet = Puppet.new(color)
	# A cross-fade cannot be put back, and the game alone decides when a clip moves.
	_puppet.player.playback_default_blend_time = 0.0
	_puppet.player.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL
	add_child(_puppet)
	_add_boxes()
	_label.position.y = 2.15
	_label.billboard = BaseMaterial3D.BILLBOARD_ENABLED
	_label.font_size = 48
	add_child(_label)


func _ready() -> void:
	pose()


## Moves on by one tick of `buttons`, and keeps its distance from `other`.
func advance(buttons: int, delta: float, other: Fencer) -> void:
	var length := _puppet.player.get_animation(state.clip).length
	var is_busy: bool = state.clip in [&"attack_1", &"flinch"] and state.time + delta < length
	if not is_busy:
		var way := int(buttons & RIGHT != 0) - int(buttons & LEFT != 0)
		var x := clampf(state.x + way * SPEED * delta, -3.0, 3.0)
		if absf(x - other.state.x) > 1.0:
			state.x = x
		_play(&"attack_1" if buttons & ATTACK else &"run" if way != 0 else &"idle")
	state.time = fmod(state.time + delta, _puppet.player.get_animation(state.clip).length)
	pose()


## Makes the nodes show the state.
func pose() -> void:
	position.x = state.x
	_label.text = "%s  %d" % [name, state.hp]
	if _puppet.player.assigned_animation != state.clip:
		_puppet.player.play(state.clip)
	_puppet.player.seek(state.time, true)


func _play(clip: StringName) -> void:
	if state.clip != clip:
		state.clip = clip
		state.time = 0.0


func _on_hit_received(_hit: CombatHit) -> void:
	state.hp = state.hp - DAMAGE if state.hp > DAMAGE else FULL_HP
	_play(&"flinch")
	pose()


func _add_boxes() -> void:
	for bone: String in Puppet.BONES:
		var hurtbox := Puppet.make_hurtbox(bone)
		hurtbox.combatant = self
		hurtbox.hit_received.connect(_on_hit_received)
		_puppet.skeleton.add_child(hurtbox)
	var sword := CombatHitbox3D.new()
	sword.combatant = self
	_puppet.wield(sword, 1.0)
