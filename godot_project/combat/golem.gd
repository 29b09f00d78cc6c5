class_name Golem
extends Foe
## A boss of two parts. A cone counts it once, at the nearer, and its head takes double damage.


class Head:
	extends CombatTarget3D
	var hurtbox: Object = self

	func take_hit(
		damage: int, knockback: Vector3, accuracy: int, element: String, level: int
	) -> void:
		(get_parent() as Golem).take_hit(damage * 2, knockback, accuracy, element, level)


var _head := Head.new()


func _init() -> void:
	super("Golem", 900)
	var stone := Color(0.52, 0.44, 0.68)
	target.display_name = "Golem (body)"
	target.radius = 1.3
	target.height = 2.6
	Props.collide(self, Props.sphere_shape(1.3), Vector3.UP * 1.0)
	Props.show(self, Props.ball(1.25), stone, Vector3.UP * 1.5)
	for leg: int in 4:
		var at := Vector3(0.9, 0.55, 0.9).rotated(Vector3.UP, leg * PI / 2.0)
		Props.show(self, Props.pill(0.36, 1.5), stone.darkened(0.3), at)
		Props.show(
			self, Props.box(Vector3(0.3, 0.9, 0.3)), Color.AQUAMARINE, at * 0.45 + Vector3.UP * 2.4
		)
	_head.display_name = "Golem (head)"
	_head.position.z = 1.7
	_head.radius = 0.6
	_head.height = 2.2
	_head.max_hp = target.max_hp
	_head.hp = target.hp
	add_child(_head)
	Props.collide(self, Props.sphere_shape(0.6), Vector3(0, 1.0, 1.7))
	Props.show(_head, Props.ball(0.6), stone.lightened(0.25), Vector3.UP * 1.1)
	for side: float in [-0.24, 0.24]:
		Props.show(_head, Props.ball(0.11), Color.ORANGE, Vector3(side, 1.28, 0.47), true)


func _react(_knockback: Vector3) -> void:
	_head.hp = target.hp
	_head.alive = target.alive
