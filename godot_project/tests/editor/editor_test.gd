@tool
class_name EditorTest
extends RopeTest
## The base of tests that run in the editor. Each starts with the plugin on and an empty scene
## open, and works as a user does: through the mouse, the docks and the undo history.

const PLUGIN := "leash"
## Seconds. Longer than the nodes take to refresh their warnings and hidden fields.
const SETTLING_TIME := 0.15
## Seconds that the Scene dock waits before it shows a changed warning.
const DOCK_DELAY := 0.5

var scene: Node3D:
	get:
		return EditorInterface.get_edited_scene_root()
var camera: Camera3D:
	get:
		return EditorInterface.get_editor_viewport_3d().get_camera_3d()


func set_up(title: String):
	if not EditorInterface.is_plugin_enabled(PLUGIN):
		EditorInterface.set_plugin_enabled(PLUGIN, true)
	await open(Node3D.new(), title)
	EditorInterface.set_main_screen_editor("3D")
	await settle()


## Saves a new scene with this root, and opens it.
func open(root: Node, title: String):
	EditorInterface.open_scene_from_path(write_scene(root, title))
	await frames(2)


func write_scene(root: Node, title: String) -> String:
	var path := "res://%s.tscn" % title
	root.name = "Level"
	var packed := PackedScene.new()
	packed.pack(root)
	root.free()
	ResourceSaver.save(packed, path)
	return path


func settle():
	await get_tree().create_timer(SETTLING_TIME).timeout
	await frames(2)


## Everything that is built goes into the edited scene.
func place(node: Node3D, at: Vector3, parent: Node = null) -> Node3D:
	node.position = at
	return add(node, parent)


func add(node: Node, parent: Node = null) -> Node:
	(parent if parent else scene).add_child(node, true)
	for each in [node] + node.find_children("*", "", true, false):
		each.owner = scene
	return node


func rope(a: Node3D, b: Node3D, length: float, settings := {}) -> Leash:
	var leash := Leash.new()
	var properties := settings.merged({node_a = a, node_b = b, max_length = length})
	for property in properties:
		leash.set(property, properties[property])
	return add(leash)


func select(nodes: Array):
	EditorInterface.get_selection().clear()
	for node in nodes:
		EditorInterface.get_selection().add_node(node)
	await settle()


func history() -> UndoRedo:
	var manager: EditorUndoRedoManager = get_parent().get_undo_redo()
	return manager.get_history_undo_redo(manager.get_object_history_id(scene))


func undo(redo := false):
	var key := InputEventKey.new()
	key.keycode = KEY_Z
	key.command_or_control_autoremap = true
	key.shift_pressed = redo
	for pressed in [true, false]:
		key.pressed = pressed
		get_window().push_input(key.duplicate())
	await frames(2)


func is_unsaved() -> bool:
	var tabs: TabBar = controls("TabBar", controls("EditorSceneTabs")[0])[0]
	return tabs.get_tab_title(tabs.current_tab).ends_with("(*)")


## Returns the scene file's text.
func save() -> String:
	EditorInterface.save_scene_as(scene.scene_file_path, false)
	await frames(2)
	return FileAccess.get_file_as_string(scene.scene_file_path)


func reopen():
	await save()
	EditorInterface.reload_scene_from_path(scene.scene_file_path)
	await settle()


## The editor's controls of one class that are on show.
func controls(type: String, under: Node = EditorInterface.get_base_control()) -> Array:
	return under.find_children("*", type, true, false).filter(
		func(control): return control.is_visible_in_tree()
	)


func button(text: String) -> Button:
	return controls("Button").filter(func(found): return found.text == text).pop_back()


## The inspector's row for a property, or null when it is hidden.
func field(property: String) -> EditorProperty:
	var rows := controls("EditorProperty", EditorInterface.get_inspector())
	return rows.filter(func(row): return row.get_edited_property() == property).pop_back()


## The node's row in the Scene dock.
func dock_row(node: Node) -> TreeItem:
	var dock = EditorInterface.get_base_control().find_children("*", "SceneTreeDock", true, false)
	var row: TreeItem = controls("Tree", dock[0])[0].get_root()
	while row != null and row.get_metadata(0) != node.get_path():
		row = row.get_next_in_tree()
	return row


## What the Scene dock's warning sign on the node says, on one line.
func warning(node: Node) -> String:
	await get_tree().create_timer(DOCK_DELAY).timeout
	await settle()
	var row := dock_row(node)
	for index in row.get_button_count(0):
		var text := row.get_button_tooltip_text(0, index)
		if text.begins_with("Node configuration warning"):
			return " ".join(text.replace("\n", " ").split(" ", false))
	return ""


## Where a point of the scene is in the window.
func on_screen(point: Vector3) -> Vector2:
	var view: Control = EditorInterface.get_editor_viewport_3d().get_parent()
	return view.global_position + camera.unproject_position(point)


func click(at: Vector2, index := MOUSE_BUTTON_LEFT):
	move_mouse(at)
	press_mouse(at, true, index)
	press_mouse(at, false, index)
	await settle()


func press(control: Control):
	if EditorInterface.get_inspector().is_ancestor_of(control):
		EditorInterface.get_inspector().ensure_control_visible(control)
		await frames(2)
	await click(control.get_global_rect().get_center())


func drag(from: Vector3, to: Vector3, release := true):
	move_mouse(on_screen(from))
	press_mouse(on_screen(from), true)
	for step in [0.5, 1.0]:
		move_mouse(on_screen(from.lerp(to, step)), MOUSE_BUTTON_MASK_LEFT)
		await frames(1)
	if release:
		press_mouse(on_screen(to), false)
	await settle()


func move_mouse(to: Vector2, held := 0):
	var motion := InputEventMouseMotion.new()
	motion.position = to
	motion.global_position = to
	motion.button_mask = held
	get_window().push_input(motion)


func press_mouse(at: Vector2, pressed: bool, index := MOUSE_BUTTON_LEFT):
	var event := InputEventMouseButton.new()
	event.position = at
	event.global_position = at
	event.button_index = index
	event.button_mask = 1 << (index - 1) if pressed else 0
	event.pressed = pressed
	get_window().push_input(event)


## The window as it is now. With LEASH_SCREENSHOTS set to a folder, it is also saved there.
func screenshot(title := "") -> Image:
	await frames(2)
	RenderingServer.force_draw()
	var image := get_window().get_texture().get_image()
	if title and OS.has_environment("LEASH_SCREENSHOTS"):
		image.save_png(OS.get_environment("LEASH_SCREENSHOTS").path_join(title + ".png"))
	return image


## Whether anything within three pixels of a point of the scene differs between two screenshots.
func differs_at(point: Vector3, before: Image, after: Image) -> bool:
	var patch := Rect2i(Vector2i(on_screen(point)), Vector2i.ONE).grow(3)
	return before.get_region(patch).get_data() != after.get_region(patch).get_data()
