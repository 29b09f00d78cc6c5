extends BenchCase

const ScriptCone = preload("script_cone.gd")

var _config: Dictionary
var _random := RandomNumberGenerator.new()


func _init():
	var manager = CombatManagerBase.new()
	_config = manager.get_weapon_type_config(0)
	manager.free()
	_random.seed = 5


## One node to every 2.56 square metres, around the origin.
func _scatter(node, count):
	var half = sqrt(count) * 0.8
	node.position = Vector3(_random.randf_range(-half, half), 0, _random.randf_range(-half, half))
	add_child(node)
	return node


func bench_scan_enemies():
	for count in [100, 1000]:
		var enemies = range(count).map(func(_index): return _scatter(ScriptedEnemy.new(), count))
		var found = 0
		for turn in 12:
			var ours = ConeTargeting.scan_enemies(enemies, Vector3.UP, turn * 0.5, _config)
			require(
				ours == ScriptCone.scan(enemies, Vector3.UP, turn * 0.5, _config), "same targets"
			)
			found += ours.size()
		require(found > 0, "something is in the cone")
		await compare(
			"`scan_enemies`, %d scripted enemies" % count,
			4,
			time_calls.bind(30, func(): ScriptCone.scan(enemies, Vector3.UP, 1.0, _config)),
			time_calls.bind(
				30, func(): ConeTargeting.scan_enemies(enemies, Vector3.UP, 1.0, _config)
			)
		)
		for enemy in enemies:
			enemy.free()
