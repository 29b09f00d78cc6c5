extends Room
## Weapon cones in play: a hero with every weapon, raiders, a boss, boxes and drops.

const RAIDER_POSTS: Array[Vector3] = [
	Vector3(1.4, 0, 0.5), Vector3(2.5, 0, -0.9), Vector3(4.6, 0, -1.6)
]
const RESPAWN_SECONDS := 3.0

var _hero := Hero.new()
var _golem := Golem.new()
var _cone := ConeView.new(_hero.targeter)
var _combat_hud := CombatHud.new(_hero)


func _build() -> void:
	add_arena(11.0, Color(0.4, 0.53, 0.6))
	_hero.position = Vector3(-0.6, 0, 0.6)
	_hero.rotation.y = 1.9
	_hero.add_to_group("player")
	add_child(_hero)
	_hero.happened.connect(say)
	_hero.targeter.primary_target_changed.connect(_on_primary_target_changed)
	_cone.hide()
	add_child(_cone)
	hud.add_child(_combat_hud)
	_combat_hud.left.connect(leave)
	for post: Vector3 in RAIDER_POSTS:
		_spawn_raider(post)
	_golem.rotation.y = 0.5
	_add_foe(_golem, Vector3(-3.6, 0, -4.6))
	for at: Vector3 in [Vector3(-5, 0, 1.5), Vector3(-6, 0, 0.2), Vector3(1.6, 0, -5.5)]:
		_add_foe(Crate.new(), at)
	var herb := Drop.new("Monomate")
	herb.position = Vector3(-3, 0, 2.6)
	add_child(herb)
	camera.fov = 45.0
	show_help(
		(
			"Move: WASD or left stick    Attack: J or X    Technique: K or Y\n"
			+ "Weapons: Q or LB    Show the cone: V or Back    Menu: Esc or Start"
		)
	)


func _process(_delta: float) -> void:
	var focus := _hero.position + Vector3(0, 0.9, -1.4)
	camera.look_at_from_position(focus + Vector3(0, 5.6, 8.0), focus)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("show_shapes"):
		_cone.visible = not _cone.visible


func _add_foe(foe: Foe, at: Vector3) -> void:
	foe.position = at
	foe.happened.connect(say)
	add_child(foe, true)


func _spawn_raider(post: Vector3) -> void:
	var raider := Raider.new(Raider.KINDS.keys()[RAIDER_POSTS.find(post)])
	raider.add_to_group("raiders")
	raider.died.connect(
		func() -> void:
			create_tween().tween_callback(_spawn_raider.bind(post)).set_delay(RESPAWN_SECONDS)
	)
	_add_foe(raider, post)


func _on_primary_target_changed(target: Node) -> void:
	var info := _hero.targeter.get_primary_target_info()
	if target:
		say("Targeting %s %s" % [info.get("kind", "container"), info.get("name", target.name)])


func _play() -> void:
	await tap("show_shapes")
	await _next_weapon()
	await tap("attack")
	await wait(0.2)
	await pose_for_picture()
	await _until_interrupted()
	await _let_each_raider_close_in()
	for weapon: int in 14:
		await _next_weapon()
		await _combo_on(get_tree().get_first_node_in_group("raiders"))
	await tap("technique")
	say("With the technique, %d reticles" % _hero.targeter.get_reticle_targets().size())
	await tap("technique")
	await _combo_on(_golem)
	await tap("start_menu")
	say(
		(
			"In the start menu the panel is "
			+ ("shown" if _combat_hud.is_panel_showing() else "hidden")
		)
	)
	await tap("start_menu")
	await _combo_on(get_node("Box"))


func _next_weapon() -> void:
	for action: StringName in [&"quick_weapon", &"ui_down", &"ui_accept"]:
		await tap(action)


func _until_interrupted() -> void:
	_hero.rotation.y += PI
	while _hero.target.hp == Hero.FULL_HP:
		await tap("attack")


func _let_each_raider_close_in() -> void:
	var raiders := get_tree().get_nodes_in_group("raiders")
	for raider: Raider in raiders:
		raider.set_physics_process(false)
	for raider: Raider in raiders:
		await wait(1.0)
		_hero.position = Vector3(-4, 0, 6)
		raider.position = Vector3(4, 0, 6)
		raider.set_physics_process(true)
		var hp := _hero.target.hp
		while _hero.target.hp == hp:
			await wait(0.1)
		raider.set_physics_process(false)
		raider.position = RAIDER_POSTS[raiders.find(raider)]


## Steps up to a foe, with the raiders healed and held so that every weapon has its turn.
func _combo_on(foe: Foe) -> void:
	await wait(0.4)
	var raiders := get_tree().get_nodes_in_group("raiders")
	for index: int in raiders.size():
		var raider := raiders[index] as Raider
		raider.set_physics_process(false)
		raider.position = RAIDER_POSTS[index]
		raider.target.max_hp = 500
		raider.target.hp = 500
	_hero.position = foe.position + foe.basis.z * (foe.target.radius * 2.0 + 0.9)
	_hero.look_at(foe.position, Vector3.UP, true)
	await wait(0.1)
	for step: int in 3:
		await tap("attack")
		await wait(_hero.STEP_SECONDS * 0.6)
	while _hero.swing.is_swinging():
		await wait(0.1)
