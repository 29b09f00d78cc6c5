extends SceneTree
## Fighters spawn, fight with every system and die. Memory must be flat once the fight is under way.

const FIGHTERS = 12
## Bytes. The allocator's own slack is well under this.
const ALLOWED_GROWTH = 1 << 20

var _fighters := []
var _hits := 0
var _deaths := 0
var _grid := GridTargeter.new()
var _skill := GridSkill.new()


func _initialize():
	seed(1)
	root.add_child(_grid)
	await process_frame
	CombatWorld3D.of(root).stepped_systems = CombatWorld3D.SYSTEM_ALL
	var ticks = int(Room.argument("seconds")) * 60
	var samples = []
	for tick in ticks:
		await physics_frame
		CombatWorld3D.of(root).history_seconds = 0.3 if tick % 600 < 300 else 0.0
		if tick % 7 == 0:
			CombatWorld3D.of(root).load_state(CombatWorld3D.of(root).save_state())
		if tick % 5 == 0:
			_replace_oldest()
		_fight(_fighters.pick_random())
		if tick % 600 == 299:
			samples.append([_resident(), Performance.get_monitor(Performance.OBJECT_COUNT)])
	var early = samples[samples.size() >> 2]
	var growth = [samples[-1][0] - early[0], samples[-1][1] - early[1]]
	if growth[0] > ALLOWED_GROWTH or growth[1] > FIGHTERS * 8 or _hits < _deaths:
		push_error("Bytes and objects grew by %s, over %d hits" % [growth, _hits])
	var figures = [_deaths, _hits, early[0] >> 10, samples[-1][0] >> 10]
	print("Survived %d deaths and %d hits; %d KiB after a quarter, %d KiB at the end" % figures)
	quit()


## The whole process, where the system tells: the engine's own count leaves Rust's memory out.
func _resident():
	var status = FileAccess.open("/proc/self/statm", FileAccess.READ)
	return int(status.get_line().split(" ")[1]) * 4096 if status else OS.get_static_memory_usage()


func _replace_oldest():
	if _fighters.size() == FIGHTERS:
		_fighters.pop_front().free()
		_deaths += 1
	var fighter = Swordsman.new()
	fighter.position = Vector3(randf() * 3, 0, randf() * 3)
	var kinds = [CombatHitbox3D, CombatHurtbox3D, CombatTarget3D, ConeTargeter3D, LockOnTargeter3D]
	var parts = kinds.map(func(kind): return kind.new())
	for part in parts:
		part.name = part.get_class()
		fighter.add_child(part)
	for box in parts.slice(0, 2):
		box.shape = Props.sphere_shape(0.6)
		box.skeleton = fighter.skeleton
		box.bone = "arm"
	parts[0].hit_window = "swing"
	parts[0].hit_landed.connect(func(_hit): _hits += 1)
	parts[3].add_child(ConeSwing.new())
	root.add_child(fighter)
	var enemy = ScriptedEnemy.new()
	fighter.add_child(enemy)
	_grid.place_unit(fighter, Vector3i(_deaths + _fighters.size(), 0, 0), 1)
	_grid.set_cooldown(fighter, _skill, 3)
	_fighters.append(fighter)


func _fight(fighter):
	if not fighter.player.is_playing():
		fighter.player.play("slash")
		fighter.get_node("ConeTargeter3D").get_child(0).start_clip(1, "slash", {})
	fighter.get_node("LockOnTargeter3D").mark_target(_fighters.pick_random())
	CombatQuery3D.of(root).raycast_all(Vector3.ZERO, Vector3(3, 0, 3))
	ConeTargeting.scan_enemies(get_nodes_in_group("enemies"), Vector3.ZERO, randf(), {})
