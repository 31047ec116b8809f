@tool
extends Button
## Appears above the 3D view while two nodes are selected.

const Actions := preload("actions.gd")

var _actions: Actions
var _selection := EditorInterface.get_selection()


func _init(actions: Actions) -> void:
	_actions = actions
	text = Actions.TIE
	tooltip_text = "Adds a Leash between the two selected nodes."
	theme_type_variation = &"FlatButton"
	focus_mode = FOCUS_NONE
	_selection.selection_changed.connect(_follow_selection)
	_follow_selection()


func _pressed() -> void:
	_actions.tie(_selection.get_selected_nodes())


func _follow_selection() -> void:
	visible = Actions.can_tie(_selection.get_selected_nodes())
	if visible:
		icon = _actions.icon()
