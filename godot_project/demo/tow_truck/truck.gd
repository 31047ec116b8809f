extends VehicleBody3D

const Controls := preload("res://addons/leash/examples/rigs/controls.gd")
## N at each wheel.
const ENGINE_FORCE := 2200.0
const BRAKE := 60.0
const ROLLING_BRAKE := 8.0
## m/s.
const TOP_SPEED := 9.0
## rad and rad/s.
const FULL_LOCK := 0.5
const STEERING_RATE := 1.5


func _physics_process(delta: float) -> void:
	var keys := Controls.movement()
	engine_force = -keys.y * ENGINE_FORCE if linear_velocity.length() < TOP_SPEED else 0.0
	steering = move_toward(steering, -keys.x * FULL_LOCK, STEERING_RATE * delta)
	brake = maxf(Controls.strength(&"jump") * BRAKE, ROLLING_BRAKE if keys.y == 0.0 else 0.0)
