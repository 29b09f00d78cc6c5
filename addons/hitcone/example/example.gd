extends Node3D
## A knight swings at a dummy. The clip's two markers switch the sword on and off.

var _hits := 0

@onready var _player: AnimationPlayer = $Knight/AnimationPlayer
@onready var _dummy: Node3D = $Dummy
@onready var _score: Label3D = $Score


func _ready() -> void:
	_player.play("slash")


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_accept"):
		_player.play("slash")
	elif event.is_action_pressed("ui_focus_next"):
		var world := CombatWorld3D.of(self)
		world.debug_draw = not world.debug_draw


func _physics_process(delta: float) -> void:
	var way := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	($Knight as Node3D).position += Vector3(way.x, 0.0, way.y) * 3.0 * delta


func _on_sword_hit_landed(hit: CombatHit) -> void:
	_hits += 1
	_score.text = "Hits: %d" % _hits
	print("%s hit %s at %.0f m/s" % [hit.attacker.name, hit.victim.name, hit.speed])
	_dummy.basis = Basis(Vector3.UP.cross(hit.direction).normalized(), 0.3)
	create_tween().tween_property(_dummy, "quaternion", Quaternion.IDENTITY, 0.4)
