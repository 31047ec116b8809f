class_name DemoHud
extends CanvasLayer
## What every demo scene shows: its title, its controls, live figures, notices and the menu.

const LINE := preload("line.tscn")
## The size that the interface is laid out for. It scales with the window.
const DESIGN_SIZE := Vector2i(1152, 648)
const NOTICE_SECONDS := 2.0
const EASY := Color("6fd3b8")
const STRAINED := Color("ff7a5e")

@export var title := ""
@export_multiline var summary := ""
## One entry for each control, as "Keys: what they do".
@export var controls: PackedStringArray = []
## Whether the game stops while the menu is open.
@export var menu_pauses := true

var _lines: Dictionary[StringName, Control] = {}
var _fade: Tween


func _ready() -> void:
	# Set here, as the tests and benchmarks share the project's settings.
	var window := get_window()
	window.content_scale_size = DESIGN_SIZE
	window.content_scale_mode = Window.CONTENT_SCALE_MODE_CANVAS_ITEMS
	window.content_scale_aspect = Window.CONTENT_SCALE_ASPECT_EXPAND
	window.msaa_3d = Viewport.MSAA_4X

	%Title.text = title
	%Summary.text = summary
	%Menu.pauses = menu_pauses
	move_child(%Menu, -1)
	for control in controls:
		add_control(control.get_slice(": ", 0), control.get_slice(": ", 1))
	add_control("Esc", "More scenes")


func set_summary(text: String) -> void:
	summary = text
	%Summary.text = text


func add_control(keys: String, effect: String) -> void:
	var cap := Label.new()
	cap.text = keys
	cap.theme_type_variation = &"Key"
	cap.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	%Controls.add_child(cap)
	var label := Label.new()
	label.text = effect
	%Controls.add_child(label)


## Adds or updates a line of figures. A `gauge` from 0 to 1 puts a bar under it.
func set_line(id: StringName, text: String, gauge := -1.0) -> void:
	if id not in _lines:
		_lines[id] = LINE.instantiate()
		%Lines.add_child(_lines[id])
		%Figures.show()
	(_lines[id].get_node(^"Text") as Label).text = text
	var bar: ProgressBar = _lines[id].get_node(^"Bar")
	bar.visible = gauge >= 0.0
	bar.value = gauge
	bar.modulate = EASY.lerp(STRAINED, bar.value)


## The line's text, or "" when there is no such line.
func get_line(id: StringName) -> String:
	return (_lines[id].get_node(^"Text") as Label).text if id in _lines else ""


func remove_line(id: StringName) -> void:
	if id in _lines:
		_lines[id].queue_free()
		_lines.erase(id)
		%Figures.visible = not _lines.is_empty()


## Shows a message for a moment.
func notify(text: String) -> void:
	%NoticeText.text = text
	%Notice.modulate.a = 1.0
	if _fade != null:
		_fade.kill()
	_fade = create_tween()
	_fade.tween_property(%Notice, ^"modulate:a", 0.0, 0.4).set_delay(NOTICE_SECONDS)
