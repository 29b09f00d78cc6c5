extends ConeSuite


func test_reticle_methods_and_signals_come_on_a_change_only():
	fighter()
	var wolf = enemy(2)
	var primaries = record(targeter.primary_target_changed)
	var reticles = record(targeter.reticles_changed)
	await ticks(5)
	var nearer = enemy(1)
	await ticks(5)
	same([primaries, reticles], [[wolf, nearer], [[wolf], [nearer]]])
	same([wolf.reticle_calls, nearer.reticle_calls], [["show", "hide"], ["show"]])
	targeter.free()
	await ticks()
	same(nearer.reticle_calls, ["show", "hide"])


func test_reticle_stays_while_any_targeter_holds_it():
	fighter()
	var first = targeter
	fighter()
	var wolf = enemy(2)
	await ticks()
	first.enabled = false
	await ticks()
	same(wolf.reticle_calls, ["show"])
	targeter.enabled = false
	await ticks()
	same(wolf.reticle_calls, ["show", "hide"])


func test_technique_widens_reticles_and_panel_but_not_the_swing():
	fighter()
	var foes = [enemy(8), enemy(6, 5), enemy(9), enemy(10)]
	targeter.extended_range = 12
	targeter.extended_angle_deg = 45
	targeter.extended_count = 3
	same(scan(), [])
	same(targeter.get_reticle_targets(), [foes[1], foes[0], foes[2]])
	same(targeter.get_primary_target_info().kind, "enemy")
	whole_swing()
	same(hit_counts(foes), [0, 0, 0, 0])


func test_slicer_marks_its_bounces():
	fighter(SLICER)
	var foes = [2, 2.2, 2.4, 2.6, 2.8, 4.9, 5.1].map(enemy)
	same(scan(), foes)
	same(targeter.get_reticle_targets(), foes.slice(0, 6))


func test_boss_counts_once_at_its_nearest_part():
	fighter(SWORD)
	var wolf = marked(2)
	var boss = marked(3, {display_name = "Body"})
	add(CombatTarget3D.new(), {position = Vector3(0, 0, -2), display_name = "Claw"}, boss)
	same(scan(), [boss, wolf])
	same(targeter.get_primary_target_info().name, "Claw")


func test_allies_self_and_other_worlds_are_skipped():
	var body = fighter(SWORD)
	add(CombatTarget3D.new(), {team = 1}, body)
	marked(1, {team = 1})
	marked(1, {alive = false})
	marked(1, {}, other_world())
	add(ScriptedEnemy.new(), {position = Vector3.BACK}, other_world())
	var foes = [marked(2, {team = 2}), marked(2)]
	same(scan(), foes)
	stage.move_child(foes[1], 0)
	same(scan(), foes, "a tie goes to the first in the tree's history:")


func test_combatant_is_found_anew_on_entering_the_tree():
	var part = CombatTarget3D.new()
	var model = add(Node3D.new())
	var skeleton = add(Skeleton3D.new(), {}, model)
	add(part, {}, add(PhysicalBone3D.new(), {}, skeleton))
	same(part.get_resolved_combatant(), model)
	var crate = add(RigidBody3D.new())
	model.reparent(crate)
	same(part.get_resolved_combatant(), crate)
	var hero = add(CharacterBody3D.new())
	crate.reparent(hero)
	same(part.get_resolved_combatant(), hero)
	fighter().position.z = -2
	same(scan(), [hero])
	part.combatant = model
	same(scan(), [model])


func test_facing_can_be_minus_z():
	fighter()
	var behind = enemy(-2, 0.5)
	targeter.use_model_front = false
	same(scan(), [behind])
	targeter.rotation.y = targeter.get_snap_yaw()
	near(-targeter.basis.z, behind.position.normalized())


func test_explain_names_the_failed_test():
	fighter()
	var wolf = enemy(2)
	same(targeter.explain(wolf), "in the cone, 2.50 m from its apex")
	same(targeter.explain(enemy(4)), "out of reach by 1.10 m")
	same(targeter.explain(enemy(0.5, 1)), "outside the horizontal angle by 15.0 degrees")
	check("behind the targeter" in targeter.explain(enemy(-2)))
	check("use_model_front" in targeter.explain(enemy(-9)))
	same(targeter.explain(drop(1)), "it is an item, and items are never struck")
	same(targeter.explain(marked(1, {alive = false})), "it is not alive")
	same(targeter.explain(null), "it is freed, or is no node")
	targeter.filter = func(node): return node != wolf
	same(targeter.explain(wolf), "the filter refused it")
	wall(Vector3(0, 1, 1), Vector3(3, 3, 0.1))
	targeter.sight_mask = 1
	await ticks(2)
	same(targeter.explain(wolf), "a body on sight_mask hides it")


func test_sight_passes_through_both_combatants_own_bodies():
	var body = fighter()
	add(CollisionShape3D.new(), {shape = SphereShape3D.new(), position = Vector3(0, 1, 0.7)}, body)
	var crate = wall(Vector3(0, 0, 2.5), Vector3(1, 3, 1))
	add(CombatTarget3D.new(), {}, crate)
	targeter.sight_mask = 1
	await ticks(2)
	same(scan(), [crate])
	wall(Vector3(0, 1, 1.5), Vector3(3, 3, 0.1))
	await ticks(2)
	same(scan(), [])


func test_overrides_apply_when_changed_in_place_and_bad_ones_are_refused_once():
	fighter()
	var wolf = enemy(6)
	targeter.weapon_overrides["hit_h_dist"] = 6
	same(scan(), [wolf])
	expect_error("`hit_h_dist` must be a finite number")
	targeter.weapon_overrides["hit_h_dist"] = NAN
	expect_error("ConeTargeter3D.origin_height must be a finite number")
	targeter.origin_height = INF
	await ticks(5)
	same([scan(), targeter.origin_height], [[wolf], 1.0])


func test_freed_target_is_dropped_at_once_and_announced_once():
	fighter()
	var wolf = enemy(1)
	scan()
	var primaries = record(targeter.primary_target_changed)
	wolf.free()
	same([targeter.get_targets(), targeter.get_primary_target_info()], [[], {}])
	await ticks(3)
	same(primaries, [null])


func test_filter_may_free_things_and_scan_again():
	fighter(SWORD)
	var foes = [enemy(1), enemy(2), enemy(3)]
	targeter.filter = func(_node):
		targeter.refresh()
		if is_instance_valid(foes[1]):
			foes[1].free()
		return true
	same(scan(), [foes[0], foes[2]])


func test_works_under_a_script_with_its_own_callbacks_and_honours_pause():
	var script = GDScript.new()
	script.source_code = (
		"extends ConeTargeter3D\nfunc _ready(): set_physics_process(false)\n"
		+ "func _physics_process(_delta): pass"
	)
	script.reload()
	targeter = add(script.new(), {}, add(Node3D.new()))
	var wolf = enemy(1)
	get_tree().paused = true
	await ticks(3)
	same(targeter.get_targets(), [])
	get_tree().paused = false
	await ticks()
	same(targeter.get_targets(), [wolf])
