extends Room
## Swept hitboxes in play: combos, dodges, shields, arrows and an aura.

const HIT_STOP_TICKS := 4
const POSTS: Array[Vector3] = [Vector3(3, 0, 0), Vector3(5, 0, -3), Vector3(0, 0, -4)]

var _hero := Duelist.new("Hero", Color(0.2, 0.5, 0.95), 1)
var _rivals: Array[Duelist] = [
	Duelist.new("Rival", Color(0.9, 0.3, 0.25), 2),
	Duelist.new("Brute", Color(0.9, 0.6, 0.15), 2),
	Duelist.new("Shade", Color(0.6, 0.35, 0.8), 2)
]
var _quiver := Quiver.new(_hero)
var _post := PracticePost.new(_hero)
var _lock := LockOnTargeter3D.new()
var _slow := false
var _hit_stop_left := 0
var _status: Label


func _build() -> void:
	add_arena(7.0, Color(0.5, 0.48, 0.44))
	_hero.position = Vector3(-1.5, 0, 0.5)
	_post.position = Vector3(-3.0, 0, -1.5)
	for index: int in _rivals.size():
		_rivals[index].position = POSTS[index]
	for duelist: Duelist in _rivals + [_hero]:
		duelist.happened.connect(say)
		duelist.connected.connect(_hit_stop)
		add_child(duelist)
	for rival: Duelist in _rivals:
		rival.opponent = _hero
	_quiver.happened.connect(say)
	add_child(_quiver)
	add_child(_post)
	_add_lock()
	_status = Props.label(hud, Control.PRESET_TOP_LEFT, 18)
	camera.fov = 42.0
	show_help(
		(
			"Move: WASD or left stick    Attack: J or X    Dodge: Space or A    Guard: L or LB\n"
			+ "Arrow: K or Y    Aura: I or B    Slow motion: T or D-pad down\n"
			+ "Lock on: F or RB    Switch: arrows or right stick    Next: N or RS\n"
			+ "Show the boxes: V or Back    Race an Area3D at the post: C or D-pad up"
		)
	)


func _exit_tree() -> void:
	super()
	CombatWorld3D.of(self).debug_draw = false


func _process(_delta: float) -> void:
	var focus := _hero.position + Vector3(0.4, 1.1, -0.5)
	camera.look_at_from_position(focus + Vector3(0, 3.2, 5.4), focus)
	Engine.time_scale = 0.02 if _hit_stop_left > 0 else (0.2 if _slow else 1.0)
	_status.text = ""
	for duelist: Duelist in [_hero] + _rivals:
		_status.text += "%s  HP %d\n" % [duelist.name, duelist.target.hp]


func _physics_process(delta: float) -> void:
	_hit_stop_left -= 1
	_hero.heading = stick()
	_hero.guard(Input.is_action_pressed("guard"))
	for look: StringName in [&"look_left", &"look_right", &"look_up", &"look_down"]:
		if Input.is_action_just_pressed(look) and _lock.get_current_mark():
			_lock.switch_target(Input.get_vector("look_left", "look_right", "look_up", "look_down"))
			break
	if not is_demo:
		for rival: Duelist in _rivals:
			_think(rival, delta)


func _unhandled_input(event: InputEvent) -> void:
	super(event)
	var actions := {
		"attack": _hero.attack,
		"dodge": _hero.dodge,
		"aura": _hero.toggle_aura,
		"shoot": _shoot,
		"slow_motion": func() -> void: _slow = not _slow,
		"compare": func() -> void: _post.compare(not _post.is_comparing()),
		"show_shapes": _toggle_boxes,
		"mark_target": _lock.toggle_mark,
		"next_target": _lock.next_target,
	}
	for action: String in actions:
		if event.is_action_pressed(action):
			actions[action].call()


func _add_lock() -> void:
	_lock.mode = LockOnTargeter3D.MODE_SINGLE
	_lock.position.y = 1.6
	_lock.aim_mask = 1
	_lock.sensor_range = 14.0
	_lock.sensor_cone_deg = 60.0
	_lock.distance_weight = 2.0
	_lock.retarget_on_loss = true
	_lock.lock_acquired.connect(_on_lock_acquired)
	_lock.lock_lost.connect(func(_mark: LockMark, _reason: int) -> void: _hero.opponent = null)
	_hero.add_child(_lock)
	var reticles := TargetReticles.new()
	reticles.targeter = _lock
	hud.add_child(reticles)


func _on_lock_acquired(mark: LockMark) -> void:
	_hero.opponent = mark.target
	say("Locked on to " + mark.target.name)


func _toggle_boxes() -> void:
	var world := CombatWorld3D.of(self)
	world.debug_draw = not world.debug_draw


func _shoot() -> void:
	if _hero.draw_bow():
		var bow := _hero.position + Vector3.UP * 1.4
		var head := _hero.opponent.global_position + Vector3.UP * 1.66 if _hero.opponent else bow
		_quiver.loose(bow, head if _hero.opponent else bow + _hero.basis.z + Vector3.DOWN * 0.08)


func _hit_stop() -> void:
	_hit_stop_left = HIT_STOP_TICKS


func _think(rival: Duelist, delta: float) -> void:
	var gap := _hero.position - rival.position
	var closes_in := gap.length() > 1.3 and gap.length() < 3.5
	rival.heading = gap.normalized() * 0.5 if closes_in else Vector3.ZERO
	if randf() < delta * 1.2:
		rival.guard(randf() < 0.3)
		if gap.length() < 1.6:
			rival.attack()


func _play() -> void:
	var rival := _rivals[0]
	await tap("compare")
	for swing: int in 10:
		_stand(_post.position, swing * 0.6 + 1.0, 1.25, swing * 0.06 - 0.3)
		await tap("attack")
		await wait(0.7)
	say(_post.score())
	await tap("compare")
	await _exchange(rival)
	_stand(rival.position, -1.4, 4.0)
	await wait(0.1)
	await tap("mark_target")
	await tap("shoot")
	await wait(0.6)
	Input.action_press("look_right")
	await wait(0.1)
	Input.action_release("look_right")
	await tap("mark_target")
	_hero.rotation.y = PI
	await tap("shoot")
	await wait(0.6)
	_stand(rival.position, -1.4, 1.2)
	await tap("aura")
	await wait(1.0)


func _exchange(rival: Duelist) -> void:
	await tap("show_shapes")
	for step: int in 3:
		_stand(rival.position, -1.4, 1.25)
		await tap("attack")
		await wait(0.3)
		await pose_for_picture()
		await wait(0.1)
	await tap("show_shapes")
	for answer: String in ["early guard", "late guard", "dodge"]:
		await wait(0.8)
		_stand(rival.position, -1.4, 1.25)
		if answer == "early guard":
			Input.action_press("guard")
		await wait(0.4)
		var hp := _hero.target.hp
		rival.attack()
		await wait(0.08)
		if answer == "dodge":
			await tap("dodge")
		else:
			Input.action_press("guard")
		await wait(0.6)
		Input.action_release("guard")
		say("After the %s the hero lost %d HP" % [answer, hp - _hero.target.hp])


## Puts the hero `distance` from a point, on a bearing from it, and facing it but for `askew`.
func _stand(point: Vector3, bearing: float, distance: float, askew := 0.0) -> void:
	_hero.position = point + Vector3.BACK.rotated(Vector3.UP, bearing) * distance
	_hero.rotation.y = bearing + PI + askew
