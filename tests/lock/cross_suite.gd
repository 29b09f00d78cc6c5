extends LockSuite
## Runs: 60 drawn


func _bind(events):
	if InputMap.has_action(&"probe"):
		InputMap.erase_action(&"probe")
	InputMap.add_action(&"probe")
	for event in events:
		InputMap.action_add_event(&"probe", event)


func _event(event, properties):
	for key in properties:
		event.set(key, properties[key])
	return event


func _use(event):
	Input.parse_input_event(event)
	Input.flush_buffered_events()
	return LockCross.get_action_label(&"probe")


func _key(code, properties = {}):
	return _event(InputEventKey.new(), properties.merged({physical_keycode = code}))


func test_text_says_what_the_key_would_mark_and_follows_rebinding():
	_bind([_key(KEY_M)])
	var cross = add(LockCross.new(), {targeter = lock, action = &"probe"})
	same(cross.get_text(), "NO TARGET [M]")
	screen(300)
	await ticks(2)
	_bind([_key(KEY_K, {ctrl_pressed = true})])
	same(cross.get_text(), "LOCK POINT TRACK [Ctrl+K]")
	foe(100)
	_bind([])
	same(cross.get_text(), "LOCK VEHICLE")
	var french = Translation.new()
	french.locale = TranslationServer.get_locale()
	french.add_message("LOCK VEHICLE", "CIBLE %s")
	TranslationServer.add_translation(french)
	same(cross.get_text(), "CIBLE %s")
	TranslationServer.remove_translation(french)
	same(LockCross.get_action_label(&"no_such_action"), "")


func test_a_filter_may_free_the_cross_that_asks_it():
	foe(100)
	var crosses = [add(LockCross.new(), {targeter = lock})]
	lock.filter = func(_foe):
		if is_instance_valid(crosses[0]):
			crosses[0].free()
		return true
	await ticks(3)
	check(not is_instance_valid(crosses[0]), "the cross was freed")


func test_label_follows_the_last_device_used():
	var shoulder = _event(InputEventJoypadButton.new(), {button_index = JOY_BUTTON_LEFT_SHOULDER})
	var trigger = _event(
		InputEventJoypadMotion.new(), {axis = JOY_AXIS_TRIGGER_LEFT, axis_value = 1}
	)
	_bind([shoulder, _key(KEY_K)])
	same(_use(_event(InputEventJoypadMotion.new(), {axis_value = 0.1})), "K")
	same(_use(shoulder), "LB")
	_bind([_key(KEY_K), trigger])
	same(_use(trigger), "LT")
	same(_use(_key(KEY_Z)), "K")


func test_label_follows_the_keyboard_layout():
	_bind([_key(KEY_Q)])
	# Only a virtual screen's layout is ours to change.
	if DisplayServer.get_name() == "X11" and "xvfb-run" in OS.get_environment("XAUTHORITY"):
		for layout in [["fr", "A"], ["us", "Q"]]:
			same(OS.execute("setxkbmap", [layout[0]]), 0)
			await frames(10)
			same(LockCross.get_action_label(&"probe"), layout[1])
	elif DisplayServer.get_name() in ["X11", "Windows", "macOS"]:
		var printed = DisplayServer.keyboard_get_label_from_physical(KEY_Q)
		same(LockCross.get_action_label(&"probe"), OS.get_keycode_string(printed))
	else:
		same(LockCross.get_action_label(&"probe"), "Q")
