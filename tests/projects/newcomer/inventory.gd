extends Node
## Prints the game's weapons, skill and hit windows, which an export must have too.


func _ready():
	var scene = load("res://every_class.tscn").instantiate()
	var model = load("res://fighter.glb").instantiate()
	var manager = scene.get_node("Manager")
	var skill = scene.get_meta("skill")
	print("Has ", manager.get_weapon_name(7), manager.WEAPON_TYPE_CONFIGS)
	print("Has ", [skill.max_range, skill.area, skill.effects])
	print("Has ", model.get_node("AnimationPlayer").get_animation("double").get_marker_names())
	print("Has ", CombatRig.get_hitboxes(model)[0].hit_window)
	scene.free()
	model.free()
