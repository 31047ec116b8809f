extends AnimatableBody3D
## Shuttles along its rails. Its LeashAttachable makes it an anchor, so no load holds it back.

@export_custom(PROPERTY_HINT_NONE, "suffix:m") var reach := 11.0
@export_custom(PROPERTY_HINT_NONE, "suffix:s") var period := 20.0

var time := 0.0


func _physics_process(delta: float) -> void:
	time += delta
	position.x = reach * sin(TAU * time / period)
