class_name DuelDemo
extends RefCounted
## Plays the duel room by its controls: each rule against foes that stand still, and then a bout.

var _room: DuelRoom
var _hero: Duelist


func _init(room: DuelRoom) -> void:
	_room = room
	_hero = room.hero


func play() -> void:
	var rival := _room.bouts.add_foe("Rival", Vector3(2, 0, -1))
	var brute := _room.bouts.add_foe("Brute", Vector3(1.5, 0, -4))
	await _fence(rival)
	await _defend(rival)
	await _flank(brute)
	await _shoot(rival)
	rival.queue_free()
	brute.queue_free()
	await _race()
	await _fight()
	for rate: int in DuelRoom.FRAME_RATES:
		await _room.tap("frame_rate")
		_room.say("Frame rate cap: %d" % Engine.max_fps)


func _fence(rival: Duelist) -> void:
	_face_off(rival, 2.5)
	await _room.wait(0.6)
	await _room.tap("mark_target")
	await _room.wait(0.3)
	_room.start_film()
	await _room.wait(0.3)
	rival.wind_up_tempo = 1.0
	_hero.attack()
	rival.attack()
	await _room.wait(0.3)
	await _room.pose_for_picture()
	await _room.wait(0.7)
	await _room.tap("show_shapes")
	for step: int in 3:
		_face_off(rival, 1.5)
		await _room.tap("attack")
		await _room.wait(0.4)
	await _room.tap("show_shapes")


func _defend(rival: Duelist) -> void:
	for answer: String in ["early guard", "late guard", "dodge"]:
		await _room.wait(1.5)
		_face_off(rival, 1.5)
		if answer == "early guard":
			Input.action_press("guard")
		await _room.wait(0.4)
		var hp := _hero.target.hp
		rival.attack()
		await _room.wait(0.08)
		if answer == "dodge":
			await _room.tap("dodge")
		else:
			Input.action_press("guard")
		await _room.wait(0.6)
		Input.action_release("guard")
		_room.say("After the %s the hero lost %d HP" % [answer, hp - _hero.target.hp])


func _flank(brute: Duelist) -> void:
	await _room.tap("next_target")
	brute.guard(true)
	for side: float in [0.0, PI]:
		_stand(brute.position, brute.rotation.y + side, 1.5)
		await _room.wait(0.8)
		await _room.tap("attack")
		await _room.wait(0.8)
	await _room.tap("mark_target")


func _shoot(rival: Duelist) -> void:
	_stand(rival.position, -1.4, 5.0, 0.25)
	for is_pressed: bool in [true, false]:
		await _room.wait(0.1)
		var button := InputEventJoypadButton.new()
		button.button_index = JOY_BUTTON_Y
		button.pressed = is_pressed
		Input.parse_input_event(button)
	await _room.wait(0.6)
	await _room.tap("shoot")
	await _room.wait(0.6)
	_stand(DuelRoom.PILLARS[0], 0.0, 1.5)
	await _room.tap("attack")
	await _room.wait(0.7)
	_stand(rival.position, -1.4, 1.2)
	await _room.tap("aura")
	await _room.wait(0.5)
	await _room.tap("aura")


func _race() -> void:
	await _room.tap("compare")
	for swing: int in 10:
		_stand(_room.post.position, swing * 0.6 + 1.0, 1.25, swing * 0.06 - 0.3)
		await _room.tap("attack")
		await _room.wait(0.7)
	_room.say(_room.post.score())
	await _room.tap("compare")


## Stands until the first foe has drawn blood. Then it parries each blow, and strikes back.
func _fight() -> void:
	await _room.tap("attack")
	await _room.wait(0.7)
	_room.view.yaw = atan2(_hero.position.x, _hero.position.z)
	await _room.wait(0.2)
	await _room.tap("mark_target")
	var foe := _hero.opponent as Duelist
	for tick: int in 1500:
		if foe == null or not foe.target.alive:
			break
		if foe.is_winding_up() and _hero.target.hp < _hero.target.max_hp:
			await _room.wait(0.5)
			Input.action_press("guard")
			await _room.wait(0.4)
			Input.action_release("guard")
			for blow: int in 2:
				await _room.tap("attack")
				await _room.wait(0.35)
		await _room.wait(0.01)
	await _room.wait(2.0)


func _face_off(foe: Duelist, distance: float) -> void:
	_stand(foe.position, -0.6, distance)
	foe.rotation.y = -0.6


## Puts the hero `distance` from a point, on a bearing from it, and facing it but for `askew`.
func _stand(point: Vector3, bearing: float, distance: float, askew := 0.0) -> void:
	_hero.position = point + Vector3.BACK.rotated(Vector3.UP, bearing) * distance
	_hero.rotation.y = bearing + PI + askew
	CombatWorld3D.of(_room).reset_sweeps(_hero)
