extends VolumeSuite
## Runs: 30 60 144
## A pause or a hit-stop changes nothing about what is struck.


func _freeze(node, way, is_frozen):
	match way:
		"time_scale":
			Engine.time_scale = 0.0 if is_frozen else 1.0
		"tree":
			get_tree().paused = is_frozen
		"process_mode":
			node.process_mode = PROCESS_MODE_DISABLED if is_frozen else PROCESS_MODE_INHERIT


func test_a_hit_stop_loses_no_later_victim():
	for degrees in range(-40, 41, 5):
		var at = Vector3.BACK.rotated(Vector3.UP, deg_to_rad(degrees)) * 1.3
		hurtbox({shape = Props.sphere_shape(0.02)}, fighter(at))
	for way in ["time_scale", "tree", "process_mode"]:
		var man = add(Swordsman.new())
		man.add_clip("slash", 0.2, [0.04, 0.16])
		var sword = blade(man.skeleton, {bone = "arm", hit_window = &"swing"})
		await seconds(0.1)
		landed.clear()
		man.player.play("slash")
		await sword.hit_landed
		_freeze(man, way, true)
		await frames(7)
		_freeze(man, way, false)
		await seconds(0.4)
		same(landed.size(), 17, way)
		man.free()


func test_a_pause_at_any_tick_keeps_a_bullets_hit():
	hurtbox({shape = Props.sphere_shape(0.1)}, fighter(Vector3.BACK * 7))
	for way in ["tree", "process_mode"]:
		for pause_at in 6:
			var bullet = hitbox({shape = Props.sphere_shape(0.02)}).get_parent()
			landed.clear()
			await ticks(2)
			for tick in 6:
				if tick == pause_at:
					_freeze(bullet, way, true)
					await ticks(4)
					_freeze(bullet, way, false)
				bullet.position.z += 2
				await ticks()
			same(landed.size(), 1, "%s at tick %d" % [way, pause_at])
			bullet.free()


func test_a_box_that_was_moved_while_paused_does_not_sweep_the_jump():
	hurtbox({}, fighter(Vector3.BACK * 3))
	for way in ["tree", "process_mode"]:
		var pooled = hitbox().get_parent()
		await ticks(3)
		_freeze(pooled, way, true)
		await ticks(3)
		pooled.position.z = 6
		_freeze(pooled, way, false)
		await ticks(3)
		same(landed, [], way)
		pooled.free()


func test_a_rewound_query_sees_who_was_pooled_at_its_moment():
	world.history_seconds = 1.5
	var body = hurtbox({}, fighter(Vector3.BACK * 5)).get_parent()
	var query = CombatQuery3D.of(stage)
	query.rewind_seconds = 0.2
	var found = func(): return query.raycast_all(Vector3.ZERO, Vector3.BACK * 9).size()
	await ticks(30)
	_freeze(body, "process_mode", true)
	await ticks(4)
	same(found.call(), 1, "it was there then")
	await ticks(30)
	_freeze(body, "process_mode", false)
	await ticks(4)
	same(found.call(), 0, "it was in the pool then")
