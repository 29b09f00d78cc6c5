extends FlatSuite
## Needs: physics_2d
## Bodies and tile maps as walls.


## What each kind of blow meets on its way from one point to another: a hit, or null.
func _met(from, to, stops_at_one_way = false):
	var rifle = gun({radius = 0.1, stops_at_one_way = stops_at_one_way})
	var shots = record(rifle.blocked)
	var rules = {shape = Flat.circle(0.1), body_mask = 1, stops_at_one_way = stops_at_one_way}
	var blade = hitbox(rules, fighter(from))
	var cuts = record(blade.blocked)
	await ticks(2)
	rifle.fire(from, (to - from) * 60, null, null)
	blade.get_parent().position = to
	await ticks()
	rifle.clear()
	var query = CombatQuery2D.of(self)
	query.body_mask = 1
	query.stops_at_one_way = stops_at_one_way
	var met = [shots.duplicate(), cuts, rifle.fire_ray(from, to, null, null)]
	met.append(query.raycast_all(from, to))
	met.append(query.cast_shape(blade.shape, Transform2D(0, from), Transform2D(0, to)))
	blade.get_parent().free()
	rifle.free()
	return met.map(func(hits): return hits[0] if hits else null)


func _all_stop(from, to, wall, point, stops_at_one_way = false):
	var met = await _met(from, to, stops_at_one_way)
	for kind in met.size():
		check(met[kind] != null and met[kind].collider == wall, "blow %d from %s" % [kind, from])
		if met[kind]:
			near(met[kind].point, point, 0.25, "blow %d from %s" % [kind, from])
	return met.filter(func(hit): return hit != null)


func _all_pass(from, to, stops_at_one_way = false):
	same(await _met(from, to, stops_at_one_way), [null, null, null, null, null], str(from))


func test_every_shape_of_body_stops_every_blow():
	var hollow = ConcavePolygonShape2D.new()
	hollow.segments = [Vector2(-10, -40), Vector2(-10, 40), Vector2(10, -40), Vector2(10, 40)]
	var edge = WorldBoundaryShape2D.new()
	edge.normal = Vector2.LEFT
	edge.distance = 10
	for shape in [
		Flat.circle(10),
		Flat.rectangle(20, 80),
		Flat.capsule(10, 80),
		Flat.segment(Vector2(-10, -40), Vector2(-10, 40)),
		Flat.polygon([Vector2(-10, -40), Vector2(20, 0), Vector2(-10, 40)]),
		hollow,
		edge,
	]:
		var body = block(Vector2(100, 0), shape)
		for hit in await _all_stop(Vector2.ZERO, Vector2(200, 0), body, Vector2(90, 0)):
			near(hit.normal, Vector2.LEFT, 0.01, str(shape))
		body.free()


func test_a_hit_names_the_tile():
	var layer = tiles(Rect2i(5, -20, 3, 40), Flat.SOLID, {position = Vector2(20, 0)})
	for y in [-300.0, -8.0, 0.5, 250.0]:
		for hit in await _all_stop(Vector2(0, y), Vector2(200, y), layer, Vector2(100, y)):
			same(hit.cell, Vector2i(5, floori(y / 16)))
		for hit in await _all_stop(Vector2(200, y), Vector2(0, y), layer, Vector2(148, y)):
			same(hit.cell, Vector2i(7, floori(y / 16)))


func test_nothing_slips_through_a_seam_and_nothing_snags_on_one():
	var layer = tiles(Rect2i(-20, 0, 40, 2))
	for x in [0.0, 16.0, 256.0]:
		for hit in await _all_stop(Vector2(x, -50), Vector2(x, 100), layer, Vector2(x, 0)):
			near(hit.normal, Vector2.UP, 0.01)
	await _all_pass(Vector2(-100, -0.3), Vector2(100, -0.3))


func test_slopes_and_turned_tiles_and_a_scaled_layer():
	var layer = tiles(Rect2i(0, 0, 1, 1), Flat.SLOPE, {scale = Vector2(2, 2)})
	layer.set_cell(Vector2i(4, 0), 0, Flat.SLOPE, TileSetAtlasSource.TRANSFORM_FLIP_H)
	await _all_stop(Vector2(8, -50), Vector2(8, 50), layer, Vector2(8, 24))
	await _all_stop(Vector2(136, -50), Vector2(136, 50), layer, Vector2(136, 8))


