extends VolumeSuite
## Runs: 60 jolt
## Boxes on bodies that travel, turn, flip or are moved by the game.


## Calls `action` with the tick's number, before each of that many steps.
func _each_tick(count, action):
	for tick in count:
		action.call(tick)
		await ticks()


func _post(at, parent = null):
	var body = add(CharacterBody3D.new(), {position = at}, parent)
	return hurtbox({shape = Props.capsule_shape(0.02, 2.0)}, body)


func _ball(radius = 0.05):
	return {shape = Props.sphere_shape(radius)}


## The hits and blocks of three slashes aboard a train, at a post that far from the shoulder.
func _fight_aboard(speed, distance, wall_at = null):
	var train = add(Node3D.new())
	var man = add(Swordsman.new(Swordsman.PHYSICS_MODE), {}, train)
	man.add_clip("slash", 0.15, [0.02, 0.15])
	var sword = blade(man.skeleton, {bone = "arm", hit_window = &"swing", body_mask = 1})
	var blocks = record(sword.blocked)
	_post(Vector3.BACK.rotated(Vector3.UP, 0.6) * distance, train)
	if wall_at != null:
		wall(Vector3.BACK * wall_at, Vector3(5, 2, 0.1)).reparent(train)
	landed.clear()
	var ride = func(tick):
		train.position.z += speed / 60
		if tick % 20 == 5:
			man.player.play("slash")
	await _each_tick(65, ride)
	train.free()
	return [landed.size(), blocks.size()]


func test_a_fight_on_a_train_goes_as_it_does_at_rest():
	for speed in [0.0, 40.0, -120.0, 250.0]:
		same(await _fight_aboard(speed, 1.58), [3, 0], "in reach at %d m/s" % speed)
		same(await _fight_aboard(speed, 1.66), [0, 0], "out of reach at %d m/s" % speed)


func test_walls_that_ride_along_block_as_they_do_at_rest():
	for speed in [0.0, 25.0, -60.0, 250.0]:
		same(await _fight_aboard(speed, 1.2, 1.9), [3, 0], "clear ahead at %d m/s" % speed)
		same(await _fight_aboard(speed, 1.2, -0.4), [3, 0], "clear behind at %d m/s" % speed)
		same(await _fight_aboard(speed, 1.2, 0.85), [0, 3], "in the way at %d m/s" % speed)


func test_a_tumbling_shot_flies_straight():
	var shots = []
	for lane in 41:
		shots.append(
			hitbox(_ball().merged({independent = true}), fighter(Vector3.RIGHT * lane * 4))
		)
		hurtbox(_ball(), fighter(Vector3(lane * 4, (lane - 20) * 0.012, 3.0)))
	await ticks(2)
	var fly = func(_tick):
		for shot in shots:
			shot.get_parent().position.z += 2.0
			shot.get_parent().rotate_x(1.1)
	await _each_tick(4, fly)
	same(landed.map(func(hit): return shots.find(hit.hitbox) - 20).map(abs).max(), 8)
	same(landed.size(), 17)
	near(landed[0].speed, 120.0, 4.0)


func test_an_arrow_is_not_carried_by_its_archer():
	var archer = fighter(Vector3.LEFT * 3)
	var arrow = hitbox(_ball().merged({combatant = archer}), stage)
	hurtbox(_ball(), fighter(Vector3.BACK * 3))
	await ticks(2)
	var fly = func(_tick):
		archer.rotate_y(1.5)
		arrow.position.z += 2.0
	await _each_tick(3, fly)
	same(landed.size(), 1)


func test_a_flip_is_not_swept_as_a_half_turn():
	var facing = add(Node3D.new(), {}, fighter())
	blade(facing)
	var tail = hurtbox(_ball().merged({position = Vector3(0, 3, 1)}), facing)
	for side in [-1.1, 1.1]:
		_post(Vector3.RIGHT * side)
		hitbox(_ball(0.3), fighter(Vector3(side, 3, 0)))
	await ticks(3)
	facing.scale.z = -1
	await ticks(3)
	same(landed, [])
	near(tail.get_volume_transform().origin, Vector3(0, 3, -1))


