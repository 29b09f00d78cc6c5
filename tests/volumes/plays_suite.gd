extends VolumeSuite
## Runs: 20 60 144
## The ways in which a game plays its clips, and what it changes meanwhile.

const FIRE = AnimationNodeOneShot.ONE_SHOT_REQUEST_FIRE

var _man: Swordsman
var _sword: CombatHitbox3D


## A swordsman inside a victim, so that each opening of his window is one hit.
func before_each():
	super()
	_man = add(Swordsman.new())
	_sword = blade(_man.skeleton, {bone = "arm", hit_window = &"swing"})
	hurtbox({shape = Props.sphere_shape(2.5)})


## The hits that `action` brings about within that time.
func _hits_of(action, duration):
	await seconds(0.1)
	landed.clear()
	action.call()
	await seconds(duration)
	return landed.size()


func _grow_shot(input, fade = 0.0):
	var shot = AnimationNodeOneShot.new()
	shot.fadeout_time = fade
	_man.grow_tree(Swordsman.graph(shot, ["idle", input]))
	_sword.animation_mixer = _man.tree


func _fire():
	_man.tree["parameters/n/request"] = FIRE


func test_a_section_opens_only_its_own_windows():
	_man.add_clip("combo", 1.2, [0.1, 0.3, 0.6, 0.8])
	for row in [[0.4, 1.0, 1], [0.35, 0.55, 0], [0.3, 0.6, 0], [0.0, 1.2, 2], [0.7, 1.0, 1]]:
		var play = func():
			_man.player.play_section("combo", row[0], row[1])
			_man.player.seek(row[0])
		same(await _hits_of(play, 1.4), row[2], str(row))
		_man.player.stop()


func test_a_section_that_is_the_window_strikes_at_each_play():
	_man.add_clip("jab", 1.0, [0.5, 0.7])
	var play = _man.player.play_section_with_markers.bind("jab", "hitbox:swing", "hitbox:swing:end")
	for again in 4:
		same(await _hits_of(play, 0.3), 1)


func test_a_looped_section_strikes_once_a_lap():
	for window in [[0.4, 0.5], [0.3, 0.67], [0.3, 0.304], [0.66, 0.67]]:
		_man.add_clip("whirl", 1.0, window).loop_mode = Animation.LOOP_LINEAR
		var hits = await _hits_of(_man.player.play_section.bind("whirl", 0.3, 0.67), 0.37 * 6.5)
		# The seventh lap is about half played.
		same(hits, 6 if window[0] > 0.6 else 7, str(window))
		_man.player.stop()


func test_a_player_that_the_game_advances_keeps_its_queue_and_sections():
	_man.player.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL
	get_tree().physics_frame.connect(_man.player.advance.bind(1 / 60.0))
	var two_slashes = func():
		_man.player.play("slash")
		_man.player.queue("slash")
		_man.player.queue("idle")
	same(await _hits_of(two_slashes, 1.2), 2)
	_man.add_clip("late", 2.0, [1.5, 1.6]).loop_mode = Animation.LOOP_LINEAR
	same(await _hits_of(_man.player.play_section.bind("late", 0.1, 0.45), 2.0), 0)


func test_a_paused_player_that_the_game_advances_backwards_strikes_once():
	_man.add_clip("whirl", 1.0, [0.4, 0.6]).loop_mode = Animation.LOOP_LINEAR
	_man.player.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL
	await seconds(0.1)
	_man.player.play_backwards("whirl")
	_man.player.advance(0)
	_man.player.pause()
	get_tree().physics_frame.connect(_man.player.advance.bind(1 / 60.0))
	await seconds(1.2)
	same(landed.size(), 1)


func test_a_sped_up_shot_strikes_while_it_fades_out():
	_man.add_clip("heavy", 1.0, [0.68, 0.74])
	_grow_shot(Swordsman.graph(AnimationNodeTimeScale.new(), ["heavy"]), 0.25)
	for bonus in [1.0, 1.4, 2.0, 3.5]:
		_man.tree["parameters/in1/n/scale"] = bonus
		same(await _hits_of(_fire, 1.2), 1, "at %s times the speed" % bonus)


func test_one_slot_plays_each_clip_that_is_put_in_it():
	_man.add_clip("stab", 0.5, [0.05, 0.3])
	_grow_shot("slash")
	for pause in [0.6, 0.25]:
		for clip in ["stab", "slash", "slash", "stab", "stab"]:
			var act = func():
				_man.tree.tree_root.get_node("in1").animation = clip
				_fire()
			same(await _hits_of(act, pause), 1, "%s, and then %s s" % [clip, pause])


func test_a_library_that_is_swapped_brings_its_own_windows():
	var times = []
	_sword.hit_landed.connect(func(_hit): times.append(_man.player.current_animation_position))
	for window in [[0.1, 0.2], [0.6, 0.8], [0.1, 0.2]]:
		var kit = AnimationLibrary.new()
		kit.add_animation("blow", _man.add_clip("spare", 1.0, window))
		if _man.player.has_animation_library("kit"):
			_man.player.remove_animation_library("kit")
		_man.player.add_animation_library("kit", kit)
		times.clear()
		_man.player.play("kit/blow")
		_man.player.seek(0)
		await seconds(0.75)
		same(times.size(), 1, str(window))
		near(times[0] if times else INF, window[0] + 0.05, 0.06)


func test_a_blade_does_not_strike_again_when_the_other_hand_opens():
	var clip = _man.add_clip("cross", 1.0, [0.1, 0.6])
	clip.add_marker("hitbox:off", 0.4)
	clip.add_marker("hitbox:off:end", 0.8)
	_sword.tag = &"main"
	var off_hand = blade(_man.skeleton, {bone = "arm", hit_window = &"off", tag = &"off"})
	await _hits_of(_man.player.play.bind("cross"), 1.2)
	same(landed.map(func(hit): return hit.hitbox_tag), [&"main", &"off"])
	off_hand.position.y = 9
	await _hits_of(_man.player.play.bind("cross"), 1.2)
	same(landed.map(func(hit): return hit.hitbox_tag), [&"main"])


func test_hold_window_keeps_a_last_frame_live():
	_man.add_clip("lunge", 0.3, [0.2, 0.3])
	for holds in [false, true]:
		_sword.hold_window = holds
		same(await _hits_of(_man.player.play.bind("lunge"), 0.6), 1)
		same(_sword.is_active(), holds)
		same(await _hits_of(hurtbox.bind({shape = Props.sphere_shape(2.5)}), 0.1), int(holds) * 1)
		_man.player.play("idle")
		await seconds(0.1)
		same(_sword.is_active(), false)
		stage.get_child(-1).free()


func test_a_held_window_closes_when_the_hold_is_turned_off():
	_man.add_clip("lunge", 0.3, [0.2, 0.3])
	_sword.hold_window = true
	_man.player.play("lunge")
	await seconds(0.6)
	check(_sword.is_active())
	_sword.hold_window = false
	await ticks(2)
	check(not _sword.is_active())


func test_the_mixer_is_found_past_a_retarget_modifier():
	# The import option Use Retarget Modifier nests the model's skeleton in one that the clips move.
	var modifier = add(RetargetModifier3D.new(), {}, _man.skeleton)
	var inner = Skeleton3D.new()
	inner.add_bone("arm")
	add(inner, {}, modifier)
	_sword.free()
	_sword = blade(inner, {bone = "arm", hit_window = &"swing"})
	var model = add(Node3D.new(), {}, _man)
	_man.skeleton.reparent(model)
	_man.player.reparent(model)
	same(await _hits_of(_man.player.play.bind("slash"), 0.6), 1)
