extends VolumeSuite


func profile(properties, shape = null, size = Vector3.ONE):
	var made = AbilityReachProfile.new()
	for key in properties:
		made.set(key, properties[key])
	if shape:
		var root = Node3D.new()
		root.scale = size
		add(CombatHitbox3D.new(), {shape = shape}, root).owner = root
		made.scene = PackedScene.new()
		made.scene.pack(root)
		root.free()
	return made


func shapes():
	var cylinder = CylinderShape3D.new()
	cylinder.radius = 0.6
	var hull = ConvexPolygonShape3D.new()
	hull.points = [Vector3.BACK, Vector3.FORWARD, Vector3(0.3, 0.4, 0), Vector3(-0.3, 0.4, 0)]
	return [
		[Props.box_shape(Vector3.ONE), 0.5],
		[Props.sphere_shape(0.4), 0.4],
		[Props.capsule_shape(0.3, 2.0), 0.3],
		[cylinder, 0.6],
		[hull, 1.0],
	]


func test_numbers_of_the_rule():
	same([AbilityReach.MIN_REACH, AbilityReach.REACH_SLACK], [1.0, 0.25])
	same(AbilityReach.DEFAULT_TARGETED_REACH, 20.0)
	same(AbilityReach.resolve(null, 0.5), 0.0)
	same(AbilityReach.resolve(profile({speed = 12, lifetime = 0.5}), 0.5), 6.0)
	same(AbilityReach.resolve(profile({speed = 0.1, lifetime = 0.5}), 3), 1.0)
	same(AbilityReach.resolve(profile({speed = -4, lifetime = -4}), 2), 2.25)
	for spawn in 6:
		var expected = 20.0 if spawn == AbilityReach.SPAWN_TARGET else 1.75
		same(AbilityReach.resolve_from_extents(spawn, 0.5, 0.5), expected)
	same(AbilityReach.resolve_from_extents(AbilityReach.SPAWN_SELF, -3, 1), 2.25)
	same(AbilityReach.resolve_from_extents(AbilityReach.SPAWN_SELF, 0.1, -1), 1.0)
	expect_error("must be finite")
	same(AbilityReach.resolve_from_extents(AbilityReach.SPAWN_SELF, NAN, 1), 1.0)
	expect_error("SPAWN_ constants")
	same(AbilityReach.resolve_from_extents(6, 1, 1), 1.0)


func test_half_extent_is_scaled_and_needs_no_tree():
	for case in shapes():
		for kind in [CollisionShape3D, CombatHurtbox3D]:
			var parent = Node3D.new()
			parent.scale = Vector3(2, 9, 2)
			var node = add(kind.new(), {shape = case[0], scale = Vector3.ONE * 1.5}, parent)
			near(AbilityReach.get_half_extent(node), case[1] * 3.0)
			parent.free()
	for nothing in [null, 3, stage, add(CollisionShape3D.new())]:
		same(AbilityReach.get_half_extent(nothing), 0.0)


func test_enemy_that_walks_to_its_reach_lands_its_blow():
	var spawns = [AbilityReach.SPAWN_FORWARD, AbilityReach.SPAWN_POINT_BLANK]
	spawns += [AbilityReach.SPAWN_CAMERA, AbilityReach.SPAWN_SPAWNER, AbilityReach.SPAWN_TARGET]
	var abilities = spawns.map(func(spawn): return {spawn_target = spawn})
	var victim = hurtbox()
	for case in shapes():
		for properties in abilities + [{speed = 30, lifetime = 0.2}]:
			var ability = profile(properties, case[0], Vector3.ONE * 1.5)
			var caster = fighter(Vector3.FORWARD * 25)
			var stop = Vector3.FORWARD * AbilityReach.resolve(ability, 0.5)
			while caster.position != stop:
				caster.position = caster.position.move_toward(stop, 3.0)
				await ticks()
			var blow = add(ability.scene.instantiate(), {}, caster)
			var is_aimed = ability.spawn_target == AbilityReach.SPAWN_TARGET
			blow.position.z = -stop.z if is_aimed else 0.5 + case[1] * 1.5
			for tick in maxi(roundi(ability.lifetime * 60), 1):
				blow.position.z += ability.speed / 60.0
				await ticks()
			same(landed.map(func(hit): return hit.hurtbox), [victim], [case[0], properties])
			landed.clear()
			caster.free()
