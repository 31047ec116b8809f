@tool
extends EditorPlugin
## The editor side of Leash. The nodes come from the extension and work with the plugin off.

const Actions := preload("editor/actions.gd")
const Inspector := preload("editor/inspector.gd")
const ReachGizmos := preload("editor/reach_gizmos.gd")
const RopeGizmos := preload("editor/rope_gizmos.gd")
const TieButton := preload("editor/tie_button.gd")
const TieMenu := preload("editor/tie_menu.gd")

var _inspector: Inspector
var _reach_gizmos: ReachGizmos
var _rope_gizmos: RopeGizmos
var _tie_button: TieButton
var _tie_menu: TieMenu


func _enter_tree() -> void:
	var actions := Actions.new(get_undo_redo())
	_inspector = Inspector.new(actions)
	_reach_gizmos = ReachGizmos.new(actions)
	_rope_gizmos = RopeGizmos.new(actions)
	_tie_button = TieButton.new(actions)
	_tie_menu = TieMenu.new(actions)
	add_inspector_plugin(_inspector)
	add_node_3d_gizmo_plugin(_reach_gizmos)
	add_node_3d_gizmo_plugin(_rope_gizmos)
	add_control_to_container(CONTAINER_SPATIAL_EDITOR_MENU, _tie_button)
	add_context_menu_plugin(EditorContextMenuPlugin.CONTEXT_SLOT_SCENE_TREE, _tie_menu)
	_renew_gizmos()


func _exit_tree() -> void:
	remove_inspector_plugin(_inspector)
	remove_node_3d_gizmo_plugin(_reach_gizmos)
	remove_node_3d_gizmo_plugin(_rope_gizmos)
	remove_control_from_container(CONTAINER_SPATIAL_EDITOR_MENU, _tie_button)
	remove_context_menu_plugin(_tie_menu)
	_tie_button.free()
	# A gizmo stays on its node for as long as its plugin exists.
	_reach_gizmos = null
	_rope_gizmos = null


func _process(_delta: float) -> void:
	_reach_gizmos.redraw_stale()
	_rope_gizmos.redraw_stale()


## The editor asks a node for its gizmos once, which may have been before the plugin was enabled.
func _renew_gizmos() -> void:
	var scene := EditorInterface.get_edited_scene_root()
	if scene == null:
		return
	for node: Node in [scene] + scene.find_children("*", "Node3D"):
		if node is Leash or node is LeashArtifact or node is LeashGrapple:
			node.clear_gizmos()
			node.update_gizmos()