func test_the_old_tile_map_is_a_wall_too():
	var map = add(ClassDB.instantiate("TileMap"), {tile_set = Flat.tile_set()})
	map.set_cell(0, Vector2i(5, 0), 0, Flat.SOLID)
	map.set_cell(0, Vector2i(5, 2), 0, Flat.ONE_WAY)
	for hit in await _all_stop(Vector2(0, 8), Vector2(200, 8), map, Vector2(80, 8)):
		same(hit.cell, Vector2i(5, 0))
	await _all_pass(Vector2(88, 20), Vector2(88, 90))


func test_one_way_platforms_stop_nothing_unless_asked_and_then_from_above():
	var layer = tiles(Rect2i(-4, 0, 4, 1), Flat.ONE_WAY)
	Flat.fill(layer, Rect2i(0, 0, 4, 1))
	var plank = block(Vector2(200, 2), Flat.rectangle(60, 4), {one_way_collision = true})
	for case in [[-30, layer], [200, plank]]:
		var ends = [Vector2(case[0], -50), Vector2(case[0], 50)]
		await _all_pass(ends[0], ends[1])
		await _all_pass(ends[1], ends[0])
		await _all_pass(ends[1], ends[0], true)
		await _all_stop(ends[0], ends[1], case[1], Vector2(case[0], 0), true)
	await _all_stop(Vector2(30, 50), Vector2(30, -50), layer, Vector2(30, 16))


func test_a_tile_that_a_handler_erases_lets_later_shots_through():
	var layer = tiles(Rect2i(5, 0, 2, 1))
	var rifle = gun()
	var cells = []
	rifle.blocked.connect(
		func(hit):
			cells.append(hit.cell)
			hit.collider.erase_cell(hit.cell)
	)
	var victim = foe(Vector2(200, 8))
	for shot in 3:
		await ticks(2)
		for stray in 40:
			rifle.fire(Vector2(0, 40 + stray), Vector2(0, 10), null, null)
		rifle.fire(Vector2(0, 8), Vector2(3000, 0), null, null)
		await ticks(6)
	same(
		[cells, victims(), layer.get_used_cells()], [[Vector2i(5, 0), Vector2i(6, 0)], [victim], []]
	)


func test_one_shot_meets_what_it_does_among_thousands():
	var dice = RandomNumberGenerator.new()
	dice.seed = 3
	var layer = tiles(Rect2i())
	for cell in 300:
		var tile = [Flat.SOLID, Flat.SLOPE, Flat.ONE_WAY][cell % 3]
		layer.set_cell(Vector2i(dice.randi_range(-40, 40), dice.randi_range(-40, 40)), 0, tile)
	var spot = func(): return Vector2(dice.randf_range(-600, 600), dice.randf_range(-600, 600))
	var muzzles = range(2000).map(func(_index): return [spot.call(), spot.call() * 3])
	var met = []
	for count in [10, 2000]:
		var rifle = gun({lifetime = 0.5})
		var ends = {}
		rifle.blocked.connect(func(hit): ends[hit.payload] = [hit.cell, hit.point])
		await ticks(2)
		for first in range(0, 2000 if count > 10 else 60, count):
			for index in range(first, first + count):
				rifle.fire(muzzles[index][0], muzzles[index][1], null, index)
			await ticks(32)
		met.append(range(60).map(func(index): return ends.get(index)))
	check(met[0].count(null) < 45, "many are blocked")
	same(met[0], met[1])


func test_a_wall_hides_from_blades_blasts_and_sight():
	tiles(Rect2i(2, -4, 1, 8))
	var hero = fighter()
	var hidden = foe(Vector2(70, 0))
	var seen = foe(Vector2(-70, 0))
	var cone = add(ConeTargeter2D.new(), {half_angle_deg = 180.0}, hero)
	var picture = sprite(hero)
	var rules = {position = Vector2(70, 0), body_mask = 1, frame_windows = {attack = [1]}}
	var cuts = record(hitbox(rules, hero).blocked)
	picture.play(&"attack")
	await seconds(0.4)
	same([cuts.size(), landed.size(), cone.get_targets()], [1, 0, [seen]])
	same(cone.explain(hidden), "a body on sight_mask hides it")
	same(gun().blast(Vector2.ZERO, 200, hero, null).map(func(hit): return hit.victim), [seen])


