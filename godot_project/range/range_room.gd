extends Room
## Long-range lock-on, alone or with a second player. H hosts, and G joins `--address`.

const PORT := 24817
const RIDGE := Rect2(-900, -1500, 800, 120)
const ROCKET_SPEED := 700.0
const REASONS := {
	LockOnTargeter3D.REASON_SIGHT: "out of sight",
	LockOnTargeter3D.REASON_RANGE: "out of range",
	LockOnTargeter3D.REASON_FRIENDLY: "too near a friend",
	LockOnTargeter3D.REASON_FULL: "too many marks",
	LockOnTargeter3D.REASON_BAD_RAY: "bad aim",
	LockOnTargeter3D.REASON_NO_TARGET: "nothing there",
	LockOnTargeter3D.REASON_TARGET_GONE: "target destroyed",
}

var _vehicles: Array[Vehicle] = [
	Vehicle.new("Tank1", 2, Vector3(60, 0, -520)),
	Vehicle.new("Tank2", 2, Vector3(130, 0, -1100)),
	Vehicle.new("Tank3", 2, Vector3(-500, 0, -2000)),
	Vehicle.new("Tank4", 2, Vector3(420, 0, -2900)),
	Vehicle.new("Tank5", 2, Vector3(100, 0, -4950)),
	Vehicle.new("Friend1", 1, Vector3(-170, 0, -700)),
	Vehicle.new("Friend2", 1, Vector3(650, 0, -1600)),
]
var _walkers: Array[Walker] = [
	Walker.new("Host", Vector3(0, 70, 0)), Walker.new("Guest", Vector3(30, 70, 0))
]
var _walker: Walker
var _map := RangeMap.new(_vehicles, RIDGE)
var _cross := LockCross.new()
var _reticles := TargetReticles.new()
var _status: Label
var _clock := 0.0


func _build() -> void:
	_build_land()
	for body: Node3D in _vehicles + _walkers:
		add_child(body)
	for control: Control in [_reticles, _cross, _map]:
		hud.add_child(control)
	Props.pin(_map, Control.PRESET_TOP_RIGHT)
	_status = Props.label(hud, Control.PRESET_TOP_LEFT, 18)
	camera.fov = 35.0
	camera.near = 1.0
	camera.far = 20000.0
	for walker: Walker in _walkers:
		walker.lock.lock_acquired.connect(_on_locked.bind(walker))
		walker.lock.lock_lost.connect(_on_lost.bind(walker))
		walker.lock.mark_rejected.connect(
			func(reason: int) -> void: _tell(walker, "Refused: " + REASONS[reason])
		)
	_take(_walkers[0])
	multiplayer.peer_connected.connect(_on_peer_connected)
	multiplayer.connected_to_server.connect(_take.bind(_walkers[1]))
	for ending: Signal in [multiplayer.server_disconnected, multiplayer.connection_failed]:
		ending.connect(_go_offline)
	show_help(
		(
			"Aim: arrows or right stick    Walk: WASD or left stick    Mark: F or RB    Next: N or RS\n"
			+ "Left pod: J or X    Right pod: K or Y    Map: click to mark, right click to assign\n"
			+ "Host: H    Join: G"
		)
	)


func _exit_tree() -> void:
	super()
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()


func _physics_process(delta: float) -> void:
	_clock += delta
	for vehicle: Vehicle in _vehicles:
		vehicle.drive(_clock)
	if multiplayer.multiplayer_peer.get_connection_status() == MultiplayerPeer.CONNECTION_CONNECTED:
		_walker.steer(
			stick(), Input.get_vector("look_left", "look_right", "look_up", "look_down"), delta
		)
	camera.global_transform = _walker.eye.global_transform.translated_local(Vector3(6, 0, 26))


func _unhandled_input(event: InputEvent) -> void:
	super(event)
	if event.is_action_pressed("mark_target"):
		_walker.lock.toggle_mark()
	elif event.is_action_pressed("next_target"):
		_walker.lock.next_target()
	elif event.is_action_pressed("attack") or event.is_action_pressed("shoot"):
		_fire.rpc_id(1, int(event.is_action("shoot")))
	elif (
		event is InputEventKey
		and event.is_pressed()
		and multiplayer.multiplayer_peer is OfflineMultiplayerPeer
	):
		var key := (event as InputEventKey).keycode
		if key in [KEY_H, KEY_G]:
			go_online(key == KEY_H)


func go_online(as_host: bool) -> void:
	# A browser cannot use ENet, and a web template may not even have the class.
	if OS.has_feature("web"):
		_tell(_walker, "Online play needs a desktop build")
		return
	var peer: MultiplayerPeer = ClassDB.instantiate("ENetMultiplayerPeer")
	var address := argument("address") if argument("address") else "127.0.0.1"
	if is_demo:
		peer.set_bind_ip(address)
	var error: Error = peer.create_server(PORT, 1) if as_host else peer.create_client(address, PORT)
	_tell(
		_walker, error_string(error) if error else ("Hosting" if as_host else "Joining " + address)
	)
	if error == OK:
		multiplayer.multiplayer_peer = peer


