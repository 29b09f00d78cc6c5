extends VolumeSuite
## What hides a fighter from rays and blasts, and what a shot comes to rest on.
## Runs: 60 jolt

const EAST = Vector3.RIGHT

var gun: CombatProjectiles3D


func before_each():
	super()
	gun = add(CombatProjectiles3D.new())


func test_no_ray_slips_through_the_corners_of_a_mesh():
	var plane = PlaneMesh.new()
	plane.size = Vector2(24, 24)
	plane.subdivide_width = 23
	plane.subdivide_depth = 23
	Props.collide(add(StaticBody3D.new()), plane.create_trimesh_shape())
	await ticks(2)
	var dice = RandomNumberGenerator.new()
	dice.seed = 1
	var whole = func(most): return dice.randi_range(-most, most)
	var worst = 0.0
	for ray in 2000:
		var corner = Vector3(whole.call(10), 0, whole.call(10))
		var from = Vector3(whole.call(30), 10 + whole.call(9), whole.call(30))
		var hits = gun.fire_ray(from, from.lerp(corner, 3), null, null)
		worst = maxf(worst, hits[0].point.distance_to(corner) if hits else INF)
	near(worst, 0.0)


func test_a_lone_ball_meets_the_back_of_a_mesh_as_soon_as_it_touches_it():
	Props.collide(add(StaticBody3D.new()), Props.box(Vector3.ONE * 8).create_trimesh_shape())
	await ticks(2)
	gun.radius = 0.2
	var blocks = record(gun.blocked)
	gun.fire(Vector3(3, 0, 0), Vector3(6, 0, 6), null, null)
	await ticks(20)
	near(blocks[0].point, Vector3(4, 0, 0.8), 0.005)


func test_a_rocket_explodes_on_its_own_side_of_a_wall_that_moves():
	var sides = [-4, 9].map(func(x): return hurtbox({}, fighter(Vector3(x, 0, 2))))
	var explode = func(impact): gun.blast(impact.point, 14, null, null)
	gun.blocked.connect(explode)
	for row in [["StaticBody3D", 0.05], ["AnimatableBody3D", -0.1], ["AnimatableBody3D", 0.1]]:
		var door = add(ClassDB.instantiate(row[0]), {position = EAST * 4})
		Props.collide(door, Props.box_shape(Vector3(0.05, 20, 20)))
		landed.clear()
		for tick in 25:
			await ticks()
			door.position.x += row[1]
			if tick in range(3, 13):
				gun.fire(EAST * tick * 0.07, EAST * 40, null, null)
		var struck = landed.map(func(hit): return hit.hurtbox)
		same(sides.map(struck.count), [10, 0], str(row))
		door.free()


func test_a_blast_reaches_a_fighter_of_whom_any_side_shows():
	hurtbox({shape = Props.capsule_shape(0.4, 2.0)}, fighter(EAST * 4))
	var covers = [
		[Vector3(2, 0, 0), Vector3(0.1, 5, 0.1), 1],
		[Vector3(3, 0, -1.9), Vector3(0.2, 5, 4), 1],
		[Vector3(3, -1.4, 0), Vector3(0.2, 4, 6), 1],
		[Vector3(3, 1.4, 0), Vector3(0.2, 4, 6), 1],
		[Vector3(3, 0, 0), Vector3(0.2, 1.8, 0.8), 0],
	]
	for row in covers:
		var cover = wall(row[0], row[1])
		await ticks(2)
		same(gun.blast(Vector3.ZERO, 6, null, null).size(), row[2], str(row))
		cover.free()


func test_a_grenade_comes_to_rest_on_the_floor():
	wall(Vector3.DOWN * 0.5, Vector3(9, 1, 9))
	await ticks(2)
	var rules = {radius = 0.2, bounces = 1000, bounciness = 0.3, gravity = Vector3.DOWN * 9.8}
	var launcher = add(CombatProjectiles3D.new(), rules)
	var id = launcher.fire(Vector3.UP, Vector3.ZERO, null, null)
	await ticks(200)
	near(launcher.get_projectile_position(id).y, 0.2, 0.005)
	expect_error("bounces must be 0 or more")
	launcher.bounces = -1
	same(launcher.bounces, 1000)


func _grenades():
	var rules = {bounces = 1000, bounciness = 0.4, friction = 0.5, bounces_off_fighters = true}
	return add(
		CombatProjectiles3D.new(), rules.merged({gravity = Vector3.DOWN * 9.8, lifetime = 3})
	)


func test_a_grenade_in_a_wedge_lasts_until_its_fuse_ends():
	var launcher = _grenades()
	var ends = record(launcher.expired)
	for slope in [45, 60, 70, 75, 85]:
		for side in [-1, 1]:
			wall(Vector3.BACK * slope, Vector3(6, 0.02, 2)).rotation_degrees.z = slope * side
		launcher.fire(Vector3(0.02, 1, slope), Vector3.ZERO, null, null)
	await ticks(175)
	var places = Array(launcher.get_projectile_ids()).map(launcher.get_projectile_position)
	check(places.all(func(place): return absf(place.x) < 0.01 and place.y > 0), str(places))
	await ticks(10)
	same(ends.size(), 5)


