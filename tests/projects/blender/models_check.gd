extends VolumeSuite
## Checks the models that `tests/blender/make_models.py` exports, once Godot has imported them.


func test_volumes_are_within_a_millimetre_of_blenders():
	for title in ["fighter", "mixamo", "plume", "scene", "faulty"]:
		_compare(title, 1.0, 1 if title in ["plume", "scene"] else 0)


func test_a_root_scale_and_trimming_carry_volumes_and_markers_along():
	_compare("tuned", 2.0, 1)
	near(_clip("tuned", "slash").get_marker_time("hitbox:swing"), 12 / 30.0, 1e-5)


func test_a_model_scaled_to_a_hundredth_gets_all_its_volumes():
	_compare("tiny", 0.01, 0)
	same(_model("tiny").find_children("*", "MeshInstance3D").size(), 1, "meshes")


func test_volumes_ride_their_bones_and_are_not_drawn():
	for pair in [["fighter", "arm"], ["mixamo", "mixamorig_Hand.R"]]:
		var model = _model(pair[0])
		var sword = CombatRig.find_hitbox(model, "sword.001")
		same([sword.bone, sword.hit_window], [pair[1], &"swing"])
		near(sword.shape.height, 1.0)
		same(CombatRig.get_hurtboxes(model).size(), 3)
		same(model.find_children("*", "MeshInstance3D").size(), 1, "meshes")
		same(model.find_children("*", "BoneAttachment3D"), [] as Array[Node])
		same(model.get_meta_list(), [] as Array[StringName])


func test_markers_come_at_their_frames():
	var double = _clip("fighter", "double")
	var frames_of = {"": 10, ":end": 16, ":2": 16, ":2:end": 22}
	same(double.get_marker_names().size(), 4)
	for ending in frames_of:
		near(double.get_marker_time("hitbox:swing" + ending), frames_of[ending] / 30.0, 0.0002)
	for title in ["plume", "scene"]:
		same(_clip(title, "slash").get_marker_names().size(), 2, title)
		near(_clip(title, "slash").get_marker_time("hitbox:cut"), 12 / 30.0, 1e-5, title)


func test_a_slice_gets_the_windows_that_lie_in_it():
	same(_clip("sliced", "windup").get_marker_names().size(), 0)
	same(_clip("sliced", "blow").get_marker_names().size(), 2)
	near(_clip("sliced", "blow").get_marker_time("hitbox:swing"), 3 / 30.0, 1e-5)


func test_a_changed_root_type_keeps_the_windows():
	var model = _model("retyped")
	check(model is CharacterBody3D, "the root's type")
	same(CombatRig.find_hitbox(model, "sword.001").hit_window, &"cut")
	same(model.get_node("AnimationPlayer").get_meta_list(), [] as Array[StringName])


func test_a_hit_lands_inside_the_window_and_none_outside():
	hurtbox({shape = Props.sphere_shape(0.15)}, fighter(Vector3(0, 1.2, 1.1)))
	var plays = [["plume", "slash", 1], ["faulty", "slash", 1]]
	for title in ["fighter", "mixamo"]:
		plays += [[title, "slash", 1], [title, "early", 0], [title, "double", 2]]
	for play in plays:
		landed.clear()
		var model = _model(play[0])
		model.get_node("AnimationPlayer").play(play[1])
		await ticks(60)
		same(landed.size(), play[2], str(play))
		model.free()


func test_a_hurt_window_reaches_only_the_hurtbox_that_names_it():
	var model = _model("parrying")
	same(CombatRig.find_hitbox(model, "sword.001").hit_window, &"cut")
	var chest = CombatRig.find_hurtbox(model, "chest")
	same([chest.hurt_window, CombatRig.find_hurtbox(model, "head").hurt_window], [&"parry", &""])
	var heard = record(chest.hit_received)
	hitbox({shape = Props.sphere_shape(0.05)}, fighter(chest.get_volume_transform().origin))
	model.get_node("AnimationPlayer").play("slash")
	await seconds(0.55)
	same(heard.size(), 0)
	await seconds(0.15)
	same(heard.size(), 1)


func test_the_rest_of_a_faulty_model_imports():
	var model = _model("faulty")
	same(model.find_child("banner"), null)
	same(model.find_child("hat").get_parent().name, &"head")
	same(_clip("faulty", "slash").get_marker_names().size(), 2)


func test_an_unmarked_model_keeps_its_meshes():
	same(_model("plain").find_children("*", "MeshInstance3D").size(), 5)


func _model(title):
	return add(load("res://models/%s.glb" % title).instantiate())


func _clip(title, clip):
	return _model(title).get_node("AnimationPlayer").get_animation(clip)


func _compare(title, size, first_frame):
	var model = _model(title)
	var player = model.get_node("AnimationPlayer")
	var places = load("res://models/%s.json" % ("fighter" if size != 1.0 else title)).data
	player.get_animation("slash").loop_mode = Animation.LOOP_NONE
	for tag in places:
		var box = CombatRig.find_hitbox(model, tag)
		box = box if box else CombatRig.find_hurtbox(model, tag)
		for frame in places[tag]:
			player.play("slash")
			player.seek((int(frame) - first_frame) / 30.0, true)
			for socket in model.find_children("*", "BoneAttachment3D"):
				socket.on_skeleton_update()
			var worst = 0.0
			for vertex in places[tag][frame]:
				worst = maxf(worst, _stray(box, Vector3(vertex[0], vertex[1], vertex[2]) * size))
			near(worst, 0.0, 0.001 * minf(size, 1.0), "%s %s at frame %s" % [title, tag, frame])


## How far a vertex of Blender's is from the surface of a round shape, or from the nearest corner.
func _stray(box, vertex):
	var pose = box.get_volume_transform()
	var shape = box.shape
	if shape is SphereShape3D or shape is CapsuleShape3D:
		var half = Vector3.UP * (shape.height / 2 - shape.radius if "height" in shape else 0.0)
		var core = Geometry3D.get_closest_point_to_segment(vertex, pose * half, pose * -half)
		return absf(vertex.distance_to(core) - shape.radius * pose.basis.x.length())
	var corners = Array(shape.points) if "points" in shape else []
	for corner in 8 if shape is BoxShape3D else 0:
		corners.append(AABB(-shape.size / 2, shape.size).get_endpoint(corner))
	return corners.map(func(corner): return vertex.distance_to(pose * corner)).min()
