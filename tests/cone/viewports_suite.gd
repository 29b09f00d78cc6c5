extends ConeSuite
## Runs: 60 144
##
## Reticles where the world is shown in another viewport, or between two ticks.


## The target is in the middle of the view.
func _scene_in(view):
	var foe = marked(2, {}, view)
	targeter = add(ConeTargeter3D.new(), {}, add(CharacterBody3D.new(), {}, view))
	add(Camera3D.new(), {}, view).look_at_from_position(Vector3(0, 3, -4), Vector3(0, 0.75, 2))
	return foe


func _reticles(parent, properties = {}):
	return add(TargetReticles.new(), properties.merged({targeter = targeter}), parent)


func test_a_hud_above_a_container_follows_its_place_and_its_shrink():
	add(Camera3D.new(), {current = true})
	for shrink in [1, 4]:
		var place = {position = Vector2(600, 40), size = Vector2(400, 200), scale = Vector2(1, 2)}
		var frame = add(
			SubViewportContainer.new(), place.merged({stretch = true, stretch_shrink = shrink})
		)
		var view = add(SubViewport.new(), {own_world_3d = true}, frame)
		_scene_in(view)
		var huds = [_reticles(add(CanvasLayer.new())), _reticles(view)]
		await ticks(3)
		near(huds[0].get_reticle_positions()[0], Vector2(800, 240), 0.5)
		near(huds[1].get_reticle_positions()[0], Vector2(200, 100) / shrink, 0.5)


func test_a_viewport_in_no_container_is_taken_to_fill_the_control_or_the_screen():
	_scene_in(add(SubViewport.new(), {own_world_3d = true, size = Vector2i(320, 180)}))
	var huds = [_reticles(stage, {size = Vector2(640, 400)}), _reticles(stage)]
	await ticks(3)
	near(huds[0].get_reticle_positions()[0], Vector2(320, 200), 0.5)
	near(huds[1].get_reticle_positions()[0], get_viewport().get_visible_rect().get_center(), 0.5)


func test_a_locks_own_camera_serves_a_hud_above_a_shared_world():
	var place = {position = Vector2(100, 0), size = Vector2(400, 200), stretch = true}
	var camera = add(
		Camera3D.new(), {}, add(SubViewport.new(), {}, add(SubViewportContainer.new(), place))
	)
	camera.position.y = 0.75
	var lock = add(LockOnTargeter3D.new(), {camera = camera}, add(CharacterBody3D.new()))
	lock.mark_target(marked(-5))
	near(_reticles(stage, {targeter = lock}).get_reticle_positions()[0], Vector2(300, 100), 0.5)


func test_a_reticle_keeps_still_on_a_target_that_an_interpolated_camera_keeps_pace_with():
	get_tree().physics_interpolation = true
	var train = add(Node3D.new())
	var foe = _scene_in(train)
	var lock = add(LockOnTargeter3D.new(), {}, targeter.get_parent())
	lock.mark_target(foe)
	var huds = [_reticles(stage), _reticles(stage, {targeter = lock})]
	var run = func(): train.position.x += 0.5
	get_tree().physics_frame.connect(run)
	for frame in 30:
		await frames()
		for hud in huds:
			var positions = hud.get_reticle_positions()
			if frame > 10:
				near(positions[0], get_viewport().get_visible_rect().get_center(), 1.0)
	get_tree().physics_frame.disconnect(run)
	get_tree().physics_interpolation = false
