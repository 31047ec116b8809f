extends Node3D
## A guide on a body slides along its rope, so riding the line takes one assignment to `guides`.

## m. The line may be taken when passing through the grip would lengthen it by this at most.
const REACH := 0.05
## m. The rider lets go this near to the lower end.
const RUN_OUT := 2.5

@onready var _hud: DemoHud = %Hud
@onready var _line: Leash = %Line
@onready var _grip: Node3D = %Grip


func _physics_process(_delta: float) -> void:
	if is_riding() and _grip.global_position.distance_to(_line.get_end_b_position()) < RUN_OUT:
		_ride(false)
	_hud.set_line(&"speed", "Speed: %.1f m/s" % %Player.velocity.length())
	_hud.set_line(&"tension", "Tension: %.1f kN" % (_line.get_tension() / 1000.0))


func _unhandled_key_input(event: InputEvent) -> void:
	var key := event as InputEventKey
	if not key.pressed or key.echo or key.physical_keycode != KEY_E:
		return
	if is_riding() or _is_in_reach():
		_ride(not is_riding())
	else:
		_hud.notify("Stand under the line, near the tower's edge")


func is_riding() -> bool:
	return not _line.guides.is_empty()


func _ride(riding: bool) -> void:
	_line.guides = [_grip] if riding else []
	_grip.visible = riding


func _is_in_reach() -> bool:
	var grip := _grip.global_position
	var to_top := grip.distance_to(_line.get_end_a_position())
	return to_top + grip.distance_to(_line.get_end_b_position()) < _line.max_length + REACH
