@tool
extends Button
## Sets a leash's length to the length of its path.

const Actions := preload("actions.gd")

var _actions: Actions
var _leash: Leash


func _init(actions: Actions, leash: Leash) -> void:
	_actions = actions
	_leash = leash
	text = Actions.FIT
	tooltip_text = "Sets Max Length to the distance from end to end, through any guides."
	theme_type_variation = &"InspectorActionButton"
	size_flags_horizontal = SIZE_SHRINK_CENTER
	icon = actions.icon()


func _process(_delta: float) -> void:
	disabled = not is_instance_valid(_leash) or _leash.get_path_points().is_empty()


func _pressed() -> void:
	_actions.fit_length(_leash)
