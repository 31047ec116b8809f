extends VehicleBody3D
## A car with no engine. Its driver steers along the cable, and brakes when it goes slack.

const BRAKE := 15.0
const ROLLING_BRAKE := 2.0
## rad.
const FULL_LOCK := 0.6

@export var cable: Leash


func _physics_process(_delta: float) -> void:
	var path := cable.get_path_points()
	var ahead := to_local(path[-2]) - cable.offset_b
	steering = clampf(atan2(ahead.x, ahead.z), -FULL_LOCK, FULL_LOCK)
	brake = ROLLING_BRAKE if cable.is_taut() else BRAKE
