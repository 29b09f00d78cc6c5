extends FlatSuite
## Runs: 10 24 144
## Needs: physics_2d
## Windows in the frames of a sprite, at any frame rate.

const SWINGS = 200
const REACH = Vector2(24, 0)

var _dice := RandomNumberGenerator.new()


func before_each():
	super()
	_dice.seed = 26


## A fighter whose blade is live in these frames of "attack", and a foe on each side of it.
func _swordsman(windows, rate = 12.0, at = Vector2.ZERO):
	var body = fighter(at)
	var picture = sprite(body, {idle = 2, attack = 6, hurt = 2}, rate)
	var rules = {position = REACH, frame_windows = {attack = windows}, flip_with = picture}
	var blade = hitbox(rules, body)
	var foes = [foe(at + REACH), foe(at - REACH)]
	picture.play(&"idle")
	return {
		body = body, sprite = picture, blade = blade, foes = foes, hits = record(blade.hit_landed)
	}


func _wait(duration):
	await seconds(duration)
	await ticks(2)


## Each swing has its own frame, side, moment and caller, and some have frames of unequal length.
func _swing_all(rate, is_backward, flips_by_scale):
	var crowd = []
	for index in SWINGS:
		var one = _swordsman([Vector2i.ONE * (index % 6)], rate, Vector2(0, index * 64))
		for frame in 6 if index % 5 == 0 else 0:
			var picture = one.sprite.sprite_frames.get_frame_texture(&"attack", frame)
			one.sprite.sprite_frames.set_frame(&"attack", frame, picture, _dice.randf_range(0.5, 2))
		crowd.append(one)
	await _wait(0.05)
	for index in SWINGS:
		var one = crowd[index]
		one.side = _dice.randi_range(0, 1)
		if flips_by_scale:
			one.body.scale.x = [1, -1][one.side]
		else:
			one.sprite.flip_h = one.side == 1
		if index % 2 == 0:
			one.sprite.animation_finished.connect(one.sprite.play.bind(&"idle"))
		one.sprite.play(&"attack", -1.0 if is_backward else 1.0, is_backward)
		if index % 25 == 24:
			await (get_tree().physics_frame if _dice.randf() < 0.5 else get_tree().process_frame)
	await _wait(12.0 / rate + 0.2)
	var is_right = func(one):
		return one.hits.size() == 1 and one.hits[0].victim == one.foes[one.side]
	same(crowd.filter(is_right).size(), SWINGS, str([rate, is_backward, flips_by_scale]))
	for child in stage.get_children():
		child.free()


func test_a_window_of_one_frame_lands_200_of_200_swings():
	for rate in [12.0, 25.0, 60.0, 150.0]:
		for is_backward in [false, true]:
			for flips_by_scale in [false, true]:
				await _swing_all(rate, is_backward, flips_by_scale)


func test_nothing_is_struck_before_or_after_the_window():
	var one = _swordsman([Vector2i(2, 3)], 2.0)
	one.foes[0].position.y = 100
	one.sprite.play(&"attack")
	var live = []
	for frame in 6:
		await seconds(0.1 if frame == 0 else 0.0)
		while one.sprite.frame < frame or one.sprite.frame_progress < 0.5:
			await frames()
		live.append(one.blade.is_active())
	same(live, [false, false, true, true, false, false])
	one.foes[0].position.y = 0
	await _wait(1.0)
	same(one.hits.size(), 0)


func test_two_windows_strike_twice_and_one_long_window_once():
	var twice = _swordsman([Vector2i(1, 1), Vector2i(3, 4)], 150.0)
	var once = _swordsman([Vector2i(0, 5)], 12.0, Vector2(0, 100))
	await ticks()
	for one in [twice, once]:
		one.sprite.play(&"attack")
	await _wait(0.7)
	same([twice.hits.size(), once.hits.size()], [2, 1])


func test_each_lap_of_a_loop_strikes():
	for rate in [12.0, 150.0]:
		var one = _swordsman([Vector2i(0, 0)], rate, Vector2(0, rate * 10))
		one.sprite.sprite_frames.set_animation_loop(&"attack", true)
		await ticks()
		var laps = record(one.sprite.animation_looped)
		one.sprite.play(&"attack")
		await seconds(1.2)
		one.sprite.pause()
		await _wait(0.1)
		same(one.hits.size(), laps.size() + 1, str(rate))


func test_an_attack_that_is_played_again_strikes_again():
	for frame in [0, 2, 5]:
		var one = _swordsman([Vector2i(frame, frame)], 24.0, Vector2(0, frame * 100))
		for swing in 3:
			one.sprite.play(&"attack")
			await one.sprite.animation_finished
		await _wait(0.1)
		same(one.hits.size(), 3, str(frame))


