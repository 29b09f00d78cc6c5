extends SceneTree
## Plays the level that the editor saved, and presses Space twice.


func _initialize():
	var level = load("res://level.tscn").instantiate()
	root.add_child(level)
	RenderingServer.render_loop_enabled = false
	level.get_node("Hero").find_child("Sword").hit_landed.connect(_picture, CONNECT_ONE_SHOT)
	for swing in 2:
		var space = InputEventKey.new()
		space.keycode = KEY_SPACE
		space.pressed = true
		await create_timer(0.1).timeout
		root.push_input(space)
		await create_timer(0.8).timeout
	print("After two swings: %d HP" % level.get_node("Goblin").hp)
	quit()


func _picture(_hit):
	if OS.has_environment("HITCONE_PICTURES"):
		for frame in 3:
			await process_frame
		RenderingServer.force_draw()
		var path = OS.get_environment("HITCONE_PICTURES").path_join("first-hit-play.png")
		root.get_texture().get_image().save_png(path)