func test_a_foe_with_its_back_to_a_wall_is_struck_and_one_behind_it_is_not():
	tiles(Rect2i(1, -40, 1, 80))
	var wedge = Flat.polygon([Vector2(-20, 0), Vector2(18, -14), Vector2(20, 0), Vector2(18, 14)])
	var exposed = []
	for shape in [Flat.circle(20), Flat.rectangle(40, 28), Flat.capsule(20, 50), wedge]:
		var hero = fighter(Vector2(0, exposed.size() * 100))
		exposed.append(foe(hero.position + Vector2(8, 0)))
		foe(hero.position + Vector2(41, 0))
		var rules = {shape = shape, position = Vector2(24, 0), frame_windows = {attack = [1]}}
		hitbox(rules.merged({body_mask = 1}), hero)
		sprite(hero).play(&"attack")
	await seconds(0.4)
	same(victims(), exposed)


func test_a_fighter_whose_origin_is_at_its_feet_is_not_stopped_by_the_floor():
	tiles(Rect2i(-10, 0, 20, 1))
	var hero = fighter(Vector2(0, 0.05))
	add(CollisionShape2D.new(), {shape = Flat.rectangle(12, 30), position = Vector2(0, -15)}, hero)
	var victim = foe(Vector2(30, -15))
	var picture = sprite(hero)
	hitbox({position = Vector2(25, -15), body_mask = 1, frame_windows = {attack = [1]}}, hero)
	picture.play(&"attack")
	await seconds(0.4)
	same(victims(), [victim])


func test_fighters_bodies_are_no_walls():
	var victim = foe(Vector2(100, 0))
	add(CollisionShape2D.new(), {shape = Flat.circle(20)}, victim)
	var hero = foe(Vector2.ZERO)
	add(CollisionShape2D.new(), {shape = Flat.circle(20)}, hero)
	await ticks(2)
	gun().fire(Vector2.ZERO, Vector2(900, 0), hero, null)
	await ticks(9)
	same(victims(), [victim])


func test_shots_stay_in_a_closed_room_that_moves():
	var room = add(AnimatableBody2D.new(), {sync_to_physics = false})
	for side in 4:
		var pose = Transform2D(side * PI / 2, Vector2.ZERO).translated_local(Vector2(104, 0))
		add(CollisionShape2D.new(), {shape = Flat.rectangle(8, 216), transform = pose}, room)
	var rifle = gun({bounces = 100000, lifetime = 20.0})
	await ticks(2)
	for shot in 300:
		rifle.fire(Vector2.ZERO, Vector2(200 + shot * 7, 0).rotated(shot), null, null)
	for tick in 180:
		room.transform = Transform2D(tick * 0.01, Vector2(sin(tick * 0.05) * 150, tick))
		await ticks()
	var inside = Rect2(-100, -100, 200, 200)
	var places = Array(room.transform.affine_inverse() * rifle.get_projectile_positions())
	same(places.filter(inside.has_point).size(), 300)


func test_shots_stay_in_a_closed_room_of_tiles():
	var layer = tiles(Rect2i(-20, -20, 40, 40))
	for x in range(-19, 19):
		for y in range(-19, 19):
			layer.erase_cell(Vector2i(x, y))
	var rifle = gun({bounces = 100000})
	var bounces = record(rifle.bounced)
	await ticks(2)
	for shot in 400:
		rifle.fire(Vector2.ZERO, Vector2(3000, 0).rotated(shot * TAU / 400), null, null)
	await ticks(120)
	var places = Array(rifle.get_projectile_positions())
	same(places.filter(Rect2(-304, -304, 608, 608).has_point).size(), 400)
	var is_square = func(hit): return absf(hit.normal.x * hit.normal.y) < 0.001
	same(bounces.filter(is_square).size(), bounces.size(), "no seam turns a shot aside:")


func test_a_ray_of_no_length_finds_only_the_wall_that_it_lies_in():
	var post = block(Vector2.ZERO, Flat.circle(10))
	await ticks(2)
	var query = CombatQuery2D.of(self)
	query.body_mask = 1
	var hit = query.raycast(Vector2.ONE, Vector2.ONE)
	same([hit.collider, hit.distance, hit.fraction], [post, 0.0, 0.0])
	var points = [Vector2.ONE, Vector2(0, -10.5)]
	same(Array(query.raycast_many(points, points).distances), [0.0, INF])