func test_an_attack_that_is_cut_short_opens_no_later_window():
	for ending in ["play", "stop", "assign"]:
		var one = _swordsman([Vector2i(4, 4)], 6.0, Vector2(0, ending.hash() % 9000))
		one.sprite.play(&"attack")
		await seconds(0.2)
		match ending:
			"play":
				one.sprite.play(&"hurt")
			"stop":
				one.sprite.stop()
			"assign":
				one.sprite.animation = &"idle"
		await _wait(1.0)
		same(one.hits.size(), 0, ending)


func test_a_stopped_sprite_opens_no_window_of_its_first_frame():
	for delay in [0.02, 0.25, 1.0, -1.0]:
		var one = _swordsman([Vector2i(0, 1)], 12.0, Vector2(0, delay * 9000))
		add(CombatTarget2D.new(), {frame_windows = {attack = [Vector2i(0, 3)]}}, one.body)
		hurtbox({}, one.body)
		if delay < 0:
			one.sprite.animation_finished.connect(one.sprite.stop)
		for swing in 2:
			one.sprite.play(&"attack")
			await _wait(absf(delay))
			one.sprite.stop()
			await _wait(0.2)
			var is_struck = not gun().blast(one.body.position, 5, null, null).is_empty()
			var states = [one.hits.size(), one.blade.is_active(), is_struck]
			same(states, [swing + 1, false, true], str(delay))


func test_frames_that_are_listed_one_by_one_are_one_window_while_they_follow_each_other():
	var one = _swordsman([1, 2, 4], 24.0)
	one.sprite.play(&"attack")
	await _wait(0.5)
	same(one.hits.size(), 2)


func test_an_attack_that_rests_on_its_last_frame_is_over():
	var one = _swordsman([Vector2i(4, 5)], 24.0)
	one.foes[0].position.y = 100
	one.sprite.play(&"attack")
	await _wait(0.5)
	one.foes[0].position.y = 0
	await _wait(0.2)
	same([one.hits.size(), one.blade.is_active()], [0, false])


func test_a_hit_stop_inside_the_window_does_not_strike_twice():
	var one = _swordsman([Vector2i(1, 4)], 6.0)
	one.sprite.play(&"attack")
	await one.blade.hit_landed
	one.sprite.pause()
	await seconds(0.3)
	one.sprite.play()
	await _wait(1.0)
	same(one.hits.size(), 1)


func test_a_flip_inside_the_window_is_not_swept():
	for flips_by_scale in [false, true]:
		var at = Vector2(0, 100 * int(flips_by_scale))
		var one = _swordsman([Vector2i(0, 5)], 6.0, at)
		var between = foe(at)
		between.get_node("Hurtbox").shape = Flat.rectangle(4, 80)
		one.sprite.play(&"attack")
		await seconds(0.3)
		if flips_by_scale:
			one.body.scale.x = -1
		else:
			one.sprite.flip_h = true
		await _wait(0.3)
		same(one.hits.map(func(hit): return hit.victim), one.foes)


func test_a_blade_that_is_aimed_as_its_attack_starts_is_not_swept_there():
	var one = _swordsman([Vector2i(0, 1)])
	var pivot = add(Node2D.new(), {}, one.body)
	one.blade.reparent(pivot, false)
	foe(REACH.rotated(PI / 2))
	await _wait(0.2)
	pivot.rotation = 3.1
	one.sprite.play(&"attack")
	await _wait(0.6)
	same(victims(), [one.foes[1]])


func test_a_blade_that_appears_on_a_foe_pushes_it_away_from_a_point_of_both():
	for case in [[19, Vector2(0.3, 0)], [15, Vector2(0, -0.3)], [30, Vector2.ZERO]]:
		var one = _swordsman([Vector2i(1, 2)], 12.0, Vector2(0, case[0] * 100))
		var victim = one.foes[0]
		one.blade.shape = Flat.rectangle(40, 10)
		victim.get_node("Hurtbox").shape = Flat.rectangle(10, 24)
		victim.position.x = case[0]
		one.foes[1].free()
		one.sprite.play(&"attack")
		while one.hits.is_empty():
			victim.position += case[1]
			await ticks()
		var hit = one.hits[0]
		check(hit.direction.x > 0.9 and hit.normal.x <= 0, str([hit.direction, hit.normal]))
		var in_blade = one.blade.to_local(hit.point).abs() - Vector2(20, 5)
		var in_victim = victim.to_local(hit.point).abs() - Vector2(5, 12)
		check(
			maxf(in_blade.x, in_blade.y) < 0.2 and maxf(in_victim.x, in_victim.y) < 4,
			str(hit.point)
		)