func test_a_left_handed_swing_strikes_the_mirrored_side():
	var man = add(Swordsman.new())
	man.add_clip("slash", 0.4, [0.25, 0.35])
	man.skeleton.scale.x = -1
	var sword = add(Node3D.new(), {}, man)
	blade(sword, {hit_window = &"swing"})
	CombatRig.attach_to_bone(sword, man.skeleton, "arm")
	var posts = [-0.7, 0.7].map(func(angle): return _post(Vector3.BACK.rotated(Vector3.UP, angle)))
	await ticks(2)
	man.player.play("slash")
	await ticks(30)
	same(landed.map(func(hit): return hit.hurtbox), [posts[0]])
	var bone = man.skeleton.global_transform * man.skeleton.get_bone_global_pose(0)
	near(sword.global_transform * Vector3.ONE, bone * Vector3.ONE)


func test_a_blade_that_is_already_through_a_wall_does_not_land():
	for is_walled in [false, true]:
		var man = add(Swordsman.new())
		blade(man.skeleton, {bone = "arm", hit_window = &"swing", body_mask = 1})
		var victim = _post(Vector3.BACK * 1.2)
		if is_walled:
			wall(Vector3.BACK * 0.35, Vector3(6, 3, 0.1))
		landed.clear()
		await ticks(3)
		man.player.play("slash")
		await ticks(30)
		same(landed.size(), 0 if is_walled else 1)
		man.free()
		victim.free()


func test_sweep_from_here_saves_a_bullets_first_metres():
	hurtbox(_ball(), fighter(Vector3.BACK * 1.0))
	await ticks(2)
	for is_told in [false, true]:
		var bullet = hitbox(_ball(), stage)
		if is_told:
			bullet.sweep_from_here()
		bullet.position.z = 4.0
		await ticks(2)
		same(landed.size(), int(is_told))


func test_reset_sweeps_blinks_every_box_of_a_combatant():
	for is_told in [true, false]:
		var mage = fighter()
		hitbox({position = Vector3.LEFT * 2}, mage)
		hurtbox({position = Vector3.RIGHT * 2}, mage)
		var others = [
			hurtbox({}, fighter(Vector3(-2, 0, 3))), hitbox({}, fighter(Vector3(2, 0, 3)))
		]
		await ticks(2)
		mage.position.z = 6
		if is_told:
			world.reset_sweeps(mage)
		await ticks(2)
		same(landed.size(), 0 if is_told else 2)
		for node in others + [mage]:
			node.free()


func test_reset_combatant_ends_its_contacts_and_lets_it_be_struck_anew():
	hitbox({rearm_on_exit = false})
	var victim = hurtbox().get_parent()
	await ticks(4)
	same([landed.size(), ended.size()], [1, 0])
	world.reset_combatant(victim)
	await ticks(4)
	same([landed.size(), ended.size()], [2, 1])


func test_bad_resets_and_shifts_are_refused():
	expect_error("reset_sweeps")
	world.reset_sweeps(null)
	expect_error("reset_combatant")
	world.reset_combatant(null)
	expect_error("shift_origin")
	world.shift_origin(Vector3(NAN, 0, 0))


func test_a_load_takes_a_shift_out_of_the_history():
	world.history_seconds = 1.0
	hurtbox(_ball())
	await ticks(20)
	var state = world.save_state()
	var query = CombatQuery3D.of(stage)
	query.rewind_seconds = 0.2
	for attempt in 2:
		world.shift_origin(Vector3.RIGHT * 100)
		same(query.raycast_all(Vector3(100, 1, 0), Vector3(100, 0, 0)).size(), 1)
		world.load_state(state)
		same(query.raycast_all(Vector3.UP, Vector3.ZERO).size(), 1)


func test_a_shift_of_the_origin_moves_sweeps_and_history():
	world.history_seconds = 1.0
	var victim = hurtbox(_ball(), fighter(Vector3.BACK * 14))
	hurtbox(_ball(), fighter(Vector3.BACK * 300))
	var arrow = hitbox(_ball()).get_parent()
	await ticks(20)
	var fly = func(tick):
		arrow.position.z += 4
		if tick == 3:
			stage.position.z -= 700
			world.shift_origin(Vector3.FORWARD * 700)
	await _each_tick(6, fly)
	same(landed.map(func(hit): return hit.hurtbox), [victim])
	var query = CombatQuery3D.of(stage)
	query.rewind_seconds = 0.2
	same(query.raycast_all(victim.global_position + Vector3.UP, victim.global_position).size(), 1)
