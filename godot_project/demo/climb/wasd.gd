extends Node
## Lends W, A, S and D to the actions that Godot's template reads, while it is in the tree.

const KEYS: Dictionary[StringName, Key] = {
	&"ui_up": KEY_W,
	&"ui_left": KEY_A,
	&"ui_down": KEY_S,
	&"ui_right": KEY_D,
}


func _enter_tree() -> void:
	for action in KEYS:
		InputMap.action_add_event(action, _event(action))


func _exit_tree() -> void:
	for action in KEYS:
		InputMap.action_erase_event(action, _event(action))


func _event(action: StringName) -> InputEventKey:
	var event := InputEventKey.new()
	event.physical_keycode = KEYS[action]
	return event
