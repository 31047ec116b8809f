@tool
extends EditorInspectorPlugin
## Adds the button that fits a leash's length, and a switch to each limit that may be infinite.

const Actions := preload("actions.gd")
const FitButton := preload("fit_button.gd")
const LimitProperty := preload("limit_property.gd")
## Each limit, with the value that it starts from when it is switched on.
const LIMITS := {"reel_max_force": 1000.0, "break_tether_velocity": 30.0, "hook_speed": 40.0}

var _actions: Actions


func _init(actions: Actions) -> void:
	_actions = actions


func _can_handle(object: Object) -> bool:
	return object is Leash or object is LeashGrapple


func _parse_property(
	object: Object,
	_type: Variant.Type,
	name: String,
	_hint: PropertyHint,
	hint_string: String,
	_usage: int,
	_wide: bool
) -> bool:
	if name in LIMITS:
		add_property_editor(name, LimitProperty.new(hint_string, LIMITS[name]))
		return true
	if name == "mode" and object is Leash:
		# A control goes above the property being parsed, so this one lands under the length.
		add_custom_control(FitButton.new(_actions, object))
	return false
