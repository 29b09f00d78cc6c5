extends ConeSuite
## The classes that replace a game's own scripts.

const ROW = {
	hit_h_dist = 3,
	hit_v_dist = 0,
	hit_h_angle_deg = 10,
	hit_v_angle_deg = 90,
	damaging_frac = [0.5]
}


class Boss:
	extends ScriptedEnemy
	var answer := Callable()

	func hurtbox_in_cone(origin: Vector3, yaw: float, config: Dictionary) -> Dictionary:
		return answer.call(origin, yaw, config)


func _scan(nodes, config = {}):
	return ConeTargeting.scan_enemies(nodes, Vector3.UP, 0.0, config)


func _file(text):
	FileAccess.open("user://weapons.ron", FileAccess.WRITE).store_string(text)
	return "user://weapons.ron"


func _manager():
	var manager = add(CombatManagerBase.new())
	manager.tree_exiting.connect(manager.load_weapons.bind("res://addons/hitcone/weapons.ron"))
	return manager


func test_distance_is_level_and_from_the_apex():
	var at = Vector3(1500, 2, -900)
	var distance = func(offset, radius):
		return ConeTargeting.distance_in_cone(at, PI / 2, 3, 1, 45, 60, at + offset, radius)
	near(distance.call(Vector3(3, 1, 3), 1.0), 5.0, 1e-6)
	same(distance.call(Vector3(3, 1, 3), 0.99), -1.0)
	same(distance.call(Vector3(1, 0, 2.25), 9.0), -1.0)
	same(distance.call(Vector3(1, -3.5, 0), 9.0), -1.0)
	check(ConeTargeting.in_cone(at, 0, 3, 0, 5, 90, at + Vector3(0, 50, 1), 0))
	check(not ConeTargeting.in_cone(at, NAN, 3, 0, 5, 90, at + Vector3.BACK, 0))


func test_scan_skips_what_is_no_living_enemy():
	var freed = enemy(1)
	var lost = enemy(1)
	lost.position.x = NAN
	var off_tree = ScriptedEnemy.new()
	var foes = [enemy(2), enemy(1)]
	var junk = [freed, null, 3, "wolf", RefCounted.new(), add(Node.new()), add(Node3D.new())]
	freed.free()
	same(_scan(junk + [lost, off_tree] + foes), [foes[1], foes[0]])
	same(_scan(get_tree().get_nodes_in_group("enemies"), {hit_h_dist = 1}), [foes[1]])
	off_tree.free()


func test_own_sizes_only_raise_those_of_the_data():
	var wolf = enemy(2.8)
	wolf.target_radius = 0.1
	same(_scan([wolf]), [wolf])
	wolf.position.z = 5
	wolf.target_radius = 3
	same(_scan([wolf]), [wolf])
	wolf.target_height = 14.0
	same(_scan([wolf]), [])


func test_boss_is_asked_and_may_call_back_in():
	var wolf = enemy(2)
	var boss = add(Boss.new(), {position = Vector3(0, 0, -50)})
	boss.answer = func(_origin, _yaw, config): return {dist = _scan([wolf], config).size()}
	same(_scan([wolf, boss]), [boss, wolf])
	boss.answer = func(_origin, _yaw, _config):
		wolf.free()
		return {}
	same(_scan([wolf, boss]), [])


func test_swing_strikes_the_part_that_a_boss_chose():
	fighter()
	var script = GDScript.new()
	script.source_code = "extends Node3D\nvar hits = 0\nfunc take_hit(_a, _b, _c, _d, _e): hits += 1"
	script.reload()
	var boss = add(Boss.new())
	var head = add(script.new(), {}, boss)
	boss.answer = func(_origin, _yaw, config): return {hurtbox = head, dist = config.hit_h_dist}
	whole_swing()
	same([head.hits, boss.hurtbox.hits], [1, []])


func test_config_that_is_no_number_is_reported_once():
	var wolf = enemy(1)
	expect_error("`hit_h_dist` is not a number")
	for tick in 5:
		same(_scan([wolf], {hit_h_dist = "far"}), [wolf])
		await ticks()


