extends ConeSuite
## One test for each rule of cone targeting that a game may rely on.


func _panel():
	return add(TargetInfoPanel.new(), {targeter = targeter})


func test_targeting_and_hits_must_not_use_different_shapes():
	var random = RandomNumberGenerator.new()
	random.seed = 7
	var manager = add(CombatManagerBase.new())
	var body = fighter()
	var panel = _panel()
	var wolf = enemy(1)
	var struck = record(swing.target_hit)
	var inside = 0
	for trial in 600:
		targeter.weapon_type = [0, 1, 2, 4, 5, 13][trial % 6]
		body.rotation.y = random.randf_range(-1, 1)
		wolf.position = Vector3(random.randfn(0, 1.5), random.randfn(0, 1), random.randfn(2, 1.5))
		var config = manager.get_weapon_type_config(targeter.weapon_type)
		var seen = ConeTargeting.scan_enemies([wolf], Vector3.UP, body.rotation.y, config).size()
		targeter.refresh()
		struck.clear()
		whole_swing(1, {hits = 1})
		var told = [targeter.get_reticle_targets().size(), struck.size(), int(panel.is_showing())]
		same(told, [seen, seen, seen])
		inside += seen
	check(inside > 100 and inside < 500, "the trials fall on both sides")


func test_apex_sits_behind_and_a_bigger_enemy_is_easier_to_reach():
	fighter()
	var beside = enemy(0.3, 0.4)
	var far = enemy(3.2)
	same(scan(), [beside])
	far.enemy_data.collision_radius = 0.9
	same(scan(), [beside, far])


func test_only_the_living_pass_and_the_nearest_is_primary():
	fighter(SWORD)
	var foes = [enemy(3), enemy(1), enemy(2), enemy(0.5), enemy(2.5)]
	foes[3].is_alive = false
	await ticks()
	same(targeter.get_targets(), [foes[1], foes[2], foes[4], foes[0]])
	same(targeter.get_primary_target(), foes[1])
	same(targeter.get_reticle_targets(), [foes[1], foes[2], foes[4]])


func test_item_must_not_ever_be_hit_by_a_swing():
	fighter(SWORD)
	var item = drop(1)
	marked(1.2, {kind = CombatTarget3D.KIND_ITEM})
	var struck = record(swing.target_hit)
	same(scan(), [])
	same(targeter.get_primary_target(), item)
	whole_swing()
	same([struck, item.hurtbox.hits], [[], []])


func test_snap_must_ignore_items():
	fighter().rotation.y = 0.1
	drop(1, 0.4)
	scan()
	near(targeter.get_snap_yaw(), 0.1)
	enemy(2, -0.5)
	scan()
	near(targeter.get_snap_yaw(), atan2(-0.5, 2))


func test_panel_must_not_render_for_a_box():
	fighter()
	var panel = _panel()
	var box = enemy(1)
	box.enemy_data = null
	enemy(2)
	drop(0.5)
	scan()
	same(targeter.get_reticle_targets(), [box])
	same(targeter.get_primary_target_info(), {})
	check(not panel.is_showing())
	whole_swing()
	same(hit_counts([box]), [1])


func test_swing_must_not_damage_before_the_damaging_frame():
	fighter()
	var wolf = enemy(1)
	swing.start(1, 1.0, {})
	swing.advance(0.399)
	same(hit_counts([wolf]), [0])
	swing.advance(0.001)
	same(hit_counts([wolf]), [1])
	swing.advance(0.6)
	same(hit_counts([wolf]), [1])


func test_later_arrivals_must_not_be_hit_by_the_same_swing():
	fighter(SWORD, {})
	var late = enemy(20)
	swing.start(1, 1.0, {})
	await ticks(24)
	late.position.z = 1
	await swing.finished
	same(hit_counts([late]), [0])


func test_melee_hits_the_nearest_max_targets_with_the_steps_damage():
	fighter(DAGGERS)
	var foes = [enemy(2), enemy(1)]
	whole_swing(3, {damage = 7, element = "fire", element_level = 2})
	same(hit_counts(foes), [0, 3])
	same(foes[1].hurtbox.hits[0], [7, Vector3(0, 0, 2), 100, "fire", 2])


func test_ranged_types_fire_at_the_damaging_frame_instead():
	fighter(MECH_GUN)
	var wolf = enemy(4, 1)
	var shots = record(swing.projectile_requested)
	swing.start(3, 1.0, {})
	swing.advance(0.34)
	same(shots.size(), 0)
	swing.advance(0.02)
	same([shots.size(), wolf.hurtbox.hits.size(), shots[0][2]], [4, 0, wolf])
	near(shots[0][0], Vector3(0, 1, 0.5))
	near(shots[0][1], Vector3(1, -0.25, 3.5).normalized())
	wolf.free()
	whole_swing()
	same(shots[-1].slice(1, 3), [Vector3.BACK, null])


func test_interrupted_swing_does_no_damage():
	fighter(SABER, {})
	var wolf = enemy(1)
	var ends = [record(swing.interrupted), record(swing.finished)]
	swing.start(1, 0.5, {})
	await ticks(5)
	swing.interrupt()
	await ticks(60)
	same([hit_counts([wolf]), ends[0].size(), ends[1].size()], [[0], 1, 0])
	swing.start(1, 0.5, {})
	await swing.finished
	same(hit_counts([wolf]), [1])


func test_panel_shows_live_hp_and_an_enemy_wins_over_an_item():
	fighter()
	var wolf = enemy(2.5)
	var item = drop(0.5)
	scan()
	wolf.current_hp = 3
	same(targeter.get_primary_target_info(), {kind = "enemy", name = "Wolf", hp = 3, max_hp = 30})
	wolf.is_alive = false
	scan()
	same(targeter.get_primary_target_info(), {kind = "item", name = "25 Meseta"})
	for place in [Vector3(0, 0, 2.01), Vector3(1.5, 0, 0.5)]:
		item.position = place
		scan()
		same(targeter.get_primary_target_info(), {})
	item.position = Vector3(0, 3, 2)
	scan()
	same(targeter.get_primary_target(), item)
	item.element_state = "collected"
	scan()
	same(targeter.get_primary_target(), null)


func test_panel_must_not_render_with_nothing_to_show():
	fighter()
	var panel = _panel()
	scan()
	check(panel.visible and not panel.is_showing())


func test_panel_must_not_render_while_the_quick_menu_is_open():
	fighter()
	enemy(1)
	scan()
	var panel = _panel()
	panel.quick_menu = add(Control.new())
	check(not panel.is_showing())
	panel.quick_menu.hide()
	check(panel.is_showing())
	var script = GDScript.new()
	script.source_code = "extends Control\nvar _is_open = true"
	script.reload()
	panel.quick_menu = add(script.new(), {visible = false})
	check(not panel.is_showing())
	panel.quick_menu._is_open = false
	panel.quick_menu.show()
	check(panel.is_showing())
	panel.quick_menu.free()
	check(panel.is_showing() and panel.quick_menu == null)


func test_panel_hides_with_the_hud():
	fighter()
	enemy(1)
	scan()
	var panel = _panel()
	panel.hide_for_menu()
	check(not panel.is_showing())
	panel.restore_after_menu()
	check(panel.is_showing())
