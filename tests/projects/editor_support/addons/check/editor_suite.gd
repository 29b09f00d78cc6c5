extends Suite
## Runs inside the real editor. With $HITCONE_PICTURES set, it saves the manual's screenshots there.


func _scene():
	return EditorInterface.get_edited_scene_root()


func _wait(seconds):
	await get_tree().create_timer(seconds).timeout
	await frames(3)


func _select(node):
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(node)
	EditorInterface.edit_node(node)


func _controls(type):
	return EditorInterface.get_base_control().find_children("*", type, true, false)


func _open(path, screen = "3D"):
	EditorInterface.open_scene_from_path(path)
	await frames(3)
	EditorInterface.set_main_screen_editor(screen)
	await frames(3)
	return _scene()


func _generate(scene):
	_select(scene)
	await frames(3)
	var button = _controls("Button").filter(func(any): return any.text == "Generate Hurtboxes")[0]
	check(button.is_visible_in_tree(), "the button shows")
	button.pressed.emit()


func _picture(title):
	await frames(3)
	RenderingServer.force_draw()
	if title and OS.has_environment("HITCONE_PICTURES"):
		var path = OS.get_environment("HITCONE_PICTURES").path_join(title + ".png")
		get_tree().root.get_texture().get_image().save_png(path)


## The dock catches up on a timer of its own.
func _dock_shows(names, what = ""):
	for attempt in 50:
		if _warned() != names:
			await _wait(0.1)
	same(_warned(), names, what)


## The names of the nodes that the scene dock marks with a warning.
func _warned():
	var names = []
	var dock = _controls("SceneTreeDock")[0].find_children("*", "SceneTreeEditor", true, false)[0]
	var item = dock.find_children("*", "Tree", false, false)[0].get_root()
	while item:
		for button in item.get_button_count(0):
			if "configuration warning" in item.get_button_tooltip_text(0, button):
				names.append(item.get_text(0))
		item = item.get_next_in_tree()
	return names


func _save(scene, title):
	var packed = PackedScene.new()
	packed.pack(scene)
	ResourceSaver.save(packed, "res://%s.tscn" % title)
	scene.free()
	return "res://%s.tscn" % title
