extends ConeSuite
## Pitch, cylinders, parts and blasts.

const RIFLE = 11


class Boss:
	extends ScriptedEnemy
	var claw = Node3D.new()

	func _ready():
		add_child(claw)

	func hurtbox_in_cone(_origin, _yaw, _config):
		return {hurtbox = claw, dist = 1.0}


func test_cylinder_lets_a_rifle_find_a_near_foe_and_a_saber_a_tall_boss():
	fighter(RIFLE)
	var near_foe = enemy(1.2)
	same(scan(), [])
	targeter.aim_at_cylinder = true
	same(scan(), [near_foe])
	near_foe.free()
	var boss = marked(1.3, {radius = 1.0, height = 6.0})
	targeter.weapon_type = SABER
	var hits = record(swing.target_hit)
	whole_swing()
	same([scan(), hits.size()], [[boss], 1])
	targeter.aim_at_cylinder = false
	same(scan(), [])
	check("vertical angle" in targeter.explain(boss))


func test_pitch_tilts_the_cone_its_outline_and_a_shot_at_nothing():
	fighter(RIFLE)
	var uphill = enemy(5.0, 0.0, 5.25)
	var level = enemy(5.0)
	targeter.rotation.x = -PI / 4
	same(scan(), [level])
	targeter.follow_pitch = true
	same(scan(), [uphill])
	check(Array(targeter.get_cone_lines()).all(func(point): return point.y >= 1.0))
	uphill.free()
	var shots = record(swing.projectile_requested)
	whole_swing()
	near(shots[0][1], Vector3(0, 1, 1).normalized())
	near(shots[0][0], Vector3.UP + shots[0][1] * 0.5)


func test_pitch_follows_a_camera_that_looks_straight_down():
	fighter(RIFLE)
	var below = enemy(0.0, 0.0, -6.0)
	targeter.follow_pitch = true
	targeter.use_model_front = false
	targeter.rotation.x = -PI / 2
	same(scan(), [below])


func test_part_is_the_one_by_which_the_target_was_last_found():
	var hero = fighter()
	var golem = marked(2.0)
	var head = add(CombatTarget3D.new(), {position = Vector3(0, 0, -0.5)}, golem)
	var wolf = enemy(2.2)
	var boss = add(Boss.new())
	same(targeter.get_part(golem), null)
	scan()
	same(
		[golem, wolf, boss, hero, null].map(targeter.get_part), [head, null, boss.claw, null, null]
	)
	golem.position.z = 9
	scan()
	same(targeter.get_part(golem), head)
	head.free()
	same(targeter.get_part(golem), null)


func test_part_inside_a_hit_handler_is_the_struck_one_whatever_the_handler_scans():
	fighter(DAGGERS)
	var golem = marked(1.8)
	var head = add(CombatTarget3D.new(), {position = Vector3(0, 0, 9)}, golem)
	scan()
	head.position.z = -0.5
	var parts = []
	swing.target_hit.connect(
		func(target, _damage):
			targeter.get_targets_near(Vector3(0, 0.75, 3), 2.0)
			parts.append(targeter.get_part(target))
	)
	whole_swing()
	same(parts, [head, head])


func test_targets_near_a_point_are_living_foes_nearest_first():
	fighter()
	targeter.team = 1
	var far = enemy(-23.4)
	var big = marked(-24.0, {radius = 3.0})
	var boss = add(Boss.new(), {position = Vector3(0, 0, -22)})
	enemy(-23.6)
	enemy(-20.0).is_alive = false
	marked(-20.0, {team = 1})
	marked(-20.0, {kind = CombatTarget3D.KIND_ITEM})
	drop(-20.0)
	var point = Vector3(0, 0.75, -20)
	same(targeter.get_targets_near(point, 3.0), [big, boss, far])
	same(targeter.get_part(big), big.get_child(0))
	targeter.filter = func(target): return target != big
	same(targeter.get_targets_near(point, 3.0), [boss, far])
	targeter.sight_mask = 1
	wall(Vector3(0, 0, -10), Vector3(9, 9, 0.1))
	wall(Vector3(0, 0, -23), Vector3(9, 9, 0.1))
	await ticks(2)
	same(targeter.get_targets_near(point, 3.0), [boss])


func test_targets_near_refuses_nonsense():
	fighter()
	enemy(1.0)
	expect_error("point must be finite, and radius 0 or more")
	for asked in [[Vector3(NAN, 0, 0), 5.0], [Vector3.ZERO, NAN], [Vector3.ZERO, -1.0]]:
		same(targeter.get_targets_near(asked[0], asked[1]), [])


func test_a_cone_sees_a_head_over_cover():
	fighter()
	targeter.sight_mask = 1
	targeter.origin_height = 1.5
	var foe = marked(2, {height = 1.8})
	var cover = wall(Vector3(0, 0.6, 1.5), Vector3(4, 1.2, 0.1))
	await ticks(2)
	same(scan(), [foe] as Array[Node])
	cover.position.y = 1.4
	await ticks(2)
	same(scan(), [] as Array[Node])
