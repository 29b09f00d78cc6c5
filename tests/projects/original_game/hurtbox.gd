class_name Hurtbox
extends Area3D

signal hit_received(damage: int)


func take_hit(
	damage: int, _push: Vector3, _accuracy := 100, _element := "", _level := 0, _mine := false
):
	hit_received.emit(damage)
