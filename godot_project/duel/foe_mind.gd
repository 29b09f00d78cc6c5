class_name FoeMind
extends Node
## Drives a foe. It waits just outside the hero's reach, and steps in to its own to strike.
##
## Both distances are measured from the clips, so a longer blade or a new attack needs no tuning.

const GROUP := &"foe_minds"
## The hero's chest, as a capsule.
const BODY_RADIUS := 0.2
const BODY_HEIGHT := 1.7

## How many blows it strikes at a time.
var blows := 1
var keeps_shield_up := false
## The chance that it dodges an attack of the hero's.
var nimbleness := 0.0
var _foe: Duelist
var _hero: Duelist
var _own_reach: float
var _hero_reach: float
var _patience := 1.5
var _blows_left := 0
var _circling := 1.0
var _has_seen_attack := false


func _init(foe: Duelist, hero: Duelist) -> void:
	_foe = foe
	_hero = hero
	add_to_group(GROUP)


func _ready() -> void:
	_own_reach = _reach_of(_foe)
	_hero_reach = _reach_of(_hero)
	_foe.opponent = _hero
	_foe.happened.emit("%s reaches %.2f m" % [_foe.target.display_name, _own_reach])


func _physics_process(delta: float) -> void:
	if not (_foe.target.alive and _hero.target.alive):
		_blows_left = 0
		_foe.heading = Vector3.ZERO
		return
	var gap := _hero.position - _foe.position
	_patience -= delta
	if _patience < 0.0 and not _is_another_pressing():
		_patience = randf_range(2.2, 3.8)
		_circling = -_circling
		_blows_left = blows
	if _blows_left > 0:
		_press(gap)
	else:
		_keep_distance(gap)
	_answer_attack(gap)


func is_pressing() -> bool:
	return _blows_left > 0 or _foe.is_attacking()


static func _reach_of(duelist: Duelist) -> float:
	var sword := duelist.gear.sword
	return AbilityReach.measure_clip(sword, &"attack_1", Vector3.BACK, BODY_RADIUS, BODY_HEIGHT)


## Foes take turns, so that each blow can be read.
func _is_another_pressing() -> bool:
	for mind: FoeMind in get_tree().get_nodes_in_group(GROUP):
		if mind.is_pressing():
			return true
	return false


func _press(gap: Vector3) -> void:
	_foe.guard(false)
	_foe.heading = gap.normalized() * 0.9
	var is_ready := _foe.is_free() or _foe.can_go_on()
	if is_ready and gap.length() < _own_reach - 0.3:
		_foe.attack()
		_blows_left -= 1


func _keep_distance(gap: Vector3) -> void:
	var excess := clampf(gap.length() - _hero_reach - 0.4, -0.35, 0.7)
	var toward := gap.normalized()
	_foe.heading = toward * excess + toward.cross(Vector3.UP) * 0.25 * _circling
	_foe.guard(keeps_shield_up and gap.length() < _hero_reach + 1.5)


func _answer_attack(gap: Vector3) -> void:
	var is_news := _hero.is_winding_up() and not _has_seen_attack
	_has_seen_attack = _hero.is_winding_up()
	if is_news and gap.length() < _hero_reach and randf() < nimbleness:
		_foe.heading = gap.cross(Vector3.UP) * _circling - gap
		_foe.dodge()
