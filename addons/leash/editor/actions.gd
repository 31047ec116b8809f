@tool
extends RefCounted
## The changes that the plugin makes to a scene. Each is one step to undo.

const TIE := "Tie with a leash"
const FIT := "Fit length to ends"
## m. The inspector's step for a length.
const LENGTH_STEP := 0.01
## m. More than the rounding of a position, so that a gap of 3 m does not need 3.01 m of rope.
const ROUNDING := 0.0001

var _history: EditorUndoRedoManager


func _init(history: EditorUndoRedoManager) -> void:
	_history = history


## Loaded late: the plugin starts before a new project's icons are imported.
func icon() -> Texture2D:
	return load((get_script() as Script).resource_path.path_join("../../icons/leash.svg"))


static func can_tie(nodes: Array) -> bool:
	var is_end := func(node: Node) -> bool: return node is Node3D and node is not Leash
	return nodes.size() == 2 and nodes.all(is_end)


## Adds a leash that just reaches between two nodes, and selects it.
func tie(nodes: Array) -> void:
	var a: Node3D = nodes[0]
	var b: Node3D = nodes[1]
	var scene := EditorInterface.get_edited_scene_root()
	var leash := Leash.new()
	leash.name = "Leash"
	leash.node_a = a
	leash.node_b = b
	var gap := a.global_position.distance_to(b.global_position)
	if gap >= LENGTH_STEP:
		leash.max_length = _round_up(gap)
	# Its own place changes nothing, but is where the editor's camera goes to focus on it.
	var middle := a.global_position.lerp(b.global_position, 0.5)
	leash.position = scene.to_local(middle) if scene is Node3D else middle

	_history.create_action(TIE, UndoRedo.MERGE_DISABLE, scene)
	_history.add_do_method(scene, &"add_child", leash, true)
	_history.add_do_property(leash, &"owner", scene)
	_history.add_do_reference(leash)
	_history.add_undo_method(scene, &"remove_child", leash)
	_history.commit_action()
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(leash)


func fit_length(leash: Leash) -> void:
	var before := leash.max_length
	leash.max_length = _round_up(leash.get_span())
	record(FIT, leash, &"max_length", before)


## Makes a change that has already happened one that can be undone.
func record(title: String, node: Node, property: StringName, before: Variant) -> void:
	if node.get(property) == before:
		return
	_history.create_action(title, UndoRedo.MERGE_DISABLE, node)
	_history.add_do_property(node, property, node.get(property))
	_history.add_undo_property(node, property, before)
	_history.commit_action()


static func _round_up(length: float) -> float:
	var steps := ceili((length - ROUNDING) / LENGTH_STEP)
	return steps / roundf(1.0 / LENGTH_STEP)
