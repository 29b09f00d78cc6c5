@tool
extends EditorPlugin


func _ready():
	if "--check" in OS.get_cmdline_user_args():
		await get_tree().create_timer(2.0).timeout
		add_child(load("res://editor_check.gd").new())