func test_rows_are_plain_copies_with_the_games_types():
	var manager = _manager()
	same(manager.WEAPON_TYPE_CONFIGS.keys(), [0, 1, 2, 3, 4, 5, 6, 9, 10, 11, 12, 13, 14, 15])
	var spear = manager.get_weapon_type_config(SPEAR)
	same(spear.max_targets_per_step, [1, 1, 3])
	same([spear.combo_steps, spear.hit_h_dist, spear.turn_limit_deg], [3, 4.0, [75, 75]])
	same(spear.hitbox_size, Vector3(1, 0.8, 3))
	spear.knockback[0] = 99.0
	manager.WEAPON_TYPE_CONFIGS[SPEAR].knockback[0] = 99.0
	same(manager.get_weapon_type_config(SPEAR).knockback, [4.0, 4.0, 8.0])
	same(manager.get_weapon_type_config(8), manager.get_weapon_type_config(SABER))
	check(not manager.get_weapon_type_config(13).ranged)


func test_row_set_in_code_keeps_the_games_own_keys():
	var manager = _manager()
	var other = add(CombatManagerBase.new())
	var changes = record(other.weapons_changed)
	var row = ROW.merged({timing = [{at = Vector2.ONE}], extra = {range = 4}})
	same(manager.set_weapon_config(7, row), OK)
	same(manager.set_weapon_config(7, other.get_weapon_type_config(7)), OK)
	var stored = other.get_weapon_type_config(7)
	same([stored.timing, stored.range, stored.hit_h_dist], [[{at = Vector2.ONE}], 4, 3.0])
	expect_error("did you mean `max_targets`")
	same(manager.set_weapon_config(7, ROW.merged({max_target = 2})), ERR_INVALID_DATA)
	same([other.get_weapon_type_config(7), changes.size()], [stored, 2])


func test_file_replaces_the_table_and_a_broken_one_changes_nothing():
	var manager = _manager()
	var text = """(weapons: {
		20: (hit_h_dist: 9, hit_v_dist: 0, hit_h_angle_deg: 5, hit_v_angle_deg: 90,
			damaging_frac: [1], extra: (rarity: 3, weight: 2.0, tags: ["old"])),
	})"""
	same(manager.load_weapons(_file(text)), OK)
	var table = manager.WEAPON_TYPE_CONFIGS
	same(
		[table.keys(), table[20].rarity, table[20].weight, table[20].tags], [[20], 3, 2.0, ["old"]]
	)
	var message = "user://weapons.ron: line 3: weapon 20: key `damaging_frac` must be a fraction"
	expect_error(message)
	same(manager.load_weapons(_file(text.replace("[1]", "[2]"))), ERR_PARSE_ERROR)
	check(manager.get_load_error().begins_with(message))
	expect_error("larger than 4 MiB")
	same(manager.load_weapons(_file(text + " ".repeat(5 << 20))), ERR_PARSE_ERROR)
	expect_error("user://none.ron: cannot open")
	same(manager.load_weapons("user://none.ron"), ERR_FILE_NOT_FOUND)
	same(manager.WEAPON_TYPE_CONFIGS, table)


func test_update_info_sets_visible_off_the_tree():
	var panel = TargetInfoPanel.new()
	check(panel.visible and not panel.is_showing())
	panel.update_info({kind = "enemy", name = "Bat", hp = 1, max_hp = 2})
	check(panel.visible and panel.is_showing())
	panel.update_info({})
	check(not panel.visible)
	panel.update_info({kind = "item", name = "Herb"})
	check(panel.visible)
	add(panel)
	same(panel.get_rect(), Rect2(12, panel.get_viewport_rect().size.y - 66, 200, 54))


func test_plate_has_its_outline_and_colours():
	var outline = PszPanel.outline(Vector2(200, 54))
	same([outline.size(), outline[0], outline[4]], [8, Vector2(10, 0), Vector2(176, 54)])
	near(outline[3], Vector2(200, 38.16))
	same([PszPanel.BORDER, PszPanel.CHAMFER, PszPanel.TAB], [Color(0.1, 0.16, 0.29), 10.0, 24.0])
