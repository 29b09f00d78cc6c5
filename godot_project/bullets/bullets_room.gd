extends Room
## Ten thousand shots among fighters and pillars: a spiral, shells in arcs, lances that pierce
## and rockets that home. Take cover behind a pillar.

const SHOTS := 10000
const ARMS := 24
const RUNNERS := 18
const MUZZLE := Vector3(0, 1.1, 0)
const ROCKET_SPEED := 9.0

var _spiral := Battery.new(Color(1.0, 0.85, 0.3), 0.16)
var _shells := Battery.new(Color(1.0, 0.45, 0.15), 0.3)
var _lances := Battery.new(Color(0.3, 0.95, 1.0), 1.6)
var _rockets := Battery.new(Color(1.0, 0.4, 0.9), 0.6)
var _hero := Runner.new(Color(0.3, 0.9, 0.45))
var _runners: Array[Runner] = []
## The runner that each rocket follows, by the rocket's id.
var _quarries: Dictionary[int, Runner] = {}
## How many fighters each lance in flight has passed through.
var _skewered: Dictionary[int, int] = {}
var _most_skewered := 0
var _time := 0.0
var _graph := TickGraph.new()
var _title: Label


func _build() -> void:
	add_arena(23.0, Color(0.2, 0.24, 0.34))
	Props.show(self, Props.pill(0.7, 3.0), Color(0.75, 0.78, 0.85))
	for index: int in 40:
		var at := Vector3(7.0 + (index % 4) * 4.2, 1.5, 0).rotated(Vector3.UP, index * 2.4)
		Props.block(self, Vector3(0.8, 3.0, 0.8), Color(0.55, 0.6, 0.7), at)
	for index: int in RUNNERS:
		_runners.append(Runner.new())
		# They run in ranks of three, so that a lance can pass through a whole rank.
		var bearing := floori(index / 3.0) * TAU / 6.0
		_runners[index].position = Vector3(9.0 + index % 3 * 4.2, 0, 0).rotated(Vector3.UP, bearing)
		add_child(_runners[index])
	_hero.position = Vector3(2, 0, 16)
	add_child(_hero)
	_spiral.lifetime = 8.0
	_shells.gravity = Vector3.DOWN * 9.8
	_lances.max_victims = 0
	_lances.radius = 0.25
	_lances.hit_landed.connect(_on_skewered)
	_lances.blocked.connect(func(hit: CombatHit) -> void: _skewered.erase(hit.projectile_id))
	for battery: Battery in [_spiral, _shells, _lances, _rockets]:
		add_child(battery)
	_graph.color = Color(0.3, 0.85, 0.5)
	hud.add_child(_graph)
	Props.pin(_graph, Control.PRESET_BOTTOM_LEFT)
	_title = Props.label(hud, Control.PRESET_TOP_LEFT, 22)
	show_help("Run for cover: WASD or the left stick")
	camera.fov = 55.0


func _physics_process(delta: float) -> void:
	_time += delta
	_hero.run(stick(), delta)
	for runner: Runner in _runners:
		runner.run(Vector3.UP.cross(runner.position) * 0.04, delta)
	if _count() < SHOTS:
		_fire()
	_steer_rockets()


func _process(_delta: float) -> void:
	var hits := _spiral.hits + _shells.hits + _lances.hits + _rockets.hits
	_title.text = "%d shots in flight, %d hits\nHits on you: %d" % [_count(), hits, _hero.wounds]
	var focus := _hero.position * 0.55
	camera.look_at_from_position(focus + Vector3(0, 13, 17), focus)


func _play() -> void:
	# Only the picture's frame is drawn, since a virtual screen is far slower than the shots.
	RenderingServer.render_loop_enabled = false
	await wait(7.0)
	say("%d thousand shots fly" % roundi(_count() / 1000.0))
	var batteries := {"Bullets": _spiral, "Shells": _shells, "Lances": _lances, "Rockets": _rockets}
	for title: String in batteries:
		var battery: Battery = batteries[title]
		if battery.hits > 0 and battery.blocks > 0:
			say("%s strike and are blocked: %d and %d" % [title, battery.hits, battery.blocks])
	if _most_skewered > 1:
		say("A lance went through %d fighters" % _most_skewered)
	RenderingServer.render_loop_enabled = true
	await pose_for_picture()


func _count() -> int:
	return _spiral.get_count() + _shells.get_count() + _lances.get_count() + _rockets.get_count()


func _fire() -> void:
	for arm: int in ARMS * 2:
		var angle := (arm % ARMS) * TAU / ARMS + sin(_time * 0.9) * 0.8
		var way := Vector3.BACK.rotated(Vector3.UP, angle)
		_spiral.fire(MUZZLE + way * 0.7, way * (4.0 if arm < ARMS else 4.3), null, null)
	for shell: int in 4:
		var way := Vector3.BACK.rotated(Vector3.UP, randf() * TAU) * randf_range(3.0, 10.0)
		_shells.fire(MUZZLE, way + Vector3.UP * 10.0, null, null)
	var quarry: Runner = _runners.pick_random()
	if Engine.get_physics_frames() % 3 == 0:
		_lances.fire(MUZZLE, quarry.position.normalized() * 90.0, null, null)
	if Engine.get_physics_frames() % 6 == 0:
		_quarries[_rockets.fire(MUZZLE, Vector3.UP * ROCKET_SPEED, null, null)] = quarry


func _steer_rockets() -> void:
	for id: int in _quarries.keys():
		if not _rockets.has_projectile(id):
			_quarries.erase(id)
			continue
		var chest := _quarries[id].position + Vector3.UP * 1.1
		var wanted := _rockets.get_projectile_position(id).direction_to(chest) * ROCKET_SPEED
		var velocity := _rockets.get_projectile_velocity(id).lerp(wanted, 0.08)
		_rockets.set_projectile_velocity(id, velocity.normalized() * ROCKET_SPEED)


func _on_skewered(hit: CombatHit) -> void:
	_skewered[hit.projectile_id] = _skewered.get(hit.projectile_id, 0) + 1
	_most_skewered = maxi(_most_skewered, _skewered[hit.projectile_id])
