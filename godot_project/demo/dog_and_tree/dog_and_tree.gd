extends Node3D
## A dog that chases a butterfly round a tree at the origin. Nothing here holds the dog back: its
## lead does, with `obstruction` set to Wrap.

## m/s.
const DOG_SPEED := 4.5
## The butterfly keeps this far round (rad) and this far out (m) from the dog.
const AHEAD := 0.5
const BEYOND := 1.2
## m. The butterfly turns back when the dog has this little lead left.
const LEAST_LEAD := 1.3

## 1 is anticlockwise, seen from above, and -1 is clockwise.
var direction := 1.0

var _time := 0.0
var _wound_up := false

@onready var _hud: DemoHud = %Hud
@onready var _dog: CharacterBody3D = %Dog
@onready var _lead: Leash = %Lead
@onready var _butterfly: Node3D = %Butterfly


func _physics_process(delta: float) -> void:
	var path := _lead.get_path_points()
	var left := _lead.max_length - _lead.get_span() + path[-1].distance_to(path[-2])
	if left < LEAST_LEAD and not _wound_up:
		direction = -direction
	_wound_up = left < (2.0 * LEAST_LEAD if _wound_up else LEAST_LEAD)
	_flutter(delta)

	var effort := (_butterfly.position - _dog.position).slide(Vector3.UP).normalized() * DOG_SPEED
	%Model.effort = effort
	_dog.velocity = Vector3(effort.x, _dog.velocity.y, effort.z) + _dog.get_gravity() * delta
	_dog.move_and_slide()

	_hud.set_line(&"left", "Lead left: %.1f m" % left, 1.0 - left / _lead.max_length)
	_hud.set_line(&"bends", "Bends: %d" % (path.size() - 2))


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_select"):
		direction = -direction


func _flutter(delta: float) -> void:
	_time += delta
	var from_tree := _dog.position.slide(Vector3.UP)
	var goal := (from_tree + from_tree.normalized() * BEYOND).rotated(Vector3.UP, direction * AHEAD)
	goal.y = 1.1 + 0.3 * sin(5.0 * _time)
	_butterfly.position = _butterfly.position.lerp(goal, 1.0 - exp(-10.0 * delta))
	for wing: Node3D in _butterfly.get_children():
		wing.rotation.z = sin(25.0 * _time + PI * wing.get_index())
