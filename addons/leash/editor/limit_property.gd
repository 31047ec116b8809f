@tool
extends EditorProperty
## Edits a limit whose default is INF: a switch, and a slider while it is on.

var _switch := CheckBox.new()
var _slider := EditorSpinSlider.new()


## `range_hint` is the property's own: "min,max,step,or_greater,suffix:unit".
func _init(range_hint: String, first_value: float) -> void:
	var parts := range_hint.split(",")
	_slider.min_value = parts[0].to_float()
	_slider.max_value = parts[1].to_float()
	_slider.step = parts[2].to_float()
	_slider.allow_greater = true
	_slider.suffix = range_hint.get_slice("suffix:", 1)
	_slider.value = first_value
	_slider.flat = true
	_slider.size_flags_horizontal = SIZE_EXPAND_FILL
	_slider.value_changed.connect(_send.unbind(1))
	_switch.tooltip_text = "Whether there is a limit. Without one, the value is INF."
	_switch.toggled.connect(_send.unbind(1))

	var row := HBoxContainer.new()
	for control: Control in [_switch, _slider]:
		row.add_child(control)
		add_focusable(control)
	add_child(row)


func _update_property() -> void:
	var limit: float = get_edited_object().get(get_edited_property())
	var limited := is_finite(limit)
	_switch.set_pressed_no_signal(limited)
	_switch.text = "" if limited else "No limit"
	_slider.visible = limited
	if limited:
		_slider.set_value_no_signal(limit)


func _set_read_only(locked: bool) -> void:
	_switch.disabled = locked
	_slider.read_only = locked


func _send() -> void:
	emit_changed(get_edited_property(), _slider.value if _switch.button_pressed else INF)
