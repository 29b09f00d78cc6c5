extends Suite
## Random fights with every system, played straight in one world and with rollbacks in another.

const Brawler = preload("brawler.gd")
const TICK = 0.05
const TICKS = 70
const FIGHTERS = 4


class Game:
	var world: CombatWorld3D
	var fighters := []
	var told := []

	func _init(home):
		world = CombatWorld3D.of(home)
		world.auto_step = false
		world.stepped_systems = CombatWorld3D.SYSTEM_ALL
		for event in ["hit_landed", "hit_stayed", "hit_ended"]:
			world.connect(event, _on_contact.bind(event))
		for index in FIGHTERS:
			var fighter = Brawler.new("F%d" % index, home)
			fighter.facts.place = Vector3.BACK * index * 0.7
			fighter.show_facts()
			fighter.swing.target_hit.connect(func(foe, _damage): _tell("cone", fighter, foe.name))
			fighter.swing.finished.connect(_tell.bind("finished", fighter, ""))
			fighter.swing.interrupted.connect(_tell.bind("interrupted", fighter, ""))
			fighter.cone.reticles_changed.connect(func(all): _tell("scan", fighter, all.size()))
			fighter.lock.lock_acquired.connect(func(mark): _tell("lock", fighter, mark.id))
			fighter.lock.mark_removed.connect(func(_mark, why): _tell("unmarked", fighter, why))
			fighter.blade.clashed.connect(_on_contact.bind("clashed"))
			fighters.append(fighter)

	func save():
		return [world.save_state(), fighters.map(func(one): return one.facts.duplicate())]

	func restore(facts, indices):
		for index in indices:
			fighters[index].facts = facts[index].duplicate()
			fighters[index].show_facts()

	## Gives the tick's events, what the game can read afterwards, and the hash.
	func tick(actions):
		told = []
		for action in actions:
			_act(fighters[action[0]], action[1], action[2])
		for fighter in fighters:
			fighter.pass_time(TICK)
		world.step(TICK)
		for fighter in fighters:
			var marks = fighter.lock.get_marks().map(func(mark): return [mark.id, mark.progress])
			told.append(["seen", fighter.facts.hp, fighter.swing.get_progress(), marks])
		return told + [["hash", world.save_state().get_hash()]]

	func free_fighters():
		for fighter in fighters:
			fighter.free()

	func _act(fighter, action, dice):
		match action:
			"move":
				fighter.facts.place = Vector3(dice.x, 0, dice.y) * 1.8
				fighter.facts.yaw = dice.z * TAU
			"lean":
				fighter.facts.lean = dice.x * 2.0
			"team":
				fighter.facts.team = int(dice.x * 3)
			"defence":
				fighter.facts.defence = int(dice.x * 6)
			"has_fist", "is_immune":
				fighter.facts[action] = dice.x < 0.6
			"is_away", "is_frozen":
				fighter.facts[action] = dice.x < 0.3
			_ when fighter.facts.is_away:
				pass
			"slash", "double":
				fighter.play(action)
			"timed":
				fighter.swing.start(1, 0.3, {})
			"paced":
				fighter.swing.start_clip(1, "double", {})
				fighter.play("double")
			"mark":
				fighter.lock.mark_target(fighters[int(dice.x * FIGHTERS)])
		fighter.show_facts()

	func _on_contact(hit, event):
		var details = [hit.hitbox_tag, hit.victim.name, hit.point, hit.fraction]
		_tell(event, hit.attacker, details)
		if event == "hit_landed":
			hit.victim.facts.hp -= 1

	func _tell(kind, fighter, details):
		told.append([kind, fighter.name, details])


func test_rollbacks_give_the_events_and_hashes_of_plain_play():
	var kinds = {}
	for fight in 8:
		for line in _fight(fight):
			kinds[line[0]] = kinds.get(line[0], 0) + 1
	for kind in ["hit_landed", "hit_stayed", "hit_ended", "cone", "finished", "interrupted"]:
		check(kinds.get(kind, 0) > 10, "too few of %s to tell" % kind)
	for kind in ["scan", "lock", "unmarked", "clashed"]:
		check(kinds.get(kind, 0) > 5, "too few of %s to tell" % kind)


## Gives all that plain play told.
func _fight(random_seed):
	var random = RandomNumberGenerator.new()
	random.seed = random_seed
	var plain = Game.new(other_world())
	var game = Game.new(other_world())
	var actions = range(TICKS).map(func(_tick): return _actions(random))
	var expected = actions.map(plain.tick)
	var saved = []
	for now in TICKS:
		saved.append(game.save())
		game.tick(_actions(random))
		var from = maxi(0, now - random.randi_range(0, 7))
		var facts = saved[from][1]
		var early = range(FIGHTERS)
		# The manual asks for a mixer that is not active to be put back before the load.
		if random.randf() < 0.5:
			early = early.filter(func(index): return facts[index].is_frozen)
		game.restore(facts, early)
		game.told = []
		game.world.load_state(saved[from][0])
		CombatQuery3D.of(game.fighters[0]._home).raycast_all(Vector3.FORWARD, Vector3.BACK * 3)
		game.restore(facts, range(FIGHTERS).filter(func(index): return index not in early))
		same(game.told, [], "restoring emits nothing:")
		for tick in range(from, now + 1):
			saved[tick] = game.save()
			var where = "fight %d, tick %d after %d:" % [random_seed, tick, now]
			same(game.tick(actions[tick]), expected[tick], where)
	plain.free_fighters()
	game.free_fighters()
	return expected.reduce(func(all, lines): return all + lines, [])


func _actions(random):
	var kinds = ["move", "move", "move", "lean", "team", "has_fist", "is_immune", "is_away"]
	kinds += ["is_away", "slash", "double", "double", "timed", "paced", "mark", "mark", "defence"]
	kinds += ["is_frozen"]
	var actions = []
	for turn in random.randi_range(0, 2):
		var dice = Vector3(random.randf(), random.randf(), random.randf()) * 0.999
		actions.append([random.randi() % FIGHTERS, kinds[random.randi() % kinds.size()], dice])
	return actions
