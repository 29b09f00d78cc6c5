extends SceneTree
## Runs one example of the manual: a script as the main scene, or a weapon file.


func _initialize():
	var path = OS.get_cmdline_user_args()[0]
	if path.ends_with(".ron"):
		var manager = CombatManagerBase.new()
		manager.load_weapons(path)
		manager.free()
	else:
		var scene = load(path).new()
		root.add_child(scene)
		current_scene = scene
		for tick in 240:
			await physics_frame
	print("Example over")
	quit()
