extends Room
## The same crowd under Hitcone, under Area3D and under nothing, with what each costs.

const SIZES: Array[int] = [200, 1000, 50]
## Each detector's name and colour, in the order of the switch.
const DETECTORS: Array[Array] = [
	[Crowd.Detector.HITCONE, "Hitcone", Color(0.3, 0.85, 0.5)],
	[Crowd.Detector.AREA, "Area3D", Color(1.0, 0.55, 0.25)],
	[Crowd.Detector.NONE, "No detection", Color(0.65, 0.7, 0.8)],
]

var _detector := 0
var _size := 0
var _crowd: Crowd
var _graph := TickGraph.new()
var _title: Label


func _build() -> void:
	add_arena(28.0, Color(0.4, 0.48, 0.58))
	sun.shadow_enabled = false
	hud.add_child(_graph)
	Props.pin(_graph, Control.PRESET_BOTTOM_LEFT)
	_title = Props.label(hud, Control.PRESET_TOP_LEFT, 22)
	show_help("Hitcone, Area3D or neither: C or pad up\nSize of the crowd: K or Y")
	_muster()


func _process(_delta: float) -> void:
	var facts := [DETECTORS[_detector][1], SIZES[_size], _crowd.hits]
	_title.text = "%s: %d fighters, %d hits" % facts
	if DETECTORS[_detector][0] == Crowd.Detector.AREA:
		_title.text += "\nPhysics engine: %s" % _physics_engine()


func _unhandled_input(event: InputEvent) -> void:
	super(event)
	if event.is_action_pressed("compare"):
		_detector = (_detector + 1) % DETECTORS.size()
		_muster()
	elif event.is_action_pressed("technique"):
		_size = (_size + 1) % SIZES.size()
		_muster()


func _play() -> void:
	for turn: int in DETECTORS.size():
		# Only the picture's frame is drawn, since a virtual screen is far slower than the crowd.
		RenderingServer.render_loop_enabled = false
		await wait(1.2)
		var outcome := "lands hits" if _crowd.hits > 0 else "lands none"
		say(
			"%s %s, at %.1f ms a tick" % [DETECTORS[turn][1], outcome, _graph.recent_milliseconds()]
		)
		await tap("compare")
	await wait(0.6)
	RenderingServer.render_loop_enabled = true
	await pose_for_picture()


func _physics_engine() -> String:
	var chosen: String = ProjectSettings.get_setting("physics/3d/physics_engine")
	return "Godot Physics" if chosen == "DEFAULT" else chosen


func _muster() -> void:
	if _crowd:
		_crowd.free()
	_crowd = Crowd.new(SIZES[_size], DETECTORS[_detector][0])
	_graph.color = DETECTORS[_detector][2]
	var mesh := _skin(_crowd.skeletons[0])
	var skin := _crowd.skeletons[0].create_skin_from_rest_transforms()
	for skeleton: Skeleton3D in _crowd.skeletons:
		var body := MeshInstance3D.new()
		body.mesh = mesh
		body.skin = skin
		body.skeleton = ^".."
		skeleton.add_child(body)
	add_child(_crowd)
	var distance := sqrt(SIZES[_size])
	camera.fov = 55.0
	camera.look_at_from_position(Vector3(0.3, 0.6, 1.15) * distance, Vector3.DOWN)


## One mesh that shows every capsule.
func _skin(skeleton: Skeleton3D) -> ArrayMesh:
	var surface := SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	for bone: String in Crowd.PARTS:
		var pill := Props.pill(Crowd.PARTS[bone][0], Crowd.PARTS[bone][1])
		var color := Color.WHITE if bone == Crowd.BLADE else _graph.color
		Props.add_skinned(surface, skeleton, bone, pill, Crowd.offset_of(bone), color)
	var paint := Props.paint(Color.WHITE)
	paint.vertex_color_use_as_albedo = true
	surface.set_material(paint)
	surface.index()
	return surface.commit()
