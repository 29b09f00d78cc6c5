extends BenchCase
## Saving and loading beside one step of the same fighters.

const HURTBOXES = 18


func bench_rollback():
	for case in [[8, "Under 0.020 ms"], [80, "Ten times that"], [8, ""]]:
		var count = case[0]
		var view = SubViewport.new()
		view.own_world_3d = true
		add_child(view)
		var world = CombatWorld3D.of(view)
		world.auto_step = false
		world.stepped_systems = world.SYSTEM_BOXES if case[1] else world.SYSTEM_ALL
		var fighters = range(count).map(_add_fighter.bind(view))
		var hits = []
		world.hit_landed.connect(hits.append)
		for index in count:
			fighters[index].player.play("cut")
			fighters[index].player.advance(0.2)
			fighters[index].get_node("Cone/Swing").start(1, 1e6, {})
			fighters[index].get_node("Lock").mark_target(fighters[index ^ 1])
		world.step(1 / 60.0)
		require(hits.size() == count, "every blade rests in a foe")
		var state = world.save_state()
		var step = time_calls.bind(200, world.step.bind(1 / 60.0))
		var title = "%d fighters, %s" % [count, "boxes" if case[1] else "every system"]
		var goal = case[1]
		await compare("Saving " + title, goal, step, time_calls.bind(200, world.save_state))
		var loads = time_calls.bind(200, world.load_state.bind(state))
		await compare("Loading " + title, goal, step, loads)
		view.free()


## They stand in pairs, face to face.
func _add_fighter(index, home):
	var fighter = Swordsman.new(AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL)
	fighter.add_clip("cut", 0.4, [0.1, 0.3])
	fighter.position = Vector3((index >> 1) * 5.0, 0, index % 2)
	fighter.rotation.y = PI * (index % 2)
	for part in HURTBOXES + 1:
		var box = CombatHurtbox3D.new() if part < HURTBOXES else CombatHitbox3D.new()
		box.bone = "arm"
		box.shape = Props.capsule_shape(0.1, 0.3)
		box.position = Vector3.UP * part * 0.1 if part < HURTBOXES else Vector3.BACK
		box.set("hit_window", &"swing")
		fighter.skeleton.add_child(box)
	var parts = {"Target": CombatTarget3D, "Cone": ConeTargeter3D, "Lock": LockOnTargeter3D}
	for title in parts:
		var part = parts[title].new()
		part.name = title
		fighter.add_child(part)
	var swing = ConeSwing.new()
	swing.name = "Swing"
	fighter.get_node("Cone").add_child(swing)
	home.add_child(fighter)
	return fighter