func test_a_grenade_that_is_trodden_on_lasts_until_its_fuse_ends():
	wall(Vector3.DOWN / 2, Vector3(60, 1, 60))
	wall(Vector3(0.8, 0, 6), Vector3(1, 3, 2))
	var launcher = _grenades()
	var ends = record(launcher.expired)
	var body = CapsuleShape3D.new()
	body.radius = 0.35
	var speeds = {}
	for speed in [0, 1.5, 4, 6, 9]:
		var walker = fighter(Vector3(-1.5 if speed else 0.0, 0, speed))
		hurtbox({shape = body, position = Vector3.UP}, walker)
		speeds[walker] = speed
		launcher.fire(Vector3(0, 0.06 if speed else 1.0, speed), EAST * 0.3, null, null)
	for tick in 185:
		await ticks()
		for walker in speeds:
			walker.position.x += speeds[walker] / 60.0
	same([ends.size(), landed.size()], [5, 0])


func test_a_blast_on_the_seam_of_a_wall_and_the_floor_reaches_the_room_alone():
	wall(Vector3.DOWN / 2, Vector3(8, 1, 8))
	var inside = fighter(Vector3(0, 1, 1))
	hurtbox({}, inside)
	for side in [-1, 1]:
		wall(Vector3(1.25 * side, 1.5, 0), Vector3(0.5, 3, 8))
		hurtbox({}, fighter(Vector3(2.2 * side, 1, 0)))
	await ticks(2)
	for center in [Vector3(1, 0, 0), Vector3(-1, 0, 0), Vector3(1, 1e-4, 0), Vector3(-1, 1e-4, 0)]:
		var struck = gun.blast(center, 3, null, null).map(func(hit): return hit.victim)
		same(struck, [inside], str(center))


func test_a_led_shot_lands_whether_its_target_moves_before_the_gun_or_after():
	for moves_first in [false, true]:
		var runner = fighter(Vector3.BACK * 30)
		var target = add(CombatTarget3D.new(), {height = 0}, runner)
		hurtbox({shape = Props.sphere_shape(0.1)}, runner)
		landed.clear()
		for tick in 40:
			await ticks()
			runner.position.x += 0.5 if moves_first else 0.0
			if tick == 5:
				gun.fire(Vector3.ZERO, gun.get_aim_velocity(Vector3.ZERO, 80, target), null, null)
			runner.position.x += 0.0 if moves_first else 0.5
		same(landed.size(), 1, str(moves_first))
		runner.free()


func test_a_batch_of_rays_gives_what_each_ray_would():
	var dice = RandomNumberGenerator.new()
	dice.seed = 2
	var place = func(): return Vector3(dice.randfn(), dice.randfn() / 4, dice.randfn()) * 3
	for index in 20:
		hurtbox({}, fighter(place.call()))
	wall(Vector3.ZERO, Vector3(0.2, 4, 4))
	await ticks(2)
	var query = CombatQuery3D.of(self)
	query.body_mask = 1
	var from = PackedVector3Array(range(100).map(func(_index): return place.call()))
	var to = PackedVector3Array(range(100).map(func(_index): return place.call()))
	var found = query.raycast_many(from, to)
	var kinds = {}
	for index in 100:
		var hit = query.raycast(from[index], to[index])
		var expected = [hit.distance, hit.point, hit.normal, hit.hurtbox] if hit else [INF]
		var row = [found.distances, found.points, found.normals, found.hurtboxes]
		same(row.map(func(all): return all[index]).slice(0, expected.size()), expected)
		kinds[[hit == null, found.hurtboxes[index] == null]] = true
	same(kinds.size(), 3, "hurtboxes, walls and misses:")
	expect_error("raycast_many: from and to must be equally long")
	same(query.raycast_many(from, to.slice(1)).distances.size(), 0)
	expect_error("raycast_many: from and to must be finite")
	from[0].x = NAN
	same(query.raycast_many(from, to).distances.slice(1), found.distances.slice(1))


func test_a_ray_from_inside_a_wall_finds_that_first_whichever_way_it_goes():
	var block = wall(Vector3.ZERO, Vector3.ONE)
	var ways = [Vector3.ONE, -Vector3.ONE, Vector3(-1, -0.05, -1), Vector3(-1, 1, -1)]
	for way in ways:
		hurtbox({}, fighter(way * 3))
	await ticks(2)
	var query = CombatQuery3D.of(self)
	query.body_mask = 1
	for way in ways:
		var hits = query.raycast_all(Vector3.ZERO, way * 5)
		same(hits.map(func(hit): return hit.collider), [block, null], str(way))
		same(query.raycast(Vector3.ZERO, way * 5).collider, block, str(way))


func test_a_ray_of_no_length_finds_only_the_wall_that_it_lies_in():
	var block = wall(Vector3.ZERO, Vector3.ONE)
	await ticks(2)
	var query = CombatQuery3D.of(self)
	query.body_mask = 1
	var hit = query.raycast(Vector3.ZERO, Vector3.ZERO)
	same([hit.collider, hit.distance, hit.fraction], [block, 0.0, 0.0])
	same(query.raycast(Vector3.LEFT * 0.508, Vector3.LEFT * 0.508), null)