func _build_land() -> void:
	var grass := Color(0.4, 0.5, 0.3)
	Props.block(self, Vector3(24000, 20, 24000), grass, Vector3.DOWN * 10.0)
	Props.block(self, Vector3(120, 70, 24), Color(0.45, 0.42, 0.38), Vector3(10, 35, 6))
	var middle := RIDGE.get_center()
	var ridge := Props.block(
		self,
		Vector3(RIDGE.size.x, 110, 110),
		Color(0.55, 0.47, 0.35),
		Vector3(middle.x, 0, middle.y)
	)
	ridge.rotation.x = PI / 4.0
	var random := RandomNumberGenerator.new()
	random.seed = 4
	for field: int in 60:
		var size := Vector3(
			random.randf_range(150, 500), 0.4 + field * 0.02, random.randf_range(150, 600)
		)
		var at := Vector3(random.randf_range(-1600, 1600), 0, random.randf_range(-5500, -300))
		Props.show(self, Props.box(size), grass.lerp(Color(0.62, 0.58, 0.3), random.randf()), at)


func _take(walker: Walker) -> void:
	_walker = walker
	_map.lock = walker.lock
	_cross.targeter = walker.lock
	_reticles.targeter = walker.lock
	walker.eye.rotation.x = -0.08


func _go_offline() -> void:
	multiplayer.set_deferred("multiplayer_peer", OfflineMultiplayerPeer.new())
	_take(_walkers[0])
	_tell(_walker, "Offline")


func _tell(walker: Walker, news: String) -> void:
	if walker == _walker:
		_status.text = news
		say(news)


func _on_locked(mark: LockMark, walker: Walker) -> void:
	var title := str(mark.target.name) if mark.target else "a point"
	_tell(walker, "Locked %s at %d m" % [title, walker.position.distance_to(mark.position)])


func _on_lost(_mark: LockMark, reason: int, walker: Walker) -> void:
	_tell(walker, "Lock lost: " + REASONS.get(reason, "unmarked"))


func _on_peer_connected(peer: int) -> void:
	if multiplayer.is_server():
		_walkers[1].lock.controlling_peer = peer
		_set_clock.rpc_id(peer, _clock)


@rpc("authority", "reliable")
func _set_clock(clock: float) -> void:
	_clock = clock


@rpc("any_peer", "call_local", "reliable")
func _fire(pod: int) -> void:
	for walker: Walker in _walkers:
		var is_theirs := walker.lock.controlling_peer == multiplayer.get_remote_sender_id()
		if multiplayer.is_server() and is_theirs and pod in [0, 1]:
			for mark: LockMark in walker.lock.plan_salvo(pod, 2):
				_launch.rpc(walker.lock.global_position, mark.position, _vehicles.find(mark.target))


@rpc("authority", "call_local", "reliable")
func _launch(from: Vector3, to: Vector3, victim: int) -> void:
	var rocket := Props.show(self, Props.ball(1.0), Color(1.0, 0.75, 0.3), from, true)
	var fly := func(share: float) -> void:
		var goal := _vehicles[victim].position if victim >= 0 else to
		rocket.position = (
			from.lerp(goal, share) + Vector3.UP * sin(share * PI) * from.distance_to(to) * 0.07
		)
		rocket.scale = Vector3.ONE * (0.3 + from.distance_to(rocket.position) / 250.0)
	var flight := rocket.create_tween()
	flight.tween_method(fly, 0.0, 1.0, from.distance_to(to) / ROCKET_SPEED + randf() * 0.2)
	flight.tween_callback(_burst.bind(victim))
	flight.tween_property(rocket, "scale", Vector3.ONE * 30.0, 0.25)
	flight.tween_callback(rocket.queue_free)


func _burst(victim: int) -> void:
	say("Rocket hit " + (str(_vehicles[victim].name) if victim >= 0 else "the ground"))
	if victim >= 0:
		_vehicles[victim].target.alive = false
		create_tween().tween_callback(_vehicles[victim].target.set_alive.bind(true)).set_delay(6.0)


func _play() -> void:
	if argument("online"):
		go_online(argument("online") == "host")
		await multiplayer.peer_connected
		await wait(0.5)
	await wait(0.1)
	var lock := _walker.lock
	_walker.look_at(_vehicles[1].position * Vector3(1, 0, 1) + Vector3.UP * _walker.position.y)
	await wait(0.1)
	await tap("mark_target")
	for vehicle: Vehicle in [_vehicles[0], _vehicles[3], _vehicles[4]]:
		lock.mark_target(vehicle)
	lock.mark_point(_vehicles[5].position)
	lock.mark_point(Vector3(330, 0, -1300))
	await wait(2.4)
	lock.assign(lock.get_current_mark(), 2)
	await tap("attack")
	await wait(0.4)
	await pose_for_picture()
	await wait(2.0)
	await tap("shoot")
	await wait(3.0)
	lock.mark_target(_vehicles[2])
	lock.has_datalink = true
	await wait(4.0)
	lock.has_datalink = false
	await wait(2.0)
