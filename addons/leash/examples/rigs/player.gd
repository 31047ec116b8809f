extends CharacterBody3D
## Eases to a walk on the floor, steers in the air, and works the grapple's winch.

const Controls := preload("controls.gd")
const Winch := preload("winch.gd")
## m. Climbing stops this far below the hook.
const SHORTEST_TETHER := 1.5

## The node whose heading is forward.
@export var head: Node3D
## Optional. With one, the player can pump a swing, and climb its rope.
@export var grapple: LeashGrapple
@export_custom(PROPERTY_HINT_NONE, "suffix:m/s") var walk_speed := 5.0
@export_custom(PROPERTY_HINT_NONE, "suffix:m/s") var jump_speed := 4.8
@export_custom(PROPERTY_HINT_NONE, "suffix:m/s") var climb_speed := 4.0
@export_custom(PROPERTY_HINT_NONE, "suffix:m/s²") var floor_acceleration := 50.0
@export_custom(PROPERTY_HINT_NONE, "suffix:m/s²") var air_acceleration := 4.0

var _climb := 0.0


func _physics_process(delta: float) -> void:
	var keys := Controls.movement().limit_length()
	var wish := Vector3(keys.x, 0.0, keys.y).rotated(Vector3.UP, head.global_rotation.y)
	if is_on_floor():
		_walk(wish, delta)
	else:
		_fly(wish, delta)
	if grapple != null and grapple.is_attached():
		_work_the_winch()
	move_and_slide()


func _walk(wish: Vector3, delta: float) -> void:
	var level := velocity.slide(Vector3.UP)
	level = level.move_toward(wish * walk_speed, floor_acceleration * delta)
	velocity.x = level.x
	velocity.z = level.z
	if Controls.strength(&"jump") > 0.0:
		velocity.y = jump_speed


func _fly(wish: Vector3, delta: float) -> void:
	velocity += get_gravity() * delta
	# In free flight, steering never takes the player past a walking pace, nor slows it to one.
	var swinging := grapple != null and grapple.is_swinging()
	if swinging or velocity.dot(wish.normalized()) < walk_speed:
		velocity += wish * air_acceleration * delta


func _work_the_winch() -> void:
	var climb := Controls.reel()
	# With the keys at rest, other scripts are free to use the winch.
	if climb != 0.0 or _climb != 0.0:
		Winch.run(grapple.get_leash(), climb, SHORTEST_TETHER, grapple.max_range, climb_speed)
	_climb = climb
