extends Node3D
## A pendulum wave: each column swings a little faster than the last, so they drift out of step and
## come back into it.

const PENDULUM := preload("pendulum.tscn")
const COLUMNS := 40
const ROWS := 25
## m.
const SPACING := 0.6
## s. The columns are back in step after this long.
const CYCLE := 240.0
## The first column's swings in a cycle. Each next column makes one more.
const FIRST_SWINGS := 50
const START_ANGLE := deg_to_rad(22.0)
const GRAVITY := 9.8

@export var colors: Gradient

@onready var _hud: DemoHud = %Hud


func _ready() -> void:
	for column in COLUMNS:
		var period := CYCLE / (FIRST_SWINGS + column)
		var material := StandardMaterial3D.new()
		material.albedo_color = colors.sample(float(column) / COLUMNS)
		for row in ROWS:
			var pendulum: Node3D = PENDULUM.instantiate()
			pendulum.position.x = (column - (COLUMNS - 1) / 2.0) * SPACING
			pendulum.position.z = (row - (ROWS - 1) / 2.0) * SPACING
			pendulum.get_node(^"Bob/Mesh").material_override = material
			pendulum.get_node(^"Leash").max_length = GRAVITY * pow(period / TAU, 2.0)
			_draw_back(pendulum)
			%Pendulums.add_child(pendulum)


func _process(_delta: float) -> void:
	var figures := Leash.get_statistics()
	_hud.set_line(&"ropes", "Ropes: %d" % figures.ropes)
	_hud.set_line(&"awake", "Awake: %d" % figures.awake_ropes)
	_hud.set_line(&"solver", "Solver: %.2f ms a tick" % (figures.solver_usec / 1000.0))
	_hud.set_line(&"frames", "Frames: %d a second" % Engine.get_frames_per_second())


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_select"):
		for pendulum in %Pendulums.get_children():
			_draw_back(pendulum)


func _draw_back(pendulum: Node) -> void:
	var bob: RigidBody3D = pendulum.get_node(^"Bob")
	var leash: Leash = pendulum.get_node(^"Leash")
	bob.position = Vector3.DOWN.rotated(Vector3.RIGHT, START_ANGLE) * leash.max_length
	bob.linear_velocity = Vector3.ZERO
	# Without this, the rope would take the jump for speed.
	leash.reset()
