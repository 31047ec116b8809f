extends Control
## A dot, and brackets round the node that a LeashGrapple would hook.

const COLOR := Color("fff8e7")
const OUTLINE := Color("25303bb0")
const RADIUS := 30.0

@export var grapple: LeashGrapple


func _process(_delta: float) -> void:
	visible = grapple.equipped
	queue_redraw()


func _draw() -> void:
	draw_circle(size / 2.0, 3.5, OUTLINE, true, -1.0, true)
	draw_circle(size / 2.0, 2.0, COLOR, true, -1.0, true)
	var target := grapple.get_aim_target()
	var camera := get_viewport().get_camera_3d()
	if target == null or camera == null or camera.is_position_behind(target.global_position):
		return
	# With no group any surface can be hooked, and the node's origin says nothing.
	var at := (
		camera.unproject_position(target.global_position) if grapple.target_group else size / 2.0
	)
	for corner in 4:
		var from := (corner + 0.2) * PI / 2.0
		draw_arc(at, RADIUS, from, from + 0.3 * PI, 8, OUTLINE, 6.0, true)
		draw_arc(at, RADIUS, from, from + 0.3 * PI, 8, COLOR, 2.5, true)
