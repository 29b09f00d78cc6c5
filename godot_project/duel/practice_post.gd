class_name PracticePost
extends Node3D
## A thin post that scores one sword twice: by Hitcone, and by an Area3D of the same shape.

signal struck

const AREA_LAYER := 1 << 4

var _swept_hits := 0
var _area_hits := 0
var _last_live_tick := -10
var _area_blade := Area3D.new()
var _sword: CombatHitbox3D
var _score := Label3D.new()


func _init(duelist: Duelist) -> void:
	_sword = duelist.gear.sword
	var shape := Props.capsule_shape(0.04, 2.0)
	Props.show(self, Props.pill(0.04, 2.0), Color.BURLYWOOD, Vector3.UP)
	var hurtbox := CombatHurtbox3D.new()
	hurtbox.shape = shape
	hurtbox.position.y = 1.0
	hurtbox.hit_received.connect(_on_hit_received)
	add_child(hurtbox)
	var area := Area3D.new()
	area.collision_layer = AREA_LAYER
	Props.collide(area, shape, Vector3.UP)
	add_child(area)

	_area_blade.collision_layer = 0
	_area_blade.collision_mask = AREA_LAYER
	_area_blade.transform = _sword.transform
	_area_blade.area_entered.connect(_on_area_entered)
	Props.collide(_area_blade, _sword.shape)
	duelist.puppet.socket(_sword.bone).add_child(_area_blade)
	_score.billboard = BaseMaterial3D.BILLBOARD_ENABLED
	_score.outline_size = 10
	_score.position.y = 2.25
	add_child(_score)
	compare(false)


func _physics_process(_delta: float) -> void:
	_score.text = score()
	if _sword.is_active():
		_last_live_tick = Engine.get_physics_frames()
		if is_comparing():
			_leave_ghost()


func is_comparing() -> bool:
	return _score.visible


func compare(on: bool) -> void:
	_score.visible = on
	_swept_hits = 0
	_area_hits = 0


func score() -> String:
	return "Hitcone %d, Area3D %d" % [_swept_hits, _area_hits]


func _on_hit_received(hit: CombatHit) -> void:
	if hit.hitbox == _sword:
		_swept_hits += 1
		struck.emit()


func _on_area_entered(_area: Area3D) -> void:
	# An Area3D reports a tick or two late, so it is allowed that long after the window.
	if Engine.get_physics_frames() <= _last_live_tick + 2:
		_area_hits += 1


## An Area3D is tested only where the blade is at each tick, and these show where that was.
func _leave_ghost() -> void:
	var blade := Props.pill(0.03, (_sword.shape as CapsuleShape3D).height)
	var ghost := Props.show(self, blade, Color(0.2, 0.9, 1.0, 0.8), Vector3.ZERO, true)
	ghost.global_transform = _area_blade.global_transform
	ghost.create_tween().tween_callback(ghost.queue_free).set_delay(1.0)
