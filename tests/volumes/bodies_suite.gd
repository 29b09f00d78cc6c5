extends VolumeSuite
## Runs: 60 jolt


func _at(x):
	return Transform3D(Basis(), Vector3.RIGHT * x)


func _met(hits):
	return hits.map(func(hit): return hit.collider if hit.collider else hit.hurtbox)


func _slab(x):
	return wall(Vector3.RIGHT * x, Vector3(0.1, 4, 4))


func test_engine_is_the_one_that_was_asked_for():
	# The test command says which it wants, so that a setting that was lost on the way is noticed.
	var wanted = Room.argument("mode")
	var is_set = ProjectSettings.get_setting("physics/3d/physics_engine") == "Jolt Physics"
	var is_jolt = "Jolt" in stage.get_world_3d().direct_space_state.get_class()
	same(is_jolt, wanted == "jolt" if wanted else is_set)


func test_queries_give_every_hurtbox_and_body_near_to_far():
	var things = [
		_slab(2), hurtbox({position = Vector3.RIGHT * 4, payload = 5}), _slab(6), _slab(60)
	]
	await ticks(2)
	var query = CombatQuery3D.of(self)
	same(_met(query.raycast_all(Vector3.ZERO, Vector3.RIGHT * 100)), [things[1]])
	query.body_mask = 1
	var rays = query.raycast_all(Vector3.ZERO, Vector3.RIGHT * 100)
	var casts = query.cast_shape(Props.sphere_shape(0.25), _at(0), _at(100))
	same([_met(rays), _met(casts), rays[1].payload], [things, things, 5])
	for index in 4:
		var face = [1.95, 3.5, 5.95, 59.95][index]
		for pair in [[rays[index], face], [casts[index], face - 0.25]]:
			near(pair[0].distance, pair[1], 0.005)
			near(pair[0].fraction, pair[1] / 100, 0.0001)
			near(pair[0].point.x, face, 0.005)
			near(pair[0].normal, Vector3.LEFT, 0.02)
	same(_met(query.overlap_shape(Props.box_shape(Vector3(5, 1, 1)), _at(3.9))).size(), 3)
	var stretched = _at(0).scaled_local(Vector3(4, 1, 1))
	same(_met(query.overlap_shape(Props.box_shape(Vector3.ONE), stretched)), [things[0]])
	query.exclude = [things[0], things[1].get_parent()]
	same(_met(query.cast_shape(SphereShape3D.new(), _at(0), _at(9))), [things[2]])


func test_query_sees_the_last_step_or_a_new_box_where_it_is():
	var query = CombatQuery3D.of(self)
	var found_at = func(x): return query.raycast_all(Vector3(x, 2, 0), Vector3(x, -2, 0)).size()
	var target = hurtbox({layer = 2})
	target.position.x = 3
	same([found_at.call(0), found_at.call(3)], [0, 1])
	await ticks()
	target.position.x = 6
	same([found_at.call(3), found_at.call(6)], [1, 0])
	query.hurt_mask = 1
	same(found_at.call(3), 0)
	query.hurt_mask = 2
	target.enabled = false
	same(found_at.call(3), 0)


func test_bad_queries_are_reported_and_find_nothing():
	hurtbox()
	var query = CombatQuery3D.of(self)
	expect_error("must be finite")
	same(query.raycast_all(Vector3.ZERO, Vector3.INF), [])
	expect_error("it has no shape")
	same(query.overlap_shape(null, _at(0)), [])
	expect_error("zero scale")
	same(query.cast_shape(SphereShape3D.new(), _at(0), _at(NAN)), [])


func test_wall_stops_an_arrow_for_good_but_not_before_it_gets_there():
	var before = hurtbox({position = Vector3.RIGHT * 2})
	var slab = _slab(4)
	for x in [5, 12]:
		hurtbox({position = Vector3.RIGHT * x})
	var archer = fighter()
	Props.collide(archer, SphereShape3D.new())
	var arrow = hitbox({shape = Props.sphere_shape(0.05), body_mask = 1}, archer)
	var blocks = record(arrow.blocked)
	await ticks(2)
	for x in [7, 14]:
		arrow.position.x = x
		await ticks()
	same([_met(landed), _met(blocks), arrow.is_active()], [[before], [slab], false])
	near(blocks[0].point, Vector3.RIGHT * 3.95, 0.01)
	near(blocks[0].normal, Vector3.LEFT, 0.02)
	arrow.position.x = 12
	arrow.reset_sweep()
	await ticks()
	same(landed.size(), 2)


func test_thin_pillar_stops_a_blade_in_mid_arc():
	var pillar = wall(Vector3.BACK * 1.2, Vector3(0.02, 3, 0.02))
	var attacker = fighter()
	attacker.rotation_degrees.y = -80
	var blocks = record(blade(attacker, {body_mask = 1}).blocked)
	var targets = [-40, 40].map(
		func(degrees):
			var at = (Vector3.BACK * 1.3).rotated(Vector3.UP, deg_to_rad(degrees))
			return hurtbox({position = at, shape = Props.sphere_shape(0.1)})
	)
	await ticks(2)
	attacker.rotation_degrees.y = 80
	await ticks(3)
	same([_met(landed), _met(blocks)], [[targets[0]], [pillar]])
	near(blocks[0].fraction, 0.49, 0.02)


func test_a_cast_meets_a_huge_triangle_wherever_it_comes():
	var ground = add(StaticBody3D.new(), {position = Vector3.RIGHT * 200})
	Props.collide(ground, Props.box(Vector3.ONE * 400).create_trimesh_shape())
	await ticks(2)
	var query = CombatQuery3D.of(self)
	query.body_mask = 1
	for shape in [Props.sphere_shape(0.05), Props.box_shape(Vector3.ONE * 0.1)]:
		for index in 50:
			var from = _at(-0.2 - index / 50.0).translated(Vector3(0, index * 2.7, index))
			var hits = query.cast_shape(shape, from, from.translated(Vector3.RIGHT * 2))
			same(_met(hits), [ground])
