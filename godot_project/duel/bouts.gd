class_name Bouts
extends Node
## The game: four bouts, each against other foes.

signal announced(title: String, hint: String)
signal foe_entered(foe: Duelist)

## Each foe's colour, blade length, health, damage and the pace of its wind-up.
const FOES := {
	"Rival": [Color(0.9, 0.3, 0.25), 1.0, 60, 12, 0.3],
	"Brute": [Color(0.9, 0.6, 0.15), 0.8, 80, 25, 0.22],
	"Shade": [Color(0.6, 0.35, 0.8), 1.5, 50, 10, 0.4],
}
## Each bout's hint, and its foes.
const BOUTS: Array[Array] = [
	["Raise your guard as the glowing blade falls, then strike back", ["Rival"]],
	["A shield covers only the front: dodge round it", ["Brute"]],
	["A long blade: dodge through it, or meet it with your own", ["Shade"]],
	["Switch your lock to the one who comes at you", ["Rival", "Brute", "Shade"]],
]
const HEALING := 30

## -1 while no bout is on.
var _number := -1
var _foes: Array[Duelist] = []
var _hero: Duelist


func _init(hero: Duelist) -> void:
	_hero = hero
	hero.died.connect(_end.bind("Defeated"))


## Starts the first bout, unless one is on.
func begin() -> void:
	if _number >= 0:
		return
	for foe: Duelist in _foes:
		foe.queue_free()
	_foes.clear()
	_hero.revive()
	_start_next()


## A foe that stands still until it is given a mind.
func add_foe(title: String, at: Vector3) -> Duelist:
	var traits: Array = FOES[title]
	var foe := Duelist.new(title, traits[0], 2, traits[1])
	foe.set_strength(traits[2], traits[3])
	foe.wind_up_tempo = traits[4]
	foe.guard_turn_rate = 1.0
	foe.position = at
	get_parent().add_child(foe)
	foe_entered.emit(foe)
	return foe


func _start_next() -> void:
	_number += 1
	announced.emit("Bout %d of %d" % [_number + 1, BOUTS.size()], BOUTS[_number][0])
	var titles: Array = BOUTS[_number][1]
	var far_side := -_hero.position.normalized() if _hero.position else Vector3.FORWARD
	for index: int in titles.size():
		var bearing := (index - (titles.size() - 1) / 2.0) * 0.7
		var foe := add_foe(titles[index], far_side.rotated(Vector3.UP, bearing) * 3.5)
		var mind := FoeMind.new(foe, _hero)
		mind.keeps_shield_up = titles[index] == "Brute"
		mind.blows = 1 if mind.keeps_shield_up else 2
		mind.nimbleness = 0.4 if titles[index] == "Shade" else 0.0
		foe.add_child(mind)
		foe.died.connect(_on_foe_died.bind(foe))
		_foes.append(foe)


func _on_foe_died(foe: Duelist) -> void:
	_foes.erase(foe)
	var was_last := _foes.is_empty()
	await create_tween().tween_interval(1.5).finished
	foe.queue_free()
	if not was_last or _number < 0:
		return
	_hero.target.hp = mini(_hero.target.hp + HEALING, _hero.target.max_hp)
	if _number + 1 < BOUTS.size():
		_start_next()
	else:
		_end("Victory")


func _end(title: String) -> void:
	_number = -1
	announced.emit(
		title, "Strike the post to play again" if _hero.target.alive else "Attack to try again"
	)
