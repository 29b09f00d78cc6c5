extends Node
## The main scene of an exported test game, whose command line cannot name a scene or script.
##
## It opens the scene that `-- --scene=PATH` names, or runs that `SceneTree` script.


func _ready():
	var path = Room.argument("scene")
	if path.ends_with(".gd"):
		get_tree().set_script(load(path))
		get_tree().call_deferred("_initialize")
	else:
		get_tree().change_scene_to_file.call_deferred(path)
