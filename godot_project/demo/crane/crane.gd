extends Node3D
## Moves the jib, and runs the winches. Each cable's `response_a` is Anchor, so that its load does
## not drag the jib, which is an AnimatableBody3D.

const Controls := preload("res://addons/leash/examples/rigs/controls.gd")
const Winch := preload("res://addons/leash/examples/rigs/winch.gd")
## rad/s and rad/s².
const SLEW_SPEED := 0.55
const SLEW_ACCELERATION := 0.8
## m/s.
const TROLLEY_SPEED := 2.5
const HOIST_SPEED := 2.0
## m. A brick this far from its place is down.
const KNOCKED := 0.5

var _slew := 0.0
var _places: Dictionary[Node3D, Vector3] = {}

@onready var _hud: DemoHud = %Hud
@onready var _cable: Leash = %Cable
@onready var _trolley: Node3D = %Trolley


func _ready() -> void:
	for brick: Node3D in %Wall.get_children():
		_places[brick] = brick.position


func _physics_process(delta: float) -> void:
	var keys := Controls.movement()
	_slew = move_toward(_slew, keys.x * SLEW_SPEED, SLEW_ACCELERATION * delta)
	%Jib.rotate_y(_slew * delta)
	_trolley.position.z = clampf(_trolley.position.z - keys.y * TROLLEY_SPEED * delta, 6.5, 14.0)
	for cable: Leash in [_cable, %PalletCable, %DummyRope]:
		Winch.run(cable, Controls.reel(), 1.0, 11.0, HOIST_SPEED)

	_hud.set_line(&"tension", "Tension: %.1f kN" % (_cable.get_tension() / 1000.0))
	_hud.set_line(&"pallet", "Pallet: %.0f N" % %PalletCable.get_tension())
	_hud.set_line(&"dummy", "Dummy: %.0f N" % %DummyRope.get_tension())
	_hud.set_line(&"length", "Cable: %.1f m" % _cable.max_length)
	_hud.set_line(&"bricks", "Bricks down: %d of %d" % [_count_knocked(), _places.size()])


func _count_knocked() -> int:
	var count := 0
	for brick in _places:
		count += int(brick.position.distance_to(_places[brick]) > KNOCKED)
	return count
