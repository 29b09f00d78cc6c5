class_name ConeView
extends MeshInstance3D
## Draws a targeter's cone from the lines that it really tests.

var _targeter: ConeTargeter3D
var _lines := ImmediateMesh.new()


func _init(targeter: ConeTargeter3D) -> void:
	_targeter = targeter
	mesh = _lines
	cast_shadow = SHADOW_CASTING_SETTING_OFF
	material_override = Props.paint(Color(1.0, 0.92, 0.35, 0.3), true)
	(material_override as StandardMaterial3D).cull_mode = BaseMaterial3D.CULL_DISABLED


func _process(_delta: float) -> void:
	_lines.clear_surfaces()
	if not visible:
		return
	var points := _targeter.get_cone_lines(true)
	var apex := _targeter.get_cone_apex()
	_lines.surface_begin(Mesh.PRIMITIVE_LINES)
	for point: Vector3 in points:
		_lines.surface_add_vertex(point.max(Vector3(-INF, 0.02, -INF)))
	_lines.surface_end()
	# The level slice, laid on the floor, is what a player can judge distance by.
	_lines.surface_begin(Mesh.PRIMITIVE_TRIANGLES)
	for index: int in range(0, points.size(), 2):
		if points[index].y == apex.y and points[index + 1].y == apex.y:
			for corner: Vector3 in [apex, points[index], points[index + 1]]:
				_lines.surface_add_vertex(Vector3(corner.x, 0.02, corner.z))
	_lines.surface_end()
