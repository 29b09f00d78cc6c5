class_name Duelist
extends CharacterBody3D
## A skinned fighter under an AnimationTree. Its boxes ride its bones; its health is kept here.

signal happened(event: String)
signal connected

const SPEED := 3.6
const FULL_HP := 100
const PARRY_SECONDS := 0.25
const DODGE_SECONDS := 0.4
const COMBO: Array[StringName] = [&"attack_1", &"attack_2", &"attack_3"]
const BLADE_LENGTH := 1.0

## Where it wants to walk, and what it keeps facing, if anything.
var heading := Vector3.ZERO
var opponent: Node3D
var puppet: Puppet
var target := CombatTarget3D.new()
var sword := CombatHitbox3D.new()
var _shield := CombatHurtbox3D.new()
var _aura: CombatHitbox3D
var _body: Array[CombatHurtbox3D] = []
var _playback: AnimationNodeStateMachinePlayback
var _guard_time := 0.0
var _dodge_left := 0.0


func _init(title: String, color: Color, team: int) -> void:
	name = title
	puppet = Puppet.new(color)
	collision_layer = 2
	collision_mask = 3
	motion_mode = MOTION_MODE_FLOATING
	axis_lock_linear_y = true
	Props.collide(self, Props.capsule_shape(0.3, 1.6), Vector3.UP * 0.9)
	target.team = team
	target.height = 2.3
	target.max_hp = FULL_HP
	target.hp = FULL_HP
	add_child(target)
	add_child(puppet)
	_grow_tree()
	_add_hurtboxes()
	_add_weapons()


func _physics_process(delta: float) -> void:
	_guard_time += delta
	_dodge_left -= delta
	for hurtbox: CombatHurtbox3D in _body:
		hurtbox.enabled = _dodge_left <= 0.0
	_shield.enabled = state() == &"guard"
	velocity = velocity.move_toward(Vector3.ZERO, 14.0 * delta)
	if is_free():
		velocity = heading * SPEED
		_playback.travel(&"run" if heading.length() > 0.1 else &"idle")
		var look := opponent.global_position - position if opponent else heading
		if look.length() > 0.1:
			rotation.y = lerp_angle(rotation.y, atan2(look.x, look.z), 12.0 * delta)
	move_and_slide()


func state() -> StringName:
	var path := _playback.get_travel_path()
	return _playback.get_current_node() if path.is_empty() else path[-1]


func is_free() -> bool:
	return state() in [&"idle", &"run"]


## Starts the combo, or goes on with it once the blow in hand has passed.
func attack() -> void:
	var step := COMBO.find(state())
	var has_struck := _playback.get_current_play_position() > 0.3
	if is_free() or (step in [0, 1] and has_struck):
		_go(COMBO[step + 1])


func dodge() -> void:
	if is_free():
		_go(&"dodge")
		_dodge_left = DODGE_SECONDS
		velocity = heading.normalized() * 7.0


func guard(raised: bool) -> void:
	if raised and is_free():
		_go(&"guard")
		_guard_time = 0.0
	elif not raised and state() == &"guard":
		_go(&"idle")


func toggle_aura() -> void:
	if is_instance_valid(_aura):
		_aura.queue_free()
		return
	_aura = CombatHitbox3D.new()
	_aura.tag = &"aura"
	_aura.shape = Props.sphere_shape(1.6)
	_aura.rehit_seconds = 0.4
	_aura.payload = 2
	Props.show(_aura, Props.ball(1.6), Color(0.7, 0.4, 1.0, 0.2), Vector3.ZERO, true)
	add_child(_aura)


## Raises the bow arm. False if it is busy.
func draw_bow() -> bool:
	var can := is_free()
	if can:
		_go(&"shoot")
	return can


func _go(next: StringName) -> void:
	_playback.start(next)
	# The playback names its new state only after the next frame, and that tick must not walk over it.
	(puppet.get_node("Tree") as AnimationTree).advance(0.0)


