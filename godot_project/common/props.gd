class_name Props
## Coloured shapes and labels, so that the rooms need no art files.


static func paint(color: Color, glowing := false) -> StandardMaterial3D:
	var material := StandardMaterial3D.new()
	material.albedo_color = color
	material.roughness = 0.8
	if glowing:
		material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	if color.a < 1.0:
		material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	return material


static func box(size: Vector3) -> BoxMesh:
	var mesh := BoxMesh.new()
	mesh.size = size
	return mesh


static func ball(radius: float) -> SphereMesh:
	var mesh := SphereMesh.new()
	mesh.radius = radius
	mesh.height = radius * 2.0
	mesh.radial_segments = 20
	mesh.rings = 10
	return mesh


static func pill(radius: float, height: float) -> CapsuleMesh:
	var mesh := CapsuleMesh.new()
	mesh.radius = radius
	mesh.height = height
	mesh.radial_segments = 12
	mesh.rings = 3
	return mesh


static func capsule_shape(radius: float, height: float) -> CapsuleShape3D:
	var shape := CapsuleShape3D.new()
	shape.radius = radius
	shape.height = height
	return shape


static func sphere_shape(radius: float) -> SphereShape3D:
	var shape := SphereShape3D.new()
	shape.radius = radius
	return shape


static func box_shape(size: Vector3) -> BoxShape3D:
	var shape := BoxShape3D.new()
	shape.size = size
	return shape


static func show(
	parent: Node, mesh: Mesh, color: Color, at := Vector3.ZERO, glowing := false
) -> MeshInstance3D:
	var instance := MeshInstance3D.new()
	instance.mesh = mesh
	instance.material_override = paint(color, glowing)
	instance.position = at
	if glowing:
		instance.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	parent.add_child(instance)
	return instance


## Adds a mesh to a skin, so that it follows one bone.
static func add_skinned(
	surface: SurfaceTool,
	skeleton: Skeleton3D,
	bone: String,
	mesh: PrimitiveMesh,
	offset: Transform3D,
	color: Color
) -> void:
	var index := skeleton.find_bone(bone)
	var arrays := mesh.get_mesh_arrays()
	var place := skeleton.get_bone_global_rest(index) * offset
	surface.set_color(color)
	surface.set_bones([index, 0, 0, 0])
	surface.set_weights([1.0, 0.0, 0.0, 0.0])
	for corner: int in arrays[Mesh.ARRAY_INDEX]:
		surface.set_normal(place.basis * (arrays[Mesh.ARRAY_NORMAL][corner] as Vector3))
		surface.add_vertex(place * (arrays[Mesh.ARRAY_VERTEX][corner] as Vector3))


static func collide(body: Node, shape: Shape3D, at := Vector3.ZERO) -> void:
	var collider := CollisionShape3D.new()
	collider.shape = shape
	collider.position = at
	body.add_child(collider)


## A solid block on physics layer 1.
static func block(parent: Node, size: Vector3, color: Color, at: Vector3) -> StaticBody3D:
	var body := StaticBody3D.new()
	body.position = at
	collide(body, box_shape(size))
	show(body, box(size), color)
	parent.add_child(body)
	return body


## Words that rise from a point and fade.
static func shout(parent: Node, text: String, at: Vector3, color := Color.WHITE) -> void:
	var words := Label3D.new()
	words.text = text
	words.modulate = color
	words.font_size = 64
	words.outline_size = 18
	words.billboard = BaseMaterial3D.BILLBOARD_ENABLED
	words.no_depth_test = true
	words.position = at
	parent.add_child(words)
	var rise := words.create_tween()
	rise.tween_property(words, "position:y", at.y + 0.7, 0.6)
	rise.tween_callback(words.queue_free)


static func label(parent: Node, preset: Control.LayoutPreset, font_size := 15) -> Label:
	var text := Label.new()
	text.add_theme_font_size_override("font_size", font_size)
	text.add_theme_constant_override("outline_size", 6)
	text.add_theme_color_override("font_outline_color", PszPanel.BORDER)
	parent.add_child(text)
	pin(text, preset)
	return text


## Holds a control to a corner or an edge of the screen, however it grows.
static func pin(control: Control, preset: Control.LayoutPreset) -> void:
	control.set_anchors_and_offsets_preset(preset, Control.PRESET_MODE_MINSIZE, 12)
	var growth: Array[Control.GrowDirection] = [
		Control.GROW_DIRECTION_END, Control.GROW_DIRECTION_BOTH, Control.GROW_DIRECTION_BEGIN
	]
	control.grow_horizontal = growth[roundi(control.anchor_left * 2.0)]
	control.grow_vertical = growth[roundi(control.anchor_top * 2.0)]
