class_name Soldier
extends Node3D
## A unit of the tactics room. The grid knows where it stands; the health is kept here.

const FULL_HP := 14
const POINTS := 4
const STEP_SECONDS := 0.22
const STRIKE_SECONDS := 0.5

var team: int
## In cells, along both X and Z.
var width: int
var hp := FULL_HP
var action_points := POINTS
var _puppet: Puppet
var _badge := Label3D.new()


func _init(title: String, side: int, cells_wide: int) -> void:
	name = title
	team = side
	width = cells_wide
	rotation.y = PI / 2.0 if side == 1 else -PI / 2.0
	_puppet = Puppet.new(Color(0.2, 0.5, 0.95) if side == 1 else Color(0.9, 0.3, 0.25))
	if width > 1:
		_puppet.scale = Vector3(2.8, 1.9, 2.8)
	add_child(_puppet)
	_badge.position.y = 2.5 * _puppet.scale.y
	_badge.render_priority = 2
	_badge.outline_render_priority = 1
	_badge.line_spacing = -34
	_badge.font_size = 88
	_badge.outline_size = 24
	_badge.billboard = BaseMaterial3D.BILLBOARD_ENABLED
	_badge.no_depth_test = true
	add_child(_badge)


func _process(_delta: float) -> void:
	_badge.text = "%s\n%d" % [name, hp]
	if not _puppet.player.is_playing():
		_puppet.stride(false)


func highlight(is_active: bool) -> void:
	_badge.modulate = Color.GOLD if is_active else Color.WHITE


func strike(toward: Vector3) -> void:
	_face(toward)
	_puppet.perform(&"attack_3", STRIKE_SECONDS)


## Walks through each of the spots in turn, and gives the tween that does it.
func walk(spots: Array) -> Tween:
	var tween := create_tween()
	_puppet.stride(true)
	for spot: Vector3 in spots:
		tween.tween_callback(_face.bind(spot))
		tween.tween_property(self, "position", spot, STEP_SECONDS)
	tween.tween_callback(_puppet.stride.bind(false))
	return tween


func change_hp(amount: int) -> void:
	hp = mini(hp + amount, FULL_HP)
	var color := Color.LIGHT_GREEN if amount > 0 else Color(1.0, 0.95, 0.6)
	Props.shout(get_parent(), "%+d" % amount, position + Vector3.UP * 2.8, color)
	if hp <= 0:
		queue_free()


func _face(toward: Vector3) -> void:
	rotation.y = atan2(toward.x - position.x, toward.z - position.z)
