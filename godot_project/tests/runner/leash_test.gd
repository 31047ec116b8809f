@tool
class_name LeashTest
extends Node3D
## The base of every engine test file.
##
## Each `test_*` method runs on a fresh instance, from the start of a physics tick. The instance
## sits beside an empty current scene, so it survives a scene change. A failed assertion does not
## stop the test: each returns whether it held. Every comparison fails on NaN.

const RUNNER_FOLDER := "res://tests/runner/"

## Assertions made by the running test.
static var assertions := 0


## Writes one line for xtask. It goes to stderr, to stay in order with the engine's errors.
static func report(kind: String, text := "") -> void:
	printerr("@@test ", kind, " ", text.replace("\n", "\\n"))


static func is_jolt() -> bool:
	var world := (Engine.get_main_loop() as SceneTree).root.world_3d
	return world.direct_space_state.get_class().begins_with("Jolt")


func check(condition: bool, message := "") -> bool:
	return _assert(condition, message, "check failed", [])


## Numbers of either type compare by value; other values must also have the same type.
func equal(actual: Variant, expected: Variant, message := "") -> bool:
	var holds: bool = _comparable_type(actual) == _comparable_type(expected) and actual == expected
	return _assert(holds, message, "got %s, expected %s", [actual, expected])


## Two numbers or two vectors are at most `tolerance` apart.
func near(actual: Variant, expected: Variant, tolerance: float, message := "") -> bool:
	var holds := _magnitude(actual - expected) <= tolerance
	return _assert(holds, message, "got %s, expected %s ± %s", [actual, expected, tolerance])


## As `near`, with the tolerance a fraction of `expected`: 0.01 is 1%.
func within(actual: Variant, expected: Variant, fraction: float, message := "") -> bool:
	return near(actual, expected, _magnitude(expected) * fraction, message)


func below(actual: float, limit: float, message := "") -> bool:
	return _assert(actual < limit, message, "got %s, expected below %s", [actual, limit])


func above(actual: float, limit: float, message := "") -> bool:
	return _assert(actual > limit, message, "got %s, expected above %s", [actual, limit])


## This test must print exactly `count` errors or warnings that contain `substring`. Calls add up.
func expect_error(substring: String, count := 1) -> void:
	assertions += 1
	report("expect", "%d %s" % [count, substring])


## This test may print any number of errors or warnings that contain `substring`.
func allow_error(substring: String) -> void:
	report("allow", substring)


## Resumes at the start of a physics tick, before any node's `_physics_process`.
func ticks(count: int) -> void:
	for _tick in count:
		await Engine.get_main_loop().physics_frame


## Waits for game time, in whole ticks at the current tick rate and time scale.
func seconds(duration: float) -> void:
	await ticks(roundi(duration * Engine.physics_ticks_per_second / Engine.time_scale))


## Resumes at the start of a drawn frame, before any node's `_process`. There are 60 a second.
func frames(count: int) -> void:
	for _frame in count:
		await Engine.get_main_loop().process_frame


## The frame under way keeps its old step: `await frames(1)` before relying on the new one.
func set_tick_rate(hertz: int) -> void:
	Engine.physics_ticks_per_second = hertz


func _assert(holds: bool, message: String, format: String, values: Array) -> bool:
	assertions += 1
	if not holds:
		var label := message + ": " if message else ""
		report("fail", "%s: %s%s" % [_caller(), label, format % values])
	return holds


## The failing line, and the lines that called it.
func _caller() -> String:
	var places: PackedStringArray = []
	for frame: Dictionary in get_stack():
		var source: String = frame.source
		if not source.begins_with(RUNNER_FOLDER):
			places.append("%s:%d" % [source.trim_prefix("res://"), frame.line])
	if places.is_empty():  # Godot 4.4 keeps no stack without a debugger.
		return "%s, assertion %d" % [get_script().resource_path, assertions]
	return " < ".join(places)


static func _magnitude(value: Variant) -> float:
	return absf(value) if value is float or value is int else value.length()


static func _comparable_type(value: Variant) -> int:
	match typeof(value):
		TYPE_INT:
			return TYPE_FLOAT
		TYPE_STRING_NAME:
			return TYPE_STRING
		TYPE_NIL:
			return TYPE_OBJECT
	return typeof(value)
