@tool
extends EditorContextMenuPlugin
## Offers the tie in the Scene dock's menu, while two nodes are selected.

const Actions := preload("actions.gd")

var _actions: Actions


func _init(actions: Actions) -> void:
	_actions = actions


func _popup_menu(_paths: PackedStringArray) -> void:
	if Actions.can_tie(EditorInterface.get_selection().get_selected_nodes()):
		add_context_menu_item(Actions.TIE, _tie, _actions.icon())


## The menu's own list leaves out a selected node's selected child.
func _tie(_nodes: Array) -> void:
	_actions.tie(EditorInterface.get_selection().get_selected_nodes())
