class_name Crate
extends Foe
## A box: it takes a reticle and a blow, and never shows on the panel.


func _init() -> void:
	super("Box", 1)
	target.kind = CombatTarget3D.KIND_CONTAINER
	target.height = 1.0
	Props.collide(self, Props.box_shape(Vector3.ONE * 0.9), Vector3.UP * 0.45)
	Props.show(self, Props.box(Vector3.ONE * 0.86), Color(0.8, 0.56, 0.27), Vector3.UP * 0.43)
	for height: float in [0.06, 0.84]:
		Props.show(
			self, Props.box(Vector3(0.92, 0.12, 0.92)), Color(0.5, 0.32, 0.15), Vector3.UP * height
		)


func _react(_knockback: Vector3) -> void:
	happened.emit("Box broke")
	var loot := Drop.new("%d Meseta" % randi_range(5, 60))
	loot.position = position
	get_parent().add_child(loot)
