extends ConeSuite

const WINDOW = {auto_advance = false, use_damage_window = true}


func test_damage_is_filled_in_from_the_table_and_keeps_the_games_keys():
	fighter(SPEAR)
	var foes = [marked(1), marked(2), marked(3), marked(3.5)]
	var struck = record(swing.target_hit)
	whole_swing(3, {critical = true})
	same(struck.map(func(hit): return hit[0]), foes.slice(0, 3))
	var damage = struck[0][1]
	same([damage.damage, damage.accuracy, damage.element, damage.element_level], [0, 100, "", 0])
	same([damage.hits, damage.max_targets, damage.knockback, damage.critical], [1, 3, 8.0, true])


func test_damaging_frame_scans_afresh():
	fighter()
	var gone = enemy(1)
	var come = enemy(20)
	scan()
	gone.position.z = 20
	come.position.z = 1
	whole_swing()
	same(hit_counts([gone, come]), [0, 1])


func test_target_with_no_hurtbox_uses_a_slot_on_a_frame_but_not_in_a_window():
	fighter()
	enemy(1).hurtbox = null
	var wolf = enemy(2)
	whole_swing()
	same(hit_counts([wolf]), [0])
	swing.use_damage_window = true
	whole_swing()
	same(hit_counts([wolf]), [1])


func test_window_catches_late_arrivals_once_within_one_budget():
	fighter(SWORD, WINDOW)
	var foes = [20, 20, 20, 20].map(enemy)
	swing.start(1, 1.0, {})
	swing.advance(0.4)
	for foe in foes:
		foe.position.z = 1
		swing.advance(0.02)
	same(hit_counts(foes), [1, 1, 1, 0])


func test_window_of_every_melee_step_opens_and_closes_on_time():
	var manager = add(CombatManagerBase.new())
	fighter(SABER, WINDOW)
	var wolf = enemy(20)
	for type in [0, 1, 2, 3, 4, 5, 7, 8, 13, 14, 15]:
		targeter.weapon_type = type
		var row = manager.get_weapon_type_config(type)
		for step in row.combo_steps:
			for case in [[-0.01, 0], [0.03, 1], [0.15, 0]]:
				wolf.position.z = 20
				wolf.hurtbox.hits.clear()
				swing.start(step + 1, 1.0, {})
				swing.advance(row.damaging_frac[step] + case[0])
				wolf.position.z = 1
				swing.advance(0.001)
				swing.advance(0.001)
				same(hit_counts([wolf]), [row.hits_per_step[step] * case[1]])


func test_tick_that_jumps_the_window_strikes_once_and_guns_fire_once():
	fighter(SABER, WINDOW)
	var wolf = enemy(1)
	var shots = record(swing.projectile_requested)
	swing.start(1, 1.0, {})
	swing.advance(0.8)
	swing.advance(0.1)
	targeter.weapon_type = SLICER
	swing.start(1, 1.0, {})
	for tick in 100:
		swing.advance(0.01)
	same([hit_counts([wolf]), shots.size()], [[1], 1])


func test_interrupt_inside_a_window_ends_it():
	fighter(SWORD, {use_damage_window = true})
	var wolf = enemy(20)
	swing.start(1, 1.0, {})
	await ticks(27)
	swing.interrupt()
	wolf.position.z = 1
	await ticks(60)
	same(hit_counts([wolf]), [0])
	swing.start(1, 0.2, {})
	await swing.finished
	same(hit_counts([wolf]), [1])


func test_pause_and_time_scale_hold_a_swing():
	fighter(SABER, {})
	swing.start(1, 1.0, {})
	Engine.time_scale = 0.0
	await ticks(2)
	var held = swing.get_progress()
	await ticks(50)
	Engine.time_scale = 1.0
	get_tree().paused = true
	await ticks(50)
	same(swing.get_progress(), held)
	get_tree().paused = false
	await ticks(6)
	near(swing.get_progress(), held + 0.1)


func test_take_hit_may_free_the_victim_and_others_are_still_hit():
	fighter(SWORD)
	var foes = [enemy(1), enemy(2), enemy(3)]
	var receiver = foes[0].hurtbox
	receiver.on_hit = func():
		foes[0].free()
		foes[1].free()
	whole_swing(1, {hits = 2})
	same([receiver.hits.size(), foes[2].hurtbox.hits.size()], [1, 2])
	receiver.on_hit = Callable()


func test_handlers_may_free_the_attacker_or_the_swing():
	var foes = [enemy(1), enemy(2)]
	var body = fighter(SWORD, {})
	foes[0].hurtbox.on_hit = func(): body.free()
	swing.start(1, 0.1, {})
	await ticks(10)
	same(hit_counts(foes), [1, 0])
	foes[0].hurtbox.on_hit = Callable()
	fighter(SWORD, {})
	swing.target_hit.connect(func(_target, _damage): swing.free())
	swing.start(1, 0.1, {})
	await ticks(10)
	same([hit_counts(foes), is_instance_valid(swing)], [[2, 0], false])


func test_handlers_may_start_the_next_swing():
	fighter(SWORD)
	var foes = [enemy(1), enemy(2)]
	var next = func(_target = null, _damage = null): swing.start(2, 1.0, {})
	swing.target_hit.connect(next, CONNECT_ONE_SHOT)
	whole_swing()
	same([hit_counts(foes), swing.is_swinging(), swing.get_progress()], [[1, 1], true, 0.0])
	swing.finished.connect(next)
	swing.advance(1.0)
	same([hit_counts(foes), swing.is_swinging()], [[2, 2], true])


func test_bad_start_is_refused_and_the_swing_in_hand_goes_on():
	fighter()
	var wolf = enemy(1)
	swing.start(1, 1.0, {})
	expect_error("duration must be")
	swing.start(1, NAN, {})
	expect_error("combo_step counts from 1")
	swing.start(0, 1.0, {})
	expect_error("`hits` must be from 0 to 1000")
	swing.start(1, 1.0, {hits = 1e12})
	expect_error("`damage` must be a finite number")
	swing.start(1, 1.0, {damage = "lots"})
	expect_error("delta must be")
	swing.advance(-1.0)
	expect_error("Set targeter")
	add(ConeSwing.new()).start(1, 1.0, {})
	swing.advance(1.0)
	same(hit_counts([wolf]), [1])


func test_a_swing_started_by_an_interrupted_handler_loses_no_ending():
	fighter()
	var endings = record(swing.interrupted)
	swing.interrupted.connect(func(): swing.start(3, 1.0, {}), CONNECT_ONE_SHOT)
	swing.start(1, 1.0, {})
	swing.start(2, 1.0, {})
	swing.interrupt()
	same(endings.size(), 3)


func test_overriding_max_targets_also_overrides_the_rows_steps():
	fighter(SPEAR)
	targeter.weapon_overrides = {max_targets = 3}
	var foes = [marked(1), marked(2), marked(3)]
	var struck = record(swing.target_hit)
	whole_swing(1, {})
	same(struck.map(func(hit): return hit[0]), foes)
