extends SceneTree
## Compiles every script but the tests, under the project's warning settings.


func _init() -> void:
	_load_below("res://")
	quit()


func _load_below(folder: String) -> void:
	for file: String in DirAccess.get_files_at(folder):
		if file.ends_with(".gd") and load(folder.path_join(file)) != null:
			print("Loaded ", file)
	for child: String in DirAccess.get_directories_at(folder):
		if child != "tests" and not child.begins_with("."):
			_load_below(folder.path_join(child))
