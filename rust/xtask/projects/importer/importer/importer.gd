@tool
extends EditorPlugin
## Presses AssetLib's "Import...", picks the zip that the command line names, and presses "Install".
## It polls, since the new extension reloads every script, which ends any `await`.

const QUIET_FRAMES := 30

var _quiet := 0
var _step := 0


func _process(_delta: float) -> void:
	var progress := _find(get_tree().root, "ProgressDialog")[0]
	var files := EditorInterface.get_resource_filesystem()
	_quiet = 0 if files.is_scanning() or progress.get("visible") else _quiet + 1
	if _quiet < QUIET_FRAMES:
		return
	_quiet = 0
	_step += 1
	match _step:
		1:
			_install()
		2:
			# This waits for the thread that reads the help. An editor that is closed sooner aborts.
			EditorInterface.get_script_editor().goto_help("class_name:Leash")
		3:
			get_parent().notification.call_deferred(NOTIFICATION_WM_CLOSE_REQUEST)


func _install() -> void:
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


func _find(under: Node, type: String) -> Array[Node]:
	return under.find_children("*", type, true, false)
