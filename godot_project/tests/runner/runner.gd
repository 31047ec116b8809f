extends Node
## Runs the tests that `cargo xtask test` lists, and marks each one's output for xtask to judge.
##
## Arguments after `--`: the physics engine to expect, and a file of `folder/file::test` lines.

const TICK_RATE := 60
const MAX_STEPS_PER_FRAME := 8
## One frame for queued frees, and one for whatever those frees defer.
const CLEANUP_FRAMES := 2

var _pressed: Array[InputEvent] = []


func _ready() -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS
	# A test may change the scene, which must not take the runner with it.
	get_tree().current_scene = null
	get_window().window_input.connect(_note_press)
	_allow_untyped_tests()

	# Physics on its own thread answers only inside a tick.
	await get_tree().physics_frame
	var arguments := OS.get_cmdline_user_args()
	if arguments.size() != 2:
		push_error("Run the tests with `cargo xtask test`.")
	elif LeashTest.is_jolt() != (arguments[0] == "jolt"):
		push_error("The physics engine that is running is not '%s'." % arguments[0])
	else:
		for id in FileAccess.get_file_as_string(arguments[1]).split("\n", false):
			await _run(id)
	get_tree().quit()


func _input(event: InputEvent) -> void:
	_note_press(event)


func _run(id: String) -> void:
	await get_tree().physics_frame
	LeashTest.report("begin", id)
	var orphans := _orphan_count()
	var residents := get_tree().root.get_children()
	var actions := InputMap.get_actions()

	await _call_test("res://tests/%s.gd" % id.get_slice("::", 0), id.get_slice("::", 1))

	for node in get_tree().root.get_children():
		if node not in residents:
			node.queue_free()
	_restore_engine()
	for _frame in CLEANUP_FRAMES:
		await get_tree().process_frame
	_restore_input(actions)
	if _orphan_count() > orphans:
		LeashTest.report("fail", "left %d orphan node(s)" % (_orphan_count() - orphans))
	LeashTest.report("end")


func _call_test(path: String, method: String) -> void:
	var script := load(path) as GDScript
	var test: LeashTest = null
	if script != null and script.can_instantiate():
		test = script.new() as LeashTest
	if test == null:
		LeashTest.report("fail", "%s does not compile, or does not extend LeashTest" % path)
		return

	var scene := Node3D.new()
	scene.name = "Scene"
	get_tree().root.add_child(scene)
	get_tree().current_scene = scene
	test.name = "Test"
	get_tree().root.add_child(test)

	LeashTest.assertions = 0
	await test.call(method)
	if LeashTest.assertions == 0:
		LeashTest.report("fail", "made no assertion")


func _restore_engine() -> void:
	Engine.physics_ticks_per_second = TICK_RATE
	Engine.max_physics_steps_per_frame = MAX_STEPS_PER_FRAME
	Engine.time_scale = 1.0
	get_tree().paused = false
	get_tree().physics_interpolation = false
	get_tree().debug_collisions_hint = false
	get_tree().current_scene = null


func _restore_input(actions: Array[StringName]) -> void:
	Input.flush_buffered_events()
	for event: InputEvent in _pressed.duplicate():
		var release := event.duplicate() as InputEvent
		release.set("pressed", false)
		Input.parse_input_event(release)
	Input.flush_buffered_events()
	_pressed.clear()
	for action in InputMap.get_actions():
		Input.action_release(action)
		if action not in actions:
			InputMap.erase_action(action)
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


func _note_press(event: InputEvent) -> void:
	if event.is_pressed() and "pressed" in event:
		_pressed.append(event)


func _orphan_count() -> int:
	return int(Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT))


## Tests need no annotations, and before Godot 4.6 a project cannot exempt one folder.
func _allow_untyped_tests() -> void:
	if Engine.get_version_info().hex < 0x040600:
		ProjectSettings.set_setting("debug/gdscript/warnings/untyped_declaration", 0)
