class_name DuelRoom
extends Room
## A small sword-fighting game: i-frames, parries, shields, clashes and a close-range lock.

const LOCK := preload("res://addons/hitcone/presets/close_range_lock.tscn")
const HIT_STOP_TICKS := 4
## 0 is no cap.
const FRAME_RATES: Array[int] = [0, 30, 20, 10]
const PILLARS: Array[Vector3] = [Vector3(4.8, 0, -4.8), Vector3(-4.8, 0, -4.8)]
const STONE_COLOR := Color(0.42, 0.4, 0.38)
const HERO_COLOR := Color(0.2, 0.5, 0.95)

var hero := Duelist.new("Hero", HERO_COLOR, 1)
var post := PracticePost.new(hero)
var bouts := Bouts.new(hero)
var view := DuelCamera.new(camera, hero)
var lock: LockOnTargeter3D = LOCK.instantiate()
var _quiver := Quiver.new(hero)
var _display := DuelHud.new()
var _slow := false
var _hit_stop_left := 0


func _build() -> void:
	add_arena(7.0, Color(0.5, 0.48, 0.44))
	for at: Vector3 in PILLARS:
		var pillar := Props.block(self, Vector3(0.8, 3, 0.8), STONE_COLOR, at + Vector3.UP * 1.5)
		pillar.name = "Pillar"
	hero.position = Vector3(0, 0, 3)
	hero.rotation.y = PI
	post.position = Vector3(-2.5, 0, 1.0)
	for node: Node in [hero, post, bouts, view, _quiver]:
		add_child(node)
	hud.add_child(_display)
	_welcome(hero, HERO_COLOR)
	_add_lock()
	_quiver.happened.connect(say)
	post.struck.connect(_on_post_struck)
	bouts.foe_entered.connect(func(foe: Duelist) -> void: _welcome(foe, Color(0.8, 0.25, 0.2)))
	bouts.announced.connect(_on_announced)
	_display.announce("The duel", "Strike the post to begin", true)
	show_help(
		(
			"Move: WASD or left stick    Attack: J or X    Dodge: Space or A    Guard: L or LB\n"
			+ "Lock on: F or RB    Look or switch: arrows or right stick    Next: N or RS\n"
			+ "Arrow: K or Y    Aura: I or B    Slow motion: T or D-pad down\n"
			+ "Boxes: V or Back    Frame rate: R or D-pad left    Race an Area3D: C or D-pad up"
		)
	)


func _exit_tree() -> void:
	super()
	Engine.max_fps = 0
	CombatWorld3D.of(self).debug_draw = false


func _process(_delta: float) -> void:
	Engine.time_scale = 0.02 if _hit_stop_left > 0 else (0.2 if _slow else 1.0)


func _physics_process(_delta: float) -> void:
	_hit_stop_left -= 1
	hero.heading = stick().rotated(Vector3.UP, view.yaw)
	hero.guard(Input.is_action_pressed("guard"))
	for look: StringName in [&"look_left", &"look_right", &"look_up", &"look_down"]:
		if Input.is_action_just_pressed(look) and lock.get_current_mark():
			lock.switch_target(Input.get_vector("look_left", "look_right", "look_up", "look_down"))
			break


func _unhandled_input(event: InputEvent) -> void:
	super(event)
	var actions := {
		"attack": hero.attack if hero.target.alive else bouts.begin,
		"dodge": hero.dodge,
		"aura": hero.toggle_aura,
		"shoot": _quiver.shoot.bind(event is InputEventJoypadButton),
		"slow_motion": func() -> void: _slow = not _slow,
		"compare": func() -> void: post.compare(not post.is_comparing()),
		"frame_rate": _lower_frame_rate,
		"show_shapes": _toggle_boxes,
		"mark_target": lock.toggle_mark,
		"next_target": lock.next_target,
	}
	for action: String in actions:
		if event.is_action_pressed(action):
			actions[action].call()


func _welcome(duelist: Duelist, color: Color) -> void:
	duelist.happened.connect(say)
	duelist.connected.connect(func() -> void: _hit_stop_left = HIT_STOP_TICKS)
	_display.add_bar(duelist, color)


func _add_lock() -> void:
	lock.lock_acquired.connect(
		func(mark: LockMark) -> void: say("Locked on to " + mark.target.name)
	)
	lock.lock_acquired.connect(_follow_lock.unbind(1))
	lock.lock_lost.connect(_follow_lock.unbind(2))
	hero.add_child(lock)
	var reticles := TargetReticles.new()
	reticles.targeter = lock
	hud.add_child(reticles)


## At a switch the current mark is already the new one, so the camera never sees a gap.
func _follow_lock() -> void:
	var mark := lock.get_current_mark()
	hero.opponent = mark.target if mark and mark.locked else null
	view.foe = hero.opponent


func _on_post_struck() -> void:
	if not post.is_comparing():
		bouts.begin()


func _on_announced(title: String, hint: String) -> void:
	_display.announce(title, hint, not title.begins_with("Bout"))
	say(title)


func _toggle_boxes() -> void:
	var world := CombatWorld3D.of(self)
	world.debug_draw = not world.debug_draw


func _lower_frame_rate() -> void:
	Engine.max_fps = FRAME_RATES[(FRAME_RATES.find(Engine.max_fps) + 1) % FRAME_RATES.size()]


func _play() -> void:
	await DuelDemo.new(self).play()
