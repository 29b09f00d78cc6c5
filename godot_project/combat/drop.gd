class_name Drop
extends Node3D
## A ground item, written as a plain script in the `drops` group.

var element_state := "available"
var _title: String
var _gem := Props.show(self, Props.box(Vector3.ONE * 0.24), Color(0.3, 1.0, 0.6), Vector3.UP * 0.35)


func _init(title: String) -> void:
	_title = title
	add_to_group("drops")
	_gem.rotation = Vector3(0.6, 0.0, 0.8)


func _physics_process(delta: float) -> void:
	_gem.rotate_y(2.0 * delta)
	var hero := get_tree().get_first_node_in_group("player") as Node3D
	if hero.position.distance_to(position) < 0.5:
		element_state = "collected"
		Props.shout(get_parent(), _title, position + Vector3.UP, Color.PALE_GREEN)
		queue_free()


func _get_display_name() -> String:
	return _title
