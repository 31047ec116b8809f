extends Node3D
## Trots and wags. It is a child of the dog's body.

## Radians of stride for each metre.
const STRIDE := 4.5
## 1/s.
const TURN_RATE := 10.0

## Where the dog is trying to go, in m/s. Its legs run even while a lead holds it back.
var effort := Vector3.ZERO

var _stride := 0.0
var _wag := 0.0


func _physics_process(delta: float) -> void:
	var pace := effort.length()
	if pace > 0.0:
		var heading := atan2(-effort.x, -effort.z)
		global_rotation.y = lerp_angle(global_rotation.y, heading, 1.0 - exp(-TURN_RATE * delta))
	_stride += pace * STRIDE * delta
	_wag += 14.0 * delta
	for leg: Node3D in $Legs.get_children():
		leg.rotation.x = sin(_stride + PI * leg.get_index()) * minf(pace * 0.3, 0.7)
	$Tail.rotation.z = sin(_wag) * 0.5
