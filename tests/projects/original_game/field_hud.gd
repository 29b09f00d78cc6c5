extends CanvasLayer
## A HUD that forces `visible` on all its children.

var text_color: Color = PszPanel.TEXT_LIGHT
var panel := TargetInfoPanel.new()


func _ready():
	add_child(panel)


func hide_for_menu():
	for child in get_children():
		child.visible = false


func restore_after_menu():
	for child in get_children():
		child.visible = true
