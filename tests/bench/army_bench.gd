extends BenchCase
## A crowd as a game has it: a tree for each fighter, windows, two teams, deaths and spawns.

const COUNT = 200
const SPACING = 1.9
const TICKS = 100
## Each attacks once in this many ticks, and the window of its attack lies between these two.
const PERIOD = 90
const OPENS = 12
const CLOSES = 18

var _hits := 0
var _fighters := BenchFighters.new()
var _moves := Moves.library()
var _graph = Swordsman.graph(AnimationNodeOneShot.new(), ["idle", "attack_1"])
var _edge := Props.capsule_shape(0.04, 1.3)
var _grip := Transform3D(Basis(Vector3.RIGHT, PI / 2), Vector3.BACK * 0.7)


func bench_army():
	var added = [[], [], []]
	var spikes = []
	for turn in 9:
		var times = []
		for detector in Crowd.Detector.values():
			times.append(await _ticks(detector))
		var means = times.map(func(ticks): return ticks.reduce(func(a, b): return a + b) / TICKS)
		added[0].append(means[2] - means[0])
		added[1].append(means[1] - means[0])
		added[2].append(added[0][-1] / added[1][-1])
		spikes.append([times[1].max(), median(times[1])])
	report("200 animated fighters", 15, added[0], added[1], added[2])
	var sides = [0, 1].map(func(side): return spikes.map(func(pair): return pair[side]))
	var ratios = spikes.map(func(pair): return pair[0] / pair[1])
	report("Their worst tick in 100, over the median", "2 or less", sides[0], sides[1], ratios)


## The microseconds of each tick.
func _ticks(detector):
	var level = Node3D.new()
	add_child(level)
	var army = range(COUNT).map(_spawn.bind(detector, level))
	var times = []
	_hits = 0
	for tick in 30 + TICKS:
		var start = Time.get_ticks_usec()
		if tick % 10 == 0:
			army[tick * 7 % COUNT].body.free()
			army[tick * 7 % COUNT] = _spawn(tick * 7 % COUNT, detector, level)
		for index in COUNT:
			var phase = (tick + index * 37) % PERIOD
			if phase == 0:
				army[index].tree.set("parameters/n/request", 1)
			elif detector == Crowd.Detector.AREA and (phase == OPENS or phase == CLOSES):
				army[index].blade.monitoring = phase == OPENS
		await get_tree().physics_frame
		times.append(float(Time.get_ticks_usec() - start))
	require(detector == Crowd.Detector.NONE or _hits > COUNT / 4.0, "%d blades land" % _hits)
	level.free()
	return times.slice(30)


func _spawn(index, detector, level):
	var cell = Vector2i(index % 15, floori(index / 15.0))
	var team = 1 + (cell.x + cell.y) % 2
	var body = _fighters.make(detector, team)
	body.position = Vector3(cell.x, 0, cell.y) * SPACING
	var skeleton = body.get_node("Skeleton")
	var tree = AnimationTree.new()
	tree.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_PHYSICS
	tree.add_animation_library("", _moves)
	tree.tree_root = _graph
	body.add_child(tree)
	var blade = null
	if detector == Crowd.Detector.HITCONE:
		_add_blade(skeleton)
	elif detector == Crowd.Detector.AREA:
		blade = _add_area_blade(skeleton, team)
	level.add_child(body)
	return {body = body, tree = tree, blade = blade}


func _add_blade(skeleton):
	var blade = CombatHitbox3D.new()
	blade.bone = "HandR"
	blade.shape = _edge
	blade.transform = _grip
	blade.hit_window = &"swing"
	blade.hit_landed.connect(_count)
	skeleton.add_child(blade)


func _add_area_blade(skeleton, team):
	var blade = BenchFighters.area(skeleton, "HandR", _edge, _grip)
	blade.collision_layer = 0
	blade.collision_mask = 3 - team
	blade.monitorable = false
	blade.area_entered.connect(_count)
	return blade


func _count(_what):
	_hits += 1
