extends VolumeSuite
## Needs: threads
##
## A call from another thread works, or gives one error. Either way the world is whole afterwards.

const SUB_THREAD = {process_thread_group = Node.PROCESS_THREAD_GROUP_SUB_THREAD}


class Worker:
	extends Node
	var work: Callable
	var result = null

	func _physics_process(_delta):
		result = work.call()


## Runs `work` for a few ticks in the body's own thread group, and gives its last result.
func _in_group_of(body, work):
	var worker = add(Worker.new(), {work = work}, body)
	await ticks(3)
	var result = worker.result
	worker.free()
	return result


func _threaded_body():
	return add(CharacterBody3D.new(), SUB_THREAD)


func _on_a_thread(work):
	var thread = Thread.new()
	thread.start(work)
	return thread.wait_to_finish()


func test_a_clip_in_a_thread_group_keys_enabled():
	var clip = Animation.new()
	clip.add_track(Animation.TYPE_VALUE)
	clip.track_set_path(0, "Blade:enabled")
	clip.value_track_set_update_mode(0, Animation.UPDATE_DISCRETE)
	for key in 5:
		clip.track_insert_key(0, key * 0.1, key % 2 == 1)
	var library = AnimationLibrary.new()
	library.add_animation("slash", clip)
	hurtbox()
	for index in 40:
		var body = _threaded_body()
		hitbox({name = "Blade", enabled = false}, body)
		var player = add(AnimationPlayer.new(), {}, body)
		player.add_animation_library("", library)
		player.play("slash")
	await ticks(40)
	same(landed.size(), 80)


func test_a_window_opens_when_its_mixer_is_in_a_thread_group():
	hurtbox({position = Vector3.BACK * 1.1, shape = Props.sphere_shape(0.05)})
	for index in 8:
		var swordsman = add(Swordsman.new(), SUB_THREAD)
		blade(swordsman.skeleton, {bone = "arm", hit_window = "swing"})
		swordsman.player.play("slash")
	await ticks(40)
	same(landed.size(), 8)


func test_commands_from_a_thread_group_are_carried_out():
	var body = _threaded_body()
	var sword = hitbox({}, body)
	var marker = add(CombatTarget3D.new(), {}, body)
	var swing = add(ConeSwing.new(), {}, add(ConeTargeter3D.new(), {}, body))
	var ally = hurtbox({team = 1})
	await ticks(2)
	await _in_group_of(body, sword.begin_swing)
	check(landed.size() > 2, "each new swing strikes again")
	await _in_group_of(body, marker.set_team.bind(1))
	same(sword.explain(ally), "they are allies")
	await _in_group_of(body, swing.start.bind(1, 9.0, {}))
	check(swing.is_swinging())
	await _in_group_of(body, swing.interrupt)
	check(not swing.is_swinging())


func test_questions_from_a_thread_group_get_one_error_each():
	var body = _threaded_body()
	var sword = hitbox({}, body)
	var cone = add(ConeTargeter3D.new(), {}, body)
	var lock = add(LockOnTargeter3D.new(), {}, body)
	var query = CombatQuery3D.of(self)
	hurtbox({position = Vector3.UP * 5})
	var cast = query.raycast_all.bind(Vector3.ZERO, Vector3.UP * 9)
	for asked in [
		["CombatHitbox3D.is_active", sword.is_active],
		["a scan by ConeTargeter3D", cone.refresh],
		["LockOnTargeter3D", lock.toggle_mark],
		["CombatQuery3D", cast],
		["CombatWorld3D", world.step.bind(0.1)],
		["finding a node's combat world", func(): return CombatWorld3D.of(body)],
	]:
		expect_error(asked[0] + " works only on the main thread")
		await _in_group_of(body, asked[1])
	same([sword.is_active(), cast.call().size()], [true, 1])


func test_a_modified_skeleton_in_a_thread_group_says_that_it_cannot_be_followed():
	var skeleton = rig()
	skeleton.reparent(_threaded_body())
	hurtbox({bone = "arm"}, skeleton)
	add(SkeletonModifier3D.new(), {}, skeleton)
	expect_error("following the modifiers of a skeleton works only on the main thread")
	await _in_group_of(skeleton, skeleton.set_bone_pose_position.bind(0, Vector3.UP))


func test_every_thread_sees_one_weapon_table():
	var manager = add(CombatManagerBase.new())
	var changes = record(manager.weapons_changed)
	var row = manager.get_weapon_type_config(0).merged({hit_h_dist = 7.0}, true)
	same(_on_a_thread(manager.set_weapon_config.bind(0, row)), OK)
	same(manager.get_weapon_type_config(0).hit_h_dist, 7.0)
	same(_on_a_thread(manager.get_weapon_type_config.bind(0)).hit_h_dist, 7.0)
	same(_on_a_thread(manager.load_weapons.bind("res://addons/hitcone/weapons.ron")), OK)
	same(manager.get_weapon_type_config(0).hit_h_dist, 2.4)
	await ticks(2)
	same(changes.size(), 2)


func test_several_threads_ask_one_grid_at_once():
	var grid = add(GridTargeter.new(), {require_floor = false})
	var skill = GridSkill.new()
	skill.max_range = 6
	grid.place_unit(self, Vector3i.ZERO, 1)
	var expected = grid.get_valid_cells(self, skill)
	var agrees = func(_turn): return grid.get_valid_cells(self, skill) == expected
	var threads = [Thread.new(), Thread.new()]
	for thread in threads:
		thread.start(func(): return range(200).all(agrees))
	same(threads.map(func(thread): return thread.wait_to_finish()), [true, true])
