extends ConeSuite
## Runs: drawn


func _picture():
	await frames(2)
	await RenderingServer.frame_post_draw
	return get_viewport().get_texture().get_image()


func _changed_pixels(before, after, area):
	var changed = []
	for y in range(area.position.y, area.end.y):
		for x in range(area.position.x, area.end.x):
			if before.get_pixel(x, y) != after.get_pixel(x, y):
				changed.append(Vector2(x, y))
	return changed


func _layer():
	return add(CanvasLayer.new(), {layer = 5})


func test_panel_forced_visible_draws_only_what_it_has():
	var blank = await _picture()
	var panel = add(TargetInfoPanel.new(), {}, _layer())
	var area = Rect2i(panel.get_rect())
	same(_changed_pixels(blank, await _picture(), area), [])
	panel.add_theme_color_override("bar_color", Color.MAGENTA)
	panel.update_info({kind = "enemy", name = "[b]%s{0}", hp = 5, max_hp = 10})
	var shown = await _picture()
	same(shown.get_pixelv(area.position + Vector2i(90, 31)), Color.MAGENTA)
	check(shown.get_pixelv(area.position + Vector2i(96, 31)) != Color.MAGENTA)
	panel.hide_for_menu()
	panel.visible = true
	same(_changed_pixels(blank, await _picture(), area), [])


func test_plate_draws_at_any_size():
	var canvas = add(Control.new(), {}, _layer())
	canvas.draw.connect(
		func():
			for side in range(0, 130):
				PszPanel.draw_plate(canvas, Vector2(side * 1.7, side * 0.77), side % 2 == 0)
			PszPanel.draw_plate(canvas, Vector2(300, 200), false)
	)
	var pixel = (await _picture()).get_pixel(50, 3)
	near(Vector3(pixel.r, pixel.g, pixel.b), Vector3(0.72, 0.83, 0.92), 0.01)


func test_no_reticle_for_a_target_behind_the_camera():
	fighter()
	enemy(2)
	add(Camera3D.new(), {position = Vector3(0, 1, -3)})
	var reticles = add(TargetReticles.new(), {targeter = targeter}, _layer())
	same(scan().size(), 1)
	same(reticles.get_reticle_positions().size(), 0)


func test_reticle_stays_on_its_target_after_a_resize_in_each_stretch_mode():
	fighter()
	var wolf = enemy(2, 0.6)
	add(Camera3D.new(), {position = Vector3(0, 1, 6)})
	var paint = StandardMaterial3D.new()
	paint.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	var dot = {mesh = SphereMesh.new(), material_override = paint, scale = Vector3.ONE * 0.08}
	var ball = add(MeshInstance3D.new(), dot.merged({position = Vector3.UP * 0.75}), wolf)
	var reticles = add(
		TargetReticles.new(), {targeter = targeter, position = Vector2(7, 9)}, _layer()
	)
	var window = get_window()
	var before = [window.content_scale_mode, window.size]
	for mode in 3:
		window.content_scale_mode = mode
		window.size = Vector2i(700 + 100 * mode, 500)
		reticles.hide()
		ball.hide()
		await frames(5)
		var blank = await _picture()
		ball.show()
		var local = reticles.get_reticle_positions()[0] + reticles.position
		var at = local * Vector2(blank.get_size()) / window.get_visible_rect().size
		var pixels = _changed_pixels(blank, await _picture(), Rect2i(at, Vector2.ONE).grow(30))
		var middle = pixels.reduce(func(sum, pixel): return sum + pixel, Vector2.ZERO)
		near(middle / pixels.size() + Vector2(0.5, 0.5), at, 1.0)
		ball.hide()
		reticles.show()
		check(
			_changed_pixels(blank, await _picture(), Rect2i(at, Vector2.ONE).grow(30)).size() > 50
		)
	window.content_scale_mode = before[0]
	window.size = before[1]