func _on_hit_received(hit: CombatHit) -> void:
	if hit.hurtbox == _shield:
		hit.result = "parried" if _guard_time < PARRY_SECONDS else "blocked"
		_announce(hit, str(hit.result).capitalize(), Color.SKY_BLUE)
		return
	var is_headshot := hit.hurtbox_tag == &"Head"
	var damage: int = hit.payload * (2 if is_headshot else 1)
	target.hp = target.hp - damage if target.hp > damage else FULL_HP
	_announce(hit, ("Headshot %d" if is_headshot else "%d") % damage, Color(1.0, 0.9, 0.4))
	if hit.hitbox_tag != &"aura":
		velocity = -Vector3(hit.normal.x, 0.0, hit.normal.z) * 2.0
		_go(&"flinch")


func _on_sword_landed(hit: CombatHit) -> void:
	if hit.victim is Duelist:
		connected.emit()
	if hit.result == "parried":
		_go(&"flinch")


func _announce(hit: CombatHit, words: String, color: Color) -> void:
	Props.shout(get_parent(), words, hit.point + Vector3.UP * 0.5, color)
	happened.emit("%s on %s's %s: %s" % [hit.hitbox_tag, name, hit.hurtbox_tag, words])


func _grow_tree() -> void:
	var machine := AnimationNodeStateMachine.new()
	for clip: StringName in puppet.player.get_animation_list():
		var node := AnimationNodeAnimation.new()
		node.animation = clip
		machine.add_node(clip, node)
	_link(machine, &"Start", &"idle", true)
	_link(machine, &"idle", &"run", false)
	_link(machine, &"run", &"idle", false)
	for clip: StringName in COMBO + [&"dodge", &"flinch", &"shoot"]:
		_link(machine, clip, &"idle", true).switch_mode = (
			AnimationNodeStateMachineTransition.SWITCH_MODE_AT_END
		)
	var tree := AnimationTree.new()
	tree.name = "Tree"
	tree.tree_root = machine
	tree.anim_player = ^"../AnimationPlayer"
	puppet.add_child(tree)
	_playback = tree.get("parameters/playback")


func _link(
	machine: AnimationNodeStateMachine, from: StringName, to: StringName, automatic: bool
) -> AnimationNodeStateMachineTransition:
	var transition := AnimationNodeStateMachineTransition.new()
	transition.xfade_time = 0.0 if from == &"Start" else 0.08
	if automatic:
		transition.advance_mode = AnimationNodeStateMachineTransition.ADVANCE_MODE_AUTO
	machine.add_transition(from, to, transition)
	return transition


func _add_hurtboxes() -> void:
	for bone: String in Puppet.BONES:
		var limb := Puppet.limb(bone)
		var hurtbox := CombatHurtbox3D.new()
		hurtbox.tag = bone
		hurtbox.bone = bone
		hurtbox.shape = Props.capsule_shape(limb[0], limb[1])
		hurtbox.position.y = limb[2]
		hurtbox.priority = 1 if bone == "Head" else 0
		_body.append(hurtbox)
	var size := Vector3(0.6, 0.6, 0.06)
	_shield.tag = &"shield"
	_shield.bone = "ForearmL"
	_shield.shape = Props.box_shape(size)
	_shield.transform = Transform3D(Basis(Vector3.UP, PI / 2.0), Vector3(0.1, -0.16, 0.0))
	_shield.priority = 2
	var plate := Props.show(puppet.socket("ForearmL"), Props.box(size), Color.LIGHT_STEEL_BLUE)
	plate.transform = _shield.transform
	for hurtbox: CombatHurtbox3D in _body + [_shield]:
		hurtbox.hit_received.connect(_on_hit_received)
		puppet.skeleton.add_child(hurtbox)


func _add_weapons() -> void:
	sword.tag = &"sword"
	sword.bone = "HandR"
	sword.shape = Props.capsule_shape(0.03, BLADE_LENGTH)
	sword.transform = Transform3D(Basis(Vector3.RIGHT, PI / 2.0), Vector3.BACK * 0.55)
	sword.hit_window = &"swing"
	sword.body_mask = 1
	sword.payload = 10
	sword.hit_landed.connect(_on_sword_landed)
	puppet.skeleton.add_child(sword)
	var steel := Props.show(puppet.socket("HandR"), Props.pill(0.03, BLADE_LENGTH), Color.WHITE)
	steel.transform = sword.transform
