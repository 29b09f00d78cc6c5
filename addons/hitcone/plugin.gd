@tool
extends EditorPlugin

const AUTOLOAD := "CombatManager"
const SETTING := "autoload/" + AUTOLOAD


func _enable_plugin() -> void:
	if not ProjectSettings.has_setting(SETTING):
		add_autoload_singleton(AUTOLOAD, _manager_path())


func _disable_plugin() -> void:
	var path := str(ProjectSettings.get_setting(SETTING, "")).trim_prefix("*")
	var uid := ResourceUID.id_to_text(ResourceLoader.get_resource_uid(_manager_path()))
	# A game's own CombatManager is not ours to remove.
	if path in [_manager_path(), uid]:
		remove_autoload_singleton(AUTOLOAD)


func _manager_path() -> String:
	return (get_script() as Script).resource_path.get_base_dir().path_join("combat_manager.gd")
