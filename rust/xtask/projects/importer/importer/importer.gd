@tool
extends EditorPlugin
## Presses AssetLib's "Import...", picks the zip that the command line names, and presses "Install".

const QUIET_FRAMES := 30


func _ready() -> void:
	await _wait_for_editor()
	var library := _find(get_tree().root, "EditorAssetLibrary")[0]
	for button: Button in _find(library, "Button"):
		if button.text == "Import...":
			button.pressed.emit()
	for chooser: Window in _find(library, "EditorFileDialog"):
		if chooser.visible:
			chooser.hide()
			chooser.emit_signal("file_selected", OS.get_cmdline_user_args()[0])
	var installer: AcceptDialog = _find(library, "EditorAssetInstaller")[0]
	installer.get_ok_button().pressed.emit()
	await _wait_for_editor()
	get_parent().notification.call_deferred(NOTIFICATION_WM_CLOSE_REQUEST)


func _find(under: Node, type: String) -> Array[Node]:
	return under.find_children("*", type, true, false)


func _wait_for_editor() -> void:
	var progress := _find(get_tree().root, "ProgressDialog")[0]
	var quiet := 0
	while quiet < QUIET_FRAMES:
		await get_tree().process_frame
		var files := EditorInterface.get_resource_filesystem()
		var is_busy: bool = files.is_scanning() or progress.get("visible")
		quiet = 0 if is_busy else quiet + 1
