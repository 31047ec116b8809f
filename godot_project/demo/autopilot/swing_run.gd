extends RefCounted
## Crosses the swing course with the keyboard and the mouse.

## The island that each hook is reached from, or -1 when it is caught in the air.
const TAKE_OFFS: Array[int] = [0, 1, 2, -1]
## m past an island's middle.
const JUMP_AT := 7.2
## It lets go when the tether is this far past the vertical.
const RELEASE_ANGLE := deg_to_rad(42.0)
## The share of its aim's error that it corrects in a tick.
const AIM_RATE := 0.12
## s. No step of a good run takes this long.
const PATIENCE := 5.0

var _pilot: DemoPilot
var _course: Node
var _player: CharacterBody3D


func _init(pilot: DemoPilot, course: Node) -> void:
	_pilot = pilot
	_course = course
	_player = course.get_node(^"%Player")


## Swings on the first `hooks` hooks.
func run(hooks := TAKE_OFFS.size()) -> void:
	_pilot.key(KEY_W, true)
	for index in hooks:
		var hook: Node3D = _course.get_node(^"%Hooks").get_child(index)
		if TAKE_OFFS[index] >= 0:
			var edge: float = (
				_course.get_node(^"%Islands").get_child(TAKE_OFFS[index]).position.z - JUMP_AT
			)
			await _watch(hook.position, func() -> bool: return _player.position.z < edge)
			_pilot.hold(KEY_SPACE)
		await _watch(hook.position, _can_catch.bind(hook))
		_pilot.button(MOUSE_BUTTON_LEFT, true)
		await _watch(hook.position + Vector3(0.0, -2.0, -25.0), _is_past.bind(hook))
		_pilot.button(MOUSE_BUTTON_LEFT, false)
	await _pilot.until(_player.is_on_floor, PATIENCE)
	_pilot.key(KEY_W, false)


func _watch(point: Vector3, is_done: Callable) -> void:
	var step := func() -> bool:
		_pilot.turn_towards(point, AIM_RATE)
		return is_done.call()
	await _pilot.until(step, PATIENCE)


func _can_catch(hook: Node3D) -> bool:
	var falling := _player.velocity.y < 0.0
	return falling and _player.grapple.get_aim_target() == hook


func _is_past(hook: Node3D) -> bool:
	var tether := _player.position - hook.position
	return atan2(-tether.z, -tether.y) > RELEASE_ANGLE
