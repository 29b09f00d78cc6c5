extends Room
## Two peers of one duel, side by side, each hearing the other's buttons late.

const MAX_DELAY := 20
const AGREED := Color(0.45, 1.0, 0.6)

var _peers: Array[RollbackPeer] = [RollbackPeer.new(0), RollbackPeer.new(1)]
## The buttons that each side has pressed, and that the other has not yet heard.
var _in_flight: Array[Array] = [[], []]
var _bot_buttons: Array[int] = [0, 0]
var _agreed := 0
var _differed := 0
var _captions: Array[Label] = []
var _delay := HSlider.new()
var _delay_label := Label.new()
var _verdict: Label


func _build() -> void:
	get_viewport().disable_3d = true
	var views := HBoxContainer.new()
	hud.add_child(views)
	views.set_anchors_and_offsets_preset(Control.PRESET_FULL_RECT)
	for peer: RollbackPeer in _peers:
		views.add_child(_view_of(peer))
	_verdict = Props.label(hud, Control.PRESET_CENTER_TOP, 24)
	_verdict.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	_add_slider()
	show_help(
		"You are Blue. Move: A and D or stick\nAttack: J or X\nDelay: C and T, or pad up and down"
	)


func _exit_tree() -> void:
	super()
	get_viewport().disable_3d = false


func _physics_process(_delta: float) -> void:
	for side: int in 2:
		var buttons := _bot(side) if is_demo or side == 1 else _player_buttons()
		_peers[side].advance(buttons)
		_in_flight[side].append(buttons)
	for side: int in 2:
		while _in_flight[side].size() > _delay.value:
			_peers[1 - side].hear(_in_flight[side].pop_front())
	_compare_hashes()


func _unhandled_input(event: InputEvent) -> void:
	super(event)
	_delay.value += int(event.is_action_pressed("compare", true))
	_delay.value -= int(event.is_action_pressed("slow_motion", true))


func _play() -> void:
	RenderingServer.render_loop_enabled = false
	for delay: int in [0, MAX_DELAY, 8]:
		_delay.value = delay
		await wait(3.0)
	while _peers[0].fencers[0].state.clip != &"attack_1" or _peers[0].fencers[0].state.time < 0.22:
		await get_tree().physics_frame
	RenderingServer.render_loop_enabled = true
	await pose_for_picture()
	var is_hurt := func(fencer: Fencer) -> bool: return fencer.state.hp < Fencer.FULL_HP
	if _peers[0].fencers.any(is_hurt) and _peers[0].ticks_replayed > 0:
		say("Hits landed, and ticks were played again")
	say("The hashes agree" if _differed == 0 and _agreed > 0 else "The hashes differ")


func _player_buttons() -> int:
	var buttons := Fencer.ATTACK if Input.is_action_pressed("attack") else 0
	if absf(stick().x) > 0.3:
		buttons |= Fencer.RIGHT if stick().x > 0.0 else Fencer.LEFT
	return buttons


## It changes its mind now and then, from what its own peer shows.
func _bot(side: int) -> int:
	if randf() < 0.08:
		var fencers := _peers[side].fencers
		var forward: int = [Fencer.RIGHT, Fencer.LEFT][side]
		var back: int = [Fencer.LEFT, Fencer.RIGHT][side]
		var is_near := absf(fencers[0].state.x - fencers[1].state.x) < 1.5
		_bot_buttons[side] = [Fencer.ATTACK, back, 0].pick_random() if is_near else forward
	return _bot_buttons[side]


func _compare_hashes() -> void:
	while _peers[0].confirmed_hashes and _peers[1].confirmed_hashes:
		var hashes: Array[int] = []
		for side: int in 2:
			hashes.append(_peers[side].confirmed_hashes.pop_front())
			var facts := [_peers[side].fencers[side].name, hashes[side] & 0xffffffff]
			_captions[side].text = "%s's machine\nHash %08x\n" % facts
			_captions[side].text += "%d ticks played again" % _peers[side].ticks_replayed
		_agreed += int(hashes[0] == hashes[1])
		_differed += int(hashes[0] != hashes[1])
	_verdict.text = "Hashes agree\non %d of %d ticks" % [_agreed, _agreed + _differed]
	_verdict.modulate = AGREED if _differed == 0 else Color.TOMATO
	_delay_label.text = "Delay: %d ticks, %d ms" % [_delay.value, _delay.value * 1000.0 / 60.0]


## A view with a World3D of its own, and so a combat world of its own.
func _view_of(peer: RollbackPeer) -> Control:
	var frame := SubViewportContainer.new()
	frame.stretch = true
	frame.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	var view := SubViewport.new()
	view.own_world_3d = true
	view.msaa_3d = get_viewport().msaa_3d
	frame.add_child(view)
	view.add_child(peer)
	view.add_child(sun.duplicate())
	Props.block(view, Vector3(8.0, 0.3, 3.0), Color(0.42, 0.52, 0.62), Vector3.DOWN * 0.15)
	var eye := Camera3D.new()
	eye.environment = get_world_3d().environment
	eye.keep_aspect = Camera3D.KEEP_WIDTH
	eye.fov = 52.0
	eye.look_at_from_position(Vector3(0.0, 2.2, 6.6), Vector3.UP * 1.2)
	view.add_child(eye)
	var corner := Control.PRESET_TOP_RIGHT if _captions else Control.PRESET_TOP_LEFT
	var caption := Props.label(hud, corner, 18)
	caption.z_index = 1
	if _captions:
		caption.horizontal_alignment = HORIZONTAL_ALIGNMENT_RIGHT
	_captions.append(caption)
	return frame


func _add_slider() -> void:
	var rows := VBoxContainer.new()
	_delay.max_value = MAX_DELAY
	_delay.value = 6
	_delay.custom_minimum_size.x = 260.0
	_delay.tick_count = 5
	rows.add_child(_delay_label)
	rows.add_child(_delay)
	hud.add_child(rows)
	Props.pin(rows, Control.PRESET_BOTTOM_LEFT)
