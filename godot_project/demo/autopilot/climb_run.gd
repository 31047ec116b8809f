extends RefCounted
## Plays the climb with the keyboard and the mouse. Places are local to the present pitch.

## The share of its heading's error that it corrects in a tick.
const TURN_RATE := 0.25
## m. It is at a place when it is this near.
const NEAR := 0.35
## m from the bollard's axis.
const CIRCLE := 1.3
## s. No step of a good run takes this long.
const PATIENCE := 8.0

var _pilot: DemoPilot
var _level: Node
var _player: CharacterBody3D
var _hands: LeashGrip


func _init(pilot: DemoPilot, level: Node) -> void:
	_pilot = pilot
	_level = level
	_player = level.get_node(^"%Player")
	_hands = _player.get_node(^"Hands")


func swing() -> void:
	await _forward(func() -> bool: return _place().z < -4.6)
	_pilot.hold(KEY_SPACE)
	_pilot.key(KEY_R, true)
	await _forward(_hands.is_holding)
	_pilot.key(KEY_R, false)
	await _forward(func() -> bool: return _place().z < -10.8)
	_pilot.hold(KEY_R)
	await _go_on()


func wall() -> void:
	await _walk_to(Vector3(0.0, 0.0, -3.4))
	await _pilot.hold(KEY_R)
	_pilot.key(KEY_E, true)
	await _pilot.until(func() -> bool: return _place().y > 5.9, PATIENCE)
	_pilot.key(KEY_E, false)
	await _forward(func() -> bool: return _place().z < -4.1)
	_pilot.hold(KEY_R)
	await _go_on()


func bridge() -> void:
	await _walk_to(Vector3(0.0, 0.0, -2.0))
	await _go_on()


func lift() -> void:
	await _walk_to(Vector3(0.1, 0.0, -4.7))
	await _pilot.hold(KEY_X)
	await _pilot.until(func() -> bool: return _place().y > 5.85, PATIENCE)
	await _go_on()


func take_the_crates_rope() -> void:
	await _walk_to(Vector3(3.0, 0.0, -1.5))
	await _walk_to(Vector3(4.2, 0.0, -2.9))
	await _pilot.hold(KEY_R)


## Ends beside the red rope, after some whole `turns` round the bollard.
func carry_the_rope(turns: int) -> void:
	var bollard: Vector3 = _level.present_pitch().get_node(^"Bollard").position
	if turns > 0:
		for step in range(1, 8 * turns + 5):
			await _walk_to(bollard + Vector3.RIGHT.rotated(Vector3.DOWN, step * PI / 4.0) * CIRCLE)
	else:
		await _walk_to(bollard + Vector3.FORWARD * CIRCLE)
	await _walk_to(Vector3(0.6, 0.0, -4.9))


func lower_the_crate() -> void:
	await _pilot.hold(KEY_X)
	await _pilot.wait(0.6)
	_pilot.key(KEY_Q, true)
	await _pilot.until(_level.present_pitch().is_cleared, PATIENCE)
	_pilot.key(KEY_Q, false)
	await _pilot.hold(KEY_R)


func belay() -> void:
	await take_the_crates_rope()
	await carry_the_rope(1)
	await lower_the_crate()
	await _walk_to(Vector3(-0.2, 0.0, -7.0))
	await _go_on()


func zip() -> void:
	await _walk_to(Vector3(-0.2, 0.0, -2.2))
	await _pilot.hold(KEY_R)
	await _forward(func() -> bool: return _place().z < -3.5)
	await _pilot.until(_level.is_finished, PATIENCE)
	await _pilot.hold(KEY_R)


func _place() -> Vector3:
	return _level.present_pitch().to_local(_player.position)


func _go_on() -> void:
	var pitch: int = _level.pitch
	await _forward(func() -> bool: return _level.pitch > pitch)


func _forward(is_done: Callable) -> void:
	await _walk(func() -> Vector3: return Vector3.FORWARD, is_done)


## It lets rope out whenever the one in hand holds it back.
func _walk_to(place: Vector3) -> void:
	var way := func() -> Vector3:
		var is_held_back := _hands.is_holding() and _hands.leash.get_tension() > 0.0
		_pilot.key(KEY_Q, is_held_back)
		return (place - _place()).slide(Vector3.UP)
	await _walk(way, func() -> bool: return way.call().length() < NEAR)
	_pilot.key(KEY_Q, false)


func _walk(way: Callable, is_done: Callable) -> void:
	var step := func() -> bool:
		var heading: Vector3 = way.call().normalized()
		_pilot.turn_towards(_player.position + (heading + Vector3.DOWN * 0.2) * 1000.0, TURN_RATE)
		_pilot.key(KEY_W, heading.dot(-_player.basis.z) > 0.8)
		return is_done.call()
	await _pilot.until(step, PATIENCE)
	_pilot.key(KEY_W, false)
