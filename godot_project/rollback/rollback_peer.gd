class_name RollbackPeer
extends Node3D
## One machine of a rollback game. It guesses that the other player holds the same buttons, and
## when it hears otherwise it goes back and plays those ticks again.

const TICK := 1.0 / 60.0

var fencers: Array[Fencer] = [
	Fencer.new("Blue", Color.CORNFLOWER_BLUE, -1.4), Fencer.new("Red", Color.INDIAN_RED, 1.4)
]
var ticks_replayed := 0
## The hash of the world at the end of each tick whose buttons are all known, until it is taken.
var confirmed_hashes: Array[int] = []
var _side: int
var _world: CombatWorld3D
## The ticks from the oldest whose remote buttons are a guess. Each has `buttons` for both sides,
## the `world` and the `fencers` as it began, and the `hash` that it ended with.
var _open_ticks: Array[Dictionary] = []
var _last_heard := 0


func _init(side: int) -> void:
	_side = side
	for fencer: Fencer in fencers:
		add_child(fencer)


func _ready() -> void:
	_world = CombatWorld3D.of(self)
	_world.auto_step = false


## Plays one new tick.
func advance(own_buttons: int) -> void:
	var buttons: Array[int] = [_last_heard, _last_heard]
	buttons[_side] = own_buttons
	_open_ticks.append({"buttons": buttons})
	_play(_open_ticks[-1])


## Takes the other player's buttons, for the oldest tick that lacks them.
func hear(buttons: int) -> void:
	_last_heard = buttons
	if _open_ticks[0].buttons[1 - _side] != buttons:
		_roll_back()
	confirmed_hashes.append(_open_ticks.pop_front().hash)


func _roll_back() -> void:
	_world.load_state(_open_ticks[0].world)
	for side: int in 2:
		fencers[side].state = _open_ticks[0].fencers[side]
		fencers[side].pose()
	for tick: Dictionary in _open_ticks:
		tick.buttons[1 - _side] = _last_heard
		_play(tick)
	ticks_replayed += _open_ticks.size()


func _play(tick: Dictionary) -> void:
	tick.world = _world.save_state()
	tick.fencers = [fencers[0].state.duplicate(), fencers[1].state.duplicate()]
	for side: int in 2:
		fencers[side].advance(tick.buttons[side], TICK, fencers[1 - side])
	_world.step(TICK)
	tick.hash = _world.save_state().get_hash()