func test_guards_parries_and_i_frames_go_by_frames():
	var body = foe(Vector2.ZERO)
	var picture = sprite(body, {idle = 2, defend = 5})
	var target = body.get_node("Target")
	target.parry_frames = {defend = [Vector2i(1, 1)]}
	target.guard_frames = {defend = [Vector2i(1, 2), Vector2i(4, 4)]}
	target.frame_windows = {defend = [Vector2i(3, 3)]}
	target.flip_with = picture
	var rifle = gun()
	var outcomes = func(from):
		var hits = rifle.fire_ray(from, -from, null, null)
		return hits[0].outcome if hits else CombatHit2D.OUTCOME_EVADED
	var seen = []
	picture.animation = &"defend"
	for frame in 5:
		picture.frame = frame
		await ticks(2)
		seen.append([outcomes.call(Vector2(50, 0)), outcomes.call(Vector2(-50, 0))])
	same(seen, [[0, 0], [2, 0], [1, 0], [3, 3], [1, 0]])
	picture.flip_h = true
	await ticks(2)
	same([outcomes.call(Vector2(50, 0)), outcomes.call(Vector2(-50, 0))], [0, 1])


func test_a_parry_holds_from_the_play_that_starts_it():
	var body = foe(Vector2.ZERO, {parry_frames = {defend = [Vector2i(0, 1)]}})
	var picture = sprite(body, {idle = 2, defend = 5})
	picture.play(&"idle")
	await ticks(3)
	picture.play(&"defend")
	hitbox({}, fighter(Vector2(10, 0)))
	await ticks(2)
	same(landed.map(func(hit): return hit.outcome), [CombatHit2D.OUTCOME_PARRIED])


func test_a_script_that_sets_the_frames_plays_them_and_rolls_back():
	var one = _swordsman([Vector2i(2, 2)])
	one.sprite.animation = &"attack"
	one.sprite.pause()
	world.auto_step = false
	var show = func(time):
		one.sprite.set_frame_and_progress(floori(time), fmod(time, 1.0))
		world.step(TICK)
	show.call(0.0)
	show.call(1.5)
	var before = world.save_state()
	var hashes = []
	for attempt in 3:
		show.call(3.5)
		show.call(4.0)
		hashes.append(world.save_state().get_hash())
		same(one.hits.size(), attempt + 1)
		world.load_state(before)
		one.sprite.set_frame_and_progress(1, 0.5)
	same(hashes, [hashes[0], hashes[0], hashes[0]])


func test_a_load_inside_the_window_does_not_strike_again():
	var one = _swordsman([Vector2i(2, 4)])
	one.sprite.animation = &"attack"
	one.sprite.pause()
	world.auto_step = false
	var inside
	for frame in 6:
		one.sprite.frame = frame
		world.step(TICK)
		inside = world.save_state() if frame == 2 else inside
	one.sprite.frame = 2
	world.load_state(inside)
	for frame in [3, 4, 5]:
		one.sprite.frame = frame
		world.step(TICK)
	same(one.hits.size(), 1)


func test_each_fault_of_a_table_is_named_once_and_the_rest_goes_on():
	var faults = {
		"names frame 9 of `attack`, which has 6 frames": {attack = [Vector2i(4, 9)]},
		"names `atack`, which is no animation": {atack = [Vector2i(1, 1)], attack = [2]},
		'["hurt"] must be an Array of Vector2i': {hurt = [Vector2i(1, 0)], attack = [2]},
	}
	for fault in faults:
		expect_error(fault)
		var one = _swordsman([], 24.0, Vector2(0, fault.length() * 100))
		one.blade.frame_windows = faults[fault]
		one.sprite.play(&"attack")
		await _wait(0.5)
		same(one.hits.size(), 1, fault)
		check(fault in one.blade.explain(one.hits[0].hurtbox), fault)


func test_a_box_with_no_sprite_strikes_nothing_until_it_has_one():
	expect_error("it has frame_windows, but no sprite")
	var blade = hitbox({frame_windows = {attack = [Vector2i(1, 1)]}})
	foe(Vector2.ZERO)
	await seconds(0.2)
	same(landed.size(), 0)
	var picture = sprite(blade.get_parent())
	await seconds(0.4)
	picture.play(&"attack")
	await _wait(0.6)
	same(landed.size(), 1)
	picture.free()
	await seconds(0.4)
	same(landed.size(), 1)
