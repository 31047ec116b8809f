@tool
extends EditorPlugin
## The editor's counterpart of tests/runner/runner.gd, with the same arguments and reports.

## Frames without a scan or an import, after which the editor has finished starting.
const QUIET_FRAMES := 10


func _ready():
	var arguments := OS.get_cmdline_user_args()
	await _wait_for_editor()
	if LeashTest.is_jolt() != (arguments[0] == "jolt"):
		push_error("The physics engine that is running is not '%s'." % arguments[0])
	else:
		for id in FileAccess.get_file_as_string(arguments[1]).split("\n", false):
			await _run(id)
	# The renderer leaks the textures of a sky that it has never drawn.
	RenderingServer.force_draw()
	# As the window's close button does. The editor asks nothing unless a scene is unsaved.
	get_parent().notification.call_deferred(NOTIFICATION_WM_CLOSE_REQUEST)


func _wait_for_editor():
	var quiet := 0
	while quiet < QUIET_FRAMES:
		await get_tree().process_frame
		quiet = 0 if _is_busy() else quiet + 1
	var settings := EditorInterface.get_editor_settings()
	settings.set_setting("interface/editor/unfocused_low_processor_mode_sleep_usec", 1000)
	settings.set_setting("interface/inspector/disable_folding", true)
	# Godot 4.6 leaks the buttons of the rows that an open array does not fill.
	settings.set_setting("interface/inspector/max_array_dictionary_items_per_page", 1)
	settings.set_setting("interface/editor/low_processor_mode_sleep_usec", 1000)


## Frames go on inside a scan or an import, while its progress is shown.
func _is_busy() -> bool:
	var dialogs := get_tree().root.find_children("*", "ProgressDialog", true, false)
	return (
		EditorInterface.get_resource_filesystem().is_scanning()
		or dialogs.any(func(dialog): return dialog.visible)
	)


func _run(id: String):
	LeashTest.report("begin", id)
	var test = load("res://tests/%s.gd" % id.get_slice("::", 0)).new()
	add_child(test)
	LeashTest.assertions = 0
	await test.set_up(id.get_slice("::", 1))
	await test.call(id.get_slice("::", 1))
	if LeashTest.assertions == 0:
		LeashTest.report("fail", "made no assertion")
	await test.save()
	test.queue_free()
	LeashTest.report("end")
