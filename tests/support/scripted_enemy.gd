class_name ScriptedEnemy
extends Node3D
## An enemy as the original game writes one: in a group, and read by its members' names.

var is_alive := true
var current_hp := 20
var enemy_data: Data = Data.new()
var hurtbox = Receiver.new()
var target_radius = null
var target_height = null
var reticle_calls := []


class Data:
	extends Resource
	var name := "Wolf"
	var hp_base := 30
	var collision_radius := 0.5
	var collision_height := 1.5


class Receiver:
	var hits := []
	var on_hit := Callable()

	func take_hit(damage: int, knockback: Vector3, accuracy: int, element: String, level: int):
		hits.append([damage, knockback, accuracy, element, level])
		if on_hit.is_valid():
			on_hit.call()


class Loot:
	extends Node3D
	var element_state := "available"
	var is_alive := true
	var hurtbox = Receiver.new()

	func _init():
		add_to_group("drops")

	func _get_display_name():
		return "25 Meseta"


func _init():
	add_to_group("enemies")


func show_reticle():
	reticle_calls.append("show")


func hide_reticle():
	reticle_calls.append("hide")
